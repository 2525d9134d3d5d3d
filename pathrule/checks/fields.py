"""The types of field that kinds are made of, each with its compiled value."""

from __future__ import annotations

from abc import abstractmethod

from pathrule.base.errors import UserError
from pathrule.base.globs import expand_braces, has_wildcard, name_includes, name_matches
from pathrule.base.text import UNKNOWN
from pathrule.checks.check import BadValue, Field, V

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from typing import Any

    from pathrule.actions.action import Command
    from pathrule.actions.shell.commands import Choice, Words
    from pathrule.checks.worker import Worker

MAX_PATTERN_CHARACTERS = 10_000


class Pattern(str):
    """A text as its author wrote it. What it compiles to is in attributes, which the cache stores."""

    def flaws(self) -> Iterator[str]:
        """Why it may miss what it was written for, the likeliest cause first."""
        return iter(())


class Expression(Pattern):
    """A regular expression, in which `^` and `$` match at each line.

    literal            The one string that it matches, if it is that plain.
    required_literals  Every match holds one of these, so most texts are cleared without loading `re`.
    """

    literal: str
    required_literals: tuple[str, ...]

    def gained(self, before: str, after: str, worker: Worker) -> list[int]:
        """The lines on which `after` has a match more than `before`."""
        return worker.search(self, "gained", before, after, UNKNOWN) if self._may_match(after) else []

    def first_line(self, text: str, worker: Worker) -> int:
        """The line of the first match, or 0."""
        return sum(worker.search(self, "first", text)) if self._may_match(text) else 0

    def is_included_in(self, others: Sequence[Expression]) -> bool:
        """Whether each of its matches is surely, as a whole, a match of one of the others."""
        if self in others:
            return True
        from pathrule.checks import regex_analysis

        return regex_analysis.is_included(self, others)

    def flaws(self) -> Iterator[str]:
        from pathrule.checks import regex_analysis

        return regex_analysis.flaws(self)

    def _may_match(self, text: str) -> bool:
        return not self.required_literals or any(each in text for each in self.required_literals)


class CommandPattern(Pattern):
    """The words of a command, such as `git push --force|-f`, after any `NAME=value` words."""

    words: Words
    variables: tuple[Choice, ...] = ()

    @property
    def cues(self) -> tuple[str, ...]:
        """Strings of which a matching command or its variables hold one, if there are such."""
        names = [tuple(word.partition("=")[0] for word in choice) for choice in self.variables]
        return next((each for each in (*names, self.words[0]) if not any(map(has_wildcard, each))), ())

    def matches(self, command: Command, variables: tuple[str, ...] = ()) -> bool:
        """Whether it describes this command, which is given these `NAME=value` words."""
        from pathrule.actions.shell.commands import variables_match, words_match

        return variables_match(self.variables, variables) and words_match(self.words, command)

    def is_included_in(self, others: Sequence[CommandPattern]) -> bool:
        """Whether each command that it matches surely matches one of the others."""
        from pathrule.checks import command_analysis

        wider = [each.words for each in others if command_analysis.implies(self.variables, each.variables)]
        return command_analysis.is_included(self.words, wider)

    def flaws(self) -> Iterator[str]:
        from pathrule.checks import command_analysis

        return command_analysis.flaws(self.words, self.spellings())

    @property
    def named_flags(self) -> set[str]:
        return {word.partition("=")[0] for choice in self.words[2] for word in choice}

    def is_dry_run(self, command: Command) -> bool:
        """Whether a command that matches is a dry run, by a flag that these words do not name."""
        from pathrule.actions.shell.commands import dry_run_flags

        return bool(flags := dry_run_flags(command)) and flags.isdisjoint(self.named_flags)

    def only_previews(self, command: Command) -> bool:
        """Whether a command that matches is a dry run, or ends by asking for help or the version."""
        return command[-1] in {"--help", "--version"} - self.named_flags or self.is_dry_run(command)

    def spellings(self) -> list[Command]:
        """Enough of the shortest commands that match to hold each alternative."""
        choices = (self.words[0], *self.words[1], *self.words[2])
        return [tuple(choice[at % len(choice)] for choice in choices) for at in range(max(map(len, choices)))]


class NamePattern(Pattern):
    """A wildcard for a name, with alternatives in braces or between bars."""

    globs: tuple[str, ...]

    def matches(self, name: str) -> bool:
        return any(name_matches(glob, name) for glob in self.globs)

    def is_included_in(self, others: Sequence[NamePattern]) -> bool:
        """Whether each name that it matches surely matches one of the others."""
        wider = [glob for other in others for glob in other.globs]
        return all(any(name_includes(each, glob) for each in wider) for glob in self.globs)


if TYPE_CHECKING:
    from typing import TypeVar

    P = TypeVar("P", bound=Pattern)
