"""When each tool loads one of its files, which is the scope that the file's text gets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from pathrule.importing.instructions.headers import SCOPE_KEYS, Guess, InstructionText
from pathrule.importing.instructions.locations import Format, Location
from pathrule.importing.instructions.patterns import Scope, read_patterns
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.records.header.values import Text

ON_DEMAND = Scope()
_YES = ("true", "yes", "on")


def scope_of(page: InstructionText, location: Location, tree: RepoFiles, guess: Guess) -> Scope:
    return _READERS[location.format](_File(page, location, tree, guess))


@dataclass(frozen=True)
class _File:
    page: InstructionText
    location: Location
    tree: RepoFiles
    guess: Guess

    def always(self) -> Scope:
        return Scope.of_folder(self.location.base)

    def on_demand(self, because: str) -> Scope:
        self.guess(f"{because}, so it is attached to no path")
        return ON_DEMAND

    def matching(self, key: str) -> Scope:
        scope = read_patterns(self.page.patterns(key), self.location.base, self.tree, self.guess)
        return scope if scope.paths else self.on_demand(f"`{key}` gives no pattern")

    def always_despite_other_keys(self, tool: str) -> Scope:
        if keys := [key for key in SCOPE_KEYS if self.page.patterns(key)]:
            self.guess(f"{tool} ignores `{keys[0]}` here and always loads the file, so that is its scope")
        return self.always()

    def name_ends(self, *endings: str) -> bool:
        return self.location.name.lower().endswith(endings)


def _claude(file: _File) -> Scope:
    if not file.name_ends(".md"):
        return file.on_demand("Claude Code reads only .md files here")
    return file.matching("paths") if file.page.has("paths") else file.always_despite_other_keys("Claude Code")


def _cursor(file: _File) -> Scope:
    page = file.page
    if not file.name_ends(".mdc"):
        return file.on_demand("Cursor reads only .mdc files here")
    if not page.has_header:
        return file.on_demand("it has no header")
    if page.word("alwaysApply") in _YES:
        return file.always()
    if not page.patterns("globs"):
        return ON_DEMAND
    if not isinstance(globs := page.fields.find("globs"), Text) or (globs.quoted and page.is_strict):
        file.guess("`globs` is quoted or a list, which Cursor itself may not match; it is read as patterns")
    return file.matching("globs")


def _windsurf(file: _File) -> Scope:
    trigger = file.page.word("trigger")
    if not file.name_ends(".md"):
        return file.on_demand("Windsurf reads only .md files here")
    if trigger == "alwayson":
        return file.always()
    if trigger in ("glob", "globs"):
        return file.matching("globs")
    if trigger in ("modeldecision", "manual"):
        return ON_DEMAND
    if not trigger and file.page.patterns("globs"):
        file.guess("it has no `trigger`, so `globs` decides")
        return file.matching("globs")
    return file.on_demand("its `trigger` is unknown" if trigger else "it has no `trigger`")


def _copilot(file: _File) -> Scope:
    if not file.name_ends(".instructions.md"):
        return file.on_demand("Copilot reads only .instructions.md files here")
    return file.matching("applyTo") if file.page.has("applyTo") else ON_DEMAND


def _cline(file: _File) -> Scope:
    if not file.page.has("paths"):
        return file.always_despite_other_keys("Cline")
    if not file.page.is_strict:
        file.guess("the header is not valid YAML, so Cline applies the rule everywhere; here `paths` decides")
    return file.matching("paths")


def _kiro(file: _File) -> Scope:
    inclusion = file.page.word("inclusion")
    if not file.name_ends(".md"):
        return file.on_demand("Kiro reads only .md files here")
    if inclusion == "always":
        return file.always()
    if not inclusion:
        return file.always_despite_other_keys("Kiro")
    if inclusion == "filematch":
        return file.matching("fileMatchPattern")
    return ON_DEMAND if inclusion in ("auto", "manual") else file.on_demand("its `inclusion` is unknown")


def _skill(file: _File) -> Scope:
    if file.page.word("disable-model-invocation") in _YES:
        return ON_DEMAND
    return file.matching("paths") if file.page.patterns("paths") else file.always()


_READERS: dict[Format, Callable[[_File], Scope]] = {
    "agents": _File.always,
    "plain": _File.always,
    "claude": _claude,
    "cursor": _cursor,
    "windsurf": _windsurf,
    "copilot": _copilot,
    "cline": _cline,
    "kiro": _kiro,
    "skill": _skill,
}
