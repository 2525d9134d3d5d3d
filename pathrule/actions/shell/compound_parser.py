"""Parses groups, conditionals, loops and function definitions. Most command lines have none."""

from __future__ import annotations

from pathrule.actions.shell.syntax import (
    Chain,
    Function,
    Literal,
    Node,
    Parameter,
    Pipeline,
    ShellSyntaxError,
    Subshell,
    Word,
    plain_text,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.shell.parser import Parser


class If(Node):
    def __init__(self, branches: list[tuple[Node, Node]], otherwise: Node) -> None:
        self.branches = branches
        self.otherwise = otherwise


class While(Node):
    def __init__(self, condition: Node, body: Node) -> None:
        self.condition = condition
        self.body = body


class For(Node):
    def __init__(self, name: str, words: list[Word], body: Node) -> None:
        self.name = name
        self.words = words
        self.body = body


class Case(Node):
    """A `case` command. Each arm has its patterns, its body and the operator that ends it."""

    def __init__(self, subject: Word, arms: list[tuple[list[Word], Node, str]]) -> None:
        self.subject = subject
        self.arms = arms


class Conditional(Node):
    """`[[ words ]]`."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words


def parse_compound(parser: Parser) -> Node:
    if arithmetic := parser.arithmetic():
        return arithmetic
    if parser.take("("):
        body = parser.commands()
        parser.require(")")
        return Subshell(body)
    return _AFTER_KEYWORD[parser.take(parser.keyword())](parser)


def _expect(parser: Parser, keyword: str) -> None:
    parser.skip_lines()
    if not parser.take_keyword(keyword):
        raise ShellSyntaxError(f"expected {keyword}")


def _until(parser: Parser, keyword: str) -> Node:
    commands = parser.commands()
    _expect(parser, keyword)
    return commands


def _if(parser: Parser) -> Node:
    branches = [(_until(parser, "then"), parser.commands())]
    while parser.take_keyword("elif"):
        branches.append((_until(parser, "then"), parser.commands()))
    otherwise = parser.commands() if parser.take_keyword("else") else Chain([])
    _expect(parser, "fi")
    return If(branches, otherwise)


def _for(parser: Parser) -> Node:
    parser.skip_blanks()
    if counter := parser.arithmetic():
        return While(counter, _loop_body(parser))
    name = plain_text(parser.required_word())
    words: list[Word] = [[Parameter("@", True)]]
    parser.skip_lines()
    if parser.take_keyword("in"):
        words = []
        parser.skip_blanks()
        while word := parser.word():
            words.append(word)
            parser.skip_blanks()
    return For(name, words, _loop_body(parser))


def _loop_body(parser: Parser) -> Node:
    parser.skip_blanks()
    parser.take(";")
    parser.skip_lines()
    if parser.take_keyword("{"):
        return _until(parser, "}")
    _expect(parser, "do")
    return _until(parser, "done")


def _case(parser: Parser) -> Node:
    subject = parser.required_word()
    _expect(parser, "in")
    arms = []
    parser.skip_lines()
    while not parser.take_keyword("esac"):
        parser.take("(")
        patterns: list[Word] = []
        while not patterns or parser.take("|"):
            patterns.append(parser.required_word())
            parser.skip_blanks()
        parser.require(")")
        arms.append((patterns, parser.commands(), parser.take(";;&", ";;", ";&") or ";;"))
        parser.skip_lines()
    return Case(subject, arms)


def _function(parser: Parser) -> Node:
    name = plain_text(parser.required_word())
    parser.skip_blanks()
    parser.take("()", "( )")
    return Function(name, parser.command())


def _conditional(parser: Parser) -> Node:
    words: list[Word] = []
    parser.skip_lines()
    while not parser.take_keyword("]]"):
        if word := parser.word():
            words.append(word)
        elif operator := parser.take("&&", "||", "(", ")", "<", ">", "|"):
            words.append([Literal(operator, False)])
        else:
            raise ShellSyntaxError("expected ]]")
        parser.skip_lines()
    return Conditional(words)


_AFTER_KEYWORD: dict[str, Callable[[Parser], Node]] = {
    "{": lambda parser: _until(parser, "}"),
    "if": _if,
    "for": _for,
    "select": _for,
    "while": lambda parser: While(_until(parser, "do"), _until(parser, "done")),
    "until": lambda parser: While(Pipeline([_until(parser, "do")], True), _until(parser, "done")),
    "case": _case,
    "function": _function,
    "[[": _conditional,
}
