"""Finds the enforced rules that a diff itself weakens."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Iterator

from pathrule.operations.checking.results import Breach
from pathrule.operations.checking.revisions import Comparison
from pathrule.records.layout import FOLDERS, RecordFile
from pathrule.records.model import Record, RecordType
from pathrule.records.reader import parse_record
from pathrule.records.strength import weakens
from pathrule.runtime.places import STORE

_FOLDERS: dict[str, RecordType] = {
    f"{STORE}/{FOLDERS['rule']}/": "rule",
    f"{STORE}/{FOLDERS['memory']}/": "memory",
}
"""A file among the memories is a rule too, if it says so."""
_LINK = re.compile(rb"[^\n\0]{1,1000}")


def weakened_rules(
    comparison: Comparison, changed: list[str], files: list[str]
) -> Iterator[tuple[Record, Breach]]:
    """Each such rule as it was, with the finding. A rule that was only renamed is not weakened.

    `files` are those of the records now. One that is a link may have changed under another name.
    """
    root = comparison.root
    linked = filter(os.path.islink, files)
    paths = [
        path
        for path in changed
        if path.startswith(tuple(_FOLDERS)) and path.lower().endswith((".md", ".markdown"))
    ]
    paths += [os.path.relpath(file, root).replace(os.sep, "/") for file in linked if file.startswith(root)]
    old, new = (_records(root, paths, read) for read in (comparison.old_contents, comparison.new_contents))
    for path, rule in old.items():
        reason = weakens(rule, new.get(path))
        if reason and all(weakens(rule, other) for other in new.values()):
            facts = {name: getattr(rule, name) for name in ("title", "body", "enforcement")}
            message = f"this change {reason}, which breaks rule {rule.id}"
            yield rule, Breach(rule=rule.id, check="weakened", path=path, line=None, message=message, **facts)


def _records(root: str, paths: list[str], read: Callable[[list[str]], dict[str, bytes]]) -> dict[str, Record]:
    contents = read(paths)
    # git stores a link as the path that it holds.
    links = {
        path: posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(content)))
        for path, content in contents.items()
        if _LINK.fullmatch(content)
    }
    targets = read([target for target in links.values() if not target.startswith(("..", "/"))])
    records = {}
    for path, content in contents.items():
        kind = _FOLDERS.get("/".join(path.split("/")[:2]) + "/", "memory")
        file = RecordFile(os.path.join(root, path), posixpath.basename(path).rpartition(".")[0], kind, "team")
        if record := parse_record(targets.get(links.get(path, ""), content), file)[0]:
            records[path] = record
    return records
