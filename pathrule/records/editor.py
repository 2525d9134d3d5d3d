"""Changes a record's text in place. Lines that say nothing about the change stay as they were typed."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pathrule.records.checks import CHECK_KEYS, is_from_later_version, read_checks, remarks_in
from pathrule.records.extra import plain_value
from pathrule.records.header import emitter
from pathrule.records.header.document import Document, read_header, split
from pathrule.records.header.fields import Faults, as_list
from pathrule.records.header.repair import KEY, split_comment
from pathrule.records.header.values import Fields
from pathrule.records.keys import KEYS, our_fields
from pathrule.records.layout import RecordFile
from pathrule.records.model import Record
from pathrule.records.reader import default_title, parse_record
from pathrule.records.render import as_metadata, header_values

_ENTRY = re.compile(rf"\s*({KEY}):")
_BLOCK_SCALAR = re.compile(r"[:-]\s+[|>][+\d-]{0,2}\s*$")


def edit(text: str, old: Record, new: Record) -> str:
    """Return `text`, which reads as `old`, changed to say `new`. The caller checks that it reads so."""
    document = split(text)
    before, after = header_values(old), header_values(new)
    changed = [key for key in {**after, **before} if before.get(key) != after.get(key)]
    if "checks" in changed:
        after["checks"] = _with_unread(document, after.get("checks", [])) or None
    lines = document.header.split("\n")[:-1]
    is_skill = new.type == "skill"
    if not document.opening:
        lines = emitter.entry("name", new.id) if is_skill else []
        changed = list(dict.fromkeys([*([] if is_skill else ["type", "title"]), *changed]))
    elif default_title(old.body, old.id) == old.title != default_title(new.body, new.id):
        changed = list(dict.fromkeys(["title", *changed]))
    header = _Mapping(lines, _spelled_fields(document))
    for key in changed:
        _set_field(header, key, after.get(key), is_skill)
    body = document.body
    if new.body != old.body:
        blank_lines = body[: len(body) - len(body.lstrip("\n"))] if old.body else ""
        body = f"{blank_lines}{new.body}\n" if new.body else ""
    closing = (document.closing or "---").rstrip("\n") + "\n"
    return (document.opening or "---\n") + "".join(f"{line}\n" for line in header.lines()) + closing + body


def _with_unread(document: Document, checks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Add to the checks what the document holds and a record does not: remarks, and later versions' checks.

    A remark stays with its check or, if that has gone, passes to a new one of the same kind.
    """
    items = as_list(our_fields(document, "rule", Faults("")).get("checks"))
    read = [[check.render() for check in read_checks(item, "", Faults(""))] for item in items]
    unclaimed = [at for at, check in enumerate(checks) if not any(check in each for each in read)]
    result = list(checks)
    for item, own in zip(items, read, strict=True):
        heirs = [at for at, check in enumerate(checks) if check in own]
        heirs += [at for at in unclaimed if own and next(iter(own[0])) in checks[at]]
        if is_from_later_version(item):
            result.append(plain_value(item))
        elif heirs:
            result[heirs[0]] = result[heirs[0]] | {
                key: plain_value(each) for key, each in remarks_in(item).items()
            }
            unclaimed = [at for at in unclaimed if at != heirs[0]]
    return result


def _spelled_fields(document: Document) -> set[str | None]:
    """Return the fields that the header has under their exact key. Look-alike keys are someone else's."""
    header = read_header(document)
    metadata = header.find("metadata")
    return set(map(KEYS.exact, [*header, *(metadata if isinstance(metadata, Fields) else ())]))


def _set_field(header: _Mapping, key: str, value: object, is_skill: bool) -> None:
    """Set a field where it stands. A new one goes to the top level or, in a skill, under `metadata`."""
    holder = next(iter(header.find("metadata")), None)
    metadata = _Mapping(_as_block(holder)[1:] if holder else [], header.spelled, header.indent + "  ")
    at_top = bool(header.find(key)) or key == "description" or not (is_skill or metadata.find(key))
    if metadata.find(key) or (not at_top and value is not None):
        name, text = (key, None) if at_top or value is None else as_metadata(key, value)
        metadata.set(key, name, text)
        if holder:
            holder.lines = [_as_block(holder)[0], *metadata.lines()]
        else:
            header.chunks.append(_Chunk([], [f"{header.indent}metadata:", *metadata.lines()]))
    if at_top:
        header.set(key, key, value)


@dataclass
class _Chunk:
    """One entry of a mapping or item of a list."""

    above: list[str]
    """Comments and blank lines."""
    lines: list[str]


