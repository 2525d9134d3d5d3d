from pathlib import Path

import pytest

from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.importing.instructions.section_folders import folder_of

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
