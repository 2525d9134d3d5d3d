import json
from pathlib import Path

import pytest
from mcp import MCPError

from pathrule import server

RULE = {
    "title": "No legacy client",
    "paths": ["*.py"],
    "checks": [{"forbid_text": "^import legacy"}],
    "examples": {
        "breaks": [{"path": "a.py", "text": "import legacy"}],
        "keeps": [{"path": "a.py", "text": "x"}],
    },
}


@pytest.fixture
def directive(local, repo):
    repo.write({"AGENTS.md": "- Never lean on the legacy client.\n", "old.py": "import legacy\n"})
    listed = local.call("draft_rule")
    (found,) = listed["directives"]
    assert "`forbid_text`" in listed["guide"] and found["at"] == "AGENTS.md:1"
    return found["directive"]


def test_a_rule_is_tried_and_replayed_without_being_saved(local, repo, directive):
    before = repo.git("rev-parse", "HEAD").strip()
    repo.commit()
    try:
        tried = local.call("draft_rule", directive=directive, rule=RULE)
        assert not repo.git("status", "--porcelain")
    finally:
        repo.git("reset", "-q", before)
    assert (tried["commits"], tried["hits"][0]["file"], tried["enforcement"]) == (1, "old.py", "advisory")


def test_a_saved_draft_cites_its_sentence_and_waits_for_a_person(local, claude, directive):
    saved = local.call("draft_rule", directive=directive, rule=RULE, save=True)
    (draft,) = local.call("read_records", ids=[saved["id"]])["records"]
    assert (draft["status"], draft["body"]) == ("draft", "Never lean on the legacy client.")
    assert draft["sources"][0]["resource"] == "AGENTS.md"
    approval = {"id": draft["id"], "expected_version": draft["version"], "status": "stable"}
    assert "only a person may approve" in local.refusal("update_record", **approval)
    assert claude.write("new.py", "import legacy").decision != "deny"
    assert local.call("draft_rule")["directives"] == [{"at": "AGENTS.md:1", "state": "draft"}]
    assert "has the rule no-legacy-client" in local.refusal("draft_rule", directive=directive, rule=RULE)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"checks": [{"forbid_text": "other"}]}, "no check fails"),
        ({"status": "stable"}, "cannot have `status`"),
    ],
)
def test_a_rule_that_fails_is_not_saved(local, repo, directive, change, fault):
    assert fault in local.refusal("draft_rule", directive=directive, rule=RULE | change, save=True)
    assert not list(repo.root.glob(".pathrule/rules/*"))


def test_the_prompt_is_the_plugins_skill_and_its_tools_are_small(local):
    text = local.get_prompt("enforce_instructions").messages[0].content.text
    skill = Path(server.__file__).with_name("skills") / "enforce/SKILL.md"
    assert text.startswith("Turn the rules") and skill.read_text("utf-8").endswith(text)
    named = [tool for tool in local.list_tools().tools if f"Call `{tool.name}`" in text]
    assert [tool.annotations.read_only_hint for tool in named] == [False]
    assert len(json.dumps([[tool.name, tool.description, tool.input_schema] for tool in named])) <= 700


def test_none_of_it_is_served_over_http(remote):
    assert "enforce_instructions" not in [prompt.name for prompt in remote.list_prompts().prompts]
    with pytest.raises(MCPError, match="there is no tool draft_rule"):
        remote.call_tool("draft_rule", {})
