"""Writing through a server to a large store, whose cache is renewed only later."""

import time

import pytest

from pathrule.base.errors import UserError
from pathrule.base.stamps import TICK_NS
from pathrule.cache.reader import Cache
from pathrule.operations.record_inputs import NewRecord
from pathrule.operations.writing import create_record
from pathrule.workspace import Workspace


@pytest.fixture
def workspace(repo, monkeypatch):
    monkeypatch.setattr("pathrule.index.refresh.LARGE_STORE", 0)
    repo.record("memory", "old", "Totals are kept in cents.", title="Totals")
    time.sleep(3 * TICK_NS / 1e9)
    workspace = Workspace.find(repo.root)
    workspace.is_watched = True
    workspace.cache()
    return workspace


def write(workspace, title, body, **more):
    return create_record(workspace, NewRecord(type="memory", title=title, body=body, **more))


def test_duplicates_are_refused_without_renewing_the_cache(workspace):
    write(workspace, "Dates", "Dates are in UTC.")
    for title in ("Totals", "Dates"):
        with pytest.raises(UserError, match="has the same title"):
            write(workspace, title, "Other words.")
    with pytest.raises(UserError, match="the id dates exists"):
        write(workspace, "Times", "Other words.", id="dates")
    assert Cache.open(workspace.root).record_count == 1
    assert workspace.cache().record_count == 2


def test_a_record_that_has_just_gone_is_no_duplicate(repo, workspace):
    (repo.root / ".pathrule/memories/old.md").unlink()
    assert write(workspace, "Totals", "Totals are kept in cents.", id="old").id == "old"
