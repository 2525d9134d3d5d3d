"""What git is asked around a command."""

import pytest

from pathrule.cache.trees import WorkTrees
from pathrule.gates.after_command.status import Status
from pathrule.index.refresh import fresh_cache


def listed(repo):
    return sorted(Status(WorkTrees(fresh_cache).at(str(repo.root))).paths)


@pytest.mark.parametrize("files", [0, 100])
def test_memories_are_left_out_of_a_small_tree_and_a_large_one(repo, files):
    repo.record("rule", "text", enforcement="strict", checks=[{"forbid_text": "legacy"}])
    repo.record("memory", "old")
    repo.write({f"src/{number}.py": "" for number in range(files)})
    repo.commit()
    repo.record("memory", "old", "Edited.")
    repo.record("memory", "new")
    repo.write({"a.py": "", ".pathrule/memories.txt": ""})
    assert listed(repo) == [".pathrule/memories.txt", "a.py"]


def test_the_users_file_monitor_is_asked(repo, tmp_path):
    monitor, asked = tmp_path / "monitor", tmp_path / "asked"
    monitor.write_text(f"#!/bin/sh\ntouch '{asked}'; printf 'token\\0/\\0'\n", "utf-8")
    monitor.chmod(0o755)
    repo.record("rule", "text", enforcement="strict", checks=[{"forbid_text": "legacy"}])
    repo.write({"a.py": ""})
    repo.commit()
    repo.git("config", "core.fsmonitor", str(monitor))
    repo.git("status")
    asked.unlink(missing_ok=True)
    repo.write({"a.py": "changed\n"})
    assert listed(repo) == ["a.py"]
    assert asked.exists()
