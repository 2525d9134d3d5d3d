"""A parsed command line."""

from __future__ import annotations


class ShellSyntaxError(Exception):
    """The text is not valid bash."""


class Part:
    """A stretch of a word."""

    quoted = False


Word = list[Part]


class Node:
    """A command."""


class Literal(Part):
    def __init__(self, text: str, quoted: bool) -> None:
        self.text = text
        self.quoted = quoted


class Parameter(Part):
    """`$name` or `${<prefix>name[index]<operator><argument>}`."""

    def __init__(self, name: str, quoted: bool, prefix: str = "") -> None:
        self.name = name
        self.quoted = quoted
        self.prefix = prefix
        self.index: Word | None = None
        self.operator = ""
        self.argument: Word = []
        self.replacement: Word = []


class Substitution(Part):
    """`$(body)`, `<(body)` or `>(body)`, told apart by the sign."""

    def __init__(self, sign: str, body: Node, quoted: bool) -> None:
        self.sign = sign
        self.body = body
        self.quoted = quoted


class Arithmetic(Part, Node):
    def __init__(self, expression: Word) -> None:
        self.expression = expression


class Assignment:
    """`name=value`. The value of an array is a word for each element."""

    def __init__(self, name: str, values: list[Word], *, array: bool, appends: bool) -> None:
        self.name = name
        self.values = values
        self.array = array
        self.appends = appends


class Redirect:
    """A redirect of one descriptor. For a heredoc, the target is its body."""

    def __init__(self, descriptor: str, operator: str, target: Word) -> None:
        self.descriptor = descriptor
        self.operator = operator
        self.target = target


class Simple(Node):
    """A program with its words. `settings` stand before it, and `declared` after one such as `export`."""

    def __init__(self) -> None:
        self.settings: list[Assignment] = []
        self.words: list[Word] = []
        self.declared: list[Assignment] = []
        self.redirects: list[Redirect] = []


class Chain(Node):
    """Commands, each with the operator before it: `;`, `&&` or `||`."""

    def __init__(self, links: list[tuple[str, Node]]) -> None:
        self.links = links


class Pipeline(Node):
    def __init__(self, commands: list[Node], negated: bool) -> None:
        self.commands = commands
        self.negated = negated


class Subshell(Node):
    def __init__(self, body: Node, *, background: bool = False) -> None:
        self.body = body
        self.background = background


class Redirected(Node):
    def __init__(self, body: Node, redirects: list[Redirect]) -> None:
        self.body = body
        self.redirects = redirects


class Function(Node):
    def __init__(self, name: str, body: Node) -> None:
        self.name = name
        self.body = body


def plain_text(word: Word) -> str:
    """Return the word's text if it has neither quotes nor expansions, or else ""."""
    return word[0].text if len(word) == 1 and isinstance(word[0], Literal) and not word[0].quoted else ""


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


def whole_number(text: str) -> int | None:
    try:
        return int(text)
    except ValueError:
        return None
