"""Turns a command's differences into violations, and says how to undo them without losing anyone's work."""

from __future__ import annotations

import os

from pathrule.actions.action import CREATE, DELETE
from pathrule.base.places import state_folder
from pathrule.base.request import time_left
from pathrule.gates import self_protection
from pathrule.gates.after_command.copies import keep
from pathrule.gates.after_command.watching import BY_PATH, BY_TEXT, watched_files
from pathrule.gates.judge import Judge
from pathrule.gates.reports import Report, fingerprint, has_reports, read_report, write_report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Command
    from pathrule.gates.after_command.attribution import Attribution
    from pathrule.gates.after_command.blame import Blame
    from pathrule.gates.after_command.permits import OtherWriters
    from pathrule.gates.differences import Difference
    from pathrule.gates.verdict import Verdict, Violation

KEPT_BYTES = 128 * 2**20
_AT_A_TIME = 2000
_OVERTIME = 3.0
_NOT_COMPARED = "it was written to, but what it held before is not known"


def report(attribution: Attribution, suspects: list[str], verdict: Verdict) -> None:
    """Judge the paths that may have changed: the protected ones first, and texts last."""
    with Judge() as judge:
        try:
            _Review(attribution, suspects, judge, verdict).run()
        finally:
            verdict.skipped += judge.notices
            verdict.exemptions += judge.exemptions
    if verdict.kept:
        from pathrule.activity.housekeeping import trim

        trim(os.path.join(state_folder(), "kept"), KEPT_BYTES)


