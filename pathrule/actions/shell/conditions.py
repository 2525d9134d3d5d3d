"""Works out the conditions of `test`, `[[` and `case` where the answer is evident."""

from __future__ import annotations

import os

from pathrule.actions.shell.expansion import expand_pattern
from pathrule.actions.shell.syntax import Word, plain_text, whole_number
from pathrule.actions.shell.wildcards import Wildcard
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.state import Shell, Status

_FILE_TESTS = ("-e", "-f", "-d", "-L", "-h", "-s", "-r", "-w", "-x")
_COMPARISONS = {"-eq": (0,), "-ne": (-1, 1), "-lt": (-1,), "-le": (-1, 0), "-gt": (1,), "-ge": (0, 1)}
_LONGEST_MATCHED = 4096


def double_brackets(shell: Shell, words: list[Word]) -> Status:
    texts: list[str] = []
    for position, word in enumerate(words):
        pattern = expand_pattern(shell, word)
        if position and plain_text(words[position - 1]) in ("=", "==", "!="):
            texts[-1] += "*"
            texts.append(pattern)
        else:
            texts.append(UNKNOWN if "\\\\" in pattern else pattern.replace("\\", ""))
    return evaluate_condition(shell, texts, "||", "&&")


def matches(text: str, pattern: str) -> Status:
    wildcard = Wildcard(pattern)
    known = wildcard.understood and UNKNOWN not in text and len(text) <= _LONGEST_MATCHED
    return wildcard.matches(text) if known else pattern == "*" or None


def any_holds(statuses: list[Status]) -> Status:
    return True if True in statuses else None if None in statuses else False


def negate(status: Status) -> Status:
    return None if status is None else not status


def evaluate_condition(shell: Shell, words: list[str], either: str, both: str) -> Status:
    """Work out a condition whose words for "or" and "and" are `either` and `both`."""
    choices = [
        negate(any_holds([negate(_holds(shell, term)) for term in _split(choice, both)]))
        for choice in _split(words, either)
    ]
    return None if "(" in words else any_holds(choices)


def _split(words: list[str], separator: str) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    for word in words:
        if word == separator and groups[-1]:
            groups.append([])
        else:
            groups[-1].append(word)
    return groups


def _holds(shell: Shell, words: list[str]) -> Status:
    match words:
        case ["!", *rest] if rest:
            return negate(_holds(shell, rest))
        case [left, "=*" | "==*" | "!=*" as operator, pattern]:
            return negate(matches(left, pattern)) if operator[0] == "!" else matches(left, pattern)
        case _ if UNKNOWN in "".join(words):
            return None
        case [flag, word] if flag in _FILE_TESTS:
            return _file_test(shell, flag, word)
        case ["-z" | "-n" as flag, word]:
            return bool(word) == (flag == "-n")
        case [word]:
            return bool(word)
        case [left, "=" | "==" | "!=" as operator, right]:
            return (left == right) != (operator == "!=")
        case [left, operator, right] if operator in _COMPARISONS:
            a, b = whole_number(left), whole_number(right)
            return None if a is None or b is None else (a > b) - (a < b) in _COMPARISONS[operator]
    return None


def _file_test(shell: Shell, flag: str, word: str) -> Status:
    plan = shell.plan
    if not (path := shell.path(word)):
        return None
    plan.look(path)
    if not shell.knows_existence(path) or word.startswith("/dev/"):
        return None
    if flag in ("-L", "-h"):
        return plan.is_link(path)
    if not plan.exists(plan.real_path(path)):
        return False
    if flag == "-s" and not plan.is_folder(path):
        text = plan.text(path)()
        return True if text.strip(UNKNOWN) else None if text or not shell.knows_disk else False
    if flag in ("-r", "-w"):
        return os.access(path, os.R_OK if flag == "-r" else os.W_OK) or None
    return {"-e": True, "-d": plan.is_folder(path), "-f": not plan.is_folder(path)}.get(flag)
