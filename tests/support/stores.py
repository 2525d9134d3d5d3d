"""Reads other stores into a scratch repository, and compares what repositories hold."""

import uuid
from dataclasses import replace

from pathrule.importers.stores import read_store
from pathrule.importers.stores.portable import bundle_of
from pathrule.operations.workspace import Workspace
from pathrule.records.reader import load_record


def set_up(repo):
    repo.write({".pathrule/config.toml": f'format = 1\nworkspace_id = "{uuid.uuid4().hex}"\n'})
    return repo


def saved(repo):
    """Every record of every layer by its id, with its files and unknown keys, less where it is kept."""
    loaded = [load_record(file) for file in Workspace.find(repo.root).store.files()]
    assert not [problem for _, problems in loaded for problem in problems]
    bundles = [bundle_of(record) for record, _ in loaded]
    return {
        each.record.id: replace(each, record=replace(each.record, file="", version="")) for each in bundles
    }


def bring_in(repo, path):
    """Save a store's drafts, and return all that the repository then holds, and the notes as text."""
    harvest = read_store(repo.root / path, repo.root)
    for write in Workspace.find(set_up(repo).root).store.creation(harvest.drafts):
        write.apply()
    return saved(repo), [f"{note.kind} {note.file}:{note.line} {note.reason}" for note in harvest.notes]
