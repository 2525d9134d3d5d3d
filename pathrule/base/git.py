"""Runs git without `subprocess`, which takes longer to import than git takes to answer."""

from __future__ import annotations

import os
import sys
import time

from pathrule.base.places import git_folder
from pathrule.base.request import current_request, time_left, variable

TIMEOUT = 5.0
_OVERTIME = 8.0
"""How long git may go on past a hook's deadline. Without its answer, not even the quick checks can run."""
LIST_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard")
"""The files that git neither tracks nor ignores."""
TRUNKS = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
"""What a repository's main branch may be called, the surest name first."""
_NO_MONITOR = ("-c", "core.fsmonitor=false")
_NO_STRAY_CONFIG = ("-c", "safe.bareRepository=explicit")
"""A folder can be made to look like a bare repository, whose config could name a program."""
_KEPT_ELSEWHERE = ".invalid"
"""The branch that the file HEAD names where refs are not files, as with reftable. Only git can read those."""


class GitError(Exception):
    """git is missing, failed or took too long."""


class GitRefused(GitError):
    """git ran, and exited with an error."""


class GitMissing(GitError):
    """There is no git to run."""


def git(root: str, *arguments: str, timeout: float = TIMEOUT, most_bytes: int = sys.maxsize) -> bytes:
    """Run a read-only git command and return its output, up to `most_bytes`.

    It never takes the index lock.
    """
    if (timeout := min(timeout, time_left() + _OVERTIME)) <= 0:
        raise GitError(f"git {_subcommand(arguments)}: the hook's time was up")
    command = git_command(root, *arguments)
    try:
        succeeded, output = _run(command, timeout, most_bytes)
    except OSError as error:
        raise GitError(f"git {_subcommand(arguments)}: {error}") from error
    if not succeeded:
        raise GitRefused(f"git {_subcommand(arguments)} failed in {root}")
    return output


def git_command(root: str, *arguments: str) -> list[str]:
    """The command line that runs git with these arguments."""
    return [git_program(), "-C", root, "--no-optional-locks", *_NO_STRAY_CONFIG, *arguments]


def _subcommand(arguments: tuple[str, ...]) -> str:
    """The first word that is neither an option nor a setting for `-c`."""
    return next((word for word in arguments if not word.startswith("-") and "=" not in word), arguments[0])


def git_fields(root: str, *arguments: str, timeout: float = TIMEOUT) -> list[str]:
    """The output of a command that was given `-z`."""
    return os.fsdecode(git(root, *arguments, timeout=timeout)).split("\0")[:-1]


def git_answer(root: str, *question: str, timeout: float = TIMEOUT) -> str:
    """What git answers; "" if it cannot, or the folder is unknown. No setting may start a program."""
    try:
        return os.fsdecode(git(root, *_NO_MONITOR, *question, timeout=timeout)) if root else ""
    except (GitError, ValueError):
        return ""


def files_matching(root: str, *pathspecs: str, timeout: float = TIMEOUT) -> list[str]:
    """The tracked files, and the untracked ones that git does not ignore."""
    return git_fields(root, *LIST_UNTRACKED, "--cached", "--", *pathspecs, timeout=timeout)


def branch(root: str) -> str:
    """The branch that is checked out; "" where there is none."""
    try:
        with open(os.path.join(git_folder(root) or root, "HEAD"), "rb") as file:
            head = file.readline(4096).decode("utf-8", "replace").strip()
    except OSError:
        return ""
    name = head.partition("ref: refs/heads/")[2]
    if name != _KEPT_ELSEWHERE:
        return name
    return git_answer(root, "symbolic-ref", "--quiet", "HEAD").strip().partition("refs/heads/")[2]


def git_program() -> str:
    """Return the path of the git executable.

    Only absolute folders of PATH count: any other could lead into the repository.
    """
    name = "git.exe" if sys.platform == "win32" else "git"
    for folder in variable("PATH", os.defpath).split(os.pathsep):
        program = os.path.join(folder, name)
        if os.path.isabs(folder) and os.access(program, os.X_OK) and os.path.isfile(program):
            return program
    raise GitMissing("git is not on PATH")


if sys.platform == "win32":

    def _run(command: list[str], timeout: float, most_bytes: int) -> tuple[bool, bytes]:
        import subprocess

        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=current_request().environment,
                timeout=timeout,
            )
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"no answer in {timeout:g} s") from None
        return done.returncode == 0, done.stdout[:most_bytes]

else:
    _SIGKILL = 9

    def _run(command: list[str], timeout: float, most_bytes: int) -> tuple[bool, bytes]:
        reader, writer = os.pipe()
        with open(reader, "rb", buffering=0):
            try:
                streams = [
                    (os.POSIX_SPAWN_DUP2, writer, 1),
                    (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                    (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
                ]
                child = os.posix_spawn(
                    command[0], command, current_request().environment, file_actions=streams
                )
            finally:
                os.close(writer)
            try:
                output = _read_all(reader, timeout, most_bytes)
                if is_cut := len(output) == most_bytes:
                    os.kill(child, _SIGKILL)
            except BaseException:
                os.kill(child, _SIGKILL)
                raise
            finally:
                status = os.waitpid(child, 0)[1]
        return status == 0 or is_cut, output

    def _read_all(reader: int, timeout: float, most_bytes: int) -> bytes:
        import select

        poller, chunks, deadline = select.poll(), [], time.monotonic() + timeout
        poller.register(reader, select.POLLIN)
        while poller.poll(max(deadline - time.monotonic(), 0) * 1000):
            chunks.append(os.read(reader, min(most_bytes, 1 << 16)))
            most_bytes -= len(chunks[-1])
            if not (chunks[-1] and most_bytes):
                return b"".join(chunks)
        raise TimeoutError(f"no answer in {timeout:.2g} s")
