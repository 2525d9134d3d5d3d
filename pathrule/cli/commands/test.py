"""Run the rules' own examples."""

from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.operations.examples import run_examples
from pathrule.operations.workspace import Workspace


def command(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Only these rules.")] = None,
    json: output.JsonFlag = False,
) -> None:
    results = run_examples(Workspace.find(), ids or ())
    if json:
        output.print_json(results)
    else:
        for notice in results.notices:
            output.warn(notice)
        for failure in results.failures:
            output.say(f"{failure.file}: {failure.message}")
        if results.untested:
            output.say(f"Rules with checks but no examples: {', '.join(results.untested)}")
        output.say(f"{results.examples - len(results.failures)} of {results.examples} examples hold.")
    if results.failures:
        raise typer.Exit(output.FINDINGS)
