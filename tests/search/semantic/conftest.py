import os

import pytest

from pathrule.models.settings import config_file
from pathrule.workspace import Workspace

MODELS = os.environ.get("HF_HUB_CACHE") or os.path.join(
    os.environ.get("HF_HOME") or os.path.expanduser("~/.cache/huggingface"), "hub"
)


@pytest.fixture
def configure(monkeypatch):
    """Writes the user's own config. Downloaded models stay in their usual folder, between runs too."""
    monkeypatch.setenv("HF_HUB_CACHE", MODELS)

    def write(text):
        config_file().parent.mkdir(parents=True, exist_ok=True)
        config_file().write_text(f"[semantic]\n{text}\n", "utf-8")

    return write


@pytest.fixture
def workspace(repo):
    repo.record("memory", "money", "Amounts are stored as integer cents, never as floats.")
    repo.record("memory", "a11y", "Icon buttons need an accessible name for screen readers.")
    repo.record("rule", "backoff", "Retry failed webhooks with exponential backoff.", paths=["src"])
    return Workspace.find(repo.root)
