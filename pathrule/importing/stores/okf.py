"""Records as an Open Knowledge Format 0.2 bundle, and the way back. `markdown` reads others' bundles."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from pathrule.base.errors import UserError
from pathrule.importing.stores import jsonl
from pathrule.importing.stores.origin import ExportedRecord, Origin
from pathrule.records.layout import FOLDERS
from pathrule.records.links import links
from pathrule.records.model import Bundle, Record
from pathrule.records.names import Ids
from pathrule.records.portable import FIELDS, FORMAT, page
from pathrule.records.render import header_values
from pathrule.records.supporting import MAX_FILE_BYTES

INDEX = "index.md"
RESERVED = (INDEX, "log.md")
OUR_KEY = "pathrule"

_LINKS_MARK = "<!-- pathrule: the links of the header -->"
_MARKDOWN = re.compile(r"(?i)\.md(\.txt)*$")


@dataclass
class Folder:
    """A bundle's files, by their path from its root."""

    files: dict[str, bytes] = field(default_factory=dict)
    executable: set[str] = field(default_factory=set)


class _Ours(BaseModel):
    """What a concept needs, besides a record's fields, to become that record again."""

    format: str = FORMAT
    id: str
    layer: str
    files: dict[str, str] = {}
    """Each supporting file's path in the bundle, by its path in the skill."""
    executable: list[str] = []


def write(bundles: Sequence[Bundle]) -> Folder:
    names = Ids(name.removesuffix(".md") for name in RESERVED)
    stems = [names.for_title(bundle.record.id, bundle.record.type) for bundle in bundles]
    concepts = {
        f"{FOLDERS[each.record.type]}/{stem}.md": each for each, stem in zip(bundles, stems, strict=True)
    }
    places = {bundle.record.id: (path, bundle.record) for path, bundle in reversed(concepts.items())}
    places = {record.title: (path, record) for path, record in places.values()} | places
    folder = Folder({INDEX: _index(concepts).encode()})
    for (path, bundle), stem in zip(concepts.items(), stems, strict=True):
        record = bundle.record
        # Every `.md` file of a bundle must be a concept.
        files = {
            name: f"references/{stem}/{name}{'.txt' * bool(_MARKDOWN.search(name))}" for name in bundle.files
        }
        ours = _Ours(id=record.id, layer=record.layer, files=files, executable=sorted(bundle.executable))
        details = {key: value for key, value in ours.model_dump().items() if value}
        extra = {key: value for key, value in bundle.extra.items() if key != OUR_KEY}
        header = {**header_values(record), **extra, OUR_KEY: details}
        folder.files[path] = page(header, record.body + _links_section(record, places)).encode()
        folder.files |= {files[name]: data for name, data in bundle.files.items()}
        folder.executable |= {files[name] for name in bundle.executable}
    return folder


def _index(concepts: Mapping[str, Bundle]) -> str:
    sections = []
    for kind, heading in FOLDERS.items():
        listed = [(path, each.record) for path, each in concepts.items() if each.record.type == kind]
        items = [
            f"* {_link(path, record)} - {_summary(record)}".removesuffix(" - ") for path, record in listed
        ]
        sections += [f"# {heading.title()}\n\n" + "\n".join(items)] if items else []
    return '---\nokf_version: "0.2"\n---\n' + "".join(f"\n{section}\n" for section in sections)


def _summary(record: Record) -> str:
    return " ".join(record.description.split())


def _link(path: str, record: Record) -> str:
    title = re.sub(r"[\\\[\]<`]", r"\\\g<0>", record.title)
    return f"[{title}]({quote(path)})"


def _links_section(record: Record, places: Mapping[str, tuple[str, Record]]) -> str:
    """A record's links as a Markdown list for its body, which is where the format has them."""
    items = [
        f"* {' '.join(relation.split())}: {_link(f'/{places[target][0]}', places[target][1])}"
        for relation, target in dict.fromkeys(links(record))
        if target in places
    ]
    return "\n".join(["", "", _LINKS_MARK, *items]) if items else ""


def read_concept(
    origin: Origin, file: str, header: dict[str, Any], body: str
) -> tuple[list[ExportedRecord], set[str]]:
    """The record that `write` made this concept of, and the bundle's files that belong to it."""
    try:
        ours = _Ours.model_validate(header[OUR_KEY])
        places = {
            name: os.path.normpath(os.path.join(origin.path, path)) for name, path in ours.files.items()
        }
    except ValidationError:
        origin.skip(file, f"its `{OUR_KEY}` key is damaged; remove it to import the page as a plain note")
        return [], set()
    files = {}
    for name, place in places.items():
        try:
            files[name] = origin.data(place, MAX_FILE_BYTES)
        except (UserError, ValueError) as error:
            origin.skip(file, f"its supporting file {name} is left out: {error}")
    data = {
        **{key: value for key, value in header.items() if key in FIELDS},
        **ours.model_dump(include={"format", "id", "layer"}),
        "body": re.sub(rf"(?m)^{_LINKS_MARK}\n(?:\* .*\n?)+", "", body),
        "extra": {key: value for key, value in header.items() if key not in (*FIELDS, OUR_KEY)},
    }
    executable = frozenset(ours.executable).intersection(files)
    return [
        replace(each, bundle=replace(each.bundle, files=files, executable=executable))
        for each in jsonl.read_exported(origin, file, data)
    ], set(places.values())


def written_files(header: Mapping[str, Any]) -> list[str] | None:
    """The paths in the bundle of a concept's supporting files. None unless `write` made the concept."""
    try:
        return list(_Ours.model_validate(header.get(OUR_KEY)).files.values())
    except ValidationError:
        return None
