"""Drafts for commit messages and pull requests: their form, and what they must or must not hold."""

from __future__ import annotations

import re
import shlex

from pathrule.checks.kinds.forbid_message import ForbidMessage
from pathrule.checks.kinds.require_message import RequireMessage
from pathrule.enforcing.drafting.statement import END, THINGS, Header, Statement, rule
from pathrule.enforcing.drafting.vocabulary import escaped
from pathrule.records.model import WHOLE_REPOSITORY

_PR = r"\b(?:pr|pull request)"
_PLACES = {
    "pr_title": rf"{_PR}(?:'s)? titles?|titles? of (?:\w+ )?{_PR}",
    "pr_body": rf"{_PR}(?:'s)? (?:description|bod)|(?:description|body) of (?:\w+ )?{_PR}",
    "commit": r"\bcommit",
}
_COMMANDS = {"commit": "git commit -m", "pr_title": "gh pr edit --title", "pr_body": "gh pr edit --body"}
_NEGATIVE = r"\b(?:never|not|no|avoid)\b"
_TOOLS = "claude|anthropic|copilot|codex|cursor|gemini"


def draft(statement: Statement) -> Header | None:
    if statement.directive.paths != (WHOLE_REPOSITORY,) or re.match(r"if\b", statement.text):
        return None
    text = statement.text.replace("conventional commit", "conventional")
    places = [place for place, words in _PLACES.items() if re.search(words, text)]
    return _credit(statement, places) or _convention(statement, places) or _literal(statement, places)


def _credit(statement: Statement, places: list[str]) -> Header | None:
    """A rule against a co-author line: a tool's, where the sentence is about tools."""
    text = re.sub(THINGS, lambda marks: " ".join(statement.things(marks[0])).lower(), statement.text)
    if not re.search(rf"{_NEGATIVE} (?!forget|omit|remove|strip)[^;]*co-?author", text):
        return None
    whose = f".*(?:{_TOOLS})" if re.search(rf"\b(?:{_TOOLS}|ai|yourself|agents?|assistants?)\b", text) else ""
    check = {ForbidMessage.kind: f"(?i)^co-authored-by:{whose}"}
    return _rule("No co-author line", check, places or ["commit"], "Fix\n\nCo-Authored-By: Claude", "Fix")


def _convention(statement: Statement, places: list[str]) -> Header | None:
    found = re.search(r"\b(?:conventional|semantic)[ -]commit", statement.text)
    if not found or re.search(_NEGATIVE, statement.text[: found.start()]):
        return None
    is_capital = re.search(r"\bcapitali[sz]ed (?:subject|description)", statement.text)
    check = {RequireMessage.kind: r"\A\w+(\(.+\))?!?: " + ("[A-Z]" if is_capital else "")}
    around = f"{statement.directive.heading} {statement.lead}".lower()
    usual = "pr_title" if "title" in around and "commit" not in around else "commit"
    chosen = [place for place in places if place != "pr_body"] or [usual]
    return _rule("Use Conventional Commits", check, chosen, "Fixed a bug", "fix(ui): Keep the size")


def _literal(statement: Statement, places: list[str]) -> Header | None:
    """A rule for "a commit message must (not) contain `x`"."""
    found = re.search(
        rf"(?:messages?|titles?|descriptions?|body|prs?) must (?P<not>not |never )?(?:contain|include|have) "
        rf"(?:an? |the )?(?P<things>§\d+)(?P<block>(?: fenced)?(?: code)? block)?(?: \w+)?{END}",
        statement.text,
    )
    if not found or not places or statement.is_conditional:
        return None
    (words,) = statement.things(found["things"])
    if not re.fullmatch(r"[\w#\[\]: -]+", words):
        return None
    words = f"```{words}" if found["block"] else words
    if found["not"]:
        return _rule(f"No {words} in messages", {ForbidMessage.kind: escaped(words)}, places, words, "Fix")
    return _rule(f"Messages have {words}", {RequireMessage.kind: escaped(words)}, places, "Fix", words)


def _rule(title: str, check: dict[str, str], places: list[str], breaks: str, keeps: str) -> Header:
    command = _COMMANDS[places[0]]
    examples = ([{"command": f"{command} {shlex.quote(text)}"}] for text in (breaks, keeps))
    return rule(title, [{**check, "in": places}], *examples)
