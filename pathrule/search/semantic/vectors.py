"""Keeps one source's vectors by record version, and finds those nearest to a query's.

The signs of a vector, as the bits of one integer, choose a shortlist; only that is compared exactly.
So 10,000 records take milliseconds without numpy, which an endpoint's users need not install.
"""

from __future__ import annotations

import heapq
import math
import sqlite3
from array import array
from collections.abc import Iterable, Mapping, Sequence
from operator import mul

_SHORTLIST = 150


class Vectors:
    def __init__(self, file: str) -> None:
        self._db = sqlite3.connect(file, timeout=5)
        try:
            self._db.execute("CREATE TABLE IF NOT EXISTS signs (version TEXT UNIQUE, bits BLOB)")
            self._db.execute("CREATE TABLE IF NOT EXISTS vectors (version TEXT UNIQUE, floats BLOB)")
            self._signs: dict[str, bytes] = dict(self._db.execute("SELECT version, bits FROM signs"))
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def __len__(self) -> int:
        return len(self._signs)

    def __contains__(self, version: str) -> bool:
        return version in self._signs

    def add(self, vectors: Mapping[str, Sequence[float]]) -> None:
        with self._db:
            for version, vector in vectors.items():
                self._signs[version] = _signs(vector)
                self._db.execute("REPLACE INTO signs VALUES (?, ?)", (version, self._signs[version]))
                self._db.execute("REPLACE INTO vectors VALUES (?, ?)", (version, _unit(vector).tobytes()))

    def keep_only(self, versions: set[str]) -> None:
        with self._db:
            for version in self._signs.keys() - versions:
                del self._signs[version]
                self._db.execute("DELETE FROM signs WHERE version = ?", (version,))
                self._db.execute("DELETE FROM vectors WHERE version = ?", (version,))

    def similarities(self, query: Sequence[float], versions: Iterable[str]) -> dict[str, float]:
        """The cosines of the versions nearest to the query."""
        unit, signs = _unit(query), int.from_bytes(_signs(query))
        shortlist = heapq.nsmallest(
            _SHORTLIST,
            filter(self.__contains__, versions),
            key=lambda version: (signs ^ int.from_bytes(self._signs[version])).bit_count(),
        )
        marks = ",".join("?" * len(shortlist))
        rows = self._db.execute(f"SELECT version, floats FROM vectors WHERE version IN ({marks})", shortlist)
        return {version: sum(map(mul, unit, array("f", floats))) for version, floats in rows}


def _unit(vector: Sequence[float]) -> array[float]:
    length = math.hypot(*vector) or 1.0
    return array("f", [value / length for value in vector])


def _signs(vector: Sequence[float]) -> bytes:
    bits = "".join(["1" if value > 0 else "0" for value in vector])
    return int(f"0{bits}", 2).to_bytes(len(bits) // 8 + 1)
