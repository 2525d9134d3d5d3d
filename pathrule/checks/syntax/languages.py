"""The languages that ast-grep can parse, and which of them a file is read in."""

from __future__ import annotations

from pathrule.base.globs import expand_braces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

EXTENSIONS = {
    "bash": "sh bash bats ksh zsh",
    "c": "c h",
    "cpp": "cpp cc cxx c++ hpp hh hxx cu ino",
    "csharp": "cs",
    "css": "css",
    "dart": "dart",
    "elixir": "ex exs",
    "go": "go",
    "haskell": "hs",
    "hcl": "hcl tf tfvars",
    "html": "html htm xhtml",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "json": "json",
    "kotlin": "kt kts",
    "lua": "lua",
    "markdown": "md markdown",
    "nix": "nix",
    "php": "php",
    "python": "py pyi pyw bzl",
    "ruby": "rb rake gemspec",
    "rust": "rs",
    "scala": "scala sc sbt",
    "solidity": "sol",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    "yaml": "yaml yml",
    "zig": "zig",
}
"""ast-grep panics on a language that it lacks, so it is given no other."""
NOT_CODE = ("css", "html", "json", "markdown", "yaml")
"""These lie among the code of any language, so a pattern need not suit them."""

_NAMES = {name: language for language, names in EXTENSIONS.items() for name in (language, *names.split())}
_OTHER_NAMES = {"c#": "csharp", "golang": "go", "node": "javascript", "shell": "bash", "terraform": "hcl"}
_SCRIPTS = ("javascript", "typescript", "tsx")
_UNPARSED_CODE = "astro clj cljs erl fs groovy ipynb jl m ml mm pl pm ps1 r sql svelte vb vue"
_PROSE_AND_DATA = "adoc cfg csv diff ini jsonl lock log mdc mdx patch rst snap svg toml tsv txt xml"


class NoParser(Exception):
    """A file that the rule seems meant for is in a language that ast-grep lacks."""


def language_named(name: str) -> str:
    """The language that has this name or extension, or ""."""
    return _NAMES.get(name.lower()) or _OTHER_NAMES.get(name.lower(), "")


def languages_in(scopes: Sequence[str]) -> list[str]:
    """The languages that files in these scopes may be in."""
    found = [language_named(extension) for extension in _extensions(scopes)]
    return list(dict.fromkeys(found)) if found and all(found) else list(EXTENSIONS)


def is_singled_out(path: str, scopes: Sequence[str]) -> bool:
    """Whether the scopes name this file or its extension, and not just a folder around it."""
    return path in scopes or _extension(path) in filter(None, _extensions(scopes))


def language_of(path: str, text: str, given: str | None, scopes: Sequence[str]) -> str:
    """The language to read a file in, or "" if the check is not about such files. Raises NoParser."""
    extension = _extension(path)
    own = _NAMES.get(extension, "") if extension else _interpreter(text)
    if not given:
        if not own and (is_singled_out(path, scopes) or extension in _UNPARSED_CODE.split()):
            raise NoParser
        return own
    if given in _SCRIPTS and own in _SCRIPTS:
        # Only TSX has both TypeScript's kinds of node and the JSX that a `.js` file may hold.
        return "tsx" if own == "javascript" != given else own
    is_another = own and own != given and {own, given} != {"c", "cpp"}
    is_spared = is_another or extension in _PROSE_AND_DATA.split()
    return "" if is_spared and not is_singled_out(path, scopes) else given


def _extension(path: str) -> str:
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    return extension.lower() if stem else ""


def _extensions(scopes: Sequence[str]) -> list[str]:
    return [_extension(each) for scope in scopes for each in expand_braces(scope)]


def _interpreter(text: str) -> str:
    """The language that a script's `#!` line names, or ""."""
    words = text[:200].partition("\n")[0].split() if text.startswith("#!") else []
    names = (word.rpartition("/")[2].rstrip("0123456789.") for word in words)
    return next(filter(None, map(language_named, names)), "")
