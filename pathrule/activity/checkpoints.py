"""The note that a session leaves for the next one on the same branch."""

from __future__ import annotations

import os
import time

from pathrule.activity.log import activity_folder
from pathrule.base.git import branch
from pathrule.base.places import digest
from pathrule.base.stdlib import from_json
from pathrule.base.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.reader import Cache


def checkpoint_file(cache: Cache) -> str:
    """Return the path of the current branch's checkpoint.

    Holds one JSON object: `at` (seconds since the epoch), `summary` and `next_steps` (a list).
    """
    name = digest(branch(cache.root) or cache.root)
    return os.path.join(activity_folder(cache.workspace_key), "checkpoints", f"{name}.json")


def read_checkpoint(cache: Cache) -> str:
    """The checkpoint in a few lines, or "" if there is none that can be read."""
    try:
        with open(checkpoint_file(cache), encoding="utf-8") as file:
            note = from_json(file.read())
        day = time.strftime("%Y-%m-%d", time.localtime(note["at"]))
        text = f"An earlier session on this branch left this note on {day}: {one_line(note['summary'], 500)}"
        steps = one_line("; ".join(note["next_steps"]), 400)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError):
        return ""
    return f"{text}\nNext: {steps}" if steps else text
