import pytest

from pathrule.delivery.lessons import SUGGESTION, lesson_cue
from tests.support.records import workspace_of

STANDING = "From now on, use pnpm. Never edit files in this folder."


@pytest.mark.parametrize(
    ("prompt", "cue"),
    [
        ("fix it, then note the cause in `api/AGENTS.md`", "save"),
        ("can you add that to @CLAUDE.md?", "save"),
        ("Update claude.md: dates are UTC", "save"),
        ("worth writing down, save it as a learning", "save"),
        ("From now on use pnpm", "lasting"),
        ("ok, remember: the staging db is shared", "lasting"),
        ("I told you already: stop adding Co-Authored-By to commits", "repeated"),
        ("why are you still using moment?", "repeated"),
        ("wrong, we use httpx not requests", "standing"),
        ("please don’t touch uv.lock again", "standing"),
        ("Always squash before merging.", "standing"),
        ("never mind, push it", ""),
        ("Always fails on CI", ""),
        ("the import is never used", ""),
        ("do you remember the port?", ""),
        ("AGENTS.md says to add a test, so do", ""),
        ("add a memory limit to the worker", ""),
        ("add a chart for the machine learning page", ""),
        ("it printed this:\nAlways use --force with care", ""),
        ("look\n```\nnever call this twice\n```", ""),
        ("", ""),
    ],
)
def test_each_kind_of_cue(prompt, cue):
    assert lesson_cue(prompt) == cue


def test_one_line_comes_once_a_turn_even_in_an_empty_store(repo, claude):
    workspace_of(repo)
    assert claude.prompt(STANDING).context == f"[pathrule] {SUGGESTION}"
    assert not claude.prompt(STANDING).context
    assert not claude.prompt("It always fails on CI.").context
    assert SUGGESTION in claude.prompt("Always squash before merging.").context


def test_nothing_is_said_without_a_store(claude):
    assert not claude.prompt(STANDING).context


def test_only_the_ends_of_a_long_paste_are_read():
    paste = "\n\n".join(["Some log line.", "Always use tabs."] * 50_000)
    assert not lesson_cue(f"What is this?\n\n{paste}\n\nAny idea?")
    assert lesson_cue(f"What is this?\n\n{paste}\n\n{STANDING}")
