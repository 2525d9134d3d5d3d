"""What the checks on messages share."""

from __future__ import annotations

from pathrule.actions.action import COMMIT, MESSAGES, PR_BODY, PR_TITLE
from pathrule.base.text import UNKNOWN
from pathrule.checks.fields import Choices

_CHARACTERS_SHOWN = 60


class Places(Choices):
    """Where a message is written."""

    default = (COMMIT,)

    def __init__(self) -> None:
        super().__init__(
            f"where, of {','.join(MESSAGES)}; by default {COMMIT}.",
            "place",
            MESSAGES,
            synonyms={PR_TITLE: "title mr_title", PR_BODY: "body description pr_description mr_description"},
            groups={"pr": (PR_TITLE, PR_BODY)},
        )


def shown_line(text: str, number: int) -> str:
    """Return the start of one line of a message, in backticks."""
    line = text.split("\n")[number - 1].replace(UNKNOWN, "…")
    return f"`{line[:_CHARACTERS_SHOWN]}{'…' * (len(line) > _CHARACTERS_SHOWN)}`"
