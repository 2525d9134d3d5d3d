"""Asks git which guarded files differ from HEAD, so that Python never walks the repository."""

from __future__ import annotations

from pathrule.runtime.checks.registration import REGISTRATIONS
from pathrule.runtime.git import git_fields
from pathrule.runtime.places import STORE
from pathrule.runtime.trees import Spot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.entry import Entry
    from pathrule.runtime.trees import WorkTree

MOST_IGNORED = 10_000
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignored=matching", "--ignore-submodules=all", "--"),
)
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}
_DEPENDENCIES = {"node_modules", ".venv", "venv", ".tox"}
_BUILDS = {"target", ".next", ".gradle"}


class Status:
    """What git says of the guarded paths.

    head      The commit, or "" before the first.
    paths     The changed files, then the untracked, then the ignored.
    unmerged  Those with a conflict.
    """

    def __init__(self, tree: WorkTree) -> None:
        self.head = ""
        self.paths: list[str] = []
        self.unmerged: set[str] = set()
        self.notices: list[str] = []
        for line in git_fields(tree.root, *_STATUS, *pathspecs(tree)):
            if line.startswith("# branch.oid ") and "(" not in line:
                self.head = line.rpartition(" ")[2]
            elif line[:1] in _FIELDS_BEFORE_PATH:
                path = line.split(" ", _FIELDS_BEFORE_PATH[line[0]])[-1]
                if line[0] == "!" and "__pycache__/" in path:
                    continue
                if not path.endswith("/"):
                    self.paths.append(path)
                elif line[0] == "!":
                    self._add_ignored(Spot(tree, path[:-1]))
                if line[0] == "u":
                    self.unmerged.add(path)

    def _add_ignored(self, folder: Spot) -> None:
        """git names an ignored folder and not its files, so those that a rule protects are listed here."""
        self.paths += [name for name in REGISTRATIONS if name.startswith(f"{folder.path}/")]
        rules = [rule for rule in folder.tree.checking_below(folder.parts) if _protects_in(rule, folder)]
        if not rules:
            return
        from pathrule.runtime.checks.folders import TooManyFiles, files_in_scope

        try:
            for relative, _ in files_in_scope(rules, folder, folder.absolute, MOST_IGNORED):
                self.paths.append(f"{folder.path}/{relative}")
        except TooManyFiles:
            self.notices.append(
                f"the git-ignored folder {folder.path} has over {MOST_IGNORED:,} files, "
                "so what scripts change there is checked only in part."
            )


def pathspecs(tree: WorkTree) -> list[str]:
    cache = tree.cache
    own = [f"{STORE}/rules", f"{STORE}/config.toml", *REGISTRATIONS] if cache.has_binding_rules else []
    if "" in cache.guarded_folders:
        return [".", f":(exclude){STORE}/memories", f":(exclude){STORE}/skills"]
    magic = "literal,icase" if cache.ignores_case else "literal"
    return [f":({magic}){path}" for path in (*cache.guarded_folders, *own)]


def _protects_in(rule: Entry, folder: Spot) -> bool:
    """A scope such as `**/.env` is not followed into dependencies and builds, which are huge."""
    if not any(set(check.get("operations", ())) - {"read"} for check in rule.checks):
        return False
    name = folder.parts[-1]
    skipped = name in _DEPENDENCIES or (name in _BUILDS and not rule.covers(folder.parts))
    return not skipped or any(name in pattern for pattern in rule.patterns)
