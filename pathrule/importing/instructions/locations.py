"""What a file is to the tool that reads it, going by its path alone."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from typing import Literal

Format = Literal["agents", "plain", "claude", "cursor", "windsurf", "copilot", "cline", "kiro", "skill"]
"""`agents` is CLAUDE.md and its like; `plain` is the same without `@` imports. The others have headers."""

_RULE_FOLDERS: dict[str, Format] = {
    ".claude/rules": "claude",
    ".cursor/rules": "cursor",
    ".windsurf/rules": "windsurf",
    ".devin/rules": "windsurf",
    ".github/instructions": "copilot",
    ".cline/rules": "cline",
    ".clinerules": "cline",
    ".kiro/steering": "kiro",
}
_TOOL_FOLDERS = (
    *(".agent", ".agents", ".claude", ".cline", ".clinerules", ".codex", ".cursor", ".devin"),
    *(".gemini", ".github", ".kiro", ".opencode", ".windsurf"),
)
_FOLDERS: dict[str, Format] = {**{f"{tool}/skills": "skill" for tool in _TOOL_FOLDERS}, **_RULE_FOLDERS}

_IN_FOLDER = re.compile(rf"(?:^|/)({'|'.join(map(re.escape, _FOLDERS))})(?:/|$)", re.IGNORECASE | re.ASCII)
_AGENTS = re.compile(
    r"(?:^|/)(?:\.claude/|\.gemini/)?(claude|agents|gemini)(\.local|\.override)?\.md$", re.IGNORECASE
)
_PLAIN = re.compile(
    r"(?:^|/)(\.cursorrules|\.windsurfrules|\.clinerules|\.github/copilot-instructions\.md)$", re.IGNORECASE
)
_LOOKALIKE = re.compile(
    r"(?:\.mdc|(?:\.|copilot-)instructions\.md)$"
    r"|/(?:AGENT|QWEN|WARP|CRUSH|(?:AGENTS|CLAUDE|GEMINI)\.[\w.-]+)\.md$"
    r"|(?i:/\.?(?:\.\w*|cursor|windsurf|cline)-?(?:rules|guidelines|hints)(?:[.-](?:md|txt|code|local))?$"
    r"|/\.[\w-]+/(?:[\w-]+[_-])?(?:rules?|instructions|guidelines|steering|microagents)(?:-[\w-]+)?"
    r"(?:(?:/.+)?\.(?:md|markdown|txt))?$)"
)
_SAMPLES = re.compile(r"(?:^|/)_*(fixtures?|templates?|assets|samples?|testdata|skills)_*(?:/|$)")
_PROSE = re.compile(
    r"(?:^|/)\.?(docs?|documentation|content|website|blog|pages|wiki|agents|commands|prompts)/", re.IGNORECASE
)


@dataclass(frozen=True)
class Location:
    format: Format
    base: str
    """The folder that the file speaks for; "" for the root."""
    name: str = ""
    """Its path within a folder of rules or skills."""

    @property
    def has_header(self) -> bool:
        """Whether its tool would read one."""
        return self.format not in ("agents", "plain")

    @property
    def sample_folder(self) -> str:
        """The folder, if any, that suggests a copy for other projects, and no guidance for this one."""
        found = _SAMPLES.search(self.base)
        return found[1] if found else ""


def locate(path: str) -> Location | None:
    if (found := _IN_FOLDER.search(path)) and found.end() < len(path):
        return Location(_FOLDERS[found[1].lower()], path[: found.start()], path[found.end() :])
    if found := _AGENTS.search(path):
        return Location("agents", path[: found.start()])
    if found := _PLAIN.search(path):
        return Location("plain", path[: found.start()])
    return None


def locate_named(path: str) -> Location:
    """The location of a file in no known place, which the user asked for by name."""
    *folders, name = path.split("/")
    if name.lower().endswith((".mdc", ".instructions.md")):
        depth = next((depth for depth, each in enumerate(folders) if each.lower() in _TOOL_FOLDERS), 0)
        return Location(
            "cursor" if name.lower().endswith(".mdc") else "copilot", "/".join(folders[:depth]), name
        )
    if is_skill_file(path):
        return Location("skill", "", name)
    return Location("claude" if name.lower().endswith(".md") else "plain", "", name)


def looks_like_instructions(path: str) -> bool:
    """Whether a file's name suggests rules for some agent, wherever it lies."""
    return bool(_LOOKALIKE.search(f"/{path}"))


def may_hold_instructions(folder: str) -> bool:
    return bool(_IN_FOLDER.search(folder)) or posixpath.basename(folder).lower() in _TOOL_FOLDERS


def is_skill_file(path: str) -> bool:
    return posixpath.basename(path).lower() == "skill.md"


def is_personal(path: str) -> bool:
    return path.lower().endswith((".local.md", ".local.mdc"))


def is_claude_file(path: str) -> bool:
    found = _AGENTS.search(path)
    return bool(found and found[1].lower() == "claude")


def has_odd_case(path: str) -> bool:
    """Whether the name is like `claude.md`, which a client loads only where the file system ignores case."""
    found = _AGENTS.search(path)
    return bool(found and not (found[1].isupper() and path.endswith(".md")))


def is_among_prose(path: str) -> bool:
    """Whether this lies where an `agents.md` is likely a page about agents."""
    return bool(_PROSE.search(path))
