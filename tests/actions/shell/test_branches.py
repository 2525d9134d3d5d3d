"""Compares the destinations of a push with those that real git reports."""

import pytest

from pathrule.actions.calls import ToolCall, plan_call
from pathrule.actions.shell.branches import branches_of

PUSHES = """
    git push
    git push origin
    git push origin topic
    git push origin +topic
    git push origin HEAD
    git push -u origin @
    git push origin HEAD:main
    git push origin HEAD~0:refs/heads/new other
    git push origin +other:heads/main
    git push origin refs/heads/main
    git push origin :other
    git push --delete origin other
    git push origin -d v1
    git push origin v2
    git push origin tag v2 main
    git push origin v2:v3
    git push origin HEAD:refs/for/main
    git push --tags
    git push --all
    git push origin :
    git push origin 'refs/heads/*:refs/heads/ada/*' ^refs/heads/ada/main
    git push -o main origin other
    git -c push.default=current push
    git checkout -q main && git push
    git checkout -qb fresh origin/other && git push
    git checkout -qb fresh --no-track origin/other && git push origin fresh
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "setting",
    [
        "push.default simple",
        "push.default current",
        "push.default upstream",
        "push.default matching",
        "remote.origin.push refs/heads/topic:refs/heads/review",
    ],
)
def test_destinations_are_those_of_git(repo, tmp_path, setting):
    repo.commit()
    setup = f"""
        git init -q --bare {tmp_path}/remote; git remote add origin {tmp_path}/remote
        git branch other; git tag v1; git push -qu origin main other v1; git tag v2
        git checkout -qb topic origin/main; git config {setting}
    """
    repo.run("sh", "-ec", setup)
    compared = 0
    for line in PUSHES.strip().splitlines():
        plan = plan_call(ToolCall("", "", command=line), str(repo.root))
        push = [action for action in plan.actions if action.operation == "run"][-1]
        ours = branches_of(push.commands[0], push, plan)
        undo = "git checkout -q topic; git branch -qD fresh"
        done = repo.call("sh", "-c", f"{line} --dry-run --porcelain && echo worked; {undo}")
        if "worked" in done.stdout:
            refs = [row.split("\t")[1].partition(":")[2] for row in done.stdout.splitlines() if "\t" in row]
            assert sorted(ours) == sorted(ref[11:] for ref in refs if ref.startswith("refs/heads/")), line
            compared += 1
    assert compared > 20
