"""Parses sed scripts."""

from __future__ import annotations

from pathrule.actions.shell.syntax import ShellSyntaxError

_DIGITS = "0123456789"


class SedCommand:
    """One command.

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


class ScriptReader:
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
        """A pattern. Its delimiter is plain text inside brackets."""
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
