"""Translates one record into the form in which the cache holds it, ready for a hook to use."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from pathrule.actions.action import WRITES
from pathrule.base.globs import Pattern, cue, fold, literal_prefix, translate
from pathrule.checks.subjects import MOMENTS
from pathrule.records.model import Record
from pathrule.records.provenance import followed_files, moved_from, unedited_sources

_AS_THEY_ARE = (
    *("id", "type", "title", "description", "layer", "file", "version"),
    *("status", "priority", "enforcement", "tags", "paths", "exclude", "supersedes"),
)


def cached_fields(record: Record, ignores_case: bool) -> dict[str, Any]:
    """Return the attributes of a record's `CachedRecord`."""
    triggers = frozenset(each for check in record.checks for each in check.triggers)
    patterns, exclusions = _patterns(record.paths, ignores_case), _patterns(record.exclude, ignores_case)
    selective = [*(each for each in patterns if each != literal_prefix(each)), *exclusions]
    return {name: getattr(record, name) for name in _AS_THEY_ARE} | {
        "patterns": patterns,
        "pattern_cues": tuple(map(cue, patterns)),
        "exclusions": exclusions,
        "selective_patterns": tuple((cue(each[:-1]), each) for each in selective),
        "packed_checks": tuple(
            (check.kind, check.triggers, check.cues, check.pack()) for check in record.checks
        ),
        "triggers": triggers,
        "path_triggers": frozenset(
            each for check in record.checks if not check.reads_text for each in check.triggers
        ),
        "guards_files": not triggers.isdisjoint((*WRITES, *MOMENTS)),
        "written_on": record.generated.at[:10] if record.generated else "",
        "stale_at": datetime.fromisoformat(record.stale_after).timestamp() if record.stale_after else 0.0,
        "has_sources": bool(record.sources),
        "copied_from": unedited_sources(record),
        "follows": followed_files(record),
        "moved_from": moved_from(record),
    }


def _patterns(scopes: tuple[str, ...], ignores_case: bool) -> tuple[Pattern, ...]:
    return tuple(
        dict.fromkeys(pattern for scope in scopes for pattern in translate(fold(scope, ignores_case)))
    )
