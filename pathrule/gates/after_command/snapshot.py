"""The state of a work tree just before a command, kept until the command is over."""

from __future__ import annotations

import marshal
import os
import time

from pathrule.actions.action import RUN
from pathrule.base.git import GitError, GitMissing
from pathrule.base.locks import delete_quietly, write_private
from pathrule.base.places import git_folder, waivers_file
from pathrule.base.text import text_on_disk
from pathrule.clients.events import pending_file
from pathrule.gates.after_command.status import Status
from pathrule.gates.after_command.stored import SNAPSHOT_FORMAT, background_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.trees import WorkTree, WorkTrees
    from pathrule.clients.events import Event
    from pathrule.gates.after_command.stored import Snapshot, TreeState
    from pathrule.gates.verdict import Verdict


class PendingSnapshot:
    """A snapshot in its file, where it waits for the command to end."""

    def __init__(self, event: Event, plan: CallPlan) -> None:
        self._file, self._can_ask = pending_file(event), event.can_ask
        runs = [action for action in plan.actions if action.operation == RUN]
        self._snapshot: Snapshot = {
            "format": SNAPSHOT_FORMAT,
            "context": (event.session, event.agent),
            "started_ns": time.time_ns(),
            "monotonic_ns": time.monotonic_ns(),
            "in_background": plan.in_background,
            "trees": [],
            "commands": [command for action in runs for command in action.commands[:1]],
            "variables": tuple({each for action in runs for each in action.variables}),
            "opaque": [(action.path, action.commands) for action in plan.opaque],
            "told": [],
        }

    def take(self, trees: list[WorkTree], verdict: Verdict) -> None:
        """Note the state of the work trees. If that fails, the verdict says so."""
        try:
            for number, tree in enumerate(trees):
                self._snapshot["trees"].append(_tree_state(tree, f"{self._file}.{number}"))
            self._save(verdict)
        except (GitError, OSError) as error:
            self._fail(error, verdict)

    def update(self, verdict: Verdict) -> None:
        """Note what the before-call gate said in the end. A command that it denies needs no snapshot."""
        try:
            if verdict.denies(self._can_ask):
                self._discard()
            elif self._snapshot["trees"] and len(verdict.violations) > len(self._snapshot["told"]):
                self._save(verdict)
        except OSError as error:
            self._fail(error, verdict)

    def _save(self, verdict: Verdict) -> None:
        self._snapshot["told"] = [(violation.rule.id, violation.path) for violation in verdict.violations]
        write_private(self._file, marshal.dumps(self._snapshot))  # type: ignore[arg-type]

    def _fail(self, error: GitError | OSError, verdict: Verdict) -> None:
        self._discard()
        if isinstance(error, GitMissing):
            verdict.notices.append(f"what scripts change is not being checked ({error}).")
        elif isinstance(error, GitError):
            verdict.skipped.append(f"what this command changes will not be checked ({error}).")
        else:
            verdict.skipped.append(
                f"what this command changes will not be checked: {os.path.dirname(self._file)} cannot be "
                f"written ({error.strerror or error}). Is the disk full?"
            )

    def _discard(self) -> None:
        for file in (self._file, *(state["rules"] for state in self._snapshot["trees"])):
            delete_quietly(file)
        self._snapshot["trees"].clear()


def take_snapshot(event: Event, plan: CallPlan, trees: WorkTrees, verdict: Verdict) -> PendingSnapshot | None:
    """Note the state of each work tree that the command could change and that has a rule to break."""
    folders = [event.cwd, *(action.path for action in plan.actions if action.path)]
    touched = {place.tree: None for path in dict.fromkeys(folders) for place in trees.locate(path)}
    session_cwd = trees.locate_cwd(event.cwd)
    for tree in touched:
        if not session_cwd or tree is not session_cwd.tree:  # The before-call gate has swept that one.
            tree.sweep("rules")
    watched = [tree for tree in touched if tree.cache.watches_commands and git_folder(tree.root)]
    if not watched:
        return None
    snapshot = PendingSnapshot(event, plan)
    snapshot.take(watched, verdict)
    return snapshot


def _tree_state(tree: WorkTree, rules_file: str) -> TreeState:
    background = None
    if os.path.isdir(background_folder(tree.root)):
        from pathrule.gates.after_command.background import BackgroundRuns

        background = BackgroundRuns(tree)
    status, files = Status(tree), {}
    if status.paths:
        from pathrule.gates.after_command.copies import note_files

        files = note_files(tree, status)
    return {
        "root": tree.root,
        "waivers": text_on_disk(waivers_file(tree.root)),
        "head": status.head,
        "reflog_end": status.refs.reflog_end(),
        "stashes": status.refs.stashes(),
        "repositories": status.repositories,
        "files": files,
        "unfinished": status.unfinished(),
        "beside": background.still_at_work(files) if background else [],
        "notices": status.notices,
        "rules": _keep_rules(tree.cache.file, rules_file),
    }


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
