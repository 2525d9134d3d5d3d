"""The command line that a client runs for a hook, and how to know one of ours in any spelling."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

TIMEOUT_SECONDS = 30
NOT_ON_PATH = "pathrule is not on PATH, so its rules are off."

_SAY_NOT_ON_PATH = f"echo {shlex.quote(json.dumps({'systemMessage': NOT_ON_PATH}))}"
_POSIX_ONLY = "echo `# <#` >/dev/null; "
_POWERSHELL_ONLY = "; exit #> >$null; "
_COMMAND_KEYS = ("command", "bash", "powershell")
_SEPARATORS = "();&|\n"
_REDIRECTION = re.compile(r"\d*>&?[ \t]*[^\s;&|)]+")
_KEYWORDS = {"if", "then", "else", "fi", "{", "}", "!", "exec"}
_LAUNCHERS = {"uv", "uvx", "pipx", "poetry", "pdm", "hatch", "pixi", "python", "py", "env", "cmd", "try"}
_GLUE = {"true", ":", "echo", "printf", "exit", "command", "type", "which", "test", "["}


def shell_command(client: str, *options: str, otherwise: str = "true") -> str:
    """A POSIX command line that answers one hook call, and succeeds even where pathrule is missing.

    `pathrule-hook` starts faster, but it cannot run on Windows, or where pip broke its first line.
    """
    arguments = shlex.join([client, *options])
    return f"pathrule-hook {arguments} 2>/dev/null || pathrule hook {arguments} 2>/dev/null || {otherwise}"


def powershell_command(client: str) -> str:
    """The same for PowerShell, from version 5.1."""
    return f"try {{ pathrule hook {client} }} catch {{}}; exit 0"


def two_shell_command(client: str, *, otherwise: str = "true") -> str:
    """Both of the above in one line, for a client that has one command for all systems and must see no error.

    The first part is a comment to PowerShell, and the second to a POSIX shell.
    """
    posix = shell_command(client, otherwise=otherwise)
    return f"{_POSIX_ONLY}{posix}{_POWERSHELL_ONLY}{powershell_command(client)}"


def plain_command(client: str) -> str:
    """A line for any shell, that passes the hook's exit code on. It fails where pathrule is missing.

    Only PowerShell needs the second half. A POSIX shell reads a bare `exit`, and cmd.exe more arguments.
    """
    return f"pathrule hook {client} ; exit $LASTEXITCODE"


def on_missing(event: str) -> str:
    """What a handler does where pathrule is missing: the session's first says so."""
    return _SAY_NOT_ON_PATH if event == "SessionStart" else "true"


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
    line = line.removeprefix(_POSIX_ONLY)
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
