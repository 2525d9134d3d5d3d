"""Reads Claude Code's transcripts."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from pathrule.clients.claude.translator import DIALECT
from pathrule.clients.homes import home_folder
from pathrule.clients.transcripts import (
    Compaction,
    PastCall,
    PastTurnEnd,
    TranscriptReader,
    blocks_of,
    json_lines,
    text_of,
)
from pathrule.clients.translation import mapping, text

_MESSAGES = ("user", "assistant")
_BOOKKEEPING = re.compile(
    r"system|progress|attachment|summary|mode|.*-(mode|title|name|state|latch)|(api-request|file-history).*"
    r"|queue-operation|last-prompt|pr-link|tools-used"
)
_NOT_TYPED = re.compile(
    r"<(command-|local-command-|bash-|task-notification)|Implement the following plan"
    r"|Operation stopped by hook|The user wants to clarify these questions"
)
_WRAPPER = re.compile(r"\A\s*(<(system[_-]\w+)>.*?</\2>\s*)+", re.DOTALL)
_INTERRUPT = "[Request interrupted by user"
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (\d{1,9})")
_ON_REJECTING = re.compile(
    r"(?:The user doesn't want|Permission for this).*?[Tt]he user said:\n(.*)", re.DOTALL
)


class ClaudeReader(TranscriptReader):
    read_event = staticmethod(DIALECT.read)

    def __init__(self, file: Path) -> None:
        super().__init__(file)
        self._prompts: set[str] = set()
        self._open_turn: PastTurnEnd | None = None
        self._awaits_a_tool = False

    @staticmethod
    def folders() -> list[str]:
        return [os.path.join(home_folder(".claude", "CLAUDE_CONFIG_DIR"), "projects")]

    @staticmethod
    def recognises(line: dict[str, Any]) -> bool:
        return line.get("type") in _MESSAGES and "content" in mapping(line, "message")

    def add_line(self, line: dict[str, Any]) -> bool:
        kind, at, data = text(line, "type"), text(line, "timestamp"), mapping(line, "data")
        agent = text(line, "agentId") or ("subagent" if line.get("isSidechain") else "")
        if not self.cwd and text(line, "cwd"):
            self.session, self.cwd = text(line, "sessionId") or self.session, text(line, "cwd")
        if kind == "assistant":
            self._add_calls(line, agent)
        elif kind == "user":
            self._add_user_line(line, agent)
        elif data.get("type") == "agent_progress":
            around = {key: line.get(key) for key in ("cwd", "gitBranch", "timestamp")}
            self.add_line(
                {**mapping(data, "message"), **around, "agentId": text(data, "agentId") or "subagent"}
            )
        elif line.get("subtype") == "compact_boundary":
            self.items.append(Compaction(at, agent))
        elif (queued := mapping(line, "attachment")).get("commandMode") == "prompt" and not agent:
            self._add_prompt(line, text_of(queued.get("prompt")))
        return kind in _MESSAGES or bool(_BOOKKEEPING.fullmatch(kind))

    def finish(self) -> None:
        if not self._awaits_a_tool:
            self._end_turn()
        if subagents := sorted(self.file.with_suffix("").glob("subagents/**/*.jsonl")):
            for file in subagents:
                self.add_lines(json_lines(file))
            self.items.sort(key=lambda item: item.at)

    def _add_calls(self, line: dict[str, Any], agent: str) -> None:
        at, cwd = text(line, "timestamp"), text(line, "cwd") or self.cwd
        uses = [block for block in _blocks(line) if block.get("type") == "tool_use"]
        for use in uses:
            arguments = mapping(use, "input")
            call = PastCall(at, text(use, "id"), text(use, "name"), arguments, cwd, agent)
            call.branch = text(line, "gitBranch")
            if old := text(arguments, "old_string"):
                call.excerpts[text(arguments, "file_path")] = [old]
            self.add_call(call)
        if not agent:
            self.add_message(text_of(_blocks(line)))
            self._open_turn, self._awaits_a_tool = PastTurnEnd(at), bool(uses)

    def _add_user_line(self, line: dict[str, Any], agent: str) -> None:
        results = [block for block in _blocks(line) if block.get("type") == "tool_result"]
        for result in results:
            if call := self.calls.get(text(result, "tool_use_id")):
                self._add_result(call, result, line)
        if results or agent or line.get("isMeta") or line.get("isCompactSummary"):
            return
        typed = text_of(_blocks(line))
        if typed.startswith(_INTERRUPT):
            self._open_turn = None
            return
        self._end_turn()
        if mapping(line, "origin").get("kind") in (None, "human"):
            self._add_prompt(line, typed)

    def _add_result(self, call: PastCall, result: dict[str, Any], line: dict[str, Any]) -> None:
        said, details = text_of(result.get("content")), mapping(line, "toolUseResult")
        exited = _EXIT_CODE.match(said) if result.get("is_error") else None
        call.ran = bool(exited) or not result.get("is_error")
        if call.ran and "command" in call.arguments:
            call.status = int(exited[1]) if exited else 0
            call.add_output(said)
        if path := text(call.arguments, "file_path"):
            if details.get("type") == "create":
                call.before[path] = None
            elif isinstance(original := details.get("originalFile"), str):
                is_new = not original and call.arguments.get("old_string") == ""
                call.before[path] = None if is_new else original
        if not call.ran and (rejection := _ON_REJECTING.match(said)):
            self._add_prompt(line, rejection[1])

    def _add_prompt(self, line: dict[str, Any], typed: str) -> None:
        typed, uuid = _WRAPPER.sub("", typed).strip(), text(line, "uuid")
        if typed and not _NOT_TYPED.match(typed) and not (uuid and uuid in self._prompts):
            self._prompts.add(uuid)
            self.add_prompt(text(line, "timestamp"), typed)

    def _end_turn(self) -> None:
        if self._open_turn:
            self.items.append(self._open_turn)
        self._open_turn = None


def _blocks(line: dict[str, Any]) -> list[dict[str, Any]]:
    return blocks_of(mapping(line, "message").get("content"))


READER = ClaudeReader
