"""What common programs do. A table's key lists the names of a row, with commas between."""

from __future__ import annotations

from pathrule.actions.shell.program import Program

UNLISTED = Program("mention", opaque=True)
_rows: dict[str, Program] = {}
_loaded: set[str] = set()


def find_program(name: str) -> Program | None:
    """The row of a program, or of a subcommand such as "git push". Tables load as they are needed."""
    for table in ("git",) if name.partition(" ")[0] == "git" else ("system", "development"):
        if name in _rows:
            break
        if table not in _loaded:
            rows = __import__(f"{__name__}.{table}", fromlist=["ROWS"]).ROWS
            _rows.update({key: row for keys, row in rows.items() for key in keys.split(", ")})
            _loaded.add(table)
    unversioned = name.rstrip("0123456789.")
    return _rows.get(name) or (_rows.get(unversioned) if unversioned in ("python", "pip", "pypy") else None)


def find_subcommand(name: str, word: str) -> Program | None:
    return find_program(f"{name} {word}") or find_program(f"{name} *")
