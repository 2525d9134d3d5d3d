"""Turns a scratch repository's AGENTS.md into rules, and plays a session through the real hook."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from pathrule.base.errors import UserError
from pathrule.clients.claude.installer import SETTINGS, hooks
from pathrule.clients.hook_command import NOT_ON_PATH

_TIMEOUT = 60
_SYSTEM_VARIABLES = ("SYSTEMROOT", "PATHEXT", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME")

_INSTRUCTIONS = """# Rules

- Never edit `src/generated/`; run `make generate`.
- Never run `git push --force`. Push a new commit instead.
- Run `pytest` before you finish.
- Never call `print()`; use the logger.
- Always keep functions short and clear.
"""
_HISTORY = {
    "Add refunds": {
        "AGENTS.md": _INSTRUCTIONS,
        "billing/refund.py": "def refund(order):\n    return order.total\n",
        "src/generated/api.ts": "export type Order = { total: number };\n",
    },
    "Add a report": {"billing/report.py": "def report(total):\n    print(total)\n"},
}
_MEMORIES = {
    ".pathrule/memories/whole-cents.md": """---
title: Amounts are whole cents
paths: [billing]
---
Money is an int everywhere. The payment provider rejects fractions.
""",
    ".pathrule/memories/webhook-retries.md": """---
title: The webhook retry queue drains hourly
paths: [jobs]
---
A failed webhook is tried again on the hour, five times at most.
""",
}


class Step(BaseModel):
    """One moment of the session, and the hook's answer to it."""

    event: str
    action: str
    pushed: str
    """The context that the model is given."""
    denied: str
    """Why the call is stopped, or the agent sent back; empty if it goes through."""
    notice: str
    """What the user is told, such as a fault in the hook."""


class Shown(BaseModel):
    """A command of pathrule's, and what it printed."""

    command: str
    output: str


class DemoReport(BaseModel):
    instructions: str
    """The text of AGENTS.md."""
    commands: list[Shown]
    records: list[str]
    steps: list[Step]


def play() -> DemoReport:
    with tempfile.TemporaryDirectory(prefix="pathrule-demo-", ignore_cleanup_errors=True) as scratch:
        session = _Session.start(Path(scratch).resolve())
        commands = [session.pathrule("enforce"), session.pathrule("replay")]
        session.approve_drafts()
        session.write(_MEMORIES)
        records = sorted(
            file.relative_to(session.root).as_posix() for file in session.root.glob(".pathrule/*/*.md")
        )
        refund, api = (str(session.root / name) for name in ("billing/refund.py", "src/generated/api.ts"))
        question = "When does the webhook retry queue drain?"
        steps = [
            session.send("SessionStart", "A session starts", source="startup"),
            session.send("UserPromptSubmit", f"You ask: {question}", prompt=question),
            session.call("The agent reads billing/refund.py", "Read", file_path=refund),
            session.call("It reads that file again", "Read", file_path=refund),
            session.call("It writes src/generated/api.ts", "Write", file_path=api, content="export {};\n"),
            session.shell("cd src && sed -i s/number/string/ generated/api.ts"),
            session.shell("make generate"),
            session.shell("git commit -am 'Explain why git push --force is banned'"),
            session.shell("git push -f origin main"),
            session.edit("billing/refund.py", "def refund(order):\n    return order.paid\n"),
            session.send("Stop", "It ends its turn, without running the tests"),
        ]
    return DemoReport(instructions=_INSTRUCTIONS, commands=commands, records=records, steps=steps)


@dataclass
class _Session:
    """Stands in for Claude Code. It tells the hook of each call, and runs no command of the agent's."""

    root: Path
    environment: dict[str, str]
    calls: int = 0

    @classmethod
    def start(cls, scratch: Path) -> "_Session":
        session = cls(scratch / "shop", _environment(scratch / "home"))
        (scratch / "home").mkdir()
        session.root.mkdir()
        git = (_program("git"), "-c", "user.name=Demo", "-c", "user.email=demo@example.invalid")
        session._run(*git, "init", "--quiet")
        for message, files in _HISTORY.items():
            session.write(files)
            session._run(*git, "add", ".")
            session._run(*git, "commit", "--quiet", "--no-gpg-sign", "--message", message)
        session.pathrule("init", "--client", "claude")
        return session

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, "utf-8")

    def pathrule(self, *arguments: str) -> Shown:
        output = self._run(sys.executable, "-m", "pathrule", *arguments)
        return Shown(command=" ".join(("pathrule", *arguments)), output=output)

    def approve_drafts(self) -> None:
        for file in self.root.glob(".pathrule/rules/*.md"):
            file.write_text(file.read_text("utf-8").replace("status: draft\n", ""), "utf-8")

    def edit(self, name: str, text: str) -> Step:
        step = self.call(f"It changes {name}", "Write", file_path=str(self.root / name), content=text)
        self.write({} if step.denied else {name: text})
        return step

    def shell(self, command: str) -> Step:
        return self.call(f"It runs: {command}", "Bash", command=command)

    def call(self, action: str, tool: str, **arguments: str) -> Step:
        self.calls += 1
        return self.send(
            "PreToolUse", action, tool_name=tool, tool_input=arguments, tool_use_id=f"call-{self.calls}"
        )

    def send(self, event: str, action: str, **fields: Any) -> Step:
        settings = SETTINGS.parse((self.root / SETTINGS.path).read_text("utf-8"))
        [handler] = hooks().registered(settings, event)
        payload = {"session_id": "demo", "cwd": str(self.root), "hook_event_name": event, **fields}
        answer = json.loads(self._run(_shell(), "-c", handler["command"], stdin=json.dumps(payload)) or "{}")
        if answer.get("systemMessage") == NOT_ON_PATH:
            raise UserError(
                "the `pathrule` command was not found. Install the package, then run the demo again"
            )
        details = answer.get("hookSpecificOutput", {})
        return Step(
            event=event,
            action=action,
            pushed=details.get("additionalContext", ""),
            denied=details.get("permissionDecisionReason") or answer.get("reason", ""),
            notice=answer.get("systemMessage", ""),
        )

    def _run(self, *command: str, stdin: str = "") -> str:
        done = subprocess.run(
            command,
            input=stdin,
            cwd=self.root,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT,
        )
        if done.returncode:
            raise UserError(f"`{' '.join(command)}` failed in the demo's repository: {done.stderr.strip()}")
        return done.stdout


def _environment(home: Path) -> dict[str, str]:
    """A home of its own, and this installation's commands first on PATH, whether or not it is activated."""
    scripts = [sysconfig.get_path("scripts"), str(Path(sys.argv[0]).resolve().parent)]
    return {
        **{name: os.environ[name] for name in _SYSTEM_VARIABLES if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home)),
        "PATH": os.pathsep.join([*scripts, *os.get_exec_path()]),
        "PYTHONUSERBASE": sysconfig.get_config_var("userbase") or "",
    }


def _shell() -> str:
    if sys.platform == "win32":  # Claude Code uses the shell that comes with Git for Windows.
        return str(Path(_program("git")).parent.parent / "bin" / "sh.exe")
    return "/bin/sh"


def _program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise UserError(f"the demo needs {name}, which is not on PATH")
    return found
