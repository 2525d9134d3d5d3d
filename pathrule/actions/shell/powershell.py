"""Parses the common forms of PowerShell into the nodes that the scanner follows for bash.

A list is a text with a line for each item. Operators, members and types are not worked out: the
commands inside such an expression are followed, and its value is unknown.
"""

from __future__ import annotations

from pathrule.actions.shell.compound_parser import For, If
from pathrule.actions.shell.parser import NAME_CHARACTERS, Cursor
from pathrule.actions.shell.syntax import (
    Assignment,
    Chain,
    Function,
    Literal,
    Node,
    Parameter,
    Pipeline,
    Redirect,
    ShellSyntaxError,
    Simple,
    Substitution,
    Word,
)
from pathrule.actions.shell.tables.powershell import CMDLETS, EXPRESSION, VALUE
from pathrule.base.text import UNKNOWN

_BLANKS = " \t\r"
_WORD_ENDS = _BLANKS + "\n;|&,){}"
_BLOCK_KEYWORDS = ("while", "for", "do", "until", "switch", "try", "catch", "finally", "trap", "param")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": UNKNOWN, "e": UNKNOWN, "u": UNKNOWN}
_SHARED_VARIABLES = {"pwd": "PWD", "home": "HOME", "env:home": "HOME", "env:userprofile": "HOME"}
_FILE_READERS = tuple(f"io.file]::{name}" for name in ("readalltext", "readalllines", "readlines"))


