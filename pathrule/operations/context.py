"""What applies at a path or to a prompt: in full and explained, or as the text that a hook would push."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from pathrule.activity.checkpoints import read_checkpoint
from pathrule.activity.events import Mention
from pathrule.activity.recording import log_delivery
from pathrule.base.errors import UserError
from pathrule.base.globs import Parts, covers, fold, translate
from pathrule.base.wording import MARK, joined, one_line
from pathrule.cache.reader import Cache
from pathrule.cache.record import CachedRecord
from pathrule.cache.trees import RepoPath, WorkTrees
from pathrule.delivery import prompt as prompts
from pathrule.delivery.context import ContextBuilder, Offer, in_order, offers_at
from pathrule.delivery.session import Session
from pathrule.delivery.start import say_map
from pathrule.operations.history.past import PastRecords
from pathrule.operations.history.timeline import Authorship
from pathrule.operations.reading import faults_in
from pathrule.operations.search import with_meaning
from pathrule.search.rank import LIKELY, SURE
from pathrule.workspace import ALL_LAYERS, Workspace

MOST_PATHS = 1000


class ApplyingRecord(BaseModel):
    id: str
    type: str
    title: str
    description: str
    layer: str
    priority: str
    enforcement: str
    """Of a rule."""
    paths: list[str]
    version: str
    form: Literal["full", "title"]
    """How a hook gives it, budget allowing. A skill's description stands for its body."""
    why: str
    body: str
    last_change: Authorship | None = None
    """In a context of the past: the commit that had last changed the record."""


class NearMiss(BaseModel):
    id: str
    title: str
    why: str


class Context(BaseModel):
    paths: list[str]
    records: list[ApplyingRecord]
    """In the order of delivery."""
    near_misses: list[NearMiss]
    characters: int
    """What a hook's first answer holds of them, within its budget."""
    notices: list[str]
    as_of: Authorship | None = None
    """The commit whose records these are, in a context of the past."""


class PushedRecord(BaseModel):
    id: str
    version: str
    form: str
    size: int


class PushedContext(BaseModel):
    text: str
    records: list[PushedRecord]
    notices: list[str]


def explain_context(
    workspace: Workspace, paths: Sequence[str], prompt: str = "", *, at: str | None = None
) -> Context:
    """Every record that applies, without a budget. With neither paths nor a prompt, in the current folder.

    `at` is a revision or a date: the answer then comes from the team's records as git had them.
    """
    paths = paths or ([] if prompt else ["."])
    if at is None:
        return _explained(_View(workspace, paths, workspace.cache()), prompt)
    past = PastRecords(workspace.root, at)
    team = Workspace(workspace.root, workspace.cwd, None, ("team",))
    context = _explained(_View(team, paths, past.cache), prompt)
    for record in context.records:
        record.last_change = past.last_change(record.id, record.version)
    context.as_of = Authorship.of(past.commit)
    return context


def _explained(view: _View, prompt: str) -> Context:
    records: dict[tuple[str, str], ApplyingRecord] = {}
    misses = [miss for place in view.places for miss in _not_applying(place) if view.shows(miss[0])]
    mentioned = prompts.mention_offers(prompt, view.cwd, view.trees, Session()) if prompt else []
    for offer in in_order(view.visible(offers_at(view.places, "path") + mentioned)):
        places = [place for place in view.places if offer.entry.covers(place.parts)]
        why = _scope_reason(offer.entry, places[0]) if places else "the prompt names a path in its scope"
        records[offer.entry.key] = _applying(offer.entry, "full", why)
    for hit in prompts.hits(prompt, view.cwd, Session()) if prompt else []:
        for entry in filter(view.shows, view.cache.by_number([hit.number])):
            if hit.confidence in (SURE, LIKELY):
                records.setdefault(
                    entry.key, _applying(entry, "full" if hit.confidence == SURE else "title", hit.why())
                )
            else:
                misses.append((entry, hit.why()))
    for skill in filter(view.shows, prompts.skills_named(prompt, view.cache)):
        records[skill.key] = _applying(skill, "full", "the prompt names it")
    near = {entry.key: NearMiss(id=entry.id, title=entry.title, why=why) for entry, why in misses}
    return Context(
        paths=[place.path or "." for place in view.places],
        records=list(records.values()),
        near_misses=[miss for key, miss in near.items() if key not in records],
        characters=len(_pushed(view, prompt, by_meaning=False).text),
        notices=view.cache.problems,
    )


def pushed_context(
    workspace: Workspace, paths: Sequence[str], prompt: str = "", *, by_meaning: bool = True
) -> PushedContext:
    """What hooks would push to a new context, for a client without them. With no arguments: at its start."""
    return _pushed(_View(workspace, paths, workspace.cache()), prompt, by_meaning=by_meaning)


