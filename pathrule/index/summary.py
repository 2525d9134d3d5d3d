"""Works out, once per build, what hooks need to know about the store as a whole."""

from __future__ import annotations

import marshal
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from sqlite3 import Connection

from pathrule.base.places import git_folder
from pathrule.base.stamps import UNSETTLED, stat_fingerprint
from pathrule.cache.reader import signature
from pathrule.clients.profiles import client_homes, hook_files
from pathrule.index.survey import Survey, stamp_to_keep
from pathrule.index.tables import get_part, kinds_in_force, put_part
from pathrule.records.model import Problem

StoredFaults = tuple[tuple[int, str, str, bool, str], ...]
"""The fields of each `Problem` of a file, after the file's name."""
Known = dict[str, tuple[int, str, int, StoredFaults]]
"""For each file: its stamp, its record's version and number ("" and 0 without one), and its faults."""

FEW_FILES = 64
FEW_RULES = 128
"""So many files, or else so many rules, are cheap to check on every call."""
_PROBLEMS_ANNOUNCED = 5
_MAP_PLACES = 16
_GUARDED_FOLDERS = 24


def stored_faults(problems: list[Problem]) -> StoredFaults:
    return tuple(
        (each.line, each.message, each.remedy, each.is_vital, each.damaged_rule) for each in problems
    )


def is_damaged(faults: StoredFaults) -> bool:
    """Whether these are the faults of an enforced rule that is damaged."""
    return bool(faults) and any(rule for *_, rule in faults)


def summarise(db: Connection, survey: Survey, known: Known, *, changed: bool) -> None:
    config = survey.config
    problems = [*survey.problems, *_file_problems(survey, known), *_shared_ids(db)]
    problems.sort(key=lambda problem: not problem.damaged_rule)
    announced = [survey.shown(problem) for problem in problems[:_PROBLEMS_ANNOUNCED]]
    if len(problems) > len(announced):
        announced.append(f"{len(problems) - len(announced)} more faults in records: see `pathrule doctor`.")
    binding = _binding_rules(db, survey, known)
    layer_folders = [layer_folder.folder for layer_folder in survey.layer_folders]
    guarded = Counter(dict(db.execute("SELECT prefix, 1 FROM scopes WHERE guards AND stable")))
    folders = list(_condensed(guarded, _GUARDED_FOLDERS))
    is_partial = survey.only is not None or any(
        path not in known or known[path][0] != stamp_to_keep(file) for path, file in survey.files.items()
    )
    head = {
        "root": survey.root,
        "signature": signature(survey.root),
        "generation": time.time_ns() if changed else get_part(db, "head", {}).get("generation", 0),
        "watched": {survey.root: UNSETTLED} if is_partial else _watched(survey, known),
        "is_partial": is_partial,
        "workspace_key": config.key(survey.root),
        "ignores_case": survey.ignores_case,
        "hold": config.hold,
        "budgets": config.budgets,
        "record_count": sum(bool(number) for _, _, number, _ in known.values()),
        **kinds_in_force(db),
        "has_binding_rules": bool(binding),
        "rule_places": layer_folders
        + [file for file in binding if not file.startswith(tuple(layer_folders))],
        "guarded_folders": folders if len(folders) <= _GUARDED_FOLDERS else [""],
        "hook_files": hook_files(),
        "client_homes": client_homes(),
        "problems": announced,
        "damaged_rules": [survey.shown(each) for each in problems[:_PROBLEMS_ANNOUNCED] if each.damaged_rule],
    }
    put_part(db, "head", head)
    put_part(db, "problems", [tuple(vars(each).values()) for each in problems])
    put_part(db, "binding rules", binding)
    put_part(db, "map", _map(db))
    for sweep, groups in _sweeps(survey, known).items():
        put_part(db, f"stamps of {sweep}", groups)


