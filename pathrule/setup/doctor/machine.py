"""Checks of what the hooks need from this machine, and of how they have fared on it."""

import contextlib
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel, Field, ValidationError

from pathrule.activity.faults import fault_files
from pathrule.base.git import GitError, GitRefused, git
from pathrule.base.places import cache_folder, git_folder, state_folder
from pathrule.records.files import is_inside, read_limited
from pathrule.setup.doctor.findings import Diagnosis, Remark

_DAY = 24 * 3600
_FAULTS_KEPT_IN_SIGHT = 14 * _DAY
_FAULTS_SHOWN = 5
_MAX_LOG_BYTES = 4 * 2**20
_WITHOUT_GIT = "That leaves out the check after shell commands, `committed_only` and `pathrule check`"


class _Fault(BaseModel):
    at: float = Field(gt=0, lt=2**33)
    error: str
    client: str = ""
    cwd: str = Field("", pattern=r"^[^\x00]*$")


def missing_program() -> Iterator[Diagnosis]:
    if not shutil.which("pathrule"):
        yield Diagnosis(
            kind="not-on-path",
            message="pathrule is not on PATH, so its hooks and MCP server cannot start: its rules are off",
            remedy="Install it with `uv tool install` or `pipx install`, or add its folder to PATH",
        )


def git_trouble(root: str) -> Iterator[Diagnosis]:
    try:
        git(root, "rev-parse", "--is-inside-work-tree")
    except GitRefused:
        if git_folder(root):
            cause, remedy = "git refuses this repository", "Run `git status` to see why"
        else:
            cause, remedy = "this is no git work tree", "Run `git init`"
        yield Diagnosis(kind="no-git", message=f"{cause}. {_WITHOUT_GIT}", remedy=remedy)
    except GitError as error:
        yield Diagnosis(
            kind="no-git", message=f"{error}. {_WITHOUT_GIT}", remedy="Install git, and put it on PATH"
        )


def unwritable_folders() -> Iterator[Diagnosis]:
    for kind, folder, cost in (
        ("cache", cache_folder(), "every hook call reads all the records"),
        ("state", state_folder(), "records arrive more than once, no write is held and nothing is logged"),
    ):
        remedy = f"Make room or allow writing there, or set XDG_{kind.upper()}_HOME to another folder"
        try:
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(bytes(4096))
        except OSError as error:
            message = f"the {kind} folder {folder} cannot be written ({error.strerror}), so {cost}"
            yield Diagnosis(kind="unwritable", message=message, remedy=remedy)
        else:
            if os.path.basename(folder).startswith(f"pathrule-{kind}-"):
                message = f"the usual {kind} folder cannot be written, so the temporary {folder} stands in"
                yield Diagnosis(kind="unwritable", message=message, remedy=remedy)


def hook_faults(root: str) -> Iterator[Diagnosis]:
    """Report the latest few faults of hooks, each once. One that is a day old is only a note."""
    now, alike = time.time(), defaultdict(list)
    for file, fault in _faults():
        if now - fault.at < _FAULTS_KEPT_IN_SIGHT and (not fault.cwd or is_inside(fault.cwd, root)):
            alike[fault.client, fault.error].append((fault.at, file))
    for (client, error), times in sorted(alike.items(), key=lambda item: max(item[1]))[-_FAULTS_SHOWN:]:
        latest, file = max(times)
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(latest))
        often = f"{len(times)} times, last " if len(times) > 1 else ""
        yield (Diagnosis if now - latest < _DAY else Remark)(
            kind="hook-fault",
            client=client or None,
            message=f"a hook failed {often}on {when}, so a call may have gone unchecked: {error}",
            remedy=f"Report it with its trace, from {file}. Deleting that file clears this",
        )


def _faults() -> Iterator[tuple[str, _Fault]]:
    for file in fault_files():
        with contextlib.suppress(OSError):
            for line in read_limited(file, _MAX_LOG_BYTES).split(b"\n"):
                with contextlib.suppress(ValidationError):
                    yield file, _Fault.model_validate_json(line)
