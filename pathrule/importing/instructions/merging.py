"""Turns passages into drafts: one for each distinct piece of text, however often it was found."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from pathrule.importing.drafts import Draft
from pathrule.importing.instructions.discovery import DiscoveredFiles
from pathrule.importing.instructions.naming import name_of, plain_heading, title_of
from pathrule.importing.instructions.patterns import union
from pathrule.importing.instructions.reading import Passage
from pathrule.importing.instructions.section_folders import folder_of
from pathrule.importing.instructions.sections import Section, all_sections, split_text
from pathrule.importing.instructions.tree import RepoFiles
from pathrule.records.model import Record

_BINDING = re.compile(r"(?i)\b(?:never|must|do not|don['’]t)\b")
# A rule that opens with such a line does not load, since its header seems to have slipped. A memory does.
_LIKE_A_STRAY_CHECK = re.compile(r"(?m)^(?:enforcement|checks) ?[:=]")


def drafts_of(passages: list[Passage], moved: Iterable[str], tree: RepoFiles) -> list[Draft]:
    """Not merged yet. `moved` text counts as a copy, so that a file splits as it did before the move."""
    texts = {_gist(passage.text): passage.text for passage in passages}
    copies = Counter(
        gist for text in texts.values() for gist in {_gist(part.text) for part in all_sections(text)}
    )
    copies.update(map(_gist, moved))
    return [draft for passage in passages for draft in _pieces(passage, copies, tree)]


def _pieces(passage: Passage, copies: Counter[str], tree: RepoFiles) -> Iterable[Draft]:
    def stands_alone(section: Section) -> bool:
        if "\n" not in section.text:
            return False
        return copies[_gist(section.text)] > 1 or bool(folder_of(section.text, passage.scope.paths, tree))

    sections = split_text(passage.text, stands_alone)
    location = passage.found.location
    binding = {section.headings for section in sections if _BINDING.search(section.text)}
    for section in sections:
        heading = plain_heading(section.headings[-1]) if section.headings and len(sections) > 1 else ""
        is_rule = location.has_header or section.headings in binding
        is_rule = is_rule and not _LIKE_A_STRAY_CHECK.search(section.text)
        title = title_of(passage, section, is_whole=len(sections) == 1)
        yield Draft(
            Record(
                id=name_of(title, location.base),
                type="rule" if is_rule else "memory",
                title=title,
                body=section.text,
                layer=passage.layer,
                paths=passage.scope.paths,
                exclude=passage.scope.exclude,
                description=passage.description,
                sources=(source_entry(passage.found, passage.origin, heading),),
            )
        )


def source_entry(found: DiscoveredFiles, origin: str, section: str = "") -> dict[str, str]:
    entry = {"resource": found.path, "origin": origin if origin != found.path else "", "section": section}
    return {key: value for key, value in entry.items() if value}


def merged(drafts: Iterable[Draft]) -> list[Draft]:
    """Copies that leave out different paths stay apart, since no one scope would say the same."""
    kept: dict[object, Draft] = {}
    for draft in drafts:
        record = draft.record
        skill = (
            (record.id, record.description, *sorted(draft.files.items())) if record.type == "skill" else ()
        )
        key = (record.layer, _gist(record.body), record.exclude, skill)
        first = kept.setdefault(key, draft)
        if first is not draft:
            kept[key] = replace(first, record=_joined(first.record, record))
    return list(kept.values())


def _joined(first: Record, second: Record) -> Record:
    return replace(
        first,
        type="rule" if second.type == "rule" else first.type,
        paths=union((*first.paths, *second.paths)),
        description=first.description or second.description,
        sources=(*first.sources, *(source for source in second.sources if source not in first.sources)),
    )


def _gist(text: str) -> str:
    """The same for texts that differ only in blank lines, and in spaces at the ends of lines."""
    return "\n".join(filter(None, map(str.rstrip, text.split("\n"))))
