"""What plain sed scripts, and Perl's `s///`, make of a text."""

from __future__ import annotations

import re

from pathrule.actions.shell.programs.filters import lines_of, text_of
from pathrule.actions.shell.programs.regex import PERL, BoundedRegex, CannotEvaluate
from pathrule.actions.shell.programs.sed import SedCommand, SedParser
from pathrule.actions.shell.syntax import ShellSyntaxError
from pathrule.base.text import MAX_TEXT_BYTES, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.state import Scan

_REPLACEMENT = re.compile(r"\\.|&|[^\\&]+", re.S)
_PERL_REPLACEMENT = re.compile(r"\\.|\$\{\d\}|[$@][\w&{]|.", re.S)
_STEP_COST = 50
"""One command on one line, in the units of the scan's allowance for matching."""


def run_sed(scan: Scan, steps: list[SedCommand], text: str, dialect: str, *, quiet: bool) -> str:
    lines = lines_of(text)
    try:
        editor = _Editor(scan, steps, dialect, len(lines))
        if not quiet and UNKNOWN not in text and editor.spares(text):
            return text
        scan.matching_left -= len(lines) * len(steps) * _STEP_COST
        if UNKNOWN in text or scan.matching_left < 0:
            return UNKNOWN
        output = editor.run(lines, quiet)
    except (CannotEvaluate, ValueError):
        return UNKNOWN
    return output if text.endswith("\n") else output.removesuffix("\n")


def run_perl(scan: Scan, code: str, text: str, *, whole: bool = False) -> str:
    """The text after code that is nothing but substitutions, applied to each line or to the whole."""
    try:
        pieces = [text] if whole else re.findall(r".*\n|.+", text)
        for step in SedParser(code).steps():
            interpolates = re.search(r"(?<!\\)[$@]\w", step.pattern)
            if step.letter != "s" or step.addresses or interpolates or UNKNOWN in text:
                raise CannotEvaluate
            substitution = _Substitution(scan, step, step.pattern, PERL)
            pieces = [substitution.apply(piece) for piece in pieces]
    except (CannotEvaluate, ShellSyntaxError):
        return UNKNOWN
    return "".join(pieces)


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: {"n": "\n", "t": "\t"}.get(match[1], match[1]), text, flags=re.S)


class _Substitution:
    def __init__(self, scan: Scan, step: SedCommand, pattern: str, dialect: str) -> None:
        if "e" in step.flags or len(step.flags) > 9:
            raise CannotEvaluate
        self._scan = scan
        self.regex = BoundedRegex(scan, pattern, dialect, "".join(set(step.flags.lower()) & set("ims")))
        first = int(re.sub(r"\D", "", step.flags) or 1) - 1
        self._wanted = slice(first, None if "g" in step.flags else first + 1)
        tokens = (_PERL_REPLACEMENT if dialect == PERL else _REPLACEMENT).findall(step.argument)
        self._pieces = [self._piece(token, dialect) for token in tokens]
        self._skips_empty = dialect != PERL
        self.matched = False

    @staticmethod
    def _piece(token: str, dialect: str) -> str | int:
        """Return one piece of a replacement: its text, or the number of a group."""
        if token == ("$&" if dialect == PERL else "&"):
            return 0
        if token[0] == "\\" or (dialect == PERL and token[1:]):
            if token.strip("\\${}").isdecimal():
                return int(token.strip("\\${}"))
            if token[0] != "\\" or (token[1].isalpha() and token[1] not in "nt"):
                raise CannotEvaluate
        return _unescape(token)

    def apply(self, line: str) -> str:
        matches = self.regex.finds(line)
        if self._skips_empty:
            ends = {match.end() for match in matches if match[0]}
            matches = [match for match in matches if match[0] or match.start() not in ends]
        self.matched = bool(matches := matches[self._wanted])
        done, at = [], 0
        for match in matches:
            if any(isinstance(piece, int) and piece > match.re.groups for piece in self._pieces):
                raise CannotEvaluate
            new = "".join(match[piece] or "" if isinstance(piece, int) else piece for piece in self._pieces)
            self._scan.matching_left -= _STEP_COST * len(self._pieces) + 10 * len(new)
            if self._scan.matching_left < 0:
                raise CannotEvaluate
            done += [line[at : match.start()], new]
            at = match.end()
        return "".join(done) + line[at:]


