"""Parses bash's words, simple commands, redirects, pipelines and lists."""

from __future__ import annotations

from pathrule.actions.shell.state import MAX_NESTING, MAX_WORDS, TOO_DEEP, LimitPassed
from pathrule.actions.shell.syntax import (
    Arithmetic,
    Assignment,
    Chain,
    Function,
    Literal,
    Node,
    Parameter,
    Part,
    Pipeline,
    Redirect,
    Redirected,
    ShellSyntaxError,
    Simple,
    Subshell,
    Substitution,
    Word,
    is_name,
    plain_text,
)
from pathrule.base.text import UNKNOWN

WORD_ENDS = " \t\n;&|<>()"
NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_SPECIAL_PARAMETERS = tuple("0123456789@*#?$!-")
_OPERATORS = ":- := :+ :? ## %% // /# /% ^^ ,, - = + ? # % / ^ , : @"
_OPENERS = ("{", "if", "for", "select", "while", "until", "case", "function", "[[")
_CLOSERS = ("}", "then", "elif", "else", "fi", "do", "done", "esac")
_REDIRECTS = ("<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>")
_DECLARERS = ("export", "local", "declare", "typeset", "readonly")
_LONGEST_ARITHMETIC = 2_000


class Cursor:
    """A position in a text that is being parsed, within the limits of nesting and length."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.depth = 0
        self._parts = iter(range(MAX_WORDS))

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

    def take_until(self, ends: str) -> str:
        start = end = self.at
        text, size = self.text, len(self.text)
        while end < size and text[end] not in ends:
            end += 1
        self.at = end
        return text[start:end]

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


class Parser(Cursor):
    """Reads bash from a position in a text. Words and commands nest in each other, so it reads both."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._heredocs: list[Redirect] = []

    # Words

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
                parts.append(Literal(self.take_until(ends + "\\'\"$`"), False))
                if ends is WORD_ENDS and self.peek() == "(" and self.text[self.at - 1] in "?*+@!":
                    parts.append(Literal(self._pattern_group(), False))
        return parts

    def quoted_text(self, end: str = "") -> Word:
        """Read text in double quotes, or a heredoc's body, where only expansions are special."""
        parts: Word = [Literal("", True)]
        while (character := self.peek()) and character != end:
            self.count_part()
            if character in "$`":
                parts += self._expansion(quoted=True)
            elif self.take("\\"):
                escaped = self.take("$", "`", "\\", "\n", end) or "\\"
                parts.append(Literal(escaped.strip("\n"), True))
            else:
                parts.append(Literal(self.take_until("$`\\" + end), True))
        return parts

    def within(self, text: str) -> Parser:
        """Return a parser for text that was cut out of this one, which shares its limits."""
        reader = Parser(text)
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

    def _pattern_group(self) -> str:
        start, depth = self.at, 0
        while self.at == start or depth:
            self.take_until("()\n")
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
        while self.take_until("\\" + end) or self.peek() == "\\":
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
        name = self.take(*_SPECIAL_PARAMETERS) or self.take_while(NAME_CHARACTERS)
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
        part = Parameter(self.take_while(NAME_CHARACTERS) or self.take(*_SPECIAL_PARAMETERS), quoted, prefix)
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
        """Whether a quoted default is ahead, as in `"${name:-it's}"`, where `'` is plain text."""
        return part.quoted and part.operator[-1] in "-=+?" and self.peek() != '"'

    # Commands

    def line(self) -> Node | None:
        """Read the next whole line, or None at the end. Bash runs each before it parses the next."""
        self.skip_lines()
        if not self.peek():
            return None
        commands = self.commands(one_line=True)
        if self.peek() and not self._newline():
            raise ShellSyntaxError(f"unexpected {self.peek()}")
        self._read_heredocs()
        return commands

    def all_commands(self) -> Node:
        return Chain([(";", line) for line in iter(self.line, None)])

    def enclosed_commands(self) -> Node:
        """Read commands up to and including a closing parenthesis."""
        self.descend()
        outer, self._heredocs = self._heredocs, []
        commands = self.commands()
        self.require(")")
        self._heredocs = outer + self._heredocs
        self.depth -= 1
        return commands

    def commands(self, *, one_line: bool = False) -> Node:
        """Read a list of commands, up to whatever closes it."""
        links: list[tuple[str, Node]] = []
        skip = self.skip_blanks if one_line else self.skip_lines
        while True:
            skip()
            if self.peek() in ("", "\n", ")", ";") or self.keyword() in _CLOSERS:
                break
            command = self._and_or()
            if self.take("&"):
                command = Subshell(command, background=True)
            elif not self.text.startswith((";;", ";&"), self.at):
                self.take(";")
            links.append((";", command))
        return links[0][1] if len(links) == 1 else Chain(links)

    def skip_blanks(self) -> None:
        while self.take_while(" \t") or self.take("\\\n"):
            pass
        if self.peek() == "#":
            self.at = self._line_end()

    def skip_lines(self) -> None:
        self.skip_blanks()
        while self._newline():
            self.skip_blanks()

    def keyword(self) -> str:
        """The word ahead, if it is short enough to be a reserved one."""
        ahead = self.text[self.at : self.at + 9]
        for size, character in enumerate(ahead):
            if character in WORD_ENDS:
                return ahead[:size]
        return ahead

    def take_keyword(self, keyword: str) -> bool:
        self.skip_blanks()
        return self.keyword() == keyword and bool(self.take(keyword))

    def required_word(self) -> Word:
        self.skip_blanks()
        if word := self.word():
            return word
        raise ShellSyntaxError("expected a word")

    def command(self) -> Node:
        self.skip_lines()
        if not self._at_compound():
            return self._simple()
        from pathrule.actions.shell.compound_parser import parse_compound

        self.descend()
        body = parse_compound(self)
        self.depth -= 1
        redirects = list(iter(self._redirect, None))
        return Redirected(body, redirects) if redirects else body

    def _at_compound(self) -> bool:
        return self.peek() == "(" or self.keyword() in _OPENERS

    def _and_or(self) -> Node:
        links = [(";", self._pipeline())]
        while operator := self.take("&&", "||"):
            self.skip_lines()
            links.append((operator, self._pipeline()))
        return Chain(links) if links[1:] else links[0][1]

    def _pipeline(self) -> Node:
        negated = self.take_keyword("!")
        start = self.at
        if self.take_keyword("time"):
            self.take_keyword("-p")
            self.skip_blanks()
            if not self._at_compound():
                self.at = start
        commands = [self.command()]
        while not self.text.startswith("||", self.at) and (operator := self.take("|&", "|")):
            if operator == "|&":
                commands[-1] = Redirected(commands[-1], [Redirect("2", ">&", [Literal("1", False)])])
            commands.append(self.command())
        return Pipeline(commands, negated) if negated or commands[1:] else commands[0]

    def _simple(self) -> Node:
        command = Simple()
        while True:
            if redirect := self._redirect():
                command.redirects.append(redirect)
            elif not (word := self.word()):
                break
            elif not command.words and (assignment := self._assignment(word)):
                command.settings.append(assignment)
            elif self._declares(command) and (assignment := self._assignment(word)):
                command.declared.append(assignment)
            else:
                command.words.append(word)
        if len(command.words) == 1 and self.take("("):
            self.skip_blanks()
            self.require(")")
            self.descend()
            function = Function(plain_text(command.words[0]), self.command())
            self.depth -= 1
            return function
        if self.peek() == "(" or not (command.words or command.settings or command.redirects):
            raise ShellSyntaxError("expected a command")
        return command

    @staticmethod
    def _declares(command: Simple) -> bool:
        return bool(command.words) and plain_text(command.words[0]) in _DECLARERS

    def _assignment(self, word: Word) -> Assignment | None:
        if not (head := plain_text(word[:1])):
            return None
        name, equals, value = head.partition("=")
        if "[" in name and is_name(name := name.partition("[")[0]):
            is_element = any("]=" in plain_text([part]) for part in word)
            return Assignment(name + "[]", [word], array=False, appends=False) if is_element else None
        appends, name = name.endswith("+"), name.removesuffix("+")
        if not (equals and is_name(name)):
            return None
        if value or word[1:] or not self.take("("):
            return Assignment(name, [[Literal(value, False), *word[1:]]], array=False, appends=appends)
        elements = []
        self.skip_lines()
        while not self.take(")"):
            elements.append(self.required_word())
            self.skip_lines()
        return Assignment(name, elements, array=True, appends=appends)

    def _redirect(self) -> Redirect | None:
        self.skip_blanks()
        start = self.at
        descriptor = self.take_while("0123456789")
        operator = self.take(*_REDIRECTS) if self.peek() in ("<", ">", "&") else ""
        if (
            not operator
            or (operator in ("<", ">") and self.peek() == "(")
            or (descriptor and "&>" in operator)
        ):
            self.at = start
            return None
        self.skip_blanks()
        start = self.at
        redirect = Redirect(descriptor, operator, self.required_word())
        if operator in ("<<", "<<-"):
            written = self.text[start : self.at]
            delimiter = "".join(character for character in written if character not in "'\"\\")
            redirect.target = [Literal(delimiter, delimiter != written)]
            self._heredocs.append(redirect)
        return redirect

    def _newline(self) -> bool:
        if not self.take("\n"):
            return False
        self._read_heredocs()
        return True

    def _line_end(self) -> int:
        end = self.text.find("\n", self.at)
        return len(self.text) if end < 0 else end

    def _read_heredocs(self) -> None:
        waiting, self._heredocs = self._heredocs, []
        for redirect in waiting:
            (delimiter,) = redirect.target
            assert isinstance(delimiter, Literal)
            body = self._heredoc_body(delimiter.text, "\t" if redirect.operator == "<<-" else "")
            redirect.target = [Literal(body, True)] if delimiter.quoted else self.within(body).quoted_text()

    def _heredoc_body(self, delimiter: str, indent: str) -> str:
        lines = []
        # Where its own line never comes, bash lets `EOF)` end a heredoc and its substitution.
        is_unclosed = self.depth and self.text.find(f"\n{delimiter}\n", self.at - 1) < 0
        while self.at < len(self.text):
            end = self._line_end()
            line = self.text[self.at : end].lstrip(indent)
            if is_unclosed and line.startswith(delimiter + ")"):
                self.at = end - len(line) + len(delimiter)
                break
            self.at = min(end + 1, len(self.text))
            if line == delimiter:
                break
            lines.append(line + "\n")
        return "".join(lines)
