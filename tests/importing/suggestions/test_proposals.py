from pathlib import Path

import pytest

from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.importing.instructions.section_folders import folder_of
from pathrule.importing.suggestions.prohibitions import prohibitions

FILES = [
    "src/gen/a.ts",
    "src/api/a.py",
    "src/api/b.py",
    "src/api/c.py",
    "web/a.ts",
    "tests/a.py",
    "db/tasks.json",
]
TREE = RepoFiles(Path(), [*FILES, "packages/billing/a.ts", "src/logging/a.py", "yarn.lock"])


def found(line, scope=(".",)):
    return list(prohibitions(line, scope, TREE))


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("Never edit `src/gen/`.", ("src/gen",)),
        (
            "- **Do not** manually modify `src/gen/**` or `yarn.lock` — they are generated",
            ("src/gen/**", "yarn.lock"),
        ),
        ("**Warning:** DO NOT EDIT THE db/tasks.json FILE. It is managed.", ("db/tasks.json",)),
        ("Never edit files in src/gen by hand.", ("src/gen",)),
        ("Don’t touch `tasks.json`", ("db/tasks.json",)),
        ("You must not change `dist/`", ("dist",)),
        ("Never edit `**/*.pb.go`", ("**/*.pb.go",)),
        ("Never read `.env`", (".env",)),
    ],
)
def test_guarded_paths(line, paths):
    assert [each.paths for each in found(line)] == [paths]


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("Do not run `npm install`; use `pnpm install`.", ["npm install"]),
        ("NEVER use `pip install` or `uv pip` — use uv", ["pip install", "uv pip"]),
        ("Never run `git push --force`", ["git push --force"]),
        ("Never run git push --force.", ["git push --force"]),
        ("Do not run terraform apply, ever.", ["terraform apply"]),
    ],
)
def test_forbidden_commands(line, commands):
    assert [check.pattern for each in found(line) for check in each.checks] == commands


@pytest.mark.parametrize(
    "line",
    [
        "Never edit `src/gen` during a release",
        "Never run `git push` on main",
        "Never run git push on main.",
        "Never run `git checkout --`",
        "Do not use make for this.",
        "Never run `npm test` directly; use `dotenv npm test`",
        "If you do not edit `src/gen`, nothing happens.",
        "These tools do not modify `src/gen`.",
        "Do not run `dev` or `build`",
        "Never use `console.log`",
        "Don't use `else` blocks",
        "Never modify `process.env`",
        "Never change `main`",
        "Never edit and/or delete",
        "Do not run `make <target>`",
        "Never edit `../other/`",
        "```\nNever edit `src/gen`\n```",
    ],
)
def test_what_no_check_fits(line):
    assert not found(line)


def test_the_recommended_command_and_exceptions_are_respected():
    (plain,) = found("Never edit `gen/` - run `make generate`", ("src",))
    assert (plain.paths, plain.checks[0].unless_command) == (("src/gen",), ("make generate",))
    assert not plain.has_exception and found("Never run `git push` unless asked")[0].has_exception


@pytest.mark.parametrize(
    ("text", "scope", "folder"),
    [
        ("## Handlers (`src/api/`)\nReturn JSON.", ".", "src/api"),
        ("## Web\nUse hooks.", ".", "web"),
        ("## The billing package\nUse cents.", ".", "packages/billing"),
        ("## API routes\nSee `api/a.py`, `api/b.py` and `api/c.py`.", "src", "src/api"),
        ("## Handlers\nEverything in `src/api/` returns JSON.", ".", "src/api"),
        ("## Web\nIt calls `src/api/a.py`.", ".", ""),
        ("## Tests\nRun `pytest tests/`.", ".", ""),
        ("## Logging\nUse the logger of `src/logging/`.", "src", ""),
        ("## Errors\nAs in `src/api/a.py`, `src/api/b.py` and `src/api/c.py`.", ".", ""),
        ("## Web\nUse hooks.\n## Other\nText.", ".", ""),
        ("## `web/`\nUse hooks.", "web", ""),
        ("## `web/`\nUse hooks.", "src", ""),
    ],
)
def test_the_folder_that_a_section_is_about(text, scope, folder):
    assert folder_of(text, (scope,), TREE) == folder
