import pytest

from pathrule.base.errors import UserError
from pathrule.records.names import Ids


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Don't edit `gen/`: ever!", "dont-edit-gen-ever"),
        ("Café crème", "cafe-creme"),
        ("Новый сбой", "новый-сбой"),
        ("हिन्दी नियम", "हिन्दी-नियम"),
        ("設定ガイド", "設定ガイド"),
        ("../..", "rule"),
        ("⚠️", "rule"),
        ("CON", "con-2"),
        ("Taken", "taken-3"),
        ("word " * 40, "-".join(["word"] * 11)),
        ("語" * 200, "語" * 40),
    ],
)
def test_an_id_is_readable_free_and_safe(title, expected):
    assert Ids(["TAKEN", "taken-2"]).for_title(title, "rule") == expected


@pytest.mark.parametrize("record_id", ["../a", "a\\b", ".hidden", "nul", "a:b", "a.", "x" * 300, "taken"])
def test_an_unsafe_or_taken_id_is_refused(record_id):
    with pytest.raises(UserError):
        Ids(["Taken"]).claim(record_id)
