"""Plays a short session in a scratch repository, through the hook command that `init` registers."""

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

_FILES = {
    "billing/refund.py": "def refund(order):\n    return order.total\n",
    "src/generated/api.ts": "export type Order = { total: number };\n",
    ".pathrule/rules/no-force-push.md": """---
title: Shared history is never rewritten
enforcement: strict
checks:
  - forbid_command: git push --force|-f
---
Push a new commit instead.
""",
    ".pathrule/rules/generated-code.md": """---
title: Generated code is never edited by hand
paths: [src/generated]
enforcement: strict
checks:
  - protect: [create, modify, delete]
    unless_command: make generate
---
Change `api/schema.yaml`, then run `make generate`.
""",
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
    """Why the call is stopped; empty if it goes through."""
    notice: str
    """What the user is told, such as a fault in the hook."""


class DemoReport(BaseModel):
    records: list[str]
    steps: list[Step]


def play() -> DemoReport:
    with tempfile.TemporaryDirectory(prefix="pathrule-demo-", ignore_cleanup_errors=True) as scratch:
        session = _Session.start(Path(scratch).resolve())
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
        ]
    return DemoReport(records=[name for name in _FILES if name.startswith(".pathrule/")], steps=steps)


@dataclass
class _Session:
    """Stands in for Claude Code. It tells the hook of each call, and makes none."""

    root: Path
    environment: dict[str, str]
    calls: int = 0

    @classmethod
    def start(cls, scratch: Path) -> "_Session":
        session = cls(scratch / "shop", _environment(scratch / "home"))
        (scratch / "home").mkdir()
        for name, text in _FILES.items():
            (session.root / name).parent.mkdir(parents=True, exist_ok=True)
            (session.root / name).write_text(text, "utf-8")
        session._run(_program("git"), "init", "--quiet")
        session._run(sys.executable, "-m", "pathrule", "init", "--client", "claude")
        return session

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
            denied=details.get("permissionDecisionReason", ""),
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
