import os
from pathlib import Path

import pytest

from pathrule.base.errors import UserError
from pathrule.cache.reader import Cache
from pathrule.operations.reading import list_records, list_removed, read_skill_file, show_record
from pathrule.operations.working_copies import open_copy, save_copy
from pathrule.operations.writing import remove_record, restore_record
from pathrule.records.store import StaleVersion
from pathrule.workspace import Workspace
from tests.support.records import AGENT, add, change, workspace_of
from tests.support.repo import PROTECT, Repo


@pytest.fixture
def workspace(repo):
    return workspace_of(repo)


def test_the_body_can_be_replaced_extended_or_changed_in_one_place(repo, workspace):
    add(workspace, "Note", body="one two two")
    assert show_record(workspace, "note").generated["by"] == "human:ada"
    change(workspace_of(repo, AGENT), "NOTE", passage={"old": "one", "new": "1"}, append="three")
    shown = show_record(workspace, "note")
    assert (shown.body, shown.generated["by"]) == ("1 two two\n\nthree", "agent/1")
    for passage in ("two", "four", ""):
        with pytest.raises(UserError, match="occurs"):
            change(workspace, "note", passage={"old": passage, "new": ""})
    assert not change(workspace, "note", body=shown.body + "\r\n").changed


def test_a_stale_version_gets_the_current_record_back(workspace):
    first = add(workspace, "Note", body="one")
    second = change(workspace, "note", body="two", expected_version=first.version)
    with pytest.raises(StaleVersion, match=second.version) as caught:
        change(workspace, "note", body="lost", expected_version=first.version)
    assert caught.value.current.body == "two"
    with pytest.raises(StaleVersion):
        remove_record(workspace, "note", expected_version=first.version)


def test_superseding_deprecates_and_keeps_the_old_record(workspace):
    add(workspace, "Retries", body="Three.")
    assert add(workspace, "Retries", body="Five.", supersedes=["retries"]).superseded == ["retries"]
    old = show_record(workspace, "retries")
    assert (old.status, old.body, old.linked_from[0].id) == ("deprecated", "Three.", "retries-2")


