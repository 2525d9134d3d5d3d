"""What ends a poller's wait."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pathrule.base.stamps import TICK_NS
from pathrule.server import polling
from pathrule.server.locating import Locator
from pathrule.workspace import Workspace
from tests.support.mcp import TIMEOUT
from tests.support.repo import Repo


@pytest.fixture
def repo(tmp_path):
    repo = Repo.make(tmp_path / "repo")
    repo.record("memory", "note")
    return repo


@pytest.fixture
def start_waiting(repo, monkeypatch):
    monkeypatch.setattr(polling, "_PAUSE", 0.005)
    monkeypatch.setattr(polling, "_LULL", 0.005)
    monkeypatch.setattr(polling, "_MOST_LULLS", 10_000)
    poller = polling.Poller(Locator(str(repo.root), remote=False))

    def start(polls=True):
        time.sleep(3 * TICK_NS / 1e9)
        cache = Workspace.find(repo.root).cache()
        signs = poller.signs()
        signs.add(cache)
        waiting = threads.submit(poller.wait, signs, polls)
        assert goes_on(waiting)
        return waiting

    with ThreadPoolExecutor() as threads:
        yield start
        poller.wake()


def goes_on(waiting):
    time.sleep(0.1)
    return not waiting.done()


def test_a_large_store_shows_a_new_file_and_an_edit_that_another_has_found(repo, start_waiting, monkeypatch):
    monkeypatch.setattr(polling, "LARGE_STORE", 0)
    monkeypatch.setattr("pathrule.index.summary.FEW_FILES", 0)
    waiting = start_waiting()
    repo.record("memory", "new")
    waiting.result(TIMEOUT)
    waiting = start_waiting()
    repo.record("memory", "note", "Edited in place.")
    assert goes_on(waiting)
    Workspace.find(repo.root).cache()
    waiting.result(TIMEOUT)


def test_a_smaller_store_shows_any_edit_but_not_amid_a_write(repo, start_waiting, monkeypatch):
    monkeypatch.setattr("pathrule.index.summary.FEW_FILES", 0)
    waiting = start_waiting()
    with Workspace.find(repo.root).store.locked():
        repo.record("memory", "note", "Edited in place.")
        assert goes_on(waiting)
    waiting.result(TIMEOUT)


def test_nothing_is_polled_for_no_listener(repo, start_waiting):
    waiting = start_waiting(polls=False)
    repo.record("memory", "new")
    assert goes_on(waiting)
