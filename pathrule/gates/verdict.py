"""What a gate finds."""

from __future__ import annotations

from pathrule.cache.record import CachedRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.base.contents import Content
    from pathrule.cache.reader import Cache
    from pathrule.cache.trees import RepoPath

SELF_PROTECTION = "self-protection"
COMMENT, FOR_A_WHILE = "comment", "pathrule waive"
"""The sources of an exemption."""


class SelfProtection(CachedRecord):
    """The built-in rule that an agent breaks by lifting another."""

    def __init__(self, cache: Cache) -> None:
        fields = {
            "id": SELF_PROTECTION,
            "layer": "team",
            "version": "",
            "title": "Only a person lifts an enforced rule",
            "status": "stable",
            "enforcement": "ask",
            "file": "",
        }
        super().__init__(cache, 0, 0, fields)

    @property
    def body(self) -> str:
        return "Keep to the rule. If it seems wrong, say so and let the user decide."


class Violation:
    """One way in which one rule is broken.

    check        The kind of check that failed.
    action_text  What breaks the rule, worded to stand before "breaks rule": "deleting gen/api.ts".
    path         From the root of the work tree: the file or, unless `in_file`, the folder where it happened.
    line         Of the file; 0 where it is about no one line.
    paths        All the paths that it is about. A waiver for some of them does not lift it.
    commit       The id of the commit whose message it is in, if one was made.
    """

    commit = ""

    def __init__(
        self,
        rule: CachedRecord,
        check: str,
        action_text: str,
        path: str,
        line: int = 0,
        *,
        in_file: bool = True,
    ) -> None:
        self.rule = rule
        self.check = check
        self.action_text = action_text
        self.path = path
        self.line = line
        self.in_file = in_file
        self.paths = [path]

    def __repr__(self) -> str:
        return f"Violation({self.rule.id!r}, {self.action_text!r})"


class Exemption:
    """An exception at work: a comment on a line, or a waiver for a while.

    path        The comment's file, or the waiver's scope.
    violations  Those that it lets through.
    is_new      The change that is being judged adds this comment.
    """

    def __init__(self, rule: CachedRecord, source: str, reason: str, path: str, line: int = 0) -> None:
        self.rule = rule
        self.source = source
        self.reason = reason
        self.path = path
        self.line = line
        self.violations: list[Violation] = []
        self.is_new = False


class Verdict:
    """What a gate found.

    notices  Lasting faults, of which the user hears once a session.
    skipped  What could not be checked in this call. The user hears that each time.
    kept     For changed files that had uncommitted edits, where their earlier content is.
    changes  The guarded files that a command changed, each with what it held before.
    """

    def __init__(self) -> None:
        self.changes: list[tuple[RepoPath, Content | None]] = []
        self.violations: list[Violation] = []
        self.exemptions: list[Exemption] = []
        self.notices: list[str] = []
        self.skipped: list[str] = []
        self.kept: dict[str, str] = {}

    @property
    def enforcement(self) -> str:
        """The highest among the violations, or "" if there are none."""
        levels = {violation.rule.enforcement for violation in self.violations}
        return next((level for level in ("strict", "ask", "advisory") if level in levels), "")

    def denies(self, client_can_ask: bool) -> bool:
        return self.enforcement == "strict" or (self.enforcement == "ask" and not client_can_ask)
