"""A rule that was made from a written sentence, which has since changed or gone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial

from pathrule.cache.record import CachedRecord
from pathrule.enforcing.directives import Directive, list_directives
from pathrule.enforcing.proving import citing
from pathrule.records.model import Record
from pathrule.records.provenance import cited_directives, unedited_sources
from pathrule.review.inspection import Inspection
from pathrule.review.item import DEPRECATE, ReviewItem, revising

_ALIKE = 0.6


def find(inspection: Inspection) -> Iterator[ReviewItem]:
    entries = {each.file: each for each in inspection.entries if each.has_sources and each.packed_checks}
    if not entries:
        return
    inventory = list_directives(inspection.workspace)
    unread = {note.file for note in inventory.notes}
    by_key = {each.key: each for each in inventory.directives}
    for rule in inventory.records:
        if rule.file not in entries or rule.status == "deprecated" or not cited_directives(rule):
            continue
        present = [by_key[key] for key in cited_directives(rule) if key in by_key]
        files = {source["resource"] for source in rule.sources}
        if (
            present
            and unedited_sources(rule)
            and all(each.quote.split() != rule.body.split() for each in present)
        ):
            yield _changed(entries[rule.file], present[0])
        elif not present and files & unread:
            inspection.notices.append(
                f"The sentence of {rule.id} was not looked for: its file cannot be read."
            )
        elif not present:
            others = [each for each in inventory.directives if each.file in files]
            successor = _most_like(rule, others)
            yield (
                _changed(entries[rule.file], successor)
                if successor
                else _gone(entries[rule.file], min(files))
            )


def _most_like(rule: Record, directives: Sequence[Directive]) -> Directive | None:
    by_quote = {each.quote: each for each in directives}
    return next((by_quote[quote] for quote in get_close_matches(rule.body, by_quote, 1, _ALIKE)), None)


def _changed(entry: CachedRecord, directive: Directive) -> ReviewItem:
    words = " ".join(directive.quote.split())
    return ReviewItem(
        "sentence-changed",
        (entry,),
        (directive.key, words),
        evidence=f"Its sentence has changed. {directive.file}:{directive.line} now says: {words}",
        fix="Cite the new words. The checks stay as they are, so see that they still fit.",
        apply=revising(partial(citing, directive=directive), verifies=True),
    )


def _gone(entry: CachedRecord, file: str) -> ReviewItem:
    evidence = f"Its sentence is no longer in {file}."
    return ReviewItem("sentence-changed", (entry,), (file,), evidence, "Deprecate the rule.", DEPRECATE)
