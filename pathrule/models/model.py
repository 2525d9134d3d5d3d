"""A model that is asked a question and answers with text. The answer is only ever data."""

from __future__ import annotations

import json
import re
from abc import ABC, abstractmethod
from typing import Any

from pathrule.base.errors import UserError
from pathrule.records.credentials import redacted

TIMEOUT = 600.0
"""The seconds that one answer may take, unless the user's config says otherwise."""

_QUOTED_CHARACTERS = 300


class Unavailable(UserError):
    """A model cannot be used just now. The message gives the cause and the remedy."""


class BadAnswer(UserError):
    """A model answered, but not with what it was asked for."""


class Model(ABC):
    recipient: str
    """Who gets the questions, worded to follow "to"."""

    def ask(self, question: str) -> str:
        """The answer to a question, which is sent without its credentials. Raises Unavailable."""
        return self._answer(redacted(question))

    @abstractmethod
    def _answer(self, question: str) -> str: ...


def list_in(answer: str, key: str) -> list[Any]:
    """The list under `key` in the answer's last JSON object that has one. Raises BadAnswer.

    Models put prose and code fences around the object, and may correct a first attempt with a second.
    """
    decoder = json.JSONDecoder(strict=False)
    fault = "is not the JSON that was asked for"
    for start in reversed(list(re.finditer(rf'\{{\s*"{re.escape(key)}"\s*:\s*\[', answer))):
        try:
            return list(decoder.raw_decode(answer, start.start())[0][key])
        except (ValueError, TypeError, RecursionError) as error:
            fault = f"is not valid JSON ({error})"
    raise BadAnswer(f"the answer {fault}: {quoted(answer)}" if answer.strip() else "the answer is empty")


def quoted(text: str) -> str:
    """A model's or a client's words for a message: on one line, short, without credentials or escapes."""
    plain = "".join(filter(str.isprintable, " ".join(re.sub(r"\x1b\[[0-9;]*m", "", redacted(text)).split())))
    return f'"{plain[:_QUOTED_CHARACTERS]}{"…" if len(plain) > _QUOTED_CHARACTERS else ""}"'
