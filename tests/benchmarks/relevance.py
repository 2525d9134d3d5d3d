"""How well prompts are ranked, on the model-labelled sets in relevance_set/.

Usage: python -m tests.benchmarks.relevance [SET --checkouts FOLDER] [--tuning] [--model NAME] [--misses]

A prompt whose CRC-32 is even belongs to the tuning half. The other half is reported, and no
threshold, weight or word list may be chosen by looking at it.
"""

import argparse
import os
import sqlite3
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from pathrule.index.refresh import fresh_cache
from pathrule.search.hits import MOST_SHOWN
from pathrule.search.rank import SURE, WEAK, rank_prompt
from pathrule.search.terms import split_words
from tests.benchmarks.relevance_real import real_records
from tests.support.repo import Repo

SETS = Path(__file__).with_name("relevance_set")


@dataclass
class Task:
    needed: list[str]
    """One record, or several copies of which any will do."""
    fair: list[str]
    prompt: str


def lines(name, options):
    """A set without small talk or unrelated tasks of its own has the common ones."""
    file = own if (own := SETS / options.set / name).exists() else SETS / name
    return [line for line in file.read_text("utf-8").splitlines() if line and line[0] != "#"]


def half(name, options):
    is_even = lambda line: zlib.crc32(line.split(" | ")[-1].encode()) % 2 == 0  # noqa: E731
    return [line for line in lines(name, options) if is_even(line) == options.tuning]


def tasks(options):
    rows = [line.split(" | ") for line in half("tasks.txt", options)]
    return [
        Task(ids.split()[0].split("="), ids.replace("=", " ").split(), prompt) for *_, ids, prompt in rows
    ]


def store(folder, options):
    repo = Repo.make(folder)
    repo.write({".pathrule/config.toml": "format = 1\n"})
    if options.set != "shop":
        commits = dict(line.split() for line in lines("commits.txt", options))
        for name, record in real_records(options.checkouts, commits).items():
            fields = {"title": record.title, "description": record.description, "paths": record.paths}
            repo.record(record.type, name, record.body, **fields)
    else:
        for line in lines("records.txt", options):
            name, paths, title, body = line.split(" | ")
            repo.record("memory", name, body, title=title, paths=paths.split(", "))
    return fresh_cache(str(repo.root))


def by_hits(cache, rank):
    """A ranker: for a prompt, each record that would be shown, and whether in full."""

    def shown(prompt):
        hits = [hit for hit in rank(prompt) if hit.confidence != WEAK]
        return [(entry, hit.confidence == SURE) for hit in hits for entry in cache.by_number([hit.number])]

    return shown


def by_fts5(cache):
    """The yardstick: SQLite's BM25 with Porter stems, always giving as many titles as we give at most."""
    entries = cache.entries()
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE found USING fts5(title, body, tokenize = 'porter unicode61')")
    db.executemany("INSERT INTO found VALUES (?, ?)", [(entry.title, entry.body) for entry in entries])

    def shown(prompt):
        query = " OR ".join(f'"{word}"' for word in split_words(prompt) or [""])
        rows = db.execute("SELECT rowid FROM found(?) ORDER BY rank LIMIT ?", (query, MOST_SHOWN))
        return [(entries[row - 1], False) for (row,) in rows]

    return shown


def with_meaning(cache, model):
    from pathrule.models.settings import config_file
    from pathrule.operations.search import with_meaning

    config_file().parent.mkdir(parents=True)
    config_file().write_text(f"[semantic]\nmodel = '{model}'\n", "utf-8")

    # One call embeds only for a while, and the next goes on.
    while (
        "not embedded yet"
        in with_meaning(cache, "database tests", rank_prompt(cache.db, "database tests"))[1]
    ):
        pass

    def rank(prompt):
        hits, notice = with_meaning(cache, prompt, rank_prompt(cache.db, prompt))
        assert not notice, notice
        return hits

    return by_hits(cache, rank)


def characters(results):
    total = sum(len(e.id) + len(e.title) + full * len(e.body) for shown in results for e, full in shown)
    return round(total / len(results))


def share(outcomes):
    return f"{sum(outcomes)}/{len(outcomes)} ({sum(outcomes) / len(outcomes):.0%})"


def report(name, ranker, options):
    results = [(task, ranker(task.prompt)) for task in tasks(options)]
    unrelated = [ranker(prompt) for prompt in half("unrelated.txt", options)]
    small_talk = {prompt: ranker(prompt) for prompt in half("small_talk.txt", options)}
    needed = [[full for entry, full in shown if entry.id in task.needed] for task, shown in results]
    wrong = [entry.id not in task.fair for task, shown in results for entry, full in shown if full]
    figures = {
        "needed record arrived": share([bool(found) for found in needed]),
        "needed record in full": share([any(found) for found in needed]),
        "wrong among full bodies": share(wrong) if wrong else "none given",
        "characters a task": characters([shown for _, shown in results]),
        "unrelated task got a body": share([any(full for _, full in shown) for shown in unrelated]),
        "characters an unrelated task": characters(unrelated),
        "small talk got nothing": share([not shown for shown in small_talk.values()]),
    }
    print(name, *(f"  {label:30}{value}" for label, value in figures.items()), sep="\n")
    if options.misses:
        for (task, _), found in zip(results, needed, strict=True):
            if not found:
                print(f"  missed {task.needed[0]}: {task.prompt}")
        print(*(f"  answered: {prompt}" for prompt, shown in small_talk.items() if shown), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", nargs="?", default="shop", choices=["shop", "web", "mixed"])
    parser.add_argument("--checkouts", type=Path, default=Path(), help="the folder with a real set's clones")
    parser.add_argument("--tuning", action="store_true", help="report the tuning half")
    parser.add_argument("--model", help="also rank with this local model")
    parser.add_argument("--misses", action="store_true", help="list the misses of the tuning half")
    options = parser.parse_args()
    options.tuning |= options.misses
    with tempfile.TemporaryDirectory() as folder:
        if options.model:
            import huggingface_hub.constants  # noqa: F401 (fixes the models' folder before the home moves)
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ["HOME"] = folder
        cache = store(Path(folder).resolve() / "store", options)
        unknown = {name for task in tasks(options) for name in task.fair} - {e.id for e in cache.entries()}
        assert not unknown, f"tasks name records that the store lacks: {sorted(unknown)}"
        print(f"{cache.record_count} records, {'tuning' if options.tuning else 'held-out'} half")
        report("pathrule", by_hits(cache, lambda prompt: rank_prompt(cache.db, prompt)), options)
        report("FTS5", by_fts5(cache), options)
        if options.model:
            report(f"pathrule with {options.model}", with_meaning(cache, options.model), options)
        cache.db.close()


if __name__ == "__main__":
    main()
