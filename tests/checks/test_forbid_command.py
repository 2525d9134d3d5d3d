"""The variables, exemptions and branches of `forbid_command`."""

import pytest

from pathrule.checks.kinds import new_check
from pathrule.gates.dry_run import check_action
from tests.support.records import add, parse_header, workspace_of


@pytest.fixture
def forbidding(repo):
    """Adds a rule with this check, and returns a function from a line to what the rule says of it."""

    def rule(pattern, **options):
        workspace = workspace_of(repo)
        check = {"forbid_command": pattern, **options}
        add(workspace, "R", "rule", id="r", enforcement="strict", checks=[check])
        return lambda line: " ".join(each.message for each in check_action(workspace, command=line).findings)

    return rule


def wrong(said, breaks="", keeps=""):
    """The commands that get the wrong verdict. Each text has one on a line."""
    lines = [(line.strip(), text is breaks) for text in (breaks, keeps) for line in text.strip().splitlines()]
    return [line for line, is_broken in lines if bool(said(line)) != is_broken]


def test_words_may_begin_with_variables(forbidding):
    said = forbidding("HUSKY=0|false git commit")
    breaks = """
        HUSKY=0 git commit -m x
        A=1 HUSKY=false /usr/bin/git commit
        env HUSKY=0 git commit
        export HUSKY=0; git add . && git commit
        HUSKY=0 timeout 9 sh -c 'git commit'
        off=0; HUSKY=$off git commit
    """
    keeps = """
        git commit -m HUSKY=0
        HUSKY=1 git commit
        HUSKY=0 git status; git commit
        HUSKY=0; git commit
        HUSKY=$X git commit
        (export HUSKY=0); git commit
        export HUSKY=0; unset HUSKY; git commit
        export HUSKY=0; env -u HUSKY git commit
        HUSKY=0 env -i git commit
        NO_HUSKY=0 git commit
    """
    assert wrong(said, breaks, keeps) == []
    assert said("TOKEN=abc HUSKY=0 git commit") == "running `HUSKY=0 git commit` breaks rule r"


def test_a_variable_alone_matches_any_command_and_its_value_is_not_repeated(forbidding):
    said = forbidding("RUST_LOG=*")
    assert said("RUST_LOG=debug cargo run") == "running `RUST_LOG=… cargo run` breaks rule r"
    assert not said("grep RUST_LOG=debug .env; cargo run")


def test_variables_before_a_flag_name_no_program():
    rule, problems = parse_header("checks:\n- forbid_command: CI=1 --force")
    assert rule.checks == () and "names no program" in str(problems[0])


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("CI=1 git push", "git push", True),
        ("CI=1 git push", "CI=1|true git push", True),
        ("A=1 CI=1 make", "CI=*", True),
        ("git push", "CI=1 git push", False),
        ("CI=* make", "CI=1 make", False),
        ("CI=1|true make", "CI=1 make", False),
    ],
)
def test_asking_for_a_variable_narrows_a_ban(old, new, is_kept):
    assert new_check("forbid_command", old).is_kept_by([new_check("forbid_command", new)]) == is_kept
