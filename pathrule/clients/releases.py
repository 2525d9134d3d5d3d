"""Knows the hooks that earlier releases registered, which keep working."""

import json
from hashlib import sha256

_DIGESTS = {
    "0.1.0": (
        *("9c802b0356eb9abf", "f239f7e83e655a87", "459046bafddfacb6", "2b5c40834ef7e922"),
        *("4754a85739e5efe9", "115a4fe525711d9d", "eb49011d2a73c91f", "551b16932ec49f0b"),
    ),
}
"""For each release, one digest for each client's hook file. Add a release when its lines change."""


def was_released(hooks: object) -> bool:
    """Whether an earlier release wrote exactly these: our items by their event, or a plugin's text."""
    digest = sha256(json.dumps(hooks, sort_keys=True).encode()).hexdigest()[:16]
    return any(digest in digests for digests in _DIGESTS.values())
