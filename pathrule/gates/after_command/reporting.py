"""Turns a command's differences into violations, and says how to undo them without losing anyone's work."""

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
        earlier = read_report(difference.place.absolute)
        if kept := earlier.kept if earlier else difference.kept:
            verdict.kept[difference.place.path] = kept
    with Judge() as judge:
        authors = _authors(changes.own, snapshot, judge)
        for difference in changes.own:
            path = difference.place.absolute
            earlier = read_report(path)
            if earlier and earlier.reported != fingerprint(difference.before):
                earlier = None
            if earlier and earlier.earlier == fingerprint(difference.after):
                write_report(path, None)
                continue
            violations = _new_violations(difference, authors(path), snapshot, judge)
            if violations or earlier:
                first = earlier or Report(fingerprint(difference.before), "", difference.kept)
                write_report(path, Report(first.earlier, fingerprint(difference.after), first.kept))
                verdict.violations += violations
                if violations and first.kept:
                    verdict.kept[difference.place.path] = first.kept
    verdict.skipped += judge.notices


def _authors(differences: list[Difference], snapshot: Snapshot, judge: Judge) -> Callable[[str], Authors]:
    """A function from a file to the commands that may have written it. Only exemptions depend on that."""
    line = tuple(snapshot["commands"])
    sparable = [
        each
        for each in differences
        if any(check.exempt_commands for rule in each.place.records for check in rule.checks)
    ]
    if not any(snapshot["opaque"][1:] or judge.change(each.change(line)) for each in sparable):
        return lambda _: [line]
    from pathrule.gates.after_command.blame import Blame

    return Blame(snapshot, [each.place.absolute for each in sparable]).authors


def _new_violations(
    difference: Difference, authors: Authors, snapshot: Snapshot, judge: Judge
) -> list[Violation]:
    """Judge one difference, leaving out what was warned of or approved before the command."""
    place, told = difference.place, snapshot["told"]
    violations = [
        violation
        for commands in authors
        for violation in judge.change(difference.change(commands))
        if (violation.rule.id, violation.path) not in told
    ]
    if all(rule_id != self_protection.ID for rule_id, _ in told):
        change = difference.change(None)
        violations += self_protection.file_violations(
            place.tree.cache, place.absolute, change.before, change.after
        )
    return violations
