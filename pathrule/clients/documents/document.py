"""What the JSON and TOML editors have in common."""

from abc import ABC, abstractmethod
from typing import Any, TypeVar

from pathrule.base.errors import UserError

KeyPath = tuple[str | int, ...]
Container = TypeVar("Container", dict[str, Any], list[Any])
BOM = "\ufeff"


class ConfigDocument(ABC):
    """One file's text and its parsed data. Every edit is parsed again, so the two always agree."""

    text: str
    data: dict[str, Any]

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self._load(text)

    @abstractmethod
    def _load(self, text: str) -> None:
        """Set `text` and `data`, or refuse."""

    @abstractmethod
    def _store(self, path: KeyPath, value: Any) -> None:
        """Replace or add one member of a container that exists."""

    @abstractmethod
    def delete(self, path: KeyPath) -> None:
        """Remove a member that exists."""

    @abstractmethod
    def line(self, path: KeyPath) -> int:
        """Where a member that exists is written."""

    @abstractmethod
    def is_blank(self, path: KeyPath = ()) -> bool:
        """Whether the container there holds nothing, not even a comment."""

    def find(self, path: KeyPath) -> Any:
        """The value there, or None."""
        value: Any = self.data
        for key in path:
            if not _holds(value, key):
                return None
            value = value[key]
        return value

    def container(self, path: KeyPath, kind: type[Container]) -> Container:
        """The mapping or list there, empty if it is missing. Anything else is refused."""
        if path:
            parent = self.container(path[:-1], list if isinstance(path[-1], int) else dict)  # type: ignore[type-var]
            if not _holds(parent, path[-1]):
                return kind()
        value = self.find(path)
        if not isinstance(value, kind):
            expected = "a list" if isinstance(kind(), list) else "a mapping of names to values"
            raise self.refusal(self.line(path), f"`{spell(path)}` must be {expected}")
        return value

    def set(self, path: KeyPath, value: Any) -> None:
        """Put a value there, with any mappings that are missing on the way."""
        while len(path) > 1 and self.find(path[:-1]) is None:
            path, value = path[:-1], {path[-1]: value}
        if self.find(path) != value:
            self._store(path, value)

    def append(self, path: KeyPath, value: Any) -> None:
        items = self.container(path, list)
        if self.find(path) is None:
            self.set(path, [value])
        else:
            self._store((*path, len(items)), value)

    def prune(self, path: KeyPath) -> None:
        """Remove a member, and then each container that held nothing else."""
        self.delete(path)
        if len(path) > 1 and self.find(path[:-1]) is not None and self.is_blank(path[:-1]):
            self.prune(path[:-1])

    def refusal(self, line: int, fault: str) -> UserError:
        return UserError(f"{self.name}:{line}: {fault}. Nothing was changed; put that right and try again")


def spell(path: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).removeprefix(".")


def newline_of(text: str) -> str:
    """The line ending that most of the text has."""
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def _holds(container: Any, key: str | int) -> bool:
    if isinstance(key, int):
        return isinstance(container, list) and key < len(container)
    return isinstance(container, dict) and key in container
