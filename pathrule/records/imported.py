"""How a record remembers the instruction files that it was imported from."""

from __future__ import annotations

from pathrule.base.stdlib import short_hash
from pathrule.records.model import Record


def text_digest(text: str) -> str:
    return short_hash(text.encode("utf-8", "replace"))


def unedited_sources(record: Record) -> tuple[str, ...]:
    """The sources whose `digest` shows that the record's body is still as it was imported.

    Where a source only imports or links to the text, the file that holds it (`origin`) is listed too.
    """
    digest = text_digest(record.body) if record.sources else ""
    unedited = (source for source in record.sources if source.get("digest") == digest)
    return tuple(
        dict.fromkeys(each[key] for each in unedited for key in ("resource", "origin") if key in each)
    )
