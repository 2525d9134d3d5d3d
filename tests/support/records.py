"""Shorthands for tests of records."""

from hypothesis import HealthCheck, settings

from pathrule.operations.record_inputs import NewRecord, RecordUpdate
from pathrule.operations.writing import create_record, update_record
from pathrule.records.layout import RecordFile
from pathrule.records.reader import parse_record
from pathrule.workspace import Actor, Workspace

PERSON = Actor("human:ada")
AGENT = Actor("agent/1", is_agent=True)
CONFIG = {".pathrule/config.toml": 'format = 1\nworkspace_id = "w1"\n'}

seeded = settings(
    max_examples=40, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def parse(content, kind="rule"):
    data = content if isinstance(content, bytes) else content.encode()
    return parse_record(data, RecordFile("x.md", "x", kind, "team"))


def parse_header(header, kind="rule"):
    return parse(f"---\n{header}\n---\nBody.\n", kind)


def workspace_of(repo, actor=PERSON, **options):
    if not (repo.root / ".pathrule/config.toml").exists():
        repo.write(CONFIG)
    return Workspace.find(repo.root, actor=actor, **options)


def add(workspace, title, type="memory", **fields):
    return create_record(workspace, NewRecord.of(type=type, title=title, **fields))


def change(workspace, record_id, **fields):
    return update_record(workspace, record_id, RecordUpdate.of(**fields))
