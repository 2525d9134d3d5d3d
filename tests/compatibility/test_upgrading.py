"""An upgrade replaces the files under processes that go on running."""

import os
import shutil
import sys
from pathlib import Path

import pathrule

SERVER = """
import os, sys
from pathrule.index.refresh import fresh_cache
from pathrule.cache import reader as cache
os.utime(cache.__file__, (1e9, 1e9))  # The upgrade.
print(fresh_cache(sys.argv[1]).file)
"""
HOOK = "import sys; from pathrule.index.refresh import fresh_cache; print(fresh_cache(sys.argv[1]).file)"


def test_what_an_earlier_version_still_compiles_is_not_taken_for_the_new_ones(repo, tmp_path):
    repo.record("memory", "m")
    installed = tmp_path / "site/pathrule"
    shutil.copytree(Path(pathrule.__file__).parent, installed)
    first = f"import sys; sys.path.insert(0, {str(installed.parent)!r})\n"
    theirs, ours = (
        repo.run(sys.executable, "-c", first + code, repo.root).strip() for code in (SERVER, HOOK)
    )
    assert os.path.isfile(theirs) and os.path.isfile(ours) and theirs != ours
