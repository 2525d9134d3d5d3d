"""The step of `action.yml` that fetches the history which a run's diff needs, and prints the diff's base."""

import os
import re
import subprocess
import sys

from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git_command
from pathrule.base.git_log import depth_of, resolve
from pathrule.gates.diff.pushes import RunEvent, base_of_push, is_in
from pathrule.workspace import Workspace


def base_of_run(root: str, given: str) -> str:
    """Return the revision to compare with: the `given` one, or else what the event calls for."""
    event = RunEvent()
    origin = _Origin(root)
    origin.fetch_history(event.default_branch)
    # Expressions give these in a run that has no base branch, or no earlier commit.
    if not (event.is_deletion or re.fullmatch("(origin/)?|0{40,}", given)):
        return origin.commit(given)
    if target := event.text("pull_request", "base", "ref"):
        return _base_of_pull_request(origin, event, target)
    # A force push leaves the earlier commit on no branch, but the server keeps it for a while.
    if re.fullmatch("[0-9a-f]+", event.before) and not resolve(root, event.before):
        origin.fetch(event.before)
    base, notice = base_of_push(root)
    print(f"{'::warning title=pathrule::' if base.startswith('HEAD') else ''}{notice}", file=sys.stderr)
    return base


class _Origin:
    """Fetches what a checkout of depth 1 lacks."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._was_shallow = depth_of(root) == "shallow"
        """Then any other branch that it has is left from an earlier run, on a runner that is used again."""

    def fetch_history(self, default_branch: str) -> None:
        """Fetch the checkout's own history, and the default branch."""
        tracking = f"refs/remotes/origin/{default_branch}"
        if self._was_shallow or (default_branch and not resolve(self.root, tracking)):
            wanted = f"+refs/heads/{default_branch}:{tracking}" if default_branch else "HEAD"
            if not self.fetch(wanted, *["--unshallow"] * self._was_shallow):
                raise UserError("git cannot fetch the history; give actions/checkout `fetch-depth: 0`")

    def commit(self, name: str) -> str:
        """Return the commit that a name stands for, here or else on the server."""
        branch = name.removeprefix("origin/") if name.startswith("origin/") else ""
        found = resolve(self.root, f"refs/remotes/{name}" if branch else name)
        is_wanted = not found or (branch and self._was_shallow)
        if is_wanted and self.fetch(f"refs/heads/{branch}" if branch else name):
            found = resolve(self.root, "FETCH_HEAD")
        if not found:
            raise UserError(
                f"git cannot fetch the base {name}; "
                "check that it exists, or give actions/checkout `fetch-depth: 0`"
            )
        return found

    def fetch(self, what: str, *flags: str) -> bool:
        quietly = ("--quiet", "--no-tags", "--no-recurse-submodules")
        command = git_command(self.root, "fetch", *quietly, *flags, "--", "origin", what)
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0


def _base_of_pull_request(origin: _Origin, event: RunEvent, target: str) -> str:
    head = event.text("pull_request", "head", "sha")
    if not (is_in(origin.root, head, "HEAD") or event.value("pull_request", "merged")):
        raise UserError(
            "the checkout lacks the pull request's commits, so none would be checked; "
            "run on `pull_request`, and not on `pull_request_target`"
        )
    # GitHub's merge has the target as it was. By now that may be rewritten or gone, as in a stack.
    if head and resolve(origin.root, "HEAD^2") == head:
        return resolve(origin.root, "HEAD^")
    return origin.commit(f"origin/{target}")


if __name__ == "__main__":
    try:
        print(base_of_run(Workspace.find().root, os.environ.get("PATHRULE_BASE", "")))
    except (UserError, GitError) as error:
        sys.exit(f"::error title=pathrule::{error}")
