"""Answers MCP requests. All that touches a file runs in a worker thread."""

from __future__ import annotations

import logging
import re
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.subscriptions import ListenHandler

import pathrule
from pathrule.errors import UserError
from pathrule.operations import companions
from pathrule.operations.activity.recording import Caller, session_of
from pathrule.operations.workspace import Workspace
from pathrule.runtime.cache import storable
from pathrule.server import prompts, resources
from pathrule.server.answers import tool_error, tool_result
from pathrule.server.locating import Locator
from pathrule.server.toolbox import INSTRUCTIONS, TOOLS
from pathrule.server.watching import Watcher

Context = ServerRequestContext[Any, Any]
Result = TypeVar("Result")

MAY_WRITE = "pathrule.may_write"
"""The key under which an HTTP request's scope says what its token allows."""

_logger = logging.getLogger(__name__)


class App:
    """Make it within the event loop."""

    def __init__(self, locator: Locator, *, read_only: bool = False) -> None:
        self._locator = locator
        self._read_only = read_only
        self._session = "" if locator.remote else str(uuid.uuid4())
        self._watcher = Watcher(locator)
        self.streams = ListenHandler(self._watcher.bus)
        self.server: Server[Any] = Server(
            "pathrule",
            version=pathrule.__version__,
            instructions=INSTRUCTIONS,
            lifespan=self._lifespan,
            get_tool_input_schema=lambda name: None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
            on_subscriptions_listen=self._listen,
        )
        if not locator.remote:
            self._serve_legacy_session()

    @asynccontextmanager
    async def _lifespan(self, server: Server[Any]) -> AsyncIterator[None]:
        async with anyio.create_task_group() as tasks:
            if not self._read_only:
                tasks.start_soon(anyio.to_thread.run_sync, self._refresh_companions)
            tasks.start_soon(self._watcher.run)
            yield
            tasks.cancel_scope.cancel()

    def _refresh_companions(self) -> None:
        with suppress(UserError):
            for hint in companions.refresh(self._locator.workspace().root):
                _logger.warning(hint)

    async def _list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        tools = [tool for tool in TOOLS.values() if tool.effect.read_only_hint or self._may_write(context)]
        return types.ListToolsResult(tools=[tool.listing(remote=self._locator.remote) for tool in tools])

    async def _call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (tool := TOOLS.get(params.name)) is None:
            raise MCPError(
                types.INVALID_PARAMS, f"there is no tool {params.name[:80]}; there are {', '.join(TOOLS)}"
            )
        if question := await self._locator.learn_roots(context, params):
            return question
        writes = not tool.effect.read_only_hint

        def run() -> types.CallToolResult:
            if writes and not self._may_write(context):
                raise UserError(f"this token is read-only, and {params.name} writes")
            call = tool.called_with(params.arguments or {})
            return tool_result(call.run(self._locator.workspace(self._caller(context), call.root)))

        try:
            # A write that has begun is finished, even if the client leaves.
            return await anyio.to_thread.run_sync(run, abandon_on_cancel=not writes)
        except (UserError, OSError) as error:
            return tool_error(error)
        except Exception as error:
            _logger.exception("%s failed", params.name)
            return tool_error(
                UserError(f"pathrule failed with {type(error).__name__}; the server's log has the cause")
            )
        finally:
            self._watcher.note_request(wrote=writes)

    async def _list_resources(
        self, context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        empty = types.ListResourcesResult(resources=[])
        return await self._listed(context, params, resources.list_resources, empty)

    async def _list_templates(self, context: Context, params: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[resources.RECORD_TEMPLATE])

    async def _read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        return await self._locator.learn_roots(context, params) or await self._in_workspace(
            context, lambda workspace: resources.read_resource(workspace, params.uri)
        )

    async def _list_prompts(
        self, context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListPromptsResult:
        empty = types.ListPromptsResult(prompts=[prompts.BOOTSTRAP])
        return await self._listed(context, params, prompts.list_prompts, empty)

    async def _get_prompt(
        self, context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult | types.InputRequiredResult:
        return await self._locator.learn_roots(context, params) or await self._in_workspace(
            context, lambda workspace: prompts.get_prompt(workspace, params.name, params.arguments or {})
        )

    async def _listen(
        self, context: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        await self._watcher.look()
        return await self.streams(context, params)

    def _serve_legacy_session(self) -> None:
        """The older protocol keeps subscriptions in a session, which stateless HTTP does not have."""
        watcher = self._watcher

        async def initialized(context: Context, params: object) -> None:
            watcher.legacy_session = context.session

        async def roots_changed(context: Context, params: object) -> None:
            self._locator.forget_roots()

        async def subscribe(context: Context, params: types.SubscribeRequestParams) -> types.EmptyResult:
            await self._locator.learn_roots(context, params)
            await watcher.look()
            watcher.legacy_uris.add(params.uri)
            return types.EmptyResult()

        async def unsubscribe(context: Context, params: types.UnsubscribeRequestParams) -> types.EmptyResult:
            watcher.legacy_uris.discard(params.uri)
            return types.EmptyResult()

        server = self.server
        server.add_notification_handler("notifications/initialized", types.NotificationParams, initialized)
        server.add_notification_handler(
            "notifications/roots/list_changed", types.NotificationParams, roots_changed
        )
        server.add_request_handler("resources/subscribe", types.SubscribeRequestParams, subscribe)
        server.add_request_handler("resources/unsubscribe", types.UnsubscribeRequestParams, unsubscribe)

    async def _listed(
        self,
        context: Context,
        params: types.PaginatedRequestParams | None,
        page: Callable[[Workspace, int], Result],
        without_store: Result,
    ) -> Result:
        """Clients list when they connect, which must not fail in a folder without a store."""
        cursor = (params and params.cursor) or "0"
        if not re.fullmatch("[0-9]{1,9}", cursor):
            raise MCPError(types.INVALID_PARAMS, "that cursor is not one that this server gave")
        await self._locator.learn_roots(context, params)
        try:
            return await anyio.to_thread.run_sync(
                lambda: page(self._locator.workspace(), int(cursor)), abandon_on_cancel=True
            )
        except UserError:
            return without_store

    async def _in_workspace(self, context: Context, work: Callable[[Workspace], Result]) -> Result:
        self._watcher.note_request()
        try:
            return await anyio.to_thread.run_sync(
                lambda: work(self._locator.workspace(self._caller(context))), abandon_on_cancel=True
            )
        except (UserError, OSError) as error:
            raise MCPError(types.INVALID_PARAMS, storable(str(error))[:2000]) from None

    def _may_write(self, context: Context) -> bool:
        return not self._locator.remote or bool(context.request and context.request.scope.get(MAY_WRITE))

    def _caller(self, context: Context) -> Caller:
        """A client names itself, so its name is cut down to one that cannot pass for a person's."""
        info = context.session.client_params and context.session.client_params.client_info
        parts = [
            re.sub(r"[^\w.+@-]+", "-", part[:60]).strip("-")
            for part in ((info.name, info.version) if info else ())
        ]
        name = "/".join(filter(None, parts)) or "mcp-client"
        return Caller(name, session=self._session and (session_of(name) or self._session))
