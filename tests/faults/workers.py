"""What the fault tests run in processes of their own. A fork server spares each one the imports."""

import itertools
import multiprocessing
import os
import subprocess
import time
from pathlib import Path

from pathrule.index.refresh import rebuild
from pathrule.operations.record_inputs import NewRecord, RecordUpdate
from pathrule.operations.writing import create_record, update_record
from pathrule.setup import installing
from pathrule.workspace import Actor, Workspace
from tests.support.claude import Claude
from tests.support.repo import Repo

FILLER = "word " * 2000


def start(work, *arguments):
    """Returns the process once it is at work, and the end of a pipe on which it reports."""
    context = multiprocessing.get_context("forkserver")
    # Each child imports the main script again, which is pytest.
    context.set_forkserver_preload(
        [__name__, "pytest", "pathrule.index.compile", "pathrule.index.background"]
    )
    reports, report = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(dict(os.environ), work, report, *arguments))
    process.start()
    report.close()
    assert reports.recv() == "started"
    return process, reports


def drain(reports):
    """All that a process reported before it ended."""
    received = []
    try:
        while True:
            received.append(reports.recv())
    except (EOFError, OSError):
        return received


def _run(environment, work, report, *arguments):
    os.environ.clear()
    os.environ.update(environment)
    report.send("started")
    work(report.send, *arguments)


def write(report, root, name, count=None):
    """Reports each write once it is acknowledged, as the record's id and a mark in its body."""
    workspace = Workspace.find(root, actor=Actor("test"))
    for n in itertools.islice(itertools.count(), count):
        mark = f"ZQ{name}x{n}Q"
        kind = "skill" if n % 3 == 2 else "memory"
        files = {"notes.txt": FILLER} if kind == "skill" else {}
        new = NewRecord(type=kind, title=mark, body=f"{mark} {FILLER}", paths=[f"area/{mark}"], files=files)
        written = create_record(workspace, new)
        report((written.id, mark))
        update_record(workspace, written.id, RecordUpdate(append=f"{mark}more"))
        report((written.id, f"{mark}more"))


def build(report, root):
    while True:
        rebuild(root)


def install_and_uninstall(report, root):
    while True:
        installing.init(Path(root), ["claude"])
        installing.uninstall(Path(root), ["claude"])


def call_hooks(report, root, path, count):
    for _ in range(count):
        heard = Claude(Repo(Path(root))).write(path)
        report((heard.decision, heard.notice))


def switch_branches(report, root, branches):
    """Two switches in a row, then a pause in which a build can finish."""
    for branch, pause in itertools.cycle(zip(branches, (0, 0.1), strict=True)):
        time.sleep(pause)
        report(subprocess.run(["git", "checkout", "-q", branch], cwd=root, capture_output=True).returncode)
