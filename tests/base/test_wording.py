import pytest

from pathrule.base.wording import size


@pytest.mark.parametrize(("text", "units"), [("", 0), ("ab", 2), ("é日", 2), ("a😀", 3), ("\ud83d é", 3)])
def test_size_counts_utf_16_units(text, units):
    assert size(text) == units
