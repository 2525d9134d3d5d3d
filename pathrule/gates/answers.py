"""Words a verdict for the agent: which rules it breaks, how, and what they ask for instead."""

from __future__ import annotations

from pathrule.base.wording import MARK, joined, one_line, quoted, shortened, size
from pathrule.clients.events import ASK, DENY, GO_ON, Answer
from pathrule.delivery.context import Offer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord
    from pathrule.clients.events import Event
    from pathrule.delivery.context import ContextBuilder
    from pathrule.gates.verdict import Verdict, Violation

_VERDICT_BUDGET = 5000
_MOST_KEPT_SHOWN = 5
_CLOSINGS = {
    "strict": "The call was denied, and nothing ran. Do not try another way round the rule: do what it says.",
    "ask": "This needs the user's approval.",
    "cannot ask": "This needs the user's approval, so the call was denied. Ask the user to do it.",
    "advisory": "The call goes ahead. Put it right unless you have a good reason.",
}
_STILL_OWED = "Your last turn ended with that undone. Do it before you finish this one."
_AMEND = (
    "The commit is already made. Leave its files alone, and reword it: with `git commit --amend` if it is "
    "the latest. If it has been pushed, or your command did not make it, tell the user instead."
)
_UNDO = (
    "The command has already run. Undo your own change. But the user or another program may have made it "
    "meanwhile: if your command does not write that file, leave it as it is and tell the user."
)


def answer_before_call(verdict: Verdict, event: Event, context: ContextBuilder | None = None) -> Answer:
    """Decide on a call. The model never sees an ask's reason, so that is given as context as well."""
    level = verdict.enforcement
    if not level:
        return Answer()
    if level == "ask" and not event.can_ask:
        level = "cannot ask"
    text = joined(_explained(verdict, context), f"{MARK} {_CLOSINGS[level]}")
    if level in ("strict", "cannot ask"):
        text += _how_to_waive(verdict)
    if level == "advisory":
        return Answer(context=text)
    return Answer(ASK, text, text) if level == "ask" else Answer(DENY, text)


def answer_after_command(verdict: Verdict, context: ContextBuilder | None = None) -> Answer:
    """Report what a command broke, and where the content that it replaced is kept."""
    copies = [
        f"{MARK} {one_line(path)} had uncommitted content, which git cannot bring back. "
        f"It is kept at {one_line(copy, 400)}"
        for path, copy in list(verdict.kept.items())[:_MOST_KEPT_SHOWN]
    ]
    if len(verdict.kept) > len(copies):
        copies.append(
            f"{MARK} So did {len(verdict.kept) - len(copies)} more files; their copies are beside those."
        )
    advice = dict.fromkeys(f"{MARK} {_AMEND if each.commit else _UNDO}" for each in verdict.violations)
    report = [_explained(verdict, context), *advice] if advice else []
    return Answer(context=joined(*report, *copies))


def answer_at_stop(
    verdict: Verdict, event: Event, context: ContextBuilder | None, *, sends_back: bool
) -> Answer:
    """Send the agent back for what it owes, or else tell the user.

    Where the client cannot send it back, the agent hears with the next prompt.
    """
    if sends_back:
        return Answer(DENY, joined(_explained(verdict, context), f"{MARK} {GO_ON}"))
    owed = {each.rule.id: each.action_text for each in verdict.violations}
    lines = (
        f"pathrule: rule {one_line(rule)} is not kept: {one_line(text, 400)}." for rule, text in owed.items()
    )
    is_told_later = not event.can_send_back and verdict.enforcement != "advisory"
    later = joined(_explained(verdict, context), f"{MARK} {_STILL_OWED}") if is_told_later else ""
    return Answer(context=later, notice=joined(*lines))


def _how_to_waive(verdict: Verdict) -> str:
    """A sentence on the exception for the strictest rule. The built-in rule, which has no file, has none."""
    rules = (each.rule for each in verdict.violations if each.rule.enforcement == verdict.enforcement)
    name = next((one_line(rule.id) for rule in rules if rule.file), "")
    typed = f'"{name}"' if " " in name else name
    return f" Only the user can grant an exception: `pathrule waive {typed}`." if name else ""


def _explained(verdict: Verdict, context: ContextBuilder | None) -> str:
    text, whole = explain(verdict.violations, _VERDICT_BUDGET)
    for rule in whole:
        if context and rule.version:
            context.mark(Offer(rule, "verdict"), "full", size(rule.body))
    return text


_ACTIONS_SHOWN = 3
_RULES_SHOWN = 25


def explain(violations: list[Violation], budget: int) -> tuple[str, list[CachedRecord]]:
    """Word each broken rule, strictest first. Also returns the rules whose body fitted in full."""
    action_texts: dict[tuple[str, str], dict[str, None]] = {}
    rules = {}
    for violation in violations:
        rules[violation.rule.key] = violation.rule
        action_texts.setdefault(violation.rule.key, {})[violation.action_text] = None
    ordered = sorted(rules.values(), key=lambda rule: (rule.enforcement != "strict", not rule.binding))
    shown = ordered[:_RULES_SHOWN]
    texts_shown = _ACTIONS_SHOWN if len(shown) <= 5 else 1
    heads = [_head(rule, list(action_texts[rule.key]), texts_shown) for rule in shown]
    rest = f"{MARK} And {len(ordered) - len(shown)} more rules." if len(ordered) > len(shown) else ""
    room = budget - size(joined(*heads, rest)) - len(shown)
    bodies, whole = {}, []
    # Short bodies go first, so that what they leave over goes to the long ones.
    for done, rule in enumerate(sorted(shown, key=lambda rule: len(rule.body))):
        body, share = quoted(rule.body[:budget].strip()), room // (len(shown) - done)
        if size(body) <= share:
            whole.append(rule)
        else:
            pointer = f" (the rest is in {one_line(rule.file, 300)})"
            body = shortened(body, share - size(pointer)) + pointer if share > size(pointer) else ""
        bodies[rule.key] = body
        room -= size(body)
    text = joined(*(joined(head, bodies[rule.key]) for head, rule in zip(heads, shown, strict=True)), rest)
    return shortened(text, budget), whole


def _head(rule: CachedRecord, action_texts: list[str], most: int) -> str:
    what = "; ".join(one_line(action_text, 240) for action_text in action_texts[:most])
    more = f" (and {len(action_texts) - most} more)" if len(action_texts) > most else ""
    sentence = f"{what[:1].upper()}{what[1:]}{more}"
    return f"{MARK} {sentence} breaks rule {one_line(rule.id)} ({rule.enforcement}): {one_line(rule.title)}"
