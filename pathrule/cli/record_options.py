"""The options that `add` and `edit` share, and the values that they stand for."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pathrule.base.errors import UserError
from pathrule.cli import output
from pathrule.cli.options import NoPath, Texts, option
from pathrule.records.checks import KINDS
from pathrule.records.decoding import NotText, decode
from pathrule.records.files import read_limited
from pathrule.records.model import Priority, Status
from pathrule.records.provenance import DEFAULT_RELATION
from pathrule.records.reader import MAX_RECORD_BYTES
from pathrule.records.supporting import MAX_FILE_BYTES

for_rules = functools.partial(option, section="For a rule")
for_skills = functools.partial(option, section="For a skill")


@dataclass(frozen=True)
class RecordOptions:
    path: Annotated[
        Texts, option("--path", "PATH", "A file, folder or quoted pattern that it applies to. Repeatable.")
    ] = None
    no_path: NoPath = False
    exclude: Annotated[Texts, option("--exclude", "PATH", "Leave this out of the scope. Repeatable.")] = None
    body: Annotated[str | None, option("--body", "TEXT", "The text, in Markdown.")] = None
    body_file: Annotated[
        str | None, option("--body-file", "FILE", "Read the text from a file; - is stdin.")
    ] = None
    description: Annotated[
        str | None, option("--description", "TEXT", "What it is for, and when to use it.")
    ] = None
    priority: Annotated[Priority | None, option("--priority", None, "Higher ones come first.")] = None
    status: Annotated[Status | None, option("--status", None, "Only stable records are in force.")] = None
    stale_after: Annotated[
        str | None, option("--stale-after", "DATE", "From then on, `pathrule review` asks about it.")
    ] = None
    tags: Annotated[Texts, option("--tag", "TAG", "A word to find it by. Repeatable.")] = None
    links: Annotated[Texts, option("--link", "[RELATION=]ID", "A related record. Repeatable.")] = None
    sources: Annotated[
        Texts, option("--source", "RESOURCE", "A file or URL that it rests on. Repeatable.")
    ] = None
    supersedes: Annotated[
        Texts, option("--supersedes", "ID", "Replace that record, which becomes deprecated.")
    ] = None

    strict: Annotated[bool, for_rules("--strict", None, "Deny a call that breaks a check.")] = False
    ask: Annotated[bool, for_rules("--ask", None, "Ask the user about such a call.")] = False
    advisory: Annotated[bool, for_rules("--advisory", None, "Only warn, as a new rule does by default.")] = (
        False
    )
    protect: Annotated[
        Texts, for_rules("--protect", "OPERATIONS", "Check: no file gets any of read,create,modify,delete.")
    ] = None
    committed_only: Annotated[
        bool, for_rules("--committed-only", None, "With --protect: spare files that are not in HEAD.")
    ] = False
    unless_command: Annotated[
        Texts, for_rules("--unless-command", "WORDS", "With --protect: spare what this command changes.")
    ] = None
    forbid_text: Annotated[Texts, for_rules("--forbid-text", "REGEX", "Check: no file gains this text.")] = (
        None
    )
    require_text: Annotated[Texts, for_rules("--require-text", "REGEX", "Check: files have this text.")] = (
        None
    )
    forbid_command: Annotated[
        Texts, for_rules("--forbid-command", "WORDS", "Check: no such command runs: 'git push --force|-f'.")
    ] = None
    forbid_tool: Annotated[Texts, for_rules("--forbid-tool", "GLOB", "Check: no such tool is called.")] = None
    breaks: Annotated[Texts, for_rules("--breaks", "COMMAND", "An example that breaks the rule.")] = None
    keeps: Annotated[Texts, for_rules("--keeps", "COMMAND", "An example that keeps the rule.")] = None

    attach: Annotated[Texts, for_skills("--attach", "[NAME=]FILE", "Copy a supporting file in.")] = None

    def fields(self, detach: Texts = None) -> dict[str, object]:
        """The given values that replace a record's."""
        values = {
            "description": self.description,
            "priority": self.priority,
            "status": self.status,
            "stale_after": self.stale_after,
            "paths": scope(self.path, self.no_path),
            "exclude": self.exclude or None,
            "body": _body(self.body, self.body_file),
            "enforcement": self._enforcement(),
            **_attachments(self.attach, detach),
        }
        return {name: value for name, value in values.items() if value is not None}

    def lists(self) -> dict[str, object]:
        """The given items that join a record's lists."""
        examples = {"breaks": self.breaks, "keeps": self.keeps}
        values = {
            "checks": self.checks(),
            "examples": {outcome: commands for outcome, commands in examples.items() if commands},
            "tags": comma_separated(self.tags),
            "links": _links(self.links),
            "sources": self.sources,
            "supersedes": comma_separated(self.supersedes),
        }
        return {name: value for name, value in values.items() if value}

    def checks(self) -> list[dict[str, object]]:
        checks: list[dict[str, object]] = [
            {kind: text} for kind in KINDS if kind != "protect" for text in getattr(self, kind) or ()
        ]
        spared = {"committed_only": self.committed_only, "unless_command": self.unless_command or []}
        if self.protect:
            return [{"protect": ",".join(self.protect), **spared}, *checks]
        if any(spared.values()):
            raise UserError(
                "--committed-only and --unless-command work only with --protect; "
                "to change the check of an existing rule, give it anew after `--clear checks`"
            )
        return checks

    def _enforcement(self) -> str | None:
        chosen = [level for level in ("strict", "ask", "advisory") if getattr(self, level)]
        if len(chosen) > 1:
            raise UserError("give only one of --strict, --ask and --advisory")
        return next(iter(chosen), None)


