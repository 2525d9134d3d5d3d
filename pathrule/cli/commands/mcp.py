"""Run the MCP server."""

import contextlib
import os
from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.errors import UserError

_HOST, _PORT = "127.0.0.1", 7284


def command(
    root: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="The repository. Default: the client's roots, or this folder."),
    ] = None,
    http: Annotated[
        bool,
        typer.Option(
            "--http", help="Serve over HTTP, with a token from PATHRULE_TOKEN or PATHRULE_READ_TOKEN."
        ),
    ] = False,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = _HOST,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = _PORT,
    hosts: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-host", metavar="NAME", help="Another name that clients reach it by. Repeatable."
        ),
    ] = None,
    origins: Annotated[
        list[str] | None,
        typer.Option("--allow-origin", metavar="URL", help="An Origin header to accept. Repeatable."),
    ] = None,
) -> None:
    """Run the MCP server, over stdio unless --http is given."""
    if root is not None:
        root = os.path.expanduser(root)  # A client's configuration has no shell to do it.
        if not os.path.isdir(root):
            raise UserError(f"--root {root} is not a folder")
    if not http and ((host, port) != (_HOST, _PORT) or hosts or origins):
        raise UserError("--host, --port, --allow-host and --allow-origin need --http")
    # The SDK takes a second to import, which --help and shell completion should not pay.
    with contextlib.suppress(KeyboardInterrupt):
        if http:
            from pathrule.server.http import serve as serve_http

            serve_http(
                root, host, port, hosts or [], origins or [], lambda url: output.warn(f"Serving {url}")
            )
        else:
            from pathrule.server.stdio import serve as serve_stdio

            serve_stdio(root)
