"""What every client with hooks must get, in the only shape that it accepts."""

import json
import sys
import time
from pathlib import Path

import pytest

import pathrule
from pathrule.clients.registry import client_names
from pathrule.hook.process import reply_to
from pathrule.index.refresh import fresh_cache
from tests.clients.players import CONTRACTS
from tests.hook.test_process import CHEAP, LIST_IMPORTS
from tests.support.repo import PROTECT

every_client = pytest.mark.parametrize("name", CONTRACTS)
with_context = pytest.mark.parametrize("name", [name for name in CONTRACTS if name != "cascade"])


def test_every_translator_has_a_contract():
    assert {contract.client for contract in CONTRACTS.values()} == set(client_names("translator"))


@with_context
def test_records_arrive_once_and_again_after_compaction(repo, play_as, name):
    repo.record("rule", "english", "ZQROOT")
    repo.record("memory", "cents", "ZQCENTS", paths=["billing"])
    repo.record("memory", "queue", "ZQQUEUE", paths=["jobs"])
    repo.record("memory", "vendor", "ZQVENDOR", paths=["vendor"])
    client = play_as(name)

    def work():
        heard = [client.prompt("see jobs/run.py"), client.play("read", "billing/a.py")]
        return "".join(each.context for each in heard)

    for opening in ("start", "compact"):
        told = client.play(opening).context + work()
        assert [told.count(word) for word in ("ZQROOT", "ZQCENTS", "ZQQUEUE", "ZQVENDOR")] == [1, 1, 1, 0]
        assert work() == ""


@every_client
def test_forbidden_calls_are_denied_and_others_are_not(repo, play_as, name):
    repo.write({"src/a.py": "one\n", "gen/a.py": "one\n", ".env": ""})
    repo.record("rule", "gen", "Run the generator.", paths=["gen"], **PROTECT)
    repo.record("rule", "secret", paths=[".env"], enforcement="strict", checks=[{"protect": ["read"]}])
    checks = [
        {"forbid_text": "legacy"},
        {"forbid_command": "touch deployed"},
        {"forbid_tool": "mcp__*__get_*"},
    ]
    repo.record("rule", "style", enforcement="strict", checks=checks)
    client = play_as(name)
    for rule, call in [
        ("gen", ("write", "gen/new.py")),
        ("gen", ("edit", "gen/a.py")),
        ("gen", ("shell", "", "echo x > gen/a.py")),
        ("secret", ("read", ".env")),
        ("style", ("write", "src/new.py", "legacy")),
        ("style", ("edit", "src/a.py", "legacy")),
        ("style", ("shell", "", "true && touch deployed")),
        *([] if name == "cursor" else [("style", ("mcp",))]),  # Cursor does not name the server.
    ]:
        heard = client.play(*call)
        assert heard.decision == "deny" and f"breaks rule {rule}" in heard.reason, call
    for call in [
        ("write", "src/new.py"),
        ("edit", "src/a.py"),
        ("read", "gen/a.py"),
        ("shell", "", "echo legacy"),
    ]:
        assert not client.play(*call).decision, call


@every_client
def test_ask_is_a_denial_where_it_is_not_honoured(repo, play_as, name):
    repo.record("rule", "deploys", enforcement="ask", checks=[{"forbid_command": "touch deployed"}])
    heard = play_as(name).shell("touch deployed")
    assert heard.decision == ("ask" if CONTRACTS[name].asks else "deny")
    assert "breaks rule deploys" in heard.text


@with_context
def test_a_warning_arrives_and_a_first_write_is_held_once(repo, play_as, name):
    repo.record("rule", "tidy", checks=[{"forbid_command": "touch junk"}])
    repo.record("rule", "reversible", "ZQHOLD", paths=["db"], priority="high")
    client = play_as(name)
    assert client.shell("touch junk").context.count("breaks rule tidy") == 1
    assert "ZQHOLD" in client.play("write", "db/a.sql").reason
    assert not client.play("write", "db/a.sql").decision


@pytest.mark.parametrize("name", ["gemini", "opencode"])
def test_a_rule_that_still_waits_to_be_carried_holds_a_write(repo, play_as, monkeypatch, name):
    repo.record("rule", "reversible", "ZQHOLD", paths=["db"], priority="high")
    client = play_as(name)
    assert client.send(client.payload("read", "db/a.sql")).context == ""
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert "ZQHOLD" in client.play("write", "db/a.sql").reason
    assert not client.play("write", "db/a.sql", "adjusted").decision


@with_context
def test_a_denial_brings_the_paths_other_records(repo, play_as, name):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.record("memory", "schema", "ZQSCHEMA", paths=["gen"])
    assert "ZQSCHEMA" in play_as(name).play("write", "gen/a").text


@every_client
def test_what_a_command_really_changed_is_reported(repo, play_as, name):
    repo.write({"gen/a.ts": "one\n", "Makefile": ""})
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.commit()
    heard = play_as(name).shell("date >> gen/$(ls gen | shuf)")
    assert "breaks rule gen" in (heard.notice if name == "cascade" else heard.context)


def test_cascade_is_never_held_for_a_rule_that_its_companion_carries(repo, play_as):
    repo.record("rule", "reversible", paths=["db"], priority="high")
    assert play_as("cascade").play("write", "db/a.sql").text == ""


@every_client
def test_a_byte_order_mark_changes_nothing(repo, play_as, name):
    repo.record("rule", "gen", paths=["gén"], **PROTECT)
    client = play_as(name)
    payload = client.payload("write", "gén/a")
    reply = reply_to(json.dumps(payload, ensure_ascii=False).encode("utf-8-sig"), client.hooks_of, [])
    assert client.hear(payload, reply).decision == "deny"


@every_client
def test_bad_input_never_blocks(repo, play_as, name):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    client = play_as(name)
    for data in (b"", b"{", b"[]", b"{}", b"\xff\xfe", b"[" * 100_000):
        assert not client.contract.hear("", reply_to(data, client.hooks_of, [])).decision
    for kind in ("write", "edit", "shell", "mcp"):
        payload = client.payload(kind, "src/a")
        for spoiled in _spoiled(payload):
            reply = reply_to(json.dumps(spoiled).encode(), client.hooks_of, [])
            assert not client.hear(payload, reply).decision, spoiled


def _spoiled(fields):
    """Each field in turn, at any depth, with a value of another type."""
    for key, value in fields.items():
        wrong = [None, 7, [{}], *(_spoiled(value) if isinstance(value, dict) else ())]
        yield from ({**fields, key: each} for each in wrong)


@every_client
def test_a_translator_imports_only_cheap_modules(repo, play_as, name):
    repo.write({"AGENTS.md": "", "src/a.py": "one\n"})
    repo.record("memory", "cents", paths=["src"])
    while not fresh_cache(str(repo.root)).is_current():
        pass
    client = play_as(name)
    source = str(Path(pathrule.__file__).parents[1])
    program = f"import sys; sys.path.append({source!r}){LIST_IMPORTS}".replace(
        '"claude"', repr(client.hooks_of)
    )
    payload = json.dumps(client.payload("edit", "src/a.py"))
    imported = repo.run(sys.executable, "-I", "-S", "-c", program, stdin=payload).split()
    assert {module for module in imported if not module.startswith("pathrule")} <= CHEAP
    assert "pathrule.delivery.touches" in imported
