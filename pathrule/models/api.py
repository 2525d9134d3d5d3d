"""Calls an OpenAI-compatible HTTP API, such as OpenAI's, Ollama's or vLLM's."""

from __future__ import annotations

import os

import httpx
from pydantic import BaseModel, Field, ValidationError

from pathrule.models.model import Model, Unavailable

_CONNECT_TIMEOUT = 3
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_REMEDIES = {
    401: "check the key that `api_key_env` names",
    403: "check the key that `api_key_env` names",
    429: "try again later",
}


class ApiRoute:
    """One route of an API. `url` may end with it or not."""

    def __init__(self, url: str, route: str, key_variable: str | None, timeout: float) -> None:
        base = httpx.URL(url)
        self.url = base.copy_with(path=base.path.rstrip("/").removesuffix(route) + route)
        self.host = base.netloc.decode()
        self._key_variable = key_variable
        # A proxy from the environment cannot reach this machine's loopback. Redirects are not followed.
        self._client = httpx.Client(
            timeout=httpx.Timeout(timeout, connect=_CONNECT_TIMEOUT), trust_env=base.host not in _LOOPBACK
        )

    def post(self, request: object) -> bytes:
        """The body of the answer. Raises Unavailable."""
        try:
            response = self._client.post(self.url, json=request, headers=self._headers())
        except httpx.HTTPError as error:
            raise Unavailable(f"{self.host} gave no answer ({type(error).__name__}); check `url`") from error
        # The answer's own text is not repeated: some servers quote the key in it.
        if not response.is_success:
            remedy = _REMEDIES.get(response.status_code, "check `url` and `model`")
            raise Unavailable(f"{self.host} answered {response.status_code}; {remedy}")
        return response.content

    def _headers(self) -> dict[str, str]:
        if self._key_variable is None:
            return {}
        key = os.environ.get(self._key_variable, "").strip()
        if not key or not (key.isascii() and key.isprintable()):
            raise Unavailable(f"the environment variable {self._key_variable} holds no key")
        return {"Authorization": f"Bearer {key}"}


class _ChatMessage(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _ChatChoice(BaseModel):
    message: _ChatMessage


class _Completion(BaseModel):
    choices: list[_ChatChoice] = Field(min_length=1)


class ApiModel(Model):
    def __init__(self, url: str, model: str, key_variable: str | None, timeout: float) -> None:
        self._route = ApiRoute(url, "/chat/completions", key_variable, timeout)
        self._model = model
        self.recipient = f"{model} at {self._route.host}"

    def _answer(self, question: str) -> str:
        body = self._route.post({"model": self._model, "messages": [{"role": "user", "content": question}]})
        try:
            message = _Completion.model_validate_json(body).choices[0].message
        except ValidationError:
            raise Unavailable(f"{self._route.host} did not answer with a chat message; check `url`") from None
        return message.content or message.refusal or ""
