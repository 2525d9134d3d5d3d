"""Reads the transcripts that clients keep of their sessions, as items that are the same for every client.

No client promises its format. So the format is told from the content, and a line that is torn or of an
unknown type is counted and skipped. A client's `transcripts.py` defines READER, a TranscriptReader.
"""

from __future__ import annotations

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pathrule.actions.calls import ToolCall
from pathrule.actions.patches import FilePatch
from pathrule.base.errors import UserError
from pathrule.clients.events import Event
from pathrule.clients.registry import client_module, client_names
from pathrule.clients.translation import NEW_TEXT_KEYS, text

_LINES_TO_RECOGNISE = 1000
_OUTPUT_KEPT = 20_000


@dataclass
class TypedPrompt:
    """What the user typed, also on rejecting a call. `at` is in ISO 8601, as in every item."""

    at: str
    text: str
    after: str = ""
    """What the agent had last said, if it had spoken since the prompt before."""


@dataclass
class PastTurnEnd:
    """The agent ended its turn, without being interrupted."""

    at: str


@dataclass
class Compaction:
    """An agent's context was replaced by a summary."""

    at: str
    agent: str = ""


@dataclass
class PastCall:
    """One tool call and its outcome. `tool` and `arguments` are as the client would give them to a hook.

    agent     The subagent that made it, if one did.
    branch    What was checked out, if the client notes that for each call.
    ran       False if it was rejected, denied or cancelled, or the tool refused it.
    status    A command's exit status, if known. `output` is the end of what it printed.
    before    What files held before the call; None for one that did not exist. Paths may be from `cwd`.
    excerpts  For other files, stretches of text that they held.
    """

    at: str
    id: str
    tool: str
    arguments: dict[str, Any]
    cwd: str
    agent: str = ""
    branch: str = ""
    ran: bool = True
    status: int | None = None
    output: str = ""
    before: dict[str, str | None] = field(default_factory=dict)
    excerpts: dict[str, list[str]] = field(default_factory=dict)

    def learn_from(self, patches: list[FilePatch]) -> None:
        """Note what the call's patch shows of the files before it."""
        changed = {patch.old for patch in patches}
        for patch in patches:
            if patch.old:
                self.excerpts[patch.old] = ["\n".join(hunk.side("-")) for hunk in patch.hunks]
            elif patch.new and patch.new not in changed:
                self.before[patch.new] = None

    def added_lines(self) -> list[str]:
        """The lines that a file tool's call brings into its files."""
        if patch := text(self.arguments, "patch"):
            return [line[1:] for line in patch.splitlines() if line.startswith("+")]
        earlier = (*filter(None, self.before.values()), *chain(*self.excerpts.values()))
        old = {line for each in earlier for line in each.splitlines()}
        return [line for line in text(self.arguments, *NEW_TEXT_KEYS).splitlines() if line not in old]

    def add_output(self, output: str) -> None:
        self.output = (self.output + output)[-_OUTPUT_KEPT:]


TranscriptItem = TypedPrompt | PastCall | PastTurnEnd | Compaction


class TranscriptReader(ABC):
    """Reads one session, a line at a time.

    cwd, branch, commit  Where the session began, as far as the transcript says.
    root                 The root of its work tree, likewise.
    items                What happened, in order.
    skipped_lines        How many were torn, or of an unknown type.
    """

    def __init__(self, file: Path) -> None:
        self.file = file
        self.session = file.stem
        self.cwd = self.root = self.branch = self.commit = ""
        self.items: list[TranscriptItem] = []
        self.calls: dict[str, PastCall] = {}
        self.skipped_lines = 0
        self._last_message = ""

    @staticmethod
    @abstractmethod
    def folders() -> list[str]:
        """Where the client keeps its transcripts on this machine."""

    @staticmethod
    @abstractmethod
    def recognises(line: dict[str, Any]) -> bool:
        """Whether only this client writes such a line."""

    @abstractmethod
    def add_line(self, line: dict[str, Any]) -> bool:
        """Take in a line, and return whether its type is known."""

    @staticmethod
    @abstractmethod
    def read_event(payload: dict[str, Any]) -> Event | None:
        """Read a hook's payload, as the client's translator does."""

    def finish(self) -> None:
        """Complete the items, once the file's last line is in."""
        return

    def add_lines(self, lines: Iterable[dict[str, Any]]) -> None:
        self.skipped_lines += sum(not self.add_line(line) for line in lines)

    def add_message(self, said: str) -> None:
        """Note what the agent told the user."""
        self._last_message = said.strip() or self._last_message

    def add_prompt(self, at: str, typed: str) -> None:
        self.items.append(TypedPrompt(at, typed, self._last_message))
        self._last_message = ""

    def add_call(self, call: PastCall) -> None:
        """Add a call, unless the transcript repeats it."""
        if call.id not in self.calls:
            self.calls[call.id] = call
            self.items.append(call)

    def tool_call(self, call: PastCall) -> tuple[ToolCall, str]:
        """The call as the hook would have had it, and the folder that it ran in."""
        payload = {"tool_name": call.tool, "tool_input": call.arguments, "tool_use_id": call.id}
        event = self.read_event({"hook_event_name": "PreToolUse", "cwd": call.cwd, **payload})
        assert event
        return event.call, event.cwd


def transcript_files(paths: Iterable[str] = ()) -> list[Path]:
    """These files, and the JSON Lines files in these folders. Without any, those of every client here."""
    places = [Path(path) for path in paths]
    if missing := [place for place in places if not place.exists()]:
        raise UserError(f"there is no transcript or folder at {missing[0]}")
    places = places or [Path(folder) for reader in _readers() for folder in reader.folders()]
    found = ([place] if place.is_file() else place.rglob("*.jsonl") for place in places)
    files = dict.fromkeys(file for file in chain(*found) if file.is_file())
    # A session's folder, which is named after its file, is read along with that.
    return sorted(file for file in files if not any(Path(f"{up}.jsonl") in files for up in file.parents))


def read_transcript(
    file: Path, is_wanted: Callable[[str], bool] = lambda cwd: True
) -> TranscriptReader | None:
    """Read a session; None if the file is no known client's. Raises OSError.

    Of a session that began in a folder that is not wanted, no more is read, and it has no items.
    """
    lines, first_lines = json_lines(file), []
    readers, reader = _readers(), None
    for line in islice(lines, _LINES_TO_RECOGNISE):
        first_lines.append(line)
        if reader := next((each(file) for each in readers if each.recognises(line)), None):
            break
    if reader is None:
        return None
    reader.add_lines(first_lines)
    while not reader.cwd and (more := list(islice(lines, 1))):
        reader.add_lines(more)
    if not is_wanted(reader.cwd):
        return type(reader)(file)
    reader.add_lines(lines)
    reader.finish()
    return reader


def json_lines(file: str | os.PathLike[str]) -> Iterator[dict[str, Any]]:
    """Each line's object. It is empty for a line that holds something else."""
    with open(file, encoding="utf-8-sig", errors="replace", newline="\n") as lines:
        for line in filter(str.strip, lines):
            yield json_object(line)


def json_object(given: object) -> dict[str, Any]:
    """An object that may be given as JSON in a string; empty for anything else."""
    try:
        value = json.loads(given) if isinstance(given, str) else given
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def blocks_of(content: object) -> list[dict[str, Any]]:
    """A message's content, which is a string or a list, as blocks."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def text_of(content: object) -> str:
    return "\n".join(filter(None, (text(block, "text") for block in blocks_of(content))))


def _readers() -> list[type[TranscriptReader]]:
    return [client_module(name, "transcripts").READER for name in client_names("transcripts")]
