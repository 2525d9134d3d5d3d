"""Turns passages into drafts: one for each distinct piece of text, with a title and a proposed id."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from pathrule.importing.drafts import Draft
from pathrule.importing.instructions.classifying import gives_orders
from pathrule.importing.instructions.discovery import DiscoveredFile
from pathrule.importing.instructions.markdown import outline, without_block_comments
from pathrule.importing.instructions.naming import name_of
from pathrule.importing.instructions.patterns import union
from pathrule.importing.instructions.reading import Passage
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.importing.instructions.section_folders import folder_of
from pathrule.importing.instructions.sections import Section, all_sections, split_text
from pathrule.records.model import Record

# A rule that opens with such a line does not load, since its header seems to have slipped. A memory does.
_LIKE_A_STRAY_CHECK = re.compile(r"(?m)^(?:enforcement|checks) ?[:=]")


def drafts_of(passages: list[Passage], moved: Iterable[str], tree: RepoFiles) -> list[Draft]:
    """Split passages into drafts, which are not merged yet.

    `moved` text counts as a copy, so that a file splits as it did before the move.
    """
    texts = {_comparable(passage.text): passage.text for passage in passages}
    copies = Counter(
        gist for text in texts.values() for gist in {_comparable(part.text) for part in all_sections(text)}
    )
    copies.update(map(_comparable, moved))
    return [draft for passage in passages for draft in _pieces(passage, copies, tree)]


def _pieces(passage: Passage, copies: Counter[str], tree: RepoFiles) -> Iterable[Draft]:
    def stands_alone(section: Section) -> bool:
        if "\n" not in section.text:
            return False
        return copies[_comparable(section.text)] > 1 or bool(
            folder_of(section.text, passage.scope.paths, tree)
        )

    sections = split_text(passage.text, stands_alone)
    location = passage.found.location
    binding = {section.headings for section in sections if gives_orders(section.text)}
    for section in sections:
        heading = plain_heading(section.headings[-1]) if section.headings and len(sections) > 1 else ""
        is_rule = location.has_header or section.headings in binding
        is_rule = is_rule and not _LIKE_A_STRAY_CHECK.search(section.text)
        title = title_of(passage, section, is_whole=len(sections) == 1)
        yield Draft(
            Record(
                id=name_of(title, section.text, location.base),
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


def source_entry(found: DiscoveredFile, origin: str, section: str = "") -> dict[str, str]:
    entry = {"resource": found.path, "origin": origin if origin != found.path else "", "section": section}
    return {key: value for key, value in entry.items() if value}


def merged(drafts: Iterable[Draft]) -> list[Draft]:
    """Join the drafts that have the same text.

    Copies that leave out different paths stay apart, since no one scope would say the same.
    """
    kept: dict[object, Draft] = {}
    for draft in drafts:
        record = draft.record
        skill = (
            (record.id, record.description, *sorted(draft.files.items())) if record.type == "skill" else ()
        )
        key = (record.layer, _comparable(record.body), record.exclude, skill)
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


def _comparable(text: str) -> str:
    """The text without blank lines and trailing spaces, for comparing copies."""
    return "\n".join(filter(None, map(str.rstrip, text.split("\n"))))


_LONGEST_HEADING = 100
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_FILE_NAME = re.compile(r"(?i)[\s:–—-]*\b(?:claude|agents|gemini)(?:\.local)?\.md\b[\s:–—-]*")
_ENDING = re.compile(r"(?i)(?:\.instructions|\.local)?\.(?:md|mdc|markdown|txt)$")


def title_of(passage: Passage, section: Section, is_whole: bool) -> str:
    """The title of a section's record.

    A piece of a longer text is named after the heading above its own, too.
    """
    headings = [heading for heading in map(plain_heading, section.headings) if heading]
    stated = plain_heading(passage.title)
    if is_whole:
        title = stated or (headings[0] if headings else _file_title(passage))
    else:
        first = outline(without_block_comments(passage.text).lstrip("\n")).headings[:1]
        is_top = [(each.start, each.level, (each.text,)) for each in first] == [(0, 1, section.headings)]
        title = ": ".join(
            headings if is_top and headings else [stated or _file_title(passage), *headings][-2:]
        )
    return f"{title} ({section.part})" if section.part else title


def plain_heading(heading: str) -> str:
    text = _FILE_NAME.sub(" ", _LINK.sub(r"\1", heading[: _LONGEST_HEADING * 4]))
    return " ".join(text.replace("**", "").replace("`", "").split())[:_LONGEST_HEADING].strip(" :")


def _file_title(passage: Passage) -> str:
    location, name = passage.found.location, posixpath.basename(passage.origin)
    if location.format == "plain" or _FILE_NAME.fullmatch(name) or name.lower() == "agents.override.md":
        whose = "Personal" if passage.layer == "personal" else "Project"
        return f"{location.base or whose} instructions"
    words = re.sub(r"^\d+[-_. ]+(?=.)|[-_]+", " ", _ENDING.sub("", name)).strip() or name
    return words[0].upper() + words[1:]
