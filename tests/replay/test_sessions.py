import json
from itertools import count

import pytest

from pathrule.clients.transcripts import TypedPrompt, read_transcript
from tests.support.cli import pathrule
from tests.support.repo import PROTECT

THERE = "/elsewhere/shop"
NO_PRINT = {"forbid_text": r"print\("}
NPM = {"forbid_command": "npm install"}
_numbers = count()


def said(kind, content, cwd=THERE, **more):
    at = f"2020-01-01T00:00:00.{next(_numbers):06}Z"
    return {
        "type": kind,
        "sessionId": "s",
        "cwd": cwd,
        "timestamp": at,
        "message": {"content": content},
        **more,
    }


def used(tool, error="", details=None, cwd=THERE, **arguments):
    """A call of Claude Code's, and its result."""
    key = f"call{next(_numbers)}"
    result = {"type": "tool_result", "tool_use_id": key, "content": error, "is_error": bool(error)}
    return [
        said(
            "assistant",
            [{"type": "tool_use", "id": key, "name": tool, "input": arguments}],
            cwd,
            gitBranch="main",
        ),
        said("user", [result], cwd, toolUseResult=details),
    ]


def bash(command, **options):
    return used("Bash", command=command, **options)


def write(name, content="x\n", **options):
    return used("Write", file_path=f"{THERE}/{name}", content=content, **options)


def save(file, lines):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join(each if isinstance(each, str) else json.dumps(each) for each in lines), "utf-8")
    return file


@pytest.fixture
def replayed(repo, home):
    def replay(check, lines, paths=(".",)):
        repo.record("rule", "x", paths=paths, enforcement="strict", checks=[check])
        report = pathrule(repo.root, "replay", "--sessions", save(home / "s.jsonl", lines), "--json").json
        return {**report["rules"][0], "notices": report["notices"]}

    return replay


def test_calls_that_never_ran_are_apart_and_odd_lines_are_counted(replayed, repo):
    ran, odd = (
        bash("touch ran; npm install", error="Exit code 1"),
        ['{"type": "assis', "[1]", {"type": "new"}],
    )
    rejected = bash("npm install a", error="The user doesn't want to proceed with this tool use")
    rule = replayed(NPM, [*odd, *ran, *ran, *rejected, *bash("echo npm install"), said("assistant", [3])])
    assert (rule["calls"], rule["calls_not_run"], rule["commits"]) == (1, 1, None)
    assert [(hit["session"], hit["ran"]) for hit in rule["hits"]] == [("s", True), ("s", False)]
    assert rule["notices"] == ["skipped lines that are torn, or of an unknown type: 3."]
    assert not (repo.root / "ran").exists()


def test_an_edit_is_judged_by_the_text_of_then(replayed, repo):
    repo.write({"a.py": "x = 1\nprint(x)\n"})
    repo.commit()
    file = f"{THERE}/a.py"
    lines = [
        *used(
            "Edit",
            details={"originalFile": "x = 1\n"},
            file_path=file,
            old_string="1",
            new_string="1\nprint(x)",
        ),
        *write("a.py", "print(0)\nprint(1)\n", details={"originalFile": "print(1)\nprint(0)\n"}),
        *used("Edit", file_path=f"{THERE}/gone.py", old_string="print(a)", new_string="print(b)"),
    ]
    assert [(hit["file"], hit["line"], hit["text"]) for hit in replayed(NO_PRINT, lines)["hits"]] == [
        ("a.py", 2, "print(x)")
    ]


def test_files_are_as_in_the_commit_before_the_session(replayed, repo):
    repo.write({"db/old/1.sql": "1"})
    repo.env["GIT_COMMITTER_DATE"] = "2019-01-01T00:00:00Z"
    repo.commit()
    del repo.env["GIT_COMMITTER_DATE"]
    repo.git("mv", "db/old/1.sql", "db/2.sql")
    repo.commit()
    lines = [*write("db/2.sql"), *write("db/2.sql", "better"), *bash("rm -r db/old"), *bash("rm -rf db/old")]
    rule = replayed({"protect": ["modify", "delete"], "committed_only": True}, lines, ["db"])
    assert [hit["message"] for hit in rule["hits"]] == ["deleting db/old/1.sql"]


@pytest.mark.parametrize(
    ("cwd", "command", "stopped"),
    [
        (THERE, f"cd {THERE} && touch gen/a", 1),
        (THERE, f"touch {THERE}-other/gen/a", 0),
        (THERE, f"touch {THERE}/.claude/worktrees/fix/gen/a", 1),
        (f"{THERE}.worktrees/fix", f"touch {THERE}/gen/a", 1),
        ("/home/ada/my shop", r"touch ~/my\ shop/gen/a", 1),
        ("C:\\work\\shop", "touch /c/work/shop/gen/a", 1),
        ("C:\\work\\shop", 'touch "c:\\work\\shop\\gen\\a"', 1),
    ],
)
def test_the_sessions_root_is_taken_for_this_one(replayed, cwd, command, stopped):
    assert replayed({"protect": ["create"]}, bash(command, cwd=cwd), ["gen"])["calls"] == stopped


def test_a_session_that_began_in_a_subfolder_is_placed_by_its_edits(replayed, repo):
    repo.write({"api/gen/a.ts": "1"})
    lines = used(
        "Edit", cwd=f"{THERE}/api", file_path=f"{THERE}/api/gen/a.ts", old_string="1", new_string="2"
    )
    assert replayed({"protect": ["modify"]}, lines, ["api/gen"])["calls"] == 1


