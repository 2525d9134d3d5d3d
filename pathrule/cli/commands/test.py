"""Run the rules' own examples."""

from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.gates.examples import ExampleResults, run_examples
from pathrule.workspace import Workspace


def command(
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID", help="Only these rules.")] = None,
    as_json: output.JsonFlag = False,
) -> None:
    """Run the rules' own examples, without executing anything. Exits 1 if one does not hold."""
    results = run_examples(Workspace.find(), ids or ())
    output.report(results, as_json, _print)
    if results.findings:
        raise typer.Exit(output.FINDINGS)


def _print(results: ExampleResults) -> None:
    output.notify(results.notices)
    for failure in results.findings:
        output.say(f"{failure.file}: {failure.message}")
    if results.untested:
        output.say(f"Rules with checks but no examples: {', '.join(results.untested)}")
    if results.examples:
        output.say(f"{results.examples - len(results.findings)} of {results.examples} examples hold.")
    else:
        output.say("There is no example to run. `pathrule edit ID --breaks COMMAND` adds one.")
