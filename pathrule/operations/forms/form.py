"""A record's form, as it is shown and as it comes back."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

import yaml

from pathrule.base.errors import UserError
from pathrule.checks.check import AnyCheck
from pathrule.operations.forms.controls import ITEM_CONTROLS, PLAIN_WRITE, RECORD_CONTROLS, Control, Group
from pathrule.operations.forms.escapes import escaped
from pathrule.records.model import Example, Record, RecordType
from pathrule.records.provenance import text_digest
from pathrule.records.render import example_values

GROUPS: tuple[Group, ...] = get_args(Group)


@dataclass(frozen=True)
class FormItem:
    """A check or an example in a form."""

    kind: str
    values: Mapping[str, str]
    """By the keys of its kind's controls."""


@dataclass(frozen=True)
class RecordForm:
    """What a record's form holds.

    A control is named by its key or, within an item, like `checks.0.branch`. `checks.0` names the item.
    """

    type: RecordType
    values: Mapping[str, str]
    items: Mapping[Group, tuple[FormItem, ...]]
    version: str
    """Of the record that it was filled from. Empty for a new one."""
    digests: str
    """Of each part as it was filled in, which tells later who has changed what."""

    @classmethod
    def of(cls, record: Record) -> RecordForm:
        values = {key: _as_text(getattr(record, key), control) for key, control in _controls(record).items()}
        items: dict[Group, tuple[FormItem, ...]] = {
            "checks": tuple(map(_check_item, record.checks)),
            "examples": tuple(map(_example_item, record.examples)),
        }
        form = cls(record.type, values, items, record.version, "")
        return replace(form, digests=" ".join(map(form._digest, form._parts)))

    @classmethod
    def posted(cls, kind: RecordType, fields: Mapping[str, str]) -> RecordForm:
        """The form that sent these fields. A browser leaves out those that are empty."""
        blank = Record("", kind, "", "", version=fields.get("version", ""))
        values = {key: fields.get(key, "") for key in _controls(blank)}
        items = {group: tuple(_posted_items(group, fields)) for group in GROUPS}
        return cls(kind, values, items, blank.version, fields.get("digests", ""))

    def adding(self, group: Group, kind: str) -> RecordForm:
        item = FormItem(kind, {each.key: "" for each in _item_controls(group, kind)})
        return replace(self, items={**self.items, group: (*self.items[group], item)})

    def dropping(self, name: str) -> RecordForm:
        """The form without the item of this name."""
        items = {
            group: tuple(item for at, item in enumerate(each) if f"{group}.{at}" != name)
            for group, each in self.items.items()
        }
        return replace(self, items=items)

    def as_new(self, record_id: str) -> RecordForm:
        """The form of a record that is yet to be created, with what this one holds."""
        return replace(self, values={**self.values, "id": record_id}, version="")

    def rebased(self, current: RecordForm) -> tuple[RecordForm, dict[str, str]]:
        """The form of the record's current version, with what was typed into this one.

        Also returns what the current version says in each part that both have changed.
        """
        before = self.digests.split()
        typed = [part for part in self._parts if self._digest(part) not in before]
        clashes = {
            part: current._text(part)
            for part in typed
            if part in current._parts and current._digest(part) not in (*before, self._digest(part))
        }
        values = {**current.values, **{key: each for key, each in self.values.items() if key in typed}}
        items = {**current.items, **{key: each for key, each in self.items.items() if key in typed}}
        return replace(current, values=values, items=items), clashes

    @property
    def _parts(self) -> list[str]:
        return [*self.values, *self.items]

    def _text(self, part: str) -> str:
        items = (item for group in GROUPS if group == part for item in self.items[group])
        lines = (", ".join(f"{key}: {text}" for key, text in item.values.items() if text) for item in items)
        return self.values.get(part, "\n".join(lines))

    def _digest(self, part: str) -> str:
        return text_digest(json.dumps([part, self._text(part)]))


def _controls(record: Record) -> dict[str, Control]:
    """The record's own controls. Only a rule is enforced, and only a new record can be given an id."""
    is_asked = {"enforcement": record.type == "rule", "id": not record.version}
    return {key: control for key, control in RECORD_CONTROLS.items() if is_asked.get(key, True)}


def _item_controls(group: Group, kind: str) -> tuple[Control, ...]:
    if kind not in ITEM_CONTROLS[group]:
        raise UserError(f"{group} have no kind '{kind[:80]}'; use one of {', '.join(ITEM_CONTROLS[group])}")
    return ITEM_CONTROLS[group][kind]


def _posted_items(group: Group, fields: Mapping[str, str]) -> Iterable[FormItem]:
    for at in range(len(fields)):
        if not (kind := fields.get(f"{group}.{at}")):
            return
        keys = (each.key for each in _item_controls(group, kind))
        yield FormItem(kind, {key: fields.get(f"{group}.{at}.{key}", "") for key in keys})


def _check_item(check: AnyCheck) -> FormItem:
    values = {
        field.key: field.render(getattr(check, field.name))
        for field in check.fields
        if getattr(check, field.name)
    }
    return _item("checks", check.kind, values)


def _example_item(example: Example) -> FormItem:
    values = {
        "outcome": "breaks" if example.breaks else "keeps",
        "operation": PLAIN_WRITE,
        **example_values(example),
    }
    return _item("examples", next(kind for kind in ITEM_CONTROLS["examples"] if kind in values), values)


def _item(group: Group, kind: str, values: Mapping[str, object]) -> FormItem:
    controls = ITEM_CONTROLS[group][kind]
    return FormItem(kind, {each.key: _as_text(values.get(each.key), each) for each in controls})


def _as_text(value: Any, control: Control) -> str:
    """A header's value, as a browser sends it back if the control is left alone."""
    if not value:
        return ""
    if control.shape == "flag":
        return "true"
    if control.shape == "several":
        value = [word for word in control.words if word in value]
    if isinstance(value, (list, tuple)) and all(isinstance(each, str) for each in value):
        value = (", " if control.shape == "line" else "\n").join(value)
    if isinstance(value, (list, dict)):
        value = yaml.safe_dump(value, allow_unicode=True, sort_keys=False, width=1000).rstrip("\n")
    return escaped(str(value))
