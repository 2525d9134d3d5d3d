"""The draft records that an imported record gives rise to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.importing.instructions.section_folders import folder_of
from pathrule.importing.suggestions.prohibitions import prohibitions
from pathrule.records.model import Record

TAG = "suggested"
ProposalKind = Literal["path", "check"]


@dataclass(frozen=True)
class SuggestedDraft:
    kind: ProposalKind
    draft: Record
    reason: str


def wish_of(record: Record) -> tuple[object, ...]:
    """The same for two records that guard, or replace, the same thing."""
    return (
        record.paths,
        tuple((check.main_text, check.triggers) for check in record.checks),
        record.supersedes,
    )


def proposals(record: Record, tree: RepoFiles) -> Iterator[SuggestedDraft]:
    """Text that its own tool gives only on request may hold only for that job, so it gets none."""
    if record.type == "skill" or not record.paths:
        return
    if folder := folder_of(record.body, record.paths, tree):
        # It keeps the sources, so that it follows them once it has replaced the record.
        copy = replace(record, id="", paths=(folder,), status="draft", tags=(TAG,), supersedes=(record.id,))
        yield SuggestedDraft("path", copy, f"{record.id} seems to be about {folder} alone")
    for found in prohibitions(record.body, record.paths, tree):
        rule = Record(
            id="",
            type="rule",
            title=found.title,
            body=found.line,
            layer=record.layer,
            paths=found.paths,
            enforcement="ask" if found.has_exception else "strict",
            checks=found.checks,
            examples=found.examples,
            tags=(TAG,),
            links={"enforces": (record.id,)},
            status="draft",
        )
        yield SuggestedDraft("check", rule, f"a check could enforce this line of {record.id}: {found.line}")
