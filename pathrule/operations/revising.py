"""Works out the record that an input asks for."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pathrule.base.errors import UserError
from pathrule.base.git import GitError, files_matching
from pathrule.base.globs import ANY_DEPTH, covers, has_wildcard
from pathrule.checks.check import AnyCheck
from pathrule.operations.record_inputs import PassageReplacement, RecordFields, RecordLists, RecordUpdate
from pathrule.records.checks import read_checks
from pathrule.records.examples import read_examples
from pathrule.records.header.fields import Faults, from_data
from pathrule.records.header.values import HeaderError
from pathrule.records.model import Record
from pathrule.records.provenance import read_sources
from pathrule.records.round_trip import refusal
from pathrule.records.scopes import patterns_of
from pathrule.workspace import Workspace

MAX_DESCRIPTION_CHARACTERS = 1024
"""The limit of an Agent Skill."""
MAX_TITLE_CHARACTERS = 300

_SINGLE_VALUES = {
    "type",
    "title",
    "body",
    "description",
    "priority",
    "enforcement",
    "status",
    "stale_after",
    "layer",
}


def with_fields(workspace: Workspace, record: Record, fields: RecordFields) -> Record:
    if fields.title is not None and not 0 < len(fields.title.strip()) <= MAX_TITLE_CHARACTERS:
        raise UserError(f"a title has 1 to {MAX_TITLE_CHARACTERS} characters; put the rest in the body")
    if len(fields.description or "") > MAX_DESCRIPTION_CHARACTERS:
        raise UserError(f"a description has at most {MAX_DESCRIPTION_CHARACTERS:,} characters; shorten it")
    single = fields.model_dump(include=_SINGLE_VALUES, exclude_none=True)
    record = replace(record, **single, **_lists(workspace, record, fields))
    if record.type != "rule" and (record.checks or record.enforcement != "advisory"):
        raise UserError(f"a {record.type} is never enforced; make it a rule, or advisory and without checks")
    return record


def updated(workspace: Workspace, record: Record, update: RecordUpdate) -> Record:
    record = with_fields(workspace, record, update)
    for name, items in _lists(workspace, record, update.add).items():
        record = replace(record, **{name: _extended(getattr(record, name), items)})
    if update.passage:
        record = replace(record, body=_with_passage(record, update.passage))
    if update.append:
        record = replace(record, body=f"{record.body.rstrip()}\n\n{update.append}")
    return verified(workspace, record) if update.verify else record


def verified(workspace: Workspace, record: Record) -> Record:
    stamp = workspace.stamp()
    return replace(record, verified=(*(each for each in record.verified if each.by != stamp.by), stamp))


def _extended(present: Any, more: Any) -> Any:
    if isinstance(more, dict):
        return {**present, **{key: _extended(present.get(key, ()), items) for key, items in more.items()}}
    return (*present, *(item for item in more if item not in present))


def _with_passage(record: Record, passage: PassageReplacement) -> str:
    old = passage.old.replace("\r\n", "\n")
    count = record.body.count(old) if old else 0
    if count != 1:
        remedy = "give more of the text around it" if count else "copy it exactly from the current version"
        raise UserError(f"the passage occurs {count} times in the body of {record.id}; {remedy}")
    return record.body.replace(old, passage.new)


def _lists(workspace: Workspace, record: Record, given: RecordLists) -> dict[str, Any]:
    """The list fields that an input gives, in the record's own types.

    Checks and examples are read as a header's would be, except that no slip is forgiven.
    """
    faults = Faults("")
    readers: dict[str, Any] = {
        "paths": workspace.scopes,
        "exclude": workspace.scopes,
        "checks": lambda value: read_checks(from_data(value), record.id or f"'{record.title}'", faults),
        "examples": lambda value: read_examples(
            from_data(_with_paths(workspace, record, given, value)), faults
        ),
        "tags": tuple,
        "links": lambda value: {relation: tuple(ids) for relation, ids in value.items()},
        "sources": lambda value: read_sources(from_data(value)),
        "supersedes": tuple,
    }
    try:
        lists = {
            name: read(value) for name, read in readers.items() if (value := getattr(given, name)) is not None
        }
    except HeaderError as error:
        raise UserError(f"{error.message}. {error.remedy}.") from None
    if faults.problems:
        raise refusal(faults.problems[0])
    return lists


def _with_paths(
    workspace: Workspace, record: Record, given: RecordLists, examples: dict[str, list[Any]]
) -> dict[str, list[Any]]:
    """The examples, in which one that is only a text gets the path of a file in the rule's scope."""

    def completed(example: Any) -> Any:
        if not isinstance(example, dict) or example.keys() != {"text"}:
            return example
        paths = record.paths if given.paths is None else workspace.scopes(given.paths)
        exclude = record.exclude if given.exclude is None else workspace.scopes(given.exclude)
        checks = (*record.checks, *read_checks(from_data(given.checks), "", Faults("")))
        return {"path": _sample_file(workspace.root, paths, exclude, checks), **example}

    return {outcome: list(map(completed, items)) for outcome, items in examples.items()}


def _sample_file(root: str, paths: Sequence[str], exclude: Sequence[str], checks: Sequence[AnyCheck]) -> str:
    for pattern in patterns_of(paths):
        names = [name.replace("*", "example").replace("?", "x") for name in pattern if name != ANY_DEPTH]
        place, last = os.path.join(root, *names), (pattern or ("",))[-1]
        is_file = os.path.isfile(place) or (not os.path.isdir(place) and ("." in last or has_wildcard(last)))
        extensions = (check.example_extension(_extensions_in(root, "/".join(names))) for check in checks)
        parts = tuple(names if is_file else [*names, f"example.{next(filter(None, extensions), 'txt')}"])
        if not any(covers(exclusion, parts) for exclusion in patterns_of(exclude)):
            return "/".join(parts)
    raise UserError("no file in the rule's scope can be made up for a text example; give the example a path")


def _extensions_in(root: str, folder: str) -> Iterator[str]:
    """Yield the extensions of the files below a folder, the commonest first."""
    with suppress(GitError):
        files = files_matching(root, f":(literal){folder}" if folder else ".")
        yield from (
            each for each, _ in Counter(os.path.splitext(file)[1][1:] for file in files).most_common()
        )
