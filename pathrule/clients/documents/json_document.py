"""Edits JSON by splicing its text, so that comments, layout, a BOM and line endings all stay."""

import json
import re
from typing import Any

from pathrule.clients.documents.document import BOM, ConfigDocument, KeyPath, newline_of, spell
from pathrule.clients.documents.json_syntax import COMMENT, JsonMember, JsonNode, JsonParser, JsonSyntaxError

_SPACES = re.compile(r"[ \t]*")
_REMARKS = re.compile(rf"(?>(?:[ \t]*(?:{COMMENT}))*)(?:[ \t]*(?=\r?\n))?")
_LINE_END = re.compile(r"[ \t]*\r?\n")
_CLOSER = re.compile(r"[ \t]*[}\]]")
_USUAL_INDENT = "  "

Splice = tuple[int, int, str]
"""Replace text[start:end] with this."""


class JsonDocument(ConfigDocument):
    def __init__(self, name: str, text: str, *, trailing_commas: bool = False) -> None:
        self._trailing_commas = trailing_commas
        self._newline = newline_of(text)
        super().__init__(name, text)

    def _load(self, text: str) -> None:
        self.text = text
        parser = JsonParser(text, trailing_commas=self._trailing_commas)
        try:
            top = parser.parse()
        except JsonSyntaxError as error:
            raise self.refusal(self._line_at(error.position), f"not valid JSON: {error}") from None
        if top is not None and not isinstance(top.value, dict):
            raise self.refusal(self._line_at(top.start), "the file must hold one JSON object")
        self._top = top
        self.data = top.value if top else {}
        self.first_comment_line = 0 if parser.first_comment is None else self._line_at(parser.first_comment)

    def line(self, path: KeyPath) -> int:
        return self._line_at(self._node(path).start)

    def is_blank(self, path: KeyPath = ()) -> bool:
        if not path:
            return not self.data and not self.first_comment_line
        return not self._inside(self._node(path)).strip()

    def _store(self, path: KeyPath, value: Any) -> None:
        if self._top is None:
            open_line = self.text.removeprefix(BOM) and not self.text.endswith("\n")
            self._load(self.text + (self._newline if open_line else "") + "{}" + self._newline)
        parent = self._node(path[:-1])
        if member := self._member(parent, path):
            indent = self._indent_at(member.start) if self._opens_line(member.start) else None
            self._splice((member.node.start, member.node.end, self._render(value, indent)))
        elif parent.members:
            self._add_last(parent.members[-1], path[-1], value)
        else:
            self._add_only(parent, path[-1], value)

    def _add_last(self, last: JsonMember, key: str | int, value: Any) -> None:
        """Lay the new member out like the one before it."""
        at = last.node.end if last.comma is None else last.comma + 1
        if self._opens_line(last.start):
            at = self._skip(_REMARKS, at)
            indent = self._indent_at(last.start)
            written = self._newline + indent + self._render_member(key, value, indent)
        else:
            written = " " + self._render_member(key, value, None)
        if last.comma is None:
            self._splice((last.node.end, last.node.end, ","), (at, at, written))
        else:
            self._splice((at, at, written + ","))

    def _add_only(self, parent: JsonNode, key: str | int, value: Any) -> None:
        at, closer = parent.start + 1 + len(self._inside(parent).rstrip(" \t\r\n")), parent.end - 1
        if parent is not self._top and "\n" not in self.text.strip():
            self._splice((at, at, self._render_member(key, value, None)))
            return
        outer = self._indent_at(parent.start)
        indent = outer + self._indent_unit()
        written = self._newline + indent + self._render_member(key, value, indent)
        if line_end := _LINE_END.match(self.text, at):
            at += len(line_end[0].rstrip("\r\n"))
            self._splice((at, at, written))
        else:
            self._splice((at, closer, written + self._newline + outer))

    def delete(self, path: KeyPath) -> None:
        parent = self._node(path[:-1])
        member = self._member(parent, path)
        assert member is not None
        index = parent.members.index(member)
        comma_before = parent.members[index - 1].comma if index else None
        cuts = self._cuts(member, parent.start if comma_before is None else comma_before)
        if member.comma is None and comma_before is not None:
            cuts.insert(0, (comma_before, comma_before + 1, ""))
        self._splice(*cuts)
        parent = self._node(path[:-1])
        if not self._inside(parent).strip():
            self._splice((parent.start + 1, parent.end - 1, ""))

    def _cuts(self, member: JsonMember, previous: int) -> list[Splice]:
        """A member, its comma, and the space that is only for it. `previous` is the mark before it."""
        start, end = member.start, member.node.end
        distant_comma = []
        if member.comma == self._skip(_SPACES, end):
            end = member.comma + 1
        elif member.comma is not None:
            distant_comma = [(member.comma, member.comma + 1, "")]
        before = self.text[:start].rstrip(" \t")
        above = before.removesuffix("\n").removesuffix("\r")
        closes = _CLOSER.match(self.text, end)
        if above == before:
            takes_lead = self.text[previous] == ","
        else:
            # What follows on this line moves up, so it must not land in a comment.
            comments = re.findall(COMMENT, self.text[previous:start])
            after_comment = any(comment.startswith("//") for comment in comments[-1:])
            takes_lead = bool(_LINE_END.match(self.text, end) or (closes and not after_comment))
        if takes_lead:
            start = len(above)
        elif not closes:
            end = self._skip(_SPACES, end)
        return [(start, end, ""), *distant_comma]

    def _node(self, path: KeyPath) -> JsonNode:
        if not path:
            assert self._top is not None
            return self._top
        member = self._member(self._node(path[:-1]), path)
        assert member is not None
        return member.node

    def _member(self, parent: JsonNode, path: KeyPath) -> JsonMember | None:
        found = [member for member in parent.members if member.key == path[-1]]
        if len(found) > 1:
            fault = f"`{spell(path)}` is given twice, and the second hides the first"
            raise self.refusal(self._line_at(found[1].start), fault)
        return found[0] if found else None

    def _render_member(self, key: str | int, value: Any, indent: str | None) -> str:
        name = "" if isinstance(key, int) else f"{self._render(key, None)}: "
        return name + self._render(value, indent)

    def _render(self, value: Any, indent: str | None) -> str:
        """Spread over lines as formatters do, or on one line if there is no indent to start from."""
        is_object = isinstance(value, dict) and value
        is_deep_list = isinstance(value, list) and any(isinstance(item, dict | list) for item in value)
        if indent is None or not (is_object or is_deep_list):
            return json.dumps(value, ensure_ascii=False)
        inner = indent + self._indent_unit()
        members = value.items() if is_object else enumerate(value)
        lines = ",".join(
            self._newline + inner + self._render_member(key, item, inner) for key, item in members
        )
        opener, closer = "{}" if is_object else "[]"
        return f"{opener}{lines}{self._newline}{indent}{closer}"

    def _inside(self, container: JsonNode) -> str:
        return self.text[container.start + 1 : container.end - 1]

    def _indent_unit(self) -> str:
        starts = (member.start for member in self._node(()).members if self._opens_line(member.start))
        return next(map(self._indent_at, starts), "") or _USUAL_INDENT

    def _indent_at(self, position: int) -> str:
        start = self.text.rfind("\n", 0, position) + 1
        return self.text[start : self._skip(_SPACES, start)]

    def _opens_line(self, position: int) -> bool:
        return self._skip(_SPACES, self.text.rfind("\n", 0, position) + 1) == position

    def _line_at(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def _skip(self, pattern: re.Pattern[str], position: int) -> int:
        found = pattern.match(self.text, position)
        return found.end() if found else position

    def _splice(self, *splices: Splice) -> None:
        """Make changes that are given in the order of the text."""
        text = self.text
        for start, end, replacement in reversed(splices):
            text = text[:start] + replacement + text[end:]
        self._load(text)
