import gc
import time
import warnings
from pathlib import Path

import pytest

from pathrule.base.stamps import TICK_NS
from pathrule.index.refresh import build_in_memory, fresh_cache
from tests.support.cli import pathrule
from tests.support.review import findings


@pytest.fixture
def altered(repo):
    """A cache in which a strict rule's pattern has other letters."""
    repo.record("rule", "old", enforcement="strict", checks=[{"forbid_text": "legacy_call"}])
    root = str(repo.root)
    time.sleep(3 * TICK_NS / 1e9)  # A newer file would be read again anyway.
    file = Path(fresh_cache(root).file)
    file.write_bytes(file.read_bytes().replace(b"legacy_call", b"legacy_cell"))
    assert not fresh_cache(root).is_intact()


@pytest.mark.usefixtures("altered")
@pytest.mark.parametrize("moment", ["session start", "check", "update"])
def test_a_cache_with_altered_letters_is_built_anew(repo, claude, moment):
    if moment == "session start":
        claude.start()
    elif moment == "check":
        pathrule(repo.root, "check")
    else:
        repo.record("memory", "fact")
    assert claude.write("a.py", "legacy_call()\n").decision == "deny"


@pytest.mark.parametrize("build", [fresh_cache, build_in_memory])
def test_a_dropped_cache_leaves_no_connection_open(repo, build):
    repo.record("memory", "fact")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        cycle = [build(str(repo.root))]
        cycle.append(cycle)
        del cycle
        gc.collect()
    assert not caught


def shown(repo, record_id):
    return pathrule(repo.root, "show", record_id, "--json").json


@pytest.mark.parametrize(
    "link",
    ["Money: in Cents", "money: in  cents|see", "Money: in Cents#Why", "cents", "Cents.md", "cents#why"],
)
def test_a_link_finds_its_record_by_title_or_id(repo, link):
    repo.record("memory", "cents", "Integers.", title="Money: in Cents")
    repo.record("memory", "an-old-one", "Floats.", title="Money: in Cents", status="deprecated")
    repo.record("memory", "cart", f"See [[{link}]].")
    assert shown(repo, "cart")["links"] == [
        {"relation": "mentions", "id": "cents", "title": "Money: in Cents"}
    ]
    assert [each["id"] for each in shown(repo, "cents")["linked_from"]] == ["cart"]
    assert shown(repo, "an-old-one")["linked_from"] == []
    assert not findings(repo, "broken-link")


def test_a_link_by_title_breaks_when_the_title_changes(repo):
    repo.record("memory", "cents", title="Money is cents")
    repo.record("memory", "cart", "See [[Money is cents]].")
    assert not findings(repo, "broken-link")
    repo.record("memory", "cents", title="Prices")
    assert len(findings(repo, "broken-link")) == 1


def test_an_id_comes_before_a_title_and_no_title_is_superseded(repo):
    repo.record("memory", "cents", title="Money")
    repo.record("memory", "prices", title="cents")
    repo.record("memory", "cart", "See [[cents]].", supersedes=["Money"])
    assert [(each["relation"], each["id"]) for each in shown(repo, "cents")["linked_from"]] == [
        ("mentions", "cart")
    ]
    assert shown(repo, "prices")["linked_from"] == []
