"""sed and its scripts, and the editing in place that Perl and awk share with it."""

from __future__ import annotations

from pathrule.actions.action import Joined, lazy_text, unknown_text
from pathrule.actions.shell.state import MAX_CHARACTERS
from pathrule.actions.shell.syntax import ShellSyntaxError
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.action import Text
    from pathrule.actions.shell.simple_command import SimpleCommand

_IN_PLACE = "-i -I --in-place"

_DIGITS = "0123456789"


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
        steps = SedParser(script).steps()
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
    """Turn an `r` command whose file's text is known into the equal `a` command."""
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
        def work_out() -> str:
            before = text()
            return change(before) if change and len(before) <= MAX_CHARACTERS else UNKNOWN

        return lazy_text(work_out) if change else unknown_text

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
        if not path or _is_target(call, word, before, after):
            call.edit(word, after)
        elif after() == before():
            call.shell.check_afterwards()  # The texts would not show a change of line endings.
        else:
            call.lose_track()
    call.print()


def _is_target(call: SimpleCommand, word: str, before: Text, after: Text) -> bool:
    """Whether an edit in place counts as changing this file.

    It does if the line names the file. One from a wildcard or a search counts if its text changes, or if
    that is unknown and the line names its folder.
    """
    line = call.shell.scan.line
    if word in line:
        return True
    return word.rpartition("/")[0] in line if after() == UNKNOWN else after() != before()


class SedCommand:
    """One command of a sed script.

    addresses  Line numbers, `$`, `+N`, or a pattern after its `/`.
    argument   The text to add, the file to read or write, or the replacement of `s`.
    """

    def __init__(self, addresses: list[str], negated: bool, letter: str) -> None:
        self.addresses = addresses
        self.negated = negated
        self.letter = letter
        self.pattern = ""
        self.argument = ""
        self.flags = ""


class SedParser:
    """Reads a sed script."""

    def __init__(self, script: str) -> None:
        self.script = script
        self.at = 0

    def steps(self) -> list[SedCommand]:
        """The commands in order. The `w` flag of an `s` comes as a command of its own."""
        steps = []
        self._run(" \t\n;")
        while self.at < len(self.script):
            addresses = self._addresses()
            negated = "!" in self._run(" \t!")
            step = SedCommand(addresses, negated, self._next())
            self._read_arguments(step)
            steps.append(step)
            self._run(" \t\n;")
        return steps

    def _next(self) -> str:
        self.at += 1
        if self.at > len(self.script):
            raise ShellSyntaxError("the sed script ends early")
        return self.script[self.at - 1]

    def _run(self, characters: str) -> str:
        start = self.at
        while self.at < len(self.script) and self.script[self.at] in characters:
            self.at += 1
        return self.script[start : self.at]

    def _rest(self, ends: str = "\n") -> str:
        start = self.at
        while self.at < len(self.script) and self.script[self.at] not in ends:
            self.at += 1 + (self.script[self.at] == "\\")
        self.at = min(self.at, len(self.script))
        return self.script[start : self.at]

    def _delimited(self, delimiter: str) -> str:
        """Read a pattern up to its delimiter, which is plain text inside brackets."""
        start = self.at
        while self._rest(delimiter + "[") or self.script.startswith("[", self.at):
            if self.script.startswith("[", self.at):
                self.at = self.script.find("]", self.at + 2) + 1 or len(self.script)
        text = self.script[start : self.at]
        self._next()
        return text.replace("\\|", "[|]") if delimiter == "|" else text

    def _addresses(self) -> list[str]:
        addresses: list[str] = []
        while not addresses or self._run(", "):
            if self.script.startswith(("/", "\\"), self.at):
                self._run("\\")
                pattern = self._delimited(self._next())
                addresses.append(("I/" if self._run("I") else "/") + pattern)
            elif number := self._run(_DIGITS + "$+~"):
                addresses.append(number)
            else:
                break
        return addresses

    def _read_arguments(self, step: SedCommand) -> None:
        if step.letter in "sy":
            delimiter = self._next()
            step.pattern = self._delimited(delimiter)
            step.argument = self._rest(delimiter)
            self._next()
            step.flags = self._run("gpiImMes" + _DIGITS)
        elif step.letter in "aic":
            self._run(" \t")
            if self.script.startswith("\\", self.at):
                self.at += 1 + self.script.startswith("\\\n", self.at)
            step.argument = self._rest()
        elif step.letter in "rRwWe#":
            step.argument = self._rest().strip()
        elif step.letter in ":btTqQl":
            step.argument = self._rest(";}\n").strip()
        elif step.letter not in "{}=dDgGhHnNpPxzF":
            raise ShellSyntaxError(f"unknown sed command {step.letter}")
