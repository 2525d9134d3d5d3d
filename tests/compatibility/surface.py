"""The names that users write against. `python -m tests.compatibility.surface` promises new ones."""

import json
import os
import shlex
import tempfile
from pathlib import Path
from unittest.mock import patch

from pathrule.clients.registry import client_names
from pathrule.server.prompts import BOOTSTRAP, ENFORCE
from pathrule.server.toolbox import TOOLS
from pathrule.web.app import ROUTES
from tests.compatibility.stored import lay_out
from tests.manual.reference import commands
from tests.support.cli import pathrule
from tests.support.repo import Repo

FILE = Path(__file__).with_name("surface.txt")
REPORTS = """
    list
    tree
    show generated
    show release
    search cents
    log
    stats
    context billing/notes.md gen
    check --command 'rm gen/api.ts' --waive pnpm
    test
    review
    learn --dry-run
    restore
    pack list
    import --dry-run
    init --client claude
    sync --add cursor
    connect other -- other
    doctor
    add memory New
    edit new --body Text
    move new web
    remove new
    restore new
    pack add secrets --dry-run
    pack update --all --check
    pack update git-safety --dry-run
    pack remove git-safety --dry-run
    export --output ../records.jsonl
    demo
    uninstall
"""
REPORTS_ON_HISTORY = """
    enforce
    replay --commits 5 --sessions ../session.jsonl
    learn --sessions ../session.jsonl
    waive generated billing --reason Now
    waive
    check --base HEAD~1 --waive generated@gen
    waive --end
"""


def surface(repo, home):
    routes = (f"page {method} /{path}" for method, path, _ in ROUTES)
    clients = (f"client {name}" for name in client_names())
    prompts = (f"prompt {prompt.name}" for prompt in (BOOTSTRAP, ENFORCE))
    return {*command_line(), *tools(), *prompts, *routes, *clients, *json_keys(repo, home)}


def command_line():
    for context in commands():
        yield context.command_path
        for parameter in context.command.params:
            for flag in (flag for flag in parameter.opts if flag.startswith("-")):
                yield f"{context.command_path} {flag}{'' if parameter.is_flag else ' VALUE'}"


def tools():
    """An argument that becomes required is a break too."""
    for name, tool in TOOLS.items():
        schema = tool.listing(remote=False).input_schema
        yield f"tool {name}"
        for argument in schema["properties"]:
            yield f"tool {name} takes {argument}"
            if argument not in schema.get("required", ()):
                yield f"tool {name} works without {argument}"


def json_keys(repo, home):
    lay_out(repo, home)
    yield from reported_keys(repo, REPORTS)
    add_history(repo)
    yield from reported_keys(repo, REPORTS_ON_HISTORY)


def add_history(repo):
    """Written rules, and a commit and a session that break them."""
    repo.write({"AGENTS.md": "Never edit `billing/`.\n\nKeep functions short. Never be vague.\n"})
    repo.record("rule", "no-print", checks=[{"forbid_text": "print"}])
    repo.commit()
    repo.write(
        {"gen/api.ts": "two\n", "billing/pay.py": "print(1)\nprint(2)  # pathrule-allow: no-print why\n"}
    )
    repo.commit()
    call = {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": "rm gen/api.ts"}}
    said = [("user", "Remember this: never use floats for money."), ("assistant", [call])]
    common = {"sessionId": "s", "cwd": str(repo.root), "timestamp": "2026-01-01T00:00:00Z"}
    lines = (json.dumps({**common, "type": role, "message": {"content": text}}) for role, text in said)
    repo.write({"../session.jsonl": "\n".join(lines)})


def reported_keys(repo, reports):
    for words in map(shlex.split, reports.strip().splitlines()):
        name = words[: 2 if words[0] == "pack" else 1]
        with patch.dict(os.environ, repo.env):  # doctor runs the hooks, which must be on PATH.
            outcome = pathrule(repo.root, *name, "--json", *words[len(name) :], code=None)
        assert outcome.code in (0, 1), outcome
        yield from (f"json of {' '.join(name)}: {key}" for key in keys(outcome.json))


def keys(value, path=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from keys(item, f"{path}.{key}")
    elif isinstance(value, list):
        yield from (key for item in value for key in keys(item, f"{path}[]"))


def promised():
    return set(FILE.read_text("utf-8").splitlines())


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n", "utf-8")
        for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE"))]:
            del os.environ[name]
        os.environ["HOME"] = str(home)
        names = promised() | surface(Repo.make(home / "repo"), home)
    FILE.write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")


if __name__ == "__main__":
    main()
