"""Reads a rule's checks, by the fields that each kind declares. A bad one spares the others."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from pathrule.base.errors import UserError
from pathrule.checks.check import AnyCheck, BadValue, Field
from pathrule.checks.fields import Choices
from pathrule.checks.kinds import KINDS, all_kinds, kind_class, kinds_with
from pathrule.records.header.fields import Faults, as_boolean, as_list, as_text, as_words
from pathrule.records.header.spelling import Vocabulary, normalise_key
from pathrule.records.header.values import Fields, HeaderError, Items, Text, Value
from pathrule.records.scopes import normalise_scope
from pathrule.records.unquoted_paths import QUOTED, as_paths, bare_lines

_OPTIONS = dict.fromkeys(field.key for kind in all_kinds() for field in kind.fields[1:])
CHECK_KEYS = Vocabulary((*KINDS, *_OPTIONS), {"unless_command": "unless"})

_REMARKS = ("message", "reason", "description", "comment", "note", "name", "id")

_Typed = Iterator[tuple[int, object]]
"""Each of a key's values, with its line."""


def read_checks(
    value: Value | None, rule_id: str, faults: Faults, scopes: tuple[str, ...] = ()
) -> tuple[AnyCheck, ...]:
    checks: list[AnyCheck] = []
    outcome = f"this check of rule {rule_id} is off"
    for item in as_list(value):
        try:
            given = _check_keys(item, faults)
        except HeaderError as error:
            faults.caught(error, outcome, unread=True, vital=True)
            continue
        for kind in (kind for kind in KINDS if kind in given):
            try:
                checks += _validated(_checks_of(kind_class(kind), given, faults), given[kind].line, scopes)
            except HeaderError as error:
                faults.caught(error, outcome, unread=True, vital=True)
    return tuple(checks)


def remarks_in(item: Value) -> dict[str, Value]:
    """The keys of a list item that only speak to its reader, such as `reason`."""
    pairs = item.items() if isinstance(item, Fields) else ()
    return {str(key): value for key, value in pairs if normalise_key(key) in _REMARKS}


def is_from_later_version(item: Value) -> bool:
    """Whether a list item has a key that is no remark, and that this version does not know."""
    keys = item.keys() - remarks_in(item).keys() if isinstance(item, Fields) else ()
    return not all(map(CHECK_KEYS.meant, keys))


def _check_keys(item: Value, faults: Faults) -> dict[str, Value]:
    """One list item's values, under our spelling of their keys. Raises HeaderError."""
    remedy = f"Write `- KIND: VALUE`, where KIND is one of {', '.join(KINDS)}"
    if not isinstance(item, Fields):
        raise HeaderError(item.line, "a check has no kind", remedy)
    given, others = faults.known(item, CHECK_KEYS)
    for key in others:
        if normalise_key(key) not in _REMARKS:
            raise HeaderError(key.line, f"a check cannot have `{key[:80]}`", f"Use {CHECK_KEYS}")
    for option in sorted(given.keys() & _OPTIONS):
        if given.keys().isdisjoint(owners := kinds_with(option)):
            message = f"`{option}` works only with {' or '.join(f'`{owner}`' for owner in owners)}"
            raise HeaderError(
                item.line, message, f"Put it under `- {owners[0]}:`, without a dash, or remove it"
            )
    if not given:
        raise HeaderError(item.line, "a check has no kind", remedy)
    return given


def _checks_of(kind: type[AnyCheck], given: dict[str, Value], faults: Faults) -> list[AnyCheck]:
    """One check or, where the main field takes one value and is given a list, a check for each."""
    main = kind.fields[0]
    if (mains := _values(main, given[main.key], faults)) in ([], [()]):
        raise HeaderError(
            given[main.key].line, f"`{main.key}` is empty", "Give it a pattern, in single quotes"
        )
    chosen: dict[str, object] = {}
    for field in kind.options_among(given):
        values = _values(field, given[field.key], faults)
        if len(values) > 1:
            raise HeaderError(given[field.key].line, f"`{field.key}` takes one value", "Keep one")
        chosen[field.name] = values[0] if values else field.default
    return [kind.of({main.name: value, **chosen}) for value in mains]


def _validated(checks: list[AnyCheck], line: int, scopes: tuple[str, ...]) -> list[AnyCheck]:
    for check in checks:
        try:
            check.validate(scopes)
        except BadValue as error:
            raise HeaderError(line, f"`{check.kind}` {error.fault}", error.remedy) from None
    return checks


