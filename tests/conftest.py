import compileall
import gc
import os
import shutil
import signal
import tempfile
from importlib.metadata import Distribution
from pathlib import Path

import pytest

import pathrule
from tests.support.claude import Claude
from tests.support.repo import Repo

CLIENT_VARIABLES = (
    "CLAUDE",
    "CLINE_",
    "CODEX_",
    "COPILOT_",
    "OPENCODE",
    "CURSOR_",
    "DEVIN_",
    "GEMINI_",
    "APPDATA",
    "LOCALAPPDATA",
)
"""They would send `init --user` to real files, and make a hook take the test for another client."""
GITCONFIG = """\
[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[maintenance]
auto = false
"""
SLOW = ("tests/live/", "tests/faults/", "tests/web/test_browser.py", "tests/test_packaging.py")


def pytest_configure(config):
    """Compile the package once, or under PYTHONDONTWRITEBYTECODE each process that a test starts would."""
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(Path(pathrule.__file__).parent, quiet=1)
        # A shell has its background jobs ignore Ctrl-C, which some tests send.
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    gc.freeze()  # Collecting garbage among thousands of collected tests slows each of them.
    gc.set_threshold(50_000)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker(pytest.mark.slow)
    # Browsers and clients come first, so that no worker is left alone with them at the end.
    items.sort(key=lambda item: not item.nodeid.startswith(SLOW))


@pytest.fixture
def tmp_path(tmp_path_factory):
    """As pytest's own, which lists the folders of all earlier tests to number the next."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has a home folder of its own, with a space and an accent in its path."""
    folder = Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()), "my hôme")
    folder.mkdir()
    (folder / ".gitconfig").write_text(GITCONFIG, "utf-8")
    for name in list(os.environ):
        if name.startswith(("XDG_", "GIT_", "PATHRULE_", *CLIENT_VARIABLES)):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder


@pytest.fixture(autouse=True)
def unknown_origin(monkeypatch, home):
    """What `init` writes must not depend on where this clone came from."""
    monkeypatch.setattr("pathrule.setup.origin.distribution", lambda name: Distribution.at(home))


@pytest.fixture
def repo(tmp_path, tmp_path_factory):
    """An empty git repository. It is a copy of one, which is four times quicker than `git init`."""
    if not (original := tmp_path_factory.getbasetemp() / "empty").exists():
        for sample in Repo.make(original).root.glob(".git/hooks/*.sample"):
            sample.unlink()
    return Repo(shutil.copytree(original, tmp_path.resolve() / "my répo", copy_function=shutil.copyfile))


@pytest.fixture
def claude(repo):
    """A Claude Code session in that repository."""
    return Claude(repo)
