import os
import shutil

import pytest

from pathrule.clients.hook_command import NOT_ON_PATH
from tests.live.clients import CHECKOUT
from tests.support.cli import pathrule


@pytest.fixture
def plugin(tmp_path):
    """The checkout's plugin files, copied so that the client has no way to write into the checkout."""
    for folder in (".claude-plugin", "hooks", "pathrule/server/skills"):
        shutil.copytree(CHECKOUT / folder, tmp_path / "my plugin" / folder)
    return tmp_path / "my plugin"


def assert_in_force_once(claude, **options):
    model = claude.session(claude.read("billing/pay.py"), claude.write("gen/new.ts"), **options)
    assert [model.counts(text)[-1] for text in ("ZQROOT", "ZQCENTS", "breaks rule gen")] == [1, 1, 1]
    assert not (claude.repo.root / "gen/new.ts").exists()


@pytest.mark.parametrize("manifest", ["plugin.json", "marketplace.json"])
def test_the_plugin_passes_the_clients_validation(claude, plugin, manifest):
    claude.run("plugin", "validate", plugin / ".claude-plugin" / manifest)
    assert "Validation passed" in claude.output


@pytest.mark.with_server
def test_the_plugin_alone_is_enough(claude, repo, plugin):
    pathrule(repo.root, "uninstall")
    claude.run("plugin", "marketplace", "add", plugin)
    claude.run("plugin", "install", "pathrule@pathrule")
    assert_in_force_once(claude)
    assert "plugin:pathrule:pathrule" in claude.output and '"pathrule:enforce"' in claude.output


@pytest.mark.parametrize("folder", [pytest.param("", marks=pytest.mark.with_server), "billing"])
def test_with_plugin_and_settings_nothing_arrives_twice(claude, plugin, folder):
    assert_in_force_once(claude, folder=folder, flags=["--plugin-dir", plugin])


def test_the_plugin_answers_in_a_subfolder_where_the_committed_settings_do_not_load(claude, repo, plugin):
    (repo.root / ".claude/settings.local.json").unlink()
    assert_in_force_once(claude, folder="billing", flags=["--plugin-dir", plugin])


@pytest.mark.with_server
def test_user_level_set_up_works_with_and_without_the_projects(claude, repo):
    pathrule(repo.root, "init", "--client", "claude", "--user")
    assert_in_force_once(claude)
    pathrule(repo.root, "uninstall")
    assert_in_force_once(claude)
    assert '"name":"pathrule"' in claude.output


@pytest.mark.with_server
def test_without_pathrule_on_path_calls_go_through_and_the_user_is_told(claude, repo):
    claude.env["PATH"] = os.defpath
    model = claude.session(claude.write("gen/new.ts"))
    assert repo.read("gen/new.ts") == "new\n"
    assert NOT_ON_PATH in claude.output
    assert model.first_seen("pathrule-hook") is None


@pytest.mark.with_server
def test_after_uninstall_the_client_hears_nothing(claude, repo):
    pathrule(repo.root, "uninstall")
    assert claude.session(claude.write("gen/new.ts")).first_seen("ZQROOT") is None
    assert repo.read("gen/new.ts") == "new\n"
