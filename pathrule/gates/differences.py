"""A file in two states, as the after-command gate and the diff gate find it."""

from __future__ import annotations

from pathrule.actions.action import CREATE, DELETE, MODIFY
from pathrule.base.text import decode
from pathrule.gates.judge import Change

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Command
    from pathrule.cache.trees import RepoPath

_SIMILAR = 0.5
_MOST_PAIRS = 10_000


class Difference:
    """One changed file. A text is None where there is no file.

    `kept` is the copy of earlier content that git lacks.
    """

    def __init__(
        self, place: RepoPath, before: bytes | None, after: bytes | None, *, committed: bool, kept: str = ""
    ) -> None:
        self.place = place
        self.before = None if before is None else decode(before)
        self.after = None if after is None else decode(after)
        self.committed = committed
        self.kept = kept
        self.operation = CREATE if before is None else DELETE if after is None else MODIFY
        self.renamed_from: Difference | None = None

    def change(self, commands: tuple[Command, ...] | None) -> Change:
        origin = self.renamed_from
        return Change(
            self.place,
            self.operation,
            before=lambda: self.before or "",
            after=None if self.after is None else lambda: self.after or "",
            committed=lambda: self.committed,
            commands=commands,
            renamed_from=(origin.place, lambda: origin.before or "") if origin else None,
        )


def pair_renames(differences: list[Difference]) -> None:
    """Take a new file for a deleted one if it has most of that one's lines."""
    deleted = [one for one in differences if one.operation == DELETE]
    created = [one for one in differences if one.operation == CREATE]
    by_text = {one.before: one for one in deleted}
    for new in created:
        new.renamed_from = by_text.pop(new.after, None)
    unpaired = [one for one in created if not one.renamed_from]
    if len(unpaired) * len(by_text) > _MOST_PAIRS:
        return
    lines = {old: set((old.before or "").splitlines()) for old in by_text.values()}
    for new in unpaired:
        own = set((new.after or "").splitlines())
        shares = {old: len(own & its) / max(len(its), 1) for old, its in lines.items()}
        if shares and max(shares.values()) >= _SIMILAR:
            new.renamed_from = max(shares, key=shares.__getitem__)
            del lines[new.renamed_from]
