"""Each kind of finding that needs no history: what raises it, what must not, and its fix."""

from datetime import UTC, datetime, timedelta

import pytest

from pathrule.activity.notes import log_activity
from pathrule.base.errors import UserError
from pathrule.operations.reading import show_record
from pathrule.review import review
from pathrule.review.often_denied import OFTEN
from tests.support.cli import pathrule
from tests.support.importing import long_text
from tests.support.records import AGENT, add, change, workspace_of
from tests.support.repo import PROTECT
from tests.support.review import act, findings, only

RETRIES = "Payments are retried three times, with a pause that doubles after each try."
REWORDED = "Payments are retried three times, with a pause that doubles after every try."


def shown(repo, record_id):
    return show_record(workspace_of(repo), record_id)


def test_a_broken_link_is_taken_out_of_header_and_body(repo):
    repo.record("memory", "here", "Elsewhere.")
    repo.record(
        "memory", "note", "See [[Gone|the policy]] and [[here]].", links={"depends_on": ["gone", "here"]}
    )
    assert (only(repo).kind, only(repo).evidence) == (
        "broken-link",
        "It links to gone, which does not exist.",
    )
    act(repo, "apply")
    assert shown(repo, "note").body == "See the policy and [[here]]."
    assert {link.id for link in shown(repo, "note").links} == {"here"}


def test_a_link_to_a_personal_record_is_broken_for_teammates(repo):
    add(workspace_of(repo), "Mine", layer="personal")
    repo.record("memory", "note", "See [[mine]].")
    assert "teammates" in only(repo).evidence


@pytest.mark.parametrize(
    "body",
    ["```toml\n[[bin]]\n```", "Use `[[tool]]`.", "if [[ -f x ]]; then", "m = [[1, 2]]", "a[[0]]", "[[NOTE]]"],
)
def test_brackets_in_code_are_no_link(repo, body):
    repo.record("memory", "note", body, supersedes=["removed-long-ago"])
    assert not findings(repo)


def test_expiry_is_a_finding_and_age_is_none(repo):
    repo.record("memory", "old", "A.", generated={"by": "human:x", "at": "2001-01-01T00:00:00Z"})
    repo.record("memory", "fresh", "B.", stale_after="2999-01-01")
    repo.record(
        "memory", "due", "C.", stale_after="2020-01-31", generated={"by": "human:x", "at": "2020-01-01"}
    )
    assert (only(repo).kind, only(repo).records[0].id) == ("expired", "due")
    act(repo, "verify", actor=AGENT)
    assert shown(repo, "due").stale_after[:10] == str(datetime.now(UTC).date() + timedelta(days=30))
    assert shown(repo, "due").verified[0]["by"] == AGENT.name and not findings(repo)


@pytest.fixture
def imported(repo):
    workspace_of(repo)
    repo.write({"src/AGENTS.md": f"# Payments\n\n{RETRIES}\n"})
    (record,) = pathrule(repo.root, "import", "--json").json["records"]
    assert not findings(repo)
    return record["id"]


def test_a_changed_source_is_imported_again(repo, imported):
    repo.write({"src/AGENTS.md": f"# Payments\n\n{REWORDED}\n", "CLAUDE.md": "Not asked for."})
    assert only(repo).kind == "source-changed" and "src/AGENTS.md" in only(repo).evidence
    assert [write.id for write in act(repo, "apply").writes] == [imported]
    assert REWORDED in shown(repo, imported).body and not findings(repo)


def test_a_record_outlives_its_source(repo, imported):
    (repo.root / "src/AGENTS.md").unlink()
    act(repo, "apply")
    assert shown(repo, imported).status == "stable" and not findings(repo)


def test_an_edit_here_is_no_finding_until_the_source_changes_too(repo, imported):
    change(workspace_of(repo), imported, append="And logged.")
    assert not findings(repo)
    repo.write({"src/AGENTS.md": "# Payments\n\nThey are never retried.\n"})
    assert "apply" not in only(repo).actions
    act(repo, "dismiss")
    repo.write({"src/AGENTS.md": "# Payments\n\nThey are retried once.\n"})
    assert only(repo).kind == "source-changed"


