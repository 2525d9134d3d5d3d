"""Change a record, with options or in your editor."""

from typing import Annotated

from pathrule.base.errors import UserError
from pathrule.cli import options, output
from pathrule.cli.editor import edit_by_hand
from pathrule.cli.options import Texts, option
from pathrule.cli.record_options import RecordOptions, comma_separated, for_skills, with_record_options
from pathrule.cli.record_output import report_write
from pathrule.operations.record_inputs import RecordUpdate
from pathrule.operations.writing import update_record
from pathrule.records.model import RecordType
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
