"""What the finders share during one review."""

from __future__ import annotations

from functools import cached_property

from pathrule.operations.reading import visible
from pathrule.operations.review.departures import Departures
from pathrule.operations.workspace import Workspace
from pathrule.runtime.entry import Entry


class Inspection:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.cache = workspace.cache(thorough=True)
        self.entries = visible(workspace, self.cache.entries())
        self.in_force = [entry for entry in self.entries if entry.in_force]
        self.notices: list[str] = []

    @cached_property
    def about_this_repository(self) -> list[Entry]:
        """A global record's paths may well exist in the user's other repositories."""
        return [entry for entry in self.in_force if entry.layer != "global"]

    @cached_property
    def departures(self) -> Departures:
        return Departures(self.workspace.root, self.cache.ignores_case, self.notices)
