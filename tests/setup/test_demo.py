import os
import sysconfig
from pathlib import Path

import pytest

from tests.support.cli import pathrule


@pytest.mark.slow
def test_the_demo_shows_what_is_pushed_and_what_is_denied(tmp_path):
    start, prompt, read, reread, write, sed, make, commit, push = pathrule(tmp_path, "demo", "--json").json[
        "steps"
    ]
    assert "Shared history is never rewritten" in start["pushed"]
    assert "tried again on the hour" in prompt["pushed"]
    assert "Money is an int" in read["pushed"]
    assert not reread["pushed"]
    assert all("breaks rule generated-code" in step["denied"] for step in (write, sed))
    assert "breaks rule no-force-push" in push["denied"]
    assert not any(step["denied"] for step in (read, make, commit))


@pytest.mark.slow
def test_the_demo_runs_unactivated_and_leaves_nothing_behind(repo, home, tmp_path):
    (tmp_path / "tmp").mkdir()
    repo.env |= {"PATH": os.defpath, "TMPDIR": str(tmp_path / "tmp"), "XDG_CACHE_HOME": str(home / "cache")}
    shown = repo.run(Path(sysconfig.get_path("scripts"), "pathrule"), "demo")
    assert shown.count("DENIED") == 3
    assert "PUSHED" in shown
    assert "SHOWN" not in shown
    assert [os.listdir(folder) for folder in (repo.root, home, tmp_path / "tmp")] == [
        [".git"],
        [".gitconfig"],
        [],
    ]
