"""The work trees that one call touches, each with a cache that is current for that call."""

from __future__ import annotations

import os
from stat import S_ISDIR, S_ISREG

from pathrule.base.globs import covers, fold, literal_prefix, reaches_below
from pathrule.base.places import STORE, find_root, git_folder, is_linked_worktree, may_be_root
from pathrule.base.stamps import stat_fingerprint
from pathrule.cache.reader import Cache, DamagedCache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from pathrule.base.globs import LastNames, Parts, Pattern
    from pathrule.cache.record import CachedRecord

    Refresh = Callable[[str], Cache]
    """Brings a root's cache up to date. It is handed in, since this layer cannot read records."""


_FEW_PATHS = 8
"""Past so many paths in one call, it pays to work folder by folder."""
_DEEPEST = 100
"""That work recurses, so it is not done for a path with more parts."""


class WorkTree:
    """One work tree and its cache, which is refreshed when a record that the call needs has changed."""

    def __init__(self, root: str, refresh: Refresh, cache: Cache | None = None) -> None:
        """Open the root's cache. A `cache` that is given is used as it is, whatever the records say now."""
        self.root = root
        self._refresh = refresh
        self.assume_committed = False
        """Count every file as committed, for a scratch folder that has no history."""
        self._settled = cache is not None
        self._covering: dict[Parts, list[CachedRecord]] = {}
        self._names_that_matter: dict[Parts, tuple[set[str], LastNames]] = {}
        self._nested: dict[str, WorkTree] = {}
        self._records: dict[int, CachedRecord] = {}
        """One object for each record, however many paths it covers."""
        self._committed: dict[str, set[str] | None] = {}
        self._moment_rules: list[CachedRecord] | None = None
        try:
            self.cache = cache or Cache.open(root)
        except DamagedCache:
            self._update()
        else:
            if not (cache or self.cache.is_current()):
                self._update()

    def sweep(self, *sweeps: str) -> None:
        """Refresh the cache if any of the `rules` or the `others` was edited in place, at a stat each."""
        if not self._settled and not self.cache.is_unedited(*sweeps):
            self._update()

    def covering(self, parts: Parts) -> list[CachedRecord]:
        """The records in force at this path."""
        if (found := self._covering.get(parts)) is None:
            if len(self._covering) > _FEW_PATHS and 0 < len(parts) < _DEEPEST:
                found = self._shared_with_folder(parts[:-1], parts[-1])
            if found is None:
                found = self._verified(lambda: self.cache.covering(parts))
            self._covering[parts] = found
        return found

    def _shared_with_folder(self, folder: Parts, name: str) -> list[CachedRecord] | None:
        """The folder's records, unless some scope could set this name in it apart."""
        records = self.covering(folder)
        if folder not in self._names_that_matter:
            self._names_that_matter[folder] = self.cache.names_that_matter(folder)
        named, matched = self._names_that_matter[folder]
        return None if name in named or name in matched else records

    def checking_below(self, parts: Parts) -> list[CachedRecord]:
        """The rules in force whose checks could apply inside this folder."""
        return self._verified(lambda: self.cache.below(parts, checked_only=True))

    def moment_rules(self) -> list[CachedRecord]:
        """The rules in force that ask what a session has done."""
        if self._moment_rules is None:
            self._moment_rules = self._verified(lambda: self.cache.by_number(self.cache.moment_rules))
        return self._moment_rules

    def committed_in(self, folder: str) -> set[str] | None:
        """The paths directly inside a folder that HEAD has; None if git cannot be asked."""
        if self.assume_committed:
            return None
        if folder not in self._committed:
            from pathrule.base.git import GitError, GitRefused, git_fields

            within = f":(literal){folder}/" if folder else "."
            try:
                paths = git_fields(self.root, "ls-tree", "-z", "--name-only", "HEAD", "--", within)
                self._committed[folder] = {fold(path, self.cache.ignores_case) for path in paths}
            except GitError as error:
                no_commit = isinstance(error, GitRefused) or git_folder(self.root) is None
                self._committed[folder] = set() if no_commit else None
        return self._committed[folder]

    def nested(self, root: str) -> WorkTree:
        """Return a work tree inside this one, to ask its git. It has this tree's records."""
        if root not in self._nested:
            self._nested[root] = WorkTree(root, self._refresh, self.cache)
        return self._nested[root]

    def _verified(self, query: Callable[[], list[CachedRecord]]) -> list[CachedRecord]:
        found = query()
        unseen = (
            each for each in found if each.number not in self._records and each.file not in self.cache.watched
        )
        if not self._settled and any(stat_fingerprint(entry.file) != entry.stamp for entry in unseen):
            self._update()
            found = query()
        return [self._records.setdefault(entry.number, entry) for entry in found if entry.in_force]

    def _update(self) -> None:
        self.cache = self._refresh(self.root)
        self._settled = True
        self._covering.clear()
        self._names_that_matter.clear()
        self._records.clear()
        self._moment_rules = None


