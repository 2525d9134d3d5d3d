"""Where a snapshot waits for its command to end. Most calls load no more of gate 2 than this."""

from __future__ import annotations

import os

from pathrule.runtime.places import digest, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.events import Event


def pending_folder() -> str:
    return os.path.join(state_folder(), "pending")


def pending_file(event: Event) -> str:
    return os.path.join(pending_folder(), digest(f"{event.client}\0{event.session}\0{event.call.id}"))
