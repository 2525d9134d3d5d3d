"""The routes, and what lies between a request and a view."""

from __future__ import annotations

import os
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from pathrule.base.errors import UserError
from pathrule.operations.cache_damage import despite_damage
from pathrule.operations.vetting.authority import Unconfirmed
from pathrule.records.store import StaleVersion
from pathrule.review import with_shell_rights
from pathrule.web.access import STATIC, Access, AccessMiddleware, refusal
from pathrule.web.pages import activity, editing, paths, records, review, rules, trial
from pathrule.web.presses import Answered, Presses
from pathrule.web.rendering import filled, render
from pathrule.web.views import ChangeMade, Page, View, ViewResult, Visit, address, explained
from pathrule.workspace import Workspace

MOST_FORM_BYTES = 2**20
_SECONDS_TO_FINISH = 3
_KEPT_PAGE = "answer"

ROUTES: tuple[tuple[str, str, View], ...] = (
    ("GET", "", paths.show),
    ("GET", "rules", rules.overview),
    ("POST", "enforce", rules.draft_plain_cases),
    ("GET", "draft", rules.draft),
    ("POST", "approve", rules.approve),
    ("POST", "reject", rules.reject),
    ("GET", "exceptions", rules.exceptions),
    ("GET", "edit", editing.show),
    ("POST", "edit", editing.submit),
    ("POST", "undo", records.take_back),
    ("GET", "records", records.find),
    ("GET", "record", records.show),
    ("GET", "removed", records.removed),
    ("POST", "remove", records.remove),
    ("POST", "restore", records.restore),
    ("GET", "try", trial.show),
    ("POST", "try", trial.submit),
    ("GET", "activity", activity.overview),
    ("GET", "session", activity.timeline),
    ("GET", "review", review.queue),
    ("POST", "settle", review.act),
)
_FAILURES = {
    404: "there is no such page",
    405: "this address cannot be used that way; changes are made with the buttons on the page",
    413: f"the form holds over {MOST_FORM_BYTES // 2**20} MiB; send less",
    500: "pathrule failed. The terminal that runs `pathrule ui` shows the cause",
}


def build_server(workspace: Workspace, access: Access) -> uvicorn.Server:
    site = _Site(workspace, access)
    files = Mount(STATIC, StaticFiles(directory=Path(__file__).with_name("static")))
    routes = [files, Route(access.base + _KEPT_PAGE, site.kept_page), *(site.route(*each) for each in ROUTES)]
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(_FAILURES, site.failure))
    config = uvicorn.Config(
        AccessMiddleware(app, access),
        ws="none",
        lifespan="off",
        access_log=False,  # It would hold the token.
        log_level="error",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


class _Site:
    def __init__(self, workspace: Workspace, access: Access) -> None:
        self._root = workspace.root
        self._access = access
        self._base = access.base
        # No hook sees these requests, so a page that an agent started has only an agent's rights.
        self._actor = with_shell_rights(workspace).actor
        self._presses = Presses()

    def route(self, method: str, name: str, view: View) -> Route:
        async def endpoint(request: Request) -> Response:
            reports = self._presses.take_reports() if method == "GET" else []
            fields = {**request.query_params, **await _form(request)}
            work = partial(run_in_threadpool, self._answer, view, fields)
            answer = await (self._presses.answer(name, fields, work) if method == "POST" else work())
            if not isinstance(answer, Page):
                return RedirectResponse(self._base + answer.place, 303)
            answered = Answered(answer, name, fields)
            if method == "POST" and "showing" in fields:
                return RedirectResponse(
                    self._base + address(_KEPT_PAGE, to=self._presses.keep(answered)), 303
                )
            return await run_in_threadpool(self._shown, answered, reports)

        return Route(self._base + name, endpoint, methods=[method])

    def kept_page(self, request: Request) -> Response:
        """Show the answer to a button. Back and Reload can return to it, as they cannot to a POST."""
        if answered := self._presses.pages.get(request.query_params.get("to", "")):
            return self._shown(answered)
        return self._error("that page is no longer kept", 404)

    def failure(self, request: Request, error: Exception) -> Response:
        status = error.status_code if isinstance(error, HTTPException) else 500
        if not self._access.admits(request):  # Anyone may ask for a static file.
            return refusal(_FAILURES[status], status)
        return self._error(_FAILURES[status], status)

    def _error(self, cause: str, status: int) -> Response:
        return self._shown(Answered(Page("error.html", {"error": cause}, status), "", {}))

    def _answer(self, view: View, fields: Mapping[str, str]) -> ViewResult:
        try:
            visit = Visit(Workspace.find(self._root, actor=self._actor), fields, self._presses.changes)
            return despite_damage(self._root, lambda: view(visit))
        except StaleVersion as error:
            return Page("changed.html", {"record": error.current}, 409)
        except Unconfirmed as error:
            return Page("confirm.html", {"warning": str(error)}, 409)
        except (UserError, OSError) as error:
            return Page("error.html", {"error": explained(error)}, 400)

    def _shown(self, answered: Answered, reports: Sequence[ChangeMade] = ()) -> Response:
        page, route, fields = answered
        frame = {
            "repository": os.path.basename(self._root),
            "actor": self._actor,
            "fields": fields,
            "reports": reports,
            "error": "",
            "showing": secrets.token_hex(8),
            "url": lambda name, /, **more: self._base + address(name, **more),
            "back": address(route, **fields),
            "here": lambda changes: self._base + address(route, **{**fields, **changes}),
        }
        if page.rest is None:
            return render(page.template, {**frame, **page.values}, page.status)
        start = filled(page.template, {**frame, **page.values})
        return StreamingResponse(_streamed(start, page.rest, frame), page.status, media_type="text/html")


def _streamed(html: str, rest: Callable[[], Page], frame: Mapping[str, object]) -> Iterator[str]:
    """Yield a page as far as it is known, and then its slow part as the end of its content."""
    start, end_tag, end = html.rpartition("</main>")
    yield start
    try:
        page = rest()
    except (UserError, OSError) as error:
        page = Page("unfinished.html", {"error": explained(error)})
    yield filled(page.template, {**frame, **page.values}) + end_tag + end


async def _form(request: Request) -> dict[str, str]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_FORM_BYTES:
            raise HTTPException(413)
    # A browser sends each line break of a text area as CRLF.
    sent = parse_qs(body.decode("utf-8", "replace"))
    return {name: "\n".join(values).replace("\r\n", "\n") for name, values in sent.items()}
