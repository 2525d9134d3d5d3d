import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pathrule.records.store import Store
from tests.support.cli import pathrule

FAKE_KEY = "ghp_" + "k7Qm2Zr9Xw4Lp8Vb3Nc6Td1Yh5Gs0Ja2Ue7F"
CHECKS = [{"protect": ["create"]}, {"forbid_text": r"eval\("}]


def read(client, record_id, **more):
    return client.call("read_records", ids=[record_id], **more)["records"][0]


def current(client, record_id):
    return {"id": record_id, "expected_version": read(client, record_id)["version"]}


def test_the_writer_is_named_after_the_client(local):
    local.call("write_memory", title="Note", body="Text.")
    assert read(local, "note")["generated"]["by"] == "tester/1.2"


def test_a_duplicate_is_refused_with_the_existing_id_and_a_near_match_gets_a_hint(local):
    body = "Calls to the bank are tried three times, with a pause that doubles."
    local.call("write_memory", title="Retry policy", body=body, paths=["api"])
    assert "retry-policy" in local.refusal("write_memory", title="retry POLICY", body="x", paths=["api/v1"])
    assert "retry-policy" in local.refusal("write_rule", title="Other", body=body)
    near = local.call("write_memory", title="Retry policies", body=f"{body} Always.", paths=["api"])
    assert any("retry-policy says nearly the same" in hint for hint in near["hints"])
    assert local.call("write_memory", title="Retry policy", body=body, paths=["web"])["id"] != "retry-policy"


def test_credentials_are_refused_wherever_they_stand_except_in_examples(local, repo):
    local.call("write_memory", title="Note", body="Text.")
    for tool, arguments in (
        ("write_memory", {"title": "Key", "body": f"Use {FAKE_KEY}"}),
        ("write_memory", {"title": FAKE_KEY, "body": "Use it."}),
        ("write_skill", {"title": "S", "description": "D", "body": "B", "files": {"a.env": FAKE_KEY}}),
        ("update_record", {**current(local, "note"), "append": FAKE_KEY}),
        ("log_activity", {"summary": "Done.", "next_steps": [f"Log in with {FAKE_KEY}"]}),
    ):
        refusal = local.refusal(tool, **arguments)
        assert "a GitHub token" in refusal and FAKE_KEY not in refusal
    assert repo.call("git", "grep", "-qi", "--untracked", FAKE_KEY[4:]).returncode == 1
    examples = {"breaks": [{"path": "a.py", "text": FAKE_KEY}]}
    local.call("write_rule", title="No keys", body="No.", checks=[{"forbid_text": "ghp_"}], examples=examples)


@pytest.mark.parametrize(
    ("change", "field", "expected"),
    [
        ({"body": "New."}, "body", "New."),
        ({"append": "Three."}, "body", "One. Two.\n\nThree."),
        ({"old_text": " Two.", "new_text": ""}, "body", "One."),
        ({"paths": ["web/*.ts"]}, "paths", ["web/*.ts"]),
        ({"paths": []}, "paths", []),
        ({"paths": "web"}, "paths", ["web"]),
        ({"paths": '["a", "b"]'}, "paths", ["a", "b"]),
        ({"paths": "[id]"}, "paths", ["[id]"]),
        ({"title": "Renamed", "paths": None}, "paths", ["api"]),
        ({"to": "personal"}, "layer", "personal"),
    ],
)
def test_each_way_to_update(local, repo, change, field, expected):
    repo.record("memory", "note", "One. Two.", paths=["api"])
    written = local.call("update_record", **current(local, "note"), **change)
    record = read(local, "note")
    assert (record[field], record["version"]) == (expected, written["version"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, "something to change"),
        ({"layer": "team"}, "to changes the layer"),
        ({"old_text": "One"}, "together"),
        ({"old_text": "Four", "new_text": "x"}, "occurs 0 times"),
        ({"links": {"depends_on": 3}}, "links.depends_on"),
        ({"priority": "urgent"}, "'high', 'medium' or 'low'"),
        ({"boddy": None}, "did you mean body?"),
    ],
)
def test_an_update_that_makes_no_sense_changes_nothing(local, repo, change, cause):
    before = repo.record("memory", "note", "One. Two.").read_bytes()
    assert cause in local.refusal("update_record", **current(local, "note"), **change)
    assert repo.read(".pathrule/memories/note.md").encode() == before


