"""Keeps credentials out of records, which get committed and are sent to models."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from pathrule.errors import UserError
from pathrule.records.model import Record
from pathrule.records.render import header_values
from pathrule.records.store import Write
from pathrule.records.supporting import read_supporting_file, supporting_files

_TOKENS = {
    "a private key": r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:\s|\\n){1,20}([\w+/]{40,})",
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
    "a password in a URL": r"://[^\s:/@]{0,100}:([^\s:/@]{8,200})@(?!localhost\b|127\.0\.0\.1)",
    "a bearer token": r"\b(?:Bearer|Basic) ([\w.~+/=-]{20,})",
    "a password or key": r"(?i)(?:passw(?:or)?d|secret|token|(?:api|access|secret|private)[_ -]?key)"
    r"""["'`]? {0,3}(?:[:=]|is\b) {0,3}["'`]?([\w+/=!@#%^&*~-]{10,}+)(?![(\[]|\.\w)""",
}
_PLACEHOLDER = re.compile(
    r"(?i)example|sample|dummy|fake|your|change_?me|placeholder|redacted|[$<{]|(.)\1{5}"
)
_PLAIN_WORDS = re.compile(
    r"[A-Za-z]*[0-9]*[_/-]?(?:[A-Za-z]*+[0-9]*+[_/-])++[A-Za-z]*+[0-9]*+|[A-Za-z]++[0-9]{0,2}"
)


def credentials_in(text: str) -> Iterator[tuple[str, str]]:
    """What each one seems to be, and its secret part."""
    for kind, pattern in (_TOKENS | _VALUES).items():
        for found in re.finditer(pattern, text):
            secret = found[1]
            is_sure = kind in _TOKENS or _looks_random(secret[:200])
            if is_sure and not _PLACEHOLDER.search(secret):
                yield kind, secret


def _looks_random(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value)) and not _PLAIN_WORDS.fullmatch(value)


def refuse_credentials(write: Write) -> None:
    """One that the record had already does not block other edits, until the record changes layer."""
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
                raise UserError(
                    f"line {line} of the {place} holds what looks like {kind}, and records get committed "
                    "and sent to models; say where it is kept, or use a placeholder such as <TOKEN>"
                )


def _texts(record: Record) -> dict[str, str]:
    """A rule's examples may show the very thing that it forbids."""
    values = {"body": record.body, **header_values(record), "examples": ""}
    return {key: each if isinstance(each, str) else json.dumps(each) for key, each in values.items()}
