"""The tools that add, change and remove records."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, ClassVar, Literal

from pydantic import Field

from pathrule.base.errors import UserError
from pathrule.checks.kinds import all_kinds
from pathrule.gates.confinement import refuse_private_reads
from pathrule.operations.reading import show_record
from pathrule.operations.record_inputs import NewRecord, RecordUpdate
from pathrule.operations.writing import create_record, remove_record, update_record
from pathrule.records.model import Enforcement, Layer, Priority, RecordType, Status
from pathrule.records.store import StaleVersion
from pathrule.server.answers import Json, Refusal, only
from pathrule.server.read_tools import record_view
from pathrule.server.tool import CREATES, REPLACES, Objects, Texts, Tool
from pathrule.workspace import Workspace

Example = dict[Literal["command", "tool", "path", "operation", "text", "steps"], str | list[Any]]
Examples = dict[Literal["breaks", "keeps"], list[Example]]

_RESULT_FIELDS = ("id", "version", "action", "file", "layer", "status", "paths", "superseded", "hints")


class _Write(Tool):
    output_schema: ClassVar[Json] = {
        "type": "object",
        "properties": {"id": {"type": "string"}, "version": {"type": "string"}},
        "required": ["id", "version"],
    }


class _Create(_Write):
    effect = CREATES
    creates: ClassVar[RecordType]

    def run(self, workspace: Workspace) -> Json:
        new = NewRecord.of(type=self.creates, **self.model_dump(exclude={"root"}, exclude_unset=True))
        return only(create_record(workspace, new), _RESULT_FIELDS)


class WriteMemory(_Create):
    """Save one lasting fact, decision or pitfall that the code does not show, with the reason. Future agents
    get it when they touch its paths. Not for task progress or secrets."""

    creates = "memory"
    always_loaded = True

    title: str
    body: str
    paths: Texts | None = Field(
        None,
        description="The narrowest files, folders or globs. Default: everywhere. []: found by search only",
    )
    tags: Texts = ()
    priority: Priority | None = None
    supersedes: Texts = Field((), description="Ids that this replaces")
    layer: Layer | None = Field(
        None, description="team (default): in git; personal: this user, here; global: this user, everywhere"
    )


class WriteRule(_Create):
    """Save a standing instruction from the user: what must not happen in its paths, and what to do instead.
    Broken checks warn (advisory, default), ask or deny (strict). Only a person loosens a committed one."""

    creates = "rule"

    title: str
    body: str
    paths: Texts | None = None
    exclude: Texts = ()
    tags: Texts = ()
    priority: Priority | None = None
    enforcement: Enforcement | None = None
    checks: Objects = Field(
        (),
        description=f"Each one of {', '.join(kind.sketch() for kind in all_kinds())}. "
        "words: 'git push --force|-f'",
    )
    examples: Examples = Field(
        {}, description="{breaks:[...],keeps:[...]} of {command}, {path,text} or {steps:[those,{stop:true}]}"
    )
    supersedes: Texts = ()
    layer: Layer | None = None

    def run(self, workspace: Workspace) -> Json:
        _vet_examples(workspace, self.examples)
        return super().run(workspace)


class WriteSkill(_Create):
    """Save the steps of a recurring job. The description says when to use it."""

    creates = "skill"

    title: str
    description: str
    body: str
    paths: Texts | None = None
    files: dict[str, str] = Field({}, description="Supporting files, {path:text}")
    layer: Layer | None = None


class UpdateRecord(_Write):
    """Correct or extend a record, at the version you read. A field that is given replaces the old one; append
    adds to the body, and old_text/new_text replace one passage. to moves it to another layer."""

    effect = REPLACES

    id: str
    expected_version: str
    body: str | None = None
    append: str | None = None
    old_text: str | None = None
    new_text: str | None = None
    title: str | None = None
    description: str | None = None
    paths: Texts | None = None
    exclude: Texts | None = None
    tags: Texts | None = None
    links: Json | None = Field(None, description="{relation:[id]}")
    supersedes: Texts | None = None
    status: Status | None = None
    stale_after: str | None = None
    priority: Priority | None = None
    enforcement: Enforcement | None = None
    checks: Objects | None = None
    examples: Examples | None = None
    files: dict[str, str | None] | None = None
    to: Layer | None = None
    layer: Layer | None = None

    def run(self, workspace: Workspace) -> Json:
        given = self.model_dump(
            exclude={"root", "id", "layer", "to", "old_text", "new_text"}, exclude_unset=True
        )
        if (self.old_text is None) != (self.new_text is None):
            raise UserError("give old_text and new_text together")
        if self.old_text is not None:
            given["passage"] = {"old": self.old_text, "new": self.new_text}
        if self.to:
            given["layer"] = self.to
        if len(given) == 1:
            raise UserError("give something to change, such as body, append or paths; to changes the layer")
        _vet_examples(workspace, self.examples or {})
        with _giving_back_the_current(workspace):
            return only(
                update_record(workspace, self.id, RecordUpdate.of(**given), self.layer), _RESULT_FIELDS
            )


class DeleteRecord(_Write):
    """Remove a record that is wrong or obsolete. The user can restore it."""

    effect = REPLACES

    id: str
    expected_version: str | None = None
    layer: Layer | None = None

    def run(self, workspace: Workspace) -> Json:
        with _giving_back_the_current(workspace):
            return only(remove_record(workspace, self.id, self.layer, self.expected_version), _RESULT_FIELDS)


def _vet_examples(workspace: Workspace, examples: Examples) -> None:
    """Refuse examples that read private files, since a failing example's error quotes its command."""
    for example in chain.from_iterable(examples.values()):
        refuse_private_reads(workspace, str(example.get("command", "")))


@contextmanager
def _giving_back_the_current(workspace: Workspace) -> Iterator[None]:
    try:
        yield
    except StaleVersion as stale:
        current = show_record(workspace, stale.current.id, stale.current.layer)
        raise Refusal(str(stale), record_view(current)) from None
