"""The keys of a header that are not ours, which travel with a record as plain JSON values."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from pathrule.records.checks import CHECK_KEYS
from pathrule.records.decoding import decode
from pathrule.records.header.document import read_header, split
from pathrule.records.header.values import Fields, Items, Value
from pathrule.records.keys import KEYS, ONLY_AT_THE_TOP, PLAIN_KEYS, other_keys

_LITERAL = re.compile(r"true|false|null|0|-?[1-9][0-9]{0,17}|-?(0|[1-9][0-9]{0,7})\.[0-9]{0,3}[1-9]")


def extra_in(data: bytes, record_id: str) -> dict[str, object]:
    """Return the keys that are not ours in a record file that loads, named as a new file would name them."""
    header = read_header(split(decode(data).text), PLAIN_KEYS)
    others = other_keys(header)

    def kept(fields: Fields, also: tuple[str, ...] = ()) -> dict[str, object]:
        return set_apart(
            {
                str(key): plain_value(value)
                for key, value in fields.items()
                if key in others or KEYS.exact(key) in also
            }
        )

    extra = kept(header)
    if (name := header.find("name")) and name != record_id:
        extra["name"] = plain_value(name)
    if isinstance(metadata := header.find("metadata"), Fields) and (inner := kept(metadata, ONLY_AT_THE_TOP)):
        extra["metadata"] = inner
    return extra


def set_apart(values: Mapping[str, object]) -> dict[str, object]:
    """Return the values with a prefix on each key that would be read as one of ours."""
    return {
        f"original_{key}_field" if KEYS.meant(key) or CHECK_KEYS.exact(key) else key: value
        for key, value in values.items()
    }


def plain_value(value: Value) -> Any:
    """Return a value as plain JSON. Text becomes a number only if it will be written back the same."""
    if isinstance(value, Fields):
        return {str(key): plain_value(item) for key, item in value.items()}
    if isinstance(value, Items):
        return [plain_value(item) for item in value]
    return json.loads(value) if not value.quoted and _LITERAL.fullmatch(value) else str(value)
