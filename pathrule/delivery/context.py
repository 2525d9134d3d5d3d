"""Fits records into a budget: in full while there is room, and by name after that."""

from __future__ import annotations

import time

from pathrule.base.wording import MARK, joined, one_line, quoted, shortened, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import RepoPath
    from pathrule.delivery.session import Session

_PRIORITIES = {"high": 0, "medium": 1, "low": 2}
_LEFT_OUT = f"{MARK} No room yet for these; they follow as you work here, or use read_records: "
_RELATED = f"{MARK} Perhaps relevant (read_records has the text): "
_LEAST_ROOM_TO_NAME = len(_LEFT_OUT) + 20
_LEAST_OPENING = 80
_FRAMING = 300
"""What a record must leave of a budget, for the words of a hold and a count of the others."""


class Offer:
    """A record that applies, and why: `start`, `path`, `mention`, `words`, `named`, `hold` or `verdict`."""

    def __init__(self, entry: CachedRecord, why: str, nearness: int = 0) -> None:
        self.entry = entry
        self.why = why
        self.nearness = nearness

    @property
    def rank(self) -> tuple[bool, int, int, str]:
        entry = self.entry
        return entry.type != "rule", _PRIORITIES[entry.priority], -self.nearness, entry.id


def offers_at(repo_paths: Iterable[RepoPath], why: str) -> list[Offer]:
    return [
        Offer(entry, why, entry.nearness(repo_path.parts))
        for repo_path in repo_paths
        for entry in repo_path.records
    ]


def in_order(offers: Iterable[Offer]) -> list[Offer]:
    """Sort offers: rules first, then by priority, then nearest scope. Each version of a record comes once."""
    first: dict[tuple[str, str], Offer] = {}
    for offer in sorted(offers, key=lambda offer: offer.rank):
        first.setdefault(offer.entry.key, offer)
    return list(first.values())


class ContextBuilder:
    """The context of one answer. What goes into it is marked in the session, so that it arrives once."""

    def __init__(
        self,
        session: Session,
        *,
        read_later: bool = False,
        hidden: Callable[[CachedRecord], bool] = lambda entry: False,
    ) -> None:
        """Start an empty context.

        With `read_later`, the model sees it only after the tool that it comes with has run. `hidden` records
        are left out: the client has them already, or may not see them.
        """
        self.hidden = hidden
        self.session = session
        self.read_later = read_later
        self.text = ""
        self.items: list[tuple[Offer, str, int]] = []
        """What arrived: each offer, its form (`full`, `opening` or `title`) and its size."""

    def say(self, line: str) -> None:
        """Add a line in pathrule's own words."""
        self.text = joined(self.text, f"{MARK} {line}")

    def add(self, offers: Iterable[Offer], budget: int, *, spent: int = 0, again: bool = False) -> None:
        """Add the records that are new to this context (all, if `again`), until the text fills the budget.

        `spent` is what other parts of the answer take of it.
        """
        fresh = [offer for offer in in_order(offers) if again or self._is_new(offer.entry)]
        opened = self.session.opened
        fresh = [each for each in fresh if each.entry.key not in opened or _fits(each.entry, budget)]
        names = sum(size(offer.entry.id) + 2 for offer in fresh)
        for position, offer in enumerate(fresh):
            names -= size(offer.entry.id) + 2
            room = budget - spent - size(self.text) - 1
            text, form = _rendered(offer.entry, budget)
            to_name = _LEAST_ROOM_TO_NAME + names if names else 0
            # The first record goes even if it crowds the names out, so that every touch makes progress.
            if not position:
                to_name = min(to_name, _LEAST_ROOM_TO_NAME)
            elif to_name + size(offer.entry.id) + 2 > room:
                to_name = budget // 2
            if size(text) > room - to_name:
                self._name(_LEFT_OUT, fresh[position:], room)
                return
            self.text = joined(self.text, text)
            self.mark(offer, form, size(text))

    def add_titles(self, offers: list[Offer], budget: int) -> None:
        """Name as many of the records as fit the budget, leaving out those that the context knows."""
        named = self.session.named
        fresh = [offer for offer in offers if self._is_new(offer.entry) and offer.entry.key not in named]
        room = budget - size(self.text) - 1
        while fresh and len(_RELATED) + sum(size(_titled(offer.entry)) + 2 for offer in fresh) + 20 > room:
            fresh.pop()
        self._name(_RELATED, fresh, room)

    def mark(self, offer: Offer, form: str, length: int) -> None:
        """Note that a record arrived, in this text or beside it."""
        entry, session = offer.entry, self.session
        self.items.append((offer, form, length))
        if form == "title":
            session.named.add(entry.key)
        elif form == "opening" and _fits(entry, entry.cache.budgets["tool"]):
            session.opened.add(entry.key)
        elif entry.key not in session.delivered:
            session.delivered[entry.key] = entry.cache.root
            if self.read_later:
                session.unread[entry.key] = time.time()

    def _is_new(self, entry: CachedRecord) -> bool:
        return entry.key not in self.session.delivered and not self.hidden(entry)

    def _name(self, lead: str, offers: list[Offer], room: int) -> None:
        room -= len(lead) + 20
        if not offers or room < 0:
            return
        names = [_titled(offer.entry) for offer in offers] if len(offers) * 8 < room else []
        if not names or sum(size(name) + 2 for name in names) > room:
            names = [one_line(offer.entry.id) for offer in offers[: room // 3]]
        shown = []
        for offer, name in zip(offers, names, strict=False):
            room -= size(name) + 2
            if room < 0:
                break
            shown.append(name)
            self.mark(offer, "title", size(name) + 2)
        rest = [f"{len(offers) - len(shown)} more"] if len(shown) < len(offers) else []
        self.text = joined(self.text, lead + "; ".join(shown + rest))


def heading(entry: CachedRecord) -> str:
    facts = [entry.enforcement] if entry.binding else []
    if entry.paths and entry.paths != (".",):
        scope = ", ".join(entry.paths) + (f" except {', '.join(entry.exclude)}" if entry.exclude else "")
        facts.append(one_line(scope, 120))
    if 0 < entry.stale_at < time.time():
        facts.append(f"expired on {time.strftime('%Y-%m-%d', time.gmtime(entry.stale_at))}: verify it first")
    title = f": {one_line(entry.title)}" if entry.title != entry.id else ""
    aside = f" ({'; '.join(facts)})" if facts else ""
    return f"{MARK} {entry.type} {one_line(entry.id)}{aside}{title}"


def with_body(entry: CachedRecord, limit: int, opening: int) -> tuple[str, str]:
    """The record and its form: in full if that fits `limit`, or else cut to the size `opening`."""
    text = joined(heading(entry), quoted(entry.body.strip()[: limit + 1]))
    if size(text) <= limit and len(entry.body.strip()) <= limit:
        return text, "full"
    pointer = f"{MARK} The rest is in {one_line(entry.file, 400)}"
    return joined(shortened(text, max(opening - size(pointer) - 1, _LEAST_OPENING)), pointer), "opening"


def _rendered(entry: CachedRecord, budget: int) -> tuple[str, str]:
    limit = budget - _FRAMING
    if entry.type == "skill":
        return joined(heading(entry), one_line(entry.description, min(1024, limit // 2))), "full"
    return with_body(entry, limit, limit // 2)


def _fits(entry: CachedRecord, budget: int) -> bool:
    return _rendered(entry, budget)[1] == "full"


def _titled(entry: CachedRecord) -> str:
    title = entry.description if entry.type == "skill" else entry.title
    return one_line(entry.id) + (f" ({one_line(title, 120)})" if title != entry.id else "")
