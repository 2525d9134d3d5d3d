import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathrule.records.model import Record
from pathrule.search import postings
from tests.support.ranking import index_of
from tests.support.records import seeded

TEXT = st.lists(st.sampled_from(["db", "database", "retry", "createError", "金额", "the"]), max_size=5).map(
    " ".join
)
RECORDS = st.builds(
    Record,
    id=st.just("id"),
    type=st.sampled_from(["memory", "rule"]),
    title=TEXT,
    body=TEXT,
    tags=st.tuples(TEXT),
    status=st.sampled_from(["stable", "draft"]),
)


def built(*changes):
    db = sqlite3.connect(":memory:")
    postings.create(db)
    for added, removed in changes:
        postings.update(db, added, removed)
    return [sorted(db.execute(f"SELECT * FROM {table}")) for table in ("postings", "record_terms")]


@pytest.mark.slow
@seeded
@given(st.dictionaries(st.integers(0, 2**31), RECORDS, max_size=8), st.data())
def test_any_order_of_changes_equals_one_build(records, data):
    numbered = list(records.items())
    cut = data.draw(st.integers(0, len(numbered)))
    gone = [number for number, _ in numbered[:cut] if data.draw(st.booleans())]
    left = sorted(item for item in numbered if item[0] not in gone)
    assert built((numbered[:cut], []), (numbered[cut:], gone)) == built((left, []))


def test_removing_everything_leaves_nothing():
    assert built(([(7, Record("id", "rule", "Retries", "Back off."))], []), ([], [7, 8])) == [[], []]


def test_facets():
    db = index_of(
        [
            Record("a", "rule", "A", "", tags=("Data Model",)),
            Record("b", "memory", "rule", "data model", status="draft"),
        ]
    )
    assert postings.records_with(db, "type", ["rule"]) == {0}
    assert postings.records_with(db, "tag", ["data model", "none"]) == {0}
    assert postings.records_with(db, "status", ["stable", "draft"]) == {0, 1}
