"""Turns a command's differences into findings, and says how to undo them without losing anyone's work."""

from __future__ import annotations

from pathrule.gates import self_protection
from pathrule.gates.judge import Judge
from pathrule.gates.reports import Report, fingerprint, read_report, write_report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.action import Command
    from pathrule.gates.after_command.attribution import Attribution
    from pathrule.gates.after_command.snapshot import Snapshot
    from pathrule.gates.differences import Difference
    from pathrule.gates.verdict import Verdict, Violation

    Authors = list[tuple[Command, ...]]


def report(changes: Attribution, snapshot: Snapshot, verdict: Verdict) -> None:
    for difference in changes.discarded:
        # A move breaks no rule, but nobody's work should vanish unmentioned. Undoing a report is no loss.
        earlier = read_report(difference.spot.absolute)
        if kept := earlier.kept if earlier else difference.kept:
            verdict.kept[difference.spot.path] = kept
    with Judge() as judge:
        authors = _authors(changes.own, snapshot, judge)
        for difference in changes.own:
            path = difference.spot.absolute
            earlier = read_report(path)
            if earlier and earlier.reported != fingerprint(difference.before):
                earlier = None
            if earlier and earlier.earlier == fingerprint(difference.after):
                write_report(path, None)
                continue
            findings = _new_findings(difference, authors(path), snapshot, judge)
            if findings or earlier:
                first = earlier or Report(fingerprint(difference.before), "", difference.kept)
                write_report(path, Report(first.earlier, fingerprint(difference.after), first.kept))
                verdict.violations += findings
                if findings and first.kept:
                    verdict.kept[difference.spot.path] = first.kept
    verdict.notices += judge.notices


def _authors(differences: list[Difference], snapshot: Snapshot, judge: Judge) -> Callable[[str], Authors]:
    """Who wrote a file matters only to `unless_command`, and is plain if that alone could have."""
    line = tuple(snapshot["commands"])
    sparable = [
        each
        for each in differences
        if any(check.exempt_commands for rule in each.spot.records for check in rule.checks)
    ]
    if not any(snapshot["opaque"][1:] or judge.change(each.change(line)) for each in sparable):
        return lambda _: [line]
    from pathrule.gates.after_command.blame import Blame

    return Blame(snapshot, [each.spot.absolute for each in sparable]).authors


def _new_findings(
    difference: Difference, authors: Authors, snapshot: Snapshot, judge: Judge
) -> list[Violation]:
    """What the before-call gate warned of, or the user agreed to, is not told again."""
    spot, told = difference.spot, snapshot["told"]
    findings = [
        finding
        for commands in authors
        for finding in judge.change(difference.change(commands))
        if (finding.rule.id, finding.path) not in told
    ]
    if all(rule_id != self_protection.ID for rule_id, _ in told):
        change = difference.change(None)
        findings += self_protection.file_findings(spot.tree.cache, spot.absolute, change.before, change.after)
    return findings
