"""Jupyter notebooks, whose cells are JSON strings that no text check would match as they are."""

from __future__ import annotations

from pathrule.base.stdlib import from_json, to_json
from pathrule.base.text import UNKNOWN

_NOT_A_NOTEBOOK = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def readable(text: str) -> str:
    """The cells as a person sees them, then their outputs. Other text comes back as it is."""
    try:
        cells = from_json(text)["cells"]
        sources = ["".join(cell.get("source", "")) for cell in cells]
        return "\n".join([*sources, *(to_json(cell["outputs"]) for cell in cells if cell.get("outputs"))])
    except _NOT_A_NOTEBOOK:
        return text


def edited(text: str, cell_id: str, mode: str, source: str) -> str:
    """The notebook after one cell is replaced, inserted or deleted. `cell-N` names a cell by position."""
    try:
        cells = from_json(text)["cells"] if text else []
        names = [(cell.get("id"), f"cell-{position}") for position, cell in enumerate(cells)]
        at = next((position for position, known in enumerate(names) if cell_id in known), -1)
    except _NOT_A_NOTEBOOK:
        return UNKNOWN + source
    if mode != "insert" and at < 0:  # The cell is not known, so only lines that no cell has are surely new.
        known = set(readable(text).splitlines())
        source = "\n".join(line for line in source.splitlines() if line not in known)
    if mode == "insert" or at < 0:
        cells.insert(at + 1, {"source": source})
    else:
        cells[at : at + 1] = [] if mode == "delete" else [{"source": source}]
    return to_json({"cells": cells})
