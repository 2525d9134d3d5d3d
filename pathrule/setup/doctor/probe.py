"""Runs hook commands as a client would, in a scratch repository whose one rule forbids every tool."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from pathrule.base.request import Request
from pathrule.base.wording import one_line
from pathrule.clients.declaration import HookHandler, Installer, installer_of
from pathrule.clients.entries import Json
from pathrule.clients.events import BEFORE
from pathrule.clients.hook_command import FAILED, NOT_ON_PATH, TIMEOUT_SECONDS
from pathrule.clients.profiles import profiles
from pathrule.clients.registry import client_module
from pathrule.setup.doctor.findings import Diagnosis, HookRun

_RULE = "pathrule-doctor"
_FILES = {
    "repository/.git/HEAD": "ref: refs/heads/main\n",
    f"repository/.pathrule/rules/{_RULE}.md": '---\nenforcement: strict\nchecks: [{forbid_tool: "*"}]\n---\n',
}
# Where sessions, logs and caches go. The last is how platformdirs lets Windows' folder be moved.
_SCRATCH_VARIABLES = ("XDG_CACHE_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


class Probe:
    """Tries handlers. Use it in a `with` block, which holds the scratch repository."""

    def __enter__(self) -> Self:
        self.runs: list[HookRun] = []
        self._cleanup = tempfile.TemporaryDirectory(prefix="pathrule-doctor-", ignore_cleanup_errors=True)
        self._scratch = Path(self._cleanup.name).resolve()
        for name, text in _FILES.items():
            (self._scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (self._scratch / name).write_text(text, "utf-8")
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.cleanup()

    def run(self, client: str, handlers: Sequence[HookHandler]) -> Iterator[Diagnosis]:
        """Try a client's handlers up to the first that fails: the rest would take as long to say the same."""
        for event, command in dict.fromkeys((event, _command(fields)) for event, fields in handlers):
            failure = self._failure(client, event, command, inline=False)
            if not failure and installer_of(client).may_inline_payload:
                failure = self._failure(client, event, command, inline=True)
            self.runs.append(HookRun(client=client, event=event, command=command, failure=failure))
            if failure:
                remedy = f"Run `echo {{}} | pathrule hook {client}` to see it fail, and install pathrule anew"
                yield Diagnosis(
                    kind="hook-failed", client=client, message=f"the {event} hook {failure}", remedy=remedy
                )
                return

    def _failure(self, client: str, event: str, command: str, *, inline: bool) -> str | None:
        """What went wrong with this call of a handler, if anything did."""
        payload = self._payload(client, event)
        must_deny = self._is_before_a_tool(client, payload)
        try:
            done = self._call(installer_of(client), payload, command, inline=inline)
        except subprocess.TimeoutExpired:
            return f"gave no answer in {TIMEOUT_SECONDS} s"
        except OSError as error:
            return f"could not be started: {error}"
        output = done.stdout + done.stderr
        for log in self._scratch.rglob("faults.jsonl"):
            fault = json.loads(log.read_bytes().strip().split(b"\n")[-1])["error"]
            log.unlink()
            return f"failed with {fault}"
        if must_deny and f"breaks rule {_RULE}" in output:
            return None
        if done.returncode or NOT_ON_PATH in output or FAILED in output:
            return f"could not run pathrule: {one_line(done.stderr[-200:]) or 'it ended with an error'}"
        return "let a forbidden call through" if must_deny else None

    def _payload(self, client: str, event: str) -> Json:
        return {
            installer_of(client).event_key(event): event,
            "session_id": f"doctor-{len(self.runs)}",
            "cwd": str(self._scratch / "repository"),
            "tool_name": "test",
        }

    def _is_before_a_tool(self, client: str, payload: Json) -> bool:
        with Request({}, payload["cwd"]):
            event = client_module(client, "translator").read_event(payload, [])
        return bool(event and event.kind == BEFORE)

    def _call(
        self, installer: Installer, payload: Json, command: str, *, inline: bool
    ) -> subprocess.CompletedProcess[str]:
        # The doctor may be run from an agent's shell, where these would tell the hook of another caller.
        telling = {name for profile in profiles().values() for name in profile.hook_variables}
        inherited = {name: value for name, value in os.environ.items() if name not in telling}
        text = json.dumps(payload)
        return subprocess.run(
            [*_shell(installer), _with_payload(command, text) if inline else command],
            input="" if inline else text,
            cwd=payload["cwd"],
            env=inherited | dict.fromkeys(_SCRATCH_VARIABLES, str(self._scratch / "user")),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )


def _command(handler: Json) -> str:
    keys = ("powershell", "commandWindows", "command") if os.name == "nt" else ("command",)
    return str(next(handler[key] for key in keys if key in handler))


def _with_payload(command: str, payload: str) -> str:
    """The line with the payload written into it: a here-document, or in PowerShell a here-string."""
    if os.name == "nt":
        return f"@'\n{payload}\n'@ | & {command}"
    return f"{command} <<'PAYLOAD'\n{payload}\nPAYLOAD"


def _shell(installer: Installer) -> list[str]:
    """The words that start the shell in which this client runs a hook."""
    if os.name != "nt":
        return ["/bin/sh", "-c"]
    if installer.prefers_git_bash:
        with contextlib.suppress(FileNotFoundError):
            return [_program("sh.exe", ".", "../bin"), "-c"]
    return [_program("powershell.exe", "."), "-NoProfile", "-Command"]


def _program(name: str, *places: str) -> str:
    """A program's full path. Windows would look in the working folder, where a clone could put one."""
    folders = filter(os.path.isabs, os.get_exec_path())
    for path in (os.path.join(folder, place, name) for folder in folders for place in places):
        if shutil.which(path):
            return path
    raise FileNotFoundError(f"{name} is not on PATH")
