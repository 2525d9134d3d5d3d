"""Finds the model that `--with` names."""

from __future__ import annotations

from pydantic import Field, HttpUrl

from pathrule.clients.registry import client_names, own_name
from pathrule.models.api import ApiModel
from pathrule.models.client import ClientModel
from pathrule.models.model import TIMEOUT, Model, Unavailable
from pathrule.models.settings import Table, VariableName, config_file, read_table

ENDPOINT = "endpoint"
"""The name for the API in the user's config."""


class ModelSettings(Table):
    """The `[model]` table of the user's own config."""

    url: HttpUrl | None = None
    model: str | None = Field(default=None, min_length=1)
    api_key_env: VariableName | None = None
    timeout: float = Field(default=TIMEOUT, gt=0, le=86_400)


def model_names() -> list[str]:
    return [*client_names("asking"), ENDPOINT]


def choose_model(name: str) -> Model:
    """The model behind an installed client, or the user's endpoint. Sends nothing. Raises Unavailable."""
    if own_name(name) not in model_names():
        raise Unavailable(f"no model can be asked through '{name}'; choose from {', '.join(model_names())}")
    settings = read_table("model", ModelSettings) or ModelSettings()
    if own_name(name) != ENDPOINT:
        return ClientModel(own_name(name), settings.timeout)
    if not (settings.url and settings.model):
        raise Unavailable(f"no endpoint is set; give `url` and `model` under [model] in {config_file()}")
    return ApiModel(str(settings.url), settings.model, settings.api_key_env, settings.timeout)
