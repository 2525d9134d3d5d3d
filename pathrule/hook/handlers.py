"""One handler for each kind of event: what it judges, and which records it brings."""

from __future__ import annotations

import os

from pathrule.cache.reader import DamagedCache
from pathrule.clients.events import (
    AFTER,
    BATCH_END,
    BEFORE,
    DENY,
    DIFF_SIGNS,
    PROMPT,
    START,
    TURN_END,
    Answer,
    ledger_file,
    pending_file,
)
from pathrule.gates.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.trees import RepoPath, WorkTrees
    from pathrule.clients.events import Event
    from pathrule.delivery.context import ContextBuilder

_INSTRUCTION_FILES = (
    "/agents.md",
    "/claude.md",
    "/claude.local.md",
    "/gemini.md",
    "instructions.md",
    "rules",
)


class Handler:
    """Handles one event. The constructor does the slow work, so that the session is locked only briefly.

    cwd      Where the session stands, for the events that bring records.
    verdict  What the event's gate found.
    held     The answer holds a write back, and does not state the verdict.
    """

    is_mid_batch = False
    """The event comes among the calls of one model message, so the model reads its answer only later."""

    def __init__(self, event: Event, trees: WorkTrees) -> None:
        self.event = event
        self.trees = trees
        self.cwd: RepoPath | None = None
        self.verdict = Verdict()
        self.held = False

    def answer(self, context: ContextBuilder, *, can_hold: bool) -> Answer:
        """Decide on the event, and add to `context` the records that come with it."""
        return self.state_verdict(context)

    def state_verdict(self, context: ContextBuilder | None) -> Answer:
        """Word the verdict alone. The rules that it quotes are marked in `context` as delivered."""
        return Answer()

    def _correct(self, context: ContextBuilder) -> None:
        """Tell the context what has changed since it last heard from us."""
        from pathrule.delivery.corrections import name_damaged_rules, name_worktree, withdraw_removed

        for tree in list(self.trees.opened.values()):
            withdraw_removed(tree.cache, context)
            name_damaged_rules(tree.cache, context)
        if self.cwd:
            name_worktree(self.cwd.tree.root, context)


class _BetweenCalls(Handler):
    """An event with no call to judge, which has the time to look for edits to every record."""

    def __init__(self, event: Event, trees: WorkTrees) -> None:
        super().__init__(event, trees)
        self.cwd = trees.locate_cwd(event.cwd)
        if self.cwd:
            self.cwd.tree.sweep("rules", "others")

    def _announce_missing_records(self) -> None:
        from pathrule.base.checkout import missing_records

        if self.cwd and not self.event.agent and (missing := missing_records(self.cwd.tree.root)):
            self.verdict.notices.append(f"{missing}.")


class SessionStart(_BetweenCalls):
    def __init__(self, event: Event, trees: WorkTrees) -> None:
        super().__init__(event, trees)
        if self.cwd and not event.agent and not self.cwd.tree.cache.seems_intact():
            raise DamagedCache("its checksum is wrong")
        if event.forgets and _is_followed(event):
            from pathrule.gates.session import forget_reads

            forget_reads(event, self.verdict)

    def answer(self, context: ContextBuilder, *, can_hold: bool) -> Answer:
        from pathrule.delivery.start import deliver_start

        self._announce_missing_records()
        self._correct(context)
        if self.cwd:
            self.verdict.notices += deliver_start(self.event, self.cwd, context)
            if self.cwd.tree.cache.moment_rules and not self.event.agent:
                from pathrule.gates.session.stop import missing_hook

                if missing := missing_hook(self.cwd.tree, self.event.client):
                    self.verdict.notices.append("{}: run `{}`.".format(*missing))
        return Answer()


class UserPrompt(_BetweenCalls):
    def __init__(self, event: Event, trees: WorkTrees) -> None:
        super().__init__(event, trees)
        if not event.agent and _is_followed(event):
            from pathrule.gates.session import begin_turn
            from pathrule.search.passages import is_notification

            if not is_notification(event.prompt):  # One may arrive in the middle of a turn.
                begin_turn(event, self.verdict)

    def answer(self, context: ContextBuilder, *, can_hold: bool) -> Answer:
        from pathrule.delivery.prompt import answer_prompt

        if self.cwd and not self.cwd.tree.cache.record_count and "introduction" in context.session.said:
            self._announce_missing_records()  # The store may have gone since the session began.
        self._correct(context)
        if self.cwd:
            answer_prompt(self.event, self.cwd, self.trees, context)
        return Answer()


