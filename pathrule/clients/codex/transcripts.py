"""Reads Codex's transcripts, which it calls rollouts."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path
from typing import Any

from pathrule.actions.patches import parse_envelope
from pathrule.clients.codex.translator import DIALECT
from pathrule.clients.homes import home_folder
from pathrule.clients.transcripts import (
    Compaction,
    PastCall,
    PastTurnEnd,
    TranscriptReader,
    json_object,
    text_of,
)
from pathrule.clients.translation import mapping, text, texts

_TYPES = (
    "session_meta",
    "turn_context",
    "response_item",
    "event_msg",
    "compacted",
    "world_state",
    "token_usage_record",
)
_SHELLS = ("exec_command", "shell_command", "shell")
_EXIT_CODE = re.compile(
    r'(?:^Process exited with code |^Exit code: |"exit_code": ?)(-?\d{1,9})', re.MULTILINE
)
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)
_NEVER_RAN = re.compile(
    r"[\w ]{,40}(blocked by|rejected|aborted by user|verification failed|failed to parse)"
)


class CodexReader(TranscriptReader):
    read_event = staticmethod(DIALECT.read)

    def __init__(self, file: Path) -> None:
        super().__init__(file)
        self._turn_cwd = ""
        self._is_subagent = False
        self._running: dict[str, PastCall] = {}
        """The commands that outlived their calls, by the number under which the agent asks after them."""

    @staticmethod
    def folders() -> list[str]:
        home = home_folder(".codex", "CODEX_HOME")
        return [os.path.join(home, name) for name in ("sessions", "archived_sessions")]

    @staticmethod
    def recognises(line: dict[str, Any]) -> bool:
        return line.get("type") in _TYPES and "payload" in line

    def add_line(self, line: dict[str, Any]) -> bool:
        payload, at = mapping(line, "payload"), text(line, "timestamp")
        kind, item = text(payload, "type") or text(line, "type"), mapping(payload, "item")
        if kind == "session_meta" and not self.cwd:
            self.session = text(payload, "id") or self.session
            self.branch, self.commit = (
                text(mapping(payload, "git"), key) for key in ("branch", "commit_hash")
            )
            self._is_subagent = "subagent" in mapping(payload, "source")
        if kind in ("session_meta", "turn_context"):
            self._turn_cwd = text(payload, "cwd") or self._turn_cwd
            self.cwd = self.cwd or self._turn_cwd
        elif kind in ("function_call", "custom_tool_call"):
            self._add_call(at, payload)
        elif kind in ("function_call_output", "custom_tool_call_output"):
            if call := self.calls.get(text(payload, "call_id")):
                self._add_result(call, text_of(payload.get("output")))
        elif kind == "compacted":
            self.items.append(Compaction(at))
        elif kind == "task_complete" and not self._is_subagent:
            self.items.append(PastTurnEnd(at))
        elif (kind == "user_message" or item.get("type") == "UserMessage") and not self._is_subagent:
            self.add_prompt(at, text(payload, "message") or text_of(item.get("content")))
        elif kind == "message" and payload.get("role") == "assistant":
            self.add_message(text_of(payload.get("content")))
        return line.get("type") in _TYPES

    def _add_call(self, at: str, payload: dict[str, Any]) -> None:
        tool = "__".join(texts(payload, "namespace", "name"))
        arguments = json_object(payload.get("arguments"))
        call = PastCall(at, text(payload, "call_id"), tool, arguments, self._turn_cwd)
        if tool in _SHELLS:
            command = text(arguments, "cmd", "command") or shlex.join(texts(arguments, "command"))
            call.tool, call.arguments = "Bash", {"command": command, "workdir": text(arguments, "workdir")}
        elif tool == "apply_patch":
            call.arguments = {"patch": text(payload, "input") or text(arguments, "input")}
            call.learn_from(parse_envelope(call.arguments["patch"]))
        self.add_call(call)

    def _add_result(self, call: PastCall, said: str) -> None:
        head = said.partition("\nOutput:")[0]
        call.ran = not _NEVER_RAN.match(head)
        if call.tool == "write_stdin":
            call = self._running.get(str(call.arguments.get("session_id")), call)
        if running := _STILL_RUNNING.search(head):
            self._running[running[1]] = call
        elif exited := _EXIT_CODE.search(head):
            call.status = int(exited[1])
        call.add_output(said[len(head) :])


READER = CodexReader
