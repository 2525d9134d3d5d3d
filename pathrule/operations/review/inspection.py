"""What the finders share during one review."""

from __future__ import annotations

from functools import cached_property

from pathrule.index.refresh import problems_in
from pathrule.operations.reading import visible, worded
from pathrule.operations.review.departures import Departures
from pathrule.operations.workspace import Workspace
from pathrule.runtime.entry import Entry

_PROBLEMS_TOLD = 5


class Inspection:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.cache = workspace.cache(thorough=True)
        self.entries = visible(workspace, self.cache.entries())
        self.in_force = [entry for entry in self.entries if entry.in_force]
        self.notices = worded(workspace, problems_in(self.cache)[:_PROBLEMS_TOLD])
        self._bodies: dict[int, str] = dict(self.cache.rows("SELECT number, body FROM bodies"))

    def body(self, entry: Entry) -> str:
        return self._bodies[entry.number]

    @cached_property
    def links(self) -> list[tuple[Entry, str, str]]:
        """Each link's record, its relation, and the `id_key` that it points to."""
        by_number = {entry.number: entry for entry in self.entries}
        rows = self.cache.rows("SELECT number, relation, target FROM links")
        return [
            (by_number[number], relation, target) for number, relation, target in rows if number in by_number
        ]

    @cached_property
    def about_this_repository(self) -> list[Entry]:
        """A global record's paths may well exist in the user's other repositories."""
        return [entry for entry in self.in_force if entry.layer != "global"]

    @cached_property
    def departures(self) -> Departures:
        return Departures(self.workspace.root, self.cache.ignores_case, self.notices)
