"""awk: its input files, and the files and commands that its program plainly names."""

from __future__ import annotations

from pathrule.actions.shell.programs.sed import filter_files
from pathrule.actions.shell.syntax import is_name
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand

_TOKEN = r'"(?:\\.|[^"\\])*"|(?<=[~(,!{};&|\s])/(?:\\.|[^/\\\n]){1,200}/|#.*|\w+|>>|\|\||[<>]=|\S|\n'
_STATEMENT_ENDS = (";", "}", "\n", ")", "")


def awk(call: SimpleCommand) -> None:
    args, words = call.args, list(call.args.operands)
    program = (
        UNKNOWN if args.has("-f --file") else args.value("-e --source") or (words.pop(0) if words else "")
    )
    settings = [word for word in args.values("-v") + words if "=" in word and is_name(word.partition("=")[0])]
    files = [word for word in words if word not in settings]
    filter_files(call, files, None, in_place=args.value("-i --include") == "inplace")
    if UNKNOWN in program:
        call.lose_track()
    if any(sign in program for sign in (">", "|", "system", "getline")):
        _follow(call, program, dict(setting.split("=", 1) for setting in settings))


def _follow(call: SimpleCommand, program: str, variables: dict[str, str]) -> None:
    import re

    from pathrule.actions.shell.programs.shells import run_text

    call.shell.scan.spend(0, len(program) * 10)
    tokens = [*re.findall(_TOKEN, " " + program), "", ""]
    statement, depth = "", 0
    for position, token in enumerate(tokens[:-2]):
        operand, after = tokens[position + 1 : position + 3]
        value = operand[1:-1].replace('\\"', '"') if operand[:1] == '"' else variables.get(operand, UNKNOWN)
        value = value if after in _STATEMENT_ENDS or token == "<" else UNKNOWN
        depth += (token == "(") - (token == ")")
        if token in ("print", "printf", "getline", "system", ";", "{", "}", "\n"):
            statement, depth = token, 0
        elif token in (">", ">>") and statement.startswith("print") and depth == 0:
            call.write(value, append=token == ">>")
        elif token == "<" and statement == "getline":
            call.read(value)
        elif token == "|" or (token == "(" and statement == "system" and depth == 1):
            run_text(call, value)
