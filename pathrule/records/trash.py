"""Keeps removed records and replaced supporting files in the user's data folder."""

from __future__ import annotations

import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import cast

from pathrule.base.places import data_folder
from pathrule.records.files import read_limited, write_atomically
from pathrule.records.layout import LayerFolder, RecordFile, scan
from pathrule.records.model import Layer, Record
from pathrule.records.placing import copy_file, copy_record, place_of
from pathrule.records.reader import MAX_RECORD_BYTES, version_of

_BIN = re.compile(r"([0-9]+)-(team|personal|global)")


@dataclass(frozen=True)
class Removed:
    """One removal. Its `bin` is laid out like the layer's folder that the record came from."""

    file: RecordFile
    bin: str
    at_ns: int

    def relink(self, copy: Record, layer_folder: LayerFolder) -> None:
        """Turn a restored copy into the link that the record was, if that still leads to the same text."""
        for note, path in _possible_links(copy).items():
            try:
                target = os.fsdecode(read_limited(os.path.join(self.bin, note), MAX_RECORD_BYTES))
                file = os.path.join(os.path.dirname(path), target) + copy.file.removeprefix(path)
                is_same = version_of(read_limited(file, MAX_RECORD_BYTES)) == copy.version
            except OSError:  # It was no link, or its target has gone.
                continue
            if is_same and layer_folder.may_reach(file):
                shutil.rmtree(path) if os.path.isdir(path) else os.unlink(path)
                os.symlink(target, path, target_is_directory=path != copy.file)

    def forget(self) -> None:
        shutil.rmtree(self.bin, ignore_errors=True)


class Trash:
    def __init__(self, workspace_key: str) -> None:
        folder = os.path.join(data_folder(), "trash")
        self._own = os.path.join(folder, f"workspace-{workspace_key}")
        self._global = os.path.join(folder, "global")

    def keep(self, record: Record, data: bytes, layer_folder: LayerFolder) -> None:
        """Save a copy of the record and, if it is a link, a note of where that leads."""
        folder = self._new_bin(record, record.layer)
        file = os.path.join(folder, os.path.relpath(record.file, layer_folder.folder))
        copy_record(record, replace(record, file=file), data)
        links = ((note, path) for note, path in _possible_links(record).items() if os.path.islink(path))
        for note, path in islice(links, 1):
            write_atomically(os.path.join(folder, note), os.fsencode(os.readlink(path)))

    def keep_files(self, skill: Record, files: Mapping[str, str]) -> None:
        """Save copies of a skill's supporting files before they are replaced.

        A version does not cover supporting files, so their writer may not know of an edit by hand.
        """
        if files:
            folder = os.path.join(self._new_bin(skill, "files"), skill.id)
            for name, path in files.items():
                copy_file(path, os.path.join(folder, name))

    def contents(self) -> list[Removed]:
        """Return the removed records, the latest first."""
        return sorted([*_contents(self._own), *_contents(self._global)], key=lambda each: -each.at_ns)

    def _new_bin(self, record: Record, kind: str) -> str:
        folder = self._global if record.layer == "global" else self._own
        os.makedirs(folder, 0o700, exist_ok=True)
        return os.path.join(folder, f"{time.time_ns()}-{kind}")


def _possible_links(record: Record) -> dict[str, str]:
    """The paths of a record that may be links, outermost first, by the name of their note in a bin."""
    return {".link": place_of(record), ".link-within": record.file}


def _contents(folder: str) -> Iterator[Removed]:
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if found := _BIN.fullmatch(name):
            layer_folder = LayerFolder(cast("Layer", found[2]), os.path.join(folder, name))
            yield from (
                Removed(file, layer_folder.folder, int(found[1])) for file in scan(layer_folder).files
            )
