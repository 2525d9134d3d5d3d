"""Splits long Markdown at its headings, into pieces that an agent can be given whole."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pathrule.base.wording import shortened, size
from pathrule.importing.instructions.markdown import Heading, Outline, outline
from pathrule.records.reader import tidy_body

MAX_CHARACTERS = 2500
"""With its title, a record of this size fits the smallest default budget, a prompt's."""

_WITHIN_A_BLOCK = 100
_WITHIN_A_FENCE = 200
_ROOM_FOR_FENCES = 200


@dataclass(frozen=True)
class Section:
    text: str
    headings: tuple[str, ...] = ()
    """Those above it, outermost first, and then its own."""
    part: int = 0
    """Counts from 1 where the text under one heading had to be cut."""


def split_text(text: str, stands_alone: Callable[[Section], bool]) -> list[Section]:
    """Split a text into sections that fit MAX_CHARACTERS.

    Every line is kept, in order. A section that `stands_alone` is split off even from a short text.
    """
    parts = outline(text)
    return list(_Splitter(parts, stands_alone).split(0, range(len(parts.lines)), ()))


def all_sections(text: str) -> list[Section]:
    """Each heading, with all that it governs."""
    parts = outline(text)
    return list(_sections_in(parts, parts.headings, len(parts.lines)))


def _sections_in(parts: Outline, headings: list[Heading], stop: int) -> Iterator[Section]:
    for at, heading in enumerate(headings):
        later = (headings[n] for n in range(at + 1, len(headings)))
        end = next((other.start for other in later if other.level <= heading.level), stop)
        yield Section(_text(parts, heading.start, end), (heading.text,))


def _text(parts: Outline, start: int, stop: int) -> str:
    return tidy_body("\n".join(parts.lines[start:stop]))


@dataclass(frozen=True)
class _Splitter:
    parts: Outline
    stands_alone: Callable[[Section], bool]

    def split(self, start: int, span: range, above: tuple[str, ...]) -> Iterator[Section]:
        """Split the lines of a span at their headings.

        The lines from `start` up to the span are headings without text of their own.
        """
        inner = [heading for heading in self.parts.headings if heading.start in span]
        opening = span.start
        if inner and self._is_blank(span.start, inner[0].start) and self._governs_all(inner):
            own = inner.pop(0)
            above, opening = (*above, own.text), own.end
        text = _text(self.parts, start, span.stop)
        if size(text) <= MAX_CHARACTERS and not any(
            map(self.stands_alone, _sections_in(self.parts, inner, span.stop))
        ):
            yield from [Section(text, above)] if text else []
            return
        cuts = [heading.start for heading in _outermost(inner)]
        if not cuts or not self._is_blank(opening, cuts[0]):
            yield from self._cut(start, cuts[0] if cuts else span.stop, above)
            start = cuts[0] if cuts else span.stop
        for first, stop in zip(cuts, [*cuts[1:], span.stop], strict=False):
            if stop == span.stop or not self._is_blank(first + 1, stop):
                yield from self.split(start, range(first, stop), above)
                start = stop

    def _governs_all(self, headings: list[Heading]) -> bool:
        return all(other.level > headings[0].level for other in headings[1:])

    def _is_blank(self, start: int, stop: int) -> bool:
        """Whether these lines hold no text.

        A comment counts for nothing here, so that it stays with the heading that follows it.
        """
        lines = (self.parts.lines[at] for at in range(start, stop) if at not in self.parts.comments)
        return not any(line.strip(" \t-*_") for line in lines)

    def _cut(self, start: int, stop: int, headings: tuple[str, ...]) -> list[Section]:
        """Cut text without headings into pieces, between blocks where possible. A cut fence is closed."""
        texts = []
        while start < stop:
            end = self._best_cut(start, stop)
            opening = self.parts.fences.get(start, ("", ""))[0]
            closing = self.parts.fences.get(end, ("", ""))[1] if end < stop else ""
            texts += _by_words(tidy_body("\n".join([opening, *self.parts.lines[start:end], closing])))
            start = end
        return [Section(text, headings, n if len(texts) > 1 else 0) for n, text in enumerate(texts, 1)]

    def _best_cut(self, start: int, stop: int) -> int:
        length = 0
        choices: list[tuple[bool, int, int]] = []
        for line in range(start, stop):
            length += size(self.parts.lines[line]) + 1
            if length > MAX_CHARACTERS - (_ROOM_FOR_FENCES if self.parts.fences else 0):
                return -min(choices)[2] if choices else start + 1
            choices.append((length < MAX_CHARACTERS // 4, self._penalty(line + 1), -(line + 1)))
        return stop

    def _penalty(self, line: int) -> int:
        """The penalty for a cut before this line."""
        if line in self.parts.fences:
            return _WITHIN_A_FENCE + bool(self.parts.lines[line - 1].strip())
        introduces = any(re.search(r":\W*$", text) for text in self.parts.lines[max(line - 2, 0) : line])
        return self.parts.depths.get(line, _WITHIN_A_BLOCK) + 2 * introduces


def _outermost(headings: list[Heading]) -> Iterator[Heading]:
    level = 6
    for heading in headings:
        if heading.level <= level:
            level = heading.level
            yield heading


def _by_words(text: str) -> list[str]:
    """Cut one very long line between words."""
    pieces = []
    while size(text[: MAX_CHARACTERS + 1]) > MAX_CHARACTERS:
        pieces.append(shortened(text[: MAX_CHARACTERS + 1], MAX_CHARACTERS)[:-1])
        text = text[len(pieces[-1]) :].lstrip()
    return [piece for piece in map(tidy_body, (*pieces, text)) if piece]
