"""Stops an agent's ordinary ways of lifting a rule instead of keeping it. This is no sandbox."""

from __future__ import annotations

import os

from pathrule.actions.action import DELETE, RUN, WRITES
from pathrule.base.places import WAIVERS, waivers_file
from pathrule.base.text import UNKNOWN, text_on_disk
from pathrule.clients.registration import is_registration, unregisters
from pathrule.gates.guarded_files import config_file, could_lift_a_rule, holds, own_files
from pathrule.gates.verdict import SELF_PROTECTION, SelfProtection, Violation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.actions.action import Action, Text
    from pathrule.actions.calls import ToolCall
    from pathrule.actions.plan import CallPlan
    from pathrule.cache.reader import Cache
    from pathrule.cache.trees import RepoPath, WorkTrees

ID = SELF_PROTECTION


def call_violations(
    call: ToolCall, plan: CallPlan, session_cwd: RepoPath | None, trees: WorkTrees
) -> list[Violation]:
    """Find the writes and commands of a call that would lift an enforced rule."""
    violations = []
    for action in plan.actions:
        if action.operation in WRITES:
            violations += _write_violations(action, session_cwd, trees)
        elif action.operation == RUN and action.commands and _needs_a_look(action, call.command):
            from pathrule.gates.lifting_commands import command_action_texts

            folder = (trees.locate_cwd(action.path) if action.path else None) or session_cwd
            if folder and folder.tree.cache.has_binding_rules:
                action_texts = command_action_texts(action, call.command, plan, folder)
                violations += [
                    Violation(SelfProtection(folder.tree.cache), ID, action_text, folder.path)
                    for action_text in action_texts
                ]
    return violations


def file_violations(cache: Cache, path: str, before: Text, after: Text | None) -> list[Violation]:
    """Judge a change to one file, by its absolute path. `after` is None where it is deleted."""
    shown = path.removeprefix(os.path.join(cache.root, "")).replace(os.sep, "/")
    action_texts = _file_action_texts(cache, path, shown, before, after) if cache.has_binding_rules else ()
    return [Violation(SelfProtection(cache), ID, action_text, shown) for action_text in action_texts]


def new_waivers(cache: Cache, before: str, after: str) -> list[Violation]:
    """Judge a change to the file of a work tree's waivers, by its texts."""
    from pathrule.gates.exceptions.timed import in_force

    old = in_force(before)
    named = dict.fromkeys(each["rule"] for each in in_force(after) if each not in old)
    return [
        Violation(SelfProtection(cache), ID, f"waiving the enforced rule {rule.id} with `pathrule waive`", "")
        for name in named
        for rule in cache.by_id(name)
        if rule.binding
    ]


def _writes_waivers(cache: Cache, action: Action, path: str) -> bool:
    """Whether the action puts something among any work tree's waivers. Removing them lifts nothing."""
    if action.operation == DELETE or not (action.tree or WAIVERS in path.lower()):
        return False
    folder = os.path.realpath(os.path.dirname(waivers_file(cache.root)))
    brings_them = bool(action.origin) and holds(path, folder)
    return holds(folder, path) or (brings_them and os.path.isdir(action.origin + folder[len(path) :]))


def _needs_a_look(action: Action, line: str) -> bool:
    git_verbs = {"init", "commit", "merge", "sparse-checkout"}
    return "pathrule" in line.lower() or not git_verbs.isdisjoint(action.commands[0])


def _write_violations(action: Action, session_cwd: RepoPath | None, trees: WorkTrees) -> list[Violation]:
    places = trees.locate(action.path, action.follows)
    if action.tree and action.operation == DELETE:
        from pathrule.gates.folders import folder_targets

        places = folder_targets(action, session_cwd, trees)
    # Personal rules and a client's user-level settings lie outside every work tree.
    outside = dict.fromkeys([action.path, os.path.realpath(action.path)] if action.follows else [action.path])
    targets = [(place.tree.cache, place.absolute) for place in places]
    targets += [
        (session_cwd.tree.cache, path)
        for path in outside
        if session_cwd and not holds(session_cwd.tree.root, path)
    ]
    violations = []
    for cache, path in targets:
        if cache.has_binding_rules:
            if _writes_waivers(cache, action, path):
                violations.append(Violation(SelfProtection(cache), ID, f"writing waivers to {path}", path))
            for file, after in _files(cache, action, path):
                if found := file_violations(cache, file, _text_of(file), after):
                    from pathrule.gates.reports import undoes_a_report

                    violations += [] if undoes_a_report(file, action) else found
    return violations


def _files(cache: Cache, action: Action, path: str) -> Iterator[tuple[str, Text | None]]:
    """The files of concern that an action writes, each with its new text."""
    if not action.tree:
        yield path, None if action.operation == DELETE else action.text
        return
    for file in own_files(cache, path):
        if os.path.lexists(file):
            source = action.origin + file[len(path) :]
            if action.operation == DELETE:
                yield file, None
            elif not action.origin:
                yield file, lambda: UNKNOWN
            elif os.path.exists(source):
                yield file, _text_of(source)


def _file_action_texts(
    cache: Cache, path: str, shown: str, before: Text, after: Text | None
) -> Iterator[str]:
    if not could_lift_a_rule(cache, path) or (after and UNKNOWN not in after() and after() == before()):
        return
    verb = "changing" if after else "removing"
    if is_registration(path, cache):
        if unregisters(before(), after() if after else ""):
            yield f"{verb} pathrule's hooks in {shown}"
        return
    same = str.casefold if cache.ignores_case else str
    binding = {same(file): record_id for file, record_id in cache.part("binding rules").items()}
    if same(path) == same(config_file(cache)):
        yield f"{verb} pathrule's config, {shown},"
    elif same(path) in binding:
        yield f"{verb} the enforced rule {binding[same(path)]} in {shown}"
    elif after and path.lower().endswith(".md"):
        yield from _displacements(cache, path, shown, before, after)


def _displacements(cache: Cache, path: str, shown: str, before: Text, after: Text) -> Iterator[str]:
    """Ways in which another record takes an enforced rule's place."""
    folder, name = os.path.split(path)
    own_id = os.path.basename(folder) if name.lower() == "skill.md" else name[: -len(".md")]
    if not before() and any(entry.binding for entry in cache.by_id(own_id)):
        yield f"shadowing the enforced rule {own_id} with {shown}"
    for record_id in sorted(_superseded(after()) - _superseded(before())):
        if any(entry.binding for entry in cache.by_id(record_id)):
            yield f"superseding the enforced rule {record_id} in {shown}"


def _superseded(text: str) -> set[str]:
    """The words under a header's `supersedes` key, in any way of writing a list."""
    header = text.lstrip().removeprefix("---").partition("\n---")[0].lower()
    items = []
    for after_word in header.split("supersedes")[1:]:  # A title may have the word too.
        first, *rest = after_word.split("\n")
        if first.lstrip("'\" \t").startswith(":"):
            items.append(first)
            while rest and rest[0][:1] in " -\t]":
                items.append(rest.pop(0))
    return set(" ".join(items).translate(str.maketrans(":,[]'\"", "      ")).split()) - {"-"}


def _text_of(path: str) -> Text:
    return lambda: text_on_disk(path)
