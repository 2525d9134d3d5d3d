"""A record as the cache holds it: valid, with its patterns and checks already translated."""

from __future__ import annotations

from pathrule.base.globs import covers, literal_prefix, reaches_below

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from pathrule.base.globs import Parts, Pattern
    from pathrule.cache.reader import Cache
    from pathrule.checks.check import AnyCheck


class CachedRecord:
    number: int
    """Names this version of the record within one cache."""
    stamp: int
    id: str
    type: str
    title: str
    description: str
    layer: str
    file: str
    version: str
    status: str
    priority: str
    enforcement: str
    tags: tuple[str, ...]
    paths: tuple[str, ...]
    exclude: tuple[str, ...]
    supersedes: tuple[str, ...]
    patterns: tuple[Pattern, ...]
    pattern_cues: tuple[str, ...]
    """The `cue` of each pattern."""
    exclusions: tuple[Pattern, ...]
    selective_patterns: tuple[tuple[str, Pattern], ...]
    """Those with a wildcard, and the exclusions, each after the `cue` of the folders that it picks from."""
    packed_checks: tuple[tuple[str, tuple[str, ...], tuple[str, ...], tuple[object, ...]], ...]
    """The kind, the triggers, the cues and the compiled values of each check."""
    triggers: frozenset[str]
    """The triggers of all its checks."""
    path_triggers: frozenset[str]
    """The triggers of the checks that need no text to judge."""
    guards_files: bool
    """Whether a change to a file could break one of the checks."""
    written_on: str
    """The date of `generated`, if there is one."""
    stale_at: float
    """When `stale_after` passes, in seconds since the epoch; 0 for never."""
    has_sources: bool
    copied_from: tuple[str, ...]
    """The instruction files that this record was imported from, if it has not been edited since."""
    follows: tuple[str, ...]
    """The instruction files that hold its text, and with which an import keeps it in step."""
    moved_from: tuple[str, int]
    """The file that an import has removed, and the record's place in it; ("", 0) if there is none."""

    def __init__(self, cache: Cache, number: int, stamp: int, fields: dict[str, Any]) -> None:
        self.__dict__ = fields.copy()
        self.cache = cache
        self.number = number
        self.stamp = stamp
        self.key = self.id, self.version
        """Names this version of the record in every work tree."""
        self._checks: dict[int, AnyCheck] = {}

    def __repr__(self) -> str:
        return f"CachedRecord({self.id!r})"

    @property
    def body(self) -> str:
        return self.cache.body(self.number)

    @property
    def in_force(self) -> bool:
        return self.status == "stable"

    @property
    def binding(self) -> bool:
        """Whether this is a rule that stops calls, and so one that an agent may not weaken."""
        return self.in_force and self.enforcement != "advisory"

    @property
    def holds_writes(self) -> bool:
        """Whether this is a rule for which a write waits until the model has read it."""
        return self.type == "rule" and not self.triggers and self.cache.hold in ("all", self.priority)

    @property
    def checks(self) -> list[AnyCheck]:
        return [self._check(position) for position in range(len(self.packed_checks))]

    def checks_on(self, trigger: str, text: Callable[[], str] | None = None) -> list[AnyCheck]:
        """The checks that have this trigger, less those whose cues the `text` lacks."""
        return [
            self._check(position)
            for position, (_, triggers, cues, _) in enumerate(self.packed_checks)
            if trigger in triggers and (not (cues and text) or any(map(text().__contains__, cues)))
        ]

    def _check(self, position: int) -> AnyCheck:
        if position not in self._checks:
            from pathrule.checks.kinds import kind_class

            kind, _, _, values = self.packed_checks[position]
            self._checks[position] = kind_class(kind).unpack(values)
        return self._checks[position]

    @property
    def protects_files(self) -> bool:
        """Whether some write to a file breaks it, whatever the file then holds."""
        from pathrule.actions.action import WRITES  # A start or a prompt does without that module.

        return not self.path_triggers.isdisjoint(WRITES)

    def covers(self, parts: Parts) -> bool:
        return bool(self._covering(parts)) and not self._excludes(parts)

    def reaches_below(self, parts: Parts) -> bool:
        """Whether the scope could hold this folder or something inside it."""
        return any(reaches_below(pattern, parts) for pattern in self.patterns) and not self._excludes(parts)

    def nearness(self, parts: Parts) -> int:
        """Return how closely the scope fits the path: more for a nearer one, 0 for the whole repository."""
        return max((len(literal_prefix(each)) + len(each) for each in self._covering(parts)), default=0)

    def _covering(self, parts: Parts) -> list[Pattern]:
        path = "/".join(parts)
        cued = zip(self.pattern_cues, self.patterns, strict=True)
        return [pattern for cue, pattern in cued if cue in path and covers(pattern, parts)]

    def _excludes(self, parts: Parts) -> bool:
        return any(covers(pattern, parts) for pattern in self.exclusions)
