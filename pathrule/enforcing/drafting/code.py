"""Drafts for what code may not hold: a call, a name, an import, an attribute or a suppressing comment."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from itertools import product

from pathrule.base.globs import has_wildcard
from pathrule.checks.kinds.forbid_syntax import ForbidSyntax
from pathrule.checks.kinds.forbid_text import ForbidText
from pathrule.enforcing.drafting.statement import Ban, Header, Statement, rule
from pathrule.enforcing.drafting.vocabulary import escaped, is_command, path_named, sample_file
from pathrule.records.model import WHOLE_REPOSITORY

_VERBS = ("", "us", "call", "add", "import", "introduc", "writ", "leav")
_SCRIPTS = ("ts", "tsx", "js", "jsx", "mjs")
_LANGUAGES = (
    _SCRIPTS,
    *(("py",), ("rs",), ("go",), ("java",), ("kt",), ("cs",), ("rb",), ("php",), ("swift",), ("dart",)),
    ("cpp", "cc", "c", "h", "hpp"),
)
"""The extensions of each."""
_SIGNS = {
    r"^#?!?\[|\w!(?:\(|$)|^\.?(?:unwrap|expect)\b|^std::": ("rs",),
    r"^any$|^as |@ts-": ("ts", "tsx"),
    r"^(?:console|process|window|document)\.|^@[\w-]+/|eslint|^var$": _SCRIPTS,
    r"^# |^(?:print|typing|type:|pyright:|noqa|except)(?!\w)": ("py",),
    r"^[a-z]+\.[A-Z]|^interface\{\}": ("go",),
}
"""What shows the language of a piece of code."""
_WORKFLOWS = ".github/workflows"
_TEST_NAMES = {
    **{f"{folder}/**/*": f"/{folder}/" for folder in ("test", "tests", "__tests__")},
    "*.test": ".test.",
    "*.spec": ".spec.",
    "*_test": "_test.",
    "test_*": "/test_",
}
"""Each way to name tests, without an extension, and what such a path holds."""
_TESTS = ("**/test", "**/tests", "**/__tests__", "*.test.*", "*.spec.*", "*_test.*", "test_*")
_NOT_IN_RUST_TESTS = {
    "not": {"inside": {"kind": "mod_item", "follows": {"pattern": "#[cfg(test)]"}, "stopBy": "end"}}
}
_KEYWORDS = {
    "any": ({"kind": "predefined_type", "regex": "^any$"}, "let a: any"),
    "as any": ({"pattern": "$A as any"}, "a as any"),
    "var": ({"kind": "variable_declaration"}, "var a"),
}
_CALL = re.compile(r"(\.?\w+(?:(?:\.|::)\w+)*!?)(?:\((?:\.\.\.|…)?\)|(?<=!))")
_NAME = re.compile(r"\w+(?:(?:\.|::)\w+)+|[A-Za-z]+[a-z][A-Z]\w*|[a-z]+_\w+")
_MARKER = re.compile(r"(?:#|//) ?[a-z][\w:. -]+|@[\w-]+|eslint-disable\S*|(?:type|pyright): ?ignore|noqa")

_Piece = tuple[dict[str, object], str]
"""A check, and code that breaks it."""


def draft(statement: Statement) -> Header | None:
    for ban in statement.bans:
        if (
            ban.verb in _VERBS
            and not any(map(is_command, ban.things))
            and (header := _banning(statement, ban))
        ):
            return header
    return None


def _in_workflows(statement: Statement, ban: Ban) -> Header | None:
    """A rule against a trigger or another key of GitHub's workflows."""
    if not statement.tree.has(_WORKFLOWS) or not all(re.fullmatch(r"[a-z]+_\w+", key) for key in ban.things):
        return None
    sample = f"{_WORKFLOWS}/sample.yml"
    return rule(
        f"Do not use {', '.join(ban.things)}",
        [{ForbidText.kind: rf"^(?:[ -]*|on:[^#\n]*){key}\b"} for key in ban.things],
        [{"path": sample, "text": f"on: {key}"} for key in ban.things],
        [{"path": sample, "text": f"on: push # not {ban.things[0]}"}],
    ) | {"paths": [_WORKFLOWS]}


def _banning(statement: Statement, ban: Ban) -> Header | None:
    if re.search(r"(?i)\b(?:workflow|github actions)", f"{statement.text} {statement.directive.heading}"):
        return _in_workflows(statement, ban)
    within, exclude = _where(statement, ban)
    paths = source_scope(statement, within, ban.things)
    if _is_about_tests(statement, ban):
        paths = _test_files(statement, paths)
    if not paths or re.search(r"\bexcept", statement.text):
        return None
    sample = sample_file(paths[0], statement.tree)
    language = sample.rpartition(".")[2]
    is_import = ban.verb == "import"
    found = [_import(each) if is_import else _piece(each, language, bool(exclude)) for each in ban.things]
    if len(pieces := [piece for piece in found if piece]) < len(found):
        return None
    return rule(
        f"Do not {'import' if is_import else 'use'} {', '.join(ban.things)}",
        [check for check, _ in pieces],
        [{"path": sample, "text": code} for _, code in pieces],
        [{"path": sample, "text": each} for each in statement.offered(ban.things)[:1] or ["other"]],
    ) | {"paths": paths, "exclude": [*statement.directive.exclude, *exclude]}


