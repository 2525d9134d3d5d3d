"""Keeps the hook's own failures, for `pathrule doctor` to show."""

from __future__ import annotations

import os
import time

from pathrule.activity.log import append
from pathrule.base.places import state_folder
from pathrule.base.stdlib import to_json

_FILE_BYTES = 256 * 2**10


def fault_files() -> tuple[str, str]:
    """Return the older file and the one being written.

    A line has `at`, `client`, `cwd`, `error` and `trace`.
    """
    return os.path.join(state_folder(), "faults.1.jsonl"), os.path.join(state_folder(), "faults.jsonl")


def record_fault(error: BaseException, client: str, cwd: str) -> str:
    """Log a hook's failure, and return the notice for the user."""
    import traceback

    summary = f"{type(error).__name__}: {error}"[:300]
    trace = "".join(traceback.format_tb(error.__traceback__, limit=-8))
    line = {"at": round(time.time(), 3), "client": client, "cwd": cwd, "error": summary, "trace": trace}
    append(fault_files(), to_json(line), _FILE_BYTES)
    return f"a hook failed ({summary}), so a call may have gone unchecked. `pathrule doctor` shows the cause."