def _values(field: Field[Any], value: Value, faults: Faults) -> list[object]:
    """The compiled values under a key. A field that takes a list has one. Raises HeaderError."""
    typed = list(_NOTATIONS[field.notation](field, value, faults))
    if field.is_list:
        typed = [(value.line, [item for _, item in typed])]
    values = []
    for line, item in typed:
        try:
            values.append(field.parse(item))
        except BadValue as error:
            raise HeaderError(line, f"`{field.key}` {error.fault}", error.remedy) from None
    return values


def _as_typed(item: Value, key: str, faults: Faults) -> str:
    """The text with its backslashes and marks, since a pattern may mean any of them."""
    if not isinstance(item, Text):
        return as_text(item, key)
    if item.loose and QUOTED.fullmatch(item):
        remedy = "Put it in single quotes, with these marks or without"
        faults.note(item.line, f"the marks around {item[:80]} are read as part of the pattern", remedy)
    return item.typed


def _regexes(field: Field[Any], value: Value, faults: Faults) -> _Typed:
    if isinstance(value, Items) and re.fullmatch(r"""\[[^'"\s]+\]""", value.typed):
        raise HeaderError(
            value.line, f"`{value.typed}` may be a list or a pattern", "Put it in single quotes"
        )
    for item in as_list(value):
        yield item.line, _as_typed(item, field.key, faults).rstrip("\n")


def _commands(field: Field[Any], value: Value, faults: Faults) -> _Typed:
    """Bullets, comments and backticks are dropped, unless the command starts with `*`."""
    for item in as_list(value):
        if not (isinstance(item, Text) and item.loose) or item.startswith("*"):
            yield item.line, _as_typed(item, field.key, faults).strip()
            continue
        if len(lines := bare_lines(item)) > 1:
            remedy = "Start each command with `- `, or write the one on one line"
            faults.note(item.line, f"the lines of `{field.key}` are read as one command", remedy)
        yield item.line, " ".join(lines).strip()


def _command_list(field: Field[Any], value: Value, faults: Faults) -> _Typed:
    """Commands that may also stand in one text, with commas between."""
    for line, text in _commands(field, value, faults):
        yield from ((line, each.strip()) for each in str(text).split(", "))


def _paths(field: Field[Any], value: Value, faults: Faults) -> _Typed:
    for path in as_paths(value, field.key, faults):
        try:
            yield path.line, normalise_scope(path)
        except UserError as error:
            raise HeaderError(path.line, f"`{field.key}` is not valid ({error})", "Correct it") from None


def _names(field: Field[Any], value: Value, faults: Faults) -> _Typed:
    return ((name.line, name.typed.strip()) for name in as_paths(value, field.key, faults))


def _choices(field: Field[Any], value: Value, faults: Faults) -> _Typed:
    assert isinstance(field, Choices)
    vocabulary = Vocabulary(field.words, field.synonyms)
    for word in as_words(value, field.key):
        if group := field.groups.get(normalise_key(word)):
            faults.note(word.line, f"`{normalise_key(word)}` is read as `{', '.join(group)}`", "Write those")
            yield from ((word.line, each) for each in group)
        elif choice := faults.word(word, vocabulary):
            yield word.line, choice
        else:
            message = f"`{field.key}` has no {field.noun} `{word[:80]}`"
            faults.note(word.line, message, f"Use {vocabulary}", vital=True)


def _flag(field: Field[Any], value: Value, faults: Faults) -> _Typed:
    yield value.line, as_boolean(value, field.key)


def _text(field: Field[Any], value: Value, faults: Faults) -> _Typed:
    yield from ((item.line, as_text(item, field.key).strip()) for item in as_list(value) or [value])


def _code(field: Field[Any], value: Value, faults: Faults) -> _Typed:
    """Patterns of code, or mappings that hold them."""

    def plain(item: Value, key: str) -> object:
        if isinstance(item, Fields):
            if item.repeats:
                raise HeaderError(item.repeats[0].line, f"`{item.repeats[0]}` is given twice", "Use `all`")
            return {str(name): plain(each, name) for name, each in item.items()}
        if isinstance(item, Items):
            return [plain(each, key) for each in item]
        return str(item if item.quoted and key != "regex" else _as_typed(item, key, faults))

    return ((item.line, plain(item, field.key)) for item in as_list(value))


_NOTATIONS: dict[str, Callable[[Field[Any], Value, Faults], _Typed]] = {
    "regex": _regexes,
    "command": _commands,
    "commands": _command_list,
    "paths": _paths,
    "names": _names,
    "choices": _choices,
    "flag": _flag,
    "text": _text,
    "code": _code,
}
