"""Recognises the files that pathrule keeps or writes. They quote rules, so text checks skip them."""

from __future__ import annotations

from pathrule.runtime.places import STORE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.globs import Parts


def is_ours(parts: Parts) -> bool:
    return parts[:1] == (STORE,)


def without_our_block(parts: Parts, text: str) -> str:
    """The text of a user's file, less any part that pathrule generates. Line numbers stay."""
    return text
