"""A person's word that a rule may be broken this once: a flag, or a trailer in a commit message."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pathrule.base.git import git
from pathrule.base.git_log import TIMEOUT
from pathrule.gates.results import ReportedViolation, Waiver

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


def apply(waivers: list[Waiver], violations: list[ReportedViolation]) -> list[ReportedViolation]:
    """Hand each waived violation to its waiver, and return the rest."""
    by_rule = {waiver.rule.casefold(): waiver for waiver in reversed(waivers)}
    left: list[ReportedViolation] = []
    for violation in violations:
        waiver = by_rule.get(violation.rule.casefold())
        (waiver.findings if waiver else left).append(violation)
    return left
