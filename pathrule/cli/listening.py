"""Opens the socket of `pathrule ui` and of `pathrule mcp --http`."""

import errno
import os
import socket

from pathrule.base.errors import UserError


def listen(host: str, port: int) -> socket.socket:
    """Open a listening socket; port 0 is any free one.

    Visitors are queued from now on, so the address can be handed out at once.
    """
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:  # The second is for a name that cannot be encoded.
        raise UserError(f"cannot listen on {host} port {port}: {_cause(error)}") from None
    # Connections inherit it. Without it, a body would wait 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _cause(error: Exception) -> str:
    number = getattr(error, "errno", None)
    if number in (errno.EADDRINUSE, errno.EACCES):
        cause = "it is in use" if number == errno.EADDRINUSE else os.strerror(number).lower()
        return f"{cause}; choose another with --port, where 0 takes any free one"
    return f"{error}; it must be an address of this machine"
