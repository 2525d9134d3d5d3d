"""Text that once misled."""

from tests.support.cli import pathrule


def test_a_broken_command_is_given_no_line_of_a_file(repo):
    repo.record("rule", "pnpm", enforcement="strict", checks=[{"forbid_command": "npm install"}])
    said = pathrule(repo.root, "check", "--command", "npm install", code=1).out
    assert said.startswith("error: running `npm install` breaks rule pnpm\n")


def test_a_new_rule_that_only_warns_says_so(repo):
    pathrule(repo.root, "init", "--client", "claude")
    said = pathrule(repo.root, "add", "rule", "Pnpm", "--forbid-command", "npm install").out
    assert said.startswith("Created advisory rule pnpm ")


def test_uninstall_says_what_was_not_set_up(repo):
    pathrule(repo.root, "init", "--client", "claude")
    assert "not set up for codex here" in pathrule(repo.root, "uninstall", "--client", "codex").out
    assert "not set up as this user" in pathrule(repo.root, "uninstall", "--user").out
