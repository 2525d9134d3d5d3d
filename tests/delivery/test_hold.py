import pytest

from tests.support.repo import PROTECT


@pytest.fixture(autouse=True)
def no_floats(repo):
    repo.record("rule", "no-floats", "ZQFLOAT", paths=["billing"], priority="high")


def test_a_blind_write_and_the_others_of_its_message_are_held(claude):
    held = claude.write("billing/a.py")
    assert held.decision == "deny" and "ZQFLOAT" in held.reason and "repeat the call" in held.reason
    assert "breaks rule" not in held.text
    assert claude.plan("echo x > billing/b.py").decision == "deny"
    assert claude.write("web/c.py").decision == ""
    claude.end_batch()
    assert claude.write("billing/a.py", "changed\n").text == ""


def test_the_same_call_is_never_held_twice_and_shows_that_the_model_has_read(claude):
    assert claude.write("billing/a.py").decision == "deny"
    assert claude.write("billing/a.py").decision == ""
    assert claude.write("billing/b.py").decision == ""


def test_a_read_in_an_earlier_message_spares_the_hold(claude):
    claude.read("billing/a.py")
    claude.end_batch()
    assert claude.write("billing/a.py").decision == ""


def test_a_read_in_the_same_message_does_not(claude):
    claude.read("billing/a.py")
    assert claude.write("billing/a.py").decision == "deny"


def test_a_rule_from_the_prompt_spares_the_hold(claude):
    assert "ZQFLOAT" in claude.prompt("add billing/a.py").context
    assert claude.write("billing/a.py").decision == ""


def test_compaction_and_subagents_are_held_again(claude):
    claude.write("billing/a.py")
    claude.end_batch()
    assert claude.subagent().write("billing/a.py").decision == "deny"
    claude.start("compact")
    assert claude.write("billing/a.py").decision == "deny"


@pytest.mark.parametrize(
    ("hold", "high", "medium"), [("high", "deny", ""), ("all", "deny", "deny"), ("off", "", "")]
)
def test_the_config_says_what_is_held(repo, claude, hold, high, medium):
    repo.write({".pathrule/config.toml": f'hold = "{hold}"\n'})
    repo.record("rule", "plain", paths=["web"])
    assert (claude.write("billing/a.py").decision, claude.write("web/a.py").decision) == (high, medium)


def test_memories_and_rules_with_checks_hold_nothing(repo, claude):
    repo.record("memory", "fact", paths=["web"], priority="high")
    repo.record("rule", "checked", paths=["web"], priority="high", checks=[{"forbid_text": "TODO"}])
    assert claude.write("web/a.py").decision == ""


def test_a_denial_is_not_turned_into_an_invitation(repo, claude):
    repo.record("rule", "frozen", paths=["billing"], **PROTECT)
    heard = claude.write("billing/a.py")
    assert "breaks rule frozen" in heard.reason and "repeat the call" not in heard.text


def test_nothing_is_held_if_the_hold_cannot_be_recorded(home, claude):
    (home / ".local/state/pathrule").mkdir(parents=True)
    (home / ".local/state/pathrule/sessions").write_text("a file in the folder's place", "utf-8")
    heard = claude.write("billing/a.py")
    assert heard.decision == "" and "ZQFLOAT" in heard.context
    assert "cannot be written" in claude.start().notice
