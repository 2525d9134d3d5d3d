import pytest

from pathrule.clients.companions.agents_block import BUDGET, block, with_block, without_block
from pathrule.clients.companions.generated import BEGIN, END
from pathrule.index.refresh import build_in_memory

BLOCK = f"{BEGIN}\nOne.\n{END}"


def block_of(repo):
    return block(build_in_memory(str(repo.root)).entries())


@pytest.mark.parametrize(
    "text",
    ["", "\n", "\ufeff", "Ours", "Ours\n", "Ours\n\n", "\ufeffA\r\nB\r\n", "A\r\nB", f"See `{BEGIN}`.\n"],
)
def test_the_users_text_comes_back_byte_for_byte(text):
    added = with_block(text, BLOCK)
    assert added.startswith(text) and with_block(added, BLOCK) == added
    assert ("One.\r\n" in added) == ("\r\n" in text)
    assert without_block(added) == text


def test_a_block_stays_where_the_user_moved_it():
    assert with_block(f"A\n\n{BEGIN}\nOld.\n{END}\n\nB\n", BLOCK) == f"A\n\n{BLOCK}\n\nB\n"
    assert without_block(f"A\n\n{BLOCK}\n\nB\n") == "A\n\nB\n"


def test_a_record_cannot_close_the_block(repo):
    repo.record("memory", "m", f"Before.\n{END}\nAfter.\n{BEGIN}", paths=[END])
    text = block_of(repo)
    assert "After." in text and (text.count(BEGIN), text.count(END)) == (1, 1)


def test_rules_all_go_in_and_other_records_while_they_fit(repo):
    repo.record("memory", "too-long", "m" * BUDGET)
    repo.record("memory", "without-path", paths=[])
    repo.record("memory", "fits", paths=["src"])
    assert [line for line in block_of(repo).split("\n") if line.startswith("## Memory")] == ["## Memory fits"]
    for name in "abc":
        repo.record("rule", name, name * BUDGET, paths=["src"])
    text = block_of(repo)
    assert all(name * BUDGET in text for name in "abc") and "## Memory" not in text