class RepoPath:
    """A path within a work tree that governs it. `path` is from the root, which is "".

    `inner` is the root of the submodule or other nested work tree that the path lies in, if it does.
    """

    def __init__(self, tree: WorkTree, path: str, inner: str = "") -> None:
        self.tree = tree
        self.inner = inner
        self.path = path
        self.parts = tree.cache.parts(path)

    @property
    def absolute(self) -> str:
        return os.path.join(self.tree.root, *self.path.split("/")) if self.path else self.tree.root

    @property
    def records(self) -> list[CachedRecord]:
        found = self.tree.covering(self.parts)
        return self.meant_for_inner(found) if self.inner else found

    def meant_for_inner(self, records: list[CachedRecord]) -> list[CachedRecord]:
        """Return those of the records whose scope is meant for the nested work tree."""
        parts = self.tree.cache.parts(self.inner[len(self.tree.root) :].replace(os.sep, "/"))
        return [each for each in records if reaches_into(each.patterns, parts)]

    def is_committed(self) -> bool:
        """Whether HEAD has this path.

        Without git to ask, a file that exists counts as committed, so that its rule still holds.
        """
        if self.inner:
            relative = os.path.relpath(self.absolute, self.inner).replace(os.sep, "/")
            return RepoPath(self.tree.nested(self.inner), relative).is_committed()
        committed = self.tree.committed_in(self.path.rpartition("/")[0])
        return os.path.lexists(self.absolute) if committed is None else "/".join(self.parts) in committed

    def below(self, relative: str) -> RepoPath:
        return RepoPath(self.tree, f"{self.path}/{relative}" if self.path else relative, self.inner)


