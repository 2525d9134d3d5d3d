"""Reads a skill's folder as one draft."""

from __future__ import annotations

import posixpath
import re

from pathrule.base.wording import shortened
from pathrule.importing.drafts import Draft
from pathrule.importing.instructions.drafting import source_entry
from pathrule.importing.instructions.headers import InstructionText
from pathrule.importing.instructions.markdown import prose
from pathrule.importing.instructions.reading import Reader
from pathrule.importing.instructions.repo_files import Unreadable
from pathrule.records.extra import plain_value
from pathrule.records.files import is_executable
from pathrule.records.header.spelling import normalise_key
from pathrule.records.model import Record
from pathrule.records.reader import tidy_body
from pathrule.records.supporting import MAX_FILE_BYTES

MAX_SKILL_BYTES = 64 * 2**20
_LONGEST_DESCRIPTION = 300
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}")


def read_skill(reader: Reader) -> Draft:
    """The draft of a skill, with its supporting files. Raises Unreadable."""
    found = reader.found
    page, scope = reader.page()
    folder = posixpath.basename(posixpath.dirname(found.path))
    name, description, body = page.text("name"), page.text("description"), tidy_body(page.body)
    if _PLACEHOLDER.search(name + folder) or _PLACEHOLDER.fullmatch(description):
        raise Unreadable("it is a template, with a {{placeholder}} for its name or description")
    if not body and not description:
        raise Unreadable("it has no text of its own")
    if not name:
        reader.guess("it has no `name`, so it is named after its folder")
    if not description:
        reader.guess("it has no `description`, so its opening serves as one")
    name = name or folder
    record = Record(
        id=name,
        type="skill",
        title=name,
        body=body,
        layer=reader.layer(),
        paths=scope.paths,
        exclude=scope.exclude,
        description=description or _opening(body) or name,
        sources=(source_entry(found, found.route.real),),
    )
    files = _supporting_files(reader, shared=record.layer == "team")
    modes = {name: (reader.tree.root / found.supporting[name].real).stat().st_mode for name in files}
    programs = frozenset(name for name, mode in modes.items() if is_executable(mode))
    return Draft(record, files, programs, _other_keys(page))


def _opening(body: str) -> str:
    lines = (line for line in prose(body).split("\n") if not line.startswith(("#", "---")))
    return shortened(" ".join("\n".join(lines).strip().partition("\n\n")[0].split()), _LONGEST_DESCRIPTION)


def _supporting_files(reader: Reader, shared: bool) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    total = 0
    for name, route in reader.found.supporting.items():
        reader.source.needs.update(route.paths)
        try:
            if shared and not reader.is_shared(route):
                raise Unreadable("it is personal, and the skill is the team's")
            data = reader.tree.read(route.real, MAX_FILE_BYTES)
            for kind, _ in reader.find_credentials(data.decode("utf-8", "replace")):
                raise Unreadable(f"it holds what looks like {kind}")
            files[name] = data
        except Unreadable as reason:
            reader.leave_out(name, reason)
        total += len(files.get(name, b""))
        if total > MAX_SKILL_BYTES:
            raise Unreadable(f"its files are larger than the limit of {MAX_SKILL_BYTES:,} bytes")
    return files


def _other_keys(page: InstructionText) -> dict[str, object]:
    carried = ("name", "description", "paths")
    return {
        str(key): plain_value(value)
        for key, value in page.fields.items()
        if normalise_key(key) not in carried
    }
