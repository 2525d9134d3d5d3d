import pytest

from tests.support.claude import Claude
from tests.support.cli import pathrule

FILLER = "Some more words about that. " * 35
TEXT = "".join(f"## {name} topic\n\nZQ{name} {FILLER}\n\n" for name in ("Zulu", "Mike", "Alpha"))


@pytest.fixture(autouse=True)
def imported(repo):
    """Beside a CLAUDE.md, Claude Code loads no AGENTS.md."""
    repo.write({".pathrule/config.toml": "format = 1\n", "CLAUDE.md": "Be brief.\n"})
    repo.write({"api/AGENTS.md": TEXT, "api/a.py": ""})
    pathrule(repo.root, "import")


def arrived(repo):
    words = Claude(repo).read("api/a.py").text.split()
    return [word[2:] for word in words if word.startswith("ZQ")]


def test_sections_keep_their_order_also_once_the_file_is_moved(repo):
    assert arrived(repo) == ["Zulu", "Mike", "Alpha"]
    repo.commit()
    pathrule(repo.root, "import", "--move")
    assert not (repo.root / "api/AGENTS.md").exists() and arrived(repo) == ["Zulu", "Mike", "Alpha"]


@pytest.mark.parametrize(
    ("edited", "meanwhile", "afterwards"),
    [
        (TEXT.replace("ZQMike", "ZQNew"), ["Zulu", "Alpha"], ["Zulu", "New", "Alpha"]),
        (TEXT.replace("ZQMike", "Not ZQMike"), ["Zulu", "Alpha"], ["Zulu", "Mike", "Alpha"]),
        (TEXT.partition("## Alpha")[0], ["Zulu", "Mike"], ["Zulu", "Mike"]),
        (f"{TEXT}## More\n\nZQNew\n", ["Zulu", "Mike", "Alpha"], ["Zulu", "Mike", "Alpha", "New"]),
    ],
    ids=["changed", "prefixed", "dropped", "added"],
)
def test_an_edit_is_told_and_one_import_settles_it(repo, claude, edited, meanwhile, afterwards):
    repo.write({"api/AGENTS.md": edited})
    start = claude.start()
    assert all(
        "api/AGENTS.md" in text and "pathrule import" in text for text in (start.notice, start.context)
    )
    assert arrived(repo) == meanwhile
    assert not claude.bash("pathrule import").decision
    assert arrived(repo) == afterwards and "import" not in Claude(repo).start().notice


def test_the_file_is_named_where_its_outdated_record_would_have_come(repo, claude):
    repo.write({"api/AGENTS.md": TEXT.replace("ZQMike", "ZQNew")})
    claude.start()
    assert "go by the file itself: api/AGENTS.md" in claude.read("api/a.py").context
    assert not claude.read("api/a.py").text


@pytest.mark.parametrize(
    "saved",
    ["\ufeff" + TEXT.replace("\n", " \r\n"), f"<!-- a remark -->\n\n{TEXT}", TEXT.encode("utf-16"), ""],
)
def test_another_way_to_save_the_file_or_an_empty_one_outdates_nothing(repo, claude, saved):
    repo.write({"api/AGENTS.md": saved})
    assert "import" not in claude.start().notice and sorted(arrived(repo)) == ["Alpha", "Mike", "Zulu"]


def test_a_record_that_a_person_edited_or_put_back_stays_in_force(repo, claude):
    pathrule(repo.root, "edit", "api-zulu-topic", "--body", "ZQMine")
    assert "import" not in claude.start().notice and "Mine" in arrived(repo)
    repo.write({"api/AGENTS.md": TEXT.partition("## Alpha")[0] + "## Else\n\n" + "Unlike. " * 99})
    pathrule(repo.root, "import")
    pathrule(repo.root, "edit", "api-alpha-topic", "--status", "stable")
    assert "Alpha" in arrived(repo) and "import" not in Claude(repo).start().notice
