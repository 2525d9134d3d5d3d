"""A `pathrule-allow` comment that spares nothing, and a waiver that is in force."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from pathrule.base.text import ALLOW
from pathrule.operations.exceptions import list_exceptions, list_waivers
from pathrule.review.inspection import Inspection
from pathrule.review.item import ReviewItem


def find_idle(inspection: Inspection) -> Iterator[ReviewItem]:
    found = list_exceptions(inspection.workspace)
    inspection.notices += found.notices
    rules = {entry.id.casefold(): entry for entry in inspection.entries if entry.type == "rule"}
    for each in (each for each in found.lines if each.is_idle):
        comment = f"The {ALLOW} comment at {each.path}:{each.line}"
        if not (rule := rules.get(each.rule.casefold())):
            inspection.notices.append(f"{comment} names {each.rule[:80]}, which is no rule.")
        elif rule.status != "draft":
            yield ReviewItem(
                "idle-exception",
                (rule,),
                (each.path, each.reason),
                evidence=f"{comment} {'spares nothing' if each.reason else 'gives no reason, so is void'}.",
                fix="Remove it, or put it on the matching line or the one above, with a reason.",
            )


def find_waivers(inspection: Inspection) -> Iterator[ReviewItem]:
    rules = {entry.id: entry for entry in inspection.in_force}
    for waiver in list_waivers(inspection.workspace).waivers:
        if rule := rules.get(waiver.rule):
            yield ReviewItem(
                "waived",
                (rule,),
                (waiver.path, waiver.until.isoformat()),
                evidence=f"Rule {waiver} (by {waiver.by}).",
                fix=f"Wait, or run `pathrule waive --end {shlex.quote(rule.id)}`.",
            )
