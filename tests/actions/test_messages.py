"""What is read of the messages on a command line."""

import pytest

from pathrule.actions.calls import ToolCall, plan_call
from pathrule.actions.messages import messages_of
from pathrule.base.text import UNKNOWN


def read(repo, line):
    plan = plan_call(ToolCall("", "", command=line), str(repo.root))
    found = [messages_of(action, plan) for action in plan.actions if action.operation == "run"]
    return {place: text.replace(UNKNOWN, "?") for each in found for place, text in each.items()}


def test_a_commit_message_is_read_as_git_stores_it(repo):
    repo.write({"m.txt": "Fix  \r\n\r\n\r\n# kept\r\nRefs: 1\r\n", "web/m.txt": "Inner\n"})
    for line in (
        "git commit -m One -m 'Two\n\n\nThree  ' --message=Four --message Five",
        "git commit -amJoined",
        "git commit -m '-dash' -m ''",
        "git commit -F m.txt",
        "git commit --file=m.txt --cleanup=strip",
        "git -C web commit -F m.txt",
        "git commit -F - <<'E'\nFix $x\n\nBody\nE",
        "git commit -F - < m.txt",
        "printf 'A\\n\\nB\\n' | git commit -F-",
        'git commit -m "$(cat <<\'E\'\nIt\'s "done" (really)\n\n`x`\nE\n)"',
        "echo New > n.txt && git commit -F n.txt",
        'm=Var; git commit -m "$m: $(cat web/m.txt)"',
        "git commit -m 'fix: a' --trailer 'Refs=2' --trailer 'Acked-by:  A'",
        "git commit -sm Fix -m 'Refs: 1' --trailer 'Acked-by: A'",
    ):
        ours = read(repo, line)
        repo.run("bash", "-c", line.replace(" commit ", " commit --allow-empty "))
        assert ours == {"commit": repo.git("log", "-1", "--format=%B").strip()}, line


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ('git commit -m "Fix $TICKET"', {"commit": "Fix ?"}),
        ("git commit --amend --no-edit --trailer A=b", {"commit": "?\n\nA: b"}),
        ("git commit --squash HEAD -m More", {"commit": "squash! ?\n\nMore"}),
        ("git commit -F missing.txt", {"commit": "?"}),
        ("./write-message && git commit -F m.txt", {"commit": "?"}),
        ("./describe | git commit -F -", {"commit": "?"}),
        ("make && echo New > m.txt && git commit -F m.txt", {"commit": "New"}),
        ("git merge --no-ff topic -F m.txt", {"commit": "Old"}),
        ("git commit --dry-run -m A; git tag -m B v1; git stash -m C; git revert -m 1 HEAD", {}),
        ("git log --grep commit -m; echo git commit -m A; git commit --help", {}),
        (
            "git commit -m A && gh pr create -dt T -F m.txt",
            {"commit": "A", "pr_title": "T", "pr_body": "Old"},
        ),
        ("gh -R a/b pr new --title=T --body ''", {"pr_title": "T", "pr_body": ""}),
        ("gh pr create --fill -t T", {"pr_title": "T", "pr_body": "?"}),
        ("gh pr edit 3 --body-file - <<< B", {"pr_body": "B"}),
        ("gh pr edit 3 --add-label x; gh pr create --dry-run -t T; gh issue create -t T -b B", {}),
        ("gh pr review 3 -c -b C", {"comment": "C"}),
        ("gh issue close 3 -c C", {"comment": "C"}),
        ("gh pr merge 3 -s -t T -b B", {"commit": "T\n\nB"}),
        ("gh pr merge 3 --squash; gh api repos/a/b/pulls/3/comments --jq .body", {}),
        ("gh api repos/a/b/pulls/3/comments/4/replies -X POST -f body=a=b", {"comment": "a=b"}),
        ("gh api -X PATCH repos/a/b/pulls/3 -f title=T -F body=@m.txt", {"pr_title": "T", "pr_body": "?"}),
        ("glab mr create -b main -t T -d B", {"pr_title": "T", "pr_body": "B"}),
        ("glab mr update 3 --description -", {"pr_body": "?"}),
        ("glab mr note 3 -m C", {"comment": "C"}),
    ],
)
def test_each_place_is_read_and_nothing_is_guessed(repo, line, wanted):
    repo.write({"m.txt": "Old\n"})
    assert read(repo, line) == wanted
