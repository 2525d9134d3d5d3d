"""Decides who may see the page, in front of every route: only a browser that was given the link."""

from __future__ import annotations

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pathrule.web.rendering import render

ADDRESS = "127.0.0.1"


class Access:
    """The secrets of one run.

    A browser sends a host's cookies to all its ports, so any other local server would get ours. The pages
    therefore lie under a random `base`, and the cookie is sent only there.
    """

    def __init__(self, port: int) -> None:
        self._suffix = "" if port == 80 else f":{port}"
        self._token = secrets.token_urlsafe(32)
        self._one_time_token = ""
        self._cookie_name = f"pathrule-{port}"
        self._cookie = secrets.token_urlsafe(32)
        self.base = f"/{secrets.token_hex(8)}/"

    @property
    def link(self) -> str:
        return self._link(self._token)

    def one_time_link(self) -> str:
        """A link that works once, for a browser's command line, which other users can read."""
        self._one_time_token = secrets.token_urlsafe(32)
        return self._link(self._one_time_token)

    def foreign(self, request: Request) -> str:
        """Why the request is another site's, or "" if it is not."""
        host = request.headers.get("host", "").lower()
        if host not in (f"{ADDRESS}{self._suffix}", f"localhost{self._suffix}"):
            return f"this page answers only at {ADDRESS} and localhost, on its own port"
        origin = request.headers.get("origin")
        if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
            return "the request did not come from this page"
        return ""

    def admits(self, request: Request) -> bool:
        return _same(request.cookies.get(self._cookie_name, ""), self._cookie)

    def exchange(self, token: str) -> Response | None:
        """For a right token, the cookie and the way to an address without the token."""
        if _same(token, self._one_time_token):
            self._one_time_token = ""
        elif not _same(token, self._token):
            return None
        response = RedirectResponse(self.base, 303)
        # A strict cookie would be held back after a click in a terminal that itself runs in a browser.
        response.set_cookie(self._cookie_name, self._cookie, path=self.base, httponly=True, samesite="lax")
        return response

    def _link(self, token: str) -> str:
        return f"http://{ADDRESS}{self._suffix}/?token={token}"


def _same(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode())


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


class AccessMiddleware:
    """Turns strangers away, and adds the security headers to every response."""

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
