"""Whether a change lets through something that a rule stopped."""

from __future__ import annotations

from collections.abc import Iterator

from pathrule.records.model import Record
from pathrule.records.scopes import is_within


def is_binding(record: Record) -> bool:
    """Whether this is a rule that stops calls."""
    return record.type == "rule" and record.status == "stable" and record.enforcement != "advisory"


def weakens(old: Record, new: Record | None) -> str:
    """How the change weakens an `ask` or `strict` rule, as in "it <reason>". Empty if it surely does not."""
    return next(weakenings(old, new), "")


def weakenings(old: Record, new: Record | None) -> Iterator[str]:
    """Yield each way in which the change weakens an `ask` or `strict` rule, the gravest first."""
    if not is_binding(old):
        return
    if new is None or new.type != "rule":
        yield f"turns the rule into a {new.type}" if new else "removes the rule"
        return
    if new.status != "stable":
        yield f"makes the rule {new.status}"
    if new.enforcement not in (old.enforcement, "strict"):
        yield f"lowers enforcement from {old.enforcement} to {new.enforcement}"
    if old.layer not in (new.layer, "personal"):
        yield f"takes the rule out of the {old.layer} records"
    yield from (f"takes {path} out of the scope" for path in old.paths if not is_within(path, new.paths))
    yield from (f"excludes {path}" for path in new.exclude if not is_within(path, old.exclude))
    for check in old.checks:
        is_kept = check.is_kept_by([each for each in new.checks if each.kind == check.kind])
        if not (is_kept and check.is_kept_in(old.paths, new.paths)):
            yield f"drops or loosens a {check.kind} check"
