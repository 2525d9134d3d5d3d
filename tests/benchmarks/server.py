"""Times calls to a running stdio server, in a scratch repository with a full activity log.

Usage: python -m tests.benchmarks.server [RECORDS...]

Each time is a round trip through the SDK's client, in milliseconds.
CPU times are the servers', and need Linux.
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
from functools import partial
from pathlib import Path
from unittest.mock import patch

from pathrule.activity import log
from pathrule.activity.stats import activity_stats
from pathrule.workspace import Workspace
from tests.benchmarks.speed import FILE, WEIGHTS, WORDS, Bench
from tests.support import mcp

ROUNDS = 101
WRITES = 11
WRITERS = 8
SETTLING_SECONDS = 5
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
    reads = {
        "get_activity": (11, dict),
        "search_records": (ROUNDS, lambda: {"query": words(rng, 4)}),
        "read_records": (ROUNDS, lambda: {"ids": [f"record-{rng.randrange(count)}"]}),
        "get_context": (ROUNDS, lambda: {"paths": [FILE]}),
        "get_tree": (11, dict),
    }
    with mcp.connect(mcp.over_stdio(repo)) as client:
        for tool, (rounds, arguments) in reads.items():
            timed(client, tool, [arguments() for _ in range(rounds + 1)])
        writes(client, rng)
        crowd("calls to one server", [client] * WRITERS, rng)
        idle("with no listener")
    with mcp.connect(mcp.over_stdio(repo), "legacy"):
        idle("whose client listens for changes")
    with mcp.http_server(repo):
        idle("over HTTP")
    with ExitStack() as stack:
        connect = partial(mcp.connect, mode="legacy")
        crowd("servers", [stack.enter_context(connect(mcp.over_stdio(repo))) for _ in range(WRITERS)], rng)


def words(rng, count):
    return " ".join(rng.choices(WORDS, WEIGHTS, k=count))


def new_record(rng):
    return {"title": f"{words(rng, 4)} {uuid.uuid4().hex}", "body": words(rng, 60), "paths": ["pkg0/mod1"]}


def timed(client, tool, calls):
    """Print the times of all calls but the first, and return the answers."""
    answers, times, spent = [], [], []
    for arguments in calls:
        time.sleep(PAUSE)
        before, began = children_cpu_seconds(), time.perf_counter()
        answers.append(client.call(tool, **arguments))
        times.append((time.perf_counter() - began) * 1000)
        spent.append((children_cpu_seconds() - before) * 1000)
    median, slow = statistics.median(times[1:]), statistics.quantiles(times[1:], n=10)[-1]
    cpu = statistics.median(spent[1:])
    print(f"  {tool:15} median {median:6.1f}   9 in 10 within {slow:6.1f}   median CPU {cpu:6.1f}")
    return answers


def writes(client, rng):
    """Each follows the last at once, so none finds the cache current."""
    written = timed(client, "write_memory", [new_record(rng) for _ in range(WRITES + 1)])
    changes = [{"id": each["id"], "expected_version": each["version"], "append": "More."} for each in written]
    timed(client, "update_record", changes)
    timed(client, "delete_record", [{"id": each["id"]} for each in written])
    checks = ([{"forbid_text": uuid.uuid4().hex}] for _ in range(WRITES + 1))
    timed(client, "write_rule", [{**new_record(rng), "checks": each} for each in checks])


def crowd(what, clients, rng):
    """Have each client write at the same moment."""

    def write(client, arguments):
        client.call("write_memory", **arguments)

    with ThreadPoolExecutor(len(clients)) as threads:
        for _ in range(2):  # The first round warms them up.
            time.sleep(SETTLING_SECONDS)
            before, began = children_cpu_seconds(), time.perf_counter()
            list(threads.map(write, clients, [new_record(rng) for _ in clients]))
            last, cpu = (time.perf_counter() - began) * 1000, (children_cpu_seconds() - before) * 1000
    print(
        f"  {len(clients)} {what} writing at once: the last is done after {last:.0f}, with {cpu:.0f} of CPU"
    )


def idle(which):
    time.sleep(SETTLING_SECONDS)
    before = children_cpu_seconds()
    time.sleep(IDLE_SECONDS)
    print(f"  an idle server {which} takes {(children_cpu_seconds() - before) / IDLE_SECONDS:.3%} of a core")


def children_cpu_seconds():
    """The CPU time so far of this process's running children, with that of the commands they have run."""
    if sys.platform != "linux":
        return float("nan")
    lists = Path("/proc/self/task").glob("*/children")
    children = [int(child) for each in lists for child in each.read_text("utf-8").split()]
    assert children, "the servers were not found"
    stats = [Path(f"/proc/{child}/stat").read_text("utf-8") for child in children]
    ticks = [int(field) for stat in stats for field in stat.rpartition(")")[2].split()[13:15]]
    # What `clock_getcpuclockid` gives. Ticks are too coarse for an idle server.
    own = [time.clock_gettime(~child << 3 | 2) for child in children]
    return sum(own) + sum(ticks) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (100, 10_000)):
        with tempfile.TemporaryDirectory() as folder:
            repo = Bench(Path(folder).resolve(), count).repo
            with patch.dict(os.environ, repo.env):
                measure(repo, count)
