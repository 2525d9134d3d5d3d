"""Shows the drafts of `pathrule enforce`, and asks a person about each."""

import sys
import textwrap

import typer
import yaml

from pathrule.base.errors import UserError
from pathrule.base.wording import one_line
from pathrule.cli import output
from pathrule.enforcing.deciding import approve, reject
from pathrule.enforcing.directives import State
from pathrule.enforcing.report import EnforceReport, WaitingDraft
from pathrule.records.model import Enforcement
from pathrule.replay.report import RuleReplay
from pathrule.workspace import Workspace

_LEVELS: dict[str, Enforcement] = {"strict": "strict", "ask": "ask", "advisory": "advisory"}
_ANSWERS = (*_LEVELS, "skip", "reject", "quit")
_HITS_SHOWN = 3


def can_ask(workspace: Workspace) -> bool:
    """Whether a person is at a terminal. Some clients give their agent's commands a terminal too."""
    return sys.stdin.isatty() and sys.stdout.isatty() and workspace.actor.name.startswith("human:")


def print_draft(draft: WaitingDraft, headline: str) -> None:
    scope = ", ".join(draft.paths) + (f", but not {', '.join(draft.exclude)}" if draft.exclude else "")
    checks = (
        yaml.safe_dump(each, default_flow_style=True, sort_keys=False, allow_unicode=True, width=1000)
        for each in draft.checks
    )
    rows = [
        ("Says", draft.quote),
        ("From", f"{draft.file}:{draft.line}"),
        ("Check", "\n".join(each.strip()[1:-1] for each in checks)),
        ("Scope", "the whole repository" if scope == "." else scope),
        *([("Replay", _replay_text(draft.replay))] if draft.replay else []),
    ]
    output.say(headline)
    for name, text in rows:
        output.say(f"  {name:<8}{textwrap.indent(text, ' ' * 10).lstrip()}")
    output.say()


def _replay_text(replay: RuleReplay) -> str:
    if replay.commits is None:
        return "past commits cannot show this"
    blocked = output.counted(replay.commits, "past commit") if replay.commits else "no past commit"
    lines = [f"would have blocked {blocked}"]
    for hit in replay.hits[:_HITS_SHOWN]:
        place = ":".join(str(part) for part in (hit.file, hit.line) if part)
        lines.append(one_line(f"{(hit.commit or '')[:8]} {place} {hit.text}", 100))
    if replay.existing:
        lines.append(f"matches in today's files, which may stay: {replay.existing:,}")
    return "\n".join(lines)


def walk_through(workspace: Workspace, report: EnforceReport) -> None:
    """Ask about each draft, and bring the report in line. Each answer is saved at once."""
    waiting = list(report.drafts)
    if waiting:
        output.say(
            "strict denies a call that breaks the rule, ask leaves it to you, and advisory only warns.\n"
        )
    for number, draft in enumerate(waiting, 1):
        print_draft(draft, f"Draft {number} of {len(waiting)}: {draft.id}")
        answer = _answer(draft.proposed)
        if answer == "quit":
            break
        try:
            output.say(f"{_decide(workspace, report, draft, answer)}\n")
        except UserError as error:
            output.warn(f"{draft.id} is left as it is: {error}\n")


def _answer(proposed: Enforcement) -> str:
    while True:
        try:
            typed = typer.prompt("Approve as strict, ask or advisory; or skip, reject or quit", proposed)
        except typer.Abort:
            output.say()
            return "quit"
        meant = [answer for answer in _ANSWERS if answer.startswith(typed.strip().lower())]
        if len(meant) == 1:
            return meant[0]
        output.say(f"Type one of {', '.join(meant or _ANSWERS)}.")


def _decide(workspace: Workspace, report: EnforceReport, draft: WaitingDraft, answer: str) -> str:
    """Carry out an answer, and say what happened."""
    if answer == "skip":
        return "It stays a draft."
    level = _LEVELS.get(answer)
    result = approve(workspace, draft, level) if level else reject(workspace, draft)
    state: State = "enforced" if level else "prose"
    report.drafts.remove(draft)
    for directive in (each for each in report.directives if each.rule == draft.id):
        directive.state = state
    done = f"{draft.id} is now {level}." if level else f"Rejected {draft.id}."
    return "\n".join([done, *(f"hint: {hint}" for hint in result.hints)])
