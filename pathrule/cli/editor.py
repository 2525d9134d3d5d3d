"""Has the user edit a record in their own editor."""

import os
import shlex
import shutil
import signal
import subprocess
import sys

import typer

from pathrule.base.errors import UserError
from pathrule.cli import output
from pathrule.operations.record_views import WriteResult
from pathrule.operations.working_copies import open_copy, save_copy
from pathrule.records.model import Layer
from pathrule.records.store import StaleVersion
from pathrule.workspace import Workspace


def edit_by_hand(workspace: Workspace, record_id: str, layer: Layer | None) -> WriteResult:
    editor = _editor()
    copy = open_copy(workspace, record_id, layer)
    while True:
        if status := _run([*editor, copy.path]):
            raise UserError(
                f"the editor exited with {status}, so nothing was saved; your text is in {copy.path}"
            )
        try:
            return save_copy(workspace, copy)
        except UserError as error:
            # No edit makes a copy of an earlier version fit to save.
            if isinstance(error.__cause__, StaleVersion) or not sys.stdin.isatty():
                raise
            output.warn(f"error: {error}")
            if not typer.confirm("Edit it again?", default=True, err=True):
                raise UserError("nothing was saved") from None


def _editor() -> list[str]:
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not chosen and not sys.stdin.isatty():
        raise UserError("say what to change (see `pathrule edit --help`), or set EDITOR")
    default = "notepad" if os.name == "nt" else "vi"
    try:
        program, *arguments = shlex.split(chosen.replace(os.sep, "/") or default)
    except ValueError as error:
        raise UserError(f"the editor command '{chosen}' cannot be read ({error}); correct it") from None
    if (found := shutil.which(os.path.expanduser(program))) is None:
        raise UserError(f"the editor {program} was not found; set EDITOR to one that you have")
    return [found, *arguments]


def _run(command: list[str]) -> int:
    """Run the editor, and return its exit code.

    An interrupt is the editor's to handle. It reaches us too, and would have us kill the editor.
    """
    earlier = signal.signal(signal.SIGINT, lambda *_: None)  # The editor would inherit SIG_IGN.
    try:
        return subprocess.call(command)
    finally:
        signal.signal(signal.SIGINT, earlier)
