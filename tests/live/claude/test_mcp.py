import pytest

from tests.live.claude.model import call
from tests.support.cli import pathrule

pytestmark = pytest.mark.with_server


def test_what_one_session_saves_the_next_is_told(claude):
    note = {"title": "Refund window", "body": "Thirty days. ZQREFUND", "paths": ["billing"]}
    claude.session(call("mcp__pathrule__write_memory", **note))
    assert claude.session(claude.read("billing/pay.py")).counts("ZQREFUND") == [0, 1]


def test_the_server_finds_the_records_from_a_subfolder(claude):
    model = claude.session(call("mcp__pathrule__read_records", ids=["queue"]), folder="billing")
    assert model.first_seen("ZQQUEUE") == 1


def test_a_note_starts_the_next_session_and_is_logged_under_its_own(claude):
    note = call("mcp__pathrule__log_activity", summary="Halfway. ZQNOTE", helped=["cents"])
    claude.session(claude.read("billing/pay.py"), note)
    events = pathrule(claude.repo.root, "log", "--json").json["events"]
    assert {event["kind"] for event in events} == {"delivery", "feedback", "note"}
    assert len({(event["client"], event["session"]) for event in events}) == 1
    assert claude.session().first_seen("ZQNOTE") == 0


def test_the_model_hears_the_instructions_and_a_refusal(claude):
    model = claude.session(call("mcp__pathrule__delete_record", id="gen"))
    assert model.counts("Never work round a rule")[-1] == 1
    assert model.first_seen("only a person may weaken rule gen") == 1


def test_a_skill_runs_as_a_prompt(claude):
    claude.repo.record("skill", "release", "Tag it. ZQSKILL", description="When releasing.")
    assert claude.session(prompt="/mcp__pathrule__release").first_seen("ZQSKILL") == 0
