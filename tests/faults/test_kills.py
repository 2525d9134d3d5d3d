"""A writer, a cache build and an installer are each killed at 60 random moments."""

import json
import random
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from pathrule.cache.reader import cache_file
from pathrule.index.refresh import fresh_cache, problems_in, rebuild
from pathrule.setup import installing
from tests.faults import workers
from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.repo import PROTECT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a fork server")
KILLS = 60


def killed(rng, within, work, *arguments):
    process, reports = workers.start(work, *arguments)
    time.sleep(rng.uniform(0, within))
    assert process.is_alive(), "it failed by itself"
    process.kill()
    process.join()
    return workers.drain(reports)


def test_a_killed_writer_loses_no_acknowledged_write_and_leaves_no_half_file(repo):
    repo.write({".pathrule/config.toml": "format = 1\n"})
    rng, root = random.Random(1), str(repo.root)
    acknowledged = [write for n in range(KILLS) for write in killed(rng, 0.12, workers.write, root, n)]
    process, reports = workers.start(workers.write, root, "last", 3)
    acknowledged += workers.drain(reports)
    process.join()
    assert process.exitcode == 0, "a lock stayed held"
    cache = fresh_cache(root)
    bodies = {entry.id: entry.body for entry in cache.entries()}
    assert [mark for record_id, mark in acknowledged if mark not in bodies.get(record_id, "")] == []
    assert all(workers.FILLER.strip() in body for body in bodies.values()) and problems_in(cache) == []
    skills = list((repo.root / ".pathrule/skills").iterdir())
    assert all((folder / "notes.txt").read_text("utf-8") == workers.FILLER for folder in skills)
    assert list((repo.root / ".pathrule/memories").glob(".*")) == []


def test_a_killed_build_leaves_a_whole_cache_and_no_lock(repo):
    rng, root = random.Random(2), str(repo.root)
    for n in range(30):
        repo.record("memory", f"m{n}", paths=[f"area/{n}"])
    for n in range(KILLS):
        repo.record("rule", "moving", paths=[f"place/{n}"], **PROTECT)
        file = Path(cache_file(root))
        if n % 10 == 0:
            file.unlink(missing_ok=True)
        killed(rng, 0.03, workers.build, root)
        if file.exists():
            with closing(sqlite3.connect(file)) as db:
                assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert Claude(repo).write(f"place/{n}/a").decision == "deny"
    assert rebuild(root, timeout=0).record_count == 31


def test_a_killed_installer_never_damages_the_users_settings(repo):
    own = {"permissions": {"allow": [f"Bash(tool{n})" for n in range(50)]}}
    servers = {"mcpServers": {"mine": {"command": "mine"}}}
    repo.write({".claude/settings.json": json.dumps(own), ".mcp.json": json.dumps(servers)})
    rng = random.Random(3)
    for _ in range(KILLS):
        killed(rng, 0.08, workers.install_and_uninstall, str(repo.root))
        assert json.loads(repo.read(".claude/settings.json"))["permissions"] == own["permissions"]
        assert json.loads(repo.read(".mcp.json"))["mcpServers"]["mine"] == {"command": "mine"}
    pathrule(repo.root, "init", "--client", "claude")
    assert installing.init(repo.root, ["claude"]).changes == []
    pathrule(repo.root, "uninstall")
    assert json.loads(repo.read(".claude/settings.json")) == own
    assert [path for path in repo.root.rglob("*.tmp") if ".git" not in path.parts] == []
