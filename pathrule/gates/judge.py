"""The five checks, and the one form of a change to a file that all three gates bring to them."""

from __future__ import annotations

from pathrule.actions.action import CREATE
from pathrule.base.globs import name_matches
from pathrule.base.text import UNKNOWN
from pathrule.gates.verdict import Violation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.action import Command, Text
    from pathrule.actions.shell.commands import Words
    from pathrule.cache.record import CachedRecord, CompiledCheck
    from pathrule.cache.trees import RepoPath
    from pathrule.checks.matcher import Matcher

_VERBS = {"read": "reading", "create": "creating", "modify": "modifying", "delete": "deleting"}
_TEXT_CHECKS = ("forbid_text", "require_text")


class Change:
    """One operation on one file. The callables run only if a check needs them.

    before, after  The text. `after` is None where there is none to judge.
    committed      Whether the file is in the commit that the change is measured from.
    commands       Those that may have made the change, for `unless_command`. None where
                   nobody can tell, as in a diff, which spares every check that has one.
    renamed_from   Where the file was, with its text there. A match that it brings along is no gain.
    """

    def __init__(
        self,
        spot: RepoPath,
        operation: str,
        *,
        before: Text = str,
        after: Text | None = None,
        committed: Callable[[], bool] = bool,
        commands: tuple[Command, ...] | None = (),
        renamed_from: tuple[RepoPath, Text] | None = None,
    ) -> None:
        self.spot = spot
        self.operation = operation
        self.before = _once(before)
        self.after = _once(after) if after else None
        self.committed = committed
        self.commands = commands
        self.renamed_from = renamed_from


def _once(text: Text) -> Text:
    known: list[str] = []

    def remembered() -> str:
        if not known:
            known.append(text())
        return known[0]

    return remembered


class Judge:
    """Use it in a `with` block, since patterns run in a child process."""

    def __init__(self) -> None:
        self.notices: list[str] = []
        self._matcher: Matcher | None = None

    def __enter__(self) -> Judge:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._matcher:
            self._matcher.close()

    def change(self, change: Change) -> list[Violation]:
        findings = []
        for rule in change.spot.records:
            for check in rule.checks:
                if check["kind"] == "protect" and _breaks_protection(check, change):
                    deed = f"{_VERBS[change.operation]} {change.spot.path or '.'}"
                    findings.append(Violation(rule, "protect", deed, change.spot.path))
                elif check["kind"] in _TEXT_CHECKS and change.after:
                    findings += self._text(rule, check, change)
        return findings

    def command(self, folder: RepoPath, command: Command) -> list[Violation]:
        return [
            Violation(rule, "forbid_command", f"running `{_spoken(command)}`", folder.path)
            for rule in folder.records
            for check in rule.checks
            if check["kind"] == "forbid_command"
            and _is_one_of([check["words"]], (command,))
            and not _only_asks_for_help(check["words"], command)
        ]

    def tool(self, folder: RepoPath, name: str, aliases: tuple[str, ...] = ()) -> list[Violation]:
        return [
            Violation(rule, "forbid_tool", f"calling {name}", folder.path)
            for rule in folder.records
            for check in rule.checks
            if check["kind"] == "forbid_tool"
            and any(name_matches(glob, each) for glob in check["globs"] for each in (name, *aliases))
        ]

    def _text(self, rule: CachedRecord, check: CompiledCheck, change: Change) -> list[Violation]:
        from pathrule.checks.matcher import Matcher, TooSlow

        self._matcher = self._matcher or Matcher()
        texts = _texts(rule, change)
        if texts is None:
            return []
        judge = _forbidden if check["kind"] == "forbid_text" else _required
        try:
            found = judge(self._matcher, check, change.spot.path, *texts)
        except TooSlow:
            self.notices.append(
                f"the pattern of rule {rule.id} took too long, so its {check['kind']} check was skipped. "
                f"Simplify the pattern in {rule.file}."
            )
            return []
        return [Violation(rule, check["kind"], deed, change.spot.path, line) for deed, line in found]


def _breaks_protection(check: CompiledCheck, change: Change) -> bool:
    return (
        change.operation in check["operations"]
        and not _is_one_of(check["unless"], change.commands)
        and (not check["committed_only"] or change.committed())
    )


def _is_one_of(patterns: list[Words], commands: tuple[Command, ...] | None) -> bool:
    if commands is None:
        return bool(patterns)
    if not (patterns and commands):
        return False
    from pathrule.actions.shell.commands import words_match

    return any(words_match(words, command) for words in patterns for command in commands)


def _only_asks_for_help(words: Words, command: Command) -> bool:
    """As `npm install --help` does. After more words, the flag may be meant for another program."""
    _, leading, anywhere = words
    return command[1 + len(leading) :] == ("--help",) and bool(leading) and not anywhere


def _spoken(command: Command) -> str:
    return " ".join(command[:12]).replace(UNKNOWN, "…")


def _texts(rule: CachedRecord, change: Change) -> tuple[str | None, str] | None:
    """The text before (None for a new file) and after; or None if text checks do not apply."""
    from pathrule.clients.companions.generated import is_ours, without_our_block

    parts = change.spot.parts
    if not change.after or is_ours(parts) or ".git" in parts:
        return None
    earlier = [] if change.operation == CREATE else [change.before()]
    if change.renamed_from and rule.covers(change.renamed_from[0].parts):
        earlier.append(change.renamed_from[1]())
    texts = [*earlier, change.after()]
    if UNKNOWN in texts or texts[-1] in earlier or "\0" in texts[-1][:8000]:
        return None
    if change.spot.path.endswith(".ipynb"):
        from pathrule.actions.notebooks import readable

        texts = [readable(text) for text in texts]
    *earlier, after = (without_our_block(parts, text) for text in texts)
    return "\n".join(earlier) if earlier else None, after


def _forbidden(
    matcher: Matcher, check: CompiledCheck, path: str, before: str | None, after: str
) -> list[tuple[str, int]]:
    lines = matcher.gained(check, before or "", after)
    if UNKNOWN in after:
        lines = [0] if lines else []
    return [(f"adding a match of `{check['pattern']}` to {path}{f':{n}' if n else ''}", n) for n in lines]


def _required(
    matcher: Matcher, check: CompiledCheck, path: str, before: str | None, after: str
) -> list[tuple[str, int]]:
    if UNKNOWN in after or matcher.first(check, after):
        return []
    if before is None:
        return [(f"creating {path} without a match of `{check['pattern']}`", 1)]
    line = min(matcher.first(check, before), after.count("\n") + 1)
    return [(f"removing the match of `{check['pattern']}` from {path}", line)] if line else []
