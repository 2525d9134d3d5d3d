"""Finds the instruction files of a work tree, under the paths by which their tools reach them."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from pathrule.base.errors import UserError
from pathrule.clients.companions.generated import is_ours
from pathrule.importing.drafts import ImportedDrafts
from pathrule.importing.instructions import locations
from pathrule.importing.instructions.locations import Location
from pathrule.importing.instructions.repo_files import RepoFiles, Route, Unreadable
from pathrule.records.names import folders_of

MAX_FILES = 50_000
_TEXT_ENDINGS = ("", ".md", ".mdc", ".markdown", ".txt")
_CLUTTER = (".ds_store", "thumbs.db")


@dataclass(frozen=True)
class DiscoveredFile:
    """An instruction file or a skill that was found."""

    path: str
    """As its tool names it, which may be through links."""
    route: Route
    location: Location
    supporting: dict[str, Route] = field(default_factory=dict)
    """A skill's other files, by their path from its folder."""


def discover(tree: RepoFiles, named: Collection[str], report: ImportedDrafts) -> list[DiscoveredFile]:
    """Find every instruction file and skill. `named` files count wherever they are."""
    return _Search(tree, named, report).run()


class _Search:
    def __init__(self, tree: RepoFiles, named: Collection[str], report: ImportedDrafts) -> None:
        self.tree = tree
        self.named = frozenset(named)
        self.report = report
        self.routes: dict[str, Route] = {}

    def run(self) -> list[DiscoveredFile]:
        named_skills = tuple(path[: -len("SKILL.md")] for path in self.named if locations.is_skill_file(path))
        for path in self.tree.files:
            is_known = locations.may_hold_instructions(path) or locations.locate(path)
            is_wanted = is_known or path in self.named or path.startswith(named_skills)
            if is_wanted and os.path.lexists(self.tree.root / path):
                self._visit(path, set())
        found = list(self._classified())
        self._report_unreached()
        return found

    def _visit(self, path: str, entered: set[str]) -> None:
        """Note the route to a file, or to each file of a folder.

        Each folder is entered once from a link, which ends loops.
        """
        if is_ours(tuple(path.split("/"))):
            return
        try:
            route = self.tree.follow(path)
        except Unreadable as reason:
            self.report.skip(path, str(reason))
            return
        if is_ours(tuple(route.real.split("/"))) or route.real in entered:
            return
        if not os.path.isdir(self.tree.root / route.real):
            self.routes[path] = route
            if len(self.routes) > MAX_FILES:
                raise UserError(
                    f"over {MAX_FILES:,} files count as instructions, such as {path}; ignore some"
                )
            return
        entered.add(route.real)
        inside = self.tree.below(route.real)
        if not inside:
            self.report.skip(path, "it is a folder that is empty, ignored by git, or another repository")
        for file in inside:
            self._visit(f"{path}/{file[len(route.real) :].lstrip('/')}", entered)

    def _classified(self) -> Iterator[DiscoveredFile]:
        skills = self._skills()
        yield from skills.values()
        for path, route in self.routes.items():
            location = self._location(path)
            if posixpath.basename(path).lower() in _CLUTTER:
                continue
            if skill := next((skills[folder] for folder in _parents(path) if folder in skills), None):
                self._support(skill, path, route)
            elif location is None:
                continue
            elif reason := self._why_not(path, location):
                self.report.skip(path, reason)
            else:
                yield DiscoveredFile(path, route, location)

    def _skills(self) -> dict[str, DiscoveredFile]:
        """The skills, by folder. A SKILL.md within another skill is one of its files."""
        skills: dict[str, DiscoveredFile] = {}
        for path in sorted(filter(locations.is_skill_file, self.routes), key=len):
            location = self._location(path)
            if (
                location
                and location.format == "skill"
                and not _is_stray(path)
                and skills.keys().isdisjoint(_parents(path))
            ):
                skills[posixpath.dirname(path)] = DiscoveredFile(path, self.routes[path], location)
        return skills

    def _support(self, skill: DiscoveredFile, path: str, route: Route) -> None:
        if path != skill.path:
            skill.supporting[posixpath.relpath(path, posixpath.dirname(skill.path) or ".")] = route
            if (own := locations.locate(posixpath.basename(path))) and own.format == "agents":
                self.report.guess(path, "it is kept as a file of its skill, and not as instructions")

    def _location(self, path: str) -> Location | None:
        return locations.locate(path) or (locations.locate_named(path) if path in self.named else None)

    def _why_not(self, path: str, location: Location) -> str:
        if location.format == "skill":
            return (
                "a skill needs a folder of its own"
                if _is_stray(path)
                else "it is in no folder with a SKILL.md"
            )
        if path in self.named:
            return ""
        if location.format == "cline" and location.name.lower().startswith(("workflows/", "hooks/")):
            return "Cline's workflows and hooks are not rules"
        if posixpath.splitext(path)[1].lower() not in _TEXT_ENDINGS or location.name.startswith("."):
            return "it is not Markdown"
        if location.format == "agents" and locations.has_odd_case(path) and locations.is_among_prose(path):
            return "with this letter case, and here, it looks like a page of its own; name it to import it"
        return ""

    def _report_unreached(self) -> None:
        reached = {route.real for route in self.routes.values()}
        for path in filter(locations.is_skill_file, self.tree.files):
            if path not in reached and not is_ours(tuple(path.split("/"))) and not locations.locate(path):
                self.report.skip(path, "no tool looks for skills here; name this file to import it")
        for folder in self.tree.ignored_folders:
            if locations.may_hold_instructions(folder) and not self.tree.below(folder):
                self.report.skip(folder, "git ignores this folder; name it to import it as personal records")


def _is_stray(path: str) -> bool:
    """Whether this SKILL.md lies among the skills' folders, and in none of them."""
    location = locations.locate(path)
    return bool(location and location.name.lower() == "skill.md")


def _parents(path: str) -> list[str]:
    return [*folders_of(path), ""]
