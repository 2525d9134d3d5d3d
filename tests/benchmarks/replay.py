"""Times `pathrule replay` against `git log -p`, and shows its memory as the history grows.

    python -m tests.benchmarks.replay REPOSITORY [COMMITS]...

It works in a scratch clone. Times are CPU seconds, of the command and all that it starts.
Memory is the peak of pathrule's own process, on Linux.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.records import CONFIG
from tests.support.repo import Repo

CODE = ["*.{py,rs,ts,go}"]
RULES = {
    "todo": ({"forbid_text": r"\b(TODO|FIXME)\b"}, ["."]),
    "debugging": ({"forbid_text": r"\b(print|dbg!|console\.log)\("}, CODE),
    "size": ({"max_lines": 600}, CODE),
    "names": ({"require_name": "^[^ ]+$"}, ["."]),
    "locks": ({"protect": ["modify"]}, ["*.lock"]),
    "documented": ({"require_change": "*.md"}, CODE),
    "subject": ({"forbid_message": r"\A.{73}"}, ["."]),
}
REPLAY = """
import resource, sys
from pathrule.cli.app import run
assert run(["replay", "--json", "--commits", sys.argv[1]]) == 0
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr)
"""


def measured(repo, *command):
    """The CPU seconds of a command, and what it printed to stderr."""
    before = sum(os.times()[2:4])
    done = subprocess.run(
        command, cwd=repo.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
    )
    return sum(os.times()[2:4]) - before, done.stderr


def main(source, *lengths):
    with tempfile.TemporaryDirectory() as scratch:
        repo = Repo(Path(scratch, "clone"))
        subprocess.run(["git", "clone", "-q", "--shared", source, repo.root], check=True)
        os.environ["HOME"] = scratch
        repo.write(CONFIG)
        for name, (check, paths) in RULES.items():
            repo.record("rule", name, paths=paths, checks=[check])
        lengths = lengths or ("300", "1000")
        logs = [measured(repo, "git", "log", "-p", "--first-parent", f"-{each}")[0] for each in lengths]
        print("| Commits | `git log -p` | `replay` | Ratio | Memory |\n|---|---|---|---|---|")
        for length, log in zip(lengths, logs, strict=True):
            seconds, memory = measured(repo, sys.executable, "-c", REPLAY, length)
            times = f"{log:.2f} s | {seconds:.2f} s | {seconds / log:.1f}"
            print(f"| {length} | {times} | {int(memory) // 1024} MB |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
