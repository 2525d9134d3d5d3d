"""Scores `reports_failure` on the runs in published sessions whose exit status is known. It runs none.

Usage: python -m tests.benchmarks.failures [--tuning] CLONE...

Each clone has its sessions on the branch `entire/checkpoints/v1`. A checksum of a call's id puts it in the
tuning half or the held-out half.
"""

import argparse
import json
import re
import subprocess
import zlib
from collections import Counter

from rich.progress import track

from pathrule.gates.session.failures import reports_failure

TOOLS = (
    r"go (test|vet|build)|golangci-lint run|mise run (test|lint|build|check)\S*",
    r"(bun|pnpm|npm|yarn)( --filter[ =]\S+)?( run)? (test|lint|build|typecheck|verify|check)\S*",
    r"((npx|bunx|pnpm exec) )?(tsc|vitest|jest|eslint|biome check|turbo run)",
    r"cargo (test|check|build|clippy)|pytest",
)
BARE_RUN = re.compile(rf"(cd \S+ && )?(\w+=\S+ )*({'|'.join(TOOLS)})\b[^|;&\n]*$")
CALL_ID = re.compile(rb'"(?:tool_use_id|call_id)":"([^"]+)"')
NO_OUTPUT = ("Command running in back", "Command was manually", "<persisted")


def git(clone, *words):
    return subprocess.run(["git", "-C", clone, *words], capture_output=True).stdout


def runs(transcript):
    """Each run's call id, whether it failed, and its output without the client's line about its status."""
    waiting = set()
    for line in transcript.split(b"\n"):
        is_call = b'"name":"Bash"' in line or b'"exec_command"' in line
        if is_call or ((named := CALL_ID.search(line)) and named[1].decode() in waiting):
            try:
                for block in _blocks(json.loads(line)):
                    call_id = block.get("call_id") or block.get("tool_use_id") or block.get("id")
                    if BARE_RUN.match(_command(block).replace(" 2>&1", "").strip()):
                        waiting.add(call_id)
                    elif call_id in waiting and (outcome := _outcome(block)):
                        yield call_id, outcome
            except (ValueError, LookupError, TypeError, AttributeError):
                continue


def _blocks(line):
    line = line["data"]["message"] if line["type"] == "progress" else line
    return [line["payload"]] if "payload" in line else line["message"]["content"]


def _command(block):
    if block["type"] == "function_call":
        return json.loads(block["arguments"])["cmd"]
    given = block.get("input", {})
    return "" if given.get("run_in_background") else given.get("command", "")


def _outcome(block):
    if block["type"] == "function_call_output":
        head, _, output = block["output"].partition("Output:\n")
        status = re.search(r"Process exited with code (\d+)", head)
        return status and (status[1] != "0", output)
    content = block["content"]
    text = content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
    if block.get("is_error"):
        return text.startswith("Exit code ") and (True, text.partition("\n")[2])
    return not text.startswith(NO_OUTPUT) and (False, text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    found = {}
    for clone in options.clones:
        listing = git(clone, "ls-tree", "-r", "entire/checkpoints/v1").decode().splitlines()
        blobs = sorted({line.split()[2] for line in listing if line.endswith("full.jsonl")})
        for blob in track(blobs, clone, transient=True):
            found.update(runs(git(clone, "cat-file", "blob", blob)))
    half = (run for call_id, run in found.items() if zlib.crc32(call_id.encode()) % 2 != options.tuning)
    counts = Counter((failed, reports_failure(output) == failed) for failed, output in half)
    for failed, name in ((False, "Passed"), (True, "Failed")):
        print(f"{name}: right on {counts[failed, True]} of {counts[failed, True] + counts[failed, False]}")


if __name__ == "__main__":
    main()
