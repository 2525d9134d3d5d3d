"""Brings the records in line with the instruction files, without undoing anyone's edits."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from pathrule.base.errors import UserError
from pathrule.importing.drafts import Draft
from pathrule.importing.instructions.collecting import Instructions
from pathrule.importing.instructions.naming import longer_name
from pathrule.importing.instructions.patterns import union
from pathrule.importing.saving import tracking
from pathrule.importing.saving.matching import match
from pathrule.importing.saving.plan import ImportPlan, files_of, resources
from pathrule.records.model import Record
from pathrule.records.names import slug
from pathrule.records.provenance import DETAILS, cited_directives

_BOTH_CHANGED = "both it and its source were edited; make them agree, or remove it and import again"
_TEXT_GONE = "its source has this text no more; to keep it in force, set its status to stable"


class Reconciler:
    """Creates, updates and retires records to match the instruction files."""

    def __init__(self, plan: ImportPlan, found: Instructions, is_chosen: Callable[[str], bool]) -> None:
        """Only what has a source that `is_chosen` is touched."""
        self.plan = plan
        self.found = found
        self.is_chosen = is_chosen
        self.written: list[Record] = []
        """The records whose text is new."""

    def run(self) -> None:
        drafts = [draft for draft in map(self._fingerprinted, self.found.drafts) if draft]
        earlier = _followers(self.plan.existing)
        pairs = match([draft.record for draft in drafts], earlier)
        new = []
        for position, draft in enumerate(drafts):
            if not self._is_wanted(draft.record):
                continue
            if position in pairs:
                self._follow(pairs[position], draft)
            else:
                new.append(replace(draft, record=replace(draft.record, id=self._new_id(draft.record))))
        for record in self.plan.create(new):
            self.plan.note_outcome(record, "created")
            self.written.append(record)
        paired = {record.file for record in pairs.values()}
        for record in earlier:
            if record.file not in paired and record.status != "deprecated" and self._is_wanted(record):
                self._retire(record)

    def _fingerprinted(self, draft: Draft) -> Draft | None:
        try:
            return tracking.fingerprinted(draft)
        except UserError as error:
            self.plan.refuse(draft.record, error)
            return None

    def _is_wanted(self, record: Record) -> bool:
        places = {source["resource"] for source in tracking.followed(record)} | tracking.origins(record)
        return any(map(self.is_chosen, places))

    def _new_id(self, record: Record) -> str:
        """A free id for a new record.

        Where the plain one is taken, a skill's folder or a text's opening tells two apart.
        """
        name = record.id
        base = self.found.sources[record.sources[0]["resource"]].found.location.base
        if slug(name) in self.plan.ids and record.type == "skill":
            name = f"{posixpath.basename(base)} {name}"
        elif slug(name) in self.plan.ids:
            name = longer_name(name, record.body)
        return self.plan.ids.for_title(name, record.type)

    def _follow(self, old: Record, draft: Draft) -> None:
        """Update a record from its draft.

        The body, the details and the files each follow the source, unless one changed on both sides.
        """
        if tracking.was_moved(replace(old, sources=_sources(old, draft.record))):
            draft = _with_what_was_moved(old, draft)
        new, before = draft.record, tracking.remembered(old)
        wanted = tracking.remembered(new)
        changed = tracking.differing(before, wanted) if before else set()
        if changed:
            current = tracking.fingerprints(old, files_of(old))
            changed &= tracking.differing(current, wanted)
            if changed & tracking.differing(current, before):
                self.plan.unsaved.update(resources(new))
                return self.plan.note_outcome(old, "conflict", _BOTH_CHANGED)
        result = _with_parts(old, new, changed)
        if not before and not old.paths and not tracking.was_moved(old):
            # It came as a plain note, before a tool loaded its file.
            result = replace(result, paths=new.paths, exclude=new.exclude)
        if result == old and not changed:
            return self.plan.note_outcome(old, "unchanged")
        if self.plan.update(old, result, draft if "files" in changed else None):
            self.plan.note_outcome(
                result, "updated", "its source changed" if changed else "its sources are others now"
            )
            self.written += [result] if "digest" in changed else []
        return None

    def _retire(self, old: Record) -> None:
        """Detach, remove or deprecate a record whose text no source has any more."""
        places = [source["resource"] for source in tracking.followed(old)]
        sources = [self.found.sources[place] for place in places if place in self.found.sources]
        if any(source.unread & {*places, *tracking.origins(old)} for source in sources):
            return
        is_edited = tracking.differing(tracking.fingerprints(old, files_of(old)), tracking.remembered(old))
        if not any((old.layer, place) in self._lines for place in places) or tracking.was_moved(old):
            # Another work tree of the repository may still have a personal file.
            if old.layer == "team" or sources:
                self._detach(old, places, "its source is gone, or has no text for this layer")
        elif is_edited:
            self._detach(old, places, "its source has this text no more, but it was edited here")
        elif self._is_in_other_records(old, places):
            if self.plan.remove(old):
                self.plan.note_outcome(old, "removed", "its text is in other records now")
        else:
            retired = replace(old, status="deprecated", sources=tuple(tracking.followed(old)))
            retired = tracking.fingerprinted(Draft(retired, files_of(old))).record
            if self.plan.update(old, replace(retired, sources=_sources(old, retired))):
                self.plan.note_outcome(retired, "deprecated", _TEXT_GONE)

    def _detach(self, old: Record, places: list[str], reason: str) -> None:
        if self.plan.update(old, tracking.detached(old, places)):
            self.plan.note_outcome(old, "detached", reason)

    def _is_in_other_records(self, old: Record, places: list[str]) -> bool:
        lines = set(filter(None, old.body.split("\n")))
        return (
            old.type != "skill"
            and self.plan.unsaved.isdisjoint(places)
            and any(lines <= self._lines.get((old.layer, place), set()) for place in places)
        )

    @cached_property
    def _lines(self) -> dict[tuple[str, str], set[str]]:
        """The lines that each source gives to each layer."""
        lines: dict[tuple[str, str], set[str]] = {}
        for record in (draft.record for draft in self.found.drafts):
            for place in resources(record):
                lines.setdefault((record.layer, place), set()).update(record.body.split("\n"))
        return lines


def _followers(records: list[Record]) -> list[Record]:
    """The records that follow a source.

    A suggested replacement takes over from its record once it is approved, and no sooner.
    """
    sourced = [record for record in records if record.sources and record.layer != "global"]
    sourced = [record for record in sourced if not cited_directives(record)]
    approved = [record for record in sourced if not (record.status == "draft" and record.supersedes)]
    replaced = {target for record in approved if tracking.followed(record) for target in record.supersedes}
    return [record for record in approved if record.id not in replaced]


def _with_parts(old: Record, new: Record, parts: set[str]) -> Record:
    names = (*(("body",) if "digest" in parts else ()), *(DETAILS if "details" in parts else ()))
    return replace(old, sources=_sources(old, new), **{name: getattr(new, name) for name in names})


def _with_what_was_moved(old: Record, draft: Draft) -> Draft:
    """The draft with the record's own details and paths.

    One of the record's sources was removed by `--move`, so what came from there cannot be read again.
    """
    details = {name: getattr(old, name) for name in DETAILS}
    details["paths"] = union((*old.paths, *draft.record.paths))
    return tracking.fingerprinted(replace(draft, record=replace(draft.record, **details)))


def _sources(old: Record, new: Record) -> tuple[tracking.Source, ...]:
    """The new record's sources, and those old ones that no import follows and whose file is not back."""
    others = [source for source in old.sources if not tracking.is_followed(source)]
    return (*new.sources, *(source for source in others if source["resource"] not in resources(new)))
