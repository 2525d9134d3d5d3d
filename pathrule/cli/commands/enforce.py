"""Turn the rules that your team wrote into checks."""

from typing import Annotated

import typer

from pathrule.cli import drafts, output
from pathrule.cli.failures import USER_ERROR
from pathrule.cli.options import DryRun
from pathrule.clients.registry import client_names
from pathrule.enforcing.report import EnforceReport
from pathrule.enforcing.run import enforce
from pathrule.replay.run import USUAL_COMMITS
from pathrule.workspace import Workspace

_STATES = ("prose", "draft", "enforced")


def command(
    model: Annotated[
        str | None,
        typer.Option(
            "--with",
            metavar="CLIENT",
            help=f"Have your model draft the rest: through {', '.join(client_names('asking'))}, "
            "or the endpoint in your own config.",
        ),
    ] = None,
    commits: Annotated[
        int, typer.Option("--commits", min=0, metavar="N", help="Replay each draft on the last N commits.")
    ] = USUAL_COMMITS,
    dry_run: DryRun = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Turn the rules that your team wrote into checks.

    Lists each rule of AGENTS.md, CLAUDE.md, their like and the records as enforced, draft or prose. Plain
    cases get a draft, which is tried on its own examples and on your history. A draft does nothing until a
    person approves it: in a terminal, you are asked about each.
    """
    workspace = Workspace.find()
    report = enforce(
        workspace,
        model=model,
        announce=output.warn,
        dry_run=dry_run,
        commits=commits,
        progress=output.progress,
    )
    if as_json:
        output.print_json(report)
    else:
        _show(workspace, report)
    if report.model_failure:
        output.warn(f"error: {report.model_failure}")
        raise typer.Exit(USER_ERROR)


def _show(workspace: Workspace, report: EnforceReport) -> None:
    _print_directives(report)
    output.notify(report.notices)
    if not report.dry_run and drafts.can_ask(workspace):
        decided = drafts.walk_through(workspace, report.drafts)
        report.drafts = [draft for draft in report.drafts if draft.id not in decided]
        for directive in report.directives:
            if directive.rule in decided:
                directive.state = "enforced" if decided[directive.rule] else "prose"
    else:
        for draft in report.drafts:
            drafts.print_draft(draft, f"Draft {draft.id}, proposed as {draft.proposed}")
    _print_summary(report)


def _print_directives(report: EnforceReport) -> None:
    if report.directives:
        rows = [
            (
                each.state,
                f"{each.file}:{each.line}",
                each.rule or ("(rejected)" if each.rejected else ""),
                each.text,
            )
            for each in sorted(report.directives, key=lambda each: _STATES.index(each.state))
        ]
        output.print_table(("STATE", "WHERE", "RULE", "DIRECTIVE"), rows)
        output.say()
    for failure in report.failures:
        output.say(f"Not saved, for {failure.file}:{failure.line}: {failure.text}")
        output.say("".join(f"  {fault}\n" for fault in failure.faults))


def _print_summary(report: EnforceReport) -> None:
    if not report.directives:
        output.say(
            'Found no directives. Write one in AGENTS.md, such as "Never edit `dist/`", and run this again.'
        )
        return
    states: list[str] = [each.state for each in report.directives]
    counts = ", ".join(f"{states.count(state):,} {state}" for state in reversed(_STATES))
    output.say(
        f"Directives: {counts}.{' This was a dry run: nothing was written.' if report.dry_run else ''}"
    )
    if report.drafts and not report.dry_run:
        first = report.drafts[0].id
        output.say(
            "A draft does nothing until a person approves it. Run `pathrule enforce` in a terminal, or "
            f"`pathrule edit {first} --status stable`. `pathrule remove {first}` rejects it for good."
        )
