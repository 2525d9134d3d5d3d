import pytest

from pathrule.workspace import Workspace
from tests.support.repo import PROTECT


@pytest.fixture
def workspace(repo):
    repo.record("memory", "cents", "Amounts are whole cents.", paths=["billing"])
    repo.record("rule", "gen", "Run the generator.", paths=["gen"], **PROTECT)
    return Workspace.find(repo.root)
