import pytest

from pathrule.enforcing.directives import list_directives
from pathrule.enforcing.proving import Candidate, prove, save_drafts
from pathrule.workspace import Workspace

GOOD = {
    "title": "No TODO",
    "checks": [{"forbid_text": "TODO"}],
    "paths": ["*.py"],
    "examples": {"breaks": [{"path": "a.py", "text": "TODO"}], "keeps": [{"path": "a.py", "text": "x"}]},
}


@pytest.fixture
def workspace(repo):
    repo.write(
        {".pathrule/config.toml": "", "AGENTS.md": "# Rules\n\n- Never leave a TODO.\n- Avoid TODOs.\n"}
    )
    repo.commit()
    return Workspace.find(repo.root)


def proofs_of(workspace, header):
    return prove(workspace, [Candidate(each, header) for each in list_directives(workspace).directives])


def test_directives_with_the_same_checks_share_one_draft_that_cites_them(workspace):
    proofs = proofs_of(workspace, GOOD)
    for _ in range(2):
        saved = save_drafts(workspace, proofs)
    rule = saved[0].draft
    assert (rule.status, rule.enforcement, rule.body) == ("draft", "strict", "Never leave a TODO.")
    listed = [(each.line, each.state, each.rule) for each in list_directives(workspace).directives]
    assert listed == [(3, "draft", "no-todo"), (4, "draft", "no-todo")]
    assert len(workspace.files()) == 1


def test_a_draft_that_would_have_blocked_a_commit_is_advisory(repo, workspace):
    repo.write({"a.py": "# TODO\n"})
    repo.commit()
    proof = proofs_of(workspace, GOOD)[0]
    assert (proof.replay.commits, proof.draft.enforcement) == (1, "advisory")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"checks": [{"forbid_text": "("}]}, "forbid_text"),
        ({"checks": []}, "no check"),
        ({"checks": [{"forbid_text": "FIXME"}]}, "no check fails"),
        ({"checks": [{"forbid_text": "TODO|x"}]}, "listed under `keeps`"),
        ({"examples": {"breaks": GOOD["examples"]["breaks"]}}, "no example under `keeps`"),
        ({"supersedes": ["other"]}, "cannot have `supersedes`"),
    ],
)
def test_a_faulty_candidate_is_not_saved(workspace, change, fault):
    proofs = save_drafts(workspace, proofs_of(workspace, GOOD | change))
    assert proofs[0].draft is None and fault in proofs[0].faults[0]
    assert not workspace.files()
