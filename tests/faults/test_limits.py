"""Past each limit comes a clear refusal, within a memory cap, and the other rules still hold."""

import json
import sys

import httpx
import pytest

from pathrule.hook.process import MOST_INPUT_BYTES
from tests.support import mcp
from tests.support.repo import PROTECT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
CAP_KB = 400_000
ALIASES = "".join(f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(30))


def capped_hook(repo, payload):
    script = f"ulimit -v {CAP_KB}; exec pathrule-hook claude"
    return json.loads(repo.run("sh", "-c", script, stdin=payload))


def write_call(repo, **arguments):
    call = {"hook_event_name": "PreToolUse", "tool_name": "Write", "session_id": "s", "cwd": str(repo.root)}
    return json.dumps({**call, "tool_input": {"file_path": "gen/a", **arguments}})


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("title: " + "x" * 2_000_000, "limit of 1,048,576 bytes"),
        ("tags: " + "[" * 50_000 + "]" * 50_000, "20"),
        (f"k0: &k0 [a]\n{ALIASES}tags: *k30", "50,000"),
        (f"paths: ['{'{a,b}' * 60}']", "1000 patterns"),
    ],
    ids=["size", "nesting", "aliases", "braces"],
)
def test_a_record_past_a_limit(repo, header, cause):
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.write({".pathrule/memories/big.md": f"---\n{header}\n---\nText\n"})
    answer = capped_hook(repo, write_call(repo))
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "big.md" in answer["systemMessage"] and cause in answer["systemMessage"]


def test_hook_input_is_judged_up_to_its_limit_and_refused_past_it(repo):
    repo.record("rule", "text", enforcement="strict", checks=[{"forbid_text": "TO+DO"}])
    answer = capped_hook(repo, write_call(repo, content="some text\n" * 1_000_000 + "TODO"))
    assert "gen/a:1000001 breaks rule text" in answer["hookSpecificOutput"]["permissionDecisionReason"]
    assert (
        "over 64 MB" in capped_hook(repo, write_call(repo, content="x" * MOST_INPUT_BYTES))["systemMessage"]
    )


def test_an_http_body_larger_than_the_servers_memory_is_refused(repo):
    """It comes in chunks, so no header gives its length away."""
    repo.record("memory", "note")
    capped = ("sh", "-c", f'ulimit -v {CAP_KB}; MALLOC_ARENA_MAX=1 exec "$@"', "sh")
    headers = {"Authorization": f"Bearer {mcp.TOKEN}", "Content-Type": "application/json"}
    with mcp.http_server(repo, launcher=capped) as url:
        body = (b" " * 2**20 for _ in range(CAP_KB // 1000))
        answer = httpx.post(url, content=body, headers=headers, trust_env=False, timeout=60)
        assert answer.status_code == 413
