"""Shows the drafts of `enforce` and `learn --sessions`, and asks a person about each."""

import sys
import textwrap
from collections.abc import Sequence

import typer
import yaml

from pathrule.base.errors import UserError
from pathrule.base.wording import one_line
from pathrule.cli import output
from pathrule.enforcing.deciding import approve, reject
from pathrule.enforcing.report import WaitingDraft
from pathrule.records.model import Enforcement
from pathrule.replay.report import RuleReplay
from pathrule.workspace import Workspace

_LEVELS: dict[str, Enforcement] = {"strict": "strict", "ask": "ask", "advisory": "advisory"}
_OTHER_ANSWERS = ("skip", "reject", "quit")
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
        *draft.details().items(),
        ("Check", "\n".join(each.strip()[1:-1] for each in checks)),
        ("Scope", "the whole repository" if scope == "." else scope),
        *([("Replay", _replay_text(draft.replay))] if draft.replay else []),
    ]
    output.say(headline)
    for name, text in rows:
        if text:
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


def walk_through(workspace: Workspace, waiting: Sequence[WaitingDraft]) -> dict[str, bool]:
    """Ask about each draft, and save each answer at once.

    Returns, for the id of each that was decided, whether it was approved.
    """
    if any(draft.checks for draft in waiting):
        output.say(
            "strict denies a call that breaks the rule, ask leaves it to you, and advisory only warns.\n"
        )
    decided = {}
    for number, draft in enumerate(waiting, 1):
        print_draft(draft, f"Draft {number} of {len(waiting)}: {draft.id}")
        answer = _answer(draft)
        if answer == "quit":
            break
        if answer == "skip":
            output.say("It stays a draft.\n")
            continue
        try:
            output.say(f"{_decide(workspace, draft, answer)}\n")
            decided[draft.id] = answer != "reject"
        except UserError as error:
            output.warn(f"{draft.id} is left as it is: {error}\n")
    return decided


def _answer(draft: WaitingDraft) -> str:
    offer, proposed, answers = (
        ("Approve as strict, ask or advisory", draft.proposed, (*_LEVELS, *_OTHER_ANSWERS))
        if draft.checks
        else ("Approve", "approve", ("approve", *_OTHER_ANSWERS))
    )
    while True:
        try:
            typed = typer.prompt(f"{offer}; or skip, reject or quit", proposed)
        except typer.Abort:
            output.say()
            return "quit"
        meant = [answer for answer in answers if answer.startswith(typed.strip().lower())]
        if len(meant) == 1:
            return meant[0]
        output.say(f"Type one of {', '.join(meant or answers)}.")


def _decide(workspace: Workspace, draft: WaitingDraft, answer: str) -> str:
    """Approve or reject a draft, and say what happened."""
    if answer == "reject":
        result, done = reject(workspace, draft), f"Rejected {draft.id}."
    else:
        result = approve(workspace, draft, _LEVELS.get(answer, draft.proposed))
        done = f"{draft.id} is now {_LEVELS.get(answer, 'in force')}."
    return "\n".join([done, *(f"hint: {hint}" for hint in result.hints)])
