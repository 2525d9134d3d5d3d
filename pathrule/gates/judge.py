"""Shows each subject to the checks of the rules that cover it. Every gate judges through this."""

from __future__ import annotations

import time

from pathrule.actions.action import CALL, CREATE, READ, RUN
from pathrule.base.places import waivers_file
from pathrule.base.request import NO_DEADLINE, time_left
from pathrule.base.text import ALLOW, HEAD_BYTES, UNKNOWN, text_on_disk
from pathrule.base.wording import some_of
from pathrule.gates.verdict import FOR_A_WHILE, Exemption, Violation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from pathrule.actions.action import Action, Command, Text
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import RepoPath
    from pathrule.checks.check import AnyCheck
    from pathrule.checks.subjects import FileChange, Subject
    from pathrule.checks.worker import Worker

_LEAST_SECONDS = 1.0
"""A judge has this long even if the call's time is up, or the call is denied already."""
_FAIR_SECONDS = 1.0


class Change:
    """One operation on one file, as a gate finds it. The callables run only if a check needs them.

    before, after  The text. `after` is None where there is none to judge.
    committed      Whether the file is in the commit that the change is measured from.
    commands       Those that may have made the change. None where nobody can tell, as in a diff.
    variables      Their `NAME=value` words.
    renamed_from   Where the file was, with its text there. A match that it brings along is no gain.
    has_happened   No later gate will see the change, so a text that is unknown now is never judged.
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
        variables: tuple[str, ...] = (),
        renamed_from: tuple[RepoPath, Text] | None = None,
        has_happened: bool = False,
    ) -> None:
        self.file = file
        self.operation = operation
        self.before = before
        self.after = after
        self.committed = committed
        self.commands = commands
        self.variables = variables
        self.renamed_from = renamed_from
        self.has_happened = has_happened

    def subject(
        self, rule: CachedRecord, texts: Callable[[], tuple[str | None, str] | None] = lambda: None
    ) -> FileChange:
        from pathrule.checks.subjects import FileChange

        subject = FileChange(
            self.operation, self.file.path, texts, self.committed, self.commands, self.variables
        )
        subject.scopes = rule.paths
        if self.renamed_from and rule.covers(self.renamed_from[0].parts):
            subject.moved_from = self.renamed_from[0].path
        return subject


class _Texts:
    """The texts of one change, each read once. They are held only while that change is judged."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._known: dict[Text, str] = {}

    def subject_for(self, rule: CachedRecord) -> FileChange:
        return self._change.subject(rule, lambda: self._for_rule(rule))

    def new_text(self, rule: CachedRecord) -> str | None:
        """The text afterwards, as checks read it; None if there is none to judge. Raises _Unreadable."""
        after = self._read(self._change.after or str)
        if "\0" in after[:HEAD_BYTES] or (after == UNKNOWN and not self._change.has_happened):
            return None
        if after == UNKNOWN or (UNKNOWN in after and self.lacks_earlier(rule)):
            raise _Unreadable
        return self._readable(after)

    def may_have_exceptions(self) -> bool:
        """Whether the text afterwards was read for some check, and holds the mark of an exception."""
        return ALLOW in self._known.get(self._change.after or str, "")

    def lacks_earlier(self, rule: CachedRecord) -> bool:
        """Whether what the file held cannot be had. Checks are then shown a new file."""
        return UNKNOWN in self._earlier(rule)

    def _for_rule(self, rule: CachedRecord) -> tuple[str | None, str] | None:
        """The text before and after. None for binary files, and for those that pathrule generates."""
        from pathrule.clients.companions.generated import is_ours, without_our_block

        change, parts = self._change, self._change.file.parts
        if not change.after or is_ours(parts) or ".git" in parts:
            return None
        if (after := self.new_text(rule)) is None:
            return None
        earlier = [] if self.lacks_earlier(rule) else list(map(self._readable, self._earlier(rule)))
        if after in earlier:
            return None
        *earlier, after = (without_our_block(parts, text) for text in (*earlier, after))
        return "\n".join(earlier) if earlier else None, after

    def _readable(self, text: str) -> str:
        if not self._change.file.path.endswith(".ipynb"):
            return text
        from pathrule.actions.notebooks import readable

        return readable(text)

    def _earlier(self, rule: CachedRecord) -> list[str]:
        change = self._change
        texts = [] if change.operation == CREATE else [self._read(change.before)]
        if change.renamed_from and rule.covers(change.renamed_from[0].parts):
            texts.append(self._read(change.renamed_from[1]))
        return texts

    def _read(self, text: Text) -> str:
        if text not in self._known:
            self._known[text] = text().removeprefix("\ufeff")
        return self._known[text]


