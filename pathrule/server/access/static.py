"""The two fixed tokens that the server takes from its environment."""

from __future__ import annotations

import hmac
import os
from dataclasses import dataclass
from typing import Self

from mcp.server.auth.provider import AccessToken

from pathrule.base.errors import UserError
from pathrule.server.access.scopes import READ, SCOPES

TOKEN, READ_TOKEN = "PATHRULE_TOKEN", "PATHRULE_READ_TOKEN"
MIN_TOKEN_CHARACTERS = 16


@dataclass(frozen=True, repr=False)
class StaticTokens:
    """Each is empty if it is not set."""

    full: str
    read_only: str

    @classmethod
    def from_environment(cls, *, required: bool) -> Self:
        tokens = {name: os.environ.get(name, "").strip() for name in (TOKEN, READ_TOKEN)}
        making = 'python -c "import secrets; print(secrets.token_urlsafe())" makes one'
        if required and not any(tokens.values()):
            raise UserError(
                f"--http needs a bearer token in {TOKEN}, a read-only one in {READ_TOKEN},"
                f" or --oauth-issuer; {making}"
            )
        for name, token in tokens.items():
            if token and not (len(token) >= MIN_TOKEN_CHARACTERS and token.isascii() and token.isprintable()):
                raise UserError(
                    f"{name} must have at least {MIN_TOKEN_CHARACTERS} characters, all ASCII; {making}"
                )
        if tokens[TOKEN] and tokens[TOKEN] == tokens[READ_TOKEN]:
            raise UserError(f"{TOKEN} and {READ_TOKEN} are the same; make them differ, or set only one")
        return cls(tokens[TOKEN], tokens[READ_TOKEN])

    def access(self, given: str) -> AccessToken | None:
        """What a token allows, if it is one of these."""
        for name, token, scopes in ((TOKEN, self.full, SCOPES), (READ_TOKEN, self.read_only, [READ])):
            if token and hmac.compare_digest(given.encode(), token.encode()):
                return AccessToken(token=given, client_id=name, scopes=scopes)
        return None
