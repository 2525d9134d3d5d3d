"""Titles for text that has none, or only a heading that means little once it stands alone."""

from __future__ import annotations

import posixpath
import re

from pathrule.importing.instructions.markdown import outline, without_block_comments
from pathrule.importing.instructions.reading import Passage
from pathrule.importing.instructions.sections import Section

_LONGEST_HEADING = 100
_LONGEST_NAME = 40
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_FILE_NAME = re.compile(r"(?i)[\s:–—-]*\b(?:claude|agents|gemini)(?:\.local)?\.md\b[\s:–—-]*")
_ENDING = re.compile(r"(?i)(?:\.instructions|\.local)?\.(?:md|mdc|markdown|txt)$")


def title_of(passage: Passage, section: Section, is_whole: bool) -> str:
    """A piece of a longer text is named after the heading above its own, too."""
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


def name_of(title: str, base: str) -> str:
    """What to make the id from. Ids are cut short, so the heading above yields to the piece's own."""
    above, _, own = title.rpartition(": ") if len(title) > _LONGEST_NAME else ("", "", title)
    lead = posixpath.basename(base) or " ".join(above.split()[:2])
    return f"{lead} {own}" if above else own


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
