"""Add a memory, rule or skill."""

from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.cli import record_options as options
from pathrule.cli.record_options import option
from pathrule.cli.record_output import report_write
from pathrule.errors import UserError
from pathrule.operations.record_inputs import NewRecord
from pathrule.operations.workspace import Workspace
from pathrule.operations.writing import create_record
from pathrule.records.checks import KINDS
from pathrule.records.model import Layer, RecordType


def command(
    context: typer.Context,
    kind: Annotated[
        RecordType, typer.Argument(metavar="TYPE", case_sensitive=False, help="The type of record.")
    ],
    title: Annotated[str, typer.Argument(metavar="TITLE", help="One line, from which the id is made.")],
    path: options.Paths = None,
    no_path: options.NoPath = False,
    exclude: options.Exclude = None,
    body: options.Body = None,
    body_file: options.BodyFile = None,
    description: options.Description = None,
    layer: Annotated[Layer, option("--layer", None, "Who has it. The default is the team.")] = "team",
    record_id: Annotated[str, option("--id", "ID", "Use this id.")] = "",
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
    as_json: output.JsonFlag = False,
) -> None:
    """Add a memory, rule or skill. Without --path, it applies to the whole repository.

    \b
    pathrule add memory "Amounts are whole cents" --path services/billing
    pathrule add rule "Never edit generated code" --path gen --strict \\
        --protect create,modify,delete --body "Change the schema, then run make generate."
    """
    flags = context.params
    new = NewRecord.of(
        type=kind, title=title, id=record_id, layer=layer, **options.fields(flags), **options.lists(flags)
    )
    if (strict or ask) and not any(flags[check] for check in KINDS):
        named = ", ".join(f"--{check.replace('_', '-')}" for check in KINDS)
        raise UserError(f"a rule needs a check to stop anything; add one of {named}")
    report_write(create_record(Workspace.find(), new), as_json)
