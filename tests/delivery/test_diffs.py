import json

import pytest

from tests.clients.players import CONTRACTS, Player
from tests.support.claude import Claude


@pytest.fixture
def branch(repo):
    """A branch that changes, adds, deletes and renames files, each in a folder with a record."""
    for name in ("shop", "my docs", "文档", "gone", "from", "to", "art", "other"):
        repo.record("memory", name.replace(" ", "-"), f"ZQ{name}Q", paths=[name])
    repo.write({"shop/cart.py": "1\n", "gone/a": "old\n", "from/a": "same\n", "other/a": "x\n"})
    repo.commit()
    repo.git("rm", "-q", "gone/a", "from/a")
    repo.write({"shop/cart.py": "2\n", "my docs/a b.md": "x y\n", "文档/说明.md": "z\n", "to/a": "same\n"})
    repo.write({"art/a.png": b"\0\1"})
    repo.commit()


def told(repo, command, cwd=""):
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    result = {"stdout": repo.run("bash", "-c", command, cwd=cwd), "stderr": ""}
    context = Claude(repo, cwd=str(repo.root / cwd)).hook("PostToolUse", tool_response=result, **call).context
    return {line[2:-1] for line in context.splitlines() if line.startswith("ZQ")}


@pytest.mark.usefixtures("branch")
@pytest.mark.parametrize(
    ("command", "cwd"),
    [
        *((f"git {words}", "") for words in ("diff HEAD~", "show", "log -p -1 --graph", "show --color")),
        *((f"git -c {setting} show", "") for setting in ("diff.noprefix", "core.quotePath=false")),
        ("git -c diff.mnemonicPrefix diff HEAD~", "other"),
        ("git format-patch -1 --stdout | cat", ""),
        ("git -C repo show", ".."),
    ],
)
def test_a_diff_brings_the_records_of_its_files(repo, command, cwd):
    command = command.replace("-C repo", f"-C '{repo.root}'")
    assert told(repo, command, cwd) == {"shop", "my docs", "文档", "gone", "from", "to", "art"}


@pytest.mark.usefixtures("branch")
def test_only_what_was_shown_counts(repo):
    assert told(repo, "git show --stat") == set()
    assert told(repo, "git show --relative", "shop") == {"shop"}
    assert told(repo, "git show | grep '^[-+]' | grep -B1 -A2 '+++ b/shop'") == {"shop"}
    assert told(repo, "printf -- '--- shop\\n+++ other\\n'") == set()


DIFF = "diff --git a/shop/cart.py b/shop/cart.py\n--- a/shop/cart.py\n+++ b/shop/cart.py\n"


@pytest.mark.parametrize(
    ("client", "result"),
    [
        ("claude", {"error": f"Exit code 1\n{DIFF}"}),
        ("codex", {"tool_response": DIFF}),
        ("gemini", {"tool_response": {"llmContent": f"<untrusted_context>\nOutput: {DIFF}"}}),
        ("copilot", {"tool_result": {"text_result_for_llm": DIFF}}),
        ("cursor", {"tool_output": json.dumps({"output": DIFF, "exitCode": 0})}),
    ],
)
def test_each_clients_output_is_read(repo, monkeypatch, client, result):
    repo.record("memory", "cents", "ZQCENTS", paths=["shop"])
    player = Player(CONTRACTS[client], repo, monkeypatch)
    payload = {**player.payload("shell", text="gh pr diff 7"), **player.payloads["after"]}
    payload = {key: value for key, value in payload.items() if key != "tool_response"}
    assert "ZQCENTS" in player.send(payload | result).context
