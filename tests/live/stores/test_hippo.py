"""A store made by the real hippo. It needs Node 22, which its pin installs beside it."""

import shutil

import pytest

from tests.live import sandbox
from tests.support.stores import bring_in

LONG = "The FRED cache drops a series: check its date. " + "Then refetch it. " * 9 + "\n\n---\nAsk Zoë."


@pytest.fixture
def store(live_client, client_env, repo):
    program = live_client("hippo")
    for arguments in (
        ["init", "--no-hooks", "--no-schedule"],
        ["remember", LONG, "--tag", "data", "--error"],
        ["remember", "Never deploy on Fridays", "--pin", "--observed"],
        ["snapshot", "save", "--task", "Ship", "--summary", "Half done", "--next-step", "Test"],
    ):
        command = [program.with_name("node"), program, *arguments]
        done = sandbox.run(command, lambda *_: None, cwd=repo.root, env=client_env)
        assert done.returncode == 0, done.stderr
    return repo.root / ".hippo"


def check(records):
    long, pinned = sorted(records.values(), key=lambda each: -len(each.record.body))
    assert (long.record.body, long.record.tags, long.record.paths) == (LONG, ("data", "error"), ())
    assert LONG.startswith(long.record.title) and len(long.record.title) <= 80
    assert (pinned.record.id, pinned.record.priority) == ("never-deploy-on-fridays", "high")
    assert pinned.extra["hippo"]["confidence"] == "observed"


def test_the_database_is_read_and_left_untouched(repo, store):
    shutil.rmtree(store / "episodic")
    before = {path: path.is_file() and path.read_bytes() for path in store.glob("**/*")}
    records, notes = bring_in(repo, ".hippo")
    check(records)
    assert len(notes) == 1 and "task snapshots (1)" in notes[0]
    assert before == {path: path.is_file() and path.read_bytes() for path in store.glob("**/*")}


def test_the_mirrors_stand_in_for_a_damaged_database(repo, store):
    (store / "hippo.db").write_bytes(b"damaged" * 100)
    records, notes = bring_in(repo, ".hippo/hippo.db")
    check(records)
    assert "mirrors are read instead" in notes[0]
