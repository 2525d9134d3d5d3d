"""Keeps credentials out of records, which get committed and are sent to models."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from pathrule.base.errors import FieldError
from pathrule.records.model import Record
from pathrule.records.render import header_values
from pathrule.records.store import Write
from pathrule.records.supporting import read_supporting_file, supporting_files

# Between the lines of a key, also where it is quoted, commented out or within a string.
_GAP = r"""(?>(?:[\s>#"',]|\\[rn]){0,80})"""
_KEY_OPENING = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
_KEY_HEADERS = rf"(?:{_GAP}[\w-]{{1,40}}: [^\n\\]{{0,200}}+){{0,10}}"
# A provider's shape is enough: a sample cannot be told from the real thing.
_TOKENS = {
    "a private key": rf"{_KEY_OPENING}{_KEY_HEADERS}{_GAP}([A-Za-z0-9+/]{{16,}}(?:\s+[\w+/]{{40,}})?)",
    "an AWS access key": r"\b(?:AKIA|ASIA)([A-Z0-9]{16})\b",
    "a GitHub token": r"\b(?:gh[pousr]_|github_pat_)(\w{30,})",
    "a GitLab token": r"\bglpat-([\w-]{20,})",
    "a Slack token": r"\bxox[abeprs]-([0-9]{6,}-[\w-]{10,})",
    "a Slack webhook": r"hooks\.slack\.com/services/\w{1,20}/\w{1,20}/(\w{20,})",
    "a Stripe key": r"\b(?:[sr]k_live|whsec)_([A-Za-z0-9]{16,})",
    "a Google API key": r"\bAIza([\w-]{35})",
    "a package registry token": r"\b(?:npm_|hf_|pypi-AgE)((?=[a-z_-]{0,30}[A-Z0-9])[\w-]{34,})",
    "an API key": r"(?<![\w-])sk-((?=[\w-]{0,80}[A-Za-z0-9]{20})[\w-]{32,})",
    "a signed web token": r"(?<![\w-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.([\w-]{20,})",
}
# These are told by their surroundings alone, so the value itself must look made by chance.
_VALUES = {
    "a bearer token": r"\b(?:Bearer|Basic) ([\w.~+/=-]{20,})",
    "a password or key": r"(?i)(?:passw(?:or)?d|secret|(?<!publickey)token|"
    r"(?:api|access|secret|private)[_ -]?key)"
    r"""["'`]? {0,3}(?:[:=]|is\b) {0,3}["'`]?([\w+/=!@#%^&*~-]{10,}+)(?![(\[]|\.\w)""",
}
_URL_PASSWORD = re.compile(
    r"://([^\s:/@]{0,100}):(?!\d+[?#;,])([^\s/@]{1,200})@(?!localhost\b|127\.0\.0\.1|sha256:)"
)
_PLACEHOLDER = re.compile(
    r"(?i)example|sample|dummy|fake|your|change_?me|placeholder|redacted|^[$%\[]|[<{]|\bx{3}|\*{3}|(.)\1{5}"
)
_NAMES_A_PASSWORD = re.compile(
    r"(?i:(?:my|db|[a-z_-]*[_-])?(?:pass(?:w(?:or)?d)?|pwd?|secret|token|key))|[A-Z_]+|\W+|.{1,2}"
)
_PHRASE = re.compile(r"(?:(?:[a-z]{1,12}|[A-Z]{1,12})[_-])+[A-Za-z]{1,12}")
_PLAIN_WORDS = re.compile(
    r"[A-Za-z]*[0-9]*[_/-]?(?>(?:[A-Za-z]*+[0-9]*+[_/-])+)[A-Za-z]*+[0-9]*+|[A-Za-z]++[0-9]{0,2}"
)

STAND_IN = "<REDACTED>"

_GAP = r"""(?>(?:[\s>#"',]|\\[nr])+)"""
# A secret may go on past the part that gave it away: to the end of its word, and a private key for lines.
_REST = rf"""[^\s"'`@\\]*(?:{_GAP}[\w+/=]{{40,}})*(?:{_GAP}[\w+/=]+(?={_GAP}-----END))?"""


def credentials_in(text: str) -> Iterator[tuple[str, str]]:
    """Yield the kind and the secret part of each credential in the text."""
    for kind, pattern in _TOKENS.items():
        yield from ((kind, secret) for secret in re.findall(pattern, text) if not _is_phrase(secret))
    for user, password in _URL_PASSWORD.findall(text):
        if not (password == user or _NAMES_A_PASSWORD.fullmatch(password) or _PLACEHOLDER.search(password)):
            yield "a password in a URL", f":{password}@"
    for kind, pattern in _VALUES.items():
        for secret in re.findall(pattern, text):
            if _looks_random(secret[:200]) and not _PLACEHOLDER.search(secret):
                yield kind, secret


def replace_secret(text: str, secret: str) -> tuple[str, int]:
    """The text with a stand-in for a secret that `credentials_in` found, and how often it stood there."""
    if secret.startswith(":") and secret.endswith("@"):  # A URL's password comes with its delimiters.
        return re.subn(re.escape(secret), f":{STAND_IN}@", text)
    return re.subn(re.escape(secret) + _REST, STAND_IN, text)


def redacted(text: str) -> str:
    """The text with a stand-in for each credential."""
    for secret in dict.fromkeys(secret for _, secret in credentials_in(text)):
        text = replace_secret(text, secret)[0]
    return text


def _is_phrase(value: str) -> bool:
    """Whether the value is a placeholder in words, such as `put-your-own-token-here`."""
    return bool(_PLACEHOLDER.search(value) and _PHRASE.fullmatch(value))


def _looks_random(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value)) and not _PLAIN_WORDS.fullmatch(value)


def refuse_credentials(write: Write) -> None:
    """Raise UserError if a write adds a credential.

    One that the record had already does not block other edits, until the record changes layer.
    """
    old, new = write.old, write.record
    files = {name: data for name, data in write.files.items() if data}
    earlier = "\n".join(_texts(old).values()) if old and old.layer == new.layer else ""
    if old and old.layer != new.layer:
        files = {name: read_supporting_file(old, name) for name in supporting_files(old)} | files
    texts = _texts(new) | {f"file {name}": data.decode("utf-8", "replace") for name, data in files.items()}
    for place, text in texts.items():
        for kind, secret in credentials_in(text):
            if secret not in earlier:
                line = text.count("\n", 0, text.index(secret)) + 1
                raise FieldError(
                    place,
                    f"line {line} of the {place} holds what looks like {kind}, and records get committed "
                    "and sent to models; say where it is kept, or use a placeholder such as <TOKEN>",
                )


def _texts(record: Record) -> dict[str, str]:
    """Return a record's texts by field, without the examples, which may show what a rule forbids."""
    values = {"body": record.body, **header_values(record), "examples": ""}
    return {key: each if isinstance(each, str) else json.dumps(each) for key, each in values.items()}