class PowerShellParser(Cursor):
    """Reads PowerShell from a position in a text."""

    def line(self) -> Node | None:
        """Read the next statement, or return None at the end."""
        self._skip(";\n")
        return self._statement() if self.peek() else None

    def _skip(self, also: str = "") -> None:
        """Pass over blanks, comments and continued lines."""
        while True:
            if self.take("<#"):
                self._until("#>")
            elif self.peek() == "#":
                self.take_until("\n")
            elif not (self.take_while(_BLANKS + also) or self.take("`\n", "`\r\n")):
                return

    def _until(self, closer: str) -> str:
        if (end := self.text.find(closer, self.at)) < 0:
            raise ShellSyntaxError(f"expected {closer.strip()}")
        text, self.at = self.text[self.at : end], end + len(closer)
        return text

    def _keyword(self, *choices: str) -> str:
        """Take one of these words, in any case, if it comes next on this line or a later one."""
        start = self.at
        self._skip("\n")
        word = self.take_while(NAME_CHARACTERS + "-./\\").lower() or self.take("!")
        if word not in choices:
            self.at, word = start, ""
        return word

    # Statements

    def _enclosed(self, opener: str, closer: str) -> Node:
        self._skip("\n")
        self.require(opener)
        self.descend()
        links = []
        self._skip(";\n")
        while not self.take(closer):
            links.append((";", self._statement()))
            self._skip(";\n")
        self.depth -= 1
        return links[0][1] if len(links) == 1 else Chain(links)

    def _statement(self) -> Node:
        if self._keyword("if"):
            branches = [(self._condition(), self._enclosed("{", "}"))]
            while self._keyword("elseif"):
                branches.append((self._condition(), self._enclosed("{", "}")))
            return If(branches, self._enclosed("{", "}") if self._keyword("else") else Chain([]))
        if self._keyword("foreach"):
            return self._foreach()
        if self._keyword("function", "filter"):
            name = self.take_until("({").strip()
            if self.peek() == "(":
                self._enclosed("(", ")")
            return Function(name, self._enclosed("{", "}"))
        links = [(";", self._pipeline())]
        while operator := self.take("&&", "||"):
            links.append((operator, self._pipeline()))
        self.take("&")
        return Chain(links) if links[1:] else links[0][1]

    def _condition(self) -> Node:
        """Read the condition of an `if`. Only that of a lone `Test-Path`, or its opposite, is worked out."""
        node = self._enclosed("(", ")")
        match node:
            case Simple(words=[[Literal(text="Test-Path")], *_]):
                return node
            case Simple(words=[_, [Literal(text="-not" | "!")], [Substitution(body=Simple() as inner)]]) if (
                _literal(inner.words[0] if inner.words else []) == "Test-Path"
            ):
                return Pipeline([inner], negated=True)
        return Chain([(";", node), (";", _command(EXPRESSION))])

    def _foreach(self) -> Node:
        self._skip("\n")
        self.require("(")
        self._skip()
        self.require("$")
        name = self._variable().name
        self._keyword("in")
        items = self._pipeline()
        self._skip("\n")
        self.require(")")
        return For(name, [[Substitution("$", items, False)]], self._enclosed("{", "}"))

    def _pipeline(self) -> Node:
        commands = [self._element()]
        while True:
            end = self.at
            self._skip("\n")
            if self.text.startswith("||", self.at) or not self.take("|"):
                self.at = end
                return Pipeline(commands, negated=False) if commands[1:] else commands[0]
            commands.append(self._element())

    def _element(self) -> Node:
        """Read a command, an expression or an assignment. Its script blocks count as ones that may run."""
        self._skip("\n")
        is_call = self.take("&", ". ")
        self._skip()
        keyword = "" if is_call else self._keyword(*_BLOCK_KEYWORDS, "!")
        is_expression = bool(keyword) or (not is_call and self._at_value())
        is_stored = self.peek() == "{" and not (is_call or keyword)
        node, blocks = Simple(), []
        node.words = [[Literal(keyword, True)]] if keyword else []
        while not self._at_end():
            if redirect := self._redirect():
                node.redirects.append(redirect)
            elif is_expression and (operator := self.take("=", "+=", "-=")):
                return self._assignment(node.words, operator)
            elif self.peek() == "{":
                blocks.append(self._enclosed("{", "}"))
                node.words.append([Literal(UNKNOWN, True)])
            else:
                node.words.append(self._list(is_expression))
        if not node.words:
            raise ShellSyntaxError("expected a command")
        _name_program(node, is_expression)
        maybe = [(";", If([(_command(EXPRESSION), block)], Chain([]))) for block in blocks if not is_stored]
        return Chain([*maybe, (";", node)]) if maybe else node

    def _at_end(self) -> bool:
        self._skip()
        return self.peek() in "\n;|&)}"

    def _at_value(self) -> bool:
        ahead = self.text[self.at : self.at + 20].partition(" ")[0]
        return ahead[:1] in "$'\"([@{-+," or (ahead[0].isdigit() and not ahead[1:2].isalpha())

    def _assignment(self, targets: list[Word], operator: str) -> Node:
        self.descend()
        self._skip("\n")
        value: Word = [Substitution("$", self._statement(), True)]
        self.depth -= 1
        node = Simple()
        match targets:
            case [[Parameter(name=name)]] if operator == "=":
                node.settings = [Assignment(name, [value], array=False, appends=False)]
            case _:
                names = [part.name for word in targets for part in word if isinstance(part, Parameter)]
                for name in names or ["$null"]:
                    node.settings.append(Assignment(name, [_unknown(value)], array=False, appends=False))
        return node

    def _redirect(self) -> Redirect | None:
        start = self.at
        stream = self.take(*"123456*")
        if not (operator := self.take(">>", ">&", ">")):
            self.at = start
            return None
        self._skip()
        is_null = self.text[self.at : self.at + 5].lower() == "$null"
        target = self._word(is_expression=False)
        operator = "&" + operator if stream == "*" and operator != ">&" else operator
        return Redirect(stream.strip("*"), operator, [Literal("/dev/null", True)] if is_null else target)

    # Words

    def _list(self, is_expression: bool) -> Word:
        """Read a word, or several with commas between them."""
        word = [] if self.peek() == "," else self._word(is_expression)
        self._skip()
        while self.take(","):
            self._skip("\n")
            word += [Literal("\n", True), *self._word(is_expression)]
            self._skip()
        return word

    def _word(self, is_expression: bool) -> Word:
        start, ends = self.at, _WORD_ENDS + "=>" * is_expression
        word = self._value()
        is_member = bool(word) and self.peek() in (".", "[", ":")
        while (character := self.peek()) and (character not in ends or self.at == start):
            self.count_part()
            if character in ")}" or (character == ">" and word and self.text[self.at - 1] in "'\")"):
                break
            if character == "(":
                reads = self.text[max(start, self.at - 30) : self.at].lower().endswith(_FILE_READERS)
                inner: Word = [Substitution("$", self._enclosed("(", ")"), True)]
                word.append(Substitution("$", _command("Get-Content", inner), True) if reads else inner[0])
                is_member = True
            elif self.take("`"):
                word.append(Literal(self._escaped(), True))
            else:
                word += (character != "@" and self._value()) or [
                    Literal(self.take(character) + self.take_until(ends + "'\"$`("), True)
                ]
        if not word:
            raise ShellSyntaxError("expected a word")
        return _unknown(word) if is_member else word

    def _value(self) -> Word:
        """Read a string, a variable or a group, if one starts here."""
        if opener := self.take("@'", '@"'):
            self._until("\n")
            self.at -= 1
            body = self._until(f"\n{opener[1]}@")[1:].replace("\r\n", "\n").removesuffix("\r")
            inner = PowerShellParser(body)
            inner.depth = self.depth + 1
            return [Literal(body, True)] if opener == "@'" else inner._expandable("")
        if self.take("'"):
            pieces = [self._until("'")]
            while self.take("'"):
                pieces.append(self._until("'"))
            return [Literal("'".join(pieces), True)]
        if self.take('"'):
            return self._expandable('"')
        if self.text.startswith(("(", "$(", "@("), self.at):
            self.take("$", "@")
            return [Substitution("$", self._enclosed("(", ")"), True)]
        if self.peek() == "{":  # A hash table's body, or a script block in a list.
            self._enclosed("{", "}")
            return [Literal(UNKNOWN, True)]
        if self.take("@"):  # A hash table, a variable that holds parameters, or the start of `@scope/name`.
            name = self.take_while(NAME_CHARACTERS)
            if self.peek() not in _WORD_ENDS:
                return [Literal("@" + name, True)]
            return self._value() if self.peek() == "{" else [Literal(UNKNOWN, True)]
        return [self._variable()] if self.take("$") else []

    def _expandable(self, quote: str) -> Word:
        """Read the rest of a text in double quotes, or all of a here-string's."""
        parts: Word = [Literal("", True)]
        while self.peek():
            self.count_part()
            if quote and self.take('""'):
                parts.append(Literal('"', True))
            elif self.peek() == quote:
                break
            elif self.take("`"):
                parts.append(Literal(self._escaped(), True))
            else:
                parts += (
                    self._value() if self.peek() == "$" else [Literal(self.take_until("$`" + quote), True)]
                )
        if quote:
            self.require(quote)
        return parts

    def _escaped(self) -> str:
        character = self.take(self.peek())
        return _ESCAPES.get(character, character)

    def _variable(self) -> Parameter:
        """Read a name after its `$`. It keeps that sign, so that it is none of bash's own variables."""
        name = (
            self._until("}") if self.take("{") else self.take("?") or self.take_while(NAME_CHARACTERS + ":")
        )
        return Parameter(_SHARED_VARIABLES.get(name.lower(), "$" + name.lower()), True)


