"""What a prompt brings: the records of the paths it names, those its words call for, and a named skill."""

from __future__ import annotations

import os

from pathrule.runtime.delivery.mentions import mentioned_paths, named_skills
from pathrule.runtime.delivery.slices import Offer, offers_at, with_body
from pathrule.runtime.ranking.rank import LIKELY, SURE, rank_prompt
from pathrule.runtime.trees import Spot
from pathrule.runtime.wording import CLIENT_CAP, MARK, joined, one_line, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.delivery.slices import Slice
    from pathrule.runtime.events import Event
    from pathrule.runtime.ranking.rank import Hit
    from pathrule.runtime.session import Session
    from pathrule.runtime.trees import WorkTrees

_NEARER_THAN_ANY_PATH = 1000


def deliver_prompt(event: Event, home: Spot, trees: WorkTrees, piece: Slice) -> None:
    cache = home.tree.cache
    if not cache.record_count or event.prompt.lstrip().startswith("<task-notification>"):
        return
    by_path = mention_offers(event.prompt, home, trees, piece.session)
    sure, likely = word_offers(hits(event.prompt, home, piece.session), home)
    skills = _skill_bodies(event.prompt, home, piece)
    budget = min(cache.budgets["prompt"], CLIENT_CAP - size(skills) - 1)
    piece.add([offer for offer in by_path + sure if not event.preloaded(offer.entry)], budget)
    piece.add_titles([offer for offer in likely if not event.preloaded(offer.entry)], budget)
    piece.text = joined(piece.text, skills)


def mention_offers(prompt: str, home: Spot, trees: WorkTrees, session: Session) -> list[Offer]:
    existing, planned = mentioned_paths(prompt, home, trees)
    session.touch(existing)
    # Anything with a slash could be a path that does not exist yet, so only a scope that fits it counts.
    return offers_at(existing, "mention") + [
        offer for offer in offers_at(planned, "mention") if offer.nearness
    ]


def hits(prompt: str, home: Spot, session: Session) -> list[Hit]:
    """The records that the prompt's words call for. Those on paths touched lately count for more."""
    lately = [Spot(home.tree, path) for root, path in session.touched if root == home.tree.root]
    nearby = {offer.entry.number for offer in offers_at([home, *lately], "path") if offer.nearness}
    return rank_prompt(home.tree.cache.db, prompt, nearby)


def word_offers(found: list[Hit], home: Spot) -> tuple[list[Offer], list[Offer]]:
    """The hits to give in full, and those to give by title."""
    offers = [
        (hit.confidence, Offer(entry, "words", _NEARER_THAN_ANY_PATH - place))
        for place, hit in enumerate(found)
        for entry in home.tree.cache.by_number([hit.number])
    ]
    return [offer for level, offer in offers if level == SURE], [
        offer for level, offer in offers if level == LIKELY
    ]


def _skill_bodies(prompt: str, home: Spot, piece: Slice) -> str:
    text = ""
    for name in named_skills(prompt):
        for skill in home.tree.cache.by_id(name):
            room = CLIENT_CAP - size(piece.text) - size(text) - 1200
            if skill.type != "skill" or not skill.in_force or room <= 0:
                continue
            if piece.session.first_time(f"skill {skill.id} {skill.version}"):
                body, form = with_body(skill, room, room)
                folder = one_line(os.path.dirname(skill.file), 400)
                text = joined(text, body, f"{MARK} Its supporting files, if any, are in {folder}")
                piece.mark(Offer(skill, "named"), form, size(body))
    return text
