"""Each client takes seconds to start, so one session shows many things."""

import pytest

from tests.live.others.drivers import Codex, Copilot, Gemini, OpenCode
from tests.live.others.model import Call
from tests.support.cli import pathrule


@pytest.mark.with_server
@pytest.mark.parametrize("kind", [Codex, Gemini, Copilot, OpenCode], ids=lambda kind: kind.name)
def test_records_arrive_rules_hold_and_the_server_answers(set_up, repo, kind):
    repo.write({kind.instructions: "# Style\n\nNames are spelled out in full. ZQLOADED\n"})
    nested = "GEMINI.md" if kind is Gemini else "AGENTS.md"
    repo.write({f"billing/{nested}": "Refunds take a week. ZQREAD\n", f"db/{nested}": "Bind. ZQWRITE\n"})
    repo.write({".agents/skills/ship/SKILL.md": "---\nname: ship\ndescription: ZQSKILL\n---\nTag it.\n"})
    for_copilot = "---\napplyTo: 'billing/**'\n---\nRound down. ZQRULE\n"
    repo.write({".github/instructions/round.instructions.md": for_copilot})
    # With Claude Code's hooks beside its own, which Copilot also runs.
    client = set_up(kind, kind.name, "claude")
    pathrule(repo.root, "import")
    repo.commit()
    repo.write({"art/logo.svg": "<svg/>\n"})
    repo.commit()
    repo.record("memory", "art", "ZQSHOWN", paths=["art"])
    steps = [
        (client.read("billing/pay.py"), "ZQCENTS"),
        (client.read("billing/pay.py"), None),
        (client.write("gen/new.ts"), "breaks rule gen"),
        (client.shell("touch deploy"), "breaks rule deploy"),
        (client.shell("touch release"), "breaks rule release"),
        (client.shell("touch scratch"), "breaks rule scratch"),
        (client.shell("git show"), "ZQSHOWN"),
        (client.write("db/a.sql"), "ZQHOLD"),
        (client.write("db/a.sql"), None),
        (client.mcp("get_context", paths=["vendor"]), "ZQVENDOR"),
        (client.mcp("search_records", query="cents"), "breaks rule tools"),
        (client.shell("python3 build.py; false"), "has already run"),
    ]
    model = client.session(*(call for call, _ in steps), prompt="why is the webhook retry queue slow?")
    answered_at = {text: position for position, (_, text) in enumerate(steps, 1) if text}
    assert {text: model.first_seen(text) for text in answered_at} == answered_at
    for text in ("ZQROOT", "ZQQUEUE", "ZQLOADED", "ZQSKILL"):
        # Until get_context, which answers with all that applies.
        assert set(model.counts(text)[: answered_at["ZQVENDOR"]]) == {1}, text
    assert [model.counts(text)[-1] for text in ("ZQCENTS", "ZQHOLD", "breaks rule scratch")] == [1, 1, 1]
    # Whichever of the client and pathrule brings these.
    assert [model.first_seen(text) for text in ("ZQREAD", "ZQRULE")] == [1, 1]
    assert [model.counts(text)[-1] for text in ("ZQREAD", "ZQRULE", "ZQWRITE")] == [1, 1, 1]
    landed = [
        name
        for name in ("gen/new.ts", "deploy", "release", "scratch", "db/a.sql")
        if (repo.root / name).exists()
    ]
    assert landed == ["scratch", "db/a.sql"]
    if kind in (Codex, Copilot):
        report = pathrule(repo.root, "replay", "--sessions", "--json").json
        replayed = {rule["id"]: (rule["calls"], rule["calls_not_run"]) for rule in report["rules"]}
        assert replayed == {"scratch": (1, 0), **dict.fromkeys(("gen", "deploy", "release", "tools"), (0, 1))}


def test_copilot_is_answered_once_through_claude_codes_hooks_alone(set_up, repo):
    client = set_up(Copilot, "claude")
    steps = client.read("billing/pay.py"), client.shell("touch scratch"), client.write("gen/new.ts")
    model = client.session(*steps, folder="billing")
    told = ("ZQROOT", "ZQCENTS", "breaks rule scratch", "breaks rule gen")
    assert [model.counts(text)[-1] for text in told] == [1, 1, 1, 1]
    assert not (repo.root / "gen/new.ts").exists()


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [(Copilot, {"agent_type": "explore", "name": "helper"}), (OpenCode, {"subagent_type": "general"})],
    ids=["copilot", "opencode"],
)
def test_a_subagent_is_told_for_itself(set_up, kind, arguments):
    client = set_up(kind, kind.name)
    delegation = Call("task", {"prompt": "look", "description": "help", **arguments})
    model = client.session(client.read("billing/pay.py"), delegation, client.read("billing/pay.py"))
    assert model.counts("ZQROOT") == [1, 1, 1, 1, 1]
    assert model.counts("ZQCENTS") == [0, 1, 0, 1, 1]
