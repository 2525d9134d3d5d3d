"""The variables, exemptions and branches of `forbid_command`."""

import pytest

from pathrule.checks.kinds import new_check
from pathrule.cli.record_options import RecordOptions
from pathrule.trial import check_action
from tests.support.records import CONFIG, add, parse_header, workspace_of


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


def test_an_exempt_command_is_spared_with_its_wrappers(forbidding):
    said = forbidding("pytest", unless_command=["uv run pytest", "CI=1 pytest", "pytest --co"])
    breaks = """
        pytest
        uv run ruff check && pytest
        poetry run pytest
        uv run pytest; python -m pytest
        uv run pytest $(pytest -q)
        CI=1 true; pytest
    """
    keeps = """
        uv run pytest -x
        timeout 60 uv run --with x pytest | tail
        bash -c 'uv run pytest'
        env CI=1 pytest
        poetry run pytest tests --co
    """
    assert wrong(said, breaks, keeps) == []
    assert said("pytest -x").startswith("running `pytest -x` rather than `uv run pytest` or `CI=1 pytest`")


def test_an_exemption_holds_behind_an_unknown_wrapper(forbidding):
    said = forbidding("cargo update", unless_command="cargo update --precise")
    assert wrong(said, "quietly -v cargo update", "quietly -v cargo update -p a --precise 1") == []


def test_beside_protect_the_exemption_is_that_of_protect(repo):
    wanted = [{"protect": ["modify"], "unless_command": "make"}, {"forbid_command": "make clean"}]
    rule, _ = parse_header("checks:\n- protect: modify\n  unless_command: make\n  forbid_command: make clean")
    assert [check.render() for check in rule.checks] == wanted
    flags = {"protect": ["modify"], "unless_command": ["make"], "forbid_command": ["make clean"]}
    assert RecordOptions(check_flags=flags).checks()[1] == wanted[1]


def test_a_command_is_judged_on_the_branch_that_the_line_leaves(repo, forbidding):
    said = forbidding("git commit", branch=["main", "release/*"])
    repo.write({"a.txt": "", "gone.txt": "", "docs/a.md": ""})
    repo.commit()
    repo.run("sh", "-c", "rm gone.txt; git tag v1; git switch -qc topic; git switch -q main")
    breaks = """
        git commit
        npm test && git -C docs commit -m x
        git checkout a.txt docs && git checkout docs && git checkout gone.txt && git commit
        git checkout topic -- a.txt; git commit
        git commit && git switch -c other
        git switch -c release/2 && git commit
        git switch topic && git checkout - && git commit
        git switch topic && git branch -M release/1 && git commit
        git switch topic; if make; then git switch main; git commit; fi
        git switch topic; git checkout -t origin/release/3; git commit
        git stash && git pull --rebase && git stash pop && git commit
    """
    keeps = """
        git checkout -b fix && git commit
        git checkout -b fix || git checkout fix; git commit
        (git switch topic); git commit
        git checkout - && git commit
        git checkout v1 && git commit
        git switch --detach && git commit
        git switch "$NAME" && git commit
        if make; then git switch topic; fi; git commit
        git switch topic; make || git switch main; git commit
        gh pr checkout 12 && git commit
        git rebase main topic && git commit
        git worktree add .trees/x -b x && cd .trees/x && git commit
        cd "$SOMEWHERE" && git commit
        git --git-dir=/elsewhere commit
    """
    assert wrong(said, breaks, keeps) == []
    assert said("git commit") == "running `git commit` on branch main breaks rule r"


def test_a_push_is_judged_by_its_destination(repo, forbidding):
    said = forbidding("git push", branch="main")
    repo.commit()
    breaks = """
        git push
        git push -u origin "$(git branch --show-current)"
        b=$(git rev-parse --abbrev-ref HEAD); git push origin $b
        cd "$SOMEWHERE" && git push origin "$X":main
        quietly -v git push origin main
    """
    keeps = """
        git push origin main:topic
        git switch -c topic && git push -u origin "$(git branch --show-current)"
        git push origin "$X"
        git push $ARGUMENTS
        git push --dry-run
    """
    assert wrong(said, breaks, keeps) == []
    assert said("git push") == "running `git push` to branch main breaks rule r"


@pytest.mark.parametrize("branch", ["'^main$'", "'release/.*'", "refs/heads/main", "'!main'", "[]", "'a|'"])
def test_a_bad_branch_turns_off_that_check_alone(branch):
    rule, (problem,) = parse_header(
        f"checks:\n- forbid_command: git push\n  branch: {branch}\n- protect: read"
    )
    assert [check.kind for check in rule.checks] == ["protect"]
    assert (problem.line, "such as main" in problem.remedy) == (4, True)


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ({"branch": "main"}, [{}], True),
        ({"branch": "release/1"}, [{"branch": "release/*"}], True),
        ({"branch": ["a", "b"]}, [{"branch": "a"}, {"branch": "b"}], True),
        ({"branch": ["a", "b"]}, [{"branch": "a"}], False),
        ({}, [{"branch": "*"}], False),
        ({"unless_command": "git push -u|-q"}, [{"unless_command": "git push -u"}], True),
        ({"unless_command": "git push -u"}, [{"unless_command": "git push -u|-q"}], False),
        ({"unless_command": "A=1 git push"}, [{"unless_command": "A=* git push"}], False),
        ({}, [{"unless_command": "git push -u"}], False),
    ],
)
def test_fewer_branches_or_more_exemptions_weaken(old, new, is_kept):
    checks = [new_check("forbid_command", "git push", **options) for options in (old, *new)]
    assert checks[0].is_kept_by(checks[1:]) == is_kept


def test_protect_spares_a_command_by_its_variables(repo, claude):
    check = {"protect": ["modify"], "unless_command": "UPDATE=1 sh"}
    repo.record("rule", "r", paths=["snap"], enforcement="strict", checks=[check])
    repo.write({**CONFIG, "snap": "", "test.sh": "echo x >> snap"})
    repo.commit()
    for command in ("sh -c 'echo x >> snap'", "sh test.sh"):
        assert "breaks rule" not in claude.bash(f"UPDATE=1 {command}").text
        assert "breaks rule r" in claude.bash(command).text
