"""Validates the shape of an ast-grep pattern or rule. ast-grep itself passes over a misspelt key."""

from __future__ import annotations

import re
from typing import Any

from pathrule.checks.check import BadValue

_RELATIONS = ("inside", "has", "precedes", "follows")
_RULE_KEYS = ("pattern", "kind", "regex", "nthChild", *_RELATIONS, "all", "any", "not")
_CONFIG_KEYS = ("rule", "constraints")
_INNER_KEYS = {
    **dict.fromkeys(_RELATIONS, (*_RULE_KEYS, "stopBy", "field")),
    **dict.fromkeys(("rule", "all", "any", "not", "stopBy", "ofRule"), _RULE_KEYS),
    "pattern": ("context", "selector", "strictness"),
    "nthChild": ("position", "reverse", "ofRule"),
}
"""For each key that takes a mapping, the keys of that mapping."""
_MAY_BE_TEXT = ("pattern", "nthChild", "stopBy")
_VARIABLE = r"\$+[A-Z_0-9]*"
_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""


def checked(given: object) -> str | dict[str, Any]:
    """Return the pattern or rule with its numbers and booleans converted. Raises BadValue."""
    if isinstance(given, dict):
        return _mapping(given, _CONFIG_KEYS if "rule" in given else _RULE_KEYS)
    if re.fullmatch(_VARIABLE, pattern := _code(_text("pattern", given))):
        raise BadValue(f"`{pattern}` matches all code", "Write the code around it, all in single quotes")
    return pattern


def as_config(rule: str | dict[str, Any]) -> dict[str, Any]:
    """The form that ast-grep takes."""
    if isinstance(rule, str):
        return {"rule": {"pattern": rule}}
    return rule if "rule" in rule else {"rule": rule}


def required_word(config: dict[str, Any]) -> str:
    """The longest word that every match holds, or "" if none is known."""
    pattern = config["rule"].get("pattern")
    if not isinstance(pattern, str) or re.search(r"#|//|/\*|--", pattern):  # A comment need not match.
        return ""
    return max(re.findall(r"(?<![\w$])[A-Za-z_]\w*(?![\w$])", pattern), key=len, default="")


def from_flag(text: str) -> object:
    """Read a flag's value as a rule if it is a YAML mapping with one of a rule's keys, else as a pattern."""
    import yaml

    try:
        rule = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        rule = None
        if re.match(rf"""\s*{{\s*["']?(?:{"|".join((*_RULE_KEYS, "rule"))})["']?:""", text):
            raise BadValue("is not valid YAML", "Put each pattern inside it in quotes") from None
    is_rule = isinstance(rule, dict) and not rule.keys().isdisjoint((*_RULE_KEYS, "rule", "matches"))
    return rule if is_rule else text


def _mapping(given: object, keys: tuple[str, ...]) -> dict[str, Any]:
    if not (isinstance(given, dict) and given):
        raise BadValue("has something else where a rule belongs", "Write a mapping, such as `{kind: call}`")
    for key in given:
        if key in ("utils", "matches"):  # One that refers to itself crashes ast-grep.
            raise BadValue(f"cannot have `{key}`", "Write each rule out in the place where it is used")
        if key not in keys:
            remedy = f"Use {', '.join(keys[:-1])} or {keys[-1]} there; or put a pattern in single quotes"
            raise BadValue(f"cannot have `{key[:80]}`", remedy)
    return {key: _value(key, value) for key, value in given.items()}


def _value(key: str, value: object) -> object:
    if key in ("all", "any"):
        return [
            _mapping(each, _RULE_KEYS) for each in (value if value and isinstance(value, list) else [value])
        ]
    if key == "constraints" and isinstance(value, dict):
        return {name: _mapping(rule, _RULE_KEYS) for name, rule in value.items()}
    if key in _INNER_KEYS and (key not in _MAY_BE_TEXT or isinstance(value, dict)):
        return _mapping(value, _INNER_KEYS[key])
    text = _text(key, value)
    if key in ("nthChild", "position") and re.fullmatch(r"[0-9]{1,9}", text):
        return int(text)
    if key == "reverse":
        return {"true": True, "false": False}.get(text.lower(), text)
    return _code(text) if key in ("pattern", "context") else text


def _text(key: str, value: object) -> str:
    if isinstance(value, (dict, list)) or not str(value).strip():
        raise BadValue(f"has no text for `{key}`", "Give it one, in single quotes")
    return str(value)


def _code(pattern: str) -> str:
    """Refuse a pattern that is cut short, like a regular expression: it would silently match nothing."""
    readings = (pattern, re.sub(_STRING, "", pattern))
    if all(
        any(text.count(left) != text.count(right) for left, right in ("()", "[]", "{}")) for text in readings
    ):
        remedy = "Write whole code, with `$$$` for any arguments or statements: `print($$$)`"
        raise BadValue(f"has an unpaired bracket in `{pattern[:80]}`", remedy)
    return pattern.strip()
