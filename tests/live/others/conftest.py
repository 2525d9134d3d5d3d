import pytest

from tests.support.cli import pathrule
from tests.support.repo import PROTECT


@pytest.fixture
def set_up(live_client, repo, client_env, has_server):
    """`set_up(Driver, CLIENT...)` is that client, in a repository that is set up for the named ones."""
    repo.write({"gen/api.ts": "one\n", "billing/pay.py": "x = 1\n", "db/first.sql": ""})
    repo.write({"build.py": "import os, sys\nos.system('date >> gen/' + os.listdir('gen')[0])\n"})
    repo.record("rule", "english", "Comments are in English. ZQROOT")
    repo.record("memory", "cents", "Amounts are whole cents. ZQCENTS", paths=["billing"])
    repo.record("memory", "queue", "ZQQUEUE", title="Webhook retry queue drains hourly", paths=["jobs"])
    repo.record("memory", "vendor", "ZQVENDOR", paths=["vendor"])
    repo.record("rule", "gen", "Run the generator.", paths=["gen"], **PROTECT)
    repo.record("rule", "reversible", "Migrations can be undone. ZQHOLD", paths=["db"], priority="high")
    for name, enforcement in (("deploy", "strict"), ("release", "ask"), ("scratch", "advisory")):
        repo.record("rule", name, enforcement=enforcement, checks=[{"forbid_command": f"touch {name}"}])
    repo.record("rule", "tools", enforcement="strict", checks=[{"forbid_tool": "mcp__pathrule__search_*"}])

    def driver(kind, *clients):
        program = live_client(kind.name)
        pathrule(repo.root, "init", *(f"--client={name}" for name in clients))
        repo.commit()
        client = kind(program, repo, client_env)
        if not has_server:
            client.leave_server_off()
        return client

    return driver
