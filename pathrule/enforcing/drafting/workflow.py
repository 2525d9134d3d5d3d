"""Drafts for what comes first: "run `make lint` before you commit", "read `docs/db.md` before you start"."""

from __future__ import annotations

import posixpath
import re

from pathrule.checks.kinds.require_read import RequireRead
from pathrule.checks.kinds.require_run import RequireRun
from pathrule.enforcing.drafting.statement import END, THING, THINGS, Header, Statement, rule
from pathrule.enforcing.drafting.vocabulary import is_command, path_named, sample_file

_BEFORE = r"\b(?:before|ahead of|prior to) (?:you |every |each |any |an? )?"
_PR = r"(?:an? |the |your |any )?(?:pr|pull request)s?"
_WORK = r"(?: (?:a |an |the |your |any )?(?:changes?|code|work|tasks?|turn))?"
_MOMENTS = {
    "git commit": rf"{_BEFORE}commit(?:ting|s)?{_WORK}(?: or \w+)?|^pre-?commit(?: check\w*)?$",
    "git push": rf"{_BEFORE}push(?:ing)?{_WORK}",
    "gh pr create": rf"{_BEFORE}(?:(?:open|creat|submitt?|rais)(?:e|ing)? {_PR}|{_PR}(?: is \w+)?"
    rf"|submit(?:ting)?{_WORK})",
    "stop": rf"{_BEFORE}(?:finish|complet|finaliz)(?:e|ing)?{_WORK}"
    r"|\bafter (?:making |you make )?(?:any |every |each |all )?(?:code )?(?:changes?|edits?)",
}
_AFTER_CHANGING = re.compile(
    rf"\b(?:after|when|whenever|if) (?:you )?(?:chang|edit|modify|updat)(?:e|ing)? (?:the |any )?"
    rf"(?:files? in )?({THINGS})(?: files?)?(?=,|$| run)"
)
_RUN = re.compile(
    rf"\b(?:re-?)?run(?:[^§;]*:)? ({THINGS})(?!\d| (?:on|for|with|to|in|from)\b)"
    rf"|({THINGS}) (?:must )?pass|pass.*\(({THING})\)|^({THINGS})(?:$| [—(])"
)
_READ = re.compile(rf"(?:^|[,:] |always |must |first )read ({THING})")
_HEDGE = re.compile(
    r"\b(?:not|never|no|avoid|if|when|unless|only|optional\w*|consider|may|can|relevant|e\.g)\b|\(or "
)
_ANY_WORK = re.compile(
    rf"before (?:you )?(?:start|mak|do|writ|edit)(?:e|ing)?(?: any(?:thing)?)?{_WORK}{END}"
)


def draft(statement: Statement) -> Header | None:
    return _run_first(statement) or _read_first(statement)


def _run_first(statement: Statement) -> Header | None:
    text, paths = statement.text, list(statement.directive.paths)
    moments = [name for name, words in _MOMENTS.items() if _is_said(statement, words)]
    if changing := _AFTER_CHANGING.search(text):
        paths = [
            path_named(each, statement.directive, statement.tree) for each in statement.things(changing[1])
        ]
        text, moments = text.replace(changing[0], ""), moments or ["stop"]
    found = _RUN.search(text)
    if (
        not (found and moments and all(paths))
        or _HEDGE.search(f"{statement.lead} {text}")
        or text.startswith("for ")
    ):
        return None
    marks = next(filter(None, found.groups()))
    commands = [part.strip() for span in statement.things(marks) for part in span.split("&&")]
    if not all(is_command(each, is_run=True) for each in commands) or commands[0].startswith(("git ", "cd ")):
        return None
    groups = [commands] if " or " in marks else [[each] for each in commands]
    write = {"path": sample_file(paths[0], statement.tree), "text": "x"}
    header = rule(
        f"Run {', '.join(commands)}",
        [{RequireRun.kind: group, "before": moments} for group in groups],
        [{"steps": [write, moments[0]]}],
        [{"steps": [write, *commands, moments[0]]}],
    )
    return header | {"paths": paths}


def _is_said(statement: Statement, words: str) -> bool:
    ending = rf"(?:{words})(?:{END}|(?= (?:run|always|to)\b))"
    return any(re.search(ending, each) for each in (statement.text, statement.lead))


def _read_first(statement: Statement) -> Header | None:
    found = _READ.search(statement.text)
    if not found or _HEDGE.search(statement.text):
        return None
    file = path_named(statement.things(found[1])[0], statement.directive, statement.tree)
    if file not in statement.tree.shared or not (paths := _reading_scope(statement, file)):
        return None
    write = {"path": sample_file(paths[0], statement.tree), "text": "x"}
    examples = [{"steps": [write]}], [{"steps": [f"cat {file}", write]}]
    return rule(f"Read {file} first", [{RequireRead.kind: file}], *examples) | {"paths": paths}


def _reading_scope(statement: Statement, file: str) -> list[str]:
    """The directive's whole scope, or the one folder that is named like the file and like the work."""
    if _ANY_WORK.search(statement.text) or statement.says(rf"always read {THING}(?: first)?{END}"):
        return list(statement.directive.paths)
    topic = posixpath.basename(file).partition(".")[0].lower()
    folders = [each for each in statement.tree.folders if posixpath.basename(each).lower() == topic]
    is_about = re.search(rf"\bbefore\b.*\b{re.escape(topic)}\b", statement.text)
    return folders if is_about and len(folders) == 1 else []
