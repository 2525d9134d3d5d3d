"""Asks a model about directives in batches, proves its drafts, and saves each batch as it is done."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pathrule.base.places import cache_folder, digest
from pathrule.checks.kinds import KINDS
from pathrule.enforcing.asking.facts import Facts
from pathrule.enforcing.asking.question import ANSWERS, NUMBER, PROSE, Attempt, question
from pathrule.enforcing.directives import Directive, Inventory
from pathrule.enforcing.proving import KEYS, Candidate, Proof, prove, save_drafts
from pathrule.models.choosing import choose_model
from pathrule.models.model import BadAnswer, Model, Unavailable, list_in
from pathrule.replay.report import Progress, no_progress
from pathrule.workspace import Workspace

BATCH = 15
TRIES = 3

_FILES_NAMED = 5


@dataclass
class JudgedAnswer:
    """What came of one answer. Nothing of it is saved yet."""

    proved: list[Proof] = field(default_factory=list)
    prose: list[Directive] = field(default_factory=list)
    failed: dict[int, Attempt] = field(default_factory=dict)


def judge_answer(
    workspace: Workspace, attempts: Mapping[int, Attempt], answer: str, commits: int
) -> JudgedAnswer:
    """Prove the drafts in a model's answer. Raises BadAnswer if it has no entry for any sentence."""
    entries = {str(each.get(NUMBER)): each for each in list_in(answer, ANSWERS) if isinstance(each, dict)}
    if entries.keys().isdisjoint(map(str, attempts)):
        raise BadAnswer(f"no entry of the answer has the `{NUMBER}` of a sentence")
    judged, candidates = JudgedAnswer(), {}
    for number, attempt in attempts.items():
        entry = entries.get(str(number), {})
        if entry.get("checks"):
            header = {key: entry[key] for key in KEYS if entry.get(key)}
            candidates[number] = Candidate(attempt.directive, header)
        elif entry.get(PROSE):
            judged.prose.append(attempt.directive)
        else:
            fault = f"the answer has neither `checks` nor `{PROSE}` for it"
            judged.failed[number] = Attempt(attempt.directive, attempt.header, (fault,))
    proofs = prove(workspace, candidates.values(), commits=commits)
    for (number, candidate), proof in zip(candidates.items(), proofs, strict=True):
        if proof.draft:
            judged.proved.append(proof)
        else:
            judged.failed[number] = Attempt(candidate.directive, candidate.header, proof.faults)
    return judged


@dataclass
class ModelDrafts:
    proofs: list[Proof] = field(default_factory=list)
    """Of the drafts that were saved, and of those that failed their last try."""
    failure: str = ""
    """Why the model could not be asked about them all."""


def draft_with_model(
    workspace: Workspace,
    inventory: Inventory,
    name: str,
    announce: Callable[[str], None],
    *,
    commits: int,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> ModelDrafts:
    """Ask the named model about the directives that have no rule, and that it has not called prose before.

    `announce` is first told what is sent, and to whom. A dry run ends there.
    """
    done = ModelDrafts()
    try:
        model = choose_model(name)
        asker = _Asker(workspace, Facts(inventory.tree), model, commits, done)
        waiting = asker.unasked(inventory.directives)
        announce(_disclosure(waiting, model, dry_run))
        batches = [waiting[start : start + BATCH] for start in range(0, len(waiting), BATCH)]
        for batch in () if dry_run else progress(batches, "Asking the model", len(batches)):
            try:
                asker.draft(batch)
            except BadAnswer as error:
                # One batch may hold something that the model refuses. After two, it is not up to the job.
                if done.failure:
                    raise
                done.failure = f"the model gave no usable answer on {len(batch)} of the directives: {error}"
    except (Unavailable, BadAnswer) as error:
        kept = ". The drafts so far are kept" if any(proof.draft for proof in done.proofs) else ""
        done.failure = f"drafting with the model stopped: {error}{kept}"
    return done


def _disclosure(directives: Sequence[Directive], model: Model, dry_run: bool) -> str:
    if not directives:
        return "Nothing is sent: each directive has a rule, or is to stay prose."
    files = sorted({each.file for each in directives})
    named = ", ".join(files[:_FILES_NAMED]) + (" and other files" if files[_FILES_NAMED:] else "")
    return (
        f"{'Would send' if dry_run else 'Sending'} to {model.recipient}: {len(directives):,} of the "
        f"directives in {named}, each with its paragraph, and names of this repository's files, folders and "
        "scripts. What looks like a credential is left out."
    )


class _Asker:
    def __init__(
        self, workspace: Workspace, facts: Facts, model: Model, commits: int, done: ModelDrafts
    ) -> None:
        self._workspace, self._facts, self._model, self._commits = workspace, facts, model, commits
        self._done = done
        # Another model, or a new kind of check, may find a rule where this one found none.
        self._prose = Path(cache_folder(), "prose", digest(ascii([workspace.key, model.recipient, *KINDS])))

    def unasked(self, directives: Sequence[Directive]) -> list[Directive]:
        known = set(self._prose.read_text("ascii", "replace").split()) if self._prose.is_file() else set()
        return [each for each in directives if each.is_open and each.key not in known]

    def draft(self, batch: Sequence[Directive]) -> None:
        attempts = {number: Attempt(directive) for number, directive in enumerate(batch, 1)}
        complaint = ""
        for tries_left in reversed(range(TRIES)):
            answer = self._model.ask(question(self._facts, attempts) + complaint)
            try:
                judged = judge_answer(self._workspace, attempts, answer, self._commits)
            except BadAnswer as error:
                if not tries_left:
                    raise
                complaint = f"\nYour last answer could not be used: {error}\n"
                continue
            self._done.proofs += save_drafts(self._workspace, judged.proved)
            self._remember(judged.prose)
            attempts, complaint = dict(sorted(judged.failed.items())), ""
            if not attempts:
                break
        self._done.proofs += [Proof(each.directive, faults=each.faults) for each in attempts.values()]

    def _remember(self, prose: Sequence[Directive]) -> None:
        with suppress(OSError):  # The worst that follows is a repeated question.
            self._prose.parent.mkdir(parents=True, exist_ok=True)
            with self._prose.open("a", encoding="ascii") as file:
                file.writelines(f"{directive.key}\n" for directive in prose)
