"""Counts the characters that hooks push to Claude Code during one small task in pydantic-ai.

    python -m tests.benchmarks.one_task CHECKOUT [FOLDER]

CHECKOUT is a clone of github.com/pydantic/pydantic-ai at 4fda389. It is copied, set up and imported under a
scratch home. FOLDER holds the `pathrule` to measure, by default this one. No call is really made.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

PACKAGE = "pydantic_ai_slim/pydantic_ai"
MODEL, TESTS, DOCS = f"{PACKAGE}/models/groq.py", "tests/models/test_groq.py", "docs/models/groq.md"
PROMPT = "Add a groq_service_tier setting to the Groq model, with a test and a line in the docs."
CALLS = [
    ("Bash", f"rg -n groq_reasoning_format {PACKAGE}"),
    ("Read", MODEL),
    ("Read", f"{PACKAGE}/providers/groq.py"),
    ("Read", f"{PACKAGE}/settings.py"),
    ("Edit", MODEL),
    ("Bash", "rg -n reasoning_format tests/models"),
    ("Read", TESTS),
    ("Edit", TESTS),
    ("Bash", f"uv run pytest {TESTS} -k service_tier"),
    ("Bash", f"uv run pytest {TESTS} 2>&1 | tail -5"),
    ("Read", DOCS),
    ("Edit", DOCS),
    ("Bash", "ls .github/workflows"),
    ("Bash", "git status --short"),
]


def events(root):
    yield "start", {"hook_event_name": "SessionStart", "source": "startup"}
    yield "prompt", {"hook_event_name": "UserPromptSubmit", "prompt": PROMPT}
    for tool, target in CALLS:
        given = {"command": target} if tool == "Bash" else {"file_path": str(root / target)}
        if tool == "Edit":
            line = (root / target).read_text("utf-8").partition("\n")[0]
            given |= {"old_string": line, "new_string": f"{line}\n"}
        yield f"{tool} {target}", {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}
        yield "", {"hook_event_name": "PostToolBatch", "tool_calls": []}


def main(checkout, programs=None):
    with tempfile.TemporaryDirectory() as scratch:
        root, home = Path(scratch, "repo"), Path(scratch, "home")
        shutil.copytree(checkout, root, symlinks=True, ignore=shutil.ignore_patterns("cassettes"))
        home.mkdir()
        path = os.pathsep.join([programs or sysconfig.get_path("scripts"), os.defpath])
        options = {"cwd": root, "env": {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8"}, "text": True}
        for arguments in (["init", "--client", "claude"], ["import"]):
            subprocess.check_output(["pathrule", *arguments], stdin=subprocess.DEVNULL, **options)
        total = 0
        for label, fields in events(root):
            payload = json.dumps({"session_id": "task", "cwd": str(root), **fields})
            reply = subprocess.check_output(["pathrule-hook", "claude"], input=payload, **options)
            answer = json.loads(reply or "{}").get("hookSpecificOutput", {})
            size = len(answer.get("additionalContext", "") + answer.get("permissionDecisionReason", ""))
            total += size
            if label:
                print(f"{size:7,}  {label}")
        print(f"{total:7,}  in all")


if __name__ == "__main__":
    main(*sys.argv[1:])
