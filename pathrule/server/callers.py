"""Who is behind a request, and whether they may write."""

from __future__ import annotations

import re
import time
import uuid
from typing import Any

from mcp.server import ServerRequestContext

from pathrule.activity.recording import Caller, session_of
from pathrule.server.access.scopes import WRITE

Context = ServerRequestContext[Any, Any]

_THIS_PROCESS = str(uuid.uuid4())
"""Stands for the session of a client that starts the server and does not give its id."""
_OWN_RULES: dict[str, str] = {}
"""Those of the one client that starts the server."""


def may_write(context: Context) -> bool:
    return context.request is None or WRITE in context.request.auth.scopes


def seconds_left(context: Context) -> float | None:
    """How long the request's token is still valid, if it expires."""
    expiry = context.request and context.request.user.access_token.expires_at
    return expiry - time.time() if expiry else None


def caller_of(context: Context) -> Caller:
    """The actor behind a request.

    A client names itself, so its name is cut down to one that cannot pass for a person's.
    """
    parts = (re.sub(r"[^\w.+@-]+", "-", part[:60]).strip("-") for part in _name_and_version(context))
    name = "/".join(filter(None, parts)) or "mcp-client"
    if context.request is not None:
        # Callers over HTTP share a token and may give any name, so none is known again as a rule's writer.
        return Caller(name)
    return Caller(name, own_rules=_OWN_RULES, session=session_of(name) or _THIS_PROCESS)


def _name_and_version(context: Context) -> list[str]:
    """The client's name and version, from the handshake or else the User-Agent header.

    The older protocol gives them only in the handshake, which stateless HTTP does not remember.
    """
    if hello := context.session.client_params:
        return [hello.client_info.name, hello.client_info.version]
    agent: str = "" if context.request is None else context.request.headers.get("user-agent", "")
    return agent.partition(" ")[0].split("/")[:2]
