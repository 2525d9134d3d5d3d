"""Tells quickly whether an import would find anything."""

from __future__ import annotations

from pathlib import Path

from pathrule.base.errors import UserError
from pathrule.importing.drafts import ImportedDrafts
from pathrule.importing.instructions.discovery import DiscoveredFiles, discover
from pathrule.importing.instructions.reading import Reader
from pathrule.importing.instructions.tree import RepoFiles, Unreadable
from pathrule.records.reader import load_record
from pathrule.records.store import Store


def anything_to_import(root: Path) -> bool:
    """Whether an instruction file with text of its own exists, while no record has come from one yet."""
    try:
        tree = RepoFiles.of(root)
        found = discover(tree, (), ImportedDrafts())
    except UserError:
        return False
    if not any(_has_text(each, tree) for each in found):
        return False
    paths = {each.path for each in found}
    records = (load_record(file)[0] for file in Store(str(root)).files())
    return not any(source["resource"] in paths for record in records if record for source in record.sources)


def _has_text(found: DiscoveredFiles, tree: RepoFiles) -> bool:
    try:
        return bool(Reader(found, tree, ImportedDrafts()).passages())
    except Unreadable:
        return False
