"""Drafts of other stores are saved as they are."""

from dataclasses import replace

import pytest

from pathrule.checks.kinds import new_check
from pathrule.importing.drafts import Draft, ImportedDrafts
from pathrule.importing.run import import_store
from pathrule.records.model import Record
from pathrule.records.provenance import text_digest
from pathrule.workspace import Workspace
from tests.support.cli import pathrule
from tests.support.importing import CONFIG, saved, snapshot


@pytest.fixture(autouse=True)
def store(repo):
    repo.write(CONFIG)


def bring(repo, *drafts):
    report = import_store(Workspace.find(repo.root), ImportedDrafts(list(drafts)))
    return {record.id: record.outcome for record in report.records}


def memory(name, body, **fields):
    source = {"resource": "memory.jsonl", "key": name, "digest": text_digest(body)}
    return Draft(Record(name, "memory", name, body, paths=(), sources=(source,), **fields))


def test_nothing_is_added_and_the_second_time_nothing_changes(repo):
    checks = (new_check("forbid_command", "git push"),)
    drafts = [
        Draft(Record("Old", "memory", "Old", "Same.", layer="personal")),
        Draft(
            Record("new", "rule", "New", "Same.", enforcement="strict", checks=checks, supersedes=("Old",))
        ),
        Draft(Record("ship", "skill", "ship", "x " * 5000 + "y", description="Ship"), {"a/b.bin": b"\0"}),
    ]
    assert set(bring(repo, *drafts).values()) == {"created"}
    records = {name: replace(each, file="", version="") for name, each in saved(repo).items()}
    assert records == {draft.record.id: draft.record for draft in drafts}
    before = snapshot(repo)
    assert set(bring(repo, *drafts).values()) == {"unchanged"} and snapshot(repo) == before


def test_a_record_that_differs_is_never_overwritten(repo):
    bring(repo, Draft(Record("a", "memory", "A", "One.")))
    assert bring(repo, Draft(Record("a", "memory", "A", "Two."))) == {"a": "conflict"}
    assert saved(repo)["a"].body == "One."


def test_a_memory_follows_its_store_and_keeps_the_paths_it_was_given(repo):
    bring(repo, memory("a", "One."))
    pathrule(repo.root, "move", "a", "src")
    assert bring(repo, memory("a", "One.")) == {"a": "unchanged"}
    assert bring(repo, memory("a", "Two.", links={"uses": ("b",)})) == {"a": "updated"}
    record = saved(repo)["a"]
    assert (record.body, record.paths, record.links) == ("Two.", ("src",), {"uses": ("b",)})
    pathrule(repo.root, "edit", "a", "--body", "Mine.")
    assert bring(repo, memory("a", "Three.")) == {"a": "conflict"}


def test_an_id_that_is_taken_gets_a_number_and_links_follow(repo):
    repo.record("memory", "a", "Unrelated.")
    drafts = memory("a", "One."), memory("a-2", "Two.", links={"uses": ("a",)})
    assert bring(repo, *drafts) == {"a-2": "created", "a-2-2": "created"}
    assert saved(repo)["a-2-2"].links == {"uses": ("a-2",)}
    assert bring(repo, *drafts) == {"a-2": "unchanged", "a-2-2": "unchanged"}


def test_links_in_a_body_follow_a_renamed_id(repo):
    repo.record("memory", "a", "Unrelated.")
    drafts = memory("a", "One."), memory("b", "See [[A]], [[b]] and `[[a]]`.")
    bring(repo, *drafts)
    assert saved(repo)["b"].body == "See [[a-2|A]], [[b]] and `[[a]]`."
    assert set(bring(repo, *drafts).values()) == {"unchanged"}
    assert bring(repo, drafts[0], memory("b", "Now [[a|that]]."))["b"] == "updated"
    assert saved(repo)["b"].body == "Now [[a-2|that]]."


def test_a_bad_draft_spares_the_others(repo):
    bad = Draft(Record("s", "skill", "s", "Steps."), {"../out": b""})
    assert list(bring(repo, memory("a", "One."), bad, memory("../b", "Two."), memory("c", "Three."))) == [
        "a",
        "c",
    ]
