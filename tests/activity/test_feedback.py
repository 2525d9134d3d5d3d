from pathlib import Path

import pytest

from pathrule.activity.feedback import MOST_REMEMBERED, Feedback, remember_feedback
from pathrule.activity.log import activity_folder
from pathrule.operations.context import explain_context
from tests.support.records import workspace_of

PROMPT = "change the invoice rounding"


@pytest.fixture
def repo(repo):
    for name in ("cents", "banker"):
        repo.record("memory", name, f"Uses {name}.", title="Invoice rounding", paths=[])
    for number in range(20):
        repo.record("memory", f"other-{number}", paths=[])
    return repo


def say(repo, record_id, opinion, times=1):
    (entry,) = workspace_of(repo).cache().by_id(record_id)
    remember_feedback("w1", [(entry.id, entry.version, opinion)] * times)


def ranked(repo):
    return {each.id: each.form for each in explain_context(workspace_of(repo), [], PROMPT).records}


@pytest.mark.parametrize(("opinion", "named", "first"), [("helped", -1, -1), ("wrong", 0, -1)])
def test_feedback_moves_a_memory(repo, opinion, named, first):
    before = list(ranked(repo))
    say(repo, before[named], opinion)
    assert len(before) == 2 and next(iter(ranked(repo))) == before[first]


def test_a_corrected_memory_starts_afresh(repo):
    before = ranked(repo)
    say(repo, "cents", "wrong", 5)
    assert ranked(repo) != before
    repo.record("memory", "cents", "Uses cents!", title="Invoice rounding", paths=[])
    assert ranked(repo) == before


def test_no_feedback_hides_a_rule(repo, claude):
    repo.record("rule", "half-up", "Uses halves.", title="Invoice rounding", paths=[])
    before = ranked(repo)["half-up"]
    say(repo, "half-up", "wrong", 50)
    say(repo, "cents", "helped", 50)
    assert ranked(repo)["half-up"] == before
    assert "half-up" in claude.prompt(PROMPT).context


def test_the_file_stays_small_and_may_be_damaged(repo):
    remember_feedback("w1", [(f"id-{number}", "v", "helped") for number in range(1000)])
    assert len(Feedback("w1").standing) == MOST_REMEMBERED and "id-999 v" in Feedback("w1").standing
    Path(activity_folder("w1"), "feedback.json").write_bytes(b"[\xff")
    assert len(ranked(repo)) == 2