def with_record_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads options from a signature, so put them there in place of `record: RecordOptions`."""
    shared = inspect.signature(RecordOptions).parameters

    @functools.wraps(command)
    def gathering(**given: Any) -> None:
        record = RecordOptions(**{name: given.pop(name) for name in shared})
        command(record=record, **given)

    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, own in inspect.signature(command).parameters.items()
        for parameter in (shared.values() if name == "record" else [own])
    ]
    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return gathering


def scope(paths: Texts, no_path: bool) -> Texts:
    if paths and no_path:
        raise UserError("give either paths or --no-path")
    return [] if no_path else paths or None


def comma_separated(texts: Texts) -> list[str]:
    return [item.strip() for text in texts or () for item in text.split(",")]


def _links(typed: Texts) -> dict[str, list[str]]:
    links: dict[str, list[str]] = {}
    for text in typed or ():
        relation, _, target = text.rpartition("=")
        if not target.strip():
            output.notify([f"--link '{text}' names no record, and is left out. Write ID or RELATION=ID."])
        links.setdefault(relation or DEFAULT_RELATION, []).append(target)
    return links


def _body(body: str | None, file: str | None) -> str | None:
    if file is None:
        return body
    if body is not None:
        raise UserError("give either --body or --body-file")
    try:
        decoded = decode(_read_stdin() if file == "-" else read_limited(file, MAX_RECORD_BYTES))
        if decoded.doubtful:
            raise NotText("it is not UTF-8")
    except NotText as error:
        name = "stdin" if file == "-" else file
        raise UserError(f"{name} cannot be read: {error}; save it as UTF-8") from None
    return decoded.text


def _read_stdin() -> bytes:
    data = sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)
    if len(data) > MAX_RECORD_BYTES:
        raise UserError(f"stdin holds more than the {MAX_RECORD_BYTES:,} bytes of a record; split the text")
    return data


def _attachments(typed: Texts, detached: Texts) -> dict[str, object]:
    files: dict[str, bytes | None] = dict.fromkeys(detached or ())
    executable = []
    for text in typed or ():
        is_named = "=" in text and not os.path.exists(text)
        name, path = text.split("=", 1) if is_named else (os.path.basename(text), text)
        data = read_limited(path, MAX_FILE_BYTES)
        if files.get(name) not in (None, data):
            raise UserError(
                f"two files would be called {name}; give one another name with --attach NAME=FILE"
            )
        files[name] = data
        if os.name != "nt" and os.access(path, os.X_OK):
            executable.append(name)
    return {"files": files, "executable": executable}
