"""Clears away pathrule's own old files. It runs when a session starts, at most once a day."""

from __future__ import annotations

import os
import time

from pathrule.base.locks import open_private
from pathrule.base.places import cache_folder, state_folder

_DAY = 24 * 3600


def tidy() -> None:
    """Delete the state and cache files that are past their age."""
    state, cache, now = state_folder(), cache_folder(), time.time()
    marker = os.path.join(state, "tidied")
    days_kept = {
        os.path.join(state, "pending"): 1,
        os.path.join(state, "kept"): 14,
        os.path.join(state, "reports"): 14,
        os.path.join(state, "sessions"): 30,
        cache: 60,
    }
    try:
        if os.path.exists(marker) and now - os.path.getmtime(marker) < _DAY:
            return
        os.close(open_private(marker, os.O_WRONLY))
        os.utime(marker)
        for folder in filter(os.path.isdir, days_kept):
            with os.scandir(folder) as files:
                for file in files:
                    # ctime, since a link to a cache file shares that file's mtime.
                    if file.is_file() and now - file.stat().st_ctime > days_kept[folder] * _DAY:
                        os.unlink(file.path)
    except OSError:
        pass
