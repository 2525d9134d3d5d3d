"""The checks on messages, at each gate."""

import pytest

from pathrule.checks.kinds import new_check
from pathrule.gates.diff.checking import check_diff
from tests.support.cli import pathrule
from tests.support.records import AGENT, CONFIG, add, parse, parse_header, workspace_of

NO_WIP = {"forbid_message": "WIP"}
TYPED = {"require_message": r"\Afix: "}


def strict(repo, *checks, **fields):
    repo.write(CONFIG)
    repo.record("rule", "r", enforcement=fields.pop("enforcement", "strict"), checks=checks, **fields)
    return repo.commit("fix: start")


def commits_at_fault(repo, base):
    return [each.commit for each in check_diff(workspace_of(repo), base=base).findings]


def test_a_denial_quotes_the_line_and_the_pattern(repo, claude):
    strict(repo, NO_WIP, TYPED)
    reason = claude.plan("git commit -m Start -m 'Still WIP'").reason
    assert "Putting `Still WIP`, a match of `WIP`, in the commit message; " in reason
    assert r"leaving the commit message (`Start`) without a match of `\Afix: ` breaks rule r" in reason
    assert claude.plan("git commit -m 'fix: a' && gh pr create -t WIP -b WIP").decision == ""


def test_only_the_known_part_of_a_message_is_evidence(repo, claude):
    strict(repo, NO_WIP, TYPED, {"forbid_message": r"\A(?!fix)"}, {"forbid_message": r"\A[^a-z]"})
    assert claude.plan('git commit -m "$TYPE: a"').decision == ""
    assert claude.plan('git commit -m "$TYPE: WIP"').decision == "deny"


def test_a_pull_request_that_cannot_be_read_is_named(repo, claude):
    strict(repo, TYPED | {"in": ["pr_title"]})
    assert claude.plan("gh pr create -t Start -b 'fix: a'").decision == "deny"
    heard = claude.plan("gh pr create --fill")
    assert not heard.decision and "rule r was not checked on the pull request's title" in heard.notice
    repo.write({"a.txt": ""})
    assert "pull requests (r)" in check_diff(workspace_of(repo), base="HEAD").notices[0]


def test_a_message_that_was_not_read_is_judged_afterwards(repo, claude):
    strict(repo, TYPED)
    repo.write({"ship.sh": 'git commit -q --allow-empty -m "$@"'})
    said = claude.bash("sh ship.sh Start").text
    assert f"commit {repo.git('rev-parse', 'HEAD')[:10]} (`Start`)" in said
    assert "git commit --amend" in said and "Undo" not in said
    for quiet in (
        "git commit --amend --allow-empty --no-edit",
        "git commit --amend --allow-empty -m 'fix: a'",
        "sh ship.sh Draft && sh ship.sh 'fix: b' --amend",
        "git checkout -q HEAD@{3}",
    ):
        assert "breaks rule" not in claude.bash(quiet).text, quiet
        assert claude.ran.returncode == 0


def test_a_warning_is_not_repeated_afterwards(repo, claude):
    strict(repo, TYPED, enforcement="advisory")
    assert "breaks rule" in claude.plan("git commit --allow-empty -m Start").text
    assert "breaks rule" not in claude.bash("git commit --allow-empty -m Start").text
    assert "breaks rule" in claude.bash('git commit --allow-empty -m "$(date)"').text


def test_a_scoped_rule_holds_where_the_commit_or_the_command_is(repo, claude):
    repo.write({"web/a.ts": "", "api/a.py": ""})
    base = strict(repo, NO_WIP, paths=["web"])
    repo.write({"web/a.ts": "1", "api/a.py": "1"})
    wanted = {
        "cd web && git commit -m WIP": "deny",
        "git commit -am WIP": "deny",
        "git commit -m WIP web": "deny",
        "git add -A && git commit -m WIP": "deny",
        "cd api && git add ../web && git commit -m WIP": "deny",
        "git add api && git commit -m WIP": "",
        "git add -n . && git commit -m WIP api": "",
        "git add . && git reset web && git commit -m WIP": "",
    }
    assert {line: claude.plan(line).decision for line in wanted} == wanted
    assert "breaks rule" not in claude.bash("git commit -m WIP api").text
    assert "breaks rule" in claude.bash("touch web/b.ts; git add web/b.ts; git commit -m WIP").text
    assert commits_at_fault(repo, base) == [repo.git("rev-parse", "HEAD").strip()]


