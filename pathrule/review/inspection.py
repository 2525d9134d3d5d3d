"""What the finders share during one review."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from pathrule.activity.events import LogEvent
from pathrule.activity.reading import Filter, read_events
from pathrule.cache.record import CachedRecord
from pathrule.operations.reading import faults_in
from pathrule.review.deleted_files import DeletedFiles
from pathrule.workspace import Workspace, visible

_PROBLEMS_TOLD = 5


class Inspection:
    """The records, links, events and history that one review looks at."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.cache = workspace.cache(thorough=True)
        self.entries = visible(workspace, self.cache.entries())
        self.in_force = [entry for entry in self.entries if entry.in_force]
        self.notices = faults_in(workspace, self.cache)[:_PROBLEMS_TOLD]
        self._bodies: dict[int, str] = dict(self.cache.rows("SELECT number, body FROM bodies"))

    def body(self, entry: CachedRecord) -> str:
        return self._bodies[entry.number]

    def events(self, wanted: Filter) -> Iterable[LogEvent]:
        """The matching events of the activity log, newest first."""
        try:
            return read_events(self.workspace, wanted)
        except OSError as error:
            self.notices.append(f"The activity log {error.filename} cannot be read: {error.strerror}.")
            return ()

    @cached_property
    def links(self) -> list[tuple[CachedRecord, str, str, str]]:
        """Each link's record, its relation, and two `id_key`s: of its target, and of the record meant."""
        by_number = {entry.number: entry for entry in self.entries}
        return [
            (by_number[number], relation, typed, meant)
            for number, relation, typed, meant in self.cache.links()
            if number in by_number
        ]

    @cached_property
    def about_this_repository(self) -> list[CachedRecord]:
        """The records in force, except global ones, whose paths may exist in other repositories."""
        return [entry for entry in self.in_force if entry.layer != "global"]

    @cached_property
    def deleted_files(self) -> DeletedFiles:
        return DeletedFiles(self.workspace.root, self.cache.ignores_case, self.notices)
