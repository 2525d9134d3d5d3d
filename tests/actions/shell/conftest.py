import pytest

from tests.support.scans import create_files


@pytest.fixture
def root(tmp_path):
    return create_files(tmp_path.resolve() / "my project")