class _Unreadable(Exception):
    """A file's text cannot be had."""


_OUT_OF_TIME = "the hook's time ran out. `pathrule check` has no time limit"
_UNREADABLE = "too large to judge, or unreadable"
_NO_EARLIER = "it may be broken there, but the earlier text was not kept. See `pathrule check`"


class Judge:
    """Finds the violations in what a gate gives it. Use it in a `with` block, as it may start a process.

    In a hook it stops at the call's deadline, so a gate with many changes gives them all to `by_path`,
    which is quick, before `by_text`.

    guards_agent   An agent makes the changes, so an exception that one adds needs the user's approval.
    heeds_waivers  The waivers of `pathrule waive` count, as they do everywhere but in CI.
    exemptions     The exceptions that let something through, or were added.
    """

    def __init__(self, *, guards_agent: bool = True, heeds_waivers: bool = True) -> None:
        self._guards_agent, self._heeds_waivers = guards_agent, heeds_waivers
        self.exemptions: list[Exemption] = []
        self._deadline = time.monotonic() + max(time_left(), _LEAST_SECONDS)
        self._is_hurried = False
        self._worker: Worker | None = None
        self._skipped: dict[tuple[str, str], dict[str, None]] = {}

    def __enter__(self) -> Judge:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._worker:
            self._worker.close()

    @property
    def notices(self) -> list[str]:
        """Names each rule that could not be judged, with where and why."""
        return [f"{before}{_listed(list(paths))}{after}" for (before, after), paths in self._skipped.items()]

    def has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def has_skipped(self, path: str) -> bool:
        return any(path in paths for paths in self._skipped.values())

    def hurry(self) -> None:
        """Look only a moment longer, and name nothing as left out: the call is denied anyway."""
        self._deadline = min(self._deadline, time.monotonic() + _LEAST_SECONDS)
        self._is_hurried = True

    def skip(self, rule: CachedRecord, path: str, cause: str = _OUT_OF_TIME) -> None:
        """Note that a rule was not judged on a path; "" for a part of the call that is not known."""
        if not (self._is_hurried and cause == _OUT_OF_TIME):
            self._note(f"rule {rule.id} was not checked on ", path, f": {cause}.")

    def command(self, folder: RepoPath, run: Action, plan: CallPlan) -> list[Violation]:
        def branches(command: Command) -> list[str]:
            from pathrule.actions.shell.branches import branches_of
            from pathrule.checks.subjects import Undecided

            if not self.has_time():
                raise Undecided("branch", "took too long", "Check it")
            return branches_of(command, run, plan)

        def subject(rule: CachedRecord) -> Subject:
            from pathrule.checks.subjects import CommandRun

            return CommandRun(folder.path, run, branches)

        line = " ".join(run.variables + run.commands[0])
        line = f"{line} {line.lower()}"
        return self.judge(folder.records, RUN, subject, lambda: line)

    def tool(self, folder: RepoPath, name: str, aliases: tuple[str, ...] = ()) -> list[Violation]:
        def subject(rule: CachedRecord) -> Subject:
            from pathrule.checks.subjects import ToolUse

            return ToolUse(folder.path, (name, *aliases))

        return self.judge(folder.records, CALL, subject)

    def read(self, file: RepoPath, action: Action) -> list[Violation]:
        """Run the checks on the action's reading of this file."""
        if not (rules := [rule for rule in file.records if READ in rule.path_triggers]):
            return []
        change = Change(
            file, READ, committed=file.is_committed, commands=action.commands, variables=action.variables
        )
        return self.judge(rules, READ, change.subject, str)

    def change(self, change: Change) -> list[Violation]:
        """Run all checks on one change."""
        return self.by_path(change) + [each for _, found in self.by_text([change]) for each in found]

    def by_path(self, change: Change) -> list[Violation]:
        """Run the checks that need no text."""
        rules = [rule for rule in change.file.records if change.operation in rule.path_triggers]
        return self.judge(rules, change.operation, change.subject, str) if rules else []

    def by_text(self, changes: Iterable[Change]) -> Iterator[tuple[Change, list[Violation]]]:
        """Run the checks that read text, and yield each change that breaks some.

        A rule that has had its fair share of the time waits until the others are done.
        """
        spent: dict[tuple[str, str], float] = {}
        share = _FAIR_SECONDS if self._deadline < NO_DEADLINE else NO_DEADLINE
        waiting = ((change, change.file.records) for change in changes if change.after)
        while True:
            put_off = []
            for change, rules in waiting:
                texts, found, later = _Texts(change), [], []
                for rule in rules:
                    if spent.get(rule.key, 0) > share and self.has_time():
                        later.append(rule)
                    elif rule.guards_files:
                        started = time.monotonic()
                        found += self._text_violations(rule, change, texts)
                        spent[rule.key] = spent.get(rule.key, 0) + time.monotonic() - started
                if found:
                    yield change, found
                put_off += [(change, later)] if later else []
            if not put_off:
                return
            waiting, share = (each for each in put_off), share * 2

    def judge(
        self,
        rules: list[CachedRecord],
        trigger: str,
        subject_for: Callable[[CachedRecord], Subject],
        text: Text | None = None,
    ) -> list[Violation]:
        """Run the checks that have this trigger and read no file, on the subject as each rule sees it.

        `text` is for their cues.
        """
        return [
            violation
            for rule in rules
            for check in rule.checks_on(trigger, text)
            if not check.reads_text
            for violation in self._unwaived(self._run(rule, check, subject_for(rule)))
        ]

    def _text_violations(self, rule: CachedRecord, change: Change, texts: _Texts) -> list[Violation]:
        if not self.has_time():
            if any(check.reads_text for check in rule.checks_on(change.operation)):
                self.skip(rule, change.file.path)
            return []
        try:
            cued = rule.checks_on(change.operation, lambda: texts.new_text(rule) or "")
            checks = [check for check in cued if check.reads_text]
            found = [each for check in checks for each in self._run(rule, check, texts.subject_for(rule))]
            if texts.may_have_exceptions() and not texts.lacks_earlier(rule):
                return self._unexcepted(rule, texts.subject_for(rule), found)
        except _Unreadable:
            self.skip(rule, change.file.path, _UNREADABLE)
            return []
        if found and texts.lacks_earlier(rule):
            self.skip(rule, change.file.path, _NO_EARLIER)
            return []
        return self._unwaived(found)

    def _unexcepted(self, rule: CachedRecord, subject: FileChange, found: list[Violation]) -> list[Violation]:
        """The violations that no exception spares, and one for each comment that needs approval."""
        if not any(check.reads_text for check in rule.checks) or not (texts := subject.texts()):
            return self._unwaived(found)
        from pathrule.gates.exceptions.lines import apply_comments, excepting

        left, exemptions = apply_comments(rule, subject.path, texts[0] or "", texts[1], found)
        self.exemptions += exemptions
        asks = [excepting(each) for each in exemptions if each.is_new and rule.binding and self._guards_agent]
        return self._unwaived(left) + asks

    def _unwaived(self, found: list[Violation]) -> list[Violation]:
        """The violations of one rule that no waiver for a while lifts. Without any, no file is read."""
        if not (
            found and self._heeds_waivers and (text := text_on_disk(waivers_file(found[0].rule.cache.root)))
        ):
            return found
        from pathrule.gates.exceptions.timed import cover_all, in_force

        rule, left = found[0].rule, []
        waivers = [each for each in in_force(text) if each["rule"].casefold() == rule.id.casefold()]
        for violation in found:
            if not cover_all((each["path"] for each in waivers), violation.paths, rule.cache):
                left.append(violation)
                continue
            waiver = next(
                each for each in waivers if cover_all([each["path"]], violation.paths[:1], rule.cache)
            )
            self.exemptions.append(Exemption(rule, FOR_A_WHILE, waiver["reason"], waiver["path"]))
            self.exemptions[-1].violations.append(violation)
        return left

    def _run(self, rule: CachedRecord, check: AnyCheck, subject: Subject) -> list[Violation]:
        from pathrule.checks.subjects import FileChange, Undecided

        in_file = isinstance(subject, FileChange)
        try:
            found = [
                Violation(
                    rule, check.kind, evidence.action_text, subject.path, evidence.line, in_file=in_file
                )
                for evidence in check.judge(subject, self._started_worker())
            ]
        except Undecided as error:
            if self.has_time():
                fault = f"the {error.part} of rule {rule.id} {error.cause}"
                skipped = f"{fault}, so its {check.kind} check was skipped on "
                self._note(skipped, subject.path, f". {error.remedy} in {rule.file}.")
            else:
                self.skip(rule, subject.path)
            return []
        for violation in found:
            violation.paths = subject.paths()
        return found

    def _note(self, before: str, path: str, after: str) -> None:
        self._skipped.setdefault((before, after), {})[path] = None

    def _started_worker(self) -> Worker:
        if not self._worker:
            from pathrule.checks.worker import Worker

            self._worker = Worker()
        self._worker.deadline = self._deadline
        return self._worker


def _listed(paths: list[str]) -> str:
    return "some of what the call does" if "" in paths else some_of([path[-100:] for path in paths])
