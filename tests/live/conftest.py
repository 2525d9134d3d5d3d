import os
import shutil

import pytest

from tests.live import clients, sandbox


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under .ci/run, which installs every client, a live test that did not run has failed.

    PowerShell is not among what it installs.
    """
    report = yield
    if report.skipped and os.environ.get("LIVE_REQUIRED") and "PowerShell" not in report.longrepr[-1]:
        report.outcome, report.longrepr = "failed", f"LIVE_REQUIRED is set. {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def namespace():
    if obstacle := sandbox.obstacle():
        pytest.skip(obstacle)


@pytest.fixture
def live_client():
    """`live_client(COMMAND)` is that client's program. The test is skipped if it is not installed."""

    def find(command):
        return clients.find(command) or pytest.skip(
            f"the pinned `{command}` is not installed: run `python tests/live/clients.py {command}`"
        )

    return find


@pytest.fixture
def has_server(request):
    """Whether the client starts our MCP server, which takes as long as the client does."""
    return bool(request.node.get_closest_marker("with_server"))


@pytest.fixture
def client_env(repo, home, tmp_path, tmp_path_factory):
    """All that a client gets of an environment: scratch folders, and a PATH with pathrule and node."""
    node = shutil.which("node")
    path = [repo.env["PATH"], *([os.path.dirname(node)] if node else [])]
    (tmp_path / "tmp").mkdir()
    folders = {"HOME": str(home), "TMPDIR": str(tmp_path / "tmp")}
    # Copilot unpacks its own code there, which takes seconds, so the tests share the folder.
    folders["COPILOT_PKG_CACHE_HOME"] = str(tmp_path_factory.getbasetemp() / "copilot")
    return {**repo.env, "PATH": os.pathsep.join(path), **folders}
