import pytest

from tests.support.records import CONFIG


@pytest.fixture
def repo(repo):
    """A repository in which pathrule is set up, with nothing committed."""
    repo.write(CONFIG)
    return repo
