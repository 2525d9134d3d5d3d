"""Asks a model about the unread prompts of past sessions in batches, and saves each batch as it is done."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from pydantic import BaseModel

from pathrule.enforcing.asking.facts import Facts
from pathrule.enforcing.asking.run import TRIES
from pathrule.enforcing.directives import Inventory, list_directives
from pathrule.lessons.drafting import LessonDraft, LessonSaver, current_records
from pathrule.lessons.prompts import PastPrompt, ReadPrompts, prompts_in
from pathrule.lessons.question import AnsweredLesson, lessons_in, question
from pathrule.models.choosing import choose_model
from pathrule.models.model import BadAnswer, Model, Unavailable
from pathrule.replay.report import Progress, no_progress
from pathrule.replay.sessions import past_sessions, skipped_notices
from pathrule.workspace import Workspace

BATCH = 40


class SessionLessons(BaseModel):
    """What `learn --sessions` returns. It is the JSON output, so it only ever gains fields."""

    dry_run: bool
    sessions: int = 0
    known: int = 0
    """How many prompts a model had read before."""
    unread: int = 0
    """How many are left after this run."""
    prompts: list[PastPrompt] = []
    """Those chosen for the model or, without one, the likely ones."""
    drafts: list[LessonDraft] = []
    notices: list[str] = []
    model_failure: str | None = None


def learn_from_sessions(
    workspace: Workspace,
    paths: Sequence[str],
    *,
    limit: int,
    model: str | None = None,
    announce: Callable[[str], None] = lambda text: None,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> SessionLessons:
    """Have the `model` of that name read `limit` unread prompts: the likely ones first, then the latest.

    `announce` is first told what is sent, and to whom. A dry run ends there. Nothing is approved.
    """
    chosen_model = None if model is None else choose_model(model)
    inventory, read = list_directives(workspace), ReadPrompts(workspace)
    report, skipped, found = SessionLessons(dry_run=dry_run), Counter[str](), dict[str, PastPrompt]()
    for transcript, roots in past_sessions(workspace.root, paths, skipped, progress):
        report.sessions += 1
        found |= {each.key: each for each in prompts_in(workspace, transcript, roots, inventory.tree.shared)}
    unread = [each for each in found.values() if each.key not in read.keys]
    report.known, report.unread = len(found) - len(unread), len(unread)
    report.notices = skipped_notices(skipped)
    wanted = (each for each in unread if chosen_model or each.cue)
    best = sorted(wanted, key=lambda each: (bool(each.cue), each.at), reverse=True)[:limit]
    report.prompts = sorted(best, key=lambda each: each.at)
    if chosen_model and best:
        announce(_disclosure(report.prompts, chosen_model, dry_run))
        if not dry_run:
            _ask_in_batches(workspace, inventory, chosen_model, read, report, progress)
    return report


def _disclosure(prompts: Sequence[PastPrompt], model: Model, dry_run: bool) -> str:
    characters = sum(len(each.text + each.agent_before + each.added) for each in prompts)
    return (
        f"{'Would send' if dry_run else 'Sending'} to {model.recipient}: {len(prompts):,} of the typed "
        "prompts, each with a little of the agent's previous message and next edit "
        f"({characters:,} characters in all); the records and instructions nearest to them; and names of "
        "this repository's files, folders and scripts. What looks like a credential is left out."
    )


def _ask_in_batches(
    workspace: Workspace,
    inventory: Inventory,
    model: Model,
    read: ReadPrompts,
    report: SessionLessons,
    progress: Progress,
) -> None:
    facts = Facts(inventory.tree)
    saver = LessonSaver(workspace, facts, model.ask)
    record_files = {workspace.shown(record.file) for record in inventory.records}
    instructions = [each for each in inventory.directives if each.file not in record_files]
    batches = [report.prompts[start : start + BATCH] for start in range(0, len(report.prompts), BATCH)]
    try:
        for batch in progress(batches, "Asking the model", len(batches)):
            asked = question(facts, current_records(workspace), instructions, batch)
            try:
                saver.save(_lessons(model, asked, batch), batch)
            except BadAnswer as error:
                # One batch may hold something that the model refuses. After two, it is not up to the job.
                if report.model_failure:
                    raise
                report.model_failure = f"the model gave no usable answer on one batch of prompts: {error}"
            else:
                read.add(batch)
                report.unread -= len(batch)
    except (Unavailable, BadAnswer) as error:
        kept = ". The drafts so far are kept" if saver.drafts else ""
        report.model_failure = f"learning with the model stopped: {error}{kept}"
    report.drafts = list(saver.drafts.values())
    report.notices += saver.notices


def _lessons(model: Model, asked: str, batch: Sequence[PastPrompt]) -> list[AnsweredLesson]:
    """The lessons in the model's first usable answer. Raises BadAnswer and Unavailable."""
    complaint = ""
    for _ in range(TRIES - 1):
        try:
            return lessons_in(model.ask(asked + complaint), batch)
        except BadAnswer as error:
            complaint = f"\nYour last answer could not be used: {error}\n"
    return lessons_in(model.ask(asked + complaint), batch)