def test_a_sessions_writes_stay_in_its_scratch_folder(replayed, repo, home):
    repo.write({"keep.txt": "kept"})
    lines = [*bash(f"echo x > '{home}/out'; rm '{repo.root}/keep.txt'; rm -rf .git ."), *bash("npm install")]
    assert replayed(NPM, lines)["calls"] == 1
    assert repo.read("keep.txt") == "kept" and not (home / "out").exists()


def test_a_turn_owes_a_passing_run_unless_it_was_interrupted_or_changed_nothing(replayed, repo):
    repo.write({".gitignore": "tmp\n"})
    repo.commit()
    turns = [
        [*write("a.py", "1"), *bash("pytest", error="Exit code 1")],
        bash("ls"),
        [*write("a.py", "2"), *bash("pytest | tail"), *write("tmp/b.py")],
        [*write("a.py", "3"), said("user", "[Request interrupted by user]")],
    ]
    rule = replayed(
        {"require_run": "pytest"}, [line for turn in turns for line in (*turn, said("user", "go"))]
    )
    assert [hit["message"] for hit in rule["hits"]] == [
        "ending the turn while `pytest` has not passed since the change to a.py"
    ]


def test_a_read_counts_until_the_context_is_compacted(replayed, repo):
    repo.write({"GUIDE.md": "x"})
    lines = [
        *write("a"),
        *bash("cat GUIDE.md"),
        *write("b"),
        {"type": "system", "subtype": "compact_boundary"},
    ]
    hits = replayed({"require_read": "GUIDE.md"}, lines + write("c"))["hits"]
    assert [hit["message"] for hit in hits] == [f"changing {name} before reading GUIDE.md" for name in "ac"]


def test_what_a_transcript_cannot_show_has_no_count(replayed):
    rule = replayed({"require_change": "docs"}, write("a.py"))
    assert rule["calls"] is None and "x (require_change)" in rule["notices"][0]


def codex(cwd, *payloads):
    meta = {"type": "session_meta", "payload": {"id": "c", "cwd": cwd, "git": {"branch": "main"}}}
    return [meta, *({"type": "response_item", "payload": payload} for payload in payloads)]


def codex_call(key, name, output="", **arguments):
    return (
        {"type": "function_call", "name": name, "call_id": key, "arguments": json.dumps(arguments)},
        {"type": "function_call_output", "call_id": key, "output": output},
    )


def test_codex_tells_the_status_of_a_long_command_later(replayed):
    lines = codex(
        THERE,
        *codex_call("1", "apply_patch", input="*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch"),
        *codex_call("2", "exec_command", "Process running with session ID 7\nOutput:\n", cmd="pytest"),
        *codex_call("3", "write_stdin", "Process exited with code 1\nOutput:\n", session_id=7),
        {"type": "task_complete"},
    )
    assert "has not passed" in replayed({"require_run": "pytest"}, lines)["hits"][0]["message"]


def test_a_branch_that_was_noted_once_is_forgotten_at_a_switch(replayed):
    commands = ("git commit -m a", "git switch -c fix", "git commit -m b")
    lines = codex(THERE, *(line for each in commands for line in codex_call(each, "exec_command", cmd=each)))
    assert replayed({"forbid_command": "git commit", "branch": "main"}, lines)["calls"] == 1


def test_this_repositorys_sessions_are_found_for_each_client_and_counted_once(repo, home):
    repo.record("rule", "npm", checks=[NPM])
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    assert "no session was found" in pathrule(repo.root, "replay", "--sessions").err
    here, start = (
        str(repo.root),
        {"toolCallId": "1", "toolName": "bash", "arguments": {"command": "npm install"}},
    )
    own = bash("npm install", cwd=f"{here}/src")
    for name, lines in {
        ".claude/projects/a/s.jsonl": own,
        ".claude/projects/a/resumed.jsonl": own,
        ".claude/projects/a/s/subagents/agent-1.jsonl": bash("npm install b", cwd=here),
        ".claude/projects/b/other.jsonl": bash("npm install", cwd=f"{here}2"),
        ".codex/sessions/2026/r.jsonl": codex(here, *codex_call("1", "exec_command", cmd="npm install")),
        ".copilot/session-state/s/events.jsonl": [
            {"type": "session.start", "data": {"context": {"cwd": here}}},
            {"type": "tool.execution_start", "data": start},
        ],
    }.items():
        save(home / name, lines)
    shown = pathrule(repo.root, "replay", "npm", "--sessions").out
    assert shown.splitlines()[1].split() == ["npm", "advisory", "4", "0", "-"]
    assert "session s: running `npm install`" in shown and "4 calls in 4 sessions" in shown


def test_only_what_the_user_typed_is_a_prompt(home):
    lines = [
        said("user", "<system_instruction>Be brief.</system_instruction>\nUse pnpm"),
        said("user", "<command-name>/clear</command-name>"),
        said("user", "Base directory", isMeta=True),
        said("user", "Look around", isSidechain=True),
        *bash(
            "npm i",
            error="The user doesn't want to proceed with this tool use. To go on, the user said:\nNo npm",
        ),
        {"type": "attachment", "attachment": {"commandMode": "prompt", "prompt": "And test"}},
    ]
    items = read_transcript(save(home / "s.jsonl", lines)).items
    assert [item.text for item in items if isinstance(item, TypedPrompt)] == [
        "Use pnpm",
        "No npm",
        "And test",
    ]


def test_a_wrong_rule_or_path_is_named(repo):
    repo.record("rule", "prose")
    assert "no record nope" in pathrule(repo.root, "replay", "nope", code=None).err
    assert "has no check" in pathrule(repo.root, "replay", "prose", code=None).err
    assert "no transcript" in pathrule(repo.root, "replay", "--sessions", "a.jsonl", code=None).err
