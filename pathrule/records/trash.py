"""Keeps removed records and replaced supporting files in the user's data folder."""

from __future__ import annotations

import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import cast

from pathrule.base.places import data_folder
from pathrule.records.layout import LayerFolder, RecordFile, scan
from pathrule.records.model import Layer, Record
from pathrule.records.placing import copy_file, copy_record

_BIN = re.compile(r"([0-9]+)-(team|personal|global)")


@dataclass(frozen=True)
class Removed:
    """One removal. Its `bin` is laid out like the layer's folder that the record came from."""

    file: RecordFile
    bin: str
    at_ns: int

    def forget(self) -> None:
        shutil.rmtree(self.bin, ignore_errors=True)


class Trash:
    def __init__(self, workspace_key: str) -> None:
        folder = os.path.join(data_folder(), "trash")
        self._own = os.path.join(folder, f"workspace-{workspace_key}")
        self._global = os.path.join(folder, "global")

    def keep(self, record: Record, data: bytes, layer_folder: LayerFolder) -> None:
        file = os.path.join(
            self._new_bin(record, record.layer), os.path.relpath(record.file, layer_folder.folder)
        )
        copy_record(record, replace(record, file=file), data)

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


def _contents(folder: str) -> Iterator[Removed]:
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if found := _BIN.fullmatch(name):
            layer_folder = LayerFolder(cast("Layer", found[2]), os.path.join(folder, name))
            yield from (
                Removed(file, layer_folder.folder, int(found[1])) for file in scan(layer_folder).files
            )
