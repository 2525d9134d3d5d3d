"""The fields that say where a record came from and how it relates to others."""

from __future__ import annotations

from dataclasses import replace

from pathrule.base.stdlib import short_hash
from pathrule.records.header.fields import as_list, as_text, as_words
from pathrule.records.header.values import Fields, HeaderError, Value
from pathrule.records.model import Record, Signoff

DEFAULT_RELATION = "related"
DETAILS = ("title", "description", "paths", "exclude", "status")
"""The fields beside the body that an import keeps in step with an instruction file."""


def read_ids(value: Value | None, name: str) -> tuple[str, ...]:
    ids = (word.strip("[]") if word[0] + word[-1] == "[]" else word for word in as_words(value, name))
    return tuple(dict.fromkeys(map(str, ids)))


def read_links(value: Value | None) -> dict[str, tuple[str, ...]]:
    """Return the ids in `links` by relation. Ids without one are `related`."""
    links: dict[str, tuple[str, ...]] = {}
    for item in as_list(value):
        if isinstance(item, Fields) and item.repeats:
            raise HeaderError(item.repeats[0].line, f"`{item.repeats[0]}` is given twice", "Keep one")
        for relation, targets in item.items() if isinstance(item, Fields) else [(DEFAULT_RELATION, item)]:
            if ids := read_ids(targets, "links"):
                links[str(relation)] = links.get(relation, ()) + ids
    return links


def read_signoffs(value: Value | None, name: str) -> tuple[Signoff, ...]:
    signoffs = []
    for item in as_list(value):
        by, at = (item.find("by"), item.find("at")) if isinstance(item, Fields) else (item, None)
        if not as_text(by, name):
            raise HeaderError(item.line, f"`{name}` does not say by whom", "Write {by: NAME, at: TIME}")
        signoffs.append(Signoff(as_text(by, name), as_text(at, name)))
    return tuple(signoffs)


def read_sources(value: Value | None) -> tuple[dict[str, str], ...]:
    """Return the entries of `sources`. Details that are not text stay in the file only."""
    sources = []
    for item in as_list(value):
        details = item.items() if isinstance(item, Fields) else [("resource", item)]
        source = {str(key): str(text) for key, text in details if isinstance(text, str)}
        if not source.get("resource"):
            raise HeaderError(item.line, "a source has no `resource`", "Write {resource: PATH_OR_URL}")
        sources.append(source)
    return tuple(sources)


def text_digest(text: str) -> str:
    return short_hash(text.encode("utf-8", "replace"))


def cited_directives(record: Record) -> tuple[str, ...]:
    """The keys of the written directives that a rule was made from."""
    return tuple(dict.fromkeys(source["directive"] for source in record.sources if "directive" in source))


def details_digest(record: Record) -> str:
    return text_digest(ascii([getattr(record, name) for name in DETAILS]))


def followed_files(record: Record) -> tuple[str, ...]:
    """Return the instruction files that hold the record's text, and that it follows.

    One that an import retired and a person put back in force follows none.
    """
    sources = [each for each in record.sources if "details" in each and record.layer != "global"]
    if sources and record.status == "stable":
        retired = details_digest(replace(record, status="deprecated"))
        sources = [each for each in sources if each["details"] != retired]
    return tuple(dict.fromkeys(each.get("origin", each["resource"]) for each in sources))


def moved_from(record: Record) -> tuple[str, int]:
    """Return the file that an import has removed, with the record's place in it, or ("", 0)."""
    places = ((each["resource"], each.get("order", "")) for each in record.sources)
    return next(
        ((file, int(order)) for file, order in places if order.isdecimal() and len(order) < 9), ("", 0)
    )


def unedited_sources(record: Record) -> tuple[str, ...]:
    """The sources whose `digest` shows that the record's body is still as it was imported.

    Where a source only imports or links to the text, the file that holds it (`origin`) is listed too.
    """
    digest = text_digest(record.body) if record.sources else ""
    unedited = (source for source in record.sources if source.get("digest") == digest)
    return tuple(
        dict.fromkeys(each[key] for each in unedited for key in ("resource", "origin") if key in each)
    )
