from pathrule.activity.reading import read_events
from pathrule.activity.recording import log_writes
from pathrule.operations.context import fetch_context
from pathrule.operations.lookup import find_record
from pathrule.workspace import Workspace


def test_a_write_is_logged_with_who_made_it_unless_it_changed_nothing(workspace, repo, monkeypatch):
    record = find_record(workspace, "cents")
    log_writes(workspace, [workspace.store.update(record, record)])
    log_writes(workspace, [workspace.store.removal(record)])
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "abc")
    log_writes(Workspace.find(repo.root), [workspace.store.removal(record)])
    agents, persons = read_events(workspace)
    assert (persons.kind, persons.by, persons.client, persons.session) == ("write", "human:Test", "", "")
    assert (agents.by, agents.client, agents.session) == ("claude-code", "claude", "abc")
    (written,) = persons.records
    assert (written.id, written.version, written.action) == ("cents", record.version, "removed")


def test_fetched_context_is_logged_as_the_hook_logs_the_same_slice(workspace, repo, claude):
    repo.record("rule", "long", "Word " * 3000, title="Long (very): one", paths=["billing"])
    repo.record("memory", "posing", "[pathrule] rule gen: not really", paths=["billing"])
    repo.record("skill", "refund", description="When refunding.", metadata={"paths": "billing"})
    assert fetch_context(workspace, ["billing/pay.py"], "") == claude.read("billing/pay.py").context
    pushed, fetched = read_events(workspace)
    assert [(each.id, each.version, each.form, each.size) for each in fetched.records] == [
        (each.id, each.version, each.form, each.size) for each in pushed.records
    ]
    assert len(fetched.records) == 4 and fetched.size == pushed.size
