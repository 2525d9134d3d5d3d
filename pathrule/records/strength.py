"""Whether a change lets through something that a rule stopped."""

from __future__ import annotations

from pathrule.records.model import Record
from pathrule.records.scopes import is_within


def is_binding(record: Record) -> bool:
    """Whether this is a rule that stops calls."""
    return record.type == "rule" and record.status == "stable" and record.enforcement != "advisory"


def weakens(old: Record, new: Record | None) -> str:
    """How the change weakens an `ask` or `strict` rule, as in "it <reason>". Empty if it surely does not."""
    if not is_binding(old):
        return ""
    if new is None:
        return "removes the rule"
    if new.type != "rule":
        return f"turns the rule into a {new.type}"
    if new.status != "stable":
        return f"makes the rule {new.status}"
    if new.enforcement not in (old.enforcement, "strict"):
        return f"lowers enforcement from {old.enforcement} to {new.enforcement}"
    if old.layer not in (new.layer, "personal"):
        return f"takes the rule out of the {old.layer} records"
    reasons = [
        *(f"takes {path} out of the scope" for path in old.paths if not is_within(path, new.paths)),
        *(f"excludes {path}" for path in new.exclude if not is_within(path, old.exclude)),
        *(
            f"drops or loosens a {check.kind} check"
            for check in old.checks
            if not check.is_kept_by([each for each in new.checks if each.kind == check.kind])
            or not check.is_kept_in(old.paths, new.paths)
        ),
    ]
    return reasons[0] if reasons else ""
