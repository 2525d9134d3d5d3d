"""Reads `[semantic]` from the user's own config. No file of a repository has a say in it."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, HttpUrl, ValidationError

from pathrule.base.text import text_on_disk
from pathrule.search.semantic.source import Unavailable


class SemanticSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str = Field(min_length=1)
    url: HttpUrl | None = None
    """Of an OpenAI-compatible API. Without it the model runs in this process."""
    api_key_env: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    min_similarity: float = Field(0.2, ge=0, le=1)


def config_file() -> Path:
    return platformdirs.user_config_path("pathrule", appauthor=False) / "config.toml"


def read_settings() -> SemanticSettings | None:
    """Return the user's settings, or None if they have not asked for search by meaning."""
    file = config_file()
    # A relative XDG_CONFIG_HOME would lead into the repository.
    if not file.is_absolute() or not os.path.isfile(file):
        return None
    try:
        table = tomllib.loads(text_on_disk(str(file))).get("semantic")
        return None if table is None else SemanticSettings.model_validate(table)
    except tomllib.TOMLDecodeError as error:
        raise Unavailable(f"{file} is not valid TOML: {error}") from error
    except ValidationError as error:
        # Never the value: a key pasted into the wrong field must not reach an agent.
        faults = (
            f"{'.'.join(['semantic', *map(str, fault['loc'])])}: {fault['msg']}" for fault in error.errors()
        )
        raise Unavailable(f"{file}: {'; '.join(faults)}") from error
