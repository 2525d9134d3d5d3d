"""A whole record as plain JSON values: the form in which it leaves a repository, and comes back."""

from __future__ import annotations

import base64
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from pathrule.base.errors import UserError
from pathrule.records.extra import extra_in
from pathrule.records.files import is_executable, read_limited
from pathrule.records.header.emitter import entries
from pathrule.records.keys import KEYS
from pathrule.records.layout import RecordFile
from pathrule.records.model import Bundle, Layer, Problem, Record, RecordType
from pathrule.records.reader import parse_record
from pathrule.records.render import header_values
from pathrule.records.round_trip import encoded
from pathrule.records.store import current_bytes
from pathrule.records.supporting import MAX_FILE_BYTES, supporting_files

FORMAT = "pathrule/1"
FIELDS = tuple(key for key in KEYS.words if key not in ("name", "metadata"))
"""The header's keys that a record keeps."""


class _File(BaseModel):
    path: str
    encoding: Literal["utf-8", "base64"] = "utf-8"
    content: str
    executable: bool = False


class _Envelope(BaseModel):
    """A record's data besides the header's fields, which the record reader validates."""

    id: str
    type: RecordType
    layer: Layer = "team"
    body: str = ""
    extra: dict[str, Any] = {}
    files: list[_File] = []


def bundle_of(record: Record) -> Bundle:
    """A saved record, with the rest of its header and its supporting files."""
    places = supporting_files(record)
    return Bundle(
        record,
        {name: read_limited(path, MAX_FILE_BYTES) for name, path in places.items()},
        frozenset(name for name, path in places.items() if is_executable(os.stat(path).st_mode)),
        extra_in(current_bytes(record), record.id),
    )


def to_data(bundle: Bundle) -> dict[str, Any]:
    """Return a bundle as plain JSON values. Fields at their default are left out."""
    record = bundle.record
    files = [_file(name, data, name in bundle.executable).model_dump() for name, data in bundle.files.items()]
    rest = {"extra": dict(bundle.extra), "files": files}
    return {
        "format": FORMAT,
        "id": record.id,
        "layer": record.layer,
        **header_values(record),
        "body": record.body,
        **{key: value for key, value in rest.items() if value},
    }


def _file(name: str, data: bytes, executable: bool) -> _File:
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return _File(path=name, content=data.decode(), executable=executable)
    return _File(path=name, encoding="base64", content=base64.b64encode(data).decode(), executable=executable)


def from_data(data: Mapping[str, Any]) -> tuple[Bundle, list[Problem]]:
    """Return the bundle that `to_data` gave, and its faults. Raises UserError where there is no record."""
    if data.get("format") != FORMAT:
        raise UserError(f"its format is not {FORMAT}; a newer pathrule may read it")
    try:
        given = _Envelope.model_validate(data)
        files = {file.path: _content(file) for file in given.files}
    except ValidationError as error:
        fault = error.errors()[0]
        raise UserError(f"`{'.'.join(map(str, fault['loc']))}` is wrong: {fault['msg']}") from None
    except ValueError:
        raise UserError("a supporting file's content is damaged") from None
    values = {key: data[key] for key in FIELDS if key in data}
    record, problems = record_from(values, given.body, RecordFile("", given.id, given.type, given.layer))
    if record is None:
        raise UserError(problems[0].message)
    unknown = {key: data[key] for key in data if key not in (*FIELDS, *_Envelope.model_fields, "format")}
    executable = frozenset(file.path for file in given.files if file.executable)
    return Bundle(record, files, executable, unknown | given.extra), problems


def _content(file: _File) -> bytes:
    return (
        base64.b64decode(file.content, validate=True) if file.encoding == "base64" else file.content.encode()
    )


def record_from(
    values: Mapping[str, Any], body: str, file: RecordFile
) -> tuple[Record | None, list[Problem]]:
    """Read header fields as a record file's are read. Without `paths` it applies to no path."""
    return parse_record(encoded(page({"paths": [], **values}, body)), file)


def page(values: Mapping[str, Any], body: str) -> str:
    """Markdown with these values as its header."""
    try:
        return "\n".join(["---", *entries(values), "---", body]).rstrip("\n") + "\n"
    except RecursionError:
        raise UserError("its fields nest too deeply") from None
