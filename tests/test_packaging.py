"""One wheel, built from the checkout and installed by pip far from it, under a path with a space."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from pathrule import __version__

CHECKOUT = Path(__file__).parents[1]

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it runs the hooks and the completion in bash")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The environment. It borrows the dependencies of this one, so nothing is downloaded."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=CHECKOUT, check=True
    )
    prefix = folder / "my tools"
    venv.create(prefix, symlinks=True)
    install(prefix)
    (site_packages(prefix) / "dependencies.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    return prefix


def install(prefix):
    pip = [sys.executable, "-m", "pip", "--python", prefix / "bin/python", "--disable-pip-version-check"]
    options = ["--no-index", "--no-deps", "--no-compile", "--force-reinstall"]
    subprocess.run([*pip, "install", *options, *prefix.parent.glob("*.whl")], check=True)


def site_packages(prefix):
    return next(prefix.glob("lib/python*/site-packages"))


def files_in(folder):
    return {
        file.relative_to(folder)
        for file in folder.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }


def write_is_denied(repo, path):
    """By the very command line that `init` registered."""
    [group] = json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    call = {"tool_name": "Write", "tool_input": {"file_path": path}, "cwd": str(repo.root)}
    payload = json.dumps({"hook_event_name": "PreToolUse", "session_id": "s", **call})
    return "breaks rule" in repo.run("sh", "-c", group["hooks"][0]["command"], stdin=payload)


def check_files(repo, prefix):
    package = site_packages(prefix) / "pathrule"
    assert files_in(package) == files_in(CHECKOUT / "pathrule")
    where = repo.run("python", "-c", "import pathrule; print(pathrule.__file__)")
    assert Path(where.strip()).parent == package
    plugin = prefix / "share/pathrule"
    manifests = {".claude-plugin/plugin.json", ".claude-plugin/marketplace.json", "hooks/hooks.json"}
    assert files_in(plugin) == set(map(Path, [*manifests, "pathrule/server/skills/enforce/SKILL.md"]))
    assert json.loads((plugin / ".claude-plugin/plugin.json").read_bytes())["version"] == __version__


def check_completion(repo):
    script = repo.run("env", "_PATHRULE_COMPLETE=source_bash", "pathrule")
    tab = 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pathrule_completion pathrule; echo "${COMPREPLY[@]}"'
    for typed, offered in [("uni", "uninstall"), ("add --prot", "--protect"), ("pack up", "update")]:
        assert repo.run("bash", "-c", f"{script}\n{tab}", "-", "pathrule", *typed.split()).split() == [
            offered
        ]


def test_the_installed_wheel_is_whole_and_works(repo, prefix):
    """One test, since each of several parallel workers would build a wheel of its own."""
    repo.env["PATH"] = os.pathsep.join([str(prefix / "bin"), os.defpath])
    check_files(repo, prefix)
    assert repo.run("pathrule", "--version") == f"pathrule {__version__}\n"
    assert "DENIED" in repo.run("pathrule", "demo")

    repo.run("pathrule", "init", "--client", "claude")
    assert repo.run("pathrule-hook", "claude", stdin="{}") == ""
    assert repo.call("pathrule", "init", "--client", "claude").stderr == ""
    repo.run("pathrule", "pack", "add", "lock-files", "--yes")
    assert write_is_denied(repo, "uv.lock") and not write_is_denied(repo, "a.py")

    # An upgrade replaces every file, the mended launcher too. The settings and the cache stay.
    install(prefix)
    assert write_is_denied(repo, "uv.lock")
    check_completion(repo)
