import os
from pathlib import Path

import pytest

from pathrule.activity.checkpoints import checkpoint_file
from pathrule.activity.feedback import Feedback
from pathrule.activity.log import log_files
from pathrule.activity.notes import CHECKPOINTS_KEPT, log_activity
from pathrule.activity.reading import read_events
from pathrule.base.errors import UserError
from tests.support.claude import Claude


def test_the_next_session_on_the_branch_starts_with_the_latest_note(workspace, repo):
    repo.commit()
    log_activity(workspace, "An earlier note.")
    assert log_activity(workspace, "Added refunds.", ["Test them", " ", "Ship"]).checkpoint
    assert not log_activity(workspace, helped=["cents"]).checkpoint
    context = Claude(repo).start().context
    assert "Added refunds.\nNext: Test them; Ship" in context and "An earlier note." not in context
    repo.git("checkout", "-q", "-b", "other")
    assert "Added refunds." not in Claude(repo).start().context


def test_feedback_names_the_current_version_and_an_unknown_id_costs_nothing_else(workspace):
    noted = log_activity(workspace, "Done.", helped=["CENTS", "nothing"], wrong=["gen"])
    assert noted.hints == ["there is no record nothing, so that feedback was left out"]
    note, feedback = read_events(workspace)
    assert note.summary == "Done."
    assert [(each.id, each.feedback) for each in feedback.records] == [("cents", "helped"), ("gen", "wrong")]
    assert feedback.records[1].version == workspace.cache().by_id("gen")[0].version


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "give a summary"),
        ({"summary": " ", "next_steps": ["Go on"], "helped": ["cents"]}, "give a summary"),
        ({"summary": "x" * 2001}, "at most 2,000 characters"),
        ({"summary": "x", "next_steps": ["x"] * 21}, "at most 20 next steps"),
        ({"wrong": ["cents"] * 101}, "at most 100 records"),
    ],
)
def test_limits(workspace, arguments, cause):
    with pytest.raises(UserError, match=cause):
        log_activity(workspace, **arguments)
    assert not list(read_events(workspace))


def test_a_note_that_is_not_kept_is_an_error(workspace):
    os.makedirs(log_files(workspace.cache().workspace_key)[1])
    with pytest.raises(UserError, match="cannot be written"):
        log_activity(workspace, "Done.")


def test_only_the_latest_checkpoints_are_kept(workspace, repo):
    log_activity(workspace, "First.")
    folder = Path(checkpoint_file(workspace.cache())).parent
    for n in range(CHECKPOINTS_KEPT):
        (folder / f"{n}.json").touch()
        os.utime(folder / f"{n}.json", (n, n))
    log_activity(workspace, "Second.")
    assert len(os.listdir(folder)) == CHECKPOINTS_KEPT and not (folder / "0.json").exists()
    assert "Second." in Claude(repo).start().context


def test_feedback_reaches_the_hooks_ranking(workspace):
    log_activity(workspace, wrong=["cents"])
    cache = workspace.cache()
    assert Feedback(cache.workspace_key).weight(cache.by_id("cents")[0]) < 1