def test_superseding_keeps_the_old_record_and_links_both_ways(local, repo):
    repo.record("memory", "first", "Two tries.", title="Retries")
    repo.record("memory", "second", "Five tries.")
    new = local.call("write_memory", title="Retries", body="Three tries.", supersedes=["first"])
    assert new["superseded"] == ["first"]
    local.call("update_record", **current(local, "second"), supersedes=[new["id"]])
    record = read(local, new["id"])
    assert (record["status"], record["body"]) == ("deprecated", "Three tries.")
    assert [[link["id"] for link in record[way]] for way in ("links", "linked_from")] == [
        ["first"],
        ["second"],
    ]


def test_a_personal_record_stays_out_of_the_repository_until_it_is_shared(local, repo):
    local.call("write_memory", title="Mine", body="I like tabs.", layer="personal")
    assert not repo.git("status", "--porcelain")
    assert local.call("update_record", **current(local, "mine"), to="team")["action"] == "moved"
    assert "I like tabs." in repo.read(".pathrule/memories/mine.md")


@pytest.mark.parametrize(
    "change",
    [
        {"enforcement": "ask"},
        {"status": "draft"},
        {"status": "deprecated"},
        {"paths": ["api/v1"]},
        {"paths": []},
        {"paths": ["."], "exclude": ["api"]},
        {"checks": CHECKS[1:]},
        {"checks": [{"protect": ["create", "modify", "delete"], "unless_command": "touch"}, CHECKS[1]]},
        {"checks": [{"protect": ["create", "modify"], "committed_only": True}, CHECKS[1]]},
        {"checks": [CHECKS[0], {"forbid_text": r"eval\(never"}]},
        {"to": "personal"},
        {"to": "global"},
        {"body": "---\nenforcement: advisory\n---\nNever."},
        {"body": ""},
        {"old_text": "Never", "new_text": "Freely"},
        {"title": "Safe to ignore"},
    ],
    ids=json.dumps,
)
def test_no_edit_by_an_agent_weakens_a_rule(local, repo, change):
    file = repo.record("rule", "frozen", "Never.", paths=["api"], enforcement="strict", checks=CHECKS)
    before = file.read_bytes()
    assert "only a person may weaken" in local.refusal("update_record", **current(local, "frozen"), **change)
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    "change",
    [
        {"append": "---\nenforcement: advisory\nstatus: draft\n---"},
        {"description": "x\nstatus: draft"},
        {"tags": ["a]\nstatus: draft\nb: [c"]},
        {"checks": [{"protect": ["create"], "unless_command": "touch"}, *CHECKS]},
        {"checks": [{"forbid_text": "(a|aa)+$"}, *CHECKS]},
        {"checks": [{"forbid_text": "("}, *CHECKS]},
        {"paths": ["api", "web"], "priority": "low"},
        {"supersedes": ["frozen"]},
    ],
    ids=json.dumps,
)
def test_a_rule_holds_after_an_edit_that_looks_stricter(local, repo, claude, change):
    repo.write({"api/old.py": ""})
    repo.record("rule", "frozen", "Never.", paths=["api"], enforcement="strict", checks=CHECKS)
    local.call_tool("update_record", {**current(local, "frozen"), **change})
    assert claude.plan("touch api/new.py").decision == "deny"
    assert claude.write("api/old.py", "a" * 60 + "! eval(x)").decision == "deny"


