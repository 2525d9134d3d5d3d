"""Reads a table of the user's own config. No file of a repository has a say in which model is asked."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path
from typing import Annotated, TypeVar

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pathrule.base.text import text_on_disk
from pathrule.models.model import Unavailable

VariableName = Annotated[str, Field(pattern=r"^[A-Z_][A-Z0-9_]*$")]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


T = TypeVar("T", bound=Table)


def config_file() -> Path:
    return platformdirs.user_config_path("pathrule", appauthor=False) / "config.toml"


def read_table(name: str, shape: type[T]) -> T | None:
    """The table of this name, or None if the user has none. Raises Unavailable."""
    file = config_file()
    # A relative XDG_CONFIG_HOME would lead into the repository.
    if not file.is_absolute() or not os.path.isfile(file):
        return None
    try:
        table = tomllib.loads(text_on_disk(str(file))).get(name)
        return None if table is None else shape.model_validate(table)
    except tomllib.TOMLDecodeError as error:
        raise Unavailable(f"{file} is not valid TOML: {error}") from error
    except ValidationError as error:
        # Never the value: a key pasted into the wrong field must not reach an agent.
        faults = (f"{'.'.join([name, *map(str, fault['loc'])])}: {fault['msg']}" for fault in error.errors())
        raise Unavailable(f"{file}: {'; '.join(faults)}") from error
