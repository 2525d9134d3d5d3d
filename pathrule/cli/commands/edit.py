"""Change a record, with options or in your editor."""

import os
import shlex
import shutil
import subprocess
import sys
from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.cli import record_options as options
from pathrule.cli.record_options import Texts, option
from pathrule.cli.record_output import report_write
from pathrule.errors import UserError
from pathrule.operations.record_inputs import RecordUpdate
from pathrule.operations.record_views import WriteResult
from pathrule.operations.working_copies import open_copy, save_copy
from pathrule.operations.workspace import Workspace
from pathrule.operations.writing import update_record
from pathrule.records.model import Layer, RecordType

_EMPTY: dict[str, object] = {
    **{name: [] for name in ("exclude", "checks", "tags", "sources", "supersedes")},
    **{name: {} for name in ("examples", "links")},
}


def command(
    context: typer.Context,
    record_id: options.Id,
    title: Annotated[str | None, option("--title", "TEXT", "A new title. The id stays.")] = None,
    kind: Annotated[
        RecordType | None, option("--type", None, "Make a memory a rule, or the reverse.")
    ] = None,
    append: Annotated[str | None, option("--append", "TEXT", "Add a paragraph to the body.")] = None,
    passage: Annotated[tuple[str, str] | None, option("--replace", "OLD NEW", "Replace a passage.")] = None,
    path: options.Paths = None,
    no_path: options.NoPath = False,
    exclude: options.Exclude = None,
    body: options.Body = None,
    body_file: options.BodyFile = None,
    description: options.Description = None,
    priority: options.Rank = None,
    status: options.Status = None,
    stale_after: options.StaleAfter = None,
    tag: options.Tags = None,
    link: options.Links = None,
    source: options.Sources = None,
    supersedes: options.Supersedes = None,
    strict: options.Strict = False,
    ask: options.Ask = False,
    advisory: options.Advisory = False,
    protect: options.Protect = None,
    committed_only: options.CommittedOnly = False,
    unless_command: options.Unless = None,
    forbid_text: options.ForbidText = None,
    require_text: options.RequireText = None,
    forbid_command: options.ForbidCommand = None,
    forbid_tool: options.ForbidTool = None,
    breaks: options.Breaks = None,
    keeps: options.Keeps = None,
    attach: options.Attach = None,
    detach: Annotated[Texts, option("--detach", "NAME", "Delete a skill's supporting file.")] = None,
    clear: Annotated[Texts, option("--clear", "LIST", f"First empty one of: {', '.join(_EMPTY)}.")] = None,
    verify: Annotated[bool, option("--verify", None, "Note that you have confirmed it.")] = False,
    version: Annotated[str | None, option("--expected-version", "VERSION", "Refuse any other.")] = None,
    layer: options.InLayer = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Change a record. Without options, it opens in $VISUAL or $EDITOR and is checked when you are done.

    --path and --exclude replace the record's. Checks, examples, tags, links and sources are added to its own.
    """
    if unknown := set(clear or ()) - _EMPTY.keys():
        raise UserError(f"--clear cannot empty {min(unknown)}; name one of {', '.join(_EMPTY)}")
    given = {name: value for name, value in options.fields(context.params).items() if value is not None}
    update = RecordUpdate.of(
        **{name: _EMPTY[name] for name in clear or ()} | given,
        title=title,
        type=kind,
        append=append,
        passage=passage and {"old": passage[0], "new": passage[1]},
        add=options.lists(context.params),
        verify=verify,
        expected_version=version,
    )
    workspace = Workspace.find()
    if update.model_dump(exclude_defaults=True):
        report_write(update_record(workspace, record_id, update, layer), as_json)
    else:
        report_write(_edit_by_hand(workspace, record_id, layer), as_json)


def _edit_by_hand(workspace: Workspace, record_id: str, layer: Layer | None) -> WriteResult:
    editor = _editor()
    copy = open_copy(workspace, record_id, layer)
    while True:
        if status := subprocess.call([*editor, copy.path]):
            raise UserError(
                f"the editor exited with {status}, so nothing was saved; your text is in {copy.path}"
            )
        try:
            return save_copy(workspace, copy)
        except UserError as error:
            if not sys.stdin.isatty():
                raise
            output.warn(f"error: {error}")
            if not typer.confirm("Edit it again?", default=True, err=True):
                raise UserError("nothing was saved") from None


def _editor() -> list[str]:
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not chosen and not sys.stdin.isatty():
        raise UserError("say what to change (see `pathrule edit --help`), or set EDITOR")
    default = "notepad" if os.name == "nt" else "vi"
    try:
        program, *arguments = shlex.split(chosen.replace(os.sep, "/") or default)
    except ValueError as error:
        raise UserError(f"the editor command '{chosen}' cannot be read ({error}); correct it") from None
    if (found := shutil.which(os.path.expanduser(program))) is None:
        raise UserError(f"the editor {program} was not found; set EDITOR to one that you have")
    return [found, *arguments]
