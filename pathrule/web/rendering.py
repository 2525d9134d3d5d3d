"""Fills the templates. Every value is escaped, and no filter returns markup."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from pathrule.records.header.emitter import inline

# Controls, marks that reorder the text around them, and halves of characters that UTF-8 cannot hold.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(template: str, values: Mapping[str, object], status: int = 200) -> HTMLResponse:
    html = _TEMPLATES.get_template(template).render(values)
    return HTMLResponse(_UNSEEN.sub(lambda found: ascii(found[0])[1:-1], html), status)


def _counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _local_time(instant: str, layout: str = "%Y-%m-%d %H:%M") -> str:
    """An instant in this machine's zone, which is the browser's too. Other text is left as it is."""
    try:
        return datetime.fromisoformat(instant).astimezone().strftime(layout)
    except (ValueError, OverflowError, OSError):
        return instant


_TEMPLATES = Environment(
    loader=PackageLoader("pathrule.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(number="{:,}".format, counted=_counted, local_time=_local_time, yaml=inline)
