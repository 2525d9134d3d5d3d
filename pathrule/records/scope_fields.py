"""Reads a record's `paths` and `exclude`. No slip in them may widen the scope."""

from __future__ import annotations

import os

from pathrule.base.errors import UserError
from pathrule.base.globs import MAX_ALTERNATIVES, expand_braces
from pathrule.base.places import STORE
from pathrule.records.header.fields import Faults
from pathrule.records.header.values import HeaderError, Items, Text, Value, text_at
from pathrule.records.layout import RecordFile
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.records.scopes import MAX_SCOPE_CHARACTERS, normalise_scope
from pathrule.records.unquoted_paths import as_paths

MAX_PATTERNS = 5000

Scopes = tuple[str, ...]


def read_scope(fields: dict[str, Value], file: RecordFile, faults: Faults) -> tuple[Scopes, Scopes]:
    """Return a record's paths and exclusions. Raises HeaderError."""
    value = fields.get("paths")
    words = as_paths(value, "paths", faults, file.root)
    exclusions = as_paths(fields["exclude"], "exclude", faults, file.root) if "exclude" in fields else []
    wanted, unwanted = _sorted_out(words, exclusions, faults)
    if value is not None and not words and not _means_no_path(value, file):
        remedy = "List paths, or write `.` for the whole repository or `[]` for none"
        faults.note(value.line, "`paths` is empty, so the record applies to no path", remedy, vital=True)
    root = file.root or file.path.rpartition(f"{os.sep}{STORE}{os.sep}")[0]
    paths = (WHOLE_REPOSITORY,) if value is None else _scopes(wanted, root, faults, required=False)
    return paths, _scopes(unwanted, root, faults, required=True) if unwanted else ()


def _sorted_out(paths: list[Text], exclusions: list[Text], faults: Faults) -> tuple[list[Text], list[Text]]:
    """Return the paths and the exclusions, where a `!pattern` among the paths is an exclusion."""
    for word in exclusions:
        if word.startswith("!"):
            raise HeaderError(word.line, f"`exclude` cannot bring `{word}` back", "Exclude less instead")
    wanted, unwanted = [word for word in paths if not word.startswith("!")], list(exclusions)
    for word in paths:
        if word.startswith("!"):
            if not wanted:
                raise HeaderError(
                    word.line, "`paths` only says what to leave out", "Use `exclude`, without `!`"
                )
            faults.note(word.line, f"`{word}` is read as an exclusion", "Move it to `exclude`, without `!`")
            unwanted.append(text_at(word.line, word[1:]))
    return wanted, unwanted


def _means_no_path(value: Value, file: RecordFile) -> bool:
    return not value if isinstance(value, Items) else file.type == "skill" and value == ""


def _scopes(words: list[Text], root: str, faults: Faults, *, required: bool) -> Scopes:
    """Normalise the words. A bad one is left out, or raises HeaderError if they are all `required`."""
    scopes = []
    patterns = 0
    for word in words:
        try:
            # Under a root such as /app, `/app/x` is as likely the repository's own folder of that name.
            if root.count("/") > 1 and f"{word}/".startswith(f"{root}/"):
                raise UserError(f"the path '{word}' holds on this machine only")
            scopes.append(normalise_scope(word))
        except UserError as error:
            fault = HeaderError(word.line, str(error), "Write it from the repository's root")
            if required or len(words) == 1:
                raise fault from None
            faults.caught(fault, "it is left out", vital=True)
        if (patterns := patterns + _pattern_count(word)) > MAX_PATTERNS:
            raise HeaderError(
                word.line, f"the scope has over {MAX_PATTERNS:,} patterns", "Use `*` or a folder"
            )
    return tuple(dict.fromkeys(scopes))


def _pattern_count(scope: str) -> int:
    try:
        return len(expand_braces(scope[:MAX_SCOPE_CHARACTERS])) if "{" in scope else 1
    except UserError:
        return MAX_ALTERNATIVES
