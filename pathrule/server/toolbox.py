"""The tools that the server offers, in the order in which it lists them."""

from __future__ import annotations

from pathrule.server.activity_tools import GetActivity, LogActivity
from pathrule.server.enforce_tools import DraftRule
from pathrule.server.read_tools import (
    CheckAction,
    GetContext,
    GetTree,
    ReadRecords,
    ReviewRecords,
    SearchRecords,
)
from pathrule.server.tool import Tool
from pathrule.server.write_tools import DeleteRecord, UpdateRecord, WriteMemory, WriteRule, WriteSkill

_ALL: tuple[type[Tool], ...] = (
    GetContext,
    SearchRecords,
    ReadRecords,
    GetTree,
    WriteMemory,
    WriteRule,
    WriteSkill,
    UpdateRecord,
    DeleteRecord,
    CheckAction,
    LogActivity,
    GetActivity,
    ReviewRecords,
    DraftRule,
)
TOOLS = {tool.name(): tool for tool in _ALL}

INSTRUCTIONS = """\
pathrule keeps this repository's memories (what is true), rules (what must not happen) and skills (how a job \
is done), each attached to paths. Paths are from the repository's root.
- If no [pathrule] context has reached you, call get_context at the start, and again with the paths of files \
before you edit them.
- search_records before you work out something that may be known; read_records a skill before you follow it.
- When you learn something lasting that the code does not show, write_memory on the narrowest path. When the \
user gives a standing instruction, write_rule. Correct a wrong record with update_record; do not add a second.
- Before you stop, log_activity, so that the next session can go on from there.
- Never work round a rule that stops you. If it is wrong, tell the user."""
