"""A cache of just the rules that one call could break, for as long as a long build has none to offer.

Reading a record takes ten times as long as glancing at its header. A glance only ever rules a file out,
and only where its scope is a plain list of names that the call comes nowhere near.
"""

from __future__ import annotations

import re

from pathrule.actions.calls import plan_call
from pathrule.base.text import plain_newlines
from pathrule.cache.reader import Cache
from pathrule.cache.trees import rooted_forms
from pathrule.clients.events import Event
from pathrule.index.refresh import build_in_memory
from pathrule.records.layout import RecordFile

_HEADER_BYTES = 4096
_NAME = r"\.?\w[\w.-]*(?:/\.?\w[\w.-]*)*"
_ITEM = rf"""["']?{_NAME}/?["']?"""
_ITEMS = rf"{_ITEM}(?:, *{_ITEM})*"
_PLAIN_PATHS = re.compile(rf"\npaths:( +\[{_ITEMS}\]| +{_ITEMS}|(?:\n *- +{_ITEM})+)\n(?=[a-z]|$)", re.ASCII)
_BINDING = re.compile(r"\nenforcement:\W*(?:strict|ask)")


def provisional_cache(root: str, event: Event, most: int) -> Cache:
    """Of more than `most` such rules, those that stop calls are kept."""
    reach = _Reach(root, event)

    def chosen(files: list[RecordFile]) -> list[RecordFile]:
        headers = {file: _header(file) for file in files}
        binding = {file for file, header in headers.items() if _BINDING.search(header)}
        near = [file for file, header in headers.items() if reach.meets(file, header)]
        # Any one binding rule is what puts the config and the hooks under guard.
        near = sorted({*near, *sorted(binding)[:1]}, key=lambda file: (file not in binding, file))
        return near[:most]

    return build_in_memory(root, chosen, only="rule")


class _Reach:
    """What a call comes near. Paths are compared as text, which can only find too many."""

    def __init__(self, root: str, event: Event) -> None:
        self._root = root
        self._words = {*re.findall(r"[^\s'\"/;&|]+", event.call.command.lower())}
        actions = plan_call(event.call, event.cwd).actions
        self._paths = self._within(
            event.cwd, *(path for each in actions for path in (each.path, each.origin))
        )
        self._trees = self._within(
            *(path for each in actions if each.tree for path in (each.path, each.origin))
        )

    def meets(self, file: RecordFile, header: str) -> bool:
        """Whether the call may touch the rule's scope or its own file, or names the rule."""
        names = _plain_scope(header)
        if names is None or file.id.lower() in self._words:
            return True
        return any(map(self._touches, (*names, _bare(file.path.removeprefix(self._root)))))

    def _touches(self, name: str) -> bool:
        return name.startswith(self._trees) or any(path.startswith(name) for path in self._paths)

    def _within(self, *paths: str) -> tuple[str, ...]:
        forms = (
            form for path in set(paths) for follows in (True, False) for form in rooted_forms(path, follows)
        )
        return tuple({_bare(relative) for root, relative in forms if root == self._root})


def _header(file: RecordFile) -> str:
    """In lower case, up to its closing line. Empty if it is not plainly there."""
    try:
        with open(file.path, "rb", buffering=0) as stream:
            start = stream.read(_HEADER_BYTES).decode("latin-1")
    except OSError:
        return ""
    header, closed, _ = plain_newlines(start).lower().partition("\n---")
    return f"{header}\n" if closed and header.startswith("---") else ""


def _plain_scope(header: str) -> list[str] | None:
    """The names in `paths`, or None if there could be more to the scope than plain names."""
    found = _PLAIN_PATHS.search(header)
    if not found or header.count("path") > 1:
        return None
    return [_bare(name) for name in re.findall(_NAME, found[1])]


def _bare(path: str) -> str:
    return path.replace("\\", "/").lower().strip("./")
