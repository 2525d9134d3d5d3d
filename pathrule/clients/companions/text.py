"""How companions name and word a record. A hook needs that too, to leave out what a client has loaded."""

from __future__ import annotations

import os
import time

from pathrule.base.globs import fold
from pathrule.base.places import STORE, digest
from pathrule.base.text import text_on_disk
from pathrule.base.wording import one_line, quoted
from pathrule.cache.reader import storable
from pathrule.clients.companions.generated import (
    AGENTS,
    AGENTS_BYTES_READ,
    AGENTS_FILE,
    BEGIN,
    COMPANIONS,
    END,
    MARKER,
    RuleFolder,
    rule_folder,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.record import CachedRecord

_USUAL_PLACES = {"rule": "rules/%s.md", "memory": "memories/%s.md", "skill": "skills/%s/SKILL.md"}
_NAME_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789-_")
_NAME_LENGTH = 80
_LAST_TIME = 32_503_680_000  # The year 3000, where Windows' clock ends.


def loaded_at_start(entry: CachedRecord, companions: tuple[str, ...]) -> bool:
    """Whether one of these companions holds the record, as it is now, in text that is always on."""
    return entry.layer == "team" and any(
        _is_in_agents_file(entry) if name == AGENTS else _is_always_on(entry, rule_folder(name))
        for name in companions
        if name in COMPANIONS
    )


def current_rule_files(entry: CachedRecord, companions: tuple[str, ...]) -> list[str]:
    """Return the record's files in these companions, if they hold it as it is now."""
    files = [
        _file_of(entry, rule_folder(name)) for name in companions if name in COMPANIONS and name != AGENTS
    ]
    ending = f"\n{MARKER}\n\n{section(entry)}"
    return [file for file in files if entry.layer == "team" and text_on_disk(file).endswith(ending)]


def rule_file(header: str, text: str) -> str:
    return f"---\n{header}\n---\n{MARKER}\n\n{text}"


def stem_of(entry: CachedRecord) -> str:
    """A file name that every system takes, that no other record has, and that depends on no other."""
    name = "".join(character if character in _NAME_CHARACTERS else "-" for character in _id(entry).lower())
    stem, place = f"pathrule-{entry.type}-{name[:_NAME_LENGTH]}", place_of(entry)
    is_usual = place == f"{STORE}/{_USUAL_PLACES[entry.type] % name[:_NAME_LENGTH]}"
    return stem if is_usual else f"{stem}.{digest(place)}"


def place_of(entry: CachedRecord) -> str:
    """A team record's file, from the root."""
    return fold(entry.file[len(entry.cache.root) :].replace(os.sep, "/").lstrip("/"), False)


def section(entry: CachedRecord) -> str:
    """A record as every companion words it. A skill is only offered."""
    if entry.type == "skill":
        body = f"{entry.description}\n\nTo use this skill, read `{place_of(entry)}`."
    else:
        body = entry.body
    body = inert(body).strip("\n").rstrip()
    return "\n\n".join(filter(None, (lead(entry), body))) + "\n"


def lead(entry: CachedRecord) -> str:
    """The heading, and all that a header cannot say about where and how the record applies."""
    name = _id(entry)
    title = f": {entry.title}" if fold(entry.title, False) != name else ""
    facts = []
    if entry.paths and (entry.paths != (".",) or entry.exclude):
        scope = "the whole repository" if "." in entry.paths else _listed(entry.paths)
        facts.append(
            f"Applies to {scope}{f', but not to {_listed(entry.exclude)}' if entry.exclude else ''}."
        )
    if entry.priority != "medium":
        facts.append(f"Priority: {entry.priority}.")
    if entry.binding:
        facts.append(f"Enforcement: {entry.enforcement}.")
    if entry.stale_at:
        day = time.strftime("%Y-%m-%d", time.gmtime(min(max(entry.stale_at, 0), _LAST_TIME)))
        facts.append(f"After {day}, verify it first.")
    heading = one_line(f"## {entry.type.capitalize()} {name}{title}", 2000)
    return inert("\n\n".join(filter(None, (heading, " ".join(facts)))))


def inert(text: str) -> str:
    """A record's text, made unable to pose as a marker."""
    text = quoted(storable(text))
    for word in ("generated", "begin", "end"):
        text = text.replace(f"pathrule:{word}", f"pathrule:\u00a0{word}")
    return text


def _id(entry: CachedRecord) -> str:
    return fold(entry.id, False)


def _listed(scopes: tuple[str, ...]) -> str:
    return ", ".join(f"`{scope}`" for scope in scopes)


def _file_of(entry: CachedRecord, folder: RuleFolder) -> str:
    return os.path.join(entry.cache.root, folder.place_in(entry.cache.root), stem_of(entry) + folder.suffix)


def _is_always_on(entry: CachedRecord, folder: RuleFolder) -> bool:
    text = text_on_disk(_file_of(entry, folder))
    return MARKER in text and text == rule_file(folder.always_on, section(entry))


def _is_in_agents_file(entry: CachedRecord) -> bool:
    root = entry.cache.root
    if os.path.exists(os.path.join(root, "AGENTS.override.md")):  # Codex reads that instead.
        return False
    text = text_on_disk(os.path.join(root, AGENTS_FILE))
    if BEGIN not in text:
        return False
    held = f"\n{section(entry)}\n"
    at = text.find(held, text.find(BEGIN))
    # What follows shows that the record has not merely lost its last paragraph since.
    if at < 0 or not text.startswith(("## Rule ", "## Memory ", "## Skill ", END), at + len(held)):
        return False
    read = text[: at + len(held)]
    return len(read.encode()) + read.count("\n") <= AGENTS_BYTES_READ