class BeforeCall(Handler):
    is_mid_batch = True

    def __init__(self, event: Event, trees: WorkTrees) -> None:
        from pathrule.delivery.touches import Touches
        from pathrule.gates.before_call import guard_call

        super().__init__(event, trees)
        self.cwd = trees.locate_cwd(event.cwd)
        plan, self.verdict = guard_call(event, trees)
        self.is_opaque = plan.opaque
        if event.call.command and event.ends_batches:
            from pathrule.hook.marks import mark_call

            mark_call(event, is_idle=not (os.path.exists(pending_file(event)) or _is_followed(event)))
        self._touches = Touches.of(plan, trees)
        self._offers = (
            _check_offers(plan, trees) if self._touches.written and not self.verdict.violations else []
        )

    def answer(self, context: ContextBuilder, *, can_hold: bool) -> Answer:
        reason = ""
        if can_hold and self._touches.written and not self.verdict.denies(self.event.can_ask):
            from pathrule.delivery.hold import hold

            reason = hold(self._touches.written, self.event, context)
        self.held = bool(reason)
        answer = Answer(DENY, reason) if reason else self.state_verdict(context)
        self._correct(context)
        for offer in filter(context.session.first_time, () if self.held else self._offers):
            context.say(offer)
        self._touches.deliver(self.event, answer, context)
        return answer

    def state_verdict(self, context: ContextBuilder | None) -> Answer:
        if not self.verdict.violations:
            return Answer()
        from pathrule.gates.answers import answer_before_call

        return answer_before_call(self.verdict, self.event, context)


def _check_offers(plan: CallPlan, trees: WorkTrees) -> list[str]:
    """Return an offer for each checkable sentence that the call adds to an instruction file."""
    from pathrule.actions.action import CREATE, MODIFY
    from pathrule.base.places import STORE
    from pathrule.base.text import UNKNOWN, text_on_disk

    offers = []
    for path in dict.fromkeys(each.path for each in plan.actions if each.operation in (CREATE, MODIFY)):
        name = path.lower().replace(os.sep, "/")
        is_rule = name.endswith((".md", ".mdc")) and "/rules/" in name and f"/{STORE}/" not in name
        for place in trees.locate(path)[:1] if is_rule or name.endswith(_INSTRUCTION_FILES) else ():
            if os.path.isdir(os.path.join(place.tree.root, STORE)) and UNKNOWN not in (
                text := plan.text(path)()
            ):
                from pathrule.enforcing.new_sentences import check_offers

                offers += check_offers(place.tree.root, place.path, text_on_disk(path), text)
    return offers


class AfterCall(Handler):
    """Has work only with a snapshot, a ledger or a diff. Without them, its line may start no Python."""

    is_mid_batch = True

    def __init__(self, event: Event, trees: WorkTrees) -> None:
        from pathrule.gates.after_command import check_command

        super().__init__(event, trees)
        self.verdict = check_command(event, trees)
        if _is_followed(event):
            from pathrule.gates.session import after_command

            after_command(event, self.verdict)
        self._shown: list[RepoPath] = []
        if any(sign in event.output for sign in DIFF_SIGNS):
            from pathrule.delivery.diffs import shown_files

            self._shown = shown_files(event, trees)

    def answer(self, context: ContextBuilder, *, can_hold: bool) -> Answer:
        answer = self.state_verdict(context)
        if self._shown:
            from pathrule.delivery.touches import Touches

            Touches(self._shown).deliver(self.event, answer, context)
        return answer

    def state_verdict(self, context: ContextBuilder | None) -> Answer:
        if not (self.verdict.violations or self.verdict.kept):
            return Answer()
        from pathrule.gates.answers import answer_after_command

        return answer_after_command(self.verdict, context)


class TurnEnd(Handler):
    def __init__(self, event: Event, trees: WorkTrees) -> None:
        super().__init__(event, trees)
        self._sends_back = False
        if event.has_ended and not event.agent and _is_followed(event):
            from pathrule.gates.session import end_turn

            self._sends_back = end_turn(event, trees, self.verdict)

    def state_verdict(self, context: ContextBuilder | None) -> Answer:
        if not self.verdict.violations:
            return Answer()
        from pathrule.gates.answers import answer_at_stop

        return answer_at_stop(self.verdict, self.event, context, sends_back=self._sends_back)


def _is_followed(event: Event) -> bool:
    """Whether the session has a ledger. It has one once it works where a rule asks what it has done."""
    return os.path.exists(ledger_file(event))


HANDLERS: dict[str, type[Handler]] = {
    START: SessionStart,
    PROMPT: UserPrompt,
    BEFORE: BeforeCall,
    AFTER: AfterCall,
    BATCH_END: Handler,
    TURN_END: TurnEnd,
}
