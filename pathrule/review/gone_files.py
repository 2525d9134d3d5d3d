"""A file or folder that a body names, that git once had, and that is gone."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from pathrule.base.globs import fold, literal_prefix
from pathrule.cache.record import CachedRecord
from pathrule.review.deleted_files import Fate
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem, setting

# Brackets are part of a path where they make up a folder's name or start a file's: `app/[id]/page.tsx`.
_ROUTE = r"(?:\[{1,2}[\w.-]+\]{1,2}|\([\w.-]+\))"
_WORD = re.compile(rf"(?:[\w@.~$*{{}}<>:\\/+-]|(?<=/){_ROUTE}|{_ROUTE}(?=/))+")
_CODE = re.compile(r"`([^`\n]+)`")
_PATH = re.compile(
    r"(?:\./|/|@)?((?:[\w@.+()\[\] -]+/)*[\w.+()\[\] -]*[\w)\]])(/?)(?::\d+(?:[:-]\d+)?|(?:::\w+)+)?[.:]*"
)
_FILE_NAME = re.compile(r"[^/]*\.[A-Za-z]\w{0,9}")
_MAY_NAME_A_FILE = re.compile(r"/|\.[A-Za-z]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=\s*(?:[-*+|#]|\d+\.))")
_KNOWS_IT_IS_GONE = re.compile(
    r"(?i)\b(?:removed|deleted|renamed|moved|replaced|gone|no longer|former(?:ly)?|previously|used to"
    r"|(?:not|n't|never) (?:re-?)?(?:create|add|introduce|exist|bring back))\b"
)
_REMOVER_OR_REPLACEMENT = re.compile(
    r"(?i)\b(?:removed|deleted|renamed|moved|replaced)\s+(?:\w+\s+){0,3}(?:by|with|via|to|into)\s+(`[^`]+`|\S+)"
)


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    found = [
        (entry, name, path)
        for entry in inspection.about_this_repository
        for name in _names_in(inspection.body(entry))
        if (path := _gone_path(inspection, entry, name))
    ]
    deleted_files = inspection.deleted_files
    fates = deleted_files.explain([(path, deleted_files.gone.at(path)) for _, _, path in found])
    for (entry, name, path), fate in zip(found, fates, strict=True):
        if fate:
            yield _item(entry, name, path, fate)


def _names_in(body: str) -> list[str]:
    if not _MAY_NAME_A_FILE.search(body):
        return []
    names = (
        name
        for sentence in filter(_MAY_NAME_A_FILE.search, _SENTENCE_END.split(body))
        for text in _about_the_present(sentence)
        for word in _CODE.findall(text) + _WORD.findall(text)
        if (name := _name(word))
    )
    return list(dict.fromkeys(names))


def _about_the_present(sentence: str) -> list[str]:
    """The parts of a sentence whose paths are meant to exist.

    Where it tells of a removal, that is only what does the removing or takes the place.
    """
    return _REMOVER_OR_REPLACEMENT.findall(sentence) if _KNOWS_IT_IS_GONE.search(sentence) else [sentence]


def _name(word: str) -> str:
    """The path in a word, if it has a slash or an extension."""
    found = ("." in word or "/" in word) and len(word) < 500 and _PATH.fullmatch(word.strip("*<>"))
    return found[1] if found and ("/" in found[1] or found[2] or _FILE_NAME.fullmatch(found[1])) else ""


def _gone_path(inspection: Inspection, entry: CachedRecord, name: str) -> str:
    """The deleted path that a name in a record means, or "".

    A name is read from the record's own folders or the root. Any file of that name that is left may be meant.
    """
    deleted_files, path = inspection.deleted_files, fold(name, inspection.cache.ignores_case)
    if any(deleted_files.present.ending_in(path)):
        return ""
    once = set(deleted_files.gone.ending_in(path))
    starts = ["/".join(literal_prefix(pattern)) for pattern in entry.patterns]
    # A plain word such as `projects/` is often an example, so it is not looked for above the scope.
    is_word = "/" not in name and not _FILE_NAME.fullmatch(name)
    folders = starts if is_word else [*starts, *map(posixpath.dirname, starts), ""]
    readings = [each for folder in folders if (each := posixpath.join(folder, path)) in once]
    in_scope = [each for each in once if any(start and each.startswith(f"{start}/") for start in starts)]
    return next(iter(readings or (in_scope if len(in_scope) == 1 else [])), "")


def _item(entry: CachedRecord, name: str, path: str, fate: Fate) -> ReviewItem:
    fix, apply = "Correct the text.", None
    if fate.moved_to:
        new = fate.moved_to.removeprefix(path[: -len(name)])
        mentions = _CODE if " " in name else _WORD
        body = mentions.sub(lambda word: _respelled(word[0], name, new), entry.body)
        fix, apply = f"Write {new} instead.", setting(body=body)
    evidence = f"Its text names {name}, which is gone: {fate}."
    return ReviewItem("file-gone", (entry,), (name, fate.moved_to), evidence, fix, apply)


def _respelled(word: str, old: str, new: str) -> str:
    return word.replace(old, new, 1) if _name(word.strip("`")) == old else word
