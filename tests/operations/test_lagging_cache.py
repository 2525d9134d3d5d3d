"""Writing through a server to a large store, whose cache is renewed only later."""

import time

import pytest

from pathrule.base.errors import UserError
from pathrule.base.stamps import TICK_NS
from pathrule.cache.reader import Cache
from pathrule.operations.record_inputs import NewRecord, RecordUpdate
from pathrule.operations.writing import create_record, remove_record, update_record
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


def test_changes_and_rules_need_no_renewal_either(workspace):
    write(workspace, "Dates", "Dates are in UTC.")
    update_record(workspace, "DATES", RecordUpdate(body="Dates are local."))
    update_record(workspace, "old", RecordUpdate(title="Sums", append="Never in euros."))
    write(workspace, "Totals", "That title is free again.")
    with pytest.raises(UserError, match="has the same body"):
        write(workspace, "Money", "Totals are kept in cents. Never in euros.")
    remove_record(workspace, "dates")
    create_record(workspace, NewRecord(type="rule", title="No print", checks=[{"forbid_text": "print"}]))
    assert [entry.title for entry in Cache.open(workspace.root).entries()] == ["Totals"]


def test_an_id_that_a_new_file_shares_is_not_guessed_at(repo, workspace):
    repo.write({".pathrule/rules/deep/Old.md": "Another."})
    with pytest.raises(UserError, match="share the id old"):
        remove_record(workspace, "old")


@pytest.mark.parametrize("file", ["memories/a/b/CAFE.markdown", "rules/cafe.MD", "skills/a/Cafe/SKILL.md"])
def test_an_id_is_taken_wherever_its_file_lies(repo, workspace, file):
    repo.write({f".pathrule/{file}": "---\n[", ".pathrule/memories/cafe-2.md": "Second."})
    assert write(workspace, "Café", "Third.").id == "cafe-3"


def test_a_record_that_has_just_gone_is_no_duplicate(repo, workspace):
    (repo.root / ".pathrule/memories/old.md").unlink()
    assert write(workspace, "Totals", "Totals are kept in cents.", id="old").id == "old"
