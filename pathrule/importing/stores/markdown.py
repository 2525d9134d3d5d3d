"""Folders of Markdown: Open Knowledge Format bundles (mcp-memory's too), Basic Memory, and plain notes.

They differ in header keys and in how they link, and one folder may mix them, so one reader knows all.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from pathrule.base.errors import UserError
from pathrule.importing.stores import okf
from pathrule.importing.stores.origin import ExternalMemory, Found, Origin, as_text, listed
from pathrule.records.extra import plain_value
from pathrule.records.header.document import read_header, split
from pathrule.records.header.fields import as_prose
from pathrule.records.header.values import HeaderError, Text
from pathrule.records.keys import KEYS
from pathrule.records.links import page_name, prose
from pathrule.records.portable import FIELDS
from pathrule.records.provenance import DEFAULT_RELATION
from pathrule.records.reader import MAX_RECORD_BYTES, default_title

Page = tuple[dict[str, Any], str]
"""A header as plain JSON values, and the body."""

_SUFFIXES = (".md", ".markdown")
_RULE_KEYS = ("type", "enforcement", "checks", "examples")
_RELATION = re.compile(r"""(?m)^[ \t]*[-*+] +(\w[\w -]{0,60}|"[^"\n]{1,60}") \[\[([^\[\]|\n]{1,200})[|\]]""")
_OBSERVATION = re.compile(r"(?m)^[ \t]*[-*+] +\[[^\[\]()\n]{2,80}\] (.*)")
_HASHTAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")
_FILE_LINK = re.compile(r"\]\(<?([^()<>:#\n]{1,300}\.(?:md|markdown))(?=[)>#]| [\"'])")


def read(origin: Origin) -> Found | None:
    files = list(origin.walk())
    notes = [file for file in files if file.lower().endswith(_SUFFIXES) and not os.path.isdir(file)]
    if not notes:
        return None
    pages = {file: page for file in notes if (page := read_page(origin, file))}
    is_bundle = _is_bundle(pages)
    known, used = {_name(origin, file) for file in pages}, set(notes)
    found: Found = []
    for file, (header, body) in pages.items():
        if isinstance(header.get(okf.OUR_KEY), dict):
            records, supporting = okf.read_concept(origin, file, header, body)
            found += [replace(each, names=(_name(origin, file), *each.names)) for each in records]
            used |= supporting
        elif is_bundle and _is_reserved(file, header):
            origin.skip(file, "it is a bundle's table of contents or history, and no concept")
        elif not header and not body.strip():
            origin.skip(file, "it is empty")
        else:
            found.append(_note(origin, file, header, body, known))
    for file in (file for file in files if file not in used):
        origin.skip(file, "it is a hidden or linked folder" if os.path.isdir(file) else "it is not Markdown")
    return found


def read_page(origin: Origin, file: str) -> Page | None:
    """A file's header and body. None, with a note, if it is not text. A bad header is kept as text."""
    try:
        text = origin.text(file, MAX_RECORD_BYTES)
    except UserError as error:
        origin.skip(file, str(error))
        return None
    try:
        document = split(text)
        header = {}
        for key, value in read_header(document).items():
            name = KEYS.exact(key) or str(key)
            is_prose = name in ("title", "description") and isinstance(value, Text)
            header[name] = as_prose(value, name) if is_prose else plain_value(value)
        return header, document.body
    except HeaderError as error:
        origin.guess(file, f"{error.message}, so it is kept as text", error.line)
        return {}, text


def _is_bundle(pages: dict[str, Page]) -> bool:
    concepts = [header for file, (header, _) in pages.items() if os.path.basename(file) not in okf.RESERVED]
    return any("okf_version" in header for header, _ in pages.values()) or (
        bool(concepts) and all("type" in header for header in concepts)
    )


def _is_reserved(file: str, header: dict[str, Any]) -> bool:
    """Whether a file is a bundle's index or log.

    Real bundles give their log a `type`. With any other type, it is a note that happens to be so named.
    """
    kind = as_text(header.get("type")).lower()
    return os.path.basename(file) in okf.RESERVED and kind in ("", "index", "log")


def _name(origin: Origin, file: str) -> str:
    """A file's path in the store, without the suffix."""
    return os.path.splitext(os.path.relpath(file, origin.path))[0].replace(os.sep, "/")


def _note(origin: Origin, file: str, header: dict[str, Any], body: str, known: set[str]) -> ExternalMemory:
    name, text = _name(origin, file), prose(body)
    stem, kind = posixpath.basename(name), as_text(header.get("type"))
    title = as_text(header.get("title") or header.get("name")) or default_title(body, stem)
    is_rule = kind.lower() == "rule"
    ours = [key for key in FIELDS if key not in ("type", "title") and (is_rule or key not in _RULE_KEYS)]
    values = {key: header[key] for key in ours if header.get(key) not in (None, "")}
    extra = {key: value for key, value in header.items() if key not in (*ours, "type", "title")}
    if not isinstance(extra.get("metadata", {}), dict):
        extra["original_metadata_field"] = extra.pop("metadata")
    hashtags = [tag for line in _OBSERVATION.findall(text) for tag in _HASHTAG.findall(line)]
    kinds = [] if kind.lower() in ("", "memory", "rule", "note") else [kind]
    values |= {
        "type": "rule" if is_rule else "memory",
        "tags": [*_tags(header.get("tags")), *hashtags, *kinds],
    }
    others = [header.get("permalink"), title, stem, header.get("key"), *listed(header.get("aliases"))]
    relations = [(relation.strip('"'), page_name(target)) for relation, target in _RELATION.findall(text)]
    relations += [(DEFAULT_RELATION, target) for target in _linked_files(name, text) if target in known]
    names = [name, *(as_text(each) or name for each in others)]
    return ExternalMemory(file, title, body, "", 0, names, values, extra, relations)


def _tags(value: object) -> list[str]:
    words = value.split(",") if isinstance(value, str) else map(as_text, listed(value))
    return [word.strip().removeprefix("#") for word in words]


def _linked_files(name: str, text: str) -> Iterator[str]:
    """The names of the pages that a text links to. A leading slash means the store's root."""
    for target in _FILE_LINK.findall(text):
        path = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), unquote(target)))
        yield posixpath.splitext(path)[0].lstrip("/")
