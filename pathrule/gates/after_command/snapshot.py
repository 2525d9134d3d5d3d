"""The state of a work tree just before a command, kept until the command is over."""

from __future__ import annotations

import marshal
import os
import time

from pathrule.actions.action import RUN
from pathrule.base.git import GitError
from pathrule.base.locks import open_private
from pathrule.base.places import digest, git_folder, state_folder
from pathrule.base.stamps import stat_fingerprint
from pathrule.cache.trees import RepoPath
from pathrule.clients.events import pending_file
from pathrule.gates.after_command.status import Status
from pathrule.gates.guarded_files import could_lift_a_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from pathrule.actions.action import Command
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.trees import WorkTree, WorkTrees
    from pathrule.clients.events import Event
    from pathrule.gates.verdict import Verdict

    class TreeState(TypedDict):
        root: str
        rules: str
        """A file with the cache as it was; "" if none could be kept."""
        taken_ns: int
        head: str
        reflog_size: int
        stash_log: bytes
        repositories: list[str]
        files: dict[str, tuple[int, str]]
        """Each file that may differ from HEAD, with its stamp and the copy that was kept of it, if any."""

    class Snapshot(TypedDict):
        trees: list[TreeState]
        commands: list[Command]
        opaque: list[tuple[str, tuple[Command, ...]]]
        """The folder and the commands of each step whose writes the before-call gate could not tell."""
        told: list[tuple[str, str]]
        """The rule and path of what the before-call gate has already said."""


_MOST_COPIES = 300
_MOST_EXAMINED = 2000


class PendingSnapshot:
    """A snapshot in its file, where it waits for the command to end."""

    def __init__(self, event: Event, snapshot: Snapshot) -> None:
        self._file, self._can_ask, self._snapshot = pending_file(event), event.can_ask, snapshot

    def save(self) -> None:
        with open(open_private(self._file, os.O_WRONLY | os.O_TRUNC), "wb") as output:
            output.write(marshal.dumps(self._snapshot))  # type: ignore[arg-type]

    def update(self, verdict: Verdict) -> None:
        """Note what the before-call gate said in the end. A command that it denies needs no snapshot."""
        self._snapshot["told"] = [(violation.rule.id, violation.path) for violation in verdict.violations]
        try:
            if verdict.denies(self._can_ask):
                os.unlink(self._file)
            elif verdict.violations:
                self.save()
        except OSError:
            pass


def take_snapshot(event: Event, plan: CallPlan, trees: WorkTrees, verdict: Verdict) -> PendingSnapshot | None:
    """Note the state of each work tree that the command could change and that has a rule to break."""
    folders = [event.cwd, *(action.path for action in plan.actions if action.path)]
    touched = {place.tree: None for path in dict.fromkeys(folders) for place in trees.locate(path)}
    file, session_cwd = pending_file(event), trees.locate_cwd(event.cwd)
    states: list[TreeState] = []
    try:
        for tree in touched:
            if not session_cwd or tree is not session_cwd.tree:  # The before-call gate has swept that one.
                tree.sweep("rules")
            if tree.cache.guarded_folders and git_folder(tree.root):
                states.append(_tree_state(tree, f"{file}.{len(states)}", verdict.notices))
        if states:
            runs = [action for action in plan.actions if action.operation == RUN]
            snapshot: Snapshot = {
                "trees": states,
                "commands": [command for action in runs for command in action.commands[:1]],
                "opaque": [(action.path, action.commands) for action in plan.opaque],
                "told": [],
            }
            (pending := PendingSnapshot(event, snapshot)).save()
            return pending
    except (GitError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        verdict.notices.append(f"what scripts change is not being checked ({cause}).")
    return None


def is_guarded(place: RepoPath) -> bool:
    return any(rule.guards_files for rule in place.records) or could_lift_a_rule(
        place.tree.cache, place.absolute
    )


def _tree_state(tree: WorkTree, rules_file: str, notices: list[str]) -> TreeState:
    taken_ns = time.time_ns()
    status = Status(tree)
    notices += status.notices
    files = {}
    guarded = (path for path in status.paths[:_MOST_EXAMINED] if is_guarded(RepoPath(tree, path)))
    to_keep = {path for _, path in zip(range(_MOST_COPIES), guarded, strict=False)}
    for path in status.paths:
        absolute = os.path.join(tree.root, path)
        was = stat_fingerprint(absolute, follows=False)
        files[path] = was, _keep(absolute, was) if path in to_keep else ""
    return {
        "root": tree.root,
        "rules": _keep_rules(tree.cache.file, rules_file),
        "taken_ns": taken_ns,
        "head": status.head,
        "reflog_size": status.reflog_size,
        "stash_log": status.stash_log,
        "repositories": status.repositories,
        "files": files,
    }


def _keep(path: str, was: int) -> str:
    """Copy a file with uncommitted content, once for each state that it is in."""
    copy = os.path.join(state_folder(), "kept", f"{digest(f'{path} {was}')}-{os.path.basename(path)[-50:]}")
    try:
        os.utime(copy)
    except OSError:
        return _copy(path, copy)
    return copy


def _copy(path: str, copy: str) -> str:
    from pathrule.base.contents import UNREAD, read_file

    content = read_file(path)
    if content is None or content == UNREAD:
        return ""
    try:
        with open(open_private(f"{copy}.{os.getpid()}", os.O_WRONLY | os.O_TRUNC), "wb") as file:
            file.write(content)
        os.replace(f"{copy}.{os.getpid()}", copy)
    except OSError:
        return ""
    return copy


def _keep_rules(cache_file: str, link: str) -> str:
    """Keep the rules as they are now, by a hard link: a cache file is replaced, and never changed."""
    try:
        os.makedirs(os.path.dirname(link), 0o700, exist_ok=True)
        if os.path.lexists(link):
            os.unlink(link)
        try:
            os.link(cache_file, link)
        except OSError:
            import shutil

            shutil.copyfile(cache_file, link)
    except OSError:
        return ""
    return link
