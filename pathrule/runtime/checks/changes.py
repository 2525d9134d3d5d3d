"""What happens to one file, in the form that all three gates judge."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.runtime.actions import Command, Text
    from pathrule.runtime.trees import Spot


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
        spot: Spot,
        operation: str,
        *,
        before: Text = str,
        after: Text | None = None,
        committed: Callable[[], bool] = bool,
        commands: tuple[Command, ...] | None = (),
        renamed_from: tuple[Spot, Text] | None = None,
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
