"""Saves suggestions as drafts, once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from pathrule.importing.drafts import Draft
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.importing.report import Suggestion
from pathrule.importing.saving.plan import ImportPlan
from pathrule.importing.suggestions.proposals import SuggestedDraft, proposals, wish_of
from pathrule.records.model import Record


def suggest(plan: ImportPlan, written: Iterable[Record], tree: RepoFiles) -> list[Suggestion]:
    """Plan a draft for each new suggestion from these records.

    Only new text gives rise to any, so a draft that someone removed does not keep coming back.
    """
    known = set(map(wish_of, plan.existing))
    fresh: dict[str, SuggestedDraft] = {}
    for record in written:
        for proposal in proposals(record, tree):
            if (wish := wish_of(proposal.draft)) not in known:
                known.add(wish)
                name = f"narrow {record.id}" if proposal.kind == "path" else proposal.draft.title
                fresh[plan.ids.for_title(name, "suggestion")] = proposal
    saved = plan.create([Draft(replace(proposal.draft, id=name)) for name, proposal in fresh.items()])
    return [
        Suggestion(
            id=draft.id, kind=fresh[draft.id].kind, paths=list(draft.paths), reason=fresh[draft.id].reason
        )
        for draft in saved
    ]
