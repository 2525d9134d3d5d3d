"""Translates one record into the form that the runtime needs no further work to use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from pathrule.actions.shell.commands import compile_words
from pathrule.base.globs import Pattern, expand_braces, fold, translate
from pathrule.checks.required_literals import analyse
from pathrule.records.model import Check, Record
from pathrule.records.provenance import unedited_sources

_WIKI_LINK = re.compile(r"\[\[([^\[\]|\s][^\[\]|\n]{0,200})(?<! )(?:\|[^\[\]\n]*)?\]\]")
_CODE = re.compile(r"^[ \t]*(```|~~~).*?^[ \t]*\1|`[^`\n]*`", re.MULTILINE | re.DOTALL)
_AS_THEY_ARE = (
    *("id", "type", "title", "description", "layer", "file", "version"),
    *("status", "priority", "enforcement", "tags", "paths", "exclude", "supersedes"),
)


def entry_fields(record: Record, ignores_case: bool) -> dict[str, Any]:
    """The attributes of a `pathrule.cache.record.Entry`."""
    return {name: getattr(record, name) for name in _AS_THEY_ARE} | {
        "patterns": _patterns(record.paths, ignores_case),
        "exclusions": _patterns(record.exclude, ignores_case),
        "checks": tuple(map(_check, record.checks)),
        "guards_files": any(map(_guards_files, record.checks)),
        "written_on": record.generated.at[:10] if record.generated else "",
        "stale_at": datetime.fromisoformat(record.stale_after).timestamp() if record.stale_after else 0.0,
        "has_sources": bool(record.sources),
        "copied_from": unedited_sources(record),
    }


def links(record: Record) -> Iterator[tuple[str, str]]:
    """Each relation and the id that it points to."""
    for relation, targets in (*record.links.items(), ("supersedes", record.supersedes)):
        yield from ((relation, target) for target in targets)
    if "[[" in record.body:
        yield from (("mentions", target) for target in _WIKI_LINK.findall(_CODE.sub("", record.body)))


def _patterns(scopes: tuple[str, ...], ignores_case: bool) -> tuple[Pattern, ...]:
    return tuple(
        dict.fromkeys(pattern for scope in scopes for pattern in translate(fold(scope, ignores_case)))
    )


def _check(check: Check) -> dict[str, Any]:
    compiled: dict[str, Any] = {"kind": check.kind, "pattern": check.pattern}
    match check.kind:
        case "protect":
            compiled["operations"] = check.operations
            compiled["committed_only"] = check.committed_only
            compiled["unless"] = [compile_words(words) for words in check.unless_command]
        case "forbid_text" | "require_text":
            compiled["literal"], compiled["needles"] = analyse(check.pattern)
        case "forbid_command":
            compiled["words"] = compile_words(check.pattern)
        case "forbid_tool":
            compiled["globs"] = [
                glob for part in check.pattern.split("|") for glob in expand_braces(part.strip())
            ]
    return compiled


def _guards_files(check: Check) -> bool:
    return check.kind in ("forbid_text", "require_text") or bool(set(check.operations) - {"read"})
