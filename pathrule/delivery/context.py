"""Fits records into a budget: in full while there is room, and by name after that."""

from __future__ import annotations

import time

from pathrule.base.wording import MARK, joined, one_line, quoted, shortened, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Iterable

    from pathrule.cache.record import CachedRecord
    from pathrule.cache.trees import RepoPath
    from pathrule.clients.events import Event
    from pathrule.delivery.session import Session
    from pathrule.delivery.sources import SourceFiles

_PRIORITIES = {"high": 0, "medium": 1, "low": 2}
_LEFT_OUT = f"{MARK} No room yet for these; they follow as you work here, or use read_records: "
_RELATED = f"{MARK} Perhaps relevant (read_records has the text): "
_CHANGED = (
    "Edited since the last import, so go by the file itself: {}. "
    "Outdated records are left out. Run `pathrule import` to bring them up to date."
)
_LEAST_ROOM_TO_NAME = len(_LEFT_OUT) + 20
_LEAST_OPENING = 80
_FRAMING = 300
"""What a record must leave of a budget, for the words of a hold and a count of the others."""


class Offer:
    """A record that applies, and why: `start`, `path`, `mention`, `words`, `named`, `hold` or `verdict`.

    `place` is the path that it applies to, if one brought it.
    """

    def __init__(
        self, entry: CachedRecord, why: str, nearness: int = 0, place: RepoPath | None = None
    ) -> None:
        self.entry = entry
        self.why = why
        self.nearness = nearness
        self.place = place


def offers_at(repo_paths: Iterable[RepoPath], why: str, skipped: Container[object] = ()) -> list[Offer]:
    """Offer each record at each path, unless its key is `skipped`."""
    return [
        Offer(entry, why, entry.nearness(repo_path.parts), repo_path)
        for repo_path in repo_paths
        for entry in repo_path.records
        if entry.key not in skipped
    ]


def in_order(offers: Iterable[Offer], sources: Callable[[], SourceFiles] | None = None) -> list[Offer]:
    """Sort offers: high-priority rules, then by nearest scope, by priority, and as their source has them.

    Each version of a record comes once.
    """
    nearest: dict[tuple[str, str], Offer] = {}
    for offer in sorted(offers, key=lambda offer: -offer.nearness):
        nearest.setdefault(offer.entry.key, offer)
    has_sources = any(offer.entry.follows for offer in nearest.values())
    files = (sources or _source_files)() if has_sources else None

    def rank(offer: Offer) -> tuple[object, ...]:
        entry, priority = offer.entry, _PRIORITIES[offer.entry.priority]
        place = (entry.follows[0], files.position(entry)) if files and entry.follows else entry.moved_from
        is_other = entry.type != "rule"
        return is_other or priority > 0, -offer.nearness, priority, place, is_other, entry.id

    return sorted(nearest.values(), key=rank)


def _source_files() -> SourceFiles:
    from pathrule.delivery.sources import SourceFiles

    return SourceFiles()


class ContextBuilder:
    """The context of one answer. What goes into it is marked in the session, so that it arrives once."""

    def __init__(
        self,
        session: Session,
        *,
        read_later: bool = False,
        hidden: Callable[[CachedRecord], bool] = lambda entry: False,
        preloaded: Callable[[CachedRecord], bool] = lambda entry: False,
    ) -> None:
        """Start an empty context.

        With `read_later`, the model sees it only after the tool that it comes with has run. It may not see
        `hidden` records, and has the `preloaded` ones from its client.
        """
        self.hidden = hidden
        self.preloaded = preloaded
        self.session = session
        self.read_later = read_later
        self.text = ""
        self.items: list[tuple[Offer, str, int]] = []
        """What arrived: each offer, its form (`full`, `opening` or `title`) and its size."""
        self._sources: SourceFiles | None = None

    def sources(self) -> SourceFiles:
        self._sources = self._sources or _source_files()
        return self._sources

    def new(self, offers: Iterable[Offer]) -> list[Offer]:
        """Return the offers whose text this context does not have."""
        delivered = self.session.delivered
        offers = [offer for offer in offers if offer.entry.key not in delivered]
        entries = {offer.entry for offer in offers}
        known = {entry for entry in entries if self.hidden(entry) or self.preloaded(entry)}
        return [offer for offer in offers if offer.entry not in known]

    def current(self, offers: list[Offer]) -> list[Offer]:
        """Return the offers less those that their source has outdated. Each such source is named once."""
        outdated = {
            entry: file
            for entry in dict.fromkeys(offer.entry for offer in offers)
            if entry.follows and (file := self.sources().outdated_by(entry))
        }
        self.say_changed([file for file in outdated.values() if self.session.first_time(f"changed {file}")])
        return [offer for offer in offers if offer.entry not in outdated]

    def say_changed(self, files: list[str]) -> None:
        if files:
            self.say(_CHANGED.format(one_line(", ".join(files), 300)))

    def say(self, line: str) -> None:
        """Add a line in pathrule's own words."""
        self.text = joined(self.text, f"{MARK} {line}")

    def add(self, offers: Iterable[Offer], budget: int, *, spent: int = 0, again: bool = False) -> None:
        """Add the records that are new to this context (all, if `again`), until the text fills the budget.

        `spent` is what other parts of the answer take of it.
        """
        fresh = in_order(self.current(list(offers) if again else self.new(offers)), self.sources)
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
                self._name(_LEFT_OUT, fresh[position:] if again else self._unnamed(fresh[position:]), room)
                return
            self.text = joined(self.text, text)
            self.mark(offer, form, size(text))

    def add_briefly(self, offers: Iterable[Offer], budget: int) -> None:
        """Add the first records that fit a small budget whole, and name the others once."""
        fresh = in_order(self.current(self.new(offers)), self.sources)
        while fresh:
            text, form = _rendered(fresh[0].entry, budget + _FRAMING)
            to_name = _LEAST_ROOM_TO_NAME + sum(size(each.entry.id) + 2 for each in self._unnamed(fresh[1:]))
            if (
                form != "full"
                or size(joined(self.text, text)) + bool(fresh[1:]) * min(to_name, _FRAMING) > budget
            ):
                break
            self.text = joined(self.text, text)
            self.mark(fresh.pop(0), form, size(text))
        self._name(_LEFT_OUT, self._unnamed(fresh), budget - size(self.text) - 1)

    def add_titles(self, offers: list[Offer], budget: int) -> None:
        """Name as many of the records as fit the budget, leaving out those that the context knows."""
        fresh = self.current(self.new(self._unnamed(offers)))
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
        else:
            self.count_as_delivered(entry)

    def count_as_delivered(self, entry: CachedRecord) -> None:
        if entry.key not in self.session.delivered:
            self.session.delivered[entry.key] = entry.cache.root
            if self.read_later and entry.holds_writes:
                self.session.unread[entry.key] = time.time()

    def _unnamed(self, offers: list[Offer]) -> list[Offer]:
        return [offer for offer in offers if offer.entry.key not in self.session.named]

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


def client_may_load(event: Event, offers: list[Offer]) -> bool:
    """Whether the client could load any of these records by itself when it opens a file. Few calls can."""
    if not (event.loaded and offers):
        return False
    return bool(event.loaded().declared.companions) or any(offer.entry.copied_from for offer in offers)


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
    body = entry.body.strip()
    text = joined(heading(entry), quoted(body[: limit + 1]))
    if size(text) <= limit and len(body) <= limit:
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
