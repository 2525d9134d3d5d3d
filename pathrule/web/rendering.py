"""Fills the templates. Every value is escaped, and only Markdown becomes markup."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from pathrule.operations.forms.escapes import escaped
from pathrule.records.header.emitter import inline
from pathrule.web import markdown


def render(template: str, values: Mapping[str, object], status: int = 200) -> HTMLResponse:
    return HTMLResponse(filled(template, values), status)


def filled(template: str, values: Mapping[str, object]) -> str:
    return escaped(_TEMPLATES.get_template(template).render(values).replace("\r\n", "\n"))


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
_TEMPLATES.filters.update(
    number="{:,}".format,
    counted=_counted,
    local_time=_local_time,
    yaml=inline,
    markdown=markdown.blocks,
    inline_markdown=markdown.inline,
)
