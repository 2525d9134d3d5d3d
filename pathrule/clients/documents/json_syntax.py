"""Parses JSON with comments, and keeps the position of every value."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from pathrule.clients.documents.document import BOM

MAX_DEPTH = 100
COMMENT = r"//[^\r\n]*+|/\*(?s:.*?)\*/"
_GAP = re.compile(rf"(?>(?:[ \t\r\n]++|{COMMENT})*)")
_STRING = re.compile(r'"(?>(?:[^"\\\r\n]++|\\.)*)"')
_WORD = re.compile(r"-?[0-9][0-9.eE+-]*|true|false|null")


class JsonSyntaxError(Exception):
    def __init__(self, position: int, fault: str) -> None:
        super().__init__(fault)
        self.position = position


@dataclass
class JsonNode:
    """A value, which spans text[start:end]."""

    start: int
    end: int
    value: Any
    members: list[JsonMember] = field(default_factory=list)


@dataclass
class JsonMember:
    """One entry of an object or array, with the positions of its first character and the comma after it."""

    key: str | int
    start: int
    node: JsonNode
    comma: int | None


class JsonParser:
    def __init__(self, text: str, *, trailing_commas: bool) -> None:
        self._text = text
        self._trailing_commas = trailing_commas
        self._at = int(text.startswith(BOM))
        self.first_comment: int | None = None

    def parse(self) -> JsonNode | None:
        """The top value, or None if the text has only space and comments."""
        if not self._peek():
            return None
        top = self._value(0)
        if self._peek():
            raise self._expected("the end of the file")
        return top

    def _peek(self) -> str:
        """Move past space and comments, and return the character there."""
        gap = self._match(_GAP)
        if self.first_comment is None and "/" in gap:
            self.first_comment = self._at + gap.index("/")
        self._at += len(gap)
        return self._text[self._at : self._at + 1]

    def _take(self, character: str) -> bool:
        found = self._peek() == character
        self._at += found
        return found

    def _value(self, depth: int) -> JsonNode:
        if depth > MAX_DEPTH:
            raise JsonSyntaxError(self._at, f"values are nested more than {MAX_DEPTH} deep")
        closer = {"{": "}", "[": "]"}.get(self._peek())
        if closer is None:
            return self._scalar(_STRING if self._peek() == '"' else _WORD, "a value")
        start = self._at
        self._at += 1
        members = self._members(closer, depth)
        values = {member.key: member.node.value for member in members}
        return JsonNode(start, self._at, values if closer == "}" else list(values.values()), members)

    def _members(self, closer: str, depth: int) -> list[JsonMember]:
        members: list[JsonMember] = []
        while not self._take(closer):
            if members and members[-1].comma is None:
                raise self._expected(f"',' or '{closer}'")
            start = self._at
            key = self._key() if closer == "}" else len(members)
            node = self._value(depth + 1)
            members.append(JsonMember(key, start, node, self._at - 1 if self._take(",") else None))
        if members and members[-1].comma is not None and not self._trailing_commas:
            raise JsonSyntaxError(members[-1].comma, f"a comma cannot stand before '{closer}'")
        return members

    def _key(self) -> str:
        key: str = self._scalar(_STRING, "a name in double quotes").value
        if not self._take(":"):
            raise self._expected("':'")
        return key

    def _scalar(self, pattern: re.Pattern[str], what: str) -> JsonNode:
        start, source = self._at, self._match(pattern)
        try:
            value = json.loads(source)
        except json.JSONDecodeError as error:
            if source.startswith('"'):
                raise JsonSyntaxError(start, "a string has a stray backslash or control character") from error
            raise self._expected(what) from error
        except ValueError as error:
            raise JsonSyntaxError(start, "a number is too long") from error
        self._at += len(source)
        return JsonNode(start, self._at, value)

    def _match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._at)
        return found[0] if found else ""

    def _expected(self, what: str) -> JsonSyntaxError:
        found = self._text[self._at : self._at + 20].splitlines()
        return JsonSyntaxError(self._at, f"expected {what}, found {repr(found[0]) if found else 'the end'}")
