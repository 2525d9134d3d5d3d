"""The form that creates or edits a record, and tries a rule before it is saved.

Whatever goes wrong, the form comes back with what was typed.
"""

from __future__ import annotations

from dataclasses import replace
from typing import get_args

from pathrule.base.errors import UserError
from pathrule.enforcing.overview import blank_rule_for
from pathrule.operations.forms.controls import ITEM_CONTROLS, RECORD_CONTROLS
from pathrule.operations.forms.form import GROUPS, RecordForm
from pathrule.operations.forms.submitting import InvalidForm, filled_record, save_form
from pathrule.operations.lookup import files_named, find_readable
from pathrule.operations.reading import show_record
from pathrule.operations.rule_trial import try_rule
from pathrule.operations.vetting.authority import Unconfirmed
from pathrule.records.model import Layer, Record, RecordType
from pathrule.records.store import StaleVersion
from pathrule.web.views import ChangeMade, GoTo, Page, Visit, address, explained

_TYPES = get_args(RecordType)


def show(visit: Visit) -> Page | GoTo:
    """Show the form. An edit's address names the version that it began with.

    After Back, a browser loads the page anew and fills in the earlier values, which belong to that version.
    """
    start = _start(visit)
    form = RecordForm.of(start)
    if not start.version:
        return _page(form)
    if not visit.text("version"):
        return GoTo(address("edit", **{**visit.fields, "version": form.version, "digests": form.digests}))
    form = replace(form, version=visit.text("version"), digests=visit.text("digests"))
    return _page(form, notices=show_record(visit.workspace, start.id, start.layer).notices)


def submit(visit: Visit) -> Page | ChangeMade:
    """Do what the button that was pressed stands for."""
    form = RecordForm.posted(_type(visit), visit.fields)
    if (record_id := visit.fields.get("record")) and not files_named(visit.workspace, record_id):
        gone = f"there is no record {record_id} any more, so nothing was done. Saving now creates it anew"
        return _page(form.as_new(record_id), 409, error=gone)
    try:
        if group := visit.choice("add", GROUPS):
            form = form.adding(group, visit.required(f"new-{group}"))
            return _page(form, focus=f"{group}.{len(form.items[group]) - 1}")
        if name := visit.text("drop"):
            return _page(form.dropping(name))
        return _try(visit, form) if visit.text("try") else _save(visit, form)
    except InvalidForm as error:
        return _page(form, 400, faults=error.faults)
    except Unconfirmed as error:
        return _page(form, 409, warning=str(error))
    except StaleVersion as error:
        form, clashes = form.rebased(RecordForm.of(error.current))
        return _page(form, 409, is_stale=True, clashes=clashes)
    except (UserError, OSError) as error:
        return _page(form, 400, error=explained(error))


def _save(visit: Visit, form: RecordForm) -> ChangeMade:
    workspace, start = visit.warning_workspace(), _start(visit)
    if (saved := save_form(workspace, start, form)) is None:
        return ChangeMade("Nothing was changed.", address("record", id=start.id, layer=start.layer))
    place = address("record", id=saved.id, layer=saved.layer)
    return ChangeMade(f"Saved “{saved.title}”.", place, saved.hints, overwritten=workspace.overwritten)


def _try(visit: Visit, form: RecordForm) -> Page:
    trial = try_rule(
        visit.workspace,
        filled_record(visit.workspace, _start(visit), form),
        command=visit.text("try-command"),
        path=visit.text("try-path"),
        text=visit.fields.get("try-text", ""),
        replay=visit.text("try") == "replay",
    )
    return _page(form, trial=trial)


def _start(visit: Visit) -> Record:
    """The record that the form is for. The address says which, since the form has an id and a layer too."""
    if record_id := visit.fields.get("record"):
        return find_readable(visit.workspace, record_id, visit.choice("in", get_args(Layer)))[0]
    if key := visit.text("directive"):
        return blank_rule_for(visit.workspace, key)
    return Record("", _type(visit), "", "")


def _type(visit: Visit) -> RecordType:
    kind: RecordType = visit.choice("type", _TYPES) or "rule"
    return kind


def _page(form: RecordForm, status: int = 200, **more: object) -> Page:
    controls = {"controls": RECORD_CONTROLS, "item_controls": ITEM_CONTROLS, "types": _TYPES}
    usual: dict[str, object] = {
        "faults": {},
        "clashes": {},
        "notices": [],
        **dict.fromkeys(("focus", "warning", "is_stale", "trial")),
    }
    return Page("edit.html", {"form": form, **controls, **usual, **more}, status)