def test_the_later_of_two_duplicates_stays_and_no_path_is_lost(repo):
    repo.record("memory", "first", RETRIES, paths=["pay", "jobs"], generated={"by": "x", "at": "2020-01-01"})
    repo.record("memory", "second", REWORDED, paths=["pay"], generated={"by": "x", "at": "2021-01-01"})
    assert only(repo).kind == "duplicate"
    assert act(repo, "apply").writes[0].superseded == ["first"]
    assert shown(repo, "second").paths == ["pay", "jobs"] and not findings(repo)


@pytest.mark.parametrize(
    ("first", "second"),
    [({"paths": ["b"]}, {"exclude": ["b/x"]}), ({"paths": ["."]}, {"paths": ["c"], **PROTECT})],
)
def test_duplicates_are_not_merged_where_a_path_would_be_lost(repo, first, second):
    repo.record("rule", "first", RETRIES, generated={"by": "x", "at": "2020-01-01"}, **first)
    repo.record("rule", "second", RETRIES, generated={"by": "x", "at": "2021-01-01"}, **second)
    assert only(repo).kind == "duplicate" and "apply" not in only(repo).actions


def test_nor_can_the_choice_of_the_other_duplicate_lose_a_path(repo):
    repo.record("memory", "first", RETRIES, exclude=["b"], generated={"by": "x", "at": "2020-01-01"})
    repo.record("memory", "second", RETRIES, generated={"by": "x", "at": "2021-01-01"})
    with pytest.raises(UserError, match="would not cover"):
        act(repo, "apply", keep="first")


def test_a_duplicate_is_found_in_a_crowd(repo):
    for number in range(150):
        repo.record("memory", f"n{number}", f"{RETRIES} Step {number}.", paths=[f"src/m{number}"])
    repo.record("memory", "twin", f"{REWORDED} Step 77.", paths=["src/m77"])
    assert {record.id for record in only(repo).records} == {"n77", "twin"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"paths": ["pay"]}, {"paths": ["jobs"]}),
        ({"paths": ["*.py"]}, {"paths": ["*.ts"]}),
        ({"exclude": ["pay"]}, {"paths": ["pay/eu"]}),
        ({}, {"status": "deprecated"}),
        ({"checks": [{"forbid_text": "a"}]}, {"checks": [{"forbid_text": "b"}]}),
        ({}, {"body": "Refunds are never retried, since the bank may have paid them."}),
    ],
)
def test_like_records_that_are_both_needed_are_no_finding(repo, one, other):
    repo.record("rule", "one", **{"body": RETRIES, **one})
    repo.record("rule", "other", **{"body": RETRIES, **other})
    assert not findings(repo)


def test_a_personal_duplicate_gives_way_without_a_trace_in_the_store(repo):
    add(workspace_of(repo), "Mine", body=RETRIES, layer="personal")
    file = repo.record("memory", "ours", RETRIES)
    before = file.read_bytes()
    with pytest.raises(UserError, match="cannot replace ours"):
        act(repo, "apply", keep="mine")
    act(repo, "apply")
    assert shown(repo, "mine").status == "deprecated" and file.read_bytes() == before


def checks(*listed, **fields):
    return {"checks": list(listed), **fields}


GENERATED = {"protect": ["modify"], "unless_command": "make generate"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": "Retries", "paths": ["pay"]}, {"title": "retries.", "paths": ["pay/eu"]}),
        ({"links": {"contradicts": ["other"]}, "paths": ["a"]}, {"paths": ["b"]}),
        (checks({"require_text": "^x+"}), checks({"forbid_text": "^x+"}, paths=["a"])),
        (checks({"require_text": r"Copyright \d+"}), checks({"forbid_text": "Copyright"})),
        (checks(GENERATED, paths=["gen"]), checks({"forbid_command": "make"})),
    ],
)
def test_a_conflict_is_settled_by_superseding_either(repo, one, other):
    repo.record("rule", "one", "Three times.", **one)
    repo.record("rule", "other", "Never.", **other)
    assert only(repo).kind == "conflict"
    act(repo, "apply", keep="other")
    assert (shown(repo, "one").status, shown(repo, "other").supersedes) == ("deprecated", ["one"])
    assert not findings(repo)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": "Retries", "paths": ["pay"]}, {"title": "Retries", "paths": ["jobs"]}),
        ({"links": {"contradicts": ["other"]}}, {"status": "deprecated"}),
        (checks({"require_text": "x"}, paths=["a"]), checks({"forbid_text": "x"}, exclude=["a"])),
        (checks({"require_text": "Copyright"}), checks({"forbid_text": "Copyright 1999"})),
        (checks({"require_text": "MIT|GPL"}), checks({"forbid_text": "GPL"})),
        (checks(GENERATED), checks({"forbid_command": "make generate --force"})),
        (checks(GENERATED), checks({"forbid_command": "make"}, paths=["docs"])),
    ],
)
def test_records_that_can_both_hold_are_no_conflict(repo, one, other):
    repo.record("rule", "one", "Three times.", **one)
    repo.record("rule", "other", "Never.", **other)
    assert not findings(repo)


