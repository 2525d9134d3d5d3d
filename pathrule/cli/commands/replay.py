"""Show what rules would have stopped in past commits and sessions."""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer

from pathrule.base.wording import one_line
from pathrule.cli import output
from pathrule.operations.lookup import rules_with_checks
from pathrule.replay.report import ReplayHit, ReplayReport, RuleReplay
from pathrule.replay.run import USUAL_COMMITS, replay_rules
from pathrule.workspace import Workspace

_HITS_SHOWN = 3


def command(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="ID", help="Only these rules. After --sessions, also transcripts or folders."),
    ] = None,
    commits: Annotated[
        int | None,
        typer.Option(
            "--commits",
            metavar="N",
            min=0,
            help=f"Judge the last N commits ({USUAL_COMMITS}, or none with --sessions).",
        ),
    ] = None,
    sessions: Annotated[
        bool, typer.Option("--sessions", help="Judge this repository's transcripts, or those at a PATH.")
    ] = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Show what rules, drafts too, would have stopped. It runs nothing, changes nothing and exits 0.

    \b
    pathrule replay --commits 300
    pathrule replay no-print --sessions
    pathrule replay --sessions ~/Downloads/transcripts
    """
    workspace = Workspace.find()
    cache, words = workspace.cache(thorough=True), ids or []
    paths = [word for word in words if sessions and not cache.by_id(word) and _is_path(word)]
    rules = rules_with_checks(workspace, [word for word in words if word not in paths])
    report = replay_rules(
        workspace,
        rules,
        commits=USUAL_COMMITS if commits is None and not sessions else commits,
        sessions=paths if sessions else None,
        progress=_with_a_bar,
    )
    report.notices += cache.problems
    output.report(report, as_json, _print)


def _is_path(word: str) -> bool:
    return os.path.exists(word) or os.path.isabs(word) or word.endswith(".jsonl")


def _with_a_bar(items: Iterable[Any], name: str, length: int) -> Iterator[Any]:
    hidden = not (length and sys.stderr.isatty())
    steps = length // 200 + 1
    with typer.progressbar(
        items, length, name, hidden=hidden, file=sys.stderr, update_min_steps=steps
    ) as bar:
        yield from bar


def _print(report: ReplayReport) -> None:
    output.notify(report.notices)
    if not report.rules:
        output.say("No rule has a check, so there is nothing to replay.")
        return
    columns = {"commits": "Commits"} if report.commits is not None else {}
    columns |= {"calls": "Calls", "calls_not_run": "Never ran"} if report.sessions else {}
    columns |= {"existing": "Existing"}
    output.print_table(
        ["Rule", "Enforcement", *columns.values()],
        (
            [rule.id, _state(rule), *(_count(getattr(rule, name)) for name in columns)]
            for rule in report.rules
        ),
    )
    for rule in report.rules:
        if rule.hits:
            output.say(f"\n{rule.id}")
        in_commits = [hit for hit in rule.hits if hit.commit]
        for hit in in_commits[:_HITS_SHOWN] + rule.hits[len(in_commits) :][:_HITS_SHOWN]:
            _print_hit(hit)
    judged = [output.counted(report.commits, "commit")] if report.commits is not None else []
    if report.sessions:
        calls, sessions = (
            output.counted(report.calls or 0, "call"),
            output.counted(report.sessions, "session"),
        )
        judged.append(f"{calls} in {sessions}")
    if judged:
        output.say(f"\nReplayed {' and '.join(judged)}. --json lists more hits.")


def _print_hit(hit: ReplayHit) -> None:
    source = hit.commit[:10] if hit.commit else f"session {(hit.session or '')[:8]}"
    place = f"{hit.at[:10]} {source}".lstrip()
    output.say(f"  {place}: {one_line(hit.message)}{'' if hit.ran else ' (never ran)'}")
    if hit.text:
        output.say(f"      {hit.text}")


def _state(rule: RuleReplay) -> str:
    return rule.enforcement if rule.status == "stable" else f"{rule.enforcement}, {rule.status}"


def _count(number: int | None) -> str:
    return "-" if number is None else f"{number:,}"
