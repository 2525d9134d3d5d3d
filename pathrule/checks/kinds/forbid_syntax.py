"""No file in scope gains a match of an ast-grep pattern or rule. The matches that it has may stay."""

from __future__ import annotations

from pathrule.actions.action import CREATE, MODIFY
from pathrule.base.errors import UserError
from pathrule.base.globs import expand_braces
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import BadValue, Check, Field
from pathrule.checks.fields import MAX_PATTERN_CHARACTERS, Pattern
from pathrule.checks.subjects import Evidence, FileChange, Undecided
from pathrule.checks.syntax import languages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

    from pathrule.checks.worker import Worker

_SEARCH = "pathrule.checks.syntax.search"
_NOT_INSTALLED = "needs the package ast-grep-py, which is missing or does not load"
_INSTALL = "Install it beside pathrule, or use forbid_text"
_CODE_SHOWN = 60
_HINTS = {
    "go": "Go reads a lone call as a conversion, so write "
    "{pattern: {context: 'func f() { fmt.Println($$$) }', selector: call_expression}}",
    **dict.fromkeys(
        ("c", "cpp"),
        "C reads a lone call as a declaration, so write "
        "{pattern: {context: 'malloc($$$);', selector: call_expression}}",
    ),
    "rust": "code inside a Rust macro is not parsed, and a part of an item needs `context` and `selector`",
}
_HINT = (
    "a pattern is whole code, with `$A` for one node and `$$$` for several; "
    "for a fragment, write {pattern: {context: CODE AROUND IT, selector: KIND OF NODE}}"
)
_faults: dict[tuple[str, ...], str] = {}
"""What ast-grep said of a rule in some languages. Asking takes a process, and a record is read many times."""


class SyntaxRule(Pattern):
    """A pattern, or a rule as JSON.

    given   As its author wrote it: a text or a mapping.
    config  As ast-grep takes it.
    word    Every match holds this, so most texts are cleared without parsing.
    """

    given: object
    config: dict[str, Any]
    word: str


class CodePattern(Field[SyntaxRule]):
    notation, metavar, sketch = "code", "PATTERN", "ast-grep pattern|rule"

    def parse(self, given: object) -> SyntaxRule:
        import json

        from pathrule.checks.syntax import rules

        config = rules.as_config(rule := rules.checked(given))
        text = rule if isinstance(rule, str) else json.dumps(rule, sort_keys=True, ensure_ascii=False)
        if len(text) > MAX_PATTERN_CHARACTERS:
            raise BadValue(f"is over {MAX_PATTERN_CHARACTERS:,} characters long", "Split it into several")
        return self.unpack((text, {"given": rule, "config": config, "word": rules.required_word(config)}))

    def render(self, value: SyntaxRule) -> object:
        return value.given

    def pack(self, value: SyntaxRule) -> object:
        return str(value), vars(value)

    def unpack(self, packed: tuple[str, dict[str, object]]) -> SyntaxRule:
        rule = SyntaxRule(packed[0])
        vars(rule).update(packed[1])
        return rule

    def from_flags(self, given: list[str]) -> list[object]:
        from pathrule.checks.syntax import rules

        try:
            return list(map(rules.from_flag, given))
        except BadValue as error:
            raise UserError(f"the rule for {self.key} {error.fault}. {error.remedy}") from None


class Language(Field[str]):
    notation, metavar, sketch = "text", "NAME", "name"

    def parse(self, given: str) -> str:
        if language := languages.language_named(given):
            return language
        raise BadValue(f"cannot be `{given[:80]}`", f"Use one of {', '.join(languages.EXTENSIONS)}")


class ForbidSyntax(Check[FileChange]):
    rule = CodePattern("no file gains code like this: 'print($$$)', or an ast-grep rule in YAML.")
    language = Language("the language, if not that of each file's name.")
    triggers = (CREATE, MODIFY)
    reads_text = True
    needs_example = True

    @property
    def cues(self) -> tuple[str, ...]:
        return (self.rule.word,) if self.rule.word else ()

    def judge(self, subject: FileChange, worker: Worker) -> Iterator[Evidence]:
        if not (texts := subject.texts()):
            return
        before, after = texts
        is_pattern = isinstance(self.rule.given, str)
        if UNKNOWN in after and not is_pattern:  # A rule may depend on the code that is not known.
            return
        for line, code in self._gained(subject, before or "", after, worker):
            line = 0 if UNKNOWN in after else line
            place = f"{subject.path}:{line}" if line else subject.path
            code = " ".join(code.split())
            shown = code if len(code) <= _CODE_SHOWN else f"{code[:_CODE_SHOWN]}…"
            why = f" (a match of `{self.rule}`)" if is_pattern else ""
            yield Evidence(f"adding `{shown}` to {place}{why}", line)

    def _gained(self, subject: FileChange, before: str, after: str, worker: Worker) -> list[tuple[int, str]]:
        try:
            language = languages.language_of(subject.path, after, self.language, subject.scopes)
        except languages.NoParser:
            remedy = "Set `language`, use forbid_text, or exclude such files"
            raise Undecided("pattern", "has no parser for this type of file", remedy) from None
        if not language:
            return []
        found = worker.call(self.rule, _SEARCH, "gained", self.rule.config, language, before, after)
        if found is None:
            raise Undecided("pattern", _NOT_INSTALLED, _INSTALL)
        if isinstance(found, list):
            return found
        is_meant = self.language or languages.is_singled_out(subject.path, subject.scopes)
        if language in languages.NOT_CODE and not is_meant:
            return []
        raise Undecided("pattern", f"is not valid {language} ({found})", "Correct it, or set `language`")

    def validate(self, scopes: Sequence[str]) -> None:
        from pathrule.checks.worker import Worker

        candidates = [self.language] if self.language else languages.languages_in(scopes)
        if (key := (self.rule, *candidates)) not in _faults:
            worker = Worker()
            try:
                _faults[key] = worker.call(self.rule, _SEARCH, "fault", self.rule.config, candidates)
            except Undecided as error:
                raise BadValue(error.cause, error.remedy) from None
            finally:
                worker.close()
        if _faults[key]:
            language = candidates[0] if len(candidates) == 1 else "in any language of its scope"
            raise BadValue(f"is not valid {language} ({_faults[key]})", f"Correct it: {_HINT}")

    def example_extension(self, present: Iterable[str]) -> str:
        found = filter(None, map(languages.language_named, [self.language] if self.language else present))
        language = min(found, key=languages.NOT_CODE.__contains__, default="")
        return languages.EXTENSIONS.get(language, "").partition(" ")[0]

    def hint_for_miss(self, path: str) -> str:
        try:
            language = languages.language_of(path, "", self.language, ())
        except languages.NoParser:
            return ""
        return (
            _HINTS.get(language, _HINT) if language else "give the example a path in the pattern's language"
        )

    def flaws(self) -> list[str]:
        from pathrule.checks.syntax.search import native_module

        return [] if native_module() else [f"{self.kind} {_NOT_INSTALLED}. {_INSTALL}"]

    def is_kept_by(self, checks: Sequence[ForbidSyntax]) -> bool:
        """Only the same rule in the same language surely does, since one match may be traded for another."""
        return any((each.rule.config, each.language) == (self.rule.config, self.language) for each in checks)

    def is_kept_in(self, old_scopes: Sequence[str], new_scopes: Sequence[str]) -> bool:
        """`language` reaches a file of another type only while the scope names that type."""
        return not self.language or all(
            languages.language_of(path, "", self.language, new_scopes)
            for scope in old_scopes
            for path in expand_braces(scope)
            if languages.language_of(path, "", self.language, old_scopes)
        )