def test_each_commit_of_a_branch_is_judged_but_for_gits_own_words(repo):
    repo.commit("Before the rule")
    strict(repo, TYPED)
    repo.git("checkout", "-qb", "topic")
    repo.write({"a.txt": ""})
    bad = repo.commit("Start")
    steps = """
        git revert --no-edit HEAD; git commit --allow-empty --fixup HEAD
        git checkout main; git commit --allow-empty -m Theirs; git checkout topic; git merge --no-edit main
    """
    repo.run("sh", "-ec", steps)
    repo.commit(f"Merge {bad} into {bad}")
    worse = repo.commit("Merge the two parsers")
    assert commits_at_fault(repo, "main") == [bad, worse]
    assert f"commit {bad[:10]} (`Start`)" in pathrule(repo.root, "check", "--base", "main", code=1).out


def test_a_branch_is_held_to_a_rule_that_it_removes(repo):
    base = strict(repo, NO_WIP)
    repo.git("rm", "-q", ".pathrule/rules/r.md")
    assert repo.commit("WIP") in commits_at_fault(repo, base)


@pytest.mark.slow
def test_the_commit_msg_hook_judges_what_git_would_store(repo):
    strict(repo, NO_WIP, TYPED)
    repo.write({".git/hooks/commit-msg": '#!/bin/sh\nexec pathrule check --staged --message-file "$1"\n'})
    (repo.root / ".git/hooks/commit-msg").chmod(0o755)
    repo.write({"WIP.txt": "WIP\n"})
    repo.git("add", "WIP.txt")
    refused = repo.call("git", "commit", "-m", "fix: a", "-m", "# WIP")
    assert refused.returncode == 1 and "`# WIP`" in refused.stderr
    repo.git("config", "core.commentChar", ";")
    repo.run("env", "GIT_EDITOR=true", "git", "commit", "-ev", "-m", "; WIP", "-m", "fix: a")
    assert repo.git("log", "-1", "--format=%B").strip() == "fix: a"


@pytest.mark.parametrize(("lines", "at"), [("'('", 3), ("x\n  in: [slack]", 4), ("x\n  in: []", 4)])
def test_a_bad_pattern_or_place_turns_off_that_check_alone(lines, at):
    rule, problems = parse_header(f"checks:\n- forbid_message: {lines}\n- require_message: y\n  in: PR-title")
    assert [check.render() for check in rule.checks] == [{"require_message": "y", "in": ["pr_title"]}]
    assert {(each.line, bool(each.remedy)) for each in problems} == {(at, True)}


@pytest.mark.parametrize(
    ("kind", "old", "new", "is_kept"),
    [
        ("forbid_message", ("WIP",), ("WIP|TODO", ["comment", "commit"]), True),
        ("forbid_message", ("WIP|TODO",), ("WIP",), False),
        ("forbid_message", ("WIP",), ("WIP", ["pr_body"]), False),
        ("require_message", ("fix|feat",), ("fix", ["commit", "pr_title"]), True),
        ("require_message", ("fix",), ("fix|feat",), False),
        ("require_message", (r"\Afix",), ("fix",), False),
        ("require_message", ("fix", ["commit", "pr_title"]), ("fix",), False),
    ],
)
def test_fewer_places_or_a_laxer_pattern_weaken(kind, old, new, is_kept):
    assert new_check(kind, *old).is_kept_by([new_check(kind, *new)]) == is_kept


def test_a_commit_in_a_scratch_repository_is_not_judged(repo, claude):
    strict(repo, TYPED)
    for folder in ('"$(mktemp -d -p ..)"', "trial"):
        heard = claude.bash(
            f"mkdir -p trial; cd {folder} && git init -q && git commit --allow-empty -m Start"
        )
        assert (claude.ran.returncode, heard.text) == (0, "")
        (repo.root / "trial").rename(repo.root / f"old{len(folder)}")


def test_places_and_branches_are_given_by_flags_or_as_values(repo):
    repo.write(CONFIG)
    flags = ["--forbid-message", "a", "--require-message", "b", "--in", "commit,pr_title", "--in", "comment"]
    pathrule(repo.root, "add", "rule", "R", "--id", "r", *flags)
    pathrule(
        repo.root, "edit", "r", "--forbid-command", "git push", "--branch", "main,v{1,2}", "--branch", "x/*"
    )
    places = ["commit", "pr_title", "comment"]
    checks = [
        {"forbid_message": "a", "in": places},
        {"require_message": "b", "in": places},
        {"forbid_command": "git push", "branch": ["main", "v{1,2}", "x/*"]},
    ]
    assert [each.render() for each in parse(repo.read(".pathrule/rules/r.md"))[0].checks] == checks
    add(workspace_of(repo, AGENT), "S", "rule", id="s", body="Other.", checks=checks)
    assert [each.render() for each in parse(repo.read(".pathrule/rules/s.md"))[0].checks] == checks
