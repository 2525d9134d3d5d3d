"""Interpreters, whose inline code is followed as far as it plainly names files and commands."""

from __future__ import annotations

from pathrule.actions.action import unknown_text
from pathrule.actions.shell.programs.shells import script_text
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand

_SYNTAX_CHECKS = {"node": "-c --check", "perl": "-c", "ruby": "-c", "php": "-l"}


def _code(call: SimpleCommand, flags: str) -> tuple[str, list[str]]:
    """The code that this command line supplies, if any, and the arguments that the code gets."""
    words = call.args.operands
    if call.args.has(flags):
        return "\n".join(call.args.values(flags)), words
    for word in words:
        call.mention(word)
    if words and words[0] != "-" and not call.args.has(_SYNTAX_CHECKS.get(call.name, "")):
        call.name_script(words)
    return script_text(call, words[0] if words else "-") or UNKNOWN, words[1:]


def run_python(call: SimpleCommand) -> None:
    if module := call.args.value("-m"):
        call.run([module, *call.args.operands])
        return
    code, words = _code(call, "-c")
    if code != UNKNOWN:
        from pathrule.actions.shell.inline.python import follow_python

        follow_python(call, code, words)
    _finish(call)


def run_node(call: SimpleCommand) -> None:
    code, words = _code(call, "-e --eval -p --print -pe")
    if code != UNKNOWN and "dotenv/config" in call.args.values("-r --require --import"):
        call.read(".env")
    _follow(call, "javascript", code, words)


def run_php(call: SimpleCommand) -> None:
    _follow(call, "php", *_code(call, "-r"))


def run_perl_or_ruby(call: SimpleCommand) -> None:
    from pathrule.actions.shell.programs.sed import filter_files

    args = call.args
    code, words = _code(call, "-e -E")

    def change(text: str) -> str:
        from pathrule.actions.shell.programs.sed_output import run_perl

        if call.name != "perl" or not args.has("-p") or not args.only("-p -i -e -E -w -0 -7"):
            return UNKNOWN
        return run_perl(call.shell.scan, code, text, whole=args.has("-0"))

    if args.has("-n -p -a -i"):
        filter_files(call, words, change, in_place=args.has("-i"), suffix=args.value("-i"))
    _follow(call, call.name, code, words)


def _follow(call: SimpleCommand, language: str, code: str, arguments: list[str]) -> None:
    if code != UNKNOWN:
        from pathrule.actions.shell.inline.scripts import follow_script

        follow_script(call, language, code, arguments)
    _finish(call)


def _finish(call: SimpleCommand) -> None:
    call.lose_track()
    call.print(unknown_text)
    call.status = None