else:
    P = None


class PatternField(Field[P]):
    """A field whose value is one Pattern."""

    pattern_type: type[P]

    def parse(self, given: str) -> P:
        if not 0 < len(given) <= MAX_PATTERN_CHARACTERS:
            raise BadValue(f"is empty or over {MAX_PATTERN_CHARACTERS:,} characters long")
        try:
            return self.unpack((str(given), self.compile(given)))
        except UserError as error:
            raise BadValue(f"is not valid ({error})") from None

    @abstractmethod
    def compile(self, text: str) -> dict[str, object]:
        """The attributes of the pattern."""

    def render(self, value: P) -> str:
        return str(value)

    def flaws(self, value: P) -> Iterable[str]:
        flaw = next(value.flaws(), "")
        return [f"`{value}` {flaw}"] if flaw else []

    def pack(self, value: P) -> object:
        return str(value), vars(value)

    def unpack(self, packed: tuple[str, dict[str, object]]) -> P:
        pattern = self.pattern_type(packed[0])
        vars(pattern).update(packed[1])
        return pattern


class Regex(PatternField[Expression]):
    notation, metavar, sketch = "regex", "REGEX", "regex"
    pattern_type = Expression

    def compile(self, text: str) -> dict[str, object]:
        import re
        import warnings

        from pathrule.checks.required_literals import analyse

        with warnings.catch_warnings(action="ignore"):
            try:
                re.compile(text)
            except (re.error, RecursionError, OverflowError) as error:
                remedy = "Put a backslash before each literal ( [ . * + or ?"
                raise BadValue(f"is not a valid regular expression ({error})", remedy) from None
            literal, required = analyse(text)
        return {"literal": literal, "required_literals": required}


class CommandWords(PatternField[CommandPattern]):
    notation, metavar, sketch = "command", "WORDS", "words"
    pattern_type = CommandPattern

    def compile(self, text: str) -> dict[str, object]:
        from pathrule.actions.shell.commands import compile_variables, compile_words

        return {"words": compile_words(text), "variables": compile_variables(text)}


class NameGlob(PatternField[NamePattern]):
    notation, metavar, sketch = "names", "GLOB", "glob"
    pattern_type = NamePattern

    def compile(self, text: str) -> dict[str, object]:
        return {"globs": tuple(glob for part in text.split("|") for glob in expand_braces(part.strip()))}


class Flag(Field[bool]):
    notation, metavar, sketch = "flag", None, "true"
    default = False

    def parse(self, given: bool) -> bool:
        return given


class Choices(Field[tuple[str, ...]]):
    """One or more words from a fixed list.

    noun      What one of them is called.
    synonyms  For a word, the others that are read as it, with spaces between.
    groups    Words that are read as several.
    """

    notation = "choices"
    is_list = True
    default: tuple[str, ...] = ()

    def __init__(
        self,
        help: str,
        noun: str,
        words: tuple[str, ...],
        synonyms: Mapping[str, str] | None = None,
        groups: Mapping[str, tuple[str, ...]] | None = None,
    ) -> None:
        super().__init__(help)
        self.noun = noun
        self.words = words
        self.synonyms = synonyms
        self.groups = groups or {}
        self.metavar, self.sketch = f"{noun.upper()}S", f"[{'|'.join(words)}]"

    def parse(self, given: Iterable[str]) -> tuple[str, ...]:
        if chosen := tuple(dict.fromkeys(given)):
            return chosen
        raise BadValue(f"names no {self.noun}", f"List {', '.join(self.words[:-1])} or {self.words[-1]}")

    def render(self, value: tuple[str, ...]) -> list[str]:
        return list(value)

    def from_flags(self, given: list[str]) -> list[object]:
        return [",".join(given)]


class ListOf(Field[tuple[V, ...]]):
    """Any number of values of another field. A header may give one without a list around it."""

    is_list = True
    default = ()

    def __init__(self, item: Field[V]) -> None:
        super().__init__(item.help)
        self.item = item
        self.notation, self.metavar, self.sketch = item.notation, item.metavar, item.sketch

    def parse(self, given: Any) -> tuple[V, ...]:
        return tuple(map(self.item.parse, given if isinstance(given, (list, tuple)) else [given]))

    def render(self, value: tuple[V, ...]) -> object:
        items = list(map(self.item.render, value))
        return items[0] if len(items) == 1 else items

    def flaws(self, value: tuple[V, ...]) -> Iterable[str]:
        return [flaw for item in value for flaw in self.item.flaws(item)]

    def pack(self, value: tuple[V, ...]) -> object:
        return tuple(map(self.item.pack, value))

    def unpack(self, packed: tuple[object, ...]) -> tuple[V, ...]:
        return tuple(map(self.item.unpack, packed))
