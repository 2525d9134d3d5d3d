"""What a repository remembers of each pack. Each has its own file, so that branches merge cleanly."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from pathrule.base.errors import UserError
from pathrule.base.places import STORE
from pathrule.packs.fetching.files import MAX_BYTES
from pathrule.packs.fetching.source import PackSource
from pathrule.records.decoding import NotText, decode
from pathrule.records.files import read_limited, write_atomically
from pathrule.records.layout import LayerFolder
from pathrule.records.names import is_safe_name, slug

_SUFFIX = ".json"


class Copy(BaseModel):
    """One record of the pack."""

    id: str
    """In this repository."""
    base: dict[str, Any]
    """The state in which the pack last gave it, from which both sides' changes are told."""
    in_conflict: bool = False


class Manifest(BaseModel):
    format: Literal[1]
    source: PackSource
    under: str
    records: dict[str, Copy] = {}
    """By their id in the pack."""


class Manifests:
    """Reads and writes the files in `.pathrule/packs/`."""

    def __init__(self, root: str) -> None:
        self._team_folder = LayerFolder("team", os.path.join(root, STORE))
        self._folder = Path(root, STORE, "packs")

    def names(self) -> list[str]:
        files = self._folder.glob(f"*{_SUFFIX}") if self._team_folder.may_reach(str(self._folder)) else ()
        return sorted(file.stem for file in files)

    def load(self, name: str) -> Manifest:
        if name not in (names := self.names()):
            known = f"the packs here are {', '.join(names)}" if names else "`pathrule pack add` adds one"
            raise UserError(f"there is no pack {name}; {known}")
        try:
            return Manifest.model_validate_json(decode(read_limited(self.file(name), MAX_BYTES)).text)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"][:1]), fault["msg"]])
        except (NotText, OSError) as error:
            cause = getattr(error, "strerror", None) or str(error)
        raise UserError(
            f"{STORE}/packs/{name}{_SUFFIX} cannot be read ({cause}); restore it, or upgrade pathrule"
        )

    def save(self, name: str, manifest: Manifest | None) -> None:
        """Write a pack's manifest. None deletes it."""
        if manifest is None:
            os.unlink(self.file(name))
        else:
            text = manifest.model_dump_json(indent=2, exclude_defaults=True)
            write_atomically(self.file(name), f"{text}\n".encode())

    def file(self, name: str) -> str:
        """The path of a pack's manifest. Raises UserError unless a pack of this name can be kept."""
        if not is_safe_name(name) or slug(name) != name:
            raise UserError(f"'{name[:80]}' cannot name a pack; give --name with a-z, 0-9 and -")
        file = str(self._folder / f"{name}{_SUFFIX}")
        if not self._team_folder.may_reach(file) or os.path.islink(file):
            raise UserError(
                f"{STORE}/packs/{name}{_SUFFIX} is, or lies behind, a link; replace it with a copy"
            )
        return file
