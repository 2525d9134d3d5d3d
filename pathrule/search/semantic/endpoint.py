"""Embeddings from an OpenAI-compatible HTTP API."""

from __future__ import annotations

from collections.abc import Sequence

from pydantic import BaseModel, FiniteFloat, ValidationError

from pathrule.models.api import ApiRoute
from pathrule.models.model import Unavailable

_TIMEOUT = 20


class _Embedding(BaseModel):
    embedding: list[FiniteFloat]
    index: int = 0


class _Answer(BaseModel):
    data: list[_Embedding]


class Endpoint:
    def __init__(self, url: str, model: str, key_variable: str | None) -> None:
        self._route = ApiRoute(url, "/embeddings", key_variable, _TIMEOUT)
        self._model = model
        self.name = f"{self._route.url} {model}"

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        body = self._route.post({"model": self._model, "input": list(texts)})
        try:
            found = _Answer.model_validate_json(body).data
        except ValidationError:
            found = []
        if len(found) != len(texts):
            host = self._route.host
            raise Unavailable(f"{host} did not answer with one embedding for each text; check `url`")
        return [item.embedding for item in sorted(found, key=lambda item: item.index)]
