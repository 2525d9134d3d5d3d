"""The `[semantic]` table of the user's own config."""

from __future__ import annotations

from pydantic import Field, HttpUrl

from pathrule.models.settings import Table, VariableName, read_table


class SemanticSettings(Table):
    model: str = Field(min_length=1)
    url: HttpUrl | None = None
    """Of an OpenAI-compatible API. Without it the model runs in this process."""
    api_key_env: VariableName | None = None
    min_similarity: float = Field(0.2, ge=0, le=1)


def read_settings() -> SemanticSettings | None:
    """Return the user's settings, or None if they have not asked for search by meaning."""
    return read_table("semantic", SemanticSettings)
