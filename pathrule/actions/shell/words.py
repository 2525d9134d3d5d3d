"""Reads one shell word: its quotes, parameters and substitutions."""

from __future__ import annotations

from pathrule.actions.shell.limits import MAX_NESTING, MAX_WORDS, TOO_DEEP, LimitPassed
from pathrule.actions.shell.syntax import (
    Arithmetic,
    Literal,
    Node,
    Parameter,
    Part,
    ShellSyntaxError,
    Substitution,
    Word,
)
from pathrule.base.text import UNKNOWN

WORD_ENDS = " \t\n;&|<>()"
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_SPECIAL_PARAMETERS = tuple("0123456789@*#?$!-")
_OPERATORS = ":- := :+ :? ## %% // /# /% ^^ ,, - = + ? # % / ^ , : @"
_LONGEST_ARITHMETIC = 2_000


class WordReader:
    """A position in a text. Words hold commands, so the parser completes this class."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.depth = 0
        self._parts = iter(range(MAX_WORDS))

    def enclosed_commands(self) -> Node:
        """Read commands up to and including a closing parenthesis."""
        raise NotImplementedError

    def all_commands(self) -> Node:
        raise NotImplementedError

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, *choices: str) -> str:
        for choice in choices:
            if self.text.startswith(choice, self.at):
                self.at += len(choice)
                return choice
        return ""

    def take_while(self, characters: str) -> str:
        start, text = self.at, self.text
        while self.at < len(text) and text[self.at] in characters:
            self.at += 1
        return text[start : self.at]

    def require(self, closer: str) -> None:
        if not self.take(closer):
            raise ShellSyntaxError(f"expected {closer}")

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise LimitPassed(TOO_DEEP)

    def count_part(self) -> None:
        if next(self._parts, None) is None:
            raise LimitPassed(f"has over {MAX_WORDS:,} words")

    def word(self, ends: str = WORD_ENDS) -> Word:
        parts: Word = []
        while character := self.peek():
            self.count_part()
            if ends is WORD_ENDS and (opener := self.take("<(", ">(")):
                parts.append(Substitution(opener[0], self.enclosed_commands(), True))
            elif character in ends:
                break
            elif character in "\\'\"":
                parts += self._quotation()
            elif character in "$`":
                parts += self._expansion(quoted=False)
            else:
                parts.append(Literal(self._plain(ends + "\\'\"$`"), False))
                if ends is WORD_ENDS and self.peek() == "(" and self.text[self.at - 1] in "?*+@!":
                    parts.append(Literal(self._pattern_group(), False))
        return parts

    def quoted_text(self, end: str = "") -> Word:
        """Text in double quotes, or a heredoc's body, where only expansions are special."""
        parts: Word = [Literal("", True)]
        while (character := self.peek()) and character != end:
            self.count_part()
            if character in "$`":
                parts += self._expansion(quoted=True)
            elif self.take("\\"):
                escaped = self.take("$", "`", "\\", "\n", end) or "\\"
                parts.append(Literal(escaped.strip("\n"), True))
            else:
                parts.append(Literal(self._plain("$`\\" + end), True))
        return parts

    def within(self, text: str) -> WordReader:
        """A reader for text that was cut out of this one."""
        reader = type(self)(text)
        reader.depth, reader._parts = self.depth, self._parts
        reader.descend()
        return reader

    def arithmetic(self) -> Arithmetic | None:
        """Read `((...))`, unless these are two opening parentheses."""
        if not self.text.startswith("((", self.at):
            return None
        depth = 0
        for end in range(self.at + 1, min(len(self.text), self.at + _LONGEST_ARITHMETIC)):
            depth += (self.text[end] == "(") - (self.text[end] == ")")
            if depth == 0:
                if not self.text.startswith("))", end):
                    break
                expression, self.at = self.text[self.at + 2 : end], end + 2
                return Arithmetic(self.within(expression).quoted_text())
        return None

    def _plain(self, ends: str) -> str:
        start = end = self.at
        text, size = self.text, len(self.text)
        while end < size and text[end] not in ends:
            end += 1
        self.at = end
        return text[start:end]

    def _pattern_group(self) -> str:
        start, depth = self.at, 0
        while self.at == start or depth:
            self._plain("()\n")
            if not (sign := self.take("(", ")")):
                raise ShellSyntaxError("expected )")
            depth += 1 if sign == "(" else -1
        return self.text[start : self.at]

    def _quotation(self) -> Word:
        if self.take("\\\n"):
            return []
        if self.take("\\"):
            return [Literal(self.take(self.peek()) or "\\", True)]
        if self.take('"'):
            parts = self.quoted_text('"')
            self.require('"')
            return parts[1:] or parts
        start, end = self.at + 1, self.text.find("'", self.at + 1)
        if end < 0:
            raise ShellSyntaxError("expected '")
        self.at = end + 1
        return [Literal(self.text[start:end], True)]

    def _escaped_until(self, end: str) -> str:
        start = self.at
        while self._plain("\\" + end) or self.peek() == "\\":
            self.at += 2 * (self.peek() == "\\")
        self.require(end)
        return self.text[start : self.at - 1]

    def _expansion(self, *, quoted: bool) -> Word:
        if self.take("`"):
            return [self._backticks(quoted)]
        self.at += 1
        if not quoted and self.take("'"):
            from pathrule.actions.escapes import unescape

            return [Literal(unescape(self._escaped_until("'")), True)]
        if not quoted and self.peek() == '"':
            return self._quotation()
        if arithmetic := self.arithmetic():
            return [arithmetic]
        if self.take("("):
            return [Substitution("$", self.enclosed_commands(), quoted)]
        if self.take("{"):
            return [self._braced(quoted)]
        name = self.take(*_SPECIAL_PARAMETERS) or self.take_while(_NAME_CHARACTERS)
        return [Parameter(name, quoted) if name else Literal("$", quoted)]

    def _backticks(self, quoted: bool) -> Part:
        pieces = self._escaped_until("`").split("\\\\")
        for escaped in "$`" + '"' * quoted:
            pieces = [piece.replace("\\" + escaped, escaped) for piece in pieces]
        try:
            return Substitution("$", self.within("\\".join(pieces)).all_commands(), quoted)
        except ShellSyntaxError:
            # Bash parses backticks only as it runs them, and carries on if it cannot.
            return Literal(UNKNOWN, quoted)

    def _braced(self, quoted: bool) -> Parameter:
        self.descend()
        prefix = "" if self.text.startswith("}", self.at + 1) else self.take("#", "!")
        part = Parameter(self.take_while(_NAME_CHARACTERS) or self.take(*_SPECIAL_PARAMETERS), quoted, prefix)
        if self.take("["):
            part.index = self.word("]}")
            self.require("]")
        if self.peek() != "}":
            part.operator = self.take(*_OPERATORS.split()) or UNKNOWN
            if part.operator.startswith("/"):
                part.argument = self.word("/}")
                part.replacement = self.word("}") if self.take("/") else []
            else:
                part.argument = self.quoted_text("}") if self._is_default(part) else self.word("}")
        self.require("}")
        self.depth -= 1
        return part

    def _is_default(self, part: Parameter) -> bool:
        """In `"${name:-it's}"` the apostrophe is plain text."""
        return part.quoted and part.operator[-1] in "-=+?" and self.peek() != '"'
