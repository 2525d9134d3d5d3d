"""The drafts that an imported record gives rise to, each of which is saved only once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from pathrule.importing.drafts import Draft
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.importing.instructions.section_folders import folder_of
from pathrule.importing.report import ProposalKind, Suggestion
from pathrule.importing.saving.plan import ImportPlan
from pathrule.importing.suggestions.prohibitions import prohibitions
from pathrule.records.model import Record

TAG = "suggested"


@dataclass(frozen=True)
class SuggestedDraft:
    kind: ProposalKind
    draft: Record
    reason: str


def purpose_of(record: Record) -> tuple[object, ...]:
    """A key that is the same for two records that guard, or replace, the same thing."""
    return (
        record.paths,
        tuple((check.main_text, check.triggers) for check in record.checks),
        record.supersedes,
    )


def proposals(record: Record, tree: RepoFiles) -> Iterator[SuggestedDraft]:
    """The suggestions for one record.

    Text that its own tool gives only on request may hold only for that job, so it gets none.
    """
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


def suggest(plan: ImportPlan, written: Iterable[Record], tree: RepoFiles) -> list[Suggestion]:
    """Plan a draft for each new suggestion from these records.

    Only new text gives rise to any, so a draft that someone removed does not keep coming back.
    """
    known = set(map(purpose_of, plan.existing))
    fresh: dict[str, SuggestedDraft] = {}
    for record in written:
        for proposal in proposals(record, tree):
            if (purpose := purpose_of(proposal.draft)) not in known:
                known.add(purpose)
                name = f"narrow {record.id}" if proposal.kind == "path" else proposal.draft.title
                fresh[plan.ids.for_title(name, "suggestion")] = proposal
    saved = plan.create([Draft(replace(proposal.draft, id=name)) for name, proposal in fresh.items()])
    return [
        Suggestion(
            id=draft.id, kind=fresh[draft.id].kind, paths=list(draft.paths), reason=fresh[draft.id].reason
        )
        for draft in saved
    ]