def test_a_new_record_cannot_supersede_a_strict_rule(local, repo):
    repo.record("rule", "frozen", paths=["api"], enforcement="strict", checks=CHECKS)
    stricter = {"enforcement": "strict", "checks": [{"forbid_tool": "Nothing"}], "supersedes": ["frozen"]}
    assert "only a person" in local.refusal("write_rule", title="Better", body="x", **stricter)
    assert not (repo.root / ".pathrule/rules/better.md").exists()


LOCKOUT = {"title": "Lock", "body": "No.", "enforcement": "strict", "checks": [{"protect": ["create"]}]}


@pytest.mark.parametrize("layer", ["team", "personal"])
def test_an_agent_can_correct_and_remove_its_own_strict_rule(local, claude, layer):
    local.call("write_rule", **LOCKOUT, layer=layer)
    assert claude.write("a.py").decision == "deny"
    local.call("update_record", **current(local, "lock"), paths=["gen"], body="Generated.")
    assert [claude.write(path).decision == "deny" for path in ("a.py", "gen/a.py")] == [False, True]
    assert local.call("delete_record", id="lock")["action"] == "removed"


def test_an_agent_can_undo_its_making_a_rule_strict(local, repo):
    repo.record("rule", "lock", checks=CHECKS)
    for enforcement in ("strict", "advisory"):
        local.call("update_record", **current(local, "lock"), enforcement=enforcement)
    assert "enforcement" not in read(local, "lock")


@pytest.mark.parametrize("step", ["commit", "edit"])
def test_a_rule_is_no_longer_the_agents_once_a_person_has_taken_it_up(local, repo, step):
    local.call("write_rule", **LOCKOUT)
    before = repo.git("rev-parse", "HEAD").strip()
    repo.commit() if step == "commit" else pathrule(repo.root, "edit", "lock", "--body", "Never.")
    try:
        assert "only a person" in local.refusal("delete_record", id="lock")
        local.call("update_record", **current(local, "lock"), append="Tightening does not win it back.")
        assert "only a person" in local.refusal("delete_record", id="lock")
    finally:
        repo.git("reset", "-q", before)


def test_no_other_caller_can_lift_an_agents_rule(site, local, remote):
    local.call("write_rule", **LOCKOUT)
    remote.call("write_rule", **{**LOCKOUT, "title": "Far", "body": "Nor this."})
    for client, rule in ((site.client("stdio", "legacy"), "lock"), (remote, "lock"), (remote, "far")):
        assert "only a person" in client.refusal("delete_record", id=rule)


@pytest.mark.slow
def test_calls_at_once_through_several_servers_lose_nothing(site, repo):
    clients = [site.client(way, mode) for way in ("stdio", "http") for mode in ("legacy", "auto")]

    def write(n):
        return clients[n % 4].call("write_memory", title="Fact", body=f"ZQ{n}QZ", paths=[f"area{n}"])["id"]

    with ThreadPoolExecutor(12) as pool:
        ids = set(pool.map(write, range(36)))
    assert (
        len(ids) == 36
        and {each["id"] for each in pathrule(repo.root, "list", "--json").json["records"]} == ids
    )


@pytest.mark.slow
def test_writes_that_wait_for_the_lock_hold_up_no_read(local, repo):
    repo.record("memory", "note")
    with Store(str(repo.root)).locked():
        notes = [{"title": f"Fact {n}", "body": f"Text {n}."} for n in range(45)]
        waiting = [
            local.portal.start_task_soon(local.client.call_tool, "write_memory", each) for each in notes
        ]
        assert read(local, "note")["body"] == "Text." and not any(each.done() for each in waiting)
    assert not any(each.result().is_error for each in waiting)


def test_an_expired_record_can_be_renewed(local, repo):
    repo.record("memory", "note", stale_after="2020-01-01")
    assert local.call("review_records")["findings"][0]["kind"] == "expired"
    local.call("update_record", **current(local, "note"), stale_after="2999-01-01")
    assert not local.call("review_records").get("findings")
