"""Finds the lines, such as "never edit X" and "do not run Y", that a check could enforce."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from pathrule.actions.shell.commands import compile_words
from pathrule.base.errors import UserError
from pathrule.base.globs import has_wildcard, translate
from pathrule.checks.check import AnyCheck
from pathrule.checks.kinds.forbid_command import ForbidCommand
from pathrule.checks.kinds.protect import Protect
from pathrule.importing.instructions.markdown import prose
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.records.model import WHOLE_REPOSITORY, Example, Operation
from pathrule.records.scopes import normalise_scope

_WRITES: tuple[Operation, ...] = ("create", "modify", "delete")
_OPERATIONS: dict[str, tuple[Operation, ...]] = {
    **dict.fromkeys(("edit", "hand-edit", "modify", "change", "touch", "alter"), _WRITES),
    **dict.fromkeys(("delete", "remove"), ("delete",)),
    "read": ("read",),
}
_PROGRAMS = (
    *("npm", "npx", "yarn", "pnpm", "bun", "deno", "pip", "pip3", "poetry", "uv", "conda", "cargo", "go"),
    *("gradle", "mvn", "dotnet", "rails", "rake", "composer", "make", "prisma", "git", "gh"),
    *("docker", "kubectl", "helm", "terraform", "sudo", "rm", "chmod", "curl", "wget"),
)
_VERB = "|".join((*_OPERATIONS, "run", "execute", "use"))
_THING = r"(?:`[^`\n]+`|[\w.*/@-]*[./][\w.*/@-]*[\w*/])"
_PROHIBITION = re.compile(
    r"(?:^|[.!;:—–] |- )\W*(?:(?:please|you|agents?) )?"
    r"(?:never|do not|don['’]t|(?:must|should) (?:not|never)):? "
    rf"(?:(?:ever|manually|directly) )?(?P<verb>{_VERB})(?: or (?P<other>{_VERB}))? "
    r"(?:(?:the |any )?(?:generated )?(?:files?|anything|code) (?:in|under|inside) )?(?:the )?"
    rf"(?P<things>{_THING}(?:(?:,|,? or|,? and) {_THING})*)"
    r"(?: (?:files?|folders?|director(?:y|ies)|commands?|manually|directly|by hand|yourself|here))*"
    r"(?:(?P<exception> (?:unless|without|except)\b)|\s*$|[.!;:,](?:\s|$)| [-—–(]|—| (?:because|as|since) )",
    re.IGNORECASE,
)
_UNQUOTED_COMMAND = re.compile(
    rf"(?<=\b[Rr]un )(?:{'|'.join(_PROGRAMS)})"
    r"(?: (?!(?:on|in|for|from|to|with|without|when|while|if|unless|before|after"
    r"|or|and|directly|commands?)\b)[\w./:=@-]*\w){1,3}"
)
_INSTEAD = re.compile(r"(?i)\b(?:run|use|with|via|by)\b[^`.]{0,20}`([^`\n]+)`")
# No `--`: a check heeds it only as its last word, so it might stop more than the line forbids.
_PLAIN_COMMAND = re.compile(r"[a-z.][\w./-]*(?: (?!--(?: |$))[\w./:=@-]+)*")
_BOLD = re.compile(r"(`[^`\n]*`)|(?<![/.])\*\*(?![/.]\w)")
_BULLET = re.compile(r"^[\s>]*(?:[-*+]|\d+[.)])\s+")
_LONGEST_LINE = 1000


@dataclass(frozen=True)
class Prohibition:
    line: str
    title: str
    paths: tuple[str, ...]
    checks: tuple[AnyCheck, ...]
    examples: tuple[Example, ...]
    has_exception: bool
    """The line allows it in some cases, which only a person can tell."""


def prohibitions(text: str, scope: tuple[str, ...], tree: RepoFiles) -> Iterator[Prohibition]:
    """The lines of a text that a check could enforce.

    A line that adds a condition ("during tests", "on main") is passed over: a check would do too much.
    """
    for raw in prose(text).split("\n"):
        line = _BULLET.sub("", raw).strip()
        bare = _BOLD.sub(r"\1", line) if len(line) <= _LONGEST_LINE else ""
        bare = bare if "`" in bare else _UNQUOTED_COMMAND.sub(r"`\g<0>`", bare)
        for found in _PROHIBITION.finditer(bare):
            things = [thing.strip("` ") for thing in re.findall(_THING, found["things"])]
            offered = [
                command for command in _INSTEAD.findall(bare[found.end() - 1 :]) if _is_command(command)
            ]
            if found["verb"].lower() in _OPERATIONS:
                parts = _files(found, things, offered, scope, tree)
            else:
                parts = _commands(found, things, offered, scope)
            if parts:
                title = f"Do not {found['verb'].lower()} {', '.join(things)}"
                yield Prohibition(line, title, *parts, has_exception=bool(found["exception"]))


_Parts = tuple[tuple[str, ...], tuple[AnyCheck, ...], tuple[Example, ...]]
"""The paths, checks and examples of a prohibition."""


def _commands(
    found: re.Match[str], things: list[str], offered: list[str], scope: tuple[str, ...]
) -> _Parts | None:
    is_use = found["verb"].lower() == "use"
    if not all(thing.split()[0] in _PROGRAMS if is_use else _is_command(thing) for thing in things if thing):
        return None
    if any(map(has_wildcard, scope)) or not all(map(_PLAIN_COMMAND.fullmatch, things)):
        return None
    # "Never run `pytest`, use `uv run pytest`": the check would stop what the line recommends.
    others = re.findall(r"`([^`\n]+)`", found.string.replace(found["things"], "", 1))
    if any(set(thing.split()) <= set(other.split()) for thing in things for other in others):
        return None
    checks = tuple(ForbidCommand.parse(thing) for thing in things)
    breaks = [Example(True, command=thing) for thing in things]
    return scope, checks, (*breaks, *(Example(False, command=command) for command in offered))


def _files(
    found: re.Match[str], things: list[str], offered: list[str], scope: tuple[str, ...], tree: RepoFiles
) -> _Parts | None:
    bases = [path for path in scope if path in tree.folders]
    paths = [_path(thing, bases, tree) for thing in things]
    if not all(paths):
        return None
    verbs = (found["verb"], found["other"] or "")
    operations = tuple(dict.fromkeys(each for verb in verbs for each in _OPERATIONS.get(verb.lower(), ())))
    check = Protect.parse(operations, unless_command=tuple(offered))
    samples = ["/".join(translate(path)[0]).replace("**/", "").replace("*", "x") for path in paths]
    samples = [f"{path}/x" if path in tree.folders else path for path in samples]
    operation = "modify" if "modify" in operations else operations[0]
    return tuple(paths), (check,), tuple(Example(True, path=path, operation=operation) for path in samples)


def _path(written: str, bases: list[str], tree: RepoFiles) -> str:
    """The scope that a name means, or "" if it may be no path at all, like `process.env` or `main`."""
    try:
        path = normalise_scope(written)
    except UserError:
        return ""
    if path == WHOLE_REPOSITORY or not re.fullmatch(r"[\w.*/@{},-]+", path):
        return ""
    stem = re.sub(r"/?[^/]*[*{].*", "", path)
    if not stem:
        return posixpath.join(bases[0], "**", path) if len(bases) == 1 else path if "." in path else ""
    for base in (*bases, ""):
        if tree.has(posixpath.join(base, stem)):
            return posixpath.join(base, path)
    deeper = [each for each in (*tree.shared, *tree.folders) if each.endswith(f"/{stem}")]
    if len(deeper) == 1 and ("/" in written or "." in stem):
        return deeper[0] + path[len(stem) :]
    if deeper:
        return f"**/{path}" if "." in posixpath.basename(stem) else ""
    looks_like_one = "/" in written or re.fullmatch(r"\.env\S*|\S+[.-]lock(\.\w+)?", path)
    return (
        posixpath.join(*bases[:1], path) if looks_like_one and not path.startswith(("@", "origin/")) else ""
    )


def _is_command(text: str) -> bool:
    """Whether a text is surely a command. One unknown word, such as `dev`, may be a script's name."""
    if not _PLAIN_COMMAND.fullmatch(text) or not (" " in text or text in _PROGRAMS or text.endswith(".sh")):
        return False
    try:
        compile_words(text)
    except UserError:
        return False
    return True
