"""Checks the access tokens of an OAuth issuer, and tells clients where to get one."""

from __future__ import annotations

import logging
from typing import Any

import jwt
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.routes import build_resource_metadata_url
from mcp.shared.auth import ProtectedResourceMetadata
from pydantic import AnyHttpUrl, ValidationError

from pathrule.base.errors import UserError
from pathrule.server.access.issuer import Issuer, Key, is_secure
from pathrule.server.access.scopes import READ, SCOPES, WRITE

# With a symmetric algorithm, whoever can read the issuer's keys could sign.
_ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA")
_CLOCK_SKEW = 60
"""Seconds by which the issuer's clock may be ahead. The SDK holds a token to its expiry all the same."""

_logger = logging.getLogger(__name__)


class OAuth:
    def __init__(self, issuer: str, audience: str) -> None:
        """`audience` is the URL by which clients reach this server. Refuses a faulty set-up."""
        if not is_secure(_url("--oauth-issuer", issuer)):
            raise UserError(
                "--oauth-issuer must begin with https://, unless it is on this machine's loopback"
            )
        resource = _url("--oauth-audience", audience)
        self.issuer = Issuer(issuer)
        self.host = str(resource.host)
        self.metadata_url = build_resource_metadata_url(resource)
        self._audience = audience
        # Clients tidy a URL before they ask for a token for it, and some add a slash.
        self._spellings = {url.rstrip("/") + end for url in (audience, str(resource)) for end in ("", "/")}

    async def metadata(self) -> ProtectedResourceMetadata:
        """What a client reads to sign in (RFC 9728)."""
        await self.issuer.discover()
        servers = [self.issuer.name]
        return ProtectedResourceMetadata.model_validate(
            {"resource": self._audience, "authorization_servers": servers, "scopes_supported": SCOPES}
        )

    async def access(self, token: str) -> AccessToken | None:
        """What a token allows, if it is valid. Raises IssuerUnavailable."""
        try:
            claims = await self._claims(token)
        except jwt.PyJWTError as error:
            _logger.warning("Refused a token: %.200s", error)
            return None
        return AccessToken(
            token=token,
            client_id=str(claims.get("client_id", "")),
            scopes=_scopes(claims),
            expires_at=int(claims["exp"]),
            claims=claims,
        )

    async def _claims(self, token: str) -> dict[str, Any]:
        try:
            header = jwt.get_unverified_header(token)
        except jwt.PyJWTError:
            raise jwt.InvalidTokenError("it is neither a static token nor a signed JWT") from None
        if (algorithm := header.get("alg")) not in _ALGORITHMS:
            raise jwt.InvalidTokenError(f"its algorithm {algorithm!r} is none of {', '.join(_ALGORITHMS)}")
        if not (key := await self.issuer.key(lambda key: _has_signed(key, token, header))):
            raise jwt.InvalidTokenError(f"no key of {self.issuer.name} has signed it")
        return jwt.decode(
            token,
            jwt.PyJWK(key, algorithm),
            [algorithm],
            {"require": ["exp"]},
            issuer=self.issuer.name,
            audience=self._spellings,
            leeway=_CLOCK_SKEW,
        )


def _has_signed(key: Key, token: str, header: dict[str, Any]) -> bool:
    """Whether a token has this key's signature. A token need not name its key, nor a key its algorithm."""
    algorithm = header["alg"]
    if header.get("kid") not in (None, key.get("kid")):
        return False
    if key.get("use", "sig") != "sig" or key.get("alg", algorithm) != algorithm:
        return False
    try:
        jwt.PyJWS().decode(token, jwt.PyJWK(key, algorithm), [algorithm])
    except jwt.PyJWTError:
        return False
    return True


def _scopes(claims: dict[str, Any]) -> list[str]:
    """Those of our scopes that a token has. Writing includes reading, since a write's answer shows records.

    Issuers send them as `scope` or `scp`, in a list or with spaces between them.
    """
    granted: list[object] = []
    for given in (claims.get("scope"), claims.get("scp")):
        granted += given if isinstance(given, list) else str(given).split()
    return SCOPES if WRITE in granted else [READ] if READ in granted else []


def _url(flag: str, typed: str) -> AnyHttpUrl:
    try:
        url = AnyHttpUrl(typed)
    except ValidationError:
        url = None
    if url is None or "://" not in typed or any(mark in typed for mark in "?#@ "):
        raise UserError(
            f"{flag} takes a URL such as https://example.com/path, with no user, query or fragment"
        )
    return url
