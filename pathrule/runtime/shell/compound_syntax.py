"""Conditionals and loops, parsed. Most command lines have none, and never load this."""

from __future__ import annotations

from pathrule.runtime.shell.syntax import Node, Word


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
    """Each arm has its patterns, its body and the operator that ends it."""

    def __init__(self, subject: Word, arms: list[tuple[list[Word], Node, str]]) -> None:
        self.subject = subject
        self.arms = arms


class Conditional(Node):
    """`[[ words ]]`."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
