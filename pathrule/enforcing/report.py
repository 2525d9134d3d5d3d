"""What `pathrule enforce` returns. These shapes are the JSON output, so they only ever gain fields."""

from __future__ import annotations

from pydantic import BaseModel

from pathrule.enforcing.directives import State
from pathrule.records.model import Enforcement, Layer
from pathrule.replay.report import RuleReplay


class ListedDirective(BaseModel):
    text: str
    file: str
    line: int
    state: State
    rule: str | None
    lead: str
    """What introduces its list or heads its column, such as "Don't:"."""
    rejected: bool


class ShownDraft(BaseModel):
    """Names a draft in the version that a person has seen."""

    id: str
    layer: Layer
    version: str


class WaitingDraft(ShownDraft):
    """A draft that awaits a person's decision."""

    new: bool
    quote: str
    file: str
    line: int
    paths: list[str]
    exclude: list[str]
    checks: list[dict[str, object]]
    proposed: Enforcement
    """Advisory where it would have blocked a past commit."""
    replay: RuleReplay | None

    def details(self) -> dict[str, str]:
        """What a person is shown besides its words, checks and scope, by label."""
        return {"From": f"{self.file}:{self.line}"}


class FailedDraft(BaseModel):
    text: str
    file: str
    line: int
    faults: list[str]


class EnforceReport(BaseModel):
    dry_run: bool
    directives: list[ListedDirective]
    drafts: list[WaitingDraft]
    failures: list[FailedDraft]
    notices: list[str]
    model_failure: str | None = None
    """Why the model could not be asked about every directive."""
