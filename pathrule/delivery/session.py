"""What one context (a session and an agent) has been told so far."""

from __future__ import annotations

import os

from pathrule.base.locks import LockedState
from pathrule.base.places import digest, is_stand_in, state_folder
from pathrule.base.wording import MARK, joined, shortened, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.cache.trees import RepoPath
    from pathrule.clients.events import Event

    Key = tuple[str, str]

_TIMEOUT = 1.0
_PATHS_REMEMBERED = 6
_FORMAT = 1


class Session:
    """What a context has been told. It is plain data, so that `marshal` can store it."""

    def __init__(self) -> None:
        self.notices: set[str] = set()
        """Digests of what the user has been told. The user remembers it through compaction."""
        self.forget()

    def forget(self) -> None:
        self.delivered: dict[Key, str] = {}
        """Each record version that arrived, with the root it came from."""
        self.unread: dict[Key, float] = {}
        """Of those that hold writes, the ones that the model has yet to see, and since when."""
        self.named: set[Key] = set()
        """Versions that arrived only as a title."""
        self.opened: set[Key] = set()
        """Versions that a smaller budget cut to their opening, and that a touch will bring whole."""
        self.said: set[str] = set()
        """Names of what is said only once, such as the introduction or a skill's body."""
        self.generations: dict[str, int] = {}
        self.held: list[str] = []
        self.touched: list[tuple[str, str]] = []
        """The latest paths, each with its root."""
        self.waiting = ""
        """Context that an earlier answer could not carry."""

    def touch(self, repo_paths: list[RepoPath]) -> None:
        latest = [(repo_path.tree.root, repo_path.path) for repo_path in repo_paths if repo_path.path]
        self.touched = list(dict.fromkeys(latest + self.touched))[:_PATHS_REMEMBERED]

    def take_waiting(self, context: str, cap: int) -> str:
        """Put what was waiting before this context. Whole records that pass the cap wait on."""
        text = joined(self.waiting, context)
        cut = len(text) if size(text) <= cap else shortened(text, cap).rfind(f"\n{MARK}")
        text, self.waiting = (text[:cut], text[cut + 1 :]) if cut > 0 else (text, "")
        return text

    def first_time(self, name: str) -> bool:
        """Whether this name is new to the context. It is remembered."""
        new = name not in self.said
        self.said.add(name)
        return new

    def is_news(self, notice: str) -> bool:
        """Whether the user has yet to be told this notice. It is remembered."""
        new = digest(notice) not in self.notices
        self.notices.add(digest(notice))
        return new


class SessionFile:
    """Holds a session's file locked, so that parallel calls deliver a record once.

    Where the file cannot be had, the session starts empty and `save` says that nothing was kept.
    """

    def __init__(self, event: Event) -> None:
        self.session = Session()
        self._file: LockedState | None = None
        self._path = ""
        if not event.session:
            return
        name = digest(f"{event.client}\0{event.session}\0{event.agent}")
        self._path = os.path.join(state_folder(), "sessions", name)
        try:
            self._file = LockedState(self._path, _FORMAT, _TIMEOUT)
        except OSError:
            return
        vars(self.session).update(self._file.fields)

    @property
    def is_open(self) -> bool:
        return self._file is not None

    @property
    def is_lasting(self) -> bool:
        """Whether the file outlives this call. A sandbox may give each call its own temporary folder."""
        return self.is_open and not is_stand_in(self._path)

    def __enter__(self) -> SessionFile:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._file:
            self._file.close()

    def save(self) -> bool:
        if not self._file:
            return False
        try:
            self._file.save(vars(self.session))
        except OSError:
            return False
        return True

    def is_first_failure(self) -> bool:
        """Whether `save` has not failed before. Even a full disk usually has room for an empty file."""
        if not self.is_open:
            return False
        try:
            os.close(os.open(f"{self._path}.failed", os.O_CREAT | os.O_EXCL, 0o600))
        except OSError:
            return False
        return True
