import random
from contextlib import closing

import pytest

from pathrule.search.semantic.vectors import Vectors


def test_the_shortlist_holds_the_nearest_of_many(tmp_path):
    rng = random.Random(1)
    known = {f"v{n}": [rng.gauss() for _ in range(128)] for n in range(1000)}
    query = [3 * (value + rng.gauss()) for value in known["v777"]]
    with closing(Vectors(str(tmp_path / "v"))) as vectors:
        vectors.add(known)
        near = vectors.similarities(query, [*known, "unknown"])
    assert max(near, key=near.get) == "v777"
    assert near["v777"] == pytest.approx(0.7, abs=0.1)


def test_only_kept_versions_outlive_a_clearing(tmp_path):
    with closing(Vectors(str(tmp_path / "v"))) as vectors:
        vectors.add({"old": [1.0], "new": [1.0]})
        vectors.keep_only({"new"})
    with closing(Vectors(str(tmp_path / "v"))) as vectors:
        assert vectors.similarities([2.0], ["old", "new"]) == {"new": 1.0}
