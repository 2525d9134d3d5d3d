"""Times each page over HTTP, in scratch repositories with a full activity log.

Usage: python -m tests.benchmarks.page [RECORDS...]

The server runs in this process. Each figure is the median CPU time of five visits, git's included, in ms.
Review reuses its comparison of the texts, which `pathrule ui` makes soon after its start. So the last two
figures are of single visits: the first after that, and one that has to compare again.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from pathrule.activity.log import FILE_BYTES, log_files
from pathrule.review import prepare_review
from pathrule.workspace import Workspace
from tests.benchmarks.speed import FILE, WORDS, Bench
from tests.support.claude import Claude
from tests.web.site import served

PAGES = {
    "The tree, and a path's context": f"?path={FILE}",
    "The list of records": "records",
    "Search": f"records?q={'+'.join(WORDS[40:340:100])}",
    "A record with its history": "record?id=record-2",
    "Try a command": "try",
    "Activity": "activity",
    "A session's timeline": "session?id=s-7-",
    "Review": "review",
    "Review, drafts only": "review?kind=draft",
}


def cpu_seconds():
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def fill_log(repo):
    """Real lines, repeated as sessions of 100 events each."""
    older, current = map(Path, log_files(Workspace.find(repo.root).cache().workspace_key))
    claude = Claude(repo, session_id="SESSION")
    claude.read(FILE)
    claude.plan("npm install")
    lines = [line for line in current.read_text("utf-8").split("\n") if "SESSION" in line]
    session = "\n".join((lines * 100)[:100]) + "\n"
    sessions = (session.replace("SESSION", f"s-{n}-") for n in range(2 * FILE_BYTES // len(session)))
    older.write_text("".join(sessions), "utf-8")


def milliseconds(client, url):
    began = cpu_seconds()
    response = client.post(url, data={"command": "npm install"}) if url == "try" else client.get(url)
    response.raise_for_status()
    return 1000 * (cpu_seconds() - began)


def measure(count):
    with tempfile.TemporaryDirectory() as folder:
        repo = Bench(Path(folder).resolve(), count).repo
        os.environ.update(repo.env)
        fill_log(repo)
        with served(repo.root) as site, site.client() as client:
            milliseconds(client, "")  # Where the link leads.
            prepare_review(Workspace.find(repo.root))
            first = milliseconds(client, "review")
            medians = [
                statistics.median(milliseconds(client, url) for _ in range(5)) for url in PAGES.values()
            ]
            repo.run("pathrule", "edit", "record-1", "--body", "Another text.")
            return [*medians, first, milliseconds(client, "review")]


def main():
    counts = [int(count) for count in sys.argv[1:]] or [100, 10_000]
    print("| Records |", " | ".join(f"{count:,}" for count in counts), "|")
    print("|---|" + "--:|" * len(counts))
    for page, *times in zip(
        [*PAGES, "Review, first visit", "Review, after a text has changed"],
        *map(measure, counts),
        strict=True,
    ):
        print(f"| {page} |", " | ".join(f"{each:,.0f}" for each in times), "|")


if __name__ == "__main__":
    main()
