"""The links between records: those of a header, and the `[[links]]` in a Markdown body."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from pathrule.records.model import Record

_CODE = r"^[ \t]*(?P<fence>```|~~~)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]+`"
_CODE_ALONE = re.compile(_CODE, re.MULTILINE)
_CODE_OR_LINK = re.compile(
    rf"{_CODE}|(?P<embed>!)?\[\[(?P<target>[^\[\]|\n]{{1,200}})(?:\|(?P<label>[^\[\]\n]{{0,200}}))?\]\]",
    re.MULTILINE,
)


def links(record: Record) -> Iterator[tuple[str, str]]:
    """Yield each of a record's links as its relation and its target. Those in the body are `mentions`."""
    for relation, targets in (*record.links.items(), ("supersedes", record.supersedes)):
        yield from ((relation, target) for target in targets)
    for found in _CODE_OR_LINK.finditer(record.body) if "[[" in record.body else ():
        # With spaces inside the brackets, it is a shell's test.
        if (target := found["target"]) and target == target.strip():
            yield "mentions", target


def prose(body: str) -> str:
    """The body without its code."""
    return _CODE_ALONE.sub("", body)


def relink(body: str, id_of: Callable[[str], str | None]) -> str:
    """Point each link at the id of its target, and let it read as before. Unknown targets stay."""

    def rewritten(found: re.Match[str]) -> str:
        typed = "" if found["embed"] else found["target"] or ""
        record_id = id_of(page_name(typed)) if page_name(typed) else None
        return found[0] if record_id in (None, typed) else f"[[{record_id}|{found['label'] or typed}]]"

    return _CODE_OR_LINK.sub(rewritten, body) if "[[" in body else body


def page_name(target: str) -> str:
    """Without the heading that a link may point to. `C#` has none."""
    return (
        re.split(r"#(?=\w|\^)", target, maxsplit=1)[0].strip().removeprefix("memory://").removesuffix(".md")
    )
