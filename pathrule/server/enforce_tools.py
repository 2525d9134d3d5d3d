"""The tool with which an agent drafts rules for what the team wrote."""

from __future__ import annotations

from pydantic import Field

from pathrule.base.errors import UserError
from pathrule.enforcing.asking.facts import Facts
from pathrule.enforcing.asking.question import described, guide
from pathrule.enforcing.directives import list_directives
from pathrule.enforcing.proving import KEYS, Candidate, prove, save_drafts
from pathrule.server.answers import BUDGET, Json, as_text, compact, page
from pathrule.server.tool import CREATES, Tool
from pathrule.workspace import Workspace

_PAGE = 40
_HITS = 10


class DraftRule(Tool):
    """Without a directive: the written rules that have no check, and how to draft one.
    With one: try and replay a rule. save keeps it as a draft, which only a person approves."""

    effect = CREATES
    local_only = True

    directive: str = ""
    rule: Json = Field({}, description=f"{{{','.join(KEYS)}}}")
    save: bool = False
    offset: int = Field(default=0, ge=0)

    def run(self, workspace: Workspace) -> Json:
        if not (self.directive or self.rule):
            return self._listing(workspace)
        directives = {each.key: each for each in list_directives(workspace).directives}
        if (directive := directives.get(self.directive)) is None:
            raise UserError(
                f"there is no directive '{self.directive[:80]}'; call this without one to list them"
            )
        if not directive.is_open:
            why = f"has the rule {directive.rule}" if directive.rule else "is to stay prose"
            raise UserError(f"the directive at {directive.file}:{directive.line} {why}")
        (proof,) = prove(workspace, [Candidate(directive, self.rule)])
        if self.save and proof.draft:
            (proof,) = save_drafts(workspace, [proof])
        if not (proof.draft and proof.replay):
            raise UserError(f"the rule fails, and is not saved: {'; '.join(proof.faults)}")
        return {
            **({"id": proof.draft.id, "status": proof.draft.status} if self.save else {"saved": False}),
            "enforcement": proof.draft.enforcement,
            **proof.replay.model_dump(include={"commits", "existing"}),
            "hits": [compact(hit, "ran", "at") for hit in proof.replay.hits[:_HITS]],
        }

    def _listing(self, workspace: Workspace) -> Json:
        inventory = list_directives(workspace)
        facts = Facts(inventory.tree)
        # Offsets count all directives, so that saving a draft moves no page.
        end = self.offset + _PAGE
        items = (
            {"directive": each.key, "at": f"{each.file}:{each.line}", **described(facts, each)}
            if each.is_open
            else {"at": f"{each.file}:{each.line}", "state": each.state if each.rule else "left as prose"}
            for each in inventory.directives[self.offset : end]
        )
        opening = {} if self.offset else {"guide": guide()}
        room = BUDGET - len(as_text(opening))
        return opening | page(
            "directives", items, self.offset, more=end < len(inventory.directives), room=room
        )
