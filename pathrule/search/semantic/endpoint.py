"""Embeddings from an OpenAI-compatible HTTP API, such as OpenAI's, Ollama's or vLLM's."""

from __future__ import annotations

import os
from collections.abc import Sequence

import httpx
from pydantic import BaseModel, FiniteFloat, ValidationError

from pathrule.search.semantic.source import Unavailable

_TIMEOUT = httpx.Timeout(20, connect=3)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_REMEDIES = {
    401: "check the key that `api_key_env` names",
    403: "check the key that `api_key_env` names",
    429: "try again later",
}


class _Embedding(BaseModel):
    embedding: list[FiniteFloat]
    index: int = 0


class _Answer(BaseModel):
    data: list[_Embedding]


class Endpoint:
    def __init__(self, url: str, model: str, key_variable: str | None) -> None:
        base = httpx.URL(url)
        self._url = base.copy_with(path=base.path.rstrip("/").removesuffix("/embeddings") + "/embeddings")
        self._host = base.netloc.decode()
        self._model = model
        self._key_variable = key_variable
        # A proxy from the environment cannot reach this machine's loopback. Redirects are not followed.
        self._client = httpx.Client(timeout=_TIMEOUT, trust_env=base.host not in _LOOPBACK)
        self.name = f"{self._url} {model}"

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        request = {"model": self._model, "input": list(texts)}
        try:
            response = self._client.post(self._url, json=request, headers=self._headers())
        except httpx.HTTPError as error:
            raise Unavailable(f"{self._host} gave no answer ({type(error).__name__}); check `url`") from error
        # The answer's own text is not repeated: some servers quote the key in it.
        if not response.is_success:
            remedy = _REMEDIES.get(response.status_code, "check `url` and `model`")
            raise Unavailable(f"{self._host} answered {response.status_code}; {remedy}")
        try:
            found = _Answer.model_validate_json(response.content).data
        except ValidationError:
            found = []
        if len(found) != len(texts):
            raise Unavailable(f"{self._host} did not answer with one embedding for each text; check `url`")
        return [item.embedding for item in sorted(found, key=lambda item: item.index)]

    def _headers(self) -> dict[str, str]:
        if self._key_variable is None:
            return {}
        key = os.environ.get(self._key_variable, "").strip()
        if not key or not (key.isascii() and key.isprintable()):
            raise Unavailable(f"the environment variable {self._key_variable} holds no key")
        return {"Authorization": f"Bearer {key}"}
