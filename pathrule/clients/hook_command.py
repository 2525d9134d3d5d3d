"""The command line that a client runs for a hook, and how to know one of ours in any spelling.

A client pipes the payload to the line, or appends it as a here-document, which only the last command gets.
So the last command of every line is the one that runs the hook.
"""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from pathrule.base.places import IDLE_CALL_MARK, WORKING_MARK
from pathrule.clients.events import DIFF_SIGNS, PROMPT

TIMEOUT_SECONDS = 30
NOT_ON_PATH = (
    "pathrule is not on PATH, so its rules are off. Install it with pipx install SOURCE, never by name. "
    "SOURCE is its git URL: see install_from in .pathrule/config.toml or ask your team."
)
"""The URL stays out of the line, which is thus the same everywhere and holds nothing from a config."""
FAILED = "pathrule failed, so a call went unchecked: see pathrule doctor."

_POSIX_FOLDER = "${XDG_STATE_HOME:-$HOME/.local/state}"
_POSIX_MARK = f'"{_POSIX_FOLDER}/{WORKING_MARK}"'
_DISCARD_PAYLOAD = "exec cat >/dev/null"
"""A client may take it for a failure if its payload is not read."""
_HAS_A_DIFF = "|".join(f"*{shlex.quote(sign)}*" for sign in DIFF_SIGNS)
_IDLE_MARK = f'"{_POSIX_FOLDER}/{IDLE_CALL_MARK}"'
_IS_THE_CALL = """*"$session"*'"tool_use_id"'*"$call"*"""
_UNLESS_IDLE = (
    f'if [ -w {_IDLE_MARK} ] && read -r session call <{_IDLE_MARK} && [ "$call" ]; then payload=$(cat); '
    f'case $payload in {_HAS_A_DIFF}) ;; {_IS_THE_CALL}) exit;; esac; printf %s "$payload" | '
)
"""Ends the line if the payload is that of the marked call and shows no diff, and else pipes it on.

A mark that cannot be written may be left from an earlier call with the same id.
"""
_POWERSHELL_MARK = "((($env:XDG_STATE_HOME, '~/.local/state') -ne $null)[0] + '/" + WORKING_MARK + "')"
_NOT_COMMANDS = re.compile(
    rf"^echo `#[^`]*` >/dev/null; |rm {re.escape(_POSIX_MARK) % '[a-z]+'}|(?<=then ){_DISCARD_PAYLOAD}"
    rf"|{re.escape(_UNLESS_IDLE)}"
)
_COMMAND_KEYS = ("command", "bash", "powershell")
_SEPARATORS = "();&|\n"
_REDIRECTION = re.compile(r"\d*>&?[ \t]*[^\s;&|)]+")
_KEYWORDS = {"if", "then", "elif", "else", "fi", "{", "}", "!", "exec"}
_LAUNCHERS = {"uv", "uvx", "pipx", "poetry", "pdm", "hatch", "pixi", "python", "py", "env", "cmd", "try"}
_GLUE = {"true", ":", "echo", "printf", "exit", "command", "type", "which", "test", "["}


class IfMissing(Enum):
    """What a handler does where pathrule is not on PATH."""

    STAY_SILENT = auto()
    TELL = auto()
    TELL_IF_IT_WORKED = auto()
    """The hook leaves a mark whenever it works, and telling removes the mark."""

    @classmethod
    def at(cls, event: str, kinds: Mapping[str, str]) -> "IfMissing":
        """Everyone is told when a session starts. Whoever loses pathrule later is told at the next prompt."""
        if event == "SessionStart":
            return cls.TELL
        return cls.TELL_IF_IT_WORKED if kinds[event] == PROMPT else cls.STAY_SILENT


def shell_command(client: str, *options: str, if_missing: IfMissing = IfMissing.STAY_SILENT) -> str:
    """A POSIX command line that answers one hook call, and always succeeds.

    `pathrule-hook` starts faster, but it cannot run on Windows, or where pip broke its first line.
    It is tried without PYTHONPATH, from which Python would load a project's `sitecustomize`.
    """
    arguments, unmark = shlex.join([client, *options]), f"rm {_POSIX_MARK % client}"
    failed, missing = (
        f"echo {shlex.quote(json.dumps({'systemMessage': each}))}" for each in (FAILED, NOT_ON_PATH)
    )
    otherwise = {
        IfMissing.STAY_SILENT: "",
        IfMissing.TELL: f" else {unmark}; {missing};",
        IfMissing.TELL_IF_IT_WORKED: f" elif {unmark}; then {missing};",
    }[if_missing]
    launchers = f"PYTHONPATH= pathrule-hook {arguments} || pathrule hook {arguments}"
    return f"{{ {launchers} || if [ $? != 127 ]; then {failed};{otherwise} fi; }} 2>/dev/null"


