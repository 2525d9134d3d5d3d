"""Makes a record of what was typed into its form, and saves it.

What was left alone is not read again, so it stays exactly as the record has it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from pathrule.base.errors import FieldError, UserError
from pathrule.checks.check import AnyCheck
from pathrule.checks.kinds import kind_class
from pathrule.operations.forms.controls import PLAIN_WRITE, Group
from pathrule.operations.forms.escapes import unescaped
from pathrule.operations.forms.form import FormItem, RecordForm
from pathrule.operations.record_inputs import RecordFields
from pathrule.operations.record_views import WriteResult
from pathrule.operations.revising import with_fields
from pathrule.operations.rule_trial import example_failures
from pathrule.operations.vetting.authority import NeedsPerson, Unconfirmed
from pathrule.operations.writing import save, save_change
from pathrule.records.checks import read_checks
from pathrule.records.examples import read_examples
from pathrule.records.header.fields import Faults, from_data
from pathrule.records.header.strict_yaml import load
from pathrule.records.header.values import Fields, HeaderError, NotYaml, text_at
from pathrule.records.model import Bundle, Example, Record
from pathrule.records.render import header_values, tidy
from pathrule.records.store import StaleVersion
from pathrule.workspace import Workspace

Parsed = TypeVar("Parsed")

_SEPARATORS = {"paths": "\n", "exclude": "\n", "tags": ","}


class InvalidForm(UserError):
    """A form cannot be taken. `faults` has the causes, each by the name of its control or item."""

    def __init__(self, faults: dict[str, str]) -> None:
        super().__init__("; ".join(faults.values()))
        self.faults = faults


def filled_record(workspace: Workspace, start: Record, form: RecordForm) -> Record:
    """The record that a form asks for, given the one that it is about. Raises InvalidForm, StaleVersion."""
    if start.version != form.version:
        raise StaleVersion(start)
    return _Reading(workspace, start, form).record()


def save_form(workspace: Workspace, start: Record, form: RecordForm) -> WriteResult | None:
    """Create or change a record. Returns None, and writes nothing, if the form asks for no change."""
    with workspace.store.locked():
        record = filled_record(workspace, start, form)
        if not record.title:
            raise InvalidForm({"title": "give it a title"})
        try:
            if start.version:
                return save_change(workspace, start, record) if tidy(record) != tidy(start) else None
            new = replace(record, generated=workspace.stamp())
            return save(workspace, workspace.store.creation([Bundle(new)])[0])
        except (NeedsPerson, StaleVersion, Unconfirmed):
            raise
        except UserError as error:
            if faults := _placed(error, record, form):
                raise InvalidForm(faults) from None
            raise


def _placed(refusal: UserError, record: Record, form: RecordForm) -> dict[str, str]:
    """The store's refusal of a record, by the part of the form that is to blame, if one is."""
    if isinstance(refusal, FieldError):
        return {refusal.field: str(refusal)} if refusal.field in (*form.values, *form.items) else {}
    if record.enforcement != "advisory" and not record.checks:
        return {"enforcement": "without a check it stops nothing; add one, or make it advisory"}
    return {f"examples.{at}": failure for at, failure in example_failures(record).items()}


class _ItemFaults(Faults):
    """Raises each fault, also one that a file's reader would only note."""

    def note(self, line: int, message: str, remedy: str, *, vital: bool = False) -> None:
        raise HeaderError(line, message, remedy)

    def caught(self, error: HeaderError, outcome: str, unread: bool = False, *, vital: bool = False) -> None:
        raise error


class _Reading:
    def __init__(self, workspace: Workspace, start: Record, form: RecordForm) -> None:
        self._workspace, self._start, self._form = workspace, start, form
        self._shown = RecordForm.of(start)
        self._original = start.body + "".join(_texts(header_values(start)))
        self._faults: dict[str, str] = {}

    def record(self) -> Record:
        record = self._start
        for key, text in self._form.values.items():
            try:
                if text != self._shown.values.get(key):
                    record = self._with_value(record, key, text)
            except UserError as error:
                self._faults[key] = str(error)
        checks = self._items("checks", record.checks, lambda item: _checks(item, record.paths))
        examples = self._items("examples", record.examples, _examples)
        if self._faults:
            raise InvalidForm(self._faults)
        return replace(record, checks=checks, examples=examples)

    def _with_value(self, record: Record, key: str, text: str) -> Record:
        if key == "id":
            return replace(record, id=text.strip() and self._workspace.store.ids().claim(text.strip()))
        text = unescaped(text, self._original)
        value = _pieces(text, _SEPARATORS[key]) if key in _SEPARATORS else text
        record = with_fields(self._workspace, record, RecordFields.of(**{key: value}))
        tidy(record)  # It refuses what is no date.
        return record

    def _items(
        self, group: Group, old: Sequence[Parsed], read: Callable[[FormItem], Sequence[Parsed]]
    ) -> tuple[Parsed, ...]:
        shown, parsed = self._shown.items[group], list[Parsed]()
        for at, item in enumerate(self._form.items[group]):
            name = f"{group}.{at}"
            try:
                if not item.values[item.kind].strip():
                    raise FieldError(item.kind, f"fill this in, or remove the {group[:-1]}")
                values = {key: unescaped(text, self._original) for key, text in item.values.items() if text}
                parsed += [old[shown.index(item)]] if item in shown else read(FormItem(item.kind, values))
            except FieldError as error:
                self._faults[f"{name}.{error.field}"] = str(error)
        return tuple(parsed)


def _checks(item: FormItem, scopes: tuple[str, ...]) -> Sequence[AnyCheck]:
    """Read a check as if each field stood on a line of its own, so that a fault's line names its field."""
    fields, header = kind_class(item.kind).fields, Fields()
    for line, field in enumerate(fields):
        if (text := item.values.get(field.key, "")).strip():
            try:
                value, *_ = field.from_flags(_pieces(text, "\n") if field.is_list else [text])
            except UserError as error:
                raise FieldError(field.key, str(error)) from None
            header[text_at(line, field.key)] = from_data(value, line)
    try:
        return read_checks(header, "", _ItemFaults(""), scopes)
    except HeaderError as error:
        raise FieldError(fields[error.line].key, f"{error.message}. {error.remedy}") from None


def _examples(item: FormItem) -> Sequence[Example]:
    values = {key: text if key == "text" else text.strip() for key, text in item.values.items()}
    if values.get("operation") == PLAIN_WRITE:
        del values["operation"]
    outcome = values.pop("outcome", "breaks")
    try:
        example = from_data(values)
        if steps := values.get("steps"):
            example = Fields({text_at(0, "steps"): load(steps.split("\n"))})
        return read_examples(Fields({text_at(0, outcome): example}), _ItemFaults(""))
    except NotYaml:
        raise FieldError(item.kind, "this is no valid YAML; put unusual text in single quotes") from None
    except HeaderError as error:
        raise FieldError(item.kind, f"{error.message}. {error.remedy}") from None


def _pieces(text: str, separator: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(separator))))


def _texts(value: object) -> Iterator[str]:
    """Yield each text within a header's value."""
    if isinstance(value, (dict, list)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
    else:
        yield str(value)
