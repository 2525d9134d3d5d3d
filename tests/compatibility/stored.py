"""Lays out what an earlier release stored, as a user would have it."""

import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).with_name("format-1")


def lay_out(repo, home):
    shutil.copytree(FORMAT_1 / "store", repo.root / ".pathrule")
    shutil.copytree(FORMAT_1 / "data", home / ".local/share/pathrule")
    shutil.copytree(FORMAT_1 / "state", home / ".local/state/pathrule")
    shutil.copy(FORMAT_1 / "instructions.txt", repo.root / "AGENTS.md")
    repo.write({".claude/settings.json": (FORMAT_1 / "claude-settings.json").read_bytes()})
    repo.write({"gen/api.ts": "one\n", "billing/pay.py": "total = 1\n"})
    repo.commit()
