"""What a source of embeddings must do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol


class EmbeddingSource(Protocol):
    name: str
    """Vectors are comparable only while this stays the same."""

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """One vector for each text, in order. Raises `Unavailable`."""
