"""sed, and the editing in place that Perl and awk share with it."""

from __future__ import annotations

from pathrule.actions.action import unknown_text
from pathrule.actions.lazy_texts import Joined, derived
from pathrule.actions.shell.programs.sed_script import ScriptReader, SedCommand
from pathrule.actions.shell.syntax import ShellSyntaxError
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.action import Text
    from pathrule.actions.shell.call import SimpleCommand

_IN_PLACE = "-i -I --in-place"


def sed(call: SimpleCommand) -> None:
    args, words = call.args, list(call.args.operands)
    suffix = args.value(_IN_PLACE)
    if args.has(_IN_PLACE) and not suffix and words[1:] and words[0] in ("", ".bak", ".orig"):
        suffix = words.pop(0)  # BSD sed takes the suffix as a word of its own.
    scripts = args.values("-e --expression") + [call.read(word)() for word in args.values("-f --file")]
    steps = _steps(call, "\n".join(scripts) if scripts else words.pop(0) if words else "")

    def change(text: str) -> str:
        from pathrule.actions.shell.programs.regex import BASIC, EXTENDED
        from pathrule.actions.shell.programs.sed_output import run_sed

        if steps is None or args.has("-z --null-data -s"):
            return UNKNOWN
        dialect = EXTENDED if args.has("-E -r --regexp-extended") else BASIC
        return run_sed(call.shell.scan, steps, text, dialect, quiet=args.has("-n --quiet --silent"))

    filter_files(call, words, change, in_place=args.has(_IN_PLACE), suffix=suffix)


def _steps(call: SimpleCommand, script: str) -> list[SedCommand] | None:
    """Parse the script, and note the files and commands that it names."""
    call.shell.scan.spend(0, len(script))
    try:
        steps = ScriptReader(script).steps()
    except ShellSyntaxError:
        call.lose_track()
        return None
    for step in steps:
        if step.letter in "wW":
            call.write(step.argument)
        elif step.letter in "rR":
            _insert_file(step, call.read(step.argument)())
        elif step.letter == "e" or "e" in step.flags:
            call.lose_track()
    return steps


def _insert_file(step: SedCommand, text: str) -> None:
    """With the file's text known, `r` is `a`."""
    if step.letter == "r" and text.endswith("\n") and UNKNOWN not in text and len(step.addresses) == 1:
        step.letter, step.argument = "a", text[:-1].replace("\\", "\\\\")


def filter_files(
    call: SimpleCommand,
    words: list[str],
    change: Callable[[str], str] | None,
    *,
    in_place: bool,
    suffix: str = "",
) -> None:
    """Pass files through a change, to the output or back into each. The suffix names a backup."""

    def changed(text: Text) -> Text:
        return derived(lambda: change(text())) if change else unknown_text

    if not in_place:
        call.print(changed(Joined([call.read(word) for word in words or ["-"]])))
        return
    for word in words:
        call.search(word)
        if call.is_folder(word):
            continue
        path = call.path(word)
        if path and suffix and call.plan.exists(path) and (backup := call.target(word + suffix)):
            call.plan.copy(path, backup)
        before = call.plan.text(path) if path else unknown_text
        after = changed(before)
        call.shell.scan.spend(0.1)
        if not path or _is_meant(call, word, before, after):
            call.edit(word, after)
        elif after() == before():
            call.shell.check_afterwards()  # The texts would not show a change of line endings.
        else:
            call.lose_track()
    call.print()


def _is_meant(call: SimpleCommand, word: str, before: Text, after: Text) -> bool:
    """A file from a wildcard or a search is a target if it changes, or may and its folder is named."""
    line = call.shell.scan.line
    if word in line:
        return True
    return word.rpartition("/")[0] in line if after() == UNKNOWN else after() != before()
