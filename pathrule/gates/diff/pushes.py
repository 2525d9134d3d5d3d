"""Finds the base of a diff in a GitHub Actions run that is no pull request, and so has no base branch."""

from __future__ import annotations

import json
import os
from pathlib import Path

from pathrule.base.git import GitRefused
from pathrule.base.git_log import ask, depth_of, resolve


def is_missing_base(base: str) -> bool:
    """Whether this is `origin/$GITHUB_BASE_REF` in a run that leaves that variable empty."""
    in_a_run = "GITHUB_BASE_REF" in os.environ or "GITHUB_ACTIONS" in os.environ
    return in_a_run and base in ("", "origin/")


class RunEvent:
    """The payload of the event that started the run. It is empty if there is none."""

    def __init__(self) -> None:
        try:
            self._payload = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        except (KeyError, OSError, ValueError):
            self._payload = None
        self.default_branch = self.text("repository", "default_branch")
        self.is_off_default = self.text("ref") not in ("", f"refs/heads/{self.default_branch}")
        """It is about a tag or another branch."""
        self.is_deletion = bool(self.value("deleted"))
        """Then the checkout is the default branch, which the push did not change."""
        # After a rebase, all that came with the new base would count as part of the push.
        is_useless = (self.is_off_default and self.value("forced")) or not self.text("before").strip("0")
        self.before = "" if is_useless else self.text("before")

    def value(self, *keys: str) -> object:
        value = self._payload
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, *keys: str) -> str:
        return value if isinstance(value := self.value(*keys), str) else ""


def base_of_push(root: str) -> tuple[str, str]:
    """The revision to compare with, and a notice that says which it is."""
    event = RunEvent()
    if event.is_deletion:
        return resolve(root, "HEAD"), "this push deletes a branch or tag, so there is no diff to check."
    default = f"origin/{event.default_branch or 'HEAD'}"
    # If the push merges the default branch in, a diff from before it would hold others' work.
    fork = _fork(root, default, "HEAD") if event.is_off_default else ""
    candidates = {
        "the commit before this push": "" if fork and not is_in(root, fork, event.before) else event.before,
        "the base of the merge queue": event.text("merge_group", "base_sha"),
        "the default branch": default,
    }
    for name, revision in candidates.items():
        commit = revision and resolve(root, revision)
        # A new branch or tag on a commit that the default branch has, or a reset, brings no commit.
        may_be_empty = event.is_off_default or revision != default
        if commit and _fork(root, commit, "HEAD") and (may_be_empty or not is_in(root, "HEAD", commit)):
            return commit, f"this run has no base branch, so the diff is from {name}, {commit[:10]}."
    if resolve(root, "HEAD^") or depth_of(root) == "shallow":
        return "HEAD^", "this run has no base branch, so only its last commit was checked."
    return "HEAD", "this run has no base branch and no earlier commit, so there is no diff to check."


def is_in(root: str, revision: str, history: str) -> bool:
    """Whether a commit is in the history of another."""
    commit = resolve(root, revision)
    return bool(commit) and _fork(root, commit, history) == commit


def _fork(root: str, one: str, other: str) -> str:
    """Return the merge base of two commits; "" if they share no history."""
    try:
        return ask(root, "merge-base", one, other).decode().strip()
    except GitRefused:
        return ""