def _where(statement: Statement, ban: Ban) -> tuple[Sequence[str], Sequence[str]]:
    """The scope and the exclusions of a ban. The scope is empty if its place is not understood."""
    own = statement.directive.paths
    if named := statement.things(ban.place):
        path = path_named(named[0], statement.directive, statement.tree)
        return ((), ()) if not path else (own, [path]) if ban.place.startswith("outside") else ([path], ())
    if re.fullmatch(r"outside(?: of)? test.*|in (?:production|library|non-test) code", ban.place):
        return own, _TESTS
    return own if re.fullmatch(r"|in (?:new )?code|in test(?:s| code| files)", ban.place) else (), ()


def _is_about_tests(statement: Statement, ban: Ban) -> bool:
    """Whether a ban may hold for tests alone, as it may under a heading about them."""
    where = ban.place or f"{statement.directive.heading} {statement.lead}"
    return not where.startswith("outside") and bool(re.search(r"(?i)(?<![\w-])test", where))


def _test_files(statement: Statement, sources: Sequence[str]) -> list[str]:
    """The patterns for the tests among some source files, in each naming that the repository has."""
    patterns = []
    for source, (naming, sign) in product(sources, _TEST_NAMES.items()):
        folder, _, end = source.rpartition("*.")
        files = statement.tree.below(folder.removesuffix("**/").rstrip("/"))
        if any(sign in f"/{file}" and file.endswith(f".{end}") for file in files):
            patterns.append(f"{folder or ('**/' if '/' in naming else '')}{naming}.{end}")
    return patterns


def source_scope(statement: Statement, within: Sequence[str], code: Sequence[str] = ()) -> list[str]:
    """The patterns for the source files in a scope: of the code's language, or else of the commonest one."""
    tree = statement.tree
    signs = [ends for sign, ends in _SIGNS.items() if any(re.search(sign, each) for each in code)]
    patterns = []
    for scope in within:
        folder = "" if scope == WHOLE_REPOSITORY else re.sub(r"(?:^|/)\*\*(?:/\*)?$", "", scope)
        if has_wildcard(folder) or folder in tree.shared:
            ends = signs[0] if signs else [end for each in _LANGUAGES for end in each]
            patterns += [scope] if sample_file(scope, tree).rpartition(".")[2] in ends else []
            continue
        counts = Counter(file.rpartition(".")[2] for file in tree.below(folder))
        languages = [ends for ends in signs if any(counts[end] for end in ends)][:1] or _LANGUAGES
        language = max(languages, key=lambda ends: sum(counts[end] for end in ends))
        patterns += [
            posixpath.join(folder, "**" if folder else "", f"*.{end}") for end in language if counts[end]
        ]
    return patterns


def _piece(code: str, language: str, spares_tests: bool) -> _Piece | None:
    """The check for a piece of code. A plain word gets none, since it may mean anything."""
    call = _CALL.fullmatch(code)
    syntax: dict[str, object]
    if code in _KEYWORDS and language in _SCRIPTS:
        keyword, sample = _KEYWORDS[code]
        syntax = {**keyword}
    elif call:
        name = f".{call[1]}" if call[1] in ("unwrap", "expect") and language == "rs" else call[1]
        pattern = f"{'$A' if name[0] == '.' else ''}{name}($$$)"
        sample = pattern.replace("$A", "a").replace("$$$", "")
        syntax = {"pattern": pattern}
        if language == "go":
            syntax = {"pattern": {"context": f"func f() {{ {pattern} }}", "selector": "call_expression"}}
            sample = f"func f() {{ {sample} }}"
    elif _NAME.fullmatch(code) and not re.search(
        r"\.(?:md|json|ya?ml|toml|txt|lock|[jt]sx?|py|rs|go)$", code
    ):
        syntax, sample = {"pattern": "$A", "regex": f"^{escaped(code)}$"}, f"a = {code};"
    else:
        return _text(code)
    syntax |= _NOT_IN_RUST_TESTS if spares_tests and language == "rs" else {}
    is_bare = list(syntax) == ["pattern"] and isinstance(syntax["pattern"], str)
    return {ForbidSyntax.kind: syntax["pattern"] if is_bare else syntax}, sample


def _text(code: str) -> _Piece | None:
    if attribute := re.fullmatch(r"#?\[(\w+)\((?:\.\.\.|…)?\)\]", code):
        return {ForbidText.kind: rf"#!?\[{attribute[1]}\("}, f"#[{attribute[1]}(a)]"
    if clause := re.fullmatch(r"(catch|except) ?\(?(\w+)(?: \w+)?\)?:?", code):
        return {ForbidText.kind: rf"\b{clause[1]}\s*\(?(?:\w+:? )?{clause[2]}\b"}, code
    if _MARKER.fullmatch(code) or re.fullmatch(r"#\[[\w(), :]+\]|interface\{\}", code):
        return {
            ForbidText.kind: r"\s*".join(map(escaped, code.split())) + r"(?![\w/-])" * code[-1].isalnum()
        }, code
    return None


def _import(module: str) -> _Piece | None:
    """The check for an import of exactly this module, in the way of JavaScript, Python or Java."""
    if not re.fullmatch(r"@?\w[\w./-]*", module):
        return None
    name = escaped(module)
    quoted = rf"""\b(?:from|import|require)[ (]+['"]{name}['"]"""
    return {ForbidText.kind: rf"{quoted}|^[ \t]*(?:from|import) {name}\b"}, f"import '{module}'"
