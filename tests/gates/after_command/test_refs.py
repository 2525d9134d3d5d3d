"""Moves, stashes and operations that are called off, with each way in which git stores refs."""

import pytest

from pathrule.cache.trees import WorkTrees
from pathrule.gates.after_command.git_moves import GitMoves
from pathrule.gates.after_command.status import Status
from pathrule.index.refresh import fresh_cache
from tests.support.repo import PROTECT

API = "gen/api.ts"
PATCH = f"echo more >> {API}"
LINES = "".join(f"{n}\n" for n in range(20))


@pytest.fixture(autouse=True, params=["files", "reftable"])
def guarded(repo, request):
    """`other` conflicts with main in one guarded file, blends with it in a second, and adds a third."""
    if request.param != "files" and repo.call("git", "refs", "migrate", "--ref-format=reftable").returncode:
        pytest.skip("needs git 2.46")
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.write({API: "one\n", "gen/both": LINES, "gen/theirs": "one\n", ".gitignore": "*.sh\n"})
    repo.commit()
    repo.git("checkout", "-qb", "other")
    repo.write({API: "other\n", "gen/both": f"top\n{LINES}", "gen/theirs": "two\n", "gen/new": "x\n"})
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.write({API: "main\n", "gen/both": f"{LINES}end\n"})
    repo.commit()


def script(repo, claude, body):
    repo.write({"run.sh": body})
    return claude.bash("sh run.sh").text


def test_a_stash_and_a_switch_inside_a_script_are_not_blamed(repo, claude):
    repo.write({API: "mine\n"})
    assert script(repo, claude, "git stash -q") == ""
    assert script(repo, claude, "git checkout -q other") == ""


def test_a_commit_on_a_side_branch_is_found(repo, claude):
    body = f"git checkout -qb side; {PATCH}; git commit -qam more; git checkout -q main"
    assert f"Modifying {API} breaks" in script(repo, claude, body)


@pytest.mark.parametrize(
    ("start", "call_off"),
    [
        ("git merge other", "git merge --abort"),
        ("git merge --squash other", "git reset --merge"),
        ("git cherry-pick other", "git cherry-pick --abort"),
        ("git rebase other", "git rebase --abort"),
        ("git rebase other", "git rebase --skip"),
        ("git revert other", "git revert --abort"),
        ("git format-patch -1 --stdout other | git am -3", "git am --abort"),
        ("echo mine >> gen/theirs; git rebase --autostash other", "git rebase --abort"),
        (f"{PATCH}; git stash; git checkout other; git stash pop", "git reset --merge"),
    ],
)
def test_calling_off_an_operation_loses_nothing(repo, claude, start, call_off):
    assert repo.call("sh", "-c", start).returncode, "it did not stop"
    assert claude.bash(call_off).text == "" and claude.ran.returncode == 0


def test_a_conflict_that_was_resolved_by_hand_is_kept(repo, claude):
    repo.call("sh", "-c", f"git merge other; sleep 0.05; echo resolved > {API}")
    text = claude.bash("git merge --abort").text
    assert text.count("uncommitted content") == 1 and API in text and "breaks rule" not in text


def test_a_commands_own_commits_are_told_from_those_that_it_moved_to(repo):
    tree = WorkTrees(fresh_cache).at(str(repo.root))
    before = Status(tree)
    state = {"root": tree.root, "head": before.head, "reflog_end": before.refs.reflog_end(), "stashes": []}
    first = repo.commit()
    repo.git("checkout", "-q", "other")
    assert [first, repo.commit()] == GitMoves({"commands": []}, state, Status(tree)).own_commits
