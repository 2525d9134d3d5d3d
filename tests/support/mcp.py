"""The SDK's client without `await`, and `pathrule mcp --http` as a process on loopback."""

import contextlib
import functools
import json
import os
import queue
import shutil
import subprocess

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

TOKEN, READ_TOKEN = "made-up-token-that-writes", "made-up-token-that-reads"
MODES = ("legacy", "auto")
TIMEOUT = 30


class Connection:
    """Any other method is the SDK client's own."""

    def __init__(self, portal, client, notifications):
        self.portal, self.client, self.notifications = portal, client, notifications

    def __getattr__(self, name):
        method = getattr(self.client, name)
        return lambda *arguments, **options: self.portal.call(
            functools.partial(method, *arguments, **options)
        )

    def call(self, tool, /, **arguments):
        """What a tool that must succeed returns."""
        result = self.call_tool(tool, arguments)
        text = result.content[0].text
        assert not result.is_error, text
        assert len(text) < 25_000
        assert result.structured_content is None or result.structured_content == json.loads(text)
        return result.structured_content or text

    def refusal(self, tool, /, **arguments):
        result = self.call_tool(tool, arguments)
        assert result.is_error and "pathrule failed" not in result.content[0].text, result
        return result.content[0].text


@contextlib.contextmanager
def connect(server, mode="auto", name="tester", **options):
    notifications = queue.Queue()

    async def keep(message):
        notifications.put(message)

    client = Client(
        server,
        mode=mode,
        client_info=types.Implementation(name=name, version="1.2"),
        message_handler=keep,
        read_timeout_seconds=TIMEOUT,
        **options,
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Connection(portal, client, notifications)


def over_stdio(repo, *flags, cwd=None):
    command = shutil.which("pathrule", path=repo.env["PATH"])
    return StdioServerParameters(
        command=command, args=["mcp", *flags], cwd=cwd or repo.root, env={**os.environ, **repo.env}
    )


@contextlib.asynccontextmanager
async def over_http(url, token=TOKEN):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=TIMEOUT) as http,
        streamable_http_client(url, http_client=http) as streams,
    ):
        yield streams


@contextlib.contextmanager
def http_server(repo, *flags, token=TOKEN, launcher=(), warns=()):
    """Yields its URL. The lines that follow it must hold what it `warns` of."""
    program = over_stdio(repo, "--http", "--port", "0", *flags)
    env = {**program.env, "PATHRULE_TOKEN": token, "PATHRULE_READ_TOKEN": READ_TOKEN}
    command = [*launcher, program.command, *program.args]
    with subprocess.Popen(command, cwd=repo.root, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("Serving http://127.0.0.1:"), line
            for warning in warns:
                assert warning in process.stderr.readline()
            yield line.split()[1]
        finally:
            process.terminate()
            errors = process.communicate(timeout=TIMEOUT)[1]
    assert "Traceback" not in errors, errors