def powershell_command(client: str, *options: str, if_missing: IfMissing = IfMissing.STAY_SILENT) -> str:
    """The same for PowerShell, from version 5.1."""
    unmark = f"Remove-Item {_POWERSHELL_MARK % client} -ErrorAction Ignore"
    failed, missing = (f"ConvertTo-Json @{{systemMessage='{each}'}}" for each in (FAILED, NOT_ON_PATH))
    otherwise = {
        IfMissing.STAY_SILENT: "",
        IfMissing.TELL: f"{unmark}; {missing}",
        IfMissing.TELL_IF_IT_WORKED: f"{unmark}; if ($?) {{ {missing} }}",
    }[if_missing]
    attempt = f"{plain_command(client, *options)}; if ($LASTEXITCODE) {{ {failed} }}"
    return f"try {{ {attempt} }} catch {{{otherwise}}}; exit 0"


def two_shell_command(client: str, *options: str, if_missing: IfMissing = IfMissing.STAY_SILENT) -> str:
    """Both of the above in one line, for a client that has one command for all systems."""
    posix = shell_command(client, *options, if_missing=if_missing)
    return _for_both(powershell_command(client, *options, if_missing=if_missing), posix)


def command_on_demand(client: str, *options: str, mark: str) -> str:
    """`two_shell_command` for an event that has work only while `mark` exists. A POSIX shell looks first.

    An installation that has not left its working mark, or could not now, may lack this one too, and is run.
    """
    is_idle = f'[ -w {_POSIX_MARK % client} ] && [ ! -e "{_POSIX_FOLDER}/{mark}" ]'
    posix = f"if {is_idle}; then {_DISCARD_PAYLOAD}; else {shell_command(client, *options)}; fi"
    return _for_both(powershell_command(client, *options), posix)


def command_after_call(client: str, *options: str) -> str:
    """`two_shell_command` for the end of a call, which a POSIX shell skips if the call was marked as idle."""
    hook = shell_command(client, *options)
    return _for_both(powershell_command(client, *options), f"{_UNLESS_IDLE}{hook}; else {hook}; fi")


def plain_command(client: str, *options: str) -> str:
    """A line for any shell, however it is given the payload. It fails where pathrule is missing."""
    return " ".join(["pathrule hook", client, *options])


def exit_code_command(client: str) -> str:
    """`plain_command` for a client that goes by the exit code, which PowerShell would turn into 1."""
    return _for_both(f"{plain_command(client)}; exit $LASTEXITCODE", plain_command(client))


def _for_both(powershell: str, posix: str) -> str:
    """One line in which each shell reads the other's part as a comment.

    To a POSIX shell the backticks enclose a comment. To PowerShell the first only escapes the `#`.
    """
    return f"echo `# >$null; {powershell} #` >/dev/null; {posix}"


def is_our_handler(handler: Mapping[str, Any]) -> bool:
    """Whether a handler runs our hook and no program of the user's."""
    if isinstance(handler.get("args"), list):
        return runs_pathrule([handler.get("command"), *handler["args"]], "hook")
    lines = (handler.get(key) for key in _COMMAND_KEYS)
    return any(isinstance(line, str) and _only_runs_hook(line) for line in lines)


def runs_pathrule(words: list[Any], subcommand: str) -> bool:
    """Whether these words run `pathrule SUBCOMMAND`: by name, by path, or through a launcher such as uv."""
    names = [re.split(r"[/\\]", str(word))[-1].removesuffix(".exe") for word in words]
    program = next((name for name in names if "=" not in name), "").rstrip("0123456789.")
    is_ours = f"pathrule-{subcommand}" in names or ("pathrule", subcommand) in pairwise(names)
    return is_ours and (program.startswith("pathrule") or program in _LAUNCHERS)


def _only_runs_hook(line: str) -> bool:
    line = _NOT_COMMANDS.sub("", line)
    try:
        commands = [words for words in _commands(line) if words and words[0] not in _GLUE]
    except ValueError:
        return False
    return bool(commands) and all(runs_pathrule(words, "hook") for words in commands)


def _commands(line: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(_REDIRECTION.sub(" ", line), posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    lexer.escape = ""  # A backslash is more likely part of a Windows path.
    words: list[str] = []
    for word in lexer:
        if not word.strip(_SEPARATORS):
            yield words
            words = []
        elif words or word not in _KEYWORDS:
            words.append(word)
    yield words
