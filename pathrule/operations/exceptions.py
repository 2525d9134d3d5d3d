"""Grants and ends waivers for a while, and lists the exceptions that are in force."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import BaseModel

from pathrule.actions.action import CREATE
from pathrule.activity.events import Mention
from pathrule.activity.recording import log_event
from pathrule.base.errors import UserError
from pathrule.base.git import GitError, GitRefused, git_fields
from pathrule.base.git_log import TIMEOUT
from pathrule.base.places import STORE, is_stand_in, waivers_file
from pathrule.base.text import ALLOW, text_on_disk
from pathrule.cache.trees import RepoPath, WorkTrees
from pathrule.gates.exceptions.lines import comments_in
from pathrule.gates.exceptions.timed import in_force
from pathrule.gates.judge import Change, Judge
from pathrule.records.files import write_atomically
from pathrule.records.scopes import is_within, overlap, patterns_of
from pathrule.workspace import Workspace, visible

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_MOST_DAYS = 30
_SPAN = r"([0-9]{1,9}(?:\.[0-9]+)?) ?(s(?:ec)?|m(?:in)?|h(?:our)?|d(?:ay)?|w(?:eek)?)s? ?"


class TimedWaiver(BaseModel):
    rule: str
    path: str
    """From the root; `.` for the whole work tree."""
    until: datetime
    reason: str
    by: str

    def __str__(self) -> str:
        place = "everywhere" if self.path == "." else f"in {self.path}"
        reason = f": {self.reason}" if self.reason else ""
        return f"{self.rule} is waived {place} until {self.until.astimezone():%Y-%m-%d %H:%M}{reason}"


class TimedWaivers(BaseModel):
    waivers: list[TimedWaiver]
    """Those in force."""
    ended: list[TimedWaiver] = []
    notices: list[str] = []


class LineException(BaseModel):
    rule: str
    path: str
    line: int
    reason: str
    is_idle: bool
    """It is known to spare nothing."""


class Exceptions(BaseModel):
    waivers: list[TimedWaiver]
    lines: list[LineException]
    notices: list[str]


def list_waivers(workspace: Workspace) -> TimedWaivers:
    stored = [] if workspace.is_remote else in_force(text_on_disk(waivers_file(workspace.root)))
    return TimedWaivers(waivers=list(map(TimedWaiver.model_validate, stored)))


def waive(
    workspace: Workspace, rule_id: str, paths: Sequence[str] = (), span: str = "1h", reason: str = ""
) -> TimedWaivers:
    """Lift a rule in this work tree for a while. It replaces a waiver for the same rule and path."""
    until = datetime.fromtimestamp(time.time() + _seconds(span), UTC)
    rules = [each for each in visible(workspace, workspace.cache().by_id(rule_id)) if each.type == "rule"]
    if not rules:
        raise UserError(f"there is no rule '{rule_id}' to waive; `pathrule list --type rule` shows them")
    rule, scopes = rules[0], dict.fromkeys(workspace.scopes(paths) or ["."])
    facts = {"rule": rule.id, "until": until, "reason": " ".join(reason.split()), "by": workspace.actor.name}
    new = [TimedWaiver.model_validate({"path": scope, **facts}) for scope in scopes]
    with workspace.store.locked():
        old = list_waivers(workspace).waivers
        kept = [each for each in old if not (each.rule == rule.id and each.path in scopes)]
        _save(workspace, kept + new)
    _log(workspace, new, f"granted for {span}", reason)
    notices = [
        f"{scope} is outside the scope of rule {rule.id}, so this lifts nothing there."
        for scope in scopes
        if not overlap(patterns_of([scope]), patterns_of(rule.paths))
    ]
    if is_stand_in(waivers_file(workspace.root)):
        notices.append(
            "The state folder cannot be written, so hooks may miss this. Run it outside a sandbox."
        )
    return TimedWaivers(waivers=kept + new, notices=notices)


def end_waivers(workspace: Workspace, rule_id: str = "", paths: Sequence[str] = ()) -> TimedWaivers:
    """End a rule's waivers within these paths or, without any, everywhere. Without a rule, end all."""
    scopes = workspace.scopes(paths) or (".",)
    with workspace.store.locked():
        old = list_waivers(workspace).waivers
        named = [each for each in old if rule_id.casefold() in ("", each.rule.casefold())]
        ended = [each for each in named if is_within(each.path, scopes)]
        if rule_id and not ended:
            where = f" within {', '.join(scopes)}" if paths else ""
            raise UserError(f"'{rule_id}' has no waiver{where}; `pathrule waive` lists those in force")
        kept = [each for each in old if each not in ended]
        _save(workspace, kept)
    _log(workspace, ended, "ended")
    return TimedWaivers(waivers=kept, ended=ended)


def list_exceptions(workspace: Workspace) -> Exceptions:
    """The waivers in force, and the `pathrule-allow` comments in the files that git does not ignore."""
    tree, notices = WorkTrees.of(workspace.cache()).at(workspace.root), []
    try:
        search = ("grep", "-lIzF", "--untracked", "-e", f"{ALLOW}:", "--", ".", f":!{STORE}")
        paths = git_fields(workspace.root, *search, timeout=TIMEOUT)
    except GitError as error:
        paths = []  # git also refuses when it finds nothing.
        notices += (
            [] if isinstance(error, GitRefused) else [f"{ALLOW} comments were not looked for: {error}."]
        )
    with Judge(guards_agent=False, heeds_waivers=False) as judge:
        lines = [each for path in paths for each in _line_exceptions(RepoPath(tree, path), judge)]
    return Exceptions(waivers=list_waivers(workspace).waivers, lines=lines, notices=notices + judge.notices)


def _line_exceptions(place: RepoPath, judge: Judge) -> list[LineException]:
    """Judge the file as if it were new, to see which of its comments spare a match."""
    text = text_on_disk(place.absolute)
    judge.exemptions.clear()
    judge.change(Change(place, CREATE, after=lambda: text, has_happened=True))
    used = {(each.rule.id.casefold(), each.line) for each in judge.exemptions if each.violations}
    return [
        LineException(
            rule=each.rule_id,
            path=place.path,
            line=each.line,
            reason=each.reason,
            is_idle=(each.rule_id.casefold(), each.line) not in used and not judge.has_skipped(place.path),
        )
        for each in comments_in(text)
    ]


def _seconds(span: str) -> float:
    text = span.strip().lower()
    parts = re.findall(_SPAN, text) if re.fullmatch(f"(?:{_SPAN})+", text) else []
    seconds: float = sum(float(count) * _SECONDS[unit[0]] for count, unit in parts)
    if not 0 < seconds <= _MOST_DAYS * _SECONDS["d"]:
        raise UserError(
            f"a waiver cannot last '{span[:80]}'; give a time like 30m or 2h, up to {_MOST_DAYS}d"
        )
    return seconds


def _save(workspace: Workspace, waivers: list[TimedWaiver]) -> None:
    file = waivers_file(workspace.root)
    if not waivers:
        with suppress(FileNotFoundError):
            os.unlink(file)
        return
    os.makedirs(os.path.dirname(file), 0o700, exist_ok=True)
    stored = [each.model_dump() | {"until": each.until.timestamp()} for each in waivers]
    write_atomically(file, json.dumps(stored).encode(), mode=0o600)


def _log(workspace: Workspace, waivers: list[TimedWaiver], action: str, reason: str = "") -> None:
    if mentions := [Mention(id=each.rule, path=each.path, action=action) for each in waivers]:
        log_event(workspace, "waiver", mentions, by=workspace.actor.name, summary=reason)
