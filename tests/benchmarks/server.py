"""Times calls to a running stdio server, in a scratch repository with a full activity log.

Usage: python -m tests.benchmarks.server [RECORDS...]

Each time is a round trip through the SDK's client, in milliseconds.
"""

import os
import random
import statistics
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from pathrule.activity import log
from pathrule.activity.stats import activity_stats
from pathrule.workspace import Workspace
from tests.benchmarks.speed import FILE, WEIGHTS, WORDS, Bench
from tests.support import mcp

ROUNDS = 101
WRITERS = 8
IDLE_SECONDS = 10
PAUSE = 0.03
"""Spreads the calls over several of the server's sweeps."""


def fill_log(workspace, count, rng):
    key = workspace.cache().workspace_key
    current, events = log.log_files(key)[1], 0
    for _ in range(2):
        if os.path.exists(current):
            os.replace(current, log.log_files(key)[0])
        while not os.path.exists(current) or os.path.getsize(current) < log.FILE_BYTES * 0.98:
            record = {"version": "0123456789ab", "why": "path", "form": "full", "size": 400}
            records = [{"id": f"record-{rng.randrange(count)}", **record} for _ in range(3)]
            who = {"client": "claude", "session": f"{events // 50:036}", "event": "before", "tool": "Read"}
            log.log(key, [{"kind": "delivery", "size": 1200, "records": records, **who}])
            events += 1
    return events


def measure(repo, count):
    rng, workspace = random.Random(1), Workspace.find(repo.root)
    events = fill_log(workspace, count, rng)
    began = time.process_time()
    activity_stats(workspace)
    print(
        f"{count:,} records; stats of {events:,} events: {(time.process_time() - began) * 1000:.0f} ms of CPU"
    )
    calls = {
        "get_activity": (11, lambda n: {}),
        "search_records": (ROUNDS, lambda n: {"query": " ".join(rng.choices(WORDS, WEIGHTS, k=4))}),
        "read_records": (ROUNDS, lambda n: {"ids": [f"record-{rng.randrange(count)}"]}),
        "get_context": (ROUNDS, lambda n: {"paths": [FILE]}),
        "get_tree": (11, lambda n: {}),
        "write_memory": (11, lambda n: {"title": f"Fact {n}", "body": f"Text {n}.", "paths": ["pkg0/mod1"]}),
    }
    with mcp.connect(mcp.over_stdio(repo)) as client:
        for tool, (rounds, arguments) in calls.items():
            times = []
            for n in range(rounds + 1):
                time.sleep(PAUSE)
                began = time.perf_counter()
                client.call(tool, **arguments(n))
                times.append((time.perf_counter() - began) * 1000)
            median, slow = statistics.median(times[1:]), statistics.quantiles(times[1:], n=10)[-1]
            print(f"  {tool:15} median {median:6.1f}   9 in 10 within {slow:6.1f}")
    with ExitStack() as stack:
        crowd([stack.enter_context(mcp.connect(mcp.over_stdio(repo))) for _ in range(WRITERS)])


def crowd(clients):
    """Have each server write at the same moment, and then leave them idle."""

    def write(client):
        began, text = time.perf_counter(), uuid.uuid4().hex
        client.call("write_memory", title=text, body=text, paths=["pkg0/mod1"])
        return (time.perf_counter() - began) * 1000

    with ThreadPoolExecutor(len(clients)) as threads:
        for _ in range(2):  # The first round warms them up.
            time.sleep(5)
            times = list(threads.map(write, clients))
    print(f"  {len(clients)} servers writing at once: the last is done after {max(times):.0f}")
    if sys.platform == "linux":
        time.sleep(5)
        before = children_cpu_seconds()
        time.sleep(IDLE_SECONDS)
        share = (children_cpu_seconds() - before) / IDLE_SECONDS / len(clients)
        print(f"  an idle server takes {share:.2%} of a core")


def children_cpu_seconds():
    """The CPU time so far of this process's running children."""
    lists = Path("/proc/self/task").glob("*/children")
    children = [child for each in lists for child in each.read_text("utf-8").split()]
    stats = [Path(f"/proc/{child}/stat").read_text("utf-8") for child in children]
    ticks = [int(field) for stat in stats for field in stat.rpartition(")")[2].split()[11:13]]
    assert ticks, "the servers were not found"
    return sum(ticks) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (100, 10_000)):
        with tempfile.TemporaryDirectory() as folder:
            repo = Bench(Path(folder).resolve(), count).repo
            with patch.dict(os.environ, repo.env):
                measure(repo, count)
