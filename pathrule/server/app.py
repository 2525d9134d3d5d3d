"""Answers MCP requests, whichever transport they come by."""

from __future__ import annotations

import gc
import logging
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.subscriptions import SUBSCRIPTION_ID_META_KEY, ListenHandler

import pathrule
from pathrule.base.errors import UserError
from pathrule.operations import companions
from pathrule.server import prompts, resources
from pathrule.server.answers import error_text, tool_error, tool_result
from pathrule.server.callers import Context, caller_of, may_write, seconds_left
from pathrule.server.locating import Locator
from pathrule.server.toolbox import INSTRUCTIONS, TOOLS
from pathrule.server.watching import Watcher
from pathrule.server.workers import Result, Workers
from pathrule.workspace import Workspace

_logger = logging.getLogger(__name__)


class App:
    def __init__(self, locator: Locator, *, read_only: bool = False) -> None:
        self._locator = locator
        self._read_only = read_only
        self._tools = {name: tool for name, tool in TOOLS.items() if not (locator.remote and tool.local_only)}
        self._workers = Workers(locator)
        self._watcher = Watcher(self._workers, locator)
        self.streams = ListenHandler(self._watcher.bus)
        self.server: Server[Any] = Server(
            "pathrule",
            version=pathrule.__version__,
            instructions=INSTRUCTIONS,
            lifespan=self._lifespan,
            get_tool_input_schema=lambda name: None,  # Or each HTTP call would list the tools first.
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
        gc.freeze()  # Or a request that makes many objects has the collector go through all of the SDK's.
        async with anyio.create_task_group() as tasks:
            if not self._read_only:
                tasks.start_soon(self._refresh_companions)
            tasks.start_soon(self._watcher.run)
            yield
            tasks.cancel_scope.cancel()

    async def _refresh_companions(self) -> None:
        """Bring the companions up to date, since records may have changed while no server ran."""
        with anyio.CancelScope(shield=True), suppress(UserError, OSError):
            for hint in await self._workers.run(lambda found: companions.refresh(found.root), writes=True):
                _logger.warning(hint)

    async def _list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        tools = [tool for tool in self._tools.values() if tool.effect.read_only_hint or may_write(context)]
        return types.ListToolsResult(tools=[tool.listing(remote=self._locator.remote) for tool in tools])

    async def _call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (tool := self._tools.get(params.name)) is None:
            raise MCPError(
                types.INVALID_PARAMS,
                f"there is no tool {params.name[:80]}; there are {', '.join(self._tools)}",
            )
        if question := await self._locator.learn_roots(context, params):
            return question
        writes = not tool.effect.read_only_hint
        try:
            if writes and not may_write(context):
                raise UserError(f"this token is read-only, and {params.name} writes")
            call = tool.called_with(params.arguments or {})
            return tool_result(
                await self._workers.run(call.run, caller_of(context), call.root, writes=writes)
            )
        except (UserError, OSError) as error:
            return tool_error(error)
        except Exception as error:
            _logger.exception("%s failed", params.name)
            return tool_error(
                UserError(f"pathrule failed with {type(error).__name__}; the server's log has the cause")
            )
        finally:
            if writes:
                self._watcher.note_write()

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
        return await self._fetched(
            context, params, lambda workspace: resources.read_resource(workspace, params.uri)
        )

    async def _list_prompts(
        self, context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListPromptsResult:
        empty = types.ListPromptsResult(prompts=[prompts.BOOTSTRAP])
        return await self._listed(context, params, prompts.list_prompts, empty)

    async def _get_prompt(
        self, context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult | types.InputRequiredResult:
        return await self._fetched(
            context,
            params,
            lambda workspace: prompts.get_prompt(workspace, params.name, params.arguments or {}),
        )

    async def _listen(
        self, context: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        await self._watcher.look()  # So that the stream tells of exactly what changes from now on.
        with self._watcher.listening(), anyio.move_on_after(seconds_left(context)):
            return await self.streams(context, params)
        return types.SubscriptionsListenResult(_meta={SUBSCRIPTION_ID_META_KEY: context.request_id})

    def _serve_legacy_session(self) -> None:
        """Add the handlers of the older protocol, which keeps subscriptions in a session.

        Stateless HTTP has no session.
        """
        watcher = self._watcher

        async def initialized(context: Context, params: object) -> None:
            watcher.add_legacy_listener(context.session)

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
        """One page of a listing, or `without_store` where there is no store.

        Clients list when they connect, which must not fail.
        """
        cursor = (params and params.cursor) or "0"
        if not re.fullmatch("[0-9]{1,9}", cursor):
            raise MCPError(types.INVALID_PARAMS, "that cursor is not one that this server gave")
        await self._locator.learn_roots(context, params)
        try:
            return await self._workers.run(lambda workspace: page(workspace, int(cursor)))
        except UserError:
            return without_store

    async def _fetched(
        self, context: Context, params: types.InputResponseRequestParams, work: Callable[[Workspace], Result]
    ) -> Result | types.InputRequiredResult:
        if question := await self._locator.learn_roots(context, params):
            return question
        try:
            return await self._workers.run(work, caller_of(context))
        except (UserError, OSError) as error:
            raise MCPError(types.INVALID_PARAMS, error_text(error)) from None
