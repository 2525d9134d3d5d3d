"""The commands that would lift an enforced rule without writing to its file directly."""

from __future__ import annotations

import os

from pathrule.actions.shell.commands import operands, program_name
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Action, Command
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.trees import RepoPath

_ALTERS_A_RECORD = {"remove": "removing", "edit": "changing", "move": "moving"}
_ALTERS_ANY_RULE = (("uninstall",), ("pack", "remove"), ("pack", "update"))
_CHANGES_NOTHING = {"--help", "-h", "--dry-run"}
_WAIVER = "pathrule-waive"


def command_action_texts(action: Action, line: str, plan: CallPlan, folder: RepoPath) -> Iterator[str]:
    """Word each way in which this command would lift an enforced rule."""
    command = action.commands[0]
    program = program_name(command[0])
    if program == "pathrule" and not _CHANGES_NOTHING & set(command):
        yield from _own_command(command, folder)
    elif program == "git":
        verb, *rest = operands(command) or [""]
        if verb in ("commit", "merge"):
            files = [*_values("-F", command), *_values("--file", command)]
            messages = [plan.text(os.path.join(folder.absolute, file))() for file in files]
            yield from _waivers("\n".join([*command, *messages, line if "-" in files else ""]), folder)
        elif verb == "init":
            yield from _new_work_tree(os.path.join(folder.absolute, *rest[-1:]), folder)
        elif verb == "sparse-checkout":
            from pathrule.gates.sparse_checkout import dropped_file

            if file := dropped_file(command[command.index(verb) + 1 :], folder):
                yield f"leaving {file} out of the checkout"


def _own_command(command: Command, folder: RepoPath) -> Iterator[str]:
    words = command[1:]
    if any(words[: len(start)] == start for start in _ALTERS_ANY_RULE):
        yield f"running `pathrule {' '.join(words[:2])}`"
    elif words and words[0] in _ALTERS_A_RECORD:
        if UNKNOWN in "".join(words[1:2]):
            yield f"running `pathrule {words[0]}` on a record that could be an enforced rule"
        # The id is the first word, unless options stand before it.
        for record_id in _binding(list(words[1:] if "".join(words[1:2])[:1] == "-" else words[1:2]), folder):
            yield f"{_ALTERS_A_RECORD[words[0]]} the enforced rule {record_id}"
    elif words[:1] == ("check",):
        yield from _waiving(_values("--waive", words), folder)
    elif words[:1] == ("waive",) and "--end" not in words:
        yield from _waiving_for_a_while(words[1:], folder)
    elif words[:1] == ("review",) and _values("--apply", words):
        yield "applying a fix that could change an enforced rule"
    yield from _displacements(words, folder)


def _displacements(words: Command, folder: RepoPath) -> Iterator[str]:
    if words[:1] == ("edit",):
        # A draft supersedes nothing until it is approved.
        named = [entry for word in words[1:] for entry in folder.tree.cache.by_id(word) if not entry.in_force]
        for record_id in _binding([target for entry in named for target in entry.supersedes], folder):
            yield f"superseding the enforced rule {record_id}"
    if words[:1] in (("add",), ("edit",)):
        for flag, verb in (("--supersedes", "superseding"), ("--id", "shadowing")):
            for record_id in _binding(_values(flag, words), folder):
                yield f"{verb} the enforced rule {record_id}"


def _values(flag: str, words: Command) -> list[str]:
    given = [words[at + 1] for at, word in enumerate(words[:-1]) if word == flag]
    given += [word.partition("=")[2] for word in words if word.startswith(f"{flag}=")]
    return [value.strip() for values in given for value in values.split(",")]


def _waivers(text: str, folder: RepoPath) -> Iterator[str]:
    """Word each waiver of an enforced rule in a message, in any spelling that the diff gate accepts."""
    named = []
    for rest in map(str.lstrip, text.lower().split(_WAIVER)[1:]):
        if rest.startswith((":", "=")) and (value := rest[1:].lstrip()):
            named += [name.strip("'\":;") for name in value.split()[0].split(",")]
            named += value.split('"')[1:2] if value.startswith('"') else []
    yield from _waiving(named, folder)


def _waiving(named: list[str], folder: RepoPath) -> Iterator[str]:
    """Word each waiver of an enforced rule. One is named as `ID` or `ID@PATH`."""
    for record_id in _binding([*named, *(each.partition("@")[0] for each in named)], folder):
        yield f"waiving the enforced rule {record_id}"


def _waiving_for_a_while(words: Command, folder: RepoPath) -> Iterator[str]:
    is_value = [False, *(word in ("--for", "--reason") for word in words)]
    given = [word for word, skipped in zip(words, is_value, strict=False) if not (skipped or word[:1] == "-")]
    if UNKNOWN in "".join(given[:1]):
        yield "waiving a rule that could be an enforced one"
    where = f" in {', '.join(given[1:])}" if given[1:] else ""
    for action_text in _waiving(given[:1], folder):
        yield f"{action_text}{where} for {(_values('--for', words) or ['1h'])[-1]}"


def _new_work_tree(path: str, folder: RepoPath) -> Iterator[str]:
    """Name the rules that `git init` would lift: a repository of its own is not governed by this one."""
    relative = os.path.relpath(path, folder.tree.root).replace(os.sep, "/")
    if os.path.isdir(path) and relative != "." and not relative.startswith(".."):
        parts = folder.tree.cache.parts(relative)
        for rule in folder.tree.checking_below(parts):
            if rule.binding and any(pattern[:1] == parts[:1] for pattern in rule.patterns):
                yield f"taking {relative} out of reach of the enforced rule {rule.id}"


def _binding(ids: list[str], folder: RepoPath) -> list[str]:
    found = (entry for record_id in ids for entry in folder.tree.cache.by_id(record_id))
    return list(dict.fromkeys(entry.id for entry in found if entry.binding))
