"""Stands before every route: turns strangers away, and tells the browser to trust nothing."""

from __future__ import annotations

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pathrule.web.access import Access
from pathrule.web.rendering import render

STATIC = "/static"
"""The same for everyone, so it needs no cookie."""

_POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'"
_HEADERS = {
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under no-referrer, a browser would also blank the Origin of our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._own_answer(Request(scope)) or self._app)(scope, receive, send_guarded)

    def _own_answer(self, request: Request) -> Response | None:
        if reason := self._access.foreign(request):
            return refusal(reason)
        path = request.scope["path"]
        if path == "/" and (welcome := self._access.exchange(request.query_params.get("token", ""))):
            return welcome
        if path.startswith(f"{STATIC}/") or self._access.admits(request):
            return None
        return refusal("open the link that `pathrule ui` printed in your terminal. Each run has a new one")


def refusal(reason: str, status: int = 403) -> Response:
    """A page that tells a stranger nothing."""
    return render("refused.html", {"reason": reason}, status)
