import os
import sysconfig
from pathlib import Path

import pytest

from tests.support.cli import pathrule


@pytest.mark.slow
def test_the_demo_shows_what_is_pushed_and_what_is_denied(tmp_path):
    report = pathrule(tmp_path, "demo", "--json").json
    enforce, replay = (shown["output"] for shown in report["commands"])
    assert "0 enforced, 4 draft, 1 prose" in enforce
    assert "billing/report.py:2" in replay
    start, prompt, read, reread, write, sed, make, commit, push, edit, stop = report["steps"]
    assert "Records by path" in start["pushed"]
    assert "tried again on the hour" in prompt["pushed"]
    assert "Money is an int" in read["pushed"]
    assert not reread["pushed"]
    assert all("breaks rule do-not-edit-src-generated" in step["denied"] for step in (write, sed))
    assert "breaks rule do-not-run-git-push-force" in push["denied"]
    assert "breaks rule run-pytest" in stop["denied"]
    assert not any(step["denied"] for step in (read, make, commit, edit))


@pytest.mark.slow
def test_the_demo_runs_unactivated_and_leaves_nothing_behind(repo, home, tmp_path):
    (tmp_path / "tmp").mkdir()
    repo.env |= {"PATH": os.defpath, "TMPDIR": str(tmp_path / "tmp"), "XDG_CACHE_HOME": str(home / "cache")}
    shown = repo.run(Path(sysconfig.get_path("scripts"), "pathrule"), "demo")
    assert shown.count("DENIED") == 3
    assert "PUSHED" in shown
    assert "SENT BACK" in shown
    assert "SHOWN" not in shown
    assert [os.listdir(folder) for folder in (repo.root, home, tmp_path / "tmp")] == [
        [".git"],
        [".gitconfig"],
        [],
    ]
