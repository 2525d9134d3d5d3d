"""Listens on the loopback address, and runs the application there."""

from __future__ import annotations

import errno
import os
import socket

import uvicorn
from starlette.types import ASGIApp

from pathrule.errors import UserError
from pathrule.web.access import ADDRESS

_SECONDS_TO_FINISH = 3


def listen(port: int) -> socket.socket:
    """Port 0 is any free one. Visitors are queued from now on, so the link can be handed out at once."""
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0).lower()
        remedy = "choose another with --port, or leave that out for a free one"
        raise UserError(f"cannot listen on port {port}: {cause}; {remedy}") from error
    # asyncio sets this only on sockets of its own. Without it, a body waits for its header's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(app: ASGIApp) -> uvicorn.Server:
    """It keeps no access log, which would hold the token."""
    return uvicorn.Server(
        uvicorn.Config(
            app,
            ws="none",
            lifespan="off",
            access_log=False,
            log_level="error",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
    )
