import sys

import pytest

from pathrule.delivery.capture import SUGGESTION, states_instruction
from tests.benchmarks.capture import SET, prompts
from tests.support.records import workspace_of

STANDING = "From now on, use pnpm. Never edit files in this folder."


@pytest.mark.parametrize(("name", "expected"), [("standing", True), ("ordinary", False)])
def test_the_listed_prompts_are_told_apart(name, expected):
    assert [each for each in prompts(SET / f"{name}.txt") if states_instruction(each) != expected] == []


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
    assert not states_instruction(f"What is this?\n\n{paste}\n\nAny idea?")
    assert states_instruction(f"What is this?\n\n{paste}\n\n{STANDING}")


def test_it_needs_no_regular_expressions(repo):
    code = f"from pathrule.delivery import capture; assert capture.states_instruction({STANDING!r})"
    start = f"import sys; sys.path[:0] = {sys.path!r}"
    assert (
        repo.run(sys.executable, "-I", "-S", "-c", f"{start}; {code}; print('re' in sys.modules)")
        == "False\n"
    )
