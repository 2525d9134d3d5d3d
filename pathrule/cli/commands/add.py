"""Add a memory, rule or skill."""

from typing import Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.checks.kinds import KINDS
from pathrule.cli import output
from pathrule.cli.options import option
from pathrule.cli.record_options import RecordOptions, flag_of, with_record_options
from pathrule.cli.record_output import report_write
from pathrule.operations.record_inputs import NewRecord
from pathrule.operations.writing import create_record
from pathrule.records.model import Layer, RecordType
from pathrule.workspace import Workspace


@with_record_options
def command(
    kind: Annotated[
        RecordType,
        typer.Argument(
            metavar="TYPE",
            case_sensitive=False,
            help="memory (what is true), rule (what must not happen) or skill (how a job is done).",
        ),
    ],
    title: Annotated[str, typer.Argument(metavar="TITLE", help="One line, from which the id is made.")],
    record: RecordOptions,
    layer: Annotated[
        Layer, option("--layer", None, "The team's, in git (default), or yours: here or in all repositories.")
    ] = "team",
    record_id: Annotated[str, option("--id", "ID", "Use this id, not one made from the title.")] = "",
    as_json: output.JsonFlag = False,
) -> None:
    """Add a memory, rule or skill. Without --path, it applies to the whole repository.

    \b
    pathrule add memory "Amounts are whole cents" --path services/billing
    pathrule add rule "Never edit generated code" --path gen --strict \\
        --protect create,modify,delete --body "Change the schema, then run make generate."
    """
    new = NewRecord.of(type=kind, title=title, id=record_id, layer=layer, **record.fields(), **record.lists())
    if kind == "rule" and (record.strict or record.ask) and not record.checks():
        named = ", ".join(map(flag_of, KINDS))
        raise UserError(f"a rule needs a check to stop anything; add one of {named}")
    report_write(create_record(Workspace.find(), new), as_json)