class _Review:
    """Judges one work tree's changes into a verdict."""

    def __init__(self, attribution: Attribution, suspects: list[str], judge: Judge, verdict: Verdict) -> None:
        self._attribution, self._judge, self._verdict = attribution, judge, verdict
        self._snapshot, self._told = attribution.snapshot, set(attribution.snapshot["told"])
        files = watched_files(attribution.tree, suspects, attribution.now.ignored)
        self._files = {file.path: file for file in files if file.level}
        self._has_reports = has_reports()
        self._changed: dict[str, Difference] = {}
        self._earlier: dict[str, Report] = {}
        """The files that were reported before, and have not changed between then and this command."""
        self._undone: list[Difference] = []
        self._at_fault: dict[str, bool] = {}
        """Each file that breaks a rule, with whether this command is held to have done that."""
        self._blame: Blame | None = None
        self._others: OtherWriters | None = None

    def run(self) -> None:
        created = []
        for difference in self._own_changes(BY_PATH):
            self._changed[difference.place.path] = difference
            violations = self._path_violations(difference)
            if violations and difference.operation == CREATE:
                created.append(difference)
            else:
                self._add(difference, violations)
        if created:  # A check may spare a file that was only moved.
            self._pair_renames()
        for difference in created:
            self._add(difference, self._path_violations(difference))
        self._changed |= {each.place.path: each for each in self._own_changes(BY_TEXT)}
        changed = list(self._changed.values())
        self._verdict.changes += [(each.place, each.before) for each in changed]
        self._pair_renames()
        for change, violations in self._judge.by_text(each.change(None) for each in changed):
            self._add(self._changed[change.file.path], violations)
        self._remember()

    def _pair_renames(self) -> None:
        if {CREATE, DELETE} <= {each.operation for each in self._changed.values()}:
            from pathrule.gates.renames import pair_renames

            pair_renames(list(self._changed.values()), self._judge.has_time)

    def _own_changes(self, level: int) -> Iterator[Difference]:
        """The command's changes to the files that are watched at this level, while there is time."""
        files = [file for file in self._files.values() if file.level == level]
        for start in range(0, len(files), _AT_A_TIME):
            some = files[start : start + _AT_A_TIME]
            if not start or self._judge.has_time():
                yield from (each for each in self._attribution.own_changes(some) if not self._undoes(each))
                continue
            for file in some:
                for rule in file.records:
                    self._judge.skip(rule, file.path)

    def _undoes(self, difference: Difference) -> bool:
        """Whether the change brings a reported file back to its earlier state."""
        earlier = read_report(difference.place.absolute) if self._has_reports else None
        if not earlier or earlier.reported != fingerprint(difference.before):
            return False
        if earlier.earlier != fingerprint(difference.after):
            self._earlier[difference.place.path] = earlier
            return False
        self._undone.append(difference)
        return True

    def _path_violations(self, difference: Difference) -> list[Violation]:
        place, before, after = difference.place, difference.before, difference.after
        change = difference.change(tuple(self._snapshot["commands"]), self._snapshot["variables"])
        violations = self._judge.by_path(change)
        if (violations or self._snapshot["opaque"][1:]) and any(
            check.exempt_commands for rule in place.records for check in rule.checks
        ):
            authors = self._authors(difference)
            variables = change.variables + (self._blame.variables if self._blame else ())
            violations = [
                violation
                for commands in authors
                for violation in self._judge.by_path(difference.change(commands, variables))
            ]
        # Of a file that was clean, git has compared the two versions.
        is_noted = place.path in self._attribution.state["files"]
        if violations and is_noted and before and after and before.size == after.size and not before.hash():
            for violation in violations:
                self._judge.skip(violation.rule, place.path, _NOT_COMPARED)
            return []
        if all(rule_id != self_protection.ID for rule_id, _ in self._told):
            cache = place.tree.cache
            violations += self_protection.file_violations(cache, place.absolute, change.before, change.after)
        return violations

    def _authors(self, difference: Difference) -> list[tuple[Command, ...]]:
        """Each command that plainly writes the file, with those around it; failing that, all as one."""
        blame = self._blamed()
        return blame.writers(difference.place.absolute) or [blame.commands]

    def _blamed(self) -> Blame:
        if not self._blame:
            from pathrule.gates.after_command.blame import Blame

            files = [file.absolute for file in self._files.values()]
            self._blame = Blame(self._snapshot["commands"], self._snapshot["opaque"], files)
        return self._blame

    def _add(self, difference: Difference, violations: list[Violation]) -> None:
        """Report the violations, unless they were told before the command or the change is another's."""
        path = difference.place.path
        if not (violations := [each for each in violations if (each.rule.id, each.path) not in self._told]):
            return
        if path not in self._at_fault:
            self._at_fault[path] = not self._is_anothers(difference)
        if self._at_fault[path]:
            self._verdict.violations += violations

    def _is_anothers(self, difference: Difference) -> bool:
        if not self._others:
            from pathrule.gates.after_command.permits import OtherWriters

            self._others = OtherWriters(self._snapshot, self._attribution.state, self._judge)
        return self._others.made(difference) and not self._blamed().writers(difference.place.absolute)

    def _remember(self) -> None:
        """Note what may be undone, what content is kept, and what other agents need not answer for."""
        for difference in self._attribution.discarded:
            # A move breaks no rule, but nobody's work should vanish unmentioned. Undoing a report is no loss.
            earlier = read_report(difference.place.absolute)
            if kept := earlier.kept if earlier else keep(difference.kept):
                self._verdict.kept[difference.place.path] = kept
        permitted, told = list(self._undone), {path for _, path in self._told}
        for path, difference in self._changed.items():
            if self._at_fault.get(path) or path in self._earlier:
                self._write_report(difference, self._earlier.get(path))
            if path not in self._at_fault and (path in told or self._files[path].level == BY_PATH):
                permitted.append(difference)
        if permitted:
            from pathrule.gates.after_command.permits import permit_changes

            permit_changes(self._snapshot, permitted)
        for difference in self._undone:
            write_report(difference.place.absolute, None)

    def _write_report(self, difference: Difference, earlier: Report | None) -> None:
        place, kept = difference.place, earlier.kept if earlier else keep(difference.kept)
        if kept and self._at_fault.get(place.path):
            self._verdict.kept[place.path] = kept
        if time_left() > -_OVERTIME:
            first = earlier.earlier if earlier else fingerprint(difference.before)
            write_report(place.absolute, Report(first, fingerprint(difference.after), kept))
