"""Proves the checks of a model's lessons, and saves each lesson as a draft that cites its prompts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from pathrule.base.errors import UserError
from pathrule.base.wording import one_line, quoted
from pathrule.enforcing.asking import question as about_checks
from pathrule.enforcing.asking.facts import Facts
from pathrule.enforcing.asking.run import judge_answer
from pathrule.enforcing.directives import Directive
from pathrule.enforcing.proving import Candidate, Proof, prove, rule_like
from pathrule.enforcing.report import WaitingDraft
from pathrule.lessons.prompts import PastPrompt
from pathrule.lessons.question import AnsweredLesson
from pathrule.models.model import BadAnswer
from pathrule.operations.writing import save, save_change
from pathrule.records.model import Bundle, Record
from pathrule.records.reader import load_record
from pathrule.records.scopes import normalise_scope
from pathrule.replay.run import USUAL_COMMITS
from pathrule.workspace import Workspace


class LessonDraft(WaitingDraft):
    """A saved lesson. Its `file` is the draft's own."""

    title: str
    supersedes: list[str]
    """The record that it updates, which approving it deprecates."""
    prompts: list[PastPrompt]

    def details(self) -> dict[str, str]:
        cited = (f"{p.at[:10]} session {p.session[:8]}: {one_line(p.text)}".lstrip() for p in self.prompts)
        return {"Title": self.title, "From": "\n".join(cited), "Updates": ", ".join(self.supersedes)}


def current_records(workspace: Workspace) -> list[Record]:
    """The repository's memories and rules that a lesson may update, drafts too."""
    files = (file for file in workspace.files() if file.layer != "global")
    records = (record for file in files if (record := load_record(file)[0]))
    return [each for each in records if each.type != "skill" and each.status != "deprecated"]


class LessonSaver:
    """Saves lessons, and collects their `drafts` by id. `ask` puts a question to the model."""

    def __init__(self, workspace: Workspace, facts: Facts, ask: Callable[[str], str]) -> None:
        self._workspace, self._facts, self._ask = workspace, facts, ask
        self.drafts: dict[str, LessonDraft] = {}
        self.notices: list[str] = []

    def save(self, lessons: Sequence[AnsweredLesson], batch: Sequence[PastPrompt]) -> None:
        """Save each lesson that the store takes, and leave a notice for any other. Raises Unavailable."""
        for lesson, proof in zip(lessons, self._proofs(lessons), strict=True):
            prompts = [batch[number - 1] for number in sorted(set(lesson.prompts))]
            try:
                with self._workspace.store.locked():
                    self._save(lesson, prompts, proof)
            except UserError as error:
                self.notices.append(f'"{_title(lesson)}" is not saved: {error}.')

    def _proofs(self, lessons: Sequence[AnsweredLesson]) -> list[Proof | None]:
        """A proof for each lesson that has a check. The model gets one try at correcting those that fail."""
        records, candidates = current_records(self._workspace), {}
        for number, lesson in enumerate(lessons, 1):
            old = _target(lesson, records)
            # An update has the scope of its record, and never changes that one's checks.
            if lesson.checks and not (old and old.checks):
                scope = old or lesson
                sentence = Directive(lesson.body, "a lesson", number, (*scope.paths,), (*scope.exclude,))
                header = lesson.model_dump(include={"enforcement", "checks", "examples"}, exclude_none=True)
                candidates[number] = Candidate(sentence, {"title": _title(lesson), **header})
        proofs = dict(zip(candidates, prove(self._workspace, candidates.values()), strict=True))
        failed = {
            number: about_checks.Attempt(proof.directive, candidates[number].header, proof.faults)
            for number, proof in proofs.items()
            if proof.faults
        }
        if failed:
            with suppress(BadAnswer):
                answer = self._ask(about_checks.question(self._facts, failed))
                corrected = judge_answer(self._workspace, failed, answer, USUAL_COMMITS).proved
                proofs |= {proof.directive.line: proof for proof in corrected}
        return [proofs.get(number) for number in range(1, len(lessons) + 1)]

    def _save(self, lesson: AnsweredLesson, prompts: list[PastPrompt], proof: Proof | None) -> None:
        workspace, records = self._workspace, current_records(self._workspace)
        old, rule = _target(lesson, records), proof.draft if proof else None
        draft = _updated(old, lesson) if old else _new(lesson)
        if old and draft.body == old.body and not rule:
            return
        if rule and (same := rule_like(rule, (each for each in records if each.checks))):
            raise UserError(f"rule {same.id} has its check already")
        if rule and (not old or (not old.checks and (rule.paths, rule.exclude) == (old.paths, old.exclude))):
            keys = ("type", "paths", "exclude", "enforcement", "checks", "examples")
            draft = replace(draft, **{key: getattr(rule, key) for key in keys})
        cited = (prompt.source for prompt in prompts if prompt.source not in draft.sources)
        draft = replace(draft, sources=(*draft.sources, *cited), generated=workspace.stamp())
        if old and _is_waiting_lesson(old):
            result = save_change(workspace, old, draft)
        else:
            if old:
                draft = replace(draft, id="", status="draft", verified=(), supersedes=(old.id,))
            result = save(workspace, workspace.store.creation([Bundle(draft)])[0])
        self.notices += [f"{result.id}: {hint}" for hint in result.hints]
        if proof and proof.faults:
            self.notices.append(f"{result.id} is saved without its check: {proof.faults[0]}")
        earlier = self.drafts.get(result.id)
        self.drafts[result.id] = LessonDraft(
            id=result.id,
            layer=draft.layer,
            version=result.version,
            new=earlier.new if earlier else not (old and old.id == result.id),
            title=draft.title,
            quote=draft.body,
            file=result.file,
            line=1,
            paths=list(draft.paths),
            exclude=list(draft.exclude),
            checks=[check.render() for check in draft.checks],
            proposed=draft.enforcement,
            replay=proof.replay if proof and draft.checks else earlier.replay if earlier else None,
            supersedes=list(draft.supersedes),
            prompts=[*(earlier.prompts if earlier else ()), *prompts],
        )


def _title(lesson: AnsweredLesson) -> str:
    return one_line(lesson.title.strip() or lesson.body, 120)


def _is_waiting_lesson(record: Record) -> bool:
    is_lesson = any(source["resource"].startswith("session:") for source in record.sources)
    return is_lesson and record.status == "draft"


def _target(lesson: AnsweredLesson, records: Sequence[Record]) -> Record | None:
    """The record that a lesson updates or, if an update of that is waiting already, that draft."""
    waiting = (each for each in records if _is_waiting_lesson(each) and lesson.updates in each.supersedes)
    return next(waiting, None) or next((each for each in records if each.id == lesson.updates), None)


def _new(lesson: AnsweredLesson) -> Record:
    """The draft of a lesson that updates nothing. Raises UserError for a path that is no scope."""
    paths, exclude = (tuple(map(normalise_scope, each)) for each in (lesson.paths, lesson.exclude))
    body = quoted(lesson.body)
    return Record("", lesson.type, _title(lesson), body, paths=paths, exclude=exclude, status="draft")


def _updated(old: Record, lesson: AnsweredLesson) -> Record:
    """The record with the lesson in place of the passage that it overturns, or else at its end."""
    body = quoted(lesson.body)
    if lesson.replaces and old.body.count(lesson.replaces) == 1:
        return replace(old, body=old.body.replace(lesson.replaces, body))
    return old if body in old.body else replace(old, body=f"{old.body.rstrip()}\n\n{body}".lstrip())
