"""Files in scope are not read, created, modified or deleted."""

from __future__ import annotations

from pathrule.actions.action import CREATE, DELETE, MODIFY, OPERATION_SYNONYMS, READ, WRITES
from pathrule.checks.check import Check
from pathrule.checks.fields import Choices, CommandPattern, CommandWords, Flag, ListOf
from pathrule.checks.subjects import Evidence, FileChange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from pathrule.checks.kinds.forbid_command import ForbidCommand
    from pathrule.checks.worker import Worker

_VERBS = {READ: "reading", CREATE: "creating", MODIFY: "modifying", DELETE: "deleting"}


class Protect(Check[FileChange]):
    operations = Choices(
        "no file gets any of read,create,modify,delete.",
        "operation",
        tuple(_VERBS),
        synonyms=OPERATION_SYNONYMS,
        groups={"write": WRITES},
    )
    committed_only = Flag("spare files that are not in HEAD.")
    unless_command = ListOf(CommandWords("spare this command, and what it changes."))
    opposite = "forbid_command"

    @property
    def triggers(self) -> tuple[str, ...]:
        return self.operations

    @property
    def exempt_commands(self) -> tuple[CommandPattern, ...]:
        return self.unless_command

    def judge(self, subject: FileChange, worker: Worker) -> Iterator[Evidence]:
        if not self._spares(subject) and (not self.committed_only or subject.is_committed()):
            yield Evidence(f"{_VERBS[subject.trigger]} {subject.path or '.'}")

    def _spares(self, change: FileChange) -> bool:
        """Whether an exempt command made the change or, where nobody can tell, could have."""
        if change.commands is None:
            return bool(self.unless_command)
        return any(
            pattern.matches(command, change.variables)
            for pattern in self.unless_command
            for command in change.commands
        )

    def is_kept_by(self, checks: Sequence[Protect]) -> bool:
        guarded = {
            operation
            for check in checks
            if check.committed_only <= self.committed_only
            and all(pattern.is_included_in(self.unless_command) for pattern in check.unless_command)
            for operation in check.operations
        }
        return guarded >= set(self.operations)

    def flaws(self) -> list[str]:
        found = super().flaws()
        if self.committed_only and self.operations == (CREATE,):
            found.append(f"{self.kind} never fires for a new file, since committed_only spares all of those")
        if any(each.words == (("*",), (), ()) and not each.variables for each in self.unless_command):
            found.append("unless_command `*` spares every shell command; name the one that may make changes")
        return found

    def contradiction(self, other: ForbidCommand, own_id: str, other_id: str) -> str:
        import shlex

        ways = [command for pattern in self.unless_command for command in pattern.spellings()]
        if ways and not (other.unless_command or other.branch) and all(map(other.pattern.matches, ways)):
            return f"{own_id} allows changes only by `{shlex.join(ways[0])}`, which {other_id} forbids."
        return ""
