"""The `.pathrule/` folder of another repository."""

from __future__ import annotations

import os

from pathrule.base.places import STORE
from pathrule.importing.stores.origin import ExportedRecord, Found, Origin
from pathrule.records.layout import LayerFolder, scan
from pathrule.records.portable import bundle_of
from pathrule.records.reader import load_record


def read(origin: Origin) -> Found | None:
    if os.path.basename(origin.path) != STORE:
        return None
    listing = scan(LayerFolder("team", origin.path))
    for problem in listing.problems:
        origin.skip(problem.file, problem.message)
    found: Found = []
    for file in listing.files:
        record, problems = load_record(file)
        for problem in problems:
            (origin.guess if record else origin.skip)(problem.file, problem.message, problem.line)
        if record:
            found.append(ExportedRecord(file.path, bundle_of(record)))
    return found
