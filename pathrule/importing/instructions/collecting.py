"""Reads all the instruction files of a work tree."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from pathrule.clients.companions.generated import is_ours
from pathrule.importing.drafts import Draft, ImportedDrafts
from pathrule.importing.instructions.discovery import DiscoveredFile, discover
from pathrule.importing.instructions.drafting import drafts_of, merged
from pathrule.importing.instructions.locations import looks_like_instructions
from pathrule.importing.instructions.reading import HEADER_NOT_KEPT, InstructionSource, Passage, Reader
from pathrule.importing.instructions.redaction import CredentialFinder, no_credentials
from pathrule.importing.instructions.repo_files import RepoFiles, Unreadable
from pathrule.importing.instructions.skills import read_skill


@dataclass
class Instructions(ImportedDrafts):
    """The drafts made from instruction files, and how reading each file went.

    A draft's id is only a proposed name: the writer makes a free id of it.
    """

    sources: dict[str, InstructionSource] = field(default_factory=dict)
    passages: list[Passage] = field(default_factory=list)
    """The text of the files, whole. Skills are not among them."""


def read_instructions(
    tree: RepoFiles,
    named: Collection[str] = (),
    moved: Collection[str] = (),
    find_credentials: CredentialFinder = no_credentials,
) -> Instructions:
    """Read every instruction file and skill as drafts.

    `named` files are read wherever they are. `moved` is the text of files that are records only now.
    """
    result = Instructions()
    skills = _read(discover(tree, named, result), tree, result, find_credentials)
    _report_passed_over(tree, result)
    # A skill is called by its id, so skills have the first pick.
    copies = [*skills, *drafts_of(result.passages, moved, tree)]
    result.drafts = merged(copies)
    for resource, _, _ in _headers(copies) - _headers(result.drafts):
        result.sources[resource].why_it_stays = HEADER_NOT_KEPT
    result.notes = sorted(dict.fromkeys(result.notes), key=lambda note: note.file)
    return result


def read_passages(
    tree: RepoFiles, named: Collection[str], find_credentials: CredentialFinder
) -> Instructions:
    """Read the text of every instruction file. It reads no skill, and makes no draft."""
    result = Instructions()
    files = [found for found in discover(tree, named, result) if found.location.format != "skill"]
    _read(files, tree, result, find_credentials)
    result.notes = sorted(dict.fromkeys(result.notes), key=lambda note: note.file)
    return result


def _read(
    files: Iterable[DiscoveredFile], tree: RepoFiles, result: Instructions, find_credentials: CredentialFinder
) -> list[Draft]:
    """Add the files' passages to the result, and return the skills."""
    skills = []
    # A file comes before the links to it, so that it is the one that a record is named after.
    for found in sorted(files, key=lambda found: (len(found.route.links), found.path)):
        reader = Reader(found, tree, result, find_credentials)
        result.sources[found.path] = reader.source
        try:
            if found.location.format == "skill":
                skills.append(read_skill(reader))
            else:
                result.passages += reader.passages()
        except Unreadable as reason:
            reader.source.unread.add(found.path)
            result.skip(found.path, str(reason))
    return skills


def _report_passed_over(tree: RepoFiles, result: Instructions) -> None:
    """Note the files that look like instructions, and that were neither read nor reported."""
    seen = {note.file for note in result.notes}.union(*(each.needs for each in result.sources.values()))
    for path in filter(looks_like_instructions, tree.files):
        if path not in seen and not is_ours(tuple(path.split("/"))) and os.path.lexists(tree.root / path):
            result.skip(path, "it looks like instructions, but in no known place; name it to import it")


def _headers(drafts: list[Draft]) -> set[tuple[str, str, str]]:
    """Each source, with the description and other keys that a draft has for it."""
    return {
        (source["resource"], draft.record.description, repr(sorted(draft.extra.items())))
        for draft in drafts
        if draft.record.description or draft.extra
        for source in draft.record.sources
    }
