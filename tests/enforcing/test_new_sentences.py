import pytest

from tests.support.records import workspace_of

BEFORE = "# Rules\n\n- Never edit `old.lock` by hand.\n"
SENTENCE = "- Never edit `uv.lock` by hand.\n"


@pytest.fixture(autouse=True)
def files(repo):
    repo.write({"AGENTS.md": BEFORE, "uv.lock": "1\n", "old.lock": "1\n"})
    workspace_of(repo)


def test_a_new_checkable_sentence_is_offered_its_check_once(claude):
    heard = claude.write("AGENTS.md", BEFORE + SENTENCE)
    assert not heard.decision and "protect" in heard.context and "pathrule enforce" in heard.context
    assert "uv.lock" in heard.context and "old.lock" not in heard.context
    assert not claude.write("AGENTS.md", BEFORE + SENTENCE).text


def test_a_shell_write_counts_too(claude):
    assert "uv.lock" in claude.plan(f"cat >> AGENTS.md <<'END'\n{SENTENCE}END").context


def test_prose_and_other_files_get_no_offer(claude):
    assert not claude.write("AGENTS.md", f"{BEFORE}- Always be kind.\n").text
    assert not claude.write("README.md", SENTENCE).text
