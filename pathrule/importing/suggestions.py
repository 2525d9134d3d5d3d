"""Suggests a narrower scope for an imported section that is plainly about one folder."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from pathrule.importing.drafts import Draft
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.importing.instructions.section_folders import folder_of
from pathrule.importing.report import Suggestion
from pathrule.importing.saving.plan import ImportPlan
from pathrule.records.model import Record

TAG = "suggested"


def suggest(plan: ImportPlan, written: Iterable[Record], tree: RepoFiles) -> list[Suggestion]:
    """Plan a draft for each of these records that could be narrower.

    Only new text gives rise to any, so a draft that someone removed does not keep coming back.
    """
    known = {(record.paths, record.supersedes) for record in plan.existing}
    drafts = []
    for record in written:
        folder = "" if record.type == "skill" else folder_of(record.body, record.paths, tree)
        if folder and ((folder,), (record.id,)) not in known:
            name = plan.ids.for_title(f"narrow {record.id}", "suggestion")
            # It keeps the sources, so that it follows them once it has replaced the record.
            copy = replace(
                record, id=name, paths=(folder,), status="draft", tags=(TAG,), supersedes=(record.id,)
            )
            drafts.append(Draft(copy))
    return [
        Suggestion(
            id=draft.id,
            kind="path",
            paths=list(draft.paths),
            reason=f"{draft.supersedes[0]} seems to be about {draft.paths[0]} alone",
        )
        for draft in plan.create(drafts)
    ]
