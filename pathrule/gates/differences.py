"""A file in two states, as the after-command gate and the diff gate find it."""

from __future__ import annotations

from pathrule.actions.action import CREATE, DELETE, MODIFY
from pathrule.gates.judge import Change

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Command
    from pathrule.base.contents import Content
    from pathrule.cache.trees import RepoPath


class Difference:
    """One changed file. It holds no text, so a list of any length is small.

    before, after  None where there is no file.
    kept           The copy of earlier content that git lacks.
    renamed_from   Set by `renames.pair_renames`.
    """

    def __init__(
        self,
        place: RepoPath,
        before: Content | None,
        after: Content | None,
        *,
        committed: bool,
        kept: str = "",
    ) -> None:
        self.place = place
        self.before = before
        self.after = after
        self.committed = committed
        self.kept = kept
        self.operation = CREATE if before is None else DELETE if after is None else MODIFY
        self.renamed_from: Difference | None = None

    def change(self, commands: tuple[Command, ...] | None, variables: tuple[str, ...] = ()) -> Change:
        origin = self.renamed_from
        return Change(
            self.place,
            self.operation,
            before=self.before.text if self.before else str,
            after=self.after.text if self.after else None,
            committed=lambda: self.committed,
            commands=commands,
            variables=variables,
            renamed_from=(origin.place, origin.before.text) if origin and origin.before else None,
            has_happened=True,
        )
