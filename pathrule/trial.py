"""Tries a call: the hook's own handlers answer it, as the first call of a session that is never stored."""

from __future__ import annotations

import os
from typing import Literal

from pydantic import BaseModel, Field

from pathrule.base.errors import UserError
from pathrule.base.wording import joined
from pathrule.cache.trees import WorkTrees
from pathrule.clients.events import ASK, BEFORE, START, Answer, Event
from pathrule.delivery.session import Session
from pathrule.gates.planned_call import planned_call
from pathrule.gates.results import CheckResult, ReportedViolation, Waiver
from pathrule.hook.engine import compose, notices_for
from pathrule.hook.handlers import BeforeCall, SessionStart
from pathrule.index.refresh import fresh_cache
from pathrule.operations.reading import visible_faults
from pathrule.records.files import is_inside
from pathrule.records.model import Operation
from pathrule.workspace import Workspace

Outcome = Literal["deny", "hold", "ask", "warn", "pass"]

_NOT_ALL_KNOWN = "Not all that this command writes can be told in advance; the hook checks that after it ran."


class Hold(BaseModel):
    """A rule without checks, for which a write waits once, until the agent has read it."""

    rule: str
    title: str
    body: str


class Trial(CheckResult):
    """The hook's answer to one call. Its findings come strictest first."""

    holds: list[Hold]
    verdict: Outcome = Field(exclude=True)
    """After a `hold`, the findings decide on the repeated call."""
    told: str = Field(exclude=True)
    """What the agent reads."""


def check_action(
    workspace: Workspace,
    *,
    command: str = "",
    path: str = "",
    operation: Operation | None = None,
    text: str | None = None,
    tool: str = "",
) -> Trial:
    """Judge a shell command, a tool's name, or an operation on a path (without one: writing `text`)."""
    if [bool(command), bool(path), bool(tool)].count(True) != 1:
        raise UserError("give exactly one of a command, a path and a tool to check")
    if "\0" in path:
        raise UserError("no file can have a NUL character in its name; correct the path")
    trees, session = _trees(workspace, path), Session()
    # A subagent's start brings the same records as a session's, and does no housekeeping.
    start = _event(START, workspace)
    start.agent = "trial"
    compose(SessionStart(start, trees), session, can_hold=True)

    event = _event(BEFORE, workspace)
    event.call = planned_call(
        workspace.cwd, command=command, path=path, operation=operation, text=text, tool=tool
    )
    handler = BeforeCall(event, trees)
    found = handler.verdict
    found.violations = [each for each in found.violations if each.rule.layer in workspace.layers]
    answer, context = compose(handler, session, can_hold=True)

    findings = {(each.rule, each.message): each for each in map(ReportedViolation.of, found.violations)}
    held = [offer.entry for offer, _, _ in context.items if offer.why == "hold"]
    notices = visible_faults(workspace, dict.fromkeys(found.skipped + notices_for(handler)))
    verdict = _outcome(handler, answer)
    return Trial(
        verdict=verdict,
        findings=sorted(findings.values(), key=lambda each: (each.enforcement != "strict", not each.blocks)),
        holds=[Hold(rule=each.id, title=each.title, body=each.body) for each in held],
        waivers=Waiver.of([each for each in found.exemptions if each.rule.layer in workspace.layers]),
        notices=notices + ([_NOT_ALL_KNOWN] if handler.is_opaque and verdict != "deny" else []),
        told=answer.context if answer.decision == ASK else joined(answer.reason, answer.context),
    )


def _event(kind: str, workspace: Workspace) -> Event:
    """Return an event of a client that can ask. Records that the caller may not see are kept from it."""
    event = Event(kind, client="", session="", cwd=workspace.cwd, can_ask=True)
    event.preloaded = lambda entry: entry.layer not in workspace.layers
    event.is_trial = True
    return event


def _outcome(handler: BeforeCall, answer: Answer) -> Outcome:
    if handler.held:
        return "hold"
    if answer.decision:
        return "ask" if answer.decision == ASK else "deny"
    return "warn" if handler.verdict.violations else "pass"


def _trees(workspace: Workspace, path: str) -> WorkTrees:
    """The work trees to judge by: each path's own, as in the hook, or only this one for a remote caller."""
    cache = workspace.cache()
    if not workspace.is_remote:
        trees = WorkTrees(fresh_cache)
        trees.pin(cache)
        return trees
    if not is_inside(os.path.join(workspace.cwd, path), workspace.root):
        raise UserError("a server over HTTP judges one checkout; give the path from the repository's root")
    return WorkTrees.of(cache)
