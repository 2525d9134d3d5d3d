"""Compares imported records with the instruction files that they follow, as those are now."""

from __future__ import annotations

import os

from pathrule.base.text import UNKNOWN, text_on_disk
from pathrule.clients.companions.generated import block_span
from pathrule.clients.preloaded import header_of, uncommented

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord

_LONG_LINE = 2000
"""An import may cut a longer line between records."""
_REDACTED = "<REDACTED>"


class SourceFiles:
    """Reads each instruction file at most once."""

    def __init__(self) -> None:
        self._read: dict[str, _Source] = {}

    def position(self, entry: CachedRecord) -> int:
        """Return how far into its first source the record's text stands. If it is not there, 0."""
        text, lines = self._source(entry, entry.follows[0]).text, entry.body.split("\n")
        # Sections may share their first line, and a record may have been edited further down.
        starts = (text.find("\n".join(lines[:count]) if count else entry.body) for count in (0, 3, 1))
        return next((start for start in starts if start >= 0), 0)

    def outdated_by(self, entry: CachedRecord) -> str:
        """Return the file that has changed or dropped an unedited record's text, or "".

        A file that is gone or emptied outdates nothing: the record is then the only copy.
        """
        sources = {name: self._source(entry, name) for name in entry.follows if name in entry.copied_from}
        with_text = {name: source for name, source in sources.items() if source.statements}
        lines = _lines(entry.body) if with_text else []
        return "" if any(each.has(lines) for each in with_text.values()) else next(iter(with_text), "")

    def changed(self, following: list[CachedRecord]) -> list[str]:
        """Return the files that have gained or lost text since these records were imported from them."""
        records: dict[str, list[CachedRecord]] = {}
        for entry in following:
            for name in entry.follows:
                records.setdefault(name, []).append(entry)
        return sorted(name for name, entries in records.items() if self._has_changed(name, entries))

    def _has_changed(self, name: str, entries: list[CachedRecord]) -> bool:
        source = self._source(entries[0], name)
        copies = {entry: _lines(entry.body) for entry in entries if name in entry.copied_from}
        if source.statements and any(each.in_force and not source.has(copies[each]) for each in copies):
            return True
        known = {line for lines in copies.values() for line in lines}
        # What an edited or redacted record stood for is not known, so no line can be called new.
        is_whole = len(copies) == len(entries) and not any(_REDACTED in line for line in known)
        return is_whole and not known.issuperset(source.statements)

    def _source(self, entry: CachedRecord, name: str) -> _Source:
        file = os.path.join(entry.cache.root, name)
        if file not in self._read:
            inside = os.path.realpath(file).startswith(os.path.join(os.path.realpath(entry.cache.root), ""))
            self._read[file] = _Source(text_on_disk(file) if inside else "")
        return self._read[file]


class _Source:
    """One file's text.

    statements  The lines that an import is sure to keep, without headings. Empty if it cannot be read.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        start, end = block_span(text)
        header = header_of(text)
        body = (text[:start] + text[end:])[len(header) + 7 if header else 0 :]
        before, _, generated = body.partition("<claude-mem-context>")
        body = before + generated.partition("</claude-mem-context>")[2]
        # A line with a comment in it is kept with or without that, by the kind of file.
        plain = set(_lines(text))
        self._lines = plain.union(_lines(uncommented(text)))
        self._long = [line for line in plain if len(line) > _LONG_LINE]
        shown = [] if UNKNOWN in text or "\ufffd" in text else uncommented(body).splitlines()
        kept = _lines("\n".join(line for line in shown if not line.lstrip().startswith("#")))
        self.statements = [line for line in kept if line in plain and len(line) <= _LONG_LINE]

    def has(self, lines: list[str]) -> bool:
        return all(
            line in self._lines or _REDACTED in line or any(line in long for long in self._long)
            for line in lines
        )


def _lines(text: str) -> list[str]:
    """Return the lines that say something, without the marks that an import may add or change."""
    lines = (line.strip().lstrip("# ") for line in text.splitlines())
    return [line for line in lines if line.strip("-*_= ") and not line.startswith(("```", "~~~"))]
