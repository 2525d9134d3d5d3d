"""Asks the model behind an installed client, by running that client once for each question."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from pathrule.base.places import cache_folder
from pathrule.clients.asking import Launch, ModelReply
from pathrule.clients.declaration import installer_of
from pathrule.clients.registry import client_module
from pathrule.models.model import Model, Unavailable, quoted
from pathrule.records.files import write_atomically

_LAST_LINES = 3


class ClientModel(Model):
    def __init__(self, client: str, timeout: float) -> None:
        installer = installer_of(client)
        self._command = installer.programs[0]
        self._program = _find(self._command)
        self._asking = client_module(client, "asking")
        self._timeout = timeout
        # Always the same one, since clients keep an entry for each folder that they have run in.
        self._folder = Path(cache_folder(), "asking", client)
        self.recipient = f"the model that {installer.title} is set to use ({self._program})"

    def _answer(self, question: str) -> str:
        try:
            done = self._run(self._asking.launch(question))
        except subprocess.TimeoutExpired:
            raise Unavailable(
                f"`{self._command}` gave no answer in {self._timeout:g} seconds; check that it works by "
                "itself, or raise `timeout` under [model] in your own config"
            ) from None
        except OSError as error:
            raise Unavailable(f"`{self._command}` could not be started: {error}") from None
        reply: ModelReply = self._asking.read_reply(done.stdout)
        if reply.text is not None and not done.returncode:
            return reply.text
        said = reply.error or "\n".join((done.stderr.strip() or done.stdout).splitlines()[-_LAST_LINES:])
        raise Unavailable(
            f"`{self._command}` ended with status {done.returncode} and no answer"
            f"{f': {quoted(said)}' if said.strip() else ''}. Check that it is signed in and up to date"
        )

    def _run(self, launch: Launch) -> subprocess.CompletedProcess[str]:
        self._folder.mkdir(parents=True, exist_ok=True)
        for name, text in launch.files.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._folder / name, text.encode())
        with subprocess.Popen(
            [self._program, *launch.arguments],
            cwd=self._folder,
            env={**os.environ, "PWD": str(self._folder), **launch.variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                output = process.communicate(launch.stdin, self._timeout)
            except BaseException:
                _end(process)
                raise
        return subprocess.CompletedProcess(process.args, process.returncode, *output)


def _find(command: str) -> str:
    """The program on PATH. Only absolute folders count: any other could lead into the repository."""
    places = (os.path.join(folder, command) for folder in os.get_exec_path() if os.path.isabs(folder))
    if program := next(filter(None, map(shutil.which, places)), None):
        return program
    raise Unavailable(f"`{command}` is not on PATH; install it, or name another client")


def _end(process: subprocess.Popen[str]) -> None:
    """End a client with its children: most are a launcher that starts the real program."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
