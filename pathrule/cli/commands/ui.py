"""Open a local page to write, try and approve rules, and to see what agents get and do."""

import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.cli.listening import listen
from pathrule.review import prepare_review, with_shell_rights
from pathrule.web.access import ADDRESS, Access
from pathrule.web.app import build_server
from pathrule.workspace import Workspace

_FIRST_PAGE_SECONDS = 2
"""By then the browser has its first page, and the server is idle while that is read."""


def command(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Listen here, not on any free port.")
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the link.")] = False,
) -> None:
    workspace = Workspace.find()
    with listen(ADDRESS, port or 0) as listener, suppress(KeyboardInterrupt):
        access = Access(listener.getsockname()[1])
        server = build_server(workspace, access)
        output.say(access.link)
        sys.stdout.flush()
        output.warn("Whoever has this link can read and change the records. Press Ctrl+C to stop.")
        if with_shell_rights(workspace).actor.is_agent:
            output.warn(
                "An agent started this page, so it can weaken no rule. For that, use your own terminal."
            )
        if not no_open:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[access.one_time_link()], daemon=True).start()
        preparing = threading.Timer(_FIRST_PAGE_SECONDS, prepare_review, [workspace])
        preparing.daemon = True
        preparing.start()
        server.run([listener])
