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
    target = event.text("pull_request", "base", "ref")
    named = given.removeprefix("origin/") if given.startswith("origin/") else ""
    _fetch_history(root, named or target or event.default_branch)
    if given:
        return given
    if target:
        head = event.text("pull_request", "head", "sha")
        if not (is_in(root, head, "HEAD") or event.value("pull_request", "merged")):
            raise UserError(
                "the checkout lacks the pull request's commits, so none would be checked; "
                "run on `pull_request`, and not on `pull_request_target`"
            )
        return f"refs/remotes/origin/{target}"
    # A force push leaves the earlier commit on no branch, but the server keeps it for a while.
    if re.fullmatch("[0-9a-f]+", event.before) and not resolve(root, event.before):
        _fetch(root, event.before)
    base, notice = base_of_push(root)
    print(f"{'::warning title=pathrule::' if base.startswith('HEAD') else ''}{notice}", file=sys.stderr)
    return base


def _fetch_history(root: str, branch: str) -> None:
    """Fetch what a checkout of depth 1 lacks: its own history, and the branch to compare with."""
    is_shallow, tracking = depth_of(root) == "shallow", f"refs/remotes/origin/{branch}"
    if is_shallow or (branch and not resolve(root, tracking)):
        wanted = f"+refs/heads/{branch}:{tracking}" if branch else "HEAD"
        if not _fetch(root, *["--unshallow"] * is_shallow, wanted):
            raise UserError(
                f"git cannot fetch {branch or 'the history'}; give actions/checkout `fetch-depth: 0`"
            )


def _fetch(root: str, *what: str) -> bool:
    command = git_command(root, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "origin", *what)
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0


if __name__ == "__main__":
    try:
        print(base_of_run(Workspace.find().root, os.environ.get("PATHRULE_BASE", "")))
    except (UserError, GitError) as error:
        sys.exit(f"::error title=pathrule::{error}")
