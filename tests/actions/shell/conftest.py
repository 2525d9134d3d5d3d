import pytest

from tests.support.scans import furnish


@pytest.fixture
def root(tmp_path):
    return furnish(tmp_path.resolve() / "my project")
