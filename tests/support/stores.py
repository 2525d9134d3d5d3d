"""Reads other stores into a scratch repository, and compares what repositories hold."""

import uuid
from dataclasses import replace

from pathrule.records.portable import bundle_of
from pathrule.records.reader import load_record
from pathrule.workspace import Workspace
from tests.support.cli import pathrule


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
    """Import a store, twice. Returns all that the repository then holds, and the notes as text."""
    report = pathrule(set_up(repo).root, "import", path, "--json").json
    again = pathrule(repo.root, "import", path, "--json").json
    assert {record["outcome"] for record in again["records"]} <= {"unchanged"}
    return saved(repo), [
        f"{each['kind']} {each['file']}:{each['line'] or 0} {each['reason']}" for each in report["notes"]
    ]
