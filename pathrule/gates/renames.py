"""Finds the new files that are deleted ones under another name, so that their old text is no gain."""

from __future__ import annotations

from pathrule.actions.action import CREATE, DELETE
from pathrule.base.text import BINARY, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.base.contents import Content
    from pathrule.gates.differences import Difference

_SIMILAR = 0.5
_LINES_SAMPLED = 100_000
"""Of all deleted files together. Each has at least `_LEAST_LINES`."""
_LEAST_LINES = 8
_FILES_A_CLUE = 8
_FILES_COMPARED = 4
_NAME_PARTS = 4


def pair_renames(differences: list[Difference], has_time: Callable[[], bool] = lambda: True) -> None:
    """Take a new file for a deleted one if it has most of that one's lines.

    The work grows with the number of files, and not with the number of pairs.
    """
    deleted = [each for each in differences if each.operation == DELETE]
    created = [each for each in differences if each.operation == CREATE]
    if not (deleted and created):
        return
    index = _DeletedFiles(max(_LINES_SAMPLED // len(deleted), _LEAST_LINES))
    for old in deleted:
        if has_time():
            index.add(old)
    # A file that kept its name chooses first, so that a look-alike does not take its origin.
    names = {_endings(old)[0] for old in deleted}
    for new in sorted(created, key=lambda new: _endings(new)[0] not in names):
        if has_time():
            new.renamed_from = index.take_origin(new)


class _DeletedFiles:
    """Finds deleted files by clues: the hashes of their whole text, some lines, and their paths' endings."""

    def __init__(self, lines_a_file: int) -> None:
        self._lines_a_file = lines_a_file
        self._by_clue: dict[int, list[Difference]] = {}
        self._taken: set[Difference] = set()

    def add(self, old: Difference) -> None:
        if lines := list(_lines(old.before)):
            unseen = [line for line in lines if line not in self._by_clue]  # They tell look-alikes apart.
            sample = {*self._spread(lines), *self._spread(unseen)}
            for clue in (hash(tuple(lines)), *sample, *_endings(old)):
                self._by_clue.setdefault(clue, []).append(old)

    def _spread(self, lines: list[int]) -> list[int]:
        return lines[:: len(lines) // self._lines_a_file + 1]

    def take_origin(self, new: Difference) -> Difference | None:
        """The most similar file, if it is similar enough. Each is given out once."""
        if not (lines := _lines(new.after)):
            return None
        votes: dict[Difference, float] = {}
        for clue in (hash(tuple(lines)), *lines, *_endings(new)):
            files = self._by_clue.get(clue, [])
            while files and files[-1] in self._taken:
                files.pop()
            for old in files[-_FILES_A_CLUE:]:
                if old not in self._taken:
                    votes[old] = votes.get(old, 0) + 1 / len(files)  # A rare clue counts for more.
        likeness = {}
        for old in sorted(votes, key=votes.__getitem__, reverse=True)[:_FILES_COMPARED]:
            its = _lines(old.before)
            shared = len(its.keys() & lines.keys())
            if shared and shared >= _SIMILAR * len(its):
                likeness[old] = shared / (len(its) + len(lines))
        if not likeness:
            return None
        self._taken.add(origin := max(likeness, key=likeness.__getitem__))
        return origin


def _lines(content: Content | None) -> dict[int, None]:
    """The hashes of a text's different lines, in order. Of a long text, only the first megabyte counts."""
    text = content.text() if content else UNKNOWN
    if text in (BINARY, UNKNOWN):
        return {}
    return dict.fromkeys(hash(line.strip()) for line in text[: 2**20].splitlines() or [""])


def _endings(difference: Difference) -> list[int]:
    """The hashes of the file's name, of that with its folder, and so on."""
    parts = difference.place.path.split("/")
    return [hash((count, *parts[-count:])) for count in range(1, min(len(parts), _NAME_PARTS) + 1)]
