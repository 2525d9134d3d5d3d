"""Shows each subject to the checks of the rules that cover it. Every gate judges through this."""

from __future__ import annotations

from pathrule.actions.action import CALL, CREATE, RUN
from pathrule.base.text import UNKNOWN
from pathrule.gates.verdict import Violation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.action import Command, Text
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import RepoPath
    from pathrule.checks.check import AnyCheck
    from pathrule.checks.subjects import FileChange, Subject
    from pathrule.checks.worker import Worker


class Change:
    """One operation on one file, as a gate finds it. The callables run only if a check needs them.

    before, after  The text. `after` is None where there is none to judge.
    committed      Whether the file is in the commit that the change is measured from.
    commands       Those that may have made the change. None where nobody can tell, as in a diff.
    renamed_from   Where the file was, with its text there. A match that it brings along is no gain.
    """

    def __init__(
        self,
        file: RepoPath,
        operation: str,
        *,
        before: Text = str,
        after: Text | None = None,
        committed: Callable[[], bool] = bool,
        commands: tuple[Command, ...] | None = (),
        renamed_from: tuple[RepoPath, Text] | None = None,
    ) -> None:
        self.file = file
        self.operation = operation
        self.before = _once(before)
        self.after = _once(after) if after else None
        self.committed = committed
        self.commands = commands
        self.renamed_from = renamed_from

    def subject_for(self, rule: CachedRecord) -> FileChange:
        from pathrule.checks.subjects import FileChange

        return FileChange(
            self.operation, self.file.path, lambda: self._texts(rule), self.committed, self.commands
        )

    def new_text(self) -> str:
        """The text afterwards, as checks read it; "" if there is none."""
        return self._readable(self.after()) if self.after else ""

    def _readable(self, text: str) -> str:
        if not self.file.path.endswith(".ipynb"):
            return text
        from pathrule.actions.notebooks import readable

        return readable(text)

    def _texts(self, rule: CachedRecord) -> tuple[str | None, str] | None:
        """The text before and after. None for binary files, and for those that pathrule generates."""
        from pathrule.clients.companions.generated import is_ours, without_our_block

        parts = self.file.parts
        if not self.after or is_ours(parts) or ".git" in parts:
            return None
        earlier = [] if self.operation == CREATE else [self.before()]
        if self.renamed_from and rule.covers(self.renamed_from[0].parts):
            earlier.append(self.renamed_from[1]())
        texts = [*earlier, self.after()]
        if UNKNOWN in texts or texts[-1] in earlier or "\0" in texts[-1][:8000]:
            return None
        *earlier, after = (without_our_block(parts, self._readable(text)) for text in texts)
        return "\n".join(earlier) if earlier else None, after


def _once(text: Text) -> Text:
    known: list[str] = []

    def remembered() -> str:
        if not known:
            known.append(text())
        return known[0]

    return remembered


class Judge:
    """Finds the violations in what a gate gives it. Use it in a `with` block, as it may start a process.

    `notices` names each check that could not be judged.
    """

    def __init__(self) -> None:
        self.notices: list[str] = []
        self._worker: Worker | None = None

    def __enter__(self) -> Judge:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._worker:
            self._worker.close()

    def change(self, change: Change) -> list[Violation]:
        return self.judge(change.file.records, change.operation, change.subject_for, change.new_text)

    def command(self, folder: RepoPath, command: Command) -> list[Violation]:
        def subject(rule: CachedRecord) -> Subject:
            from pathrule.checks.subjects import CommandRun

            return CommandRun(folder.path, command)

        line = " ".join(command)
        return self.judge(folder.records, RUN, subject, lambda: f"{line} {line.lower()}")

    def tool(self, folder: RepoPath, name: str, aliases: tuple[str, ...] = ()) -> list[Violation]:
        def subject(rule: CachedRecord) -> Subject:
            from pathrule.checks.subjects import ToolUse

            return ToolUse(folder.path, (name, *aliases))

        return self.judge(folder.records, CALL, subject)

    def judge(
        self,
        rules: list[CachedRecord],
        trigger: str,
        subject_for: Callable[[CachedRecord], Subject],
        text: Text | None = None,
    ) -> list[Violation]:
        """Run the checks that have this trigger, on the subject as each rule sees it. `text` is for cues."""
        text = text and _once(text)
        return [
            violation
            for rule in rules
            for check in rule.checks_on(trigger, text)
            for violation in self._run(rule, check, subject_for(rule))
        ]

    def _run(self, rule: CachedRecord, check: AnyCheck, subject: Subject) -> list[Violation]:
        from pathrule.checks.subjects import FileChange, Undecided

        in_file = isinstance(subject, FileChange)
        try:
            return [
                Violation(rule, check.kind, each.action_text, subject.path, each.line, in_file=in_file)
                for each in check.judge(subject, self._started_worker())
            ]
        except Undecided as error:
            self.notices.append(
                f"the {error.part} of rule {rule.id} {error.cause}, so its {check.kind} check was skipped. "
                f"{error.remedy} in {rule.file}."
            )
            return []

    def _started_worker(self) -> Worker:
        if not self._worker:
            from pathrule.checks.worker import Worker

            self._worker = Worker()
        return self._worker
