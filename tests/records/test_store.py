import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pathrule.base.errors import UserError
from pathrule.checks.kinds import new_check
from pathrule.operations.lookup import find_record
from pathrule.records.files import write_atomically
from pathrule.records.model import Bundle, Record
from pathrule.records.store import StaleVersion
from tests.support.records import add, change, workspace_of

WRITER = """
import sys
from tests.support.records import PERSON, Workspace, add, change
workspace = Workspace.find(sys.argv[1], actor=PERSON)
for turn in range(5):
    add(workspace, "Same title", paths=[f"{sys.argv[2]}/{turn}"])
    change(workspace, "log", append=f"{sys.argv[2]}.{turn}")
"""


@pytest.mark.slow
def test_processes_and_threads_that_write_at_once_lose_nothing(repo, pytestconfig):
    workspace = workspace_of(repo)
    add(workspace, "Log")
    command = [sys.executable, "-c", WRITER, repo.root]
    writers = [subprocess.Popen([*command, f"p{n}"], cwd=pytestconfig.rootpath) for n in range(3)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: change(workspace, "log", append=f"t{n}"), range(8)))
    assert [writer.wait(120) for writer in writers] == [0, 0, 0]
    assert len(set(find_record(workspace, "log").body.split())) == 15 + 8
    assert len(workspace.store.files()) == 1 + 15


def test_many_records_of_one_title_get_distinct_ids(repo):
    store = workspace_of(repo).store
    bundles = [Bundle(Record("", "memory", "Note", "")) for _ in range(300)]
    writes = store.creation([*bundles, Bundle(Record("note-2", "rule", "Named", ""))])
    assert len({write.new.id for write in writes}) == 301
    assert not store.files(), "working writes out must not apply them"


def test_a_file_that_appears_in_between_is_not_overwritten(repo):
    store = workspace_of(repo).store
    (write,) = store.creation([Bundle(Record("", "memory", "Note", "Ours."))])
    repo.write({".pathrule/memories/note.md": "Theirs."})
    with pytest.raises(UserError, match="never overwritten"):
        write.apply()
    assert repo.read(".pathrule/memories/note.md") == "Theirs."


def test_an_edit_by_hand_in_between_is_not_overwritten(repo):
    workspace = workspace_of(repo)
    repo.record("memory", "note")
    old = find_record(workspace, "note")
    write = workspace.store.update(old, replace(old, body="Ours."))
    repo.record("memory", "note", "Theirs.")
    with pytest.raises(StaleVersion) as caught:
        write.apply()
    assert caught.value.current.body == "Theirs."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_edit_keeps_the_encoding_and_the_newlines(repo, encoding):
    text = "---\r\ntitle: Café: noir\r\npaths: a\r\n---\r\nÉté\r\n"
    repo.write({".pathrule/memories/m.md": text.encode(encoding)})
    change(workspace_of(repo), "m", paths=["b"])
    assert (repo.root / ".pathrule/memories/m.md").read_bytes() == text.replace(": a", ": [b]").encode(
        encoding
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"body": "a\0b"},
        {"body": "\ud800"},
        {"body": "x" * 2**20},
        {"checks": (new_check("forbid_text", "a\nb"),)},
    ],
)
def test_what_would_not_read_back_is_refused(repo, fields):
    with pytest.raises(UserError):
        workspace_of(repo).store.creation([Bundle(replace(Record("", "rule", "R", ""), **fields))])


def test_a_newer_format_is_left_untouched(repo):
    repo.write({".pathrule/config.toml": "format = 2"})
    with pytest.raises(UserError, match="Upgrade"):
        add(workspace_of(repo), "Note")
    assert os.listdir(repo.root / ".pathrule") == ["config.toml"]


def test_nothing_is_written_through_a_link_out_of_the_repository(repo, tmp_path):
    workspace, outside = workspace_of(repo), tmp_path / "outside"
    outside.mkdir()
    add(workspace, "Job", "skill")
    (repo.root / ".pathrule/memories").symlink_to(outside)
    (repo.root / ".pathrule/skills/job/out").symlink_to(outside)
    with pytest.raises(UserError, match="link"):
        add(workspace, "Note")
    for name in ("out/a", "../a", "/a", "skill.md", ".git/config"):
        with pytest.raises(UserError, match="file"):
            change(workspace, "job", files={name: "x"})
    assert not os.listdir(outside)


def test_editing_a_skill_touches_the_folder_that_hooks_watch(repo):
    workspace = workspace_of(repo)
    add(workspace, "Job", "skill")
    os.utime(repo.root / ".pathrule/skills", (0, 0))
    change(workspace, "job", body="New.")
    assert os.path.getmtime(repo.root / ".pathrule/skills") > 0


def test_an_atomic_write_keeps_the_link_and_the_mode_and_leaves_nothing(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert link.is_symlink() and target.read_bytes() == b"new" and target.stat().st_mode & 0o777 == 0o600
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError, match="folder"):
        write_atomically(tmp_path / "folder", b"new")
    assert sorted(os.listdir(tmp_path)) == ["folder", "link", "target"]


def test_a_rule_among_the_memories_can_become_a_memory(repo):
    repo.write({".pathrule/memories/m.md": "---\ntype: rule\n---\nText.\n"})
    change(workspace_of(repo), "m", type="memory")
    assert repo.read(".pathrule/memories/m.md") == "---\ntype: memory\n---\nText.\n"
