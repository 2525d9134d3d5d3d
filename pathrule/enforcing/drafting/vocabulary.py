"""What the drafters know about programs, file names and the repository's layout."""

from __future__ import annotations

import posixpath
import re

from pathrule.actions.shell.commands import compile_words
from pathrule.base.errors import UserError
from pathrule.base.globs import has_wildcard, translate
from pathrule.enforcing.directives import Directive
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.records.scopes import normalise_scope

PROGRAMS = (
    *(
        "npm",
        "npx",
        "yarn",
        "pnpm",
        "bun",
        "bunx",
        "deno",
        "node",
        "tsc",
        "eslint",
        "prettier",
        "jest",
        "vitest",
    ),
    *("pip", "pip3", "poetry", "uv", "conda", "python", "python3", "pytest", "ruff", "mypy", "tox"),
    *("cargo", "rustfmt", "go", "gofmt", "golangci-lint", "gradle", "mvn", "dotnet", "swift", "xcodebuild"),
    *("rails", "rake", "bundle", "composer", "mix", "dart", "flutter", "zig", "bazel", "cmake", "prisma"),
    *(
        "make",
        "just",
        "task",
        "mise",
        "pre-commit",
        "git",
        "gh",
        "docker",
        "docker-compose",
        "kubectl",
        "helm",
    ),
    *("terraform", "sudo", "rm", "chmod", "curl", "wget"),
)
# No `--`: a check heeds it only as its last word, so it might stop more than the sentence forbids.
_PLAIN_COMMAND = re.compile(r"[a-z.][\w./-]*(?: (?!--(?: |$))[\w./:=@+-]+)*")
_SCRIPT = re.compile(r"(?:\./|bin/|scripts?/)[\w./-]+|[\w./-]+\.sh")


def is_command(text: str, *, is_run: bool = False) -> bool:
    """Whether a text is surely one whole command. Where it `is_run`, any program with arguments is."""
    if not _PLAIN_COMMAND.fullmatch(text):
        return False
    program, *arguments = text.split()
    try:
        compile_words(text)
    except UserError:
        return False
    return program in PROGRAMS or bool(_SCRIPT.fullmatch(program)) or (is_run and bool(arguments))


def escaped(text: str) -> str:
    """A regular expression for a text, with no more backslashes than it needs."""
    return re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", text)


def has_folder_scope(directive: Directive) -> bool:
    """Whether a check on commands can have the directive's scope. It goes by the agent's folder."""
    return not any(map(has_wildcard, directive.paths))


def sample_file(scope: str, tree: RepoFiles, name: str = "sample") -> str:
    """The path of a file that a scope covers. In a folder, it has this name."""
    path = "/".join(translate(scope)[0]).replace("**/", "").replace("**", name).replace("*", "sample")
    is_folder = path in tree.folders or (not tree.has(path) and "." not in posixpath.basename(path))
    return posixpath.join(path, name) if is_folder and not path.endswith(name) else path


def path_named(written: str, directive: Directive, tree: RepoFiles) -> str:
    """The scope that a name means, or "" if it may be no path at all, like `process.env` or `main`."""
    try:
        path = normalise_scope(written)
    except UserError:
        return ""
    if path == WHOLE_REPOSITORY or not re.fullmatch(r"[\w.*/@{},-]+", path):
        return ""
    bases = [path for path in directive.paths if path in tree.folders]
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