class _Mapping:
    def __init__(self, lines: list[str], spelled: set[str | None], indent: str = "") -> None:
        self.spelled = spelled
        self.indent = next((_indent(line) for line in lines if not _is_remark(line)), indent)
        self.chunks, self.below = _chunks(lines, self.indent, lambda line: bool(_ENTRY.match(line)))

    def lines(self) -> list[str]:
        return [line for chunk in self.chunks for line in chunk.above + chunk.lines] + self.below

    def find(self, field: str) -> list[_Chunk]:
        return [chunk for chunk in self.chunks if _field(chunk, guess=field not in self.spelled) == field]

    def set(self, field: str, key: str, value: object) -> None:
        """Write a field under this key. None removes it."""
        found = self.find(field)
        if value is not None and found:
            first = found.pop(0)
            first.lines = _rewritten(first, key, value, self.indent)
        elif value is not None:
            self.chunks.append(_Chunk([], emitter.indented(emitter.entry(key, value), self.indent)))
        for chunk in found:
            chunk.above, chunk.lines = chunk.above + emitter.indented(_comments(chunk.lines), self.indent), []


def _chunks(lines: list[str], indent: str, starts: Callable[[str], bool]) -> tuple[list[_Chunk], list[str]]:
    """The chunks that start at this indentation, and the remarks after the last."""
    chunks: list[_Chunk] = []
    remarks: list[str] = []
    for line in lines:
        is_inner = len(_indent(line)) > len(indent) and bool(chunks and line.strip())
        if _is_remark(line) and not is_inner:
            remarks.append(line)
            continue
        if not chunks or (not is_inner and starts(line)):
            chunks.append(_Chunk(remarks, [line]))
        else:
            chunks[-1].lines += [*remarks, line]
        remarks = []
    return chunks, remarks


def _rewritten(chunk: _Chunk, key: str, value: object, indent: str) -> list[str]:
    head, *rest = chunk.lines
    content, comment = split_comment(head)
    first_item = next((line for line in rest if not _is_remark(line)), "")
    if isinstance(value, list) and value and content.endswith(":") and first_item.lstrip().startswith("- "):
        return [f"{indent}{key}:{comment}", *_items(rest, _indent(first_item), key, value)]
    chunk.above += emitter.indented(_comments([content, *rest]), indent)
    first, *others = emitter.indented(emitter.entry(key, value), indent)
    return [first + comment, *others]


def _items(lines: list[str], indent: str, key: str, values: list[object]) -> list[str]:
    """Return the lines of a list of one item a line. Items that stay keep their spelling and comments."""
    chunks, below = _chunks(lines, indent, lambda line: line.lstrip().startswith("-"))
    unused = [(_meaning(key, chunk), chunk) for chunk in chunks]
    result = []
    for value in values:
        if kept := next((pair for pair in unused if pair[0] == [value]), None):
            unused.remove(kept)
            result += kept[1].above + kept[1].lines
        else:
            result += emitter.indented(emitter.item(emitter.unambiguous(key, value)), indent)
    orphans = [comment for _, chunk in unused for comment in _comments(chunk.above + chunk.lines)]
    return result + emitter.indented(orphans, indent) + below


def _meaning(key: str, item: _Chunk) -> object:
    text = "\n".join(["---", f"{key}:", *item.lines, "---"])
    record, _ = parse_record(text.encode(), RecordFile("", "", "rule", "team"))
    if record and key == "checks":
        return _with_unread(split(text), header_values(record).get(key, []))
    return record and header_values(record).get(key)


def _as_block(holder: _Chunk) -> list[str]:
    """`metadata` with one key a line, also where it was written in braces."""
    content, comment = split_comment(holder.lines[0])
    if content.endswith(":") and not "".join(holder.lines[1:]).lstrip().startswith("{"):
        return holder.lines
    values = read_header(Document("", "\n".join(holder.lines) + "\n", "", "")).find("metadata")
    inner = (
        emitter.entries({str(key): each for key, each in values.items()})
        if isinstance(values, Fields)
        else []
    )
    return emitter.indented([f"metadata:{comment}", *emitter.indented(inner, "  ")], _indent(content))


def _field(chunk: _Chunk, guess: bool) -> str | None:
    found = _ENTRY.match(chunk.lines[0]) if chunk.lines else None
    key = found[1].strip("\"'") if found else ""
    if CHECK_KEYS.exact(key):
        return "checks"
    return KEYS.meant(key) if guess else KEYS.exact(key)


def _comments(lines: list[str]) -> list[str]:
    """Return the comments in these lines, up to any block of text, where a `#` is no comment."""
    comments = []
    for line in lines:
        content, comment = ("", line) if _is_remark(line) else split_comment(line)
        comments.append(comment.strip())
        if _BLOCK_SCALAR.search(content):
            break
    return list(filter(None, comments))


def _is_remark(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
