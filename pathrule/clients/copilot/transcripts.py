"""Reads Copilot CLI's transcripts."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from pathrule.actions.patches import parse_envelope
from pathrule.clients.copilot.translator import read_cli_event, user_folder
from pathrule.clients.transcripts import Compaction, PastCall, PastTurnEnd, TranscriptReader
from pathrule.clients.translation import mapping, text

_TYPES = re.compile(r"abort|(session|user|assistant|tool|hook|system|permission|subagent|skill|model)\.\w+")
_NAMES_IN_HOOKS = {
    "bash": "Bash",
    "view": "Read",
    "create": "Write",
    "edit": "Edit",
    "str_replace_editor": "Edit",
    "grep": "Grep",
    "glob": "Glob",
}
_EXIT_CODE = re.compile(r"<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,9})>")
_STILL_RUNNING = re.compile(r"<command with shellId: (\S+) is still running")


class CopilotReader(TranscriptReader):
    read_event = staticmethod(read_cli_event)

    def __init__(self, file: Path) -> None:
        super().__init__(file)
        self._latest_cwd = ""
        self._open_turn: PastTurnEnd | None = None
        self._running: dict[str, PastCall] = {}
        """The commands that outlived their calls, by their shell's id."""

    @staticmethod
    def folders() -> list[str]:
        return [os.path.join(user_folder(), "session-state")]

    @staticmethod
    def recognises(line: dict[str, Any]) -> bool:
        return "data" in line and bool(_TYPES.fullmatch(text(line, "type")))

    def add_line(self, line: dict[str, Any]) -> bool:
        kind, at, agent = (text(line, key) for key in ("type", "timestamp", "agentId"))
        data = mapping(line, "data")
        if kind in ("session.start", "session.resume", "session.context_changed"):
            self._add_context(mapping(data, "context") or data)
            self.session = text(data, "sessionId") or self.session
        elif kind == "tool.execution_start":
            self._add_call(at, data, agent or text(data, "parentToolCallId"))
        elif kind == "tool.execution_complete" and (call := self.calls.get(text(data, "toolCallId"))):
            self._add_result(call, data)
        elif kind == "session.compaction_complete":
            self.items.append(Compaction(at, agent))
        elif kind == "abort":
            self._open_turn = None
        elif kind == "assistant.message" and not agent:
            self.add_message(text(data, "content"))
            self._open_turn = None if data.get("toolRequests") else PastTurnEnd(at)
        elif kind == "user.message" and not agent:
            self.finish()
            if data.get("source") in (None, "user"):
                self.add_prompt(at, text(data, "content"))
        return bool(_TYPES.fullmatch(kind))

    def finish(self) -> None:
        if self._open_turn:
            self.items.append(self._open_turn)
        self._open_turn = None

    def _add_context(self, context: dict[str, Any]) -> None:
        self._latest_cwd = text(context, "cwd") or self._latest_cwd
        if not self.cwd:
            facts = (text(context, key) for key in ("cwd", "gitRoot", "branch", "headCommit"))
            self.cwd, self.root, self.branch, self.commit = facts

    def _add_call(self, at: str, data: dict[str, Any], agent: str) -> None:
        tool, arguments = text(data, "toolName"), mapping(data, "arguments")
        call = PastCall(
            at, text(data, "toolCallId"), _NAMES_IN_HOOKS.get(tool, tool), arguments, self._latest_cwd, agent
        )
        if tool == "apply_patch":
            call.arguments = {"patch": text(data, "arguments") or text(arguments, "input", "patch")}
            call.learn_from(parse_envelope(call.arguments["patch"]))
        elif old := text(arguments, "old_str"):
            call.excerpts[text(arguments, "path")] = [old]
        elif "file_text" in arguments:  # The tool refuses to replace a file.
            call.before[text(arguments, "path")] = None
        self.add_call(call)

    def _add_result(self, call: PastCall, data: dict[str, Any]) -> None:
        said = text(mapping(data, "result"), "content")
        call.ran = data.get("success") is not False
        call = (
            self._running.get(text(call.arguments, "shellId"), call)
            if "command" not in call.arguments
            else call
        )
        if running := _STILL_RUNNING.search(said):
            self._running[running[1]] = call
        elif codes := _EXIT_CODE.findall(said):
            call.status = int(codes[-1])
        call.add_output(said if "command" in call.arguments else "")


READER = CopilotReader