def test_a_draft_supersedes_only_once_it_is_approved(workspace):
    add(workspace, "Old")
    assert add(workspace, "New", status="draft", supersedes=["old"]).superseded == []
    assert change(workspace, "new", status="stable").superseded == ["old"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"paths": ["../out"]}, "outside"),
        ({"supersedes": ["nothing"]}, "no record"),
        ({"supersedes": ["r"]}, "itself"),
        ({"enforcement": "strict"}, "no checks"),
        ({"checks": [{"forbid_text": "("}]}, "regular expression"),
        ({"checks": [{"forbid_txt": "a"}]}, "forbid_text"),
        ({"type": "memory", **PROTECT}, "never enforced"),
        ({"stale_after": "soon"}, "date"),
        ({"files": {"a": "b"}}, "only skills"),
        ({"title": " "}, "title"),
        ({"pathes": ["a"]}, "pathes"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(workspace, fields, cause):
    with pytest.raises(UserError, match=cause):
        add(workspace, **{"title": "R", "type": "rule", **fields})
    assert not workspace.store.files()


def test_a_memory_can_become_a_rule(repo, workspace):
    add(workspace, "Frozen")
    assert change(workspace, "frozen", type="rule", **PROTECT).file == ".pathrule/rules/frozen.md"
    assert not os.listdir(repo.root / ".pathrule/memories")


def test_a_skill_keeps_its_files_through_sharing_removal_and_restoring(workspace):
    add(workspace, "Job", "skill", layer="personal", files={"bin/run": "echo"}, executable=["bin/run"])
    change(workspace, "job", layer="team")
    remove_record(workspace, "job")
    assert not workspace.store.files() and list_removed(workspace).records[0].title == "Job"
    assert restore_record(workspace, "job").file == ".pathrule/skills/job/SKILL.md"
    assert read_skill_file(workspace, "job", "bin/run") == b"echo"
    assert os.access(f"{workspace.root}/.pathrule/skills/job/bin/run", os.X_OK)
    assert not list_removed(workspace).records
    change(workspace, "job", files={"bin/run": None})
    assert not show_record(workspace, "job").files


def test_restoring_brings_back_the_very_bytes_and_overwrites_nothing(repo, workspace):
    torn = "---\r\nnever closed"
    repo.write({".pathrule/rules/sub/a.md": torn})
    remove_record(workspace, "a")
    repo.record("memory", "a")
    with pytest.raises(UserError, match="exists"):
        restore_record(workspace, "a")
    os.unlink(repo.root / ".pathrule/memories/a.md")
    restore_record(workspace, "a")
    assert repo.read(".pathrule/rules/sub/a.md") == torn


def test_each_layer_reaches_whom_it_should(repo, workspace, tmp_path):
    for layer in ("team", "personal", "global"):
        add(workspace, layer, layer=layer)
    other = Repo.make(tmp_path / "other")
    other.write({".pathrule/config.toml": 'workspace_id = "w2"'})
    assert [each.id for each in list_records(workspace_of(other)).records] == ["global"]
    remote = workspace_of(repo, layers=("team",), is_remote=True)
    assert [each.id for each in list_records(remote).records] == ["team"]
    for attempt in (lambda: show_record(remote, "personal"), lambda: add(remote, "Mine", layer="global")):
        with pytest.raises(UserError):
            attempt()


def test_an_id_in_two_layers_needs_the_layer(repo, workspace):
    add(workspace, "a", layer="personal")
    repo.record("memory", "a")
    with pytest.raises(UserError, match="which layer"):
        remove_record(workspace, "a")
    assert remove_record(workspace, "a", "personal").layer == "personal"


def test_paths_are_taken_from_where_they_are_typed(repo, workspace, tmp_path):
    (repo.root / "web").mkdir()
    (tmp_path / "alias").symlink_to(repo.root)
    within = Workspace.find(repo.root / "web")
    typed = [".", "a,b", "../api", "*.ts", "./*.js", "/docs", f"{repo.root}/c", f"{tmp_path}/alias/d"]
    assert within.scopes(typed) == (
        "web",
        "web/a",
        "web/b",
        "api",
        "web/**/*.ts",
        "web/*.js",
        "docs",
        "c",
        "d",
    )
    for outside in ("../..", str(tmp_path), "~/a", "C:\\code", ""):
        with pytest.raises(UserError):
            within.scope(outside)


@pytest.mark.parametrize(
    ("header", "more"),
    [
        ('checks:\n  - forbid_text: "a("\n  - protect: [create]', {"checks": [{"forbid_command": "rm"}]}),
        ("links:\n  depends_on: [a]\n  depends_on: [c]", {"links": {"see": ["b"]}}),
        ("sources: [{title: a}]", {"sources": ["b.md"]}),
    ],
)
def test_adding_to_a_list_never_erases_its_faulty_item(repo, header, more):
    repo.write({".pathrule/rules/a.md": f"---\n{header}\n---\nText.\n"})
    with pytest.raises(UserError, match="would erase"):
        change(workspace_of(repo), "a", add=more)
    change(workspace_of(repo), "a", append="More.")
    assert header in repo.read(".pathrule/rules/a.md")


def test_an_edit_keeps_the_keys_that_resemble_ours(repo):
    file = repo.record("memory", "a", paths=["api"], generated_by="make.py", scope="project")
    assert change(workspace_of(repo), "a", append="More.", paths=["web"]).paths == ["web"]
    assert "make.py" in file.read_text() and "project" in file.read_text()


def test_paths_that_look_like_slips_can_be_written(repo):
    paths = ["-a", "“b”", "c #1", "d -e", "f; g", "`h`", "+ i"]
    for kind in ("memory", "skill"):
        assert add(workspace_of(repo), kind, kind, paths=paths).paths == paths


def test_each_change_of_a_skills_files_gives_a_new_version(repo):
    workspace = workspace_of(repo)
    versions = [add(workspace, "S", "skill", files={"a.txt": "new"}).version]
    versions += [change(workspace, "s", files={"a.txt": str(turn)}).version for turn in range(4)]
    assert len(set(versions)) == 5


def test_a_version_chooses_among_the_removals_of_one_id(workspace):
    for body in ("First.", "Second."):
        add(workspace, "Note", body=body)
        remove_record(workspace, "note")
    _, first = list_removed(workspace).records
    with pytest.raises(UserError, match="version 0 of note"):
        restore_record(workspace, "note", version="0")
    restore_record(workspace, "note", version=first.version)
    assert show_record(workspace, "note").body == "First."


def test_an_edited_copy_never_replaces_what_was_written_meanwhile(workspace):
    add(workspace, "Note", body="Old.")
    copy = open_copy(workspace, "note")
    Path(copy.path).write_bytes(Path(copy.path).read_bytes().replace(b"Old.", b"Mine."))
    change(workspace, "note", body="Theirs.")
    with pytest.raises(UserError, match=r"(?s)has changed since.*kept in"):
        save_copy(workspace, copy)
    assert show_record(workspace, "note").body == "Theirs." and b"Mine." in Path(copy.path).read_bytes()


def test_a_draft_can_be_approved_after_what_it_replaces_was_removed(workspace):
    add(workspace, "Old")
    add(workspace, "New", status="draft", supersedes=["old"])
    remove_record(workspace, "old")
    assert change(workspace, "new", status="stable").status == "stable"


def test_a_write_leaves_the_cache_current_for_the_next_hook(workspace):
    add(workspace, "Note")
    assert Cache.open(workspace.root).is_current("rules", "others")


def test_a_namesake_that_does_not_load_still_makes_an_id_ambiguous(repo, workspace):
    add(workspace, "a", layer="personal")
    repo.write({".pathrule/rules/a.md": "---\nnever closed"})
    with pytest.raises(UserError, match="which layer"):
        remove_record(workspace, "a")