def _command(name: str, *words: Word) -> Simple:
    node = Simple()
    node.words = [[Literal(name, True)], *words]
    return node


def _unknown(word: Word) -> Word:
    """Return a word whose value is unknown, and in which the commands of this one still run."""
    return [Substitution("$", _command(EXPRESSION, word), True)]


def _literal(word: Word) -> str:
    return "".join(part.text if isinstance(part, Literal) else UNKNOWN for part in word)


def _name_program(node: Simple, is_expression: bool) -> None:
    """Make the first word the name of a row of the tables, and spell another program's paths with `/`."""
    if is_expression:
        node.words.insert(0, [Literal(EXPRESSION if node.words[1:] else VALUE, True)])
        return
    name = _literal(node.words[0])
    if name.lower() in ("mkdir", "md"):
        node.words[:1] = _command("New-Item", [Literal("-ItemType:Directory", True)]).words
    elif name.lower() in CMDLETS:
        node.words[0] = [Literal(CMDLETS[name.lower()], True)]
    else:
        for word in node.words:
            is_path = word is node.words[0] or all(map(_is_path_character, _literal(word)))
            for part in word:
                if isinstance(part, Literal) and is_path:
                    part.text = part.text.replace("\\", "/")


def _is_path_character(character: str) -> bool:
    return character.isalnum() or character in "\\._-:"