def test_a_rule_can_conflict_with_itself(repo):
    repo.record("rule", "one", **checks({"require_text": "x"}, {"forbid_text": "x"}))
    assert only(repo).kind == "conflict" and "apply" not in only(repo).actions


def test_a_record_marked_wrong_waits_for_a_look(repo):
    repo.record("memory", "note")
    agent = workspace_of(repo, AGENT)
    log_activity(agent, helped=["note"])
    assert not findings(repo)
    log_activity(agent, wrong=["note"])
    assert (only(repo).kind, review(agent).failing) == ("marked-wrong", 0)
    act(repo, "dismiss")
    assert not findings(repo) and not (repo.root / ".pathrule/dismissed").exists()
    log_activity(agent, wrong=["note"])
    assert "2 times" in only(repo).evidence
    act(repo, "verify")
    assert not findings(repo)


def test_a_rule_that_keeps_denying_needs_a_look(repo, claude):
    workspace_of(repo)
    repo.record("rule", "generated", paths=["gen"], **PROTECT)
    for _ in range(OFTEN - 1):
        claude.plan("touch gen/a gen/b")
    assert not findings(repo)
    claude.write("gen/c")
    assert (only(repo).kind, only(repo).fails) == ("often-denied", False)
    assert f"{OFTEN} calls" in only(repo).evidence
    change(workspace_of(repo), "generated", append="Run `make generate`.")
    assert not findings(repo)


def test_approving_a_draft_deprecates_what_it_replaces_but_only_a_person_lifts_a_rule(repo):
    repo.record("rule", "hard", "No.", **PROTECT)
    repo.record("rule", "soft", "Rather not.", status="draft", supersedes=["hard"])
    assert (only(repo).kind, only(repo).fails) == ("draft", False) and "deprecates hard" in only(repo).fix
    with pytest.raises(UserError, match="only a person"):
        act(repo, "apply", actor=AGENT)
    act(repo, "apply")
    assert (shown(repo, "soft").status, shown(repo, "hard").status) == ("stable", "deprecated")
    assert not findings(repo)


def test_an_instruction_file_may_repeat_a_heading_and_use_brackets(repo):
    workspace_of(repo)
    sections = (f"## Output\n\n{' '.join(f'{word}{n}' for n in range(300))} [[Entity]]\n" for word in "abc")
    repo.write({"AGENTS.md": "\n".join(sections)})
    titles = [record["title"] for record in pathrule(repo.root, "import", "--json").json["records"]]
    assert len(titles) > len(set(titles)) and not findings(repo)


def test_a_record_that_does_not_load_is_told_of_and_breaks_no_link(repo):
    repo.record("memory", "torn", paths=["../outside"])
    repo.record("memory", "note", "See [[torn]].")
    result = review(workspace_of(repo))
    assert not result.findings and "torn.md" in result.notices[0]


def test_superseding_finishes_what_was_half_done_by_hand(repo):
    repo.record("memory", "old", RETRIES)
    repo.record("memory", "new", REWORDED, supersedes=["old"])
    act(repo, "apply", keep="new")
    assert shown(repo, "old").status == "deprecated" and not findings(repo)


def test_importing_again_tells_what_became_of_each_record(repo):
    workspace_of(repo)
    repo.write({"CLAUDE.md": long_text(Style="Tabs.")})
    pathrule(repo.root, "import")
    repo.write({"CLAUDE.md": long_text(Style="Spaces.", Money="Whole cents.")})
    assert act(repo, "apply", "source-changed").message == "Updated guide-style. Created guide-money."
