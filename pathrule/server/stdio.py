"""Serves the one client that started this process, until it closes stdin."""

from __future__ import annotations

import signal

import anyio
from mcp.server import NotificationOptions
from mcp.server.stdio import stdio_server

from pathrule.server.app import App
from pathrule.server.draining import draining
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