class _Editor:
    def __init__(self, scan: Scan, steps: list[SedCommand], dialect: str, last: int) -> None:
        if any(step.letter not in "sdpaicq{}#" for step in steps):
            raise CannotEvaluate
        self._steps = steps
        self._last = last
        self._regexes: dict[str, BoundedRegex] = {}
        self._substitutions: dict[SedCommand, _Substitution] = {}
        self._range_starts = {step: 0 for step in steps if step.addresses[:1] == ["0"]}
        self._begun = set(self._range_starts)
        pattern = ""
        for step in steps:
            for address in step.addresses:
                flags, slash, written = address.partition("/")
                if slash:
                    pattern = written
                    self._regexes[address] = BoundedRegex(scan, pattern, dialect, flags.lower())
            if step.letter == "s":
                self._substitutions[step] = _Substitution(scan, step, step.pattern or pattern, dialect)
        self._output: list[str] = []
        self._quits = False

    def spares(self, text: str) -> bool:
        """Whether the script surely leaves the text as it is. This is quick, for edits of many files."""
        for step in self._steps:
            first = "".join(step.addresses[:1])
            regex = self._substitutions[step].regex if step.letter == "s" else self._regexes.get(first)
            if not regex or step.negated or regex.may_match(text):
                return False
        return True

    def run(self, lines: list[str], quiet: bool) -> str:
        size = 0
        for number, line in enumerate(lines, 1):
            appended: list[str] = []
            start = len(self._output)
            edited = self._edit(number, line, appended)
            self._output += appended if quiet or edited is None else [edited, *appended]
            size += sum(map(len, self._output[start:]))
            if size > MAX_TEXT_BYTES:
                raise CannotEvaluate
            if self._quits:
                break
        return text_of(self._output)

    def _edit(self, number: int, line: str, appended: list[str]) -> str | None:
        """The line after all the steps, or None if it is deleted."""
        skipping = 0
        for step in self._steps:
            letter = step.letter
            if skipping or self._selects(step, number, line) == step.negated:
                skipping += (letter == "{") - (letter == "}")
            elif letter == "s":
                line = self._substitutions[step].apply(line)
                self._output += [line] * ("p" in step.flags and self._substitutions[step].matched)
            elif letter in "aip":
                lines = appended if letter == "a" else self._output
                lines.append(line if letter == "p" else _unescape(step.argument))
            elif letter in "cd":
                if letter == "c" and step not in self._range_starts:
                    self._output.append(_unescape(step.argument))
                return None
            elif letter == "q":
                self._quits = True
                break
        return line

    def _selects(self, step: SedCommand, number: int, line: str) -> bool:
        if len(step.addresses) < 2:
            return all(self._is_at(address, number, line) for address in step.addresses)
        first, last = step.addresses
        if step not in self._range_starts:
            if first.isdecimal() and number > int(first) and step not in self._begun:
                raise CannotEvaluate  # The range's first line never reached this step, and seds differ then.
            if not self._is_at(first, number, line):
                return False
            self._range_starts[step] = number
            self._begun.add(step)
        start = self._range_starts[step]
        if last in self._regexes:
            ends = number > start and self._is_at(last, number, line)
        else:
            ends = number >= (self._last if last == "$" else int(last) + start * (last[0] == "+"))
        if ends:
            del self._range_starts[step]
        return True

    def _is_at(self, address: str, number: int, line: str) -> bool:
        if address in self._regexes:
            return bool(self._regexes[address].finds(line))
        return number == (self._last if address == "$" else int(address))
