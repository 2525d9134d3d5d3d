"""One file a record, for the clients that read a folder of rules."""

import re
from collections.abc import Iterator, Sequence

from pathrule.base.globs import ANY_DEPTH, Pattern, fold, translate
from pathrule.base.wording import one_line, shortened
from pathrule.cache.record import CachedRecord
from pathrule.clients.companions.generated import GUIDE, header_string, rule_folder
from pathrule.clients.companions.text import inert, lead, place_of, rule_file, section, stem_of

MAX_FILE_SIZE = 12_000
"""Windsurf's limit, in characters. It is kept here in bytes of a CRLF checkout, which is never less."""

_GUIDE = """\
## Pathrule

This repository keeps memories (what is true), rules (what must not happen) and skills (how a job is
done) in `.pathrule/`, each attached to paths.

- Before you read or change files, call `get_context` on the MCP server `pathrule`, with their `paths`
  and the user's `prompt`. Call it again when the work moves to other paths.
- `search_records` and `read_records` fetch more. Read a skill before you follow it.
- Save a lasting lesson with `write_memory`.
- Without that server, run `pathrule context PATH`, or read the files in `.pathrule/`.

The `pathrule-*` files in this folder are generated from those records. Change the record, not the file.
"""
_LEAD_REPEATED = 500


def _description(entry: CachedRecord) -> str:
    """The header's description line. It holds no `---`, at which some clients end a header."""
    text = "".join(filter(str.isprintable, one_line(entry.description or entry.title, 300)))
    return f"description: {header_string(inert(re.sub('---+', '-', text)))}"


def guide_file(companion: str) -> dict[str, str]:
    """The fixed file on how to reach the records, by its stem."""
    return {GUIDE: rule_file(rule_folder(companion).always_on, _GUIDE)}


def record_files(companion: str, entry: CachedRecord) -> dict[str, str]:
    """A record's file by its stem, or several if it is too long for one."""
    header, text, stem = _header(companion, entry), section(entry), stem_of(entry)
    if _size(whole := rule_file(header, text)) <= MAX_FILE_SIZE:
        return {stem: whole}
    opening = f"{shortened(lead(entry), _LEAD_REPEATED)}\n\n(Continued.)\n\n"
    first, *rest = _pieces(text, MAX_FILE_SIZE - _size(rule_file(header, f"{opening}\n")))
    parts = {f"{stem}.part{number}": opening + piece for number, piece in enumerate(rest, 2)}
    return {name: rule_file(header, part) for name, part in {stem: first, **parts}.items()}


def _header(companion: str, entry: CachedRecord) -> str:
    folder = rule_folder(companion)
    if not entry.paths:
        return folder.on_demand(_description(entry), client_globs([place_of(entry)], folder.reserved))
    globs = client_globs(entry.paths, folder.reserved)
    return folder.scoped(globs) if globs else folder.always_on


def _pieces(text: str, room: int) -> Iterator[str]:
    """All of the text, parted after a paragraph, a line or a word where one ends near enough."""
    at = 0
    while at < len(text):
        piece = text[at : at + room]
        while (excess := _size(piece) - room) > 0:
            piece = piece[: -max(excess // 4, 1)]
        if at + len(piece) < len(text):
            ends = (piece.rfind(gap) + len(gap) for gap in ("\n\n", "\n", " "))
            piece = piece[: next((end for end in ends if end > len(piece) // 2), len(piece))]
        at += len(piece)
        yield piece.rstrip() + "\n"


def _size(text: str) -> int:
    return len(text.encode()) + text.count("\n")


MAX_CHARACTERS = 5000
"""Of all globs together, which leaves most of a file for the record."""

_NO_LITERAL = '{}|"\\'
_MEANINGFUL_FIRST = ("!", "#", "[")


def client_globs(paths: Sequence[str], reserved: str = "") -> list[str]:
    """The globs for a scope, or none for the whole repository. They hold no `reserved` character."""
    patterns = [pattern for path in paths for pattern in translate(fold(path, False))]
    while all(patterns := [_trimmed(pattern) for pattern in dict.fromkeys(patterns)]):
        # A client's glob matches files only, and the disk may not say whether a name is a folder's.
        names = dict.fromkeys(_glob(pattern, reserved) for pattern in patterns)
        globs = [glob for name in names for glob in (name, f"{name}/{ANY_DEPTH}")]
        if sum(len(glob.encode()) + 8 for glob in globs) <= MAX_CHARACTERS:
            return globs
        depth = max(map(len, patterns)) - 1
        patterns = [pattern[:depth] for pattern in patterns]
    return []


def _trimmed(pattern: Pattern) -> Pattern:
    while pattern[-1:] == (ANY_DEPTH,):
        pattern = pattern[:-1]
    return pattern


def _glob(pattern: Pattern, reserved: str) -> str:
    segments = (each if each == ANY_DEPTH else re.sub(r"\*+", "*", each) for each in pattern)
    spellings = [_spelling(character, reserved) for character in "/".join(segments)]
    if spellings[0].startswith(_MEANINGFUL_FIRST):
        spellings[0] = "?"
    for end in (0, -1):
        spellings[end] = spellings[end].strip() or "?"
    return "".join(spellings)


def _spelling(character: str, reserved: str) -> str:
    if character in reserved or character in _NO_LITERAL or not character.isprintable():
        return "?"
    return f"[{character}]" if character in "[()" else character
