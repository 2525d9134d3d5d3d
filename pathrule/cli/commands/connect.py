"""Add another MCP server to every client; list or remove them."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.cli import output
from pathrule.cli.options import DryRun
from pathrule.cli.setup import ClientOption, FollowLinksFlag, UserFlag, print_report
from pathrule.clients.entries import ServerEntry
from pathrule.setup.connect import Connections, ServerList


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")] = "",
    words: Annotated[list[str] | None, typer.Argument(metavar="-- COMMAND", help="What starts it.")] = None,
    url: Annotated[str, typer.Option("--url", metavar="URL", help="The address of a server over HTTP.")] = "",
    variables: Annotated[
        list[str] | None,
        typer.Option(
            "--env", metavar="NAME", help="Hand this environment variable to the command. Repeatable."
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
    dry_run: DryRun = False,
    follow_links: FollowLinksFlag = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Add another MCP server to every configured client, each in its own format.

    Secrets stay in environment variables: an entry holds only their names. A literal secret is refused, but
    only by its looks, so read the diff before you commit.

    \b
    pathrule connect github --env GITHUB_TOKEN -- npx -y some-mcp-server
    pathrule connect docs --url https://docs.example.com/mcp --token-env DOCS_TOKEN
    """
    connections = Connections(Path.cwd(), clients or (), user=user, follow_links=follow_links)
    server = ServerEntry(tuple(words or ()), tuple(variables or ()), url, token_variable)
    describes_one = server != ServerEntry()
    if not (name or remove or describes_one):
        output.report(connections.listed(), as_json, _print_list)
        return
    if listing:
        raise UserError("--list takes no server; leave out the one or the other")
    if remove:
        if describes_one or not name:
            raise UserError("--remove takes only a server's name: `pathrule connect NAME --remove`")
        report = connections.remove(name, dry_run=dry_run)
        done = f"Removed {name} from"
    else:
        if words and words[0].startswith("-"):
            raise UserError("the server's name comes before its command: `pathrule connect NAME -- COMMAND`")
        report = connections.add(name, server, overwrite=overwrite, dry_run=dry_run)
        done = f"{name} ({url or shlex.join(server.command)}) is connected to"
    if as_json:
        output.print_json(report)
        return
    print_report(report, f"{done} {', '.join(report.clients)}.")
    output.notify([f"skipped {client}: {reason}" for client, reason in report.skipped.items()])


def _print_list(listed: ServerList) -> None:
    if listed.servers:
        rows = ((server.name, ", ".join(server.clients), server.target) for server in listed.servers)
        output.print_table(("NAME", "CLIENTS", "RUNS"), rows)
    else:
        output.say("No other MCP server is connected; see `pathrule connect --help`.")
