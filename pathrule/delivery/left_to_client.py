"""Leaves to a client the text that it loads by itself as it opens files."""

from __future__ import annotations

import os

from pathrule.base.wording import one_line
from pathrule.clients.on_demand import READ, OnDemandFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import RepoPath
    from pathrule.clients.events import Event
    from pathrule.delivery.context import ContextBuilder, Offer

_FILES_NAMED = 4


class LeftToClient:
    """Keeps out of one answer what the client sends with it, or will send at the first read."""

    def __init__(self, event: Event, context: ContextBuilder) -> None:
        assert event.loaded
        start = event.loaded()
        self._event = event
        self._context = context
        self._files = OnDemandFiles(start)
        self._attaches = "@" in start.declared.on_demand

    def note_call(self, opened: list[Offer], glanced: list[Offer]) -> None:
        """Count as delivered the records whose text the client loads with this call."""
        call = self._event.call
        if tool := self._files.tool_of(call):
            # Not every client loads files for a read that fails, or for one of a folder.
            sure = opened if "Write" in call.aliases else list(filter(_is_file, opened))
            self._note_loaded(glanced if "Glob" in call.aliases else sure, tool)

    def note_prompt(self, mentioned: list[Offer]) -> None:
        """Count as delivered the records whose text the client loads for a prompt's `@path`."""
        words = {word.rstrip(".,;:!?") for word in self._event.prompt.split()} if self._attaches else ()
        attached = [each for each in mentioned if each.place and f"@{each.place.path}" in words]
        self._note_loaded(list(filter(_is_file, attached)), READ)

    def _note_loaded(self, offers: list[Offer], tool: str) -> None:
        """Count as delivered the records of each file that the client loads for these offers' paths.

        It loads a file once in a context, so a record that has changed since is still ours to bring.
        """
        context = self._context
        loaded = {file: offer for offer in offers if (file := self._file(offer, tool))}
        for file, offer in loaded.items():
            if offer.place and context.session.first_time(f"loaded {file}"):
                for entry in offer.entry.cache.below(_scope_of(file, offer.place)):
                    if self._files.file_with(entry, offer.place, tool) == file:
                        context.count_as_delivered(entry)

    def deferred(self, offers: list[Offer]) -> set[tuple[str, str]]:
        """Return the keys of the records that the first read will load, and name their files once."""
        session, keys = self._context.session, set()
        names: list[str] = []
        for offer in offers:
            if (file := self._file(offer, READ)) and f"loaded {file}" not in session.said:
                keys.add(offer.entry.key)
                if len(names) < _FILES_NAMED and session.first_time(f"pointed to {file}"):
                    name = os.path.relpath(file, os.path.realpath(offer.entry.cache.root))
                    names.append(one_line(name.replace(os.sep, "/"), 120))
        if names:
            self._context.say(f"Instructions that load when you read a file there: {', '.join(names)}")
        return keys

    def _file(self, offer: Offer, tool: str) -> str:
        return self._files.file_with(offer.entry, offer.place, tool) if offer.place else ""


def _is_file(offer: Offer) -> bool:
    return bool(offer.place and os.path.isfile(offer.place.absolute))


def _scope_of(file: str, place: RepoPath) -> tuple[str, ...]:
    """Return the folder that holds the records of a file that was loaded for this path."""
    folder = os.path.relpath(os.path.dirname(file), os.path.realpath(place.tree.root))
    parts = place.tree.cache.parts(folder.replace(os.sep, "/"))
    return parts if parts == place.parts[: len(parts)] else place.parts
