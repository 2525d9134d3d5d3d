"""Finds the base of a diff in a GitHub Actions run that is no pull request, and so has no base branch."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from pathrule.base.git_log import depth_of, resolve


def is_missing_base(base: str) -> bool:
    """Whether this is `origin/$GITHUB_BASE_REF` in a run that leaves that variable empty."""
    in_a_run = "GITHUB_BASE_REF" in os.environ or "GITHUB_ACTIONS" in os.environ
    return in_a_run and base in ("", "origin/")


def base_of_push(root: str) -> tuple[str, str]:
    """The revision to compare with, and a notice that says which it is."""
    event = _event()
    default_branch = _text(event, "repository", "default_branch")
    candidates = {
        "the commit before this push": _text(event, "before"),
        "the base of the merge queue": _text(event, "merge_group", "base_sha"),
        "the default branch": f"origin/{default_branch or 'HEAD'}",
    }
    head = resolve(root, "HEAD")
    for name, revision in candidates.items():
        if revision and (commit := resolve(root, revision)) and commit != head:
            return commit, f"this run has no base branch, so the diff is from {name}, {commit[:10]}."
    if resolve(root, "HEAD^") or depth_of(root) == "shallow":
        return "HEAD^", "this run has no base branch, so only its last commit was checked."
    return "HEAD", "this run has no base branch and no earlier commit, so there is no diff to check."


def _event() -> Any:
    try:
        return json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    except (KeyError, OSError, ValueError):
        return None


def _text(value: Any, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""