class WorkTrees:
    """Finds the work tree of each path in a call, and opens each tree once."""

    def __init__(self, refresh: Refresh) -> None:
        self._refresh = refresh
        self.opened: dict[str, WorkTree] = {}
        self._only = ""
        self._around: dict[str, list[str]] = {}
        self._folder_forms: dict[str, list[tuple[str, str]]] = {}
        self._located: dict[tuple[str, bool], list[RepoPath]] = {}

    @classmethod
    def of(cls, cache: Cache) -> WorkTrees:
        """Return work trees that hold only this cache's, as the cache has it. No other path is governed."""
        trees = cls(lambda root: cache)
        trees.pin(cache)
        trees._only = cache.root
        return trees

    def at(self, root: str) -> WorkTree:
        if root not in self.opened:
            self.opened[root] = WorkTree(root, self._refresh)
        return self.opened[root]

    def pin(self, cache: Cache) -> WorkTree:
        """Judge this cache's work tree by it, whatever the records say now."""
        self.opened[cache.root] = WorkTree(cache.root, self._refresh, cache)
        return self.opened[cache.root]

    def locate_cwd(self, folder: str) -> RepoPath | None:
        """Return the working folder within its work tree, or None if it is in none."""
        repo_paths = self.locate(folder)
        return repo_paths[-1] if repo_paths else None

    def locate(self, path: str, follows: bool = True) -> list[RepoPath]:
        """Find an absolute path's work tree: as given, then with its links resolved if that differs.

        Unless it `follows`, a link at the end of the path is the thing meant.
        """
        if (path, follows) not in self._located:
            places = []
            for root, relative in self._forms(path, follows):
                places += self._places(root, relative)
            self._located[path, follows] = places
        return self._located[path, follows]

    def _forms(self, path: str, follows: bool) -> list[tuple[str, str]]:
        """Return a path's `rooted_forms`. Among many paths, most take them from their folder's."""
        folder, _, name = path.rpartition("/")
        if len(self._located) <= _FEW_PATHS or not (folder and _is_plain(path, name)):
            return rooted_forms(path, follows)
        if folder not in self._folder_forms:
            self._folder_forms[folder] = self._forms(folder, True)
        return [(root, f"{above}/{name}" if above else name) for root, above in self._folder_forms[folder]]

    def _places(self, root: str, relative: str) -> list[RepoPath]:
        """Return the path in each work tree around its own that has records for it, and last in its own."""
        if root not in self._around:
            self._around[root] = _stores_around(root)
        places = []
        for outer in self._around[root]:
            if self._only not in ("", outer):
                continue
            path = f"{root[len(outer) :].replace(os.sep, '/')}/{relative}".strip("/")
            place = RepoPath(self.at(outer), path, inner=root)
            # A folder may be removed or moved with all that is below it.
            if place.records or place.meant_for_inner(place.tree.checking_below(place.parts)):
                places.append(place)
        return [*places, RepoPath(self.at(root), relative)] if self._only in ("", root) else places


def _is_plain(path: str, name: str) -> bool:
    """Whether the path is a file or folder that is no link and no root, and has no other spelling."""
    if os.name == "nt" or name in ("", ".") or "/.." in path:
        return False
    try:
        mode = os.lstat(path).st_mode
    except (OSError, ValueError):
        return False
    return S_ISREG(mode) or (S_ISDIR(mode) and path.count("/") < _DEEPEST and not may_be_root(path))


def reaches_into(patterns: Iterable[Pattern], parts: Parts) -> bool:
    """Whether a scope is meant for the nested work tree at `parts`, and not for the repository at large.

    It is if it starts at a named folder, or names the nested tree by a wildcard.
    """
    return any(
        pattern and reaches_below(pattern, parts) and (literal_prefix(pattern) or covers(pattern, parts))
        for pattern in patterns
    )


def _stores_around(root: str) -> list[str]:
    """Return the roots above this one that have a store, outermost first. Another user's do not count.

    A linked worktree has none: it is another copy of the repository, with its own records.
    """
    if is_linked_worktree(root):
        return []
    found: list[str] = []
    outer: str | None = root
    while outer and (parent := os.path.dirname(outer)) != outer and (outer := find_root(parent)):
        try:
            if os.stat(os.path.join(outer, STORE)).st_uid == os.stat(root).st_uid:
                found.insert(0, outer)
        except OSError:
            continue
    return found


def rooted_forms(path: str, follows: bool) -> list[tuple[str, str]]:
    """The path as given and with its links resolved, each as a real root and the path from there."""
    try:
        return _rooted_forms(path, follows) if path else []
    except ValueError:  # No file can have such a name.
        return []


def _rooted_forms(path: str, follows: bool) -> list[tuple[str, str]]:
    given = os.path.normpath(path)
    is_the_link = not follows and os.path.islink(given)
    if is_the_link:
        resolved = os.path.join(os.path.realpath(os.path.dirname(given)), os.path.basename(given))
    else:
        resolved = os.path.realpath(path)
    places = {}
    for form in dict.fromkeys((given, resolved)):
        if root := find_root(os.path.dirname(form) if is_the_link else form):
            relative = form[len(root) :].strip(os.sep).replace(os.sep, "/")
            places[root if form == resolved else os.path.realpath(root), relative] = True
    return list(places)
