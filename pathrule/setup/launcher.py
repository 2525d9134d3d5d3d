"""Mends `pathrule-hook` where pip installed it under a path with a space.

pip names the interpreter in the script's first line, which the kernel cuts at the first space. Hooks then
fall back to `pathrule hook`, which is a third slower.
"""

import os
import shlex
import shutil
import sys
from contextlib import suppress

from pathrule.records.files import read_limited, write_atomically

_MOST_BYTES = 2**16


def mend_launcher() -> list[str]:
    """Start it through `sh`, as pip does for `pathrule` itself. Returns a notice if it did."""
    path, interpreters = shutil.which("pathrule-hook"), os.path.dirname(sys.executable)
    if path is None or " " not in interpreters:
        return []
    with suppress(OSError):  # The fallback still works.
        first, _, rest = read_limited(path, _MOST_BYTES).partition(b"\n")
        if os.path.dirname(os.fsdecode(first)) == f"#!{interpreters}":
            # The shell runs the second line, which Python reads as a string.
            start = f"#!/bin/sh\n'''exec' {shlex.quote(sys.executable)} \"$0\" \"$@\"\n' '''\n"
            write_atomically(path, os.fsencode(start) + rest)
            return [f"{path} could not start from a path with a space, so its first line was corrected."]
    return []
