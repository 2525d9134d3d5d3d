"""The options that several record commands share, and the values that they stand for."""

import os
import sys
from collections.abc import Mapping
from typing import Annotated, Any, get_args

import typer

from pathrule.errors import UserError
from pathrule.records.checks import KINDS
from pathrule.records.decoding import NotText, decode
from pathrule.records.files import read_limited
from pathrule.records.model import Enforcement, Layer, Priority
from pathrule.records.model import Status as RecordStatus
from pathrule.records.provenance import DEFAULT_RELATION
from pathrule.records.reader import MAX_RECORD_BYTES
from pathrule.records.supporting import MAX_FILE_BYTES

Texts = list[str] | None
Flags = Mapping[str, Any]
"""The parsed parameters of `add` or `edit`, which give these options the same names."""


def option(flag: str, metavar: str | None, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, case_sensitive=False, show_default=False)


Id = Annotated[str, typer.Argument(metavar="ID", help="The record's id.")]
InLayer = Annotated[Layer | None, option("--layer", None, "Which one, if several layers have this id.")]
Paths = Annotated[
    Texts, option("--path", "PATH", "A file, folder or pattern that it applies to. Repeatable.")
]
NoPath = Annotated[bool, option("--no-path", None, "Attach it to no path: it is found by relevance only.")]
Exclude = Annotated[Texts, option("--exclude", "PATH", "Leave this out of the scope. Repeatable.")]
Body = Annotated[str | None, option("--body", "TEXT", "The text, in Markdown.")]
BodyFile = Annotated[str | None, option("--body-file", "FILE", "Read the text from a file; - is stdin.")]
Description = Annotated[str | None, option("--description", "TEXT", "What it is for, and when to use it.")]
Rank = Annotated[Priority | None, option("--priority", None, "Higher ones are delivered first.")]
Status = Annotated[RecordStatus | None, option("--status", None, "Only stable records are in force.")]
StaleAfter = Annotated[str | None, option("--stale-after", "DATE", "When it should be looked at again.")]
Tags = Annotated[Texts, option("--tag", "TAG", "Repeatable.")]
Links = Annotated[Texts, option("--link", "[RELATION=]ID", "A related record. Repeatable.")]
Sources = Annotated[Texts, option("--source", "RESOURCE", "A file or URL that it rests on. Repeatable.")]
Supersedes = Annotated[Texts, option("--supersedes", "ID", "Replace that record, which becomes deprecated.")]
Strict = Annotated[bool, option("--strict", None, "Deny a call that breaks a check.")]
Ask = Annotated[bool, option("--ask", None, "Ask the user about a call that breaks a check.")]
Advisory = Annotated[bool, option("--advisory", None, "Only warn about a call that breaks a check.")]
Protect = Annotated[Texts, option("--protect", "OPERATIONS", "Guard files: read,create,modify,delete.")]
CommittedOnly = Annotated[
    bool, option("--committed-only", None, "--protect spares files that are not in HEAD.")
]
Unless = Annotated[Texts, option("--unless-command", "WORDS", "--protect spares what this command changes.")]
ForbidText = Annotated[Texts, option("--forbid-text", "REGEX", "No file may gain this text.")]
RequireText = Annotated[Texts, option("--require-text", "REGEX", "Files must have this text.")]
ForbidCommand = Annotated[Texts, option("--forbid-command", "WORDS", "Such as 'git push --force|-f'.")]
ForbidTool = Annotated[Texts, option("--forbid-tool", "GLOB", "No tool of this name may be called.")]
Breaks = Annotated[Texts, option("--breaks", "COMMAND", "An example that breaks the rule.")]
Keeps = Annotated[Texts, option("--keeps", "COMMAND", "An example that keeps the rule.")]
Attach = Annotated[Texts, option("--attach", "[NAME=]FILE", "Copy a supporting file into a skill.")]


def fields(flags: Flags) -> dict[str, object]:
    """The values that replace a record's. None stands for one that was not given."""
    return {
        **{name: flags[name] for name in ("description", "priority", "status", "stale_after")},
        "paths": scope(flags["path"], flags["no_path"]),
        "exclude": flags["exclude"] or None,
        "body": _body(flags["body"], flags["body_file"]),
        "enforcement": _enforcement(flags),
        **_attachments(flags["attach"], flags.get("detach")),
    }


def lists(flags: Flags) -> dict[str, object]:
    """The items that join a record's lists."""
    links: dict[str, list[str]] = {}
    for relation, _, target in (link.rpartition("=") for link in flags["link"] or ()):
        links.setdefault(relation or DEFAULT_RELATION, []).append(target)
    values = {
        "checks": _checks(flags),
        "examples": {outcome: flags[outcome] for outcome in ("breaks", "keeps") if flags[outcome]},
        "tags": _items(flags["tag"]),
        "links": links,
        "sources": flags["source"],
        "supersedes": _items(flags["supersedes"]),
    }
    return {name: value for name, value in values.items() if value}


def scope(paths: Texts, no_path: bool) -> Texts:
    if paths and no_path:
        raise UserError("give either paths or --no-path")
    return [] if no_path else paths or None


def _body(body: str | None, file: str | None) -> str | None:
    if file is None:
        return body
    if body is not None:
        raise UserError("give either --body or --body-file")
    try:
        data = (
            sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)
            if file == "-"
            else read_limited(file, MAX_RECORD_BYTES)
        )
        decoded = decode(data)
        if decoded.doubtful:
            raise NotText("it is not UTF-8")
    except NotText as error:
        raise UserError(
            f"{'stdin' if file == '-' else file} cannot be read: {error}; save it as UTF-8"
        ) from None
    return decoded.text


def _items(texts: Texts) -> list[str]:
    return [item for text in texts or () for item in text.split(",")]


def _enforcement(flags: Flags) -> str | None:
    chosen = [level for level in get_args(Enforcement) if flags[level]]
    if len(chosen) > 1:
        raise UserError("give only one of --strict, --ask and --advisory")
    return next(iter(chosen), None)


def _checks(flags: Flags) -> list[dict[str, object]]:
    checks: list[dict[str, object]] = [
        {kind: text} for kind in KINDS if kind != "protect" for text in flags[kind] or ()
    ]
    spared = {
        "committed_only": flags["committed_only"],
        "unless_command": list(flags["unless_command"] or ()),
    }
    if flags["protect"]:
        return [{"protect": ",".join(flags["protect"]), **spared}, *checks]
    if any(spared.values()):
        raise UserError("--committed-only and --unless-command work only with --protect")
    return checks


def _attachments(typed: Texts, detached: Texts) -> dict[str, object]:
    files: dict[str, bytes | None] = dict.fromkeys(detached or ())
    executable = []
    for text in typed or ():
        is_named = "=" in text and not os.path.exists(text)
        name, path = text.split("=", 1) if is_named else (os.path.basename(text), text)
        files[name] = read_limited(path, MAX_FILE_BYTES)
        if os.name != "nt" and os.access(path, os.X_OK):
            executable.append(name)
    return {"files": files, "executable": executable}
