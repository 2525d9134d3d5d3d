"""What a prompt brings: the records of the paths it names, those its words call for, and a named skill."""

from __future__ import annotations

import os

from pathrule.activity.feedback import Feedback
from pathrule.base.wording import CLIENT_CAP, MARK, joined, one_line, size
from pathrule.cache.trees import RepoPath
from pathrule.delivery.context import Offer, client_may_load, offers_at, with_body
from pathrule.delivery.lessons import suggest_saving
from pathrule.delivery.mentions import mentioned_paths, named_skills
from pathrule.search.hits import LIKELY, SURE, best_of_each
from pathrule.search.passages import is_notification
from pathrule.search.rank import rank_prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.reader import Cache
    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import WorkTrees
    from pathrule.clients.events import Event
    from pathrule.delivery.context import ContextBuilder
    from pathrule.delivery.session import Session
    from pathrule.search.hits import Hit

_NEARER_THAN_ANY_PATH = 1000
_ROOM_BESIDE_SKILLS = 1200


def answer_prompt(event: Event, cwd: RepoPath, trees: WorkTrees, context: ContextBuilder) -> None:
    prompt = event.prompt
    if is_notification(prompt):
        return
    suggest_saving(prompt, cwd.tree.root, context)
    if cwd.tree.cache.record_count:
        deliver_prompt(prompt, hits(prompt, cwd, context.session), cwd, trees, context, event)


def deliver_prompt(
    prompt: str,
    found: list[Hit],
    cwd: RepoPath,
    trees: WorkTrees,
    context: ContextBuilder,
    event: Event | None = None,
) -> None:
    """Add what a prompt brings. With a hook's `event`, what its client will load is left to that."""
    cache = cwd.tree.cache
    by_words = [
        (hit.confidence, Offer(entry, "words", _NEARER_THAN_ANY_PATH - place))
        for place, hit in enumerate(found)
        for entry in cache.by_number([hit.number])
    ]
    offers = mention_offers(prompt, cwd, trees, context.session)
    offers = context.new(offers)
    if event and client_may_load(event, offers):
        from pathrule.delivery.left_to_client import LeftToClient

        client = LeftToClient(event, context)
        client.note_prompt(offers)
        later = client.deferred(context.new(offers))
        offers = [offer for offer in offers if offer.entry.key not in later]
        by_words = [(level, offer) for level, offer in by_words if offer.entry.key not in later]
    skills = _skill_bodies(skills_named(prompt, cache), context)
    budget = min(size(context.text) + cache.budgets["prompt"], CLIENT_CAP - size(skills) - 1)
    context.add(offers + [offer for level, offer in by_words if level == SURE], budget)
    context.add_titles([offer for level, offer in by_words if level == LIKELY], budget)
    context.text = joined(context.text, skills)


def mention_offers(prompt: str, cwd: RepoPath, trees: WorkTrees, session: Session) -> list[Offer]:
    existing, planned = mentioned_paths(prompt, cwd, trees)
    session.touch(existing)
    # Anything with a slash could be a path that does not exist yet, so only a scope that fits it counts.
    return offers_at(existing, "mention") + [
        offer for offer in offers_at(planned, "mention") if offer.nearness
    ]


def hits(prompt: str, cwd: RepoPath, session: Session) -> list[Hit]:
    """The records that the prompt's words call for. Those on paths touched lately count for more."""
    lately = [RepoPath(cwd.tree, path) for root, path in session.touched if root == cwd.tree.root]
    nearby = {offer.entry.number for offer in offers_at([cwd, *lately], "path") if offer.nearness}
    cache = cwd.tree.cache
    found = rank_prompt(cache.db, prompt, nearby)
    if not found or not (feedback := Feedback(cache.workspace_key)).standing:
        return found
    entries = cache.by_number(hit.number for hit in found)
    weights = {entry.number: weight for entry in entries if (weight := feedback.weight(entry)) != 1}
    if not weights:
        return found
    # Confidence depends on the rivals, so a rule keeps the better of its two outcomes.
    rules = {entry.number for entry in entries if entry.type == "rule"}
    weighted = rank_prompt(cache.db, prompt, nearby, weights)
    return best_of_each(weighted + [hit for hit in found if hit.number in rules])


def skills_named(prompt: str, cache: Cache) -> list[CachedRecord]:
    found = (entry for name in named_skills(prompt) for entry in cache.by_id(name))
    return [entry for entry in found if entry.type == "skill" and entry.in_force]


def _skill_bodies(skills: list[CachedRecord], context: ContextBuilder) -> str:
    text = ""
    for skill in (offer.entry for offer in context.current([Offer(each, "named") for each in skills])):
        room = CLIENT_CAP - size(context.text) - size(text) - _ROOM_BESIDE_SKILLS
        if room > 0 and not context.hidden(skill) and context.session.first_time(f"skill {skill.key}"):
            body, form = with_body(skill, room, room)
            folder = one_line(os.path.dirname(skill.file), 400)
            text = joined(text, body, f"{MARK} Its supporting files, if any, are in {folder}")
            context.mark(Offer(skill, "named"), form, size(body))
    return text
