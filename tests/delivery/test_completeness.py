"""No record is cut short, lost or repeated where the hold, a verdict and the budget meet."""

import pytest

from pathrule.delivery.context import _FRAMING
from tests.support.repo import PROTECT

PAY, BILLING = "services/billing/pay.py", ["services/billing"]


def test_a_hold_cuts_no_other_record_short(repo, claude):
    repo.record("rule", "high", "word " * 700, paths=BILLING, priority="high")
    repo.record("rule", "other", "word " * 600 + "ZQEND", paths=BILLING)
    text = claude.write(PAY).text
    claude.end_batch()
    assert "ZQEND" in text + claude.write(PAY).text + claude.read(PAY).text


def test_a_hold_swallows_no_warned_rule(repo, claude):
    repo.record("rule", "high", "Care.", paths=BILLING, priority="high")
    repo.record("rule", "soft", "ZQSOFT", paths=BILLING, checks=[{"forbid_text": "float"}])
    text = claude.write(PAY, "float\n").text
    claude.end_batch()
    assert "ZQSOFT" in text + claude.write(PAY, "int\n").text + claude.read(PAY).text


@pytest.mark.parametrize(
    "scope,command",
    [
        ("services/billing", "rm -rf services"),
        ("services/billing", "mv services svc"),
        ("*.py", "rm -r services"),
    ],
)
def test_a_write_to_a_parent_is_held(repo, claude, scope, command):
    repo.write({PAY: "x"})
    repo.record("rule", "high", "ZQHIGH", paths=[scope], priority="high")
    assert "ZQHIGH" in claude.plan(command).reason


def test_no_size_jams_the_queue(repo, claude):
    repo.record("memory", "z", "ZQLAST", paths=BILLING)
    exact = 6000 - _FRAMING - len("[pathrule] rule a (services/billing)\n")
    repo.record("rule", "a", "x" * exact, paths=BILLING)
    assert "ZQLAST" in "".join(claude.read(PAY).text for _ in range(4))


def test_an_opening_arrives_once(repo, claude):
    repo.write({PAY: "x"})
    repo.record("memory", "long", "ZQOPEN " + "word " * 800, paths=BILLING)
    assert "".join(claude.prompt(f"tidy {PAY}").text for _ in range(3)).count("ZQOPEN") == 1


def test_the_verdict_counts_towards_the_budget(repo, claude):
    repo.record("rule", "soft", "word " * 600, paths=BILLING, checks=PROTECT["checks"])
    for n in range(20):
        repo.record("memory", f"m{n}", "word " * 100, paths=BILLING)
    assert len(claude.write(PAY).context) <= 6000


def test_what_does_not_fit_is_named(repo, claude):
    for n in range(150):
        repo.record("rule", f"a-rather-long-rule-id-{n:03}", "word " * 60, paths=BILLING)
    text = claude.read(PAY).text
    assert all(f"id-{n:03}" in text for n in range(150))
