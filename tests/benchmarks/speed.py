"""Times whole processes, as multiples of `python -I -S -c pass`, in scratch repositories.

Usage: python -m tests.benchmarks.speed [--peer PATH_TO_CC_SAFETY_NET] [RECORDS...]

Run it with the interpreter that pathrule is installed in. Each timed call is paired with a run of the
bare interpreter and starts a new session, so it really delivers. The median ratio is printed.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from functools import partial
from itertools import product
from pathlib import Path

from tests.support.repo import Repo

ROUNDS = 31
WORDS = ["".join(sounds) for sounds in product(("ba", "ke", "mo", "su", "ti", "ra", "lo", "ni"), repeat=4)]
WEIGHTS = [1 / (rank + 10) for rank in range(len(WORDS))]
FILE = "pkg0/mod0/a.py"
# A child's peak memory starts at its parent's, so a small process stands between.
PEAK_MEMORY = """
import os, sys
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)
print(os.wait4(child, 0)[2].ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), file=sys.stderr)
"""


class Bench:
    def __init__(self, folder, count):
        self.repo = Repo.make(folder / "repo")
        (folder / "home").mkdir()
        self.repo.env |= {"HOME": str(folder / "home")}
        self.repo.env |= {f"XDG_{kind}_HOME": "" for kind in ("CONFIG", "DATA", "STATE")}
        self.repo.env["XDG_CACHE_HOME"] = str(folder / "home/.cache")
        self.repo.git("config", "user.name", "Benchmark")
        self.repo.git("config", "user.email", "benchmark@example.invalid")
        self.repo.git("config", "gc.auto", "0")
        self.repo.run("pathrule", "init", "--client", "claude")
        self._populate(count)
        settings = json.loads(self.repo.read(".claude/settings.json"))
        self.hook = ["sh", "-c", settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]]

    def _populate(self, count):
        """Five records a folder. One in five is a strict rule with a text check."""
        rng = random.Random(1)
        for n in range(count):
            body = " ".join(rng.choices(WORDS, WEIGHTS, k=60))
            fields = {"title": f"{body[:35]} {n}", "paths": [f"pkg{n // 100}/mod{n // 5}"]}
            if n % 5 == 0:
                fields |= {"enforcement": "strict", "checks": [{"forbid_text": rf"legacy{n}\w*\("}]}
            self.repo.record("memory" if n % 5 else "rule", f"record-{n}", body, **fields)
        self.repo.record("rule", "pnpm", enforcement="strict", checks=[{"forbid_command": "npm install"}])
        self.repo.write({FILE: "x = 1\n"})
        self.repo.commit()

    def payload(self, event, session=None, **fields):
        common = {"session_id": session or str(uuid.uuid4()), "cwd": str(self.repo.root), "tool_use_id": "t"}
        return json.dumps({**common, "hook_event_name": event, **fields})

    def tool(self, name, event="PreToolUse", session=None, **arguments):
        return self.payload(event, session, tool_name=name, tool_input=arguments)

    def seconds(self, argv, stdin=""):
        began = time.perf_counter()
        self.repo.run(*argv, stdin=stdin)
        return time.perf_counter() - began

    def bare(self):
        return self.seconds([sys.executable, "-I", "-S", "-c", "pass"])

    def ratio(self, make_input, argv=None, rounds=ROUNDS):
        """`make_input` also sets the scene, and is not timed."""
        inputs = (make_input() for _ in range(rounds))
        return statistics.median(self.seconds(argv or self.hook, stdin) / self.bare() for stdin in inputs)

    def peak_megabytes(self, argv, stdin=""):
        done = self.repo.call(sys.executable, "-I", "-S", "-c", PEAK_MEMORY, *argv, stdin=stdin)
        return float(done.stderr.split()[-1])

    def read(self):
        return self.tool("Read", file_path=FILE)

    def script(self, event="PreToolUse", session=None):
        return self.tool("Bash", event, session, command="cd pkg0 && pytest -q mod0 2>&1 | tail -5")

    def after_script(self):
        session = str(uuid.uuid4())
        self.repo.run(*self.hook, stdin=self.script(session=session))
        return self.script("PostToolUse", session)

    def prompt(self, paste=""):
        return self.payload("UserPromptSubmit", prompt=" ".join(WORDS[40:1240:100]) + paste)

    def without_a_cache(self):
        shutil.rmtree(self.repo.env["XDG_CACHE_HOME"], ignore_errors=True)
        return ""

    def first_hook(self):
        """A hook finds no cache, and must deny a write all the same. Returns when all is indexed."""
        self.without_a_cache()
        write = self.tool("Write", file_path=FILE, content="legacy0()")
        began = time.perf_counter()
        assert "breaks rule record-0" in self.repo.run(*self.hook, stdin=write)
        seconds = time.perf_counter() - began
        while "being indexed" in self.repo.run(*self.hook, stdin=self.read()):
            time.sleep(3)
        return seconds / statistics.median(self.bare() for _ in range(ROUNDS))

    def after_a_change(self):
        self.repo.record("memory", "record-1", uuid.uuid4().hex, paths=["pkg0/mod0"])
        time.sleep(0.05)
        return self.read()

    def syntax_check(self):
        """What a syntax rule adds to an edit of 1,000 lines. An old match has both versions parsed."""
        code = "".join(
            f"def f{n}(a, b):\n    c = g(a, {n}) + b.x[0]\n    return [c, 'x']\n\n" for n in range(250)
        )
        self.repo.record("rule", "syntax", paths=["with"], checks=[{"forbid_syntax": "print($$$)"}])
        self.repo.write({f"{folder}/a.py": f"print(1)\n{code}" for folder in ("with", "without")})
        ruled, free = (
            self.ratio(partial(self.tool, "Edit", file_path=file, old_string="f0(", new_string="g0("))
            for file in ("with/a.py", "without/a.py")
        )
        return ruled - free

    def warm_server(self, tool, **arguments):
        options = {"cwd": self.repo.root, "env": self.repo.env, "text": True, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            ["pathrule", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
        ) as server:

            def request(method, **params):
                began, name = time.perf_counter(), uuid.uuid4().hex
                message = {"jsonrpc": "2.0", "id": name, "method": method, "params": params}
                print(json.dumps(message), file=server.stdin, flush=True)
                while (reply := json.loads(server.stdout.readline())).get("id") != name:
                    pass
                assert not reply["result"].get("isError"), reply
                return time.perf_counter() - began

            client = {"name": "benchmark", "version": "1"}
            request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
            print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.stdin, flush=True)
            calls = (
                request("tools/call", name=tool, arguments=arguments) / self.bare() for _ in range(ROUNDS)
            )
            return statistics.median(calls)


def measure(bench, peer):
    build = ["pathrule", "context", FILE]
    build_memory = bench.peak_megabytes(build, bench.without_a_cache())
    assert "record-1" in bench.repo.run(*bench.hook, stdin=bench.read()), "nothing was delivered"
    grep = lambda: bench.tool("Bash", command="grep -rn x pkg0/mod0 | head")  # noqa: E731
    log = "".join(f"\n12:00:{n % 60:02} ERROR worker.py:{n} {WORDS[n % 999]} failed" for n in range(22_000))
    return {
        "Read": bench.ratio(bench.read),
        "Edit": bench.ratio(lambda: bench.tool("Edit", file_path=FILE, old_string="1", new_string="2")),
        "Read-only shell command": bench.ratio(grep),
        **({"The same in cc-safety-net": bench.ratio(grep, [*peer, "hook", "--coding-cli"])} if peer else {}),
        "Before a script": bench.ratio(bench.script),
        "After a script": bench.ratio(bench.after_script),
        "End of a turn": bench.ratio(lambda: bench.payload("Stop", stop_hook_active=False)),
        "Prompt": bench.ratio(bench.prompt),
        "Prompt with a 1 MB log": bench.ratio(lambda: bench.prompt(log)),
        "First hook after one record changed": bench.ratio(bench.after_a_change, rounds=7),
        "First build, by `pathrule context`": bench.ratio(bench.without_a_cache, build, rounds=3),
        "First hook without a cache": bench.first_hook(),
        "Warm MCP search": bench.warm_server("search_records", query=" ".join(WORDS[40:340:100])),
        "Warm MCP read": bench.warm_server("read_records", ids=["record-2"]),
        "`pathrule --help`": bench.ratio(str, ["pathrule", "--help"], rounds=11),
        "Added by a syntax check of 1,000 lines": bench.syntax_check(),
        "Peak MB: a prompt's hook": bench.peak_megabytes(bench.hook, bench.prompt()),
        "Peak MB: a hook that rebuilds": bench.peak_megabytes(bench.hook, bench.after_a_change()),
        "Peak MB: first build": build_memory,
        "The bare interpreter, in ms": 1000 * statistics.median(bench.bare() for _ in range(ROUNDS)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=int, nargs="*", default=[10, 1000, 10_000])
    parser.add_argument("--peer", type=lambda path: [str(Path(path).resolve())])
    options = parser.parse_args()
    columns = []
    for count in options.records:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(measure(Bench(Path(folder).resolve(), count), options.peer))
    print_table("Records", options.records, columns)


def print_table(heading, counts, columns):
    print(f"| {heading} |", " | ".join(f"{count:,}" for count in counts), "|")
    print("|---|" + "--:|" * len(columns))
    for row in columns[0]:
        print(f"| {row} |", " | ".join(f"{column[row]:.{column[row] < 20:d}f}" for column in columns), "|")


if __name__ == "__main__":
    main()
