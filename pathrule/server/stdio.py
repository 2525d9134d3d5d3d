"""Serves the one client that started this process, until it closes stdin."""

from __future__ import annotations

import signal
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp import types
from mcp.server import NotificationOptions
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from pathrule.server.app import App
from pathrule.server.locating import Locator


def serve(root: str | None) -> None:
    # The thread that waits on stdin cannot be interrupted, so Ctrl-C would wait for another line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    anyio.run(_serve, Locator(root, remote=False))


async def _serve(locator: Locator) -> None:
    server = App(locator).server
    options = server.create_initialization_options(
        NotificationOptions(prompts_changed=True, resources_changed=True)
    )
    async with stdio_server() as wire, draining(*wire) as (incoming, outgoing):
        await server.run(incoming, outgoing, options)


_TIMEOUT = 10.0
_ENDLESS = "subscriptions/listen"

Incoming = SessionMessage | Exception


@asynccontextmanager
async def draining(
    from_client: AsyncIterable[Incoming], to_client: Any
) -> AsyncIterator[tuple[MemoryObjectReceiveStream[Incoming], MemoryObjectSendStream[SessionMessage]]]:
    """Wrap a client's streams, so that its input ends only once its requests are answered.

    The SDK would cancel them.
    """
    to_server, incoming = anyio.create_memory_object_stream[Incoming]()
    outgoing, from_server = anyio.create_memory_object_stream[SessionMessage]()
    pending = _Pending()

    async def pass_in() -> None:
        with to_server, suppress(anyio.BrokenResourceError):
            async for item in from_client:
                if isinstance(item, SessionMessage):
                    pending.received(item.message)
                await to_server.send(item)
            with anyio.move_on_after(_TIMEOUT):
                await pending.all_answered()

    async def pass_out() -> None:
        async with to_client, from_server:
            async for item in from_server:
                await to_client.send(item)
                pending.sent(item.message)

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(pass_in)
        tasks.start_soon(pass_out)
        with incoming, outgoing:
            yield incoming, outgoing


class _Pending:
    """The requests that a client still expects an answer to."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._answered = anyio.Event()

    def received(self, message: types.JSONRPCMessage) -> None:
        if isinstance(message, types.JSONRPCRequest) and message.method != _ENDLESS:
            self._ids.add(str(message.id))
        elif isinstance(message, types.JSONRPCNotification) and message.method == "notifications/cancelled":
            self._ids.discard(str((message.params or {}).get("requestId")))

    def sent(self, message: types.JSONRPCMessage) -> None:
        if isinstance(message, types.JSONRPCResponse | types.JSONRPCError):
            self._ids.discard(str(message.id))
            self._answered.set()

    async def all_answered(self) -> None:
        while self._ids:
            self._answered = anyio.Event()
            await self._answered.wait()
