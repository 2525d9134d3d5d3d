"""Finds an OAuth issuer's public keys, and follows them as they are replaced."""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar

import anyio
import httpx
from mcp.client.auth.utils import build_oauth_authorization_server_metadata_discovery_urls
from pydantic import AnyHttpUrl, BaseModel, ValidationError
from starlette.authentication import AuthenticationError

KEYS_LAST = 300
"""Seconds for which fetched keys are trusted, and so for which a withdrawn one may still work."""
PAUSE = 5
"""Seconds for which the issuer is left alone after a fetch that failed, or that lacked the wanted key."""
TIMEOUT = 5

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_logger = logging.getLogger(__name__)

Key = dict[str, Any]
"""A JSON Web Key."""
Document = TypeVar("Document", bound=BaseModel)


class IssuerUnavailable(AuthenticationError):
    """The issuer's keys could not be fetched, so a token can be neither accepted nor called wrong."""


class _Metadata(BaseModel):
    issuer: str
    jwks_uri: AnyHttpUrl


class _KeySet(BaseModel):
    keys: list[Key]


def is_secure(url: AnyHttpUrl) -> bool:
    """Whether no one on the way can change what is fetched from a URL."""
    return url.scheme == "https" or url.host in _LOOPBACK


class Issuer:
    def __init__(self, url: str) -> None:
        self.name = url
        """As typed at first, and then as the issuer spells it: clients and tokens mind a final slash."""
        self._certificates = httpx.create_ssl_context()
        self._keys: list[Key] = []
        self._trusted_until = self._paused_until = float("-inf")
        self._fault = ""
        """Why the last fetch failed, if it did."""
        self._fetching = anyio.Lock()

    async def discover(self) -> None:
        """Learn the issuer's name and keys, unless they are current. A failure is only logged."""
        with suppress(IssuerUnavailable):
            await self.key(lambda key: True)

    async def key(self, fits: Callable[[Key], bool]) -> Key | None:
        """The issuer's key that fits, if it has one. Raises IssuerUnavailable."""
        if found := self._known(fits):
            return found
        async with self._fetching:
            # Another request may have fetched while this one waited.
            if not self._known(fits) and monotonic() >= self._paused_until:
                await self._refresh()
                if not self._known(fits):
                    self._paused_until = monotonic() + PAUSE
        if not (found := self._known(fits)) and self._fault:
            raise IssuerUnavailable(self._fault)
        return found

    def _known(self, fits: Callable[[Key], bool]) -> Key | None:
        return next(filter(fits, self._keys), None) if monotonic() < self._trusted_until else None

    async def _refresh(self) -> None:
        try:
            with anyio.fail_after(TIMEOUT):
                self.name, self._keys = await self._fetch()
        except (IssuerUnavailable, TimeoutError) as error:
            cause = str(error) or f"no answer came in {TIMEOUT} seconds"
            fault = f"The keys of the OAuth issuer {self.name} could not be fetched: {cause}."
        else:
            self._trusted_until, fault = monotonic() + KEYS_LAST, ""
        if fault != self._fault:
            _logger.warning(fault or f"The OAuth issuer {self.name} answers again.")
        self._fault = fault

    async def _fetch(self) -> tuple[str, list[Key]]:
        """The issuer's own spelling of its name, and its keys."""
        # A proxy from the environment cannot reach this machine's loopback. Redirects are not followed.
        proxied = AnyHttpUrl(self.name).host not in _LOOPBACK
        async with httpx.AsyncClient(verify=self._certificates, trust_env=proxied, timeout=None) as client:
            metadata = await self._metadata(client)
            if metadata.issuer.rstrip("/") != self.name.rstrip("/"):
                raise IssuerUnavailable(f"it calls itself {metadata.issuer[:200]!r}; check --oauth-issuer")
            if not is_secure(metadata.jwks_uri):
                raise IssuerUnavailable(f"they are at {metadata.jwks_uri}, which is not https")
            return metadata.issuer, _read(await _get(client, str(metadata.jwks_uri)), _KeySet).keys

    async def _metadata(self, client: httpx.AsyncClient) -> _Metadata:
        """The first usable document at the places that RFC 8414 and OpenID Connect name."""
        faults = []
        for url in build_oauth_authorization_server_metadata_discovery_urls(self.name, self.name):
            response = await _get(client, url)
            try:
                return _read(response, _Metadata)
            except IssuerUnavailable as fault:
                faults.append(str(fault))
        raise IssuerUnavailable("; ".join(faults))


async def _get(client: httpx.AsyncClient, url: str) -> httpx.Response:
    try:
        return await client.get(url)
    except httpx.HTTPError as error:
        raise IssuerUnavailable(f"{url} gave no answer ({str(error) or type(error).__name__})") from None


def _read(response: httpx.Response, form: type[Document]) -> Document:
    if not response.is_success:
        raise IssuerUnavailable(f"{response.url} answered {response.status_code}")
    try:
        return form.model_validate_json(response.content)
    except ValidationError:
        fields = " and ".join(form.model_fields)
        raise IssuerUnavailable(f"{response.url} is not JSON with {fields}") from None
