import os
import shutil
from pathlib import Path

import pytest

from pathrule.cache.reader import cache_file
from pathrule.index.refresh import fresh_cache, problems_in
from pathrule.index.summary import FEW_FILES
from tests.support.claude import Claude
from tests.support.repo import PROTECT


@pytest.fixture(params=[0, FEW_FILES + 1], ids=["small", "large"])
def store(request, repo):
    """A small store is checked in full on every call; a larger one only where the call is."""
    for n in range(request.param):
        repo.record("memory", f"filler-{n}", paths=[f"filler/{n}"])
    repo.record("rule", "gen", paths=["gen"], **PROTECT)


def settle(repo):
    """Build a cache whose stamps are all old enough to be trusted."""
    while not fresh_cache(str(repo.root)).is_current("rules", "others"):
        pass


@pytest.mark.usefixtures("store")
class TestFreshness:
    def test_added_renamed_and_removed_records_count_at_the_next_call(self, repo, claude):
        settle(repo)
        file = repo.record("rule", "api", paths=["api"], **PROTECT)
        assert "breaks rule api" in claude.write("api/a").reason
        (file.parent / "sub").mkdir()
        settle(repo)
        file = file.rename(file.parent / "sub/moved.md")
        assert "breaks rule moved" in claude.write("api/a").reason
        settle(repo)
        file.unlink()
        assert claude.write("api/a").decision == ""

    def test_an_edit_in_scope_counts_at_the_next_call_even_at_the_same_size_and_time(self, repo, claude):
        file = repo.record("rule", "api", paths=["api"], status="draft ", **PROTECT)
        settle(repo)
        before = file.stat()
        file.write_bytes(file.read_bytes().replace(b"draft ", b"stable"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert claude.write("api/a").decision == "deny"

    def test_any_other_edit_counts_by_the_next_prompt(self, repo, claude):
        repo.record("skill", "ship", description="ZQOLD", metadata={"paths": "old"})
        settle(repo)
        repo.record("skill", "ship", description="ZQNEW", metadata={"paths": "new"})
        claude.prompt("ok")
        assert "ZQNEW" in claude.read("new/a").context

    def test_a_mended_record_counts_at_the_next_call(self, repo, claude):
        repo.write({".pathrule/rules/api.md": "---\npaths: [api\n<<<<<<< HEAD\n"})
        settle(repo)
        repo.record("rule", "api", paths=["api"], **PROTECT)
        assert claude.write("api/a").decision == "deny"

    def test_a_branch_switch_counts_at_the_next_call(self, repo, claude):
        repo.commit()
        repo.git("checkout", "-qb", "moved")
        repo.record("rule", "gen", paths=["api"], **PROTECT)
        repo.commit()
        settle(repo)
        repo.git("checkout", "-q", "main")
        assert (claude.write("gen/a").decision, claude.write("api/a").decision) == ("deny", "")


def test_only_changed_files_get_new_entries_and_old_readers_are_undisturbed(repo):
    repo.record("memory", "a", "One")
    repo.record("memory", "b", "Two")
    old = fresh_cache(str(repo.root))
    repo.record("memory", "b", "Three")
    new = fresh_cache(str(repo.root))
    assert [entry.body for entry in old.entries()] == ["One", "Two"]
    assert [entry.body for entry in new.entries()] == ["One", "Three"]
    assert old.by_id("a")[0].number == new.by_id("a")[0].number


def test_problems_last_until_they_are_mended(repo):
    repo.write({".pathrule/memories/a.md": "---\npath: api\n---\nText\n"})
    settle(repo)
    repo.record("memory", "b")
    assert [problem.line for problem in problems_in(fresh_cache(str(repo.root)))] == [2]
    repo.record("memory", "a")
    assert problems_in(fresh_cache(str(repo.root))) == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:100],
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
        lambda data: data[:12288] + bytes(len(data) - 12288),
    ],
)
def test_a_damaged_cache_heals(repo, claude, damage):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    settle(repo)
    file = Path(cache_file(str(repo.root)))
    file.write_bytes(damage(file.read_bytes()))
    assert claude.write("gen/a").decision == "deny"


def test_rules_hold_when_the_cache_cannot_be_written(repo, claude):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    Path(f"{cache_file(str(repo.root))}.new").mkdir()
    first, second = claude.write("gen/a"), claude.write("gen/b")
    assert first.decision == second.decision == "deny"
    assert "cannot be written" in first.notice and second.notice == ""


def test_rules_hold_and_records_come_once_without_a_home(repo, claude, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", os.devnull)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    repo.record("rule", "gen", "ZQGEN", paths=["gen"], **PROTECT)
    first, second = claude.read("gen/a"), claude.read("gen/a")
    assert "ZQGEN" in first.text and "cannot be written" in first.notice and second.text + second.notice == ""
    assert claude.write("gen/a").decision == "deny"


def test_a_moved_repository_keeps_its_rules_even_outside_git(repo):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    settle(repo)
    repo.root = repo.root.rename(repo.root.with_name("50% #moved?"))
    shutil.rmtree(repo.root / ".git")
    heard = Claude(repo).write("gen/a")
    assert heard.decision == "deny" and heard.notice == ""


def test_links_in_a_body_are_found_outside_code(repo):
    body = "See [[one]] and [[two|the second]], not [[ -f x ]] or `[[three]]`.\n```\n[[four]]\n```\n"
    repo.record("memory", "a", body)
    targets = fresh_cache(str(repo.root)).rows("SELECT target FROM links ORDER BY target")
    assert targets == [("one",), ("two",)]


def test_a_widened_rule_is_in_force_in_a_large_store(repo, claude):
    for n in range(70):
        repo.record("memory", f"m{n}", paths=["x"])
    repo.record("rule", "r", paths=["a"], **PROTECT)
    settle(repo)
    repo.record("rule", "r", paths=["a", "b"], **PROTECT)
    assert claude.write("b/x").decision == "deny"


@pytest.mark.slow
def test_a_long_build_shows_its_progress_and_keeps_every_record_and_fault(repo):
    for n in range(5000):
        repo.record("memory", f"m{n}", f"ZQ{n}Q", paths=[f"pkg/{n}"])
    repo.record("rule", "typo", path=["pkg/4999"], **PROTECT)
    done = repo.call("pathrule", "context", "--full", "pkg/4999")
    assert "ZQ4999Q" in done.stdout and "strict rule" in done.stdout
    assert "Indexing records: 501 of 5001" in done.stderr and "typo.md:4" in done.stderr
    assert fresh_cache(str(repo.root)).record_count == 5001
