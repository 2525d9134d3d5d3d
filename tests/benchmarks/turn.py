"""Times the hooks of a whole turn, as multiples of `python -I -S -c pass`, in trees of several sizes.

Usage: python -m tests.benchmarks.turn [--cc-safety-net PATH] [--rulewarden PATH] [FILES...]

Run it with the interpreter that pathrule is installed in. The turn has the mean mix of published
transcripts. Each tool runs as the handlers that it registers for Claude Code, and the median is printed.
"""

import argparse
import json
import re
import statistics
import tempfile
import time
import uuid
from pathlib import Path

from tests.benchmarks.speed import Bench, print_table

ROUNDS = 7
PACKS = ("secrets", "git-safety", "lock-files", "migrations", "vendored")
COMMANDS = ("git log --oneline -5", "sed -n 1,20p pkg0/m0/f1.ts", "npm test 2>&1 | tail", "npx tsc --noEmit")
SEARCH, REMOVAL = "find pkg0 -name '*.ts' | xargs grep -l total", "rm -rf node_modules"
STATUS = ["git", "status", "-s"]
BATCHES = 10


def furnish(repo, count):
    """`count` tracked files and as many ignored ones, five packs, a rule for `**/*.pem` and 200 memories."""
    repo.write({f"pkg{n // 1000}/m{n // 50}/f{n}.ts": "export const v = 1\n" * 30 for n in range(count)})
    repo.write({f"node_modules/p{n // 50}/f{n}.js": "" for n in range(count)})
    repo.write({".git/info/exclude": "node_modules/\n"})
    for name in PACKS:
        repo.run("pathrule", "pack", "add", name, "--yes")
    protect = [{"protect": ["read", "modify", "delete"]}]
    repo.record("rule", "keys", paths=["**/*.pem"], enforcement="strict", checks=protect)
    for n in range(200):
        repo.record("memory", f"note-{n}", f"Fact {n} of this module. " * 10, paths=[f"pkg{n // 20}/m{n}"])
    repo.commit()


def shell_call(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}}


def turn_events(root):
    files = [{"file_path": str(root / f"pkg0/m{n}/f{n * 50}.ts")} for n in range(4)]
    edit = {"old_string": "v = 1", "new_string": "v = 2", "replace_all": True}
    calls = [
        ("Glob", {"pattern": "pkg0/m0/*.ts"}),
        ("Grep", {"pattern": "total", "path": "pkg0/m1"}),
        *(("Read", file) for file in files),
        *(("Edit", file | edit) for file in files[:2]),
        *(("Bash", {"command": command}) for command in COMMANDS),
        ("WebSearch", {"query": "rounding"}),
        ("ToolSearch", {"query": "issues"}),
    ]
    yield "UserPromptSubmit", {"prompt": "the invoice total is off by a cent, please fix it"}
    for tool, given in calls:
        yield "PreToolUse", {"tool_name": tool, "tool_input": given}
        yield "PostToolUse", {"tool_name": tool, "tool_input": given, "tool_response": {"stdout": ""}}
    yield from [("PostToolBatch", {"tool_calls": []})] * BATCHES
    yield "Stop", {"stop_hook_active": False, "last_assistant_message": "Done."}


class Tool:
    """One tool's handlers, as `hooks` in Claude Code's settings."""

    def __init__(self, bench, hooks):
        self.bench, self.hooks = bench, hooks

    def runs(self, events):
        """The command line and payload of each process that these events of a new session start."""
        session = str(uuid.uuid4())
        return [
            (["sh", "-c", handler["command"]], self.bench.payload(event, session, **fields))
            for event, fields in events
            for group in self.hooks.get(event, [])
            if group.get("matcher", "*") in ("", "*")
            or re.fullmatch(group["matcher"], fields.get("tool_name", ""))
            for handler in group["hooks"]
        ]

    def ratio(self, events, statuses=0):
        """The events' time, less that of so many `git status`. Those are timed in the same round."""

        def once():
            pairs = [(self.bench.seconds(*run), self.bench.bare()) for run in self.runs(events)]
            of_git = sum(self.bench.seconds(STATUS) for _ in range(statuses))
            return (sum(spent for spent, _ in pairs) - of_git) / statistics.median(bare for _, bare in pairs)

        return statistics.median(once() for _ in range(ROUNDS))

    def peak_megabytes(self, events):
        return max(self.bench.peak_megabytes(*run) for run in self.runs(events))


def with_command(hooks, command):
    return {
        event: [{**group, "hooks": [{"command": command}]} for group in groups]
        for event, groups in hooks.items()
    }


def set_up_rulewarden(repo, program):
    """Give it its starter packs, and return the handlers that it would register."""
    repo.run(str(program), "init", "--no-git-hooks")
    repo.run(str(program), "lock", "--ci")
    repo.commit()
    changing = [{"matcher": "Bash|Edit|Write|NotebookEdit|MultiEdit"}]
    events = {"PreToolUse": changing, "PostToolUse": changing, "Stop": [{}]}
    return with_command(events, f"{program} hook claude-code")


def tools(bench, options):
    settings = bench.repo.root / ".claude/settings.json"
    ours = json.loads(settings.read_text("utf-8"))["hooks"]
    found = {"pathrule": ours, "`/bin/true` for each of its handlers": with_command(ours, "/bin/true")}
    if program := options.cc_safety_net:
        found["cc-safety-net"] = with_command({"PreToolUse": [{}]}, f"{program} hook --coding-cli")
    if options.rulewarden:
        found["rulewarden"] = set_up_rulewarden(bench.repo, options.rulewarden)
    return {name: Tool(bench, hooks) for name, hooks in found.items()}


def measure(bench, count, options):
    furnish(bench.repo, count)
    measured = tools(bench, options)
    time.sleep(1.1)  # Until then git reads each file to be sure of it.
    bench.repo.git("status")
    bench.repo.run(*bench.hook, stdin=bench.payload("SessionStart", source="startup"))
    assert "deny" in bench.repo.run(*bench.hook, stdin=bench.tool("Bash", command="git push --force"))
    turn = list(turn_events(bench.repo.root))
    rows = {"`git status` alone": bench.ratio(str, STATUS, ROUNDS)}
    rows |= {f"The turn: {name}": tool.ratio(turn) for name, tool in measured.items()}
    ours = measured["pathrule"]
    rows["The turn less four `git status`"] = ours.ratio(turn, statuses=4)
    rows["Before `find … \\| xargs grep`"] = ours.ratio([("PreToolUse", shell_call(SEARCH))])
    rows[f"Before `{REMOVAL}`, less one"] = ours.ratio([("PreToolUse", shell_call(REMOVAL))], statuses=1)
    rows |= {f"Peak MB: {name}": tool.peak_megabytes(turn) for name, tool in measured.items()}
    return rows | {"The bare interpreter, in ms": 1000 * statistics.median(bench.bare() for _ in range(31))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=int, nargs="*", default=[1000, 20_000, 100_000])
    for peer in ("--cc-safety-net", "--rulewarden"):
        parser.add_argument(peer, type=lambda path: Path(path).absolute())
    options = parser.parse_args()
    columns = []
    for count in options.files:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(measure(Bench(Path(folder).resolve(), 0), count, options))
    print_table("Files", options.files, columns)


if __name__ == "__main__":
    main()
