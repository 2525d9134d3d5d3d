"""Gathers what the user typed in past sessions, as little as a model needs of it, and tracks what is read."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from pydantic import BaseModel

from pathrule.actions.action import WRITES
from pathrule.actions.calls import plan_call
from pathrule.base.errors import UserError
from pathrule.base.places import state_folder
from pathrule.base.wording import one_line
from pathrule.clients.transcripts import PastCall, TranscriptItem, TranscriptReader, TypedPrompt
from pathrule.delivery.lessons import lesson_cue
from pathrule.records.credentials import credentials_in, replace_secret
from pathrule.records.provenance import text_digest
from pathrule.replay.roots import Roots
from pathrule.workspace import Workspace

_SHORTEST_BYTES = 12
"""A shorter prompt, such as "yes" or "go on", teaches nothing."""
_TYPED, _BEFORE, _EDIT = 1200, 400, 400
"""How many characters are kept. With a cue, the lesson is often in the other two, which get twice that."""


class PastPrompt(BaseModel):
    """A typed prompt and what surrounds it. Each text is cut, and has no credentials."""

    key: str
    """Names it in any copy of its session."""
    session: str
    at: str
    cue: str
    """Why it is likely to hold a lesson, if it is."""
    text: str
    agent_before: str
    edited: list[str]
    """The files of the agent's next edit."""
    added: str
    """What that edit added."""

    @property
    def source(self) -> dict[str, str]:
        """How a record cites it."""
        return {"resource": f"session:{self.session}", **({"at": self.at} if self.at else {})}


class ReadPrompts:
    """The keys of the prompts that a model has read for this repository."""

    def __init__(self, workspace: Workspace) -> None:
        self._file = Path(state_folder(), "learned", workspace.key)
        self.keys = set(self._file.read_text("ascii", "replace").split()) if self._file.is_file() else set()

    def add(self, prompts: Iterable[PastPrompt]) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with self._file.open("a", encoding="ascii") as file:
            file.writelines(f"{prompt.key}\n" for prompt in prompts)


def prompts_in(
    workspace: Workspace, transcript: TranscriptReader, roots: Roots, shared: Container[str]
) -> Iterator[PastPrompt]:
    """Yield a session's prompts. Only an edit of `shared` files is shown, since others may be private."""
    for number, item in enumerate(transcript.items):
        if isinstance(item, TypedPrompt) and len(item.text.encode(errors="replace")) >= _SHORTEST_BYTES:
            edits = _edits(workspace, transcript, roots, transcript.items[number + 1 :])
            edited, added = next((each for each in edits if all(map(shared.__contains__, each[0]))), ([], ""))
            typed, before, added = _without_credentials(item.text, item.after, added)
            cue = lesson_cue(item.text)
            factor = 2 if cue else 1
            yield PastPrompt(
                key=text_digest(ascii([item.text, item.after])),
                session=one_line(transcript.session.encode(errors="replace").decode(), 80),
                at=one_line(item.at.encode(errors="replace").decode(), 40),
                cue=cue,
                text=_both_ends(typed, _TYPED),
                agent_before=_both_ends(before, factor * _BEFORE),
                edited=edited,
                added=_both_ends(added, factor * _EDIT),
            )


def _edits(
    workspace: Workspace, transcript: TranscriptReader, roots: Roots, items: Sequence[TranscriptItem]
) -> Iterator[tuple[list[str], str]]:
    """Yield the files and the added text of each edit that was made before the next prompt."""
    for item in takewhile(lambda item: not isinstance(item, TypedPrompt), items):
        if isinstance(item, PastCall) and item.ran and (added := "\n".join(item.added_lines()).strip()):
            with suppress(OSError, ValueError, UserError):
                plan = plan_call(*transcript.tool_call(roots.moved(item, workspace.root)))
                if files := {workspace.shown(each.path) for each in plan.actions if each.operation in WRITES}:
                    yield sorted(files), added


def _without_credentials(*texts: str) -> list[str]:
    """The texts without any credential that one of them gives away. A cut one could no longer be told."""
    cleaned = [text.encode(errors="replace").decode().strip() for text in texts]
    for secret in dict.fromkeys(secret for text in cleaned for _, secret in credentials_in(text)):
        cleaned = [replace_secret(text, secret)[0] for text in cleaned]
    return cleaned


def _both_ends(text: str, most: int) -> str:
    """The text without its middle, if it is long. People type before or after what they paste."""
    return text if len(text) <= most else f"{text[: most // 2]} […] {text[-most // 2 :]}"
