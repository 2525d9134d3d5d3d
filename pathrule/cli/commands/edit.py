"""Change a record, with options or in your editor."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from typing import Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.cli import options, output
from pathrule.cli.options import Texts, option
from pathrule.cli.record_options import RecordOptions, comma_separated, for_skills, with_record_options
from pathrule.cli.record_output import report_write
from pathrule.operations.record_inputs import RecordUpdate
from pathrule.operations.record_views import WriteResult
from pathrule.operations.working_copies import open_copy, save_copy
from pathrule.operations.writing import update_record
from pathrule.records.model import Layer, RecordType
from pathrule.records.store import StaleVersion
from pathrule.workspace import Workspace

_EMPTY: dict[str, object] = {
    **{name: [] for name in ("exclude", "checks", "tags", "sources", "supersedes")},
    **{name: {} for name in ("examples", "links")},
}


@with_record_options
def command(
    record_id: options.Id,
    *,
    title: Annotated[str | None, option("--title", "TEXT", "A new title. The id stays.")] = None,
    kind: Annotated[
        RecordType | None, option("--type", "<memory|rule>", "Make a memory a rule, or the reverse.")
    ] = None,
    append: Annotated[str | None, option("--append", "TEXT", "Add a paragraph to the body.")] = None,
    passage: Annotated[
        tuple[str, str] | None, option("--replace", "OLD NEW", "Replace a passage of the body.")
    ] = None,
    record: RecordOptions,
    detach: Annotated[Texts, for_skills("--detach", "NAME", "Delete a supporting file.")] = None,
    clear: Annotated[Texts, option("--clear", "LIST", f"First empty one of: {', '.join(_EMPTY)}.")] = None,
    verify: Annotated[bool, option("--verify", None, "Note that you have confirmed it as true.")] = False,
    version: Annotated[
        str | None, option("--expected-version", "VERSION", "Fail unless this is still its version.")
    ] = None,
    layer: options.InLayer = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Change a record. Without options, it opens in $VISUAL or $EDITOR and is checked when you are done.

    --path and --exclude replace the record's. Checks, examples, tags, links and sources are added to its own;
    to replace those, add --clear.
    """
    cleared = comma_separated(clear)
    if unknown := set(cleared) - _EMPTY.keys():
        raise UserError(f"--clear cannot empty {min(unknown)}; name one of {', '.join(_EMPTY)}")
    update = RecordUpdate.of(
        **{name: _EMPTY[name] for name in cleared} | record.fields(detach),
        title=title,
        type=kind,
        append=append,
        passage=passage and {"old": passage[0], "new": passage[1]},
        add=record.lists(),
        verify=verify,
        expected_version=version,
    )
    workspace = Workspace.find()
    if update.model_dump(exclude_defaults=True):
        report_write(update_record(workspace, record_id, update, layer), as_json)
    else:
        report_write(edit_by_hand(workspace, record_id, layer), as_json)


def edit_by_hand(workspace: Workspace, record_id: str, layer: Layer | None) -> WriteResult:
    editor = _editor()
    copy = open_copy(workspace, record_id, layer)
    while True:
        if status := _run([*editor, copy.path]):
            raise UserError(
                f"the editor exited with {status}, so nothing was saved; your text is in {copy.path}"
            )
        try:
            return save_copy(workspace, copy)
        except UserError as error:
            # No edit makes a copy of an earlier version fit to save.
            if isinstance(error.__cause__, StaleVersion) or not sys.stdin.isatty():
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


def _run(command: list[str]) -> int:
    """Run the editor, and return its exit code.

    An interrupt is the editor's to handle. It reaches us too, and would have us kill the editor.
    """
    earlier = signal.signal(signal.SIGINT, lambda *_: None)  # The editor would inherit SIG_IGN.
    try:
        return subprocess.call(command)
    finally:
        signal.signal(signal.SIGINT, earlier)
