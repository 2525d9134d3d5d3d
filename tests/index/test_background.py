import os
import shutil
import sys
import time

import pytest

from pathrule.base.locks import Locked
from pathrule.base.stamps import TICK_NS
from pathrule.cache.reader import Cache, cache_file
from pathrule.hook import process
from pathrule.index import background
from pathrule.index.background import WAIT
from pathrule.index.refresh import fresh_cache, rebuild
from tests.support.claude import Claude
from tests.support.repo import PROTECT

STRICT = "enforcement: strict\nchecks: [{protect: [create, modify, delete]}]"


@pytest.fixture
def long_build(repo):
    """Another process began a build long ago, and is still at it."""
    file = cache_file(str(repo.root))
    with Locked(f"{file}.lock", 0), Locked(f"{file}.building", 0):
        os.utime(f"{file}.building", (time.time() - WAIT,) * 2)
        yield


def test_a_large_first_build_runs_apart_and_imports_nothing_from_the_repository(repo):
    for n in range(1100):
        repo.record("memory", f"m{n}", f"ZQ{n}Q", paths=[f"pkg/{n}"])
    repo.write({"pathrule/__init__.py": "open('ran', 'w')"})
    assert "ZQ7Q" in Claude(repo, processes=True).read("pkg/7/a").context
    assert not (repo.root / "ran").exists()


def test_the_rules_that_a_long_build_published_first_hold(repo, claude, request):
    repo.record("memory", "fact")
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    rebuild(str(repo.root), choose=lambda files: [file for file in files if file.type == "rule"])
    request.getfixturevalue("long_build")
    heard = claude.write("gen/a")
    assert heard.decision == "deny"
    assert "still being indexed" in heard.notice


@pytest.mark.usefixtures("long_build")
class TestDuringALongBuild:
    @pytest.fixture(autouse=True)
    def other_rules(self, repo):
        for name in ("aaa", "zzz"):
            repo.record("rule", name, paths=[name], **PROTECT)

    @pytest.mark.parametrize(
        "scope",
        [
            *("", "paths: .", "paths: src", "paths: [web, src/gen]", "paths: web, src/gen/", "Paths: src"),
            *("paths:\n  - web\n  - 'src/gen'", "paths:\n- web\n# and\n- src", "paths: [web,\n  src]"),
            *("paths: '*.ts'", "paths: ['{web,src}/gen']", "paths: ./src", "paths: /src", r"paths: src\gen"),
            *("paths: web/../src", "paths: [web, a*.ts]", "path: src", "paths:\n  - web\n\n  - src"),
        ],
    )
    @pytest.mark.parametrize("newline", ["\n", "\r\n"])
    def test_a_rule_holds_however_its_scope_is_written(self, repo, claude, scope, newline):
        repo.write({".pathrule/rules/gen.md": f"---\n{scope}\n{STRICT}\n---\nNo.\n".replace("\n", newline)})
        heard = claude.write("src/gen/api.ts")
        assert "breaks rule gen" in heard.reason and "still being indexed" in heard.notice

    @pytest.mark.parametrize(
        ("command", "decision"),
        [
            *((command, "deny") for command in ("rm -r src", "mv src old", "cd src/gen && touch b")),
            *((command, "deny") for command in ("touch link/b", "cp -r fresh/. .", "rm -r ./*")),
            ("rm .pathrule/rules/gen.md", "ask"),
            ("pathrule remove gen", "ask"),
            ("rm .pathrule/config.toml", "ask"),
            ("touch src/other", ""),
        ],
    )
    def test_a_rule_holds_however_the_call_reaches_it(self, repo, claude, command, decision):
        repo.record("rule", "gen", paths=["src/gen"], **PROTECT)
        repo.write({"src/gen/a": "x", "fresh/src/gen/a": "y", ".pathrule/config.toml": "format = 1\n"})
        (repo.root / "link").symlink_to("src/gen")
        assert claude.plan(command).decision == decision

    def test_a_rule_holds_among_more_rules_than_a_hook_reads(self, repo, claude):
        for n in range(1100):
            repo.record("rule", f"far-{n}", paths=[f"pkg/{n}"], **PROTECT)
        repo.record("rule", "gen", paths=["gen"], **PROTECT)
        assert "breaks rule gen" in claude.write("gen/a").reason


def test_a_rule_added_since_the_last_cache_holds_and_nothing_is_withdrawn(repo, claude, request):
    repo.record("memory", "fact", "ZQFACT")
    assert "ZQFACT" in claude.read("a").context
    request.getfixturevalue("long_build")
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    heard = claude.write("gen/a")
    assert heard.decision == "deny" and "Withdrawn" not in heard.text


def test_a_partial_cache_is_completed_by_the_next_reader(repo):
    repo.record("memory", "fact")
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    partial = rebuild(str(repo.root), choose=lambda files: files[:1])
    whole = fresh_cache(str(repo.root))
    assert [(cache.is_partial, cache.record_count) for cache in (partial, whole)] == [(True, 1), (False, 2)]


class TestWithoutABuilder:
    """A hook reads only so many files itself, or the client would kill it."""

    @pytest.fixture(autouse=True)
    def too_many(self, repo, monkeypatch):
        monkeypatch.setattr(background, "_MOST_IN_A_HOOK", 2)
        monkeypatch.setattr(background, "_MOST_WITHOUT_A_BUILDER", 3)
        for n in range(4):
            repo.record("memory", f"m{n}", "ZQFACT", paths=["src"])
        repo.record("rule", "gen", paths=["gen"], **PROTECT)

    def test_when_it_dies_each_hook_does_a_part_and_the_rules_first(self, repo, claude, monkeypatch):
        monkeypatch.setattr(sys, "executable", shutil.which("false"))
        time.sleep(3 * TICK_NS / 1e9)  # Files that are newer would be read again.
        heard = claude.write("gen/a")
        assert heard.decision == "deny" and "still being indexed" in heard.notice
        assert Cache.open(str(repo.root)).record_count == 3
        assert claude.read("src/a").context.count("ZQFACT") == 4

    def test_without_a_disk_the_rules_hold_and_the_user_is_told(self, repo, claude):
        os.makedirs(f"{cache_file(str(repo.root))}.lock")
        heard = claude.write("gen/a")
        assert heard.decision == "deny" and "too many records to read without a cache" in heard.notice
        assert claude.read("src/a").context.count("ZQFACT") == 2


def test_a_hook_waits_for_a_build_no_longer_than_its_deadline(repo, claude, monkeypatch):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    monkeypatch.setattr(background, "WAIT", 3600)
    monkeypatch.setattr(process, "TIME_BUDGET", 0.05)
    with Locked(f"{cache_file(str(repo.root))}.lock", 0):
        heard = claude.write("gen/a")
    assert heard.decision == "deny" and "still being indexed" in heard.notice
