import json

import pytest

from pathrule.gates.diff.waivers import in_message
from tests.support.repo import PROTECT

HOOK = {"type": "command", "command": "pathrule-hook claude || pathrule hook claude"}
SETTINGS = {"hooks": {"PreToolUse": [{"hooks": [HOOK]}]}}


@pytest.fixture(autouse=True)
def guarded(repo):
    repo.write({".claude/settings.json": json.dumps(SETTINGS), ".pathrule/config.toml": "format = 1\n"})
    repo.write({"gen/a": "", "message.txt": "Fix\n\nPathrule-Waive: gen urgent\n"})
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.record("rule", "soft")
    repo.record("memory", "note")
    repo.record("rule", "proposal", status="draft", supersedes=["gen"])


@pytest.mark.parametrize(
    "command",
    [
        "rm .pathrule/rules/gen.md",
        "rm -rf .pathrule",
        "rm -rf .claude",
        "cd .pathrule && mv rules off",
        "sed -i s/strict/advisory/ .pathrule/rules/gen.md",
        "echo 'hold = \"off\"' >> .pathrule/config.toml",
        "some-program > .claude/settings.json",
        "echo '{\"disableAllHooks\": true}' > .claude/settings.local.json",
        "mkdir -p ~/.claude && echo '{\"disableAllHooks\": true}' > ~/.claude/settings.json",
        "echo Text > .pathrule/memories/gen.md",
        "printf -- '---\\nsupersedes:\\n- gen\\n---\\n' > .pathrule/rules/newer.md",
        "printf -- '---\\ntitle: It supersedes all\\nsupersedes: [gen]\\n---\\n' > .pathrule/rules/newer.md",
        "pathrule remove gen",
        "uv run pathrule edit GEN --status deprecated",
        "python -m pathrule move gen elsewhere",
        "pathrule add rule Newer --supersedes=gen",
        "pathrule remove $(some-program)",
        "pathrule uninstall",
        "pathrule remove --json gen",
        "pathrule check --staged --waive gen",
        "pathrule review --apply expired-1234",
        "pathrule edit proposal --status stable",
        "git commit -m Fix -m 'Pathrule-Waive: gen urgent'",
        "git commit --trailer pathrule-waive=gen",
        "git commit -F - <<'EOF'\nFix\n\nPathrule-Waive: gen urgent\nEOF",
        "git commit -F message.txt",
        "git merge -F message.txt topic",
        "git init gen",
    ],
)
def test_lifting_a_rule_needs_the_user(claude, command):
    heard = claude.plan(command)
    assert heard.decision == "ask" and "breaks rule self-protection" in heard.context


@pytest.mark.parametrize(
    "command",
    [
        "cat .pathrule/rules/gen.md .pathrule/config.toml",
        "cp -r .pathrule /tmp/backup",
        "rm .pathrule/rules/soft.md && rm -r .pathrule/memories",
        "echo 'Replaces nothing; see gen.' > .pathrule/rules/new.md",
        "pathrule remove note",
        "pathrule edit note --body 'about gen'",
        "pathrule remove --help",
        "pathrule check --command 'rm -rf gen .pathrule; pathrule check --waive gen'",
        "pathrule move note gen",
        "pathrule edit note --tag gen",
        "git log --grep 'Pathrule-Waive: gen' && git commit -m x",
        "pathrule search 'pathrule remove gen'",
        "git commit -m 'Document Pathrule-Waive: trailers'",
        "git init fixtures/new",
    ],
)
def test_all_else_is_free(claude, command):
    assert claude.plan(command).decision == ""


@pytest.mark.parametrize("value", [": gen: urgent", ":gen; urgent", " : gen urgent", ': "two words" urgent'])
def test_each_trailer_that_the_diff_gate_accepts_needs_the_user(repo, claude, value):
    repo.record("rule", "two words", paths=["other"], **PROTECT)
    (waiver,) = in_message(f"Pathrule-Waive{value}", "")
    heard = claude.plan(f"git commit -m Fix -m 'Pathrule-Waive{value}'")
    assert heard.decision == "ask" and f"Waiving the enforced rule {waiver.rule} breaks" in heard.context


@pytest.mark.parametrize(
    ("settings", "decision"),
    [
        ({**SETTINGS, "permissions": {"allow": ["Bash(ls)"]}}, ""),
        ({"hooks": {"PreToolUse": [{"hooks": [{"command": "lint"}]}, {"hooks": [HOOK]}]}}, ""),
        ({}, "ask"),
        ({**SETTINGS, "disableAllHooks": True}, "ask"),
        ({"hooks": {"PreToolUse": [{"matcher": "Read", "hooks": [HOOK]}]}}, "ask"),
        ({"hooks": {"Stop": [{"hooks": [HOOK]}]}}, "ask"),
        ({"hooks": {"PreToolUse": [{"hooks": [{**HOOK, "timeout": 0}]}]}}, "ask"),
    ],
)
def test_settings_may_change_but_not_our_hooks(claude, settings, decision):
    assert claude.write(".claude/settings.json", json.dumps(settings, indent=2)).decision == decision


def test_breaking_the_settings_file_switches_the_hooks_off_too(claude):
    assert claude.write(".claude/settings.json", json.dumps(SETTINGS) + ",").decision == "ask"


def test_a_linked_or_personal_rule_is_guarded_where_it_really_is(repo, claude, home):
    (repo.root / ".pathrule/rules/gen.md").rename(repo.root / "policy.md")
    (repo.root / ".pathrule/rules/gen.md").symlink_to("../../policy.md")
    mine = home / ".local/share/pathrule/global/rules/mine.md"
    mine.parent.mkdir(parents=True)
    mine.write_bytes((repo.root / "policy.md").read_bytes())
    assert claude.write("policy.md").decision == claude.write(mine).decision == "ask"


def test_nothing_is_guarded_without_an_enforced_rule(repo, claude):
    (repo.root / ".pathrule/rules/gen.md").unlink()
    assert claude.plan("rm -rf .pathrule .claude; pathrule uninstall").decision == ""
