"""Who is behind a request, and whether they may write."""

from __future__ import annotations

import re
import uuid
from typing import Any

from mcp.server import ServerRequestContext

from pathrule.activity.recording import Caller, session_of

Context = ServerRequestContext[Any, Any]

MAY_WRITE = "pathrule.may_write"
"""The key under which an HTTP request's scope says what its token allows."""

_THIS_PROCESS = str(uuid.uuid4())
"""Stands for the session of a client that starts the server and does not give its id."""
_OWN_RULES: dict[str, str] = {}
"""Those of the one client that starts the server."""


def may_write(context: Context) -> bool:
    return context.request is None or bool(context.request.scope.get(MAY_WRITE))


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
