import pytest

from pathrule.records.config import Config, read_config


def read(repo, content):
    repo.write({".pathrule/config.toml": content})
    return read_config(str(repo.root))


def test_without_a_file_the_defaults_hold(repo):
    assert read_config(str(repo.root)) == (Config(), [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_setting_is_read_however_it_was_saved(repo, encoding):
    text = 'Workspace_ID = "A1"\r\nhold = "All"\r\nclients = ["claude"]\r\nlater = 1\r\n'
    text += "[Budgets]\r\ntool = 900\r\n"
    assert read(repo, text.encode(encoding)) == (Config(1, "a1", "all", ("claude",), tool_budget=900), [])


@pytest.mark.parametrize(
    "lines",
    [
        '\nworkspace_id = "../x"',
        '\nhold = "some"',
        "\nclients = 3",
        "[budgets]\ntool = 20000",
        "\nbudgets = 1",
        '[budgets]\nhold = "off"',
        "\ntool = 900",
    ],
)
def test_a_bad_or_misplaced_value_gets_the_default_and_its_line_is_named(repo, lines):
    config, (problem,) = read(repo, lines)
    assert (config, problem.line) == (Config(), 2)


def test_one_bad_line_does_not_cost_the_workspace_id(repo):
    config, (problem,) = read(repo, 'workspace_id = "a"\nhold = off\n')
    assert (config.workspace_id, problem.line) == ("a", 2)


def test_a_newer_format_asks_for_an_upgrade(repo):
    config, (problem,) = read(repo, "format = 2")
    assert config.format == 2 and "Upgrade" in problem.remedy


def test_a_link_out_of_the_repository_is_not_followed(repo, tmp_path):
    (tmp_path / "other.toml").write_bytes(b'hold = "off"')
    (repo.root / ".pathrule").mkdir()
    (repo.root / ".pathrule/config.toml").symlink_to(tmp_path / "other.toml")
    config, (problem,) = read_config(str(repo.root))
    assert config == Config() and "link" in problem.message
