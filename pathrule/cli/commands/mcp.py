"""Run the MCP server."""

import contextlib
import os
import sys
from typing import Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.cli import output
from pathrule.cli.listening import listen
from pathrule.cli.options import Texts, option

_HOST, _PORT = "127.0.0.1", 7284


def command(
    root: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="The repository. Default: the client's roots, or this folder."),
    ] = None,
    http: Annotated[
        bool,
        typer.Option(
            "--http",
            help="Serve over HTTP, with OAuth or a token from PATHRULE_TOKEN or PATHRULE_READ_TOKEN.",
        ),
    ] = False,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help=f"The address to listen on. Default: {_HOST}.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, metavar="N", help=f"The port; 0 takes any free one. Default: {_PORT}."
        ),
    ] = None,
    hosts: Annotated[
        Texts, option("--allow-host", "NAME", "Another name that clients reach it by. Repeatable.")
    ] = None,
    origins: Annotated[
        Texts, option("--allow-origin", "URL", "An Origin header to accept. Repeatable.")
    ] = None,
    issuer: Annotated[
        str | None, option("--oauth-issuer", "URL", "Accept access tokens from this OAuth issuer.")
    ] = None,
    audience: Annotated[
        str | None,
        option("--oauth-audience", "URL", "The URL that clients use, which their tokens must name."),
    ] = None,
) -> None:
    """Run the MCP server, over stdio unless --http is given."""
    if root is not None:
        root = os.path.expanduser(root)  # A client's configuration has no shell to do it.
        if not os.path.isdir(root):
            raise UserError(f"--root {root} is not a folder")
    if not http and (host not in (None, _HOST) or port not in (None, _PORT) or hosts or origins):
        raise UserError("--host, --port, --allow-host and --allow-origin need --http")
    if not http and (issuer, audience) != (None, None):
        raise UserError("--oauth-issuer and --oauth-audience need --http")
    if (issuer is None) != (audience is None):
        raise UserError("give --oauth-issuer and --oauth-audience together")
    with contextlib.suppress(KeyboardInterrupt):
        if http:
            host, port = _HOST if host is None else host, _PORT if port is None else port
            _serve_http(root, host, port, hosts, origins, issuer, audience)
        else:
            _serve_stdio(root)


# The SDK takes a second to import, which --help and shell completion should not pay.
def _serve_stdio(root: str | None) -> None:
    from pathrule.server.stdio import serve

    if sys.stdin.isatty():
        output.warn("Waiting for a client on stdin. Clients start this themselves; press Ctrl+C to stop.")
    serve(root)


def _serve_http(
    root: str | None,
    host: str,
    port: int,
    hosts: Texts,
    origins: Texts,
    issuer: str | None,
    audience: str | None,
) -> None:
    from pathrule.server.access.oauth import OAuth
    from pathrule.server.http import HttpServer

    oauth = None if issuer is None or audience is None else OAuth(issuer, audience)
    server = HttpServer(root, host, hosts or (), origins or (), oauth)
    with listen(server.host, port) as listener:
        output.warn(f"Serving {server.url(listener)}")
        output.notify(server.notices)
        server.run(listener)
