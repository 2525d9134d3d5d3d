"""Add another MCP server to every client; list or remove them."""

from pathlib import Path
from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.cli.setup import ClientOption, DryRunFlag, FollowLinksFlag, UserFlag, print_report
from pathrule.clients.entries import Server
from pathrule.errors import UserError
from pathrule.operations.connect import Connections, ServerList


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", show_default=False, help="What to call it.")] = "",
    words: Annotated[list[str] | None, typer.Argument(metavar="-- COMMAND", help="What starts it.")] = None,
    url: Annotated[str, typer.Option("--url", metavar="URL", help="The address of a server over HTTP.")] = "",
    variables: Annotated[
        list[str] | None,
        typer.Option(
            "--env", metavar="NAME", help="Hand this environment variable to the command; repeatable."
        ),
    ] = None,
    token_variable: Annotated[
        str,
        typer.Option("--token-env", metavar="NAME", help="The variable that holds the URL's bearer token."),
    ] = "",
    overwrite: Annotated[bool, typer.Option("--force", help="Replace a server of the same name.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the server called NAME.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="List the servers, as without a NAME.")] = False,
    clients: ClientOption = None,
    user: UserFlag = False,
    dry_run: DryRunFlag = False,
    follow_links: FollowLinksFlag = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Add another MCP server to every configured client, each in its own format.

    Secrets stay in environment variables: an entry holds only their names.
    """
    connections = Connections(Path.cwd(), clients or (), user=user, follow_links=follow_links)
    server = Server(tuple(words or ()), tuple(variables or ()), url, token_variable)
    if not (name or remove) and server == Server():
        return _print_list(connections.listed(), as_json)
    if listing or (remove and (server != Server() or not name)):
        raise UserError("--list stands alone, and --remove takes only a server's name")
    if remove:
        report = connections.remove(name, dry_run=dry_run)
    else:
        report = connections.add(name, server, overwrite=overwrite, dry_run=dry_run)
    if as_json:
        return output.print_json(report)
    done = f"Removed {name} from" if remove else f"{name} is connected to"
    print_report(report, f"{done} {', '.join(report.clients)}.")
    output.notify([f"skipped {client}: {reason}" for client, reason in report.skipped.items()])
    return None


def _print_list(listed: ServerList, as_json: bool) -> None:
    if as_json:
        output.print_json(listed)
    elif listed.servers:
        rows = ((server.name, ", ".join(server.clients), server.target) for server in listed.servers)
        output.print_table(("NAME", "CLIENTS", "RUNS"), rows)
    else:
        output.say("No other MCP server is connected; see `pathrule connect --help`.")
