"""The options that `add` and `edit` share, and the values that they stand for."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

from pathrule.base.errors import UserError
from pathrule.checks.check import Field
from pathrule.checks.kinds import KINDS, all_kinds, kinds_with
from pathrule.cli import output
from pathrule.cli.options import NoPath, Texts, option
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
    check_flags: dict[str, Any] = field(default_factory=dict)
    """The values of the flags that the kinds of check declare, by key."""
    breaks: Annotated[Texts, for_rules("--breaks", "COMMAND", "A command that breaks the rule.")] = None
    keeps: Annotated[Texts, for_rules("--keeps", "COMMAND", "A command that keeps the rule.")] = None
    breaks_text: Annotated[
        Texts, for_rules("--breaks-text", "TEXT", "A file's text that breaks the rule.")
    ] = None
    keeps_text: Annotated[Texts, for_rules("--keeps-text", "TEXT", "A file's text that keeps the rule.")] = (
        None
    )
    example_path: Annotated[
        str | None,
        for_rules("--example-path", "PATH", "That file, from the root. Default: one in the scope."),
    ] = None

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
        values = {
            "checks": self.checks(),
            "examples": self._examples(),
            "tags": comma_separated(self.tags),
            "links": _links(self.links),
            "sources": self.sources,
            "supersedes": comma_separated(self.supersedes),
        }
        return {name: value for name, value in values.items() if value}

    def checks(self) -> list[dict[str, object]]:
        """The checks that the flags give, as a header would have them."""
        given = {key: value for key, value in self.check_flags.items() if value}
        for key in given.keys() - KINDS:
            if given.keys().isdisjoint(owners := kinds_with(key)):
                raise UserError(
                    f"{flag_of(key)} works only with {' or '.join(map(flag_of, owners))}; "
                    "to change the check of an existing rule, give it anew after `--clear checks`"
                )
        return [
            {
                kind.kind: value,
                **{each.key: _option(each, given[each.key]) for each in kind.options_among(given)},
            }
            for kind in all_kinds()
            if kind.kind in given
            for value in kind.fields[0].from_flags(given[kind.kind])
        ]

    def _examples(self) -> dict[str, list[object]]:
        if self.example_path and not (self.breaks_text or self.keeps_text):
            raise UserError("--example-path goes with --breaks-text or --keeps-text")
        place = {"path": self.example_path} if self.example_path else {}
        given = {"breaks": (self.breaks, self.breaks_text), "keeps": (self.keeps, self.keeps_text)}
        return {
            outcome: [*(commands or ()), *({**place, "text": text} for text in texts or ())]
            for outcome, (commands, texts) in given.items()
            if commands or texts
        }

    def _enforcement(self) -> str | None:
        chosen = [level for level in ("strict", "ask", "advisory") if getattr(self, level)]
        if len(chosen) > 1:
            raise UserError("give only one of --strict, --ask and --advisory")
        return next(iter(chosen), None)


def _option(option: Field[Any], given: Any) -> object:
    return option.from_flags(given)[0] if option.is_list else given


def flag_of(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def _check_parameters() -> dict[str, inspect.Parameter]:
    """A flag for each key of each kind of check."""
    parameters: dict[str, inspect.Parameter] = {}
    for each in (each for kind in all_kinds() for each in kind.fields):
        owners = " or ".join(map(flag_of, kinds_with(each.key)))
        flag = for_rules(
            flag_of(each.key), each.metavar, f"{f'With {owners}' if owners else 'Check'}: {each.help}"
        )
        annotation, default = (
            (Annotated[Texts, flag], None) if each.metavar else (Annotated[bool, flag], False)
        )
        name = f"check_{each.key}"  # A key may be a keyword of Python.
        parameters.setdefault(
            each.key,
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation),
        )
    return parameters


def with_record_options(command: Callable[..., None]) -> Callable[..., None]:
    """Put these options in a command's signature, where Typer looks, in place of `record: RecordOptions`."""
    of_checks = _check_parameters()
    own_options = inspect.signature(RecordOptions).parameters
    shared = [
        parameter
        for name, own in own_options.items()
        for parameter in (of_checks.values() if name == "check_flags" else [own])
    ]

    @functools.wraps(command)
    def gathering(**given: Any) -> None:
        given["check_flags"] = {key: given.pop(parameter.name) for key, parameter in of_checks.items()}
        record = RecordOptions(**{name: given.pop(name) for name in own_options})
        command(record=record, **given)

    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, own in inspect.signature(command).parameters.items()
        for parameter in (shared if name == "record" else [own])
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
