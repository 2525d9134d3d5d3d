"""What pathrule adds to a client's configuration: hook handlers, and an MCP server."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pathrule.base.errors import UserError
from pathrule.clients.documents.document import ConfigDocument, KeyPath
from pathrule.clients.hook_command import is_our_handler, runs_pathrule

Json = dict[str, Any]
ENV_REFERENCE = "${env:%s}"
"""How VS Code, and the editors that began as it, refer to an environment variable."""


@dataclass(frozen=True)
class Hooks:
    """Our handlers, in a mapping from event names to lists."""

    events: Mapping[str, Json]
    """Our item in each event's list: a handler, or a group that holds one under `hooks`."""
    under: KeyPath = ("hooks",)

    def add(self, document: ConfigDocument) -> None:
        for event in document.container(self.under, dict).keys() - self.events.keys():
            self._remove(document, event)
        for event, item in self.events.items():
            self._check_shape(document, event)
            found = self._ours(document, event)
            # An item keeps its place in the list, because some clients remember trust by position.
            place = next((path for path in found if len(path) == len(self.under) + 2), None)
            if place:
                document.set(place, item)
            else:
                document.append((*self.under, event), item)
            for path in reversed(found):
                if path != place:
                    document.delete(path)

    def remove(self, document: ConfigDocument) -> None:
        for event in _mapping(document.find(self.under)):
            self._remove(document, event)

    def registered(self, document: ConfigDocument, event: str) -> list[Json]:
        """Our handlers for an event, as the document has them."""
        items = map(document.find, self._ours(document, event))
        return [handler for item in items for handler in item.get("hooks", [item])]

    def items(self, document: ConfigDocument) -> dict[str, list[Json]]:
        """Our items for each event that has any, as the document has them."""
        places = {event: self._ours(document, event) for event in _mapping(document.find(self.under))}
        return {event: list(map(document.find, paths)) for event, paths in places.items() if paths}

    def _remove(self, document: ConfigDocument, event: str) -> None:
        for path in reversed(self._ours(document, event)):
            document.prune(path)

    def _check_shape(self, document: ConfigDocument, event: str) -> None:
        for index in range(len(document.container((*self.under, event), list))):
            handlers = (*self.under, event, index, "hooks")
            for position in range(len(document.container(handlers, list))):
                document.container((*handlers, position), dict)

    def _ours(self, document: ConfigDocument, event: str) -> list[KeyPath]:
        return list(_our_items(document.find((*self.under, event)), (*self.under, event)))


def group(matcher: str | None, **handler: Any) -> Json:
    """A group of one command handler. Without a matcher it runs for every call of its event."""
    return {**({"matcher": matcher} if matcher else {}), "hooks": [{"type": "command", **handler}]}


def _our_items(items: Any, path: KeyPath) -> Iterator[KeyPath]:
    """The paths of our handlers in a list. A group that has only ours counts as one."""
    for index, item in enumerate(map(_mapping, items) if isinstance(items, list) else ()):
        inside = list(_our_items(item.get("hooks"), (*path, index, "hooks")))
        if is_our_handler(item) or (inside and len(inside) == len(item["hooks"])):
            yield (*path, index)
        else:
            yield from inside


@dataclass(frozen=True)
class ServerEntry:
    """An MCP server in no client's terms: a command to run, or a URL. Secrets are named, never held."""

    command: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    """Environment variables that the command needs."""
    url: str = ""
    token_variable: str = ""
    """The environment variable that holds the URL's bearer token."""


def usual_entry(
    server: ServerEntry,
    reference: str = "${%s}",
    *,
    url_key: str = "url",
    transport: tuple[str, str] | None = ("type", "http"),
) -> Json:
    """A server as most clients write it.

    `reference` is how this one refers to an environment variable, or empty if it cannot.
    `transport` is the key and value that mark a URL's entry.
    """
    if not reference and (server.variables or server.token_variable):
        raise UserError("this client cannot read a secret from an environment variable")
    if server.url:
        entry: Json = {**dict([transport] if transport else []), url_key: server.url}
        if server.token_variable:
            entry["headers"] = {"Authorization": f"Bearer {reference % server.token_variable}"}
        return entry
    variables = {"env": {name: reference % name for name in server.variables}}
    return {
        "command": server.command[0],
        "args": list(server.command[1:]),
        **(variables if server.variables else {}),
    }


@dataclass(frozen=True)
class Servers:
    """A client's MCP servers, in a mapping from their names. `add` and `remove` are for our own."""

    under: KeyPath = ("mcpServers",)
    shape: Callable[[ServerEntry], Json] = usual_entry
    own: ServerEntry = ServerEntry(command=("pathrule", "mcp"))

    def add(self, document: ConfigDocument) -> None:
        path = (*self.under, "pathrule")
        entry = document.container(path, dict)
        if not entry:
            document.set(path, self.shape(self.own))
            return
        if not _is_our_server(entry):
            fault = "another MCP server is called `pathrule`, so rename or remove it"
            raise document.refusal(document.line(path), fault)
        if _has_launcher(entry):
            return
        # What the user added stays: keys such as `env`, options such as `--root`, and names in a list.
        options = _options(entry) if self.own.command[-1] == "mcp" else ()
        for key, value in self.shape(replace(self.own, command=self.own.command + options)).items():
            present = entry.get(key)
            if key not in ("command", "args") and isinstance(value, list) and isinstance(present, list):
                value = present + [name for name in value if name not in present]
            document.set((*path, key), value)

    def remove(self, document: ConfigDocument) -> None:
        path = (*self.under, "pathrule")
        entry = _mapping(document.find(path))
        if _is_our_server(entry) and not _has_launcher(entry):
            document.prune(path)


def _is_our_server(entry: Json) -> bool:
    return runs_pathrule(_words(entry), "mcp")


def _has_launcher(entry: Json) -> bool:
    """Whether the user starts the server in their own way, as `uv run pathrule mcp` does."""
    words = _words(entry)
    return not runs_pathrule(words[:2], "mcp") and not os.path.isabs(str(words[0]))


def _options(entry: Json) -> tuple[str, ...]:
    words = [word for word in _words(entry) if isinstance(word, str)]
    return tuple(words[words.index("mcp") + 1 :]) if "mcp" in words else ()


def _words(entry: Json) -> list[Any]:
    parts = (entry.get("command"), entry.get("args"))
    return [word for part in parts for word in (part if isinstance(part, list) else [part])]


def _mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