def _watched(survey: Survey, known: Known) -> dict[str, int]:
    """Return the stamps that every call compares.

    A file without a record has no scope to bring it to a call's notice, so it is always watched.
    """
    rules = [path for path in known if survey.files[path].type == "rule"]
    always = [path for path in known if not known[path][2]][:FEW_FILES]
    always += list(known) if len(known) <= FEW_FILES else rules if len(rules) <= FEW_RULES else []
    watched = survey.watched | {path: known[path][0] for path in always}
    if damaged := [path for path in known if is_damaged(known[path][3])][:FEW_FILES]:
        # Committing a rule without its header says that this was meant, and rewrites git's index.
        index = os.path.join(git_folder(survey.root) or survey.root, "index")
        watched |= {index: stat_fingerprint(index)} | {path: known[path][0] for path in damaged}
    return watched


def _sweeps(survey: Survey, known: Known) -> dict[str, list[tuple[str, list[str], list[int]]]]:
    """The stamps of all files, grouped by their type's folder."""
    groups: dict[tuple[str, str], tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
    for path in known if len(known) > FEW_FILES else ():
        kind = survey.files[path].type
        folder, *names = path.rsplit(os.sep, 2 if kind == "skill" else 1)
        listed, stamps = groups["rules" if kind == "rule" else "others", folder]
        listed.append(os.sep.join(names))
        stamps.append(known[path][0])
    return {
        sweep: [(folder, *group) for (its, folder), group in groups.items() if its == sweep]
        for sweep in ("rules", "others")
    }


def _binding_rules(db: Connection, survey: Survey, known: Known) -> dict[str, str]:
    """Return the id of each binding rule by its file and, where that is a link, by the link's target too."""
    numbers = {number for (number,) in db.execute("SELECT number FROM records WHERE binding")}
    binding = {path: survey.files[path].id for path in known if known[path][2] in numbers}
    folders = {folder: os.path.realpath(folder) for folder in {os.path.dirname(path) for path in binding}}
    for path, record_id in list(binding.items()):
        folder, name = os.path.split(path)
        binding[os.path.realpath(path) if os.path.islink(path) else os.path.join(folders[folder], name)] = (
            record_id
        )
    return binding


def _file_problems(survey: Survey, known: Known) -> list[Problem]:
    """Return the faults of all record files. Those of rules come first, since only a few are announced."""
    faulty = sorted(
        (path for path in known if known[path][3]), key=lambda p: (survey.files[p].type != "rule", p)
    )
    return [Problem(path, *fault) for path in faulty for fault in known[path][3]]


def _shared_ids(db: Connection) -> Iterator[Problem]:
    """Yield a problem for each record whose id an earlier one has."""
    shared = "SELECT id FROM records GROUP BY id HAVING count(*) > 1"
    first: dict[str, str] = {}
    for key, blob in db.execute(f"SELECT id, fields FROM records WHERE id IN ({shared}) ORDER BY number"):
        fields = marshal.loads(blob)
        if first.setdefault(key, fields["file"]) != fields["file"]:
            message = f"the id {fields['id']} is also that of {first[key]}, and both are in force"
            yield Problem(fields["file"], 0, message, "Rename one of them")


def _map(db: Connection) -> list[tuple[str, int]]:
    """Return the main folders that have records, each with its count."""
    counts = Counter(
        dict(db.execute("SELECT prefix, count(*) FROM scopes WHERE stable AND prefix != '' GROUP BY 1"))
    )
    places = _condensed(counts, _MAP_PLACES).most_common()
    rest = sum(count for _, count in places[_MAP_PLACES:])
    return sorted(places[:_MAP_PLACES]) + ([("elsewhere", rest)] if rest else [])


def _condensed(counts: Counter[str], most: int) -> Counter[str]:
    """The paths cut to the greatest depth, but at least 1, at which no more than `most` are left."""
    best = counts
    for depth in range(1, max((path.count("/") + 2 for path in counts), default=0)):
        cut: Counter[str] = Counter()
        for path, count in counts.items():
            cut["/".join(path.split("/", depth)[:depth])] += count
        if len(cut) > most:
            return best if depth > 1 else cut
        best = cut
    return best
