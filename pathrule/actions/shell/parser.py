"""Parses bash's lists, pipelines, simple commands and redirects."""

from __future__ import annotations

from pathrule.actions.shell.syntax import (
    Assignment,
    Chain,
    Function,
    Literal,
    Node,
    Pipeline,
    Redirect,
    Redirected,
    ShellSyntaxError,
    Simple,
    Subshell,
    Word,
    is_name,
    plain_text,
)
from pathrule.actions.shell.words import WORD_ENDS, WordReader

_OPENERS = ("{", "if", "for", "select", "while", "until", "case", "function", "[[")
_CLOSERS = ("}", "then", "elif", "else", "fi", "do", "done", "esac")
_REDIRECTS = ("<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>")
_DECLARERS = ("export", "local", "declare", "typeset", "readonly")


class Parser(WordReader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._heredocs: list[Redirect] = []

    def line(self) -> Node | None:
        """The next complete line. Bash runs each before it parses the next."""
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
        self.descend()
        outer, self._heredocs = self._heredocs, []
        commands = self.commands()
        self.require(")")
        self._heredocs = outer + self._heredocs
        self.depth -= 1
        return commands

    def commands(self, *, one_line: bool = False) -> Node:
        """A list, up to whatever closes it."""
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
