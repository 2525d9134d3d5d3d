import pytest

from tests.clients.players import CONTRACTS, Player


@pytest.fixture
def play_as(repo, monkeypatch):
    """`play_as(NAME)` begins a session of that client, in the repository's root or in `folder`."""
    return lambda name, folder="": Player(CONTRACTS[name], repo, monkeypatch, folder)
