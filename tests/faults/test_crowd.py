import sys

import pytest

from pathrule.index.refresh import fresh_cache
from tests.faults import workers
from tests.support.repo import PROTECT


@pytest.mark.skipif(sys.platform == "win32", reason="needs a fork server")
def test_a_rule_holds_through_sixteen_hooks_eight_writers_and_branch_switches(repo):
    """The branches word the rule differently, so each switch deletes its file and writes it anew."""
    root = str(repo.root)
    for branch in ("main", "other"):
        repo.git("checkout", "-qB", branch)
        repo.write({".pathrule/config.toml": f"format = 1 # {branch}\n"})
        repo.record("rule", "gen", f"As {branch} has it.", paths=["gen"], **PROTECT)
        repo.record("memory", f"of-{branch}")
        repo.commit()
    fresh_cache(root)
    switcher, switches = workers.start(workers.switch_branches, root, ["main", "other"])
    try:
        writers = [workers.start(workers.write, root, n, 3) for n in range(8)]
        hooks = [workers.start(workers.call_hooks, root, "gen/a.ts", 15) for _ in range(16)]
        answers = [answer for _, reports in hooks for answer in workers.drain(reports)]
        written = [write for _, reports in writers for write in workers.drain(reports)]
    finally:
        switcher.kill()
    for process, _ in (*writers, *hooks, (switcher, None)):
        process.join()
    assert workers.drain(switches).count(0) > 1
    assert len(answers) == 240 and [answer for answer in answers if answer[0] != "deny"] == []
    bodies = {entry.id: entry.body for entry in fresh_cache(root).entries()}
    assert len(written) == 48 and all(mark in bodies[record_id] for record_id, mark in written)
