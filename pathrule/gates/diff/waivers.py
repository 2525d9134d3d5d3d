"""A person's word that a rule may be broken this once: a flag, or a trailer in a commit message."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from pathrule.activity.events import Mention
from pathrule.activity.recording import log_event
from pathrule.base.errors import UserError
from pathrule.base.git import git
from pathrule.base.git_log import TIMEOUT
from pathrule.base.places import waivers_file
from pathrule.base.text import text_on_disk
from pathrule.cache.reader import Cache
from pathrule.gates.exceptions.timed import cover_all, in_force
from pathrule.gates.results import CheckResult, ReportedViolation, Waiver
from pathrule.gates.verdict import COMMENT, FOR_A_WHILE
from pathrule.records.scopes import normalise_scope
from pathrule.workspace import Workspace

_FLAG = "--waive"
_MOST_LOGGED = 200
_TRAILER = re.compile(r"""^[ \t]*Pathrule-Waive[ \t]*:[ \t]*(?:"([^"\n]+)"|(\S+))[ \t]*(.*)$""", re.I | re.M)
_SCISSORS = re.compile(r"^. -+ >8 -+$", re.M)


def in_message(message: str, source: str) -> Iterator[Waiver]:
    """Find the waivers anywhere in a message, since a squash merge moves trailers into its middle."""
    for quoted, plain, reason in _TRAILER.findall(_SCISSORS.split(message)[0]):
        yield Waiver(rule=quoted or plain.rstrip(",:;"), reason=reason.strip(), source=source)


def in_commits(root: str, since: str) -> Iterator[Waiver]:
    log = git(root, "log", "-z", "--no-show-signature", "--format=%h%n%B", f"{since}..HEAD", timeout=TIMEOUT)
    for entry in log.decode("utf-8", "replace").split("\0"):
        commit, _, message = entry.partition("\n")
        yield from in_message(message, commit)


def with_waivers(result: CheckResult, cache: Cache, flags: Sequence[str]) -> CheckResult:
    """Add the waivers of `--waive`, and move each finding that a flag or trailer waives to its waiver."""
    broken = {violation.rule.casefold() for violation in result.findings}

    def is_rule(name: str) -> bool:
        return name.casefold() in broken or any(entry.type == "rule" for entry in cache.by_id(name))

    result.waivers[:0] = [Waiver(rule=flag, reason="", source=_FLAG) for flag in flags]
    usable = []
    for waiver in (each for each in result.waivers if each.source not in (COMMENT, FOR_A_WHILE)):
        try:
            if "@" in waiver.rule and not is_rule(waiver.rule):
                name, _, path = waiver.rule.partition("@")
                waiver.rule, waiver.path = name, normalise_scope(path)
            usable.append(waiver)
        except UserError as error:
            if waiver.source == _FLAG:
                raise
            result.notices.append(f"the waiver {waiver.rule} in {waiver.source} is void: {error}.")
        if waiver.source == _FLAG and not is_rule(waiver.rule):
            raise UserError(
                f"there is no rule '{waiver.rule}' to waive; `pathrule list --type rule` shows them"
            )
    result.findings = _unwaived(usable, result.findings, cache)
    return result


def idle_for_a_while(root: str, used: list[Waiver]) -> Iterator[Waiver]:
    """The waivers of `pathrule waive` that are in force, but not among those used."""
    known = {(each.rule, each.path) for each in used if each.source == FOR_A_WHILE}
    for each in in_force(text_on_disk(waivers_file(root))):
        if (each["rule"], each["path"]) not in known:
            yield Waiver(rule=each["rule"], reason=each["reason"], source=FOR_A_WHILE, path=each["path"])


def log_use(workspace: Workspace, result: CheckResult) -> None:
    used = {
        (each.rule, waiver.source, each.check, each.path): None
        for waiver in result.waivers
        for each in waiver.findings
    }
    if mentions := [Mention(id=rule, why=why, check=check, path=path) for rule, why, check, path in used]:
        log_event(workspace, "exception", mentions[:_MOST_LOGGED], tool="check", by=workspace.actor.name)


def _unwaived(
    waivers: list[Waiver], violations: list[ReportedViolation], cache: Cache
) -> list[ReportedViolation]:
    """Hand each waived violation to its waiver, and return the rest."""
    left = []
    for violation in violations:
        own = [waiver for waiver in waivers if waiver.rule.casefold() == violation.rule.casefold()]
        paths = violation.paths or [violation.path]
        if cover_all((waiver.path for waiver in own), paths, cache):
            next(each for each in own if cover_all([each.path], paths[:1], cache)).findings.append(violation)
        else:
            left.append(violation)
    return left