class _View:
    """The paths asked about, and the records that this workspace may show."""

    def __init__(self, workspace: Workspace, paths: Sequence[str], cache: Cache) -> None:
        if len(paths) > MOST_PATHS:
            raise UserError(f"give at most {MOST_PATHS:,} paths at a time")
        self.layers = workspace.layers
        self.cache = cache
        self.trees = WorkTrees.of(self.cache)
        self.cwd = self.trees.locate_cwd(workspace.cwd) or RepoPath(self.trees.at(workspace.root), "")
        self.places = [place for path in paths for place in self._located(workspace, path)]

    def shows(self, entry: CachedRecord) -> bool:
        return entry.layer in self.layers

    def visible(self, offers: list[Offer]) -> list[Offer]:
        return [offer for offer in offers if self.shows(offer.entry)]

    def _located(self, workspace: Workspace, path: str) -> list[RepoPath]:
        typed = path.replace("\\", "/")
        places = self.trees.locate(os.path.join(workspace.cwd, typed))
        places = places or self.trees.locate(os.path.join(workspace.root, workspace.scope(path)))
        if not places:
            raise UserError(f"'{path}' is in another work tree than {workspace.root}; ask there")
        return places


def _pushed(view: _View, prompt: str, *, by_meaning: bool) -> PushedContext:
    builder = ContextBuilder(Session(), hidden=lambda entry: not view.shows(entry))
    budgets, notice = view.cache.budgets, ""
    if view.places:
        builder.add(offers_at(view.places, "path"), budgets["tool"])
    elif not prompt:
        if view.layers == ALL_LAYERS:  # The map counts personal records too.
            say_map(view.cache, builder)
        builder.add(offers_at([view.cwd], "start"), budgets["session"])
    if prompt:
        builder.session.touch(view.places)
        found = prompts.hits(prompt, view.cwd, builder.session)
        if by_meaning:
            found, notice = with_meaning(view.cache, prompt, found, view.layers)
        prompts.deliver_prompt(prompt, found, view.cwd, view.trees, builder)
    arrived = [
        PushedRecord(id=offer.entry.id, version=offer.entry.version, form=form, size=size)
        for offer, form, size in builder.items
    ]
    return PushedContext(text=builder.text, records=arrived, notices=[notice] if notice else [])


def _applying(entry: CachedRecord, form: Literal["full", "title"], why: str) -> ApplyingRecord:
    names = ("id", "type", "title", "description", "layer", "priority", "paths", "version", "body")
    return ApplyingRecord(
        **{name: getattr(entry, name) for name in names}, enforcement=entry.enforcement, form=form, why=why
    )


def _scope_reason(entry: CachedRecord, place: RepoPath) -> str:
    scope = _first_covering(entry.paths, place.parts, entry.cache.ignores_case)
    return "applies to the whole repository" if scope == "." else f"{place.path} is in {scope}"


def _not_applying(place: RepoPath) -> Iterator[tuple[CachedRecord, str]]:
    """The records whose paths hold this one, and that still do not apply."""
    for entry in place.tree.cache.near(place.parts):
        if _first_covering(entry.paths, place.parts, entry.cache.ignores_case):
            if excluded := _first_covering(entry.exclude, place.parts, entry.cache.ignores_case):
                yield entry, f"{place.path} is excluded by {excluded}"
            elif not entry.in_force:
                yield entry, f"its status is {entry.status}"


def _first_covering(scopes: Sequence[str], parts: Parts, ignores_case: bool) -> str:
    patterns = ((scope, pattern) for scope in scopes for pattern in translate(fold(scope, ignores_case)))
    return next((scope for scope, pattern in patterns if covers(pattern, parts)), "")


_FAULTS_SHOWN = 3


def fetch_context(workspace: Workspace, paths: Sequence[str], prompt: str) -> str:
    """The text that hooks would push, for an agent that asks. It is logged like a push.

    With neither paths nor a prompt, it is that of a session's start.
    """
    pushed, cache = pushed_context(workspace, paths, prompt), workspace.cache()
    remarks = pushed.notices
    if not paths and not prompt:
        remarks += [one_line(fault, 600) for fault in faults_in(workspace, cache)[:_FAULTS_SHOWN]]
        remarks += [] if workspace.is_remote else [read_checkpoint(cache)]
    text = joined(pushed.text, *(f"{MARK} {remark}" for remark in remarks if remark))
    arrived = [Mention(**each.model_dump(), why="asked") for each in pushed.records]
    log_delivery(workspace, "get_context", arrived, len(text))
    return text
