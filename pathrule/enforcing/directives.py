"""Lists what a team's instruction files and records demand, and which rule enforces each demand."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from pathrule.base.wording import shortened
from pathrule.enforcing.sentences import Sentence, sentences_in
from pathrule.importing.drafts import Note
from pathrule.importing.instructions.reading import Passage
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.importing.saving.tracking import followed
from pathrule.importing.selection import select_passages
from pathrule.operations.dismissals import Dismissals, Rejection
from pathrule.records.decoding import decode
from pathrule.records.model import Layer, Record
from pathrule.records.provenance import cited_directives, text_digest
from pathrule.records.reader import MAX_RECORD_BYTES, load_record
from pathrule.workspace import Workspace

State = Literal["enforced", "draft", "prose"]

_LONGEST_CONTEXT = 1200


@dataclass(frozen=True)
class Directive:
    """A sentence that demands something, where it stands, and the rule that checks it."""

    text: str
    file: str
    """From the repository's root, where it lies inside."""
    line: int
    paths: tuple[str, ...]
    """The scope that its file gives it. Empty where a client loads the file only on request."""
    exclude: tuple[str, ...] = ()
    layer: Layer = "team"
    heading: str = ""
    lead: str = ""
    """What introduces its list or heads its column, such as "Don't:". It may turn the meaning round."""
    context: str = ""
    """Its paragraph, item or table row."""
    quote: str = ""
    """The body of a rule that is made from it."""
    copies: tuple[str, ...] = ()
    """The other files that say the same for the same scope, or that import it."""
    state: State = "prose"
    rule: str | None = None
    is_rejected: bool = False
    """A person removed or deprecated its rule, so it gets no other."""

    @cached_property
    def key(self) -> str:
        """Names the directive in any clone, whatever its file, line, wrapping and emphasis."""
        text = unicodedata.normalize("NFKC", self.text).casefold()
        return text_digest(ascii([re.findall(r"`[^`]+`|[^\W_]+", text), self.paths]))

    @property
    def is_open(self) -> bool:
        """Whether a rule may be drafted for it."""
        return self.state == "prose" and not self.is_rejected and bool(self.paths)

    def checked_by(self, rule: Record) -> Directive:
        if rule.status == "deprecated":
            return replace(self, is_rejected=True)
        return replace(self, state="draft" if rule.status == "draft" else "enforced", rule=rule.id)


@dataclass(frozen=True)
class Inventory:
    """A repository's directives, and what they were read from."""

    directives: list[Directive]
    records: list[Record]
    tree: RepoFiles
    notes: list[Note]
    """The files and parts of files that could not be read."""

    @property
    def notices(self) -> list[str]:
        return [f"{note.file} was not read in full: {note.reason}." for note in self.notes]


def list_directives(workspace: Workspace) -> Inventory:
    """Read the instruction files and the records. It changes nothing, and leaves credentials out."""
    files = (file for file in workspace.files() if file.layer != "global")
    records = [record for file in files if (record := load_record(file)[0])]
    selection = select_passages(workspace, records)
    passages = [each for each in selection.found.passages if each.layer in workspace.layers]
    found = [
        *(each for passage in passages for each in _in_passage(passage, selection.tree)),
        *(each for record in records for each in _in_record(workspace, record)),
    ]
    by_strength = sorted(records, key=lambda record: ("deprecated", "draft", "stable").index(record.status))
    rules = {key: record for record in by_strength if record.checks for key in cited_directives(record)}
    dismissals = Dismissals(workspace)
    directives = [
        each.checked_by(rules[each.key])
        if each.key in rules
        else replace(each, is_rejected=Rejection(each.key, each.layer == "team") in dismissals)
        for each in _distinct(found)
    ]
    unread = {path for path, source in selection.found.sources.items() if source.unread}
    notes = [note for note in selection.found.notes if note.kind == "skipped" and note.file in unread]
    return Inventory(directives, records, selection.tree, notes)


def _in_passage(passage: Passage, tree: RepoFiles) -> Iterator[Directive]:
    if passage.found.location.sample_folder:
        return
    scope = passage.scope
    source = Directive("", passage.origin, 0, scope.paths, scope.exclude, passage.layer)
    source = replace(source, copies=(passage.found.path,))
    yield from _placed(source, passage.text, tree.read(passage.origin, MAX_RECORD_BYTES))


def _in_record(workspace: Workspace, record: Record) -> Iterator[Directive]:
    """A rule with checks is one directive. Text that follows an instruction file is read there instead."""
    if record.type == "skill" or record.status == "deprecated" or cited_directives(record):
        return
    source = Directive("", workspace.shown(record.file), 1, record.paths, record.exclude, record.layer)
    if record.checks:
        yield replace(source, text=record.title).checked_by(record)
    elif record.status == "stable" and not followed(record):
        with open(record.file, "rb") as file:
            yield from _placed(replace(source, heading=record.title), record.body, file.read())


def _placed(source: Directive, text: str, whole_file: bytes) -> Iterator[Directive]:
    """The directives of a text, each with its line in the file that the text was taken from."""
    numbers = _line_numbers(text.split("\n"), decode(whole_file).text.split("\n"))
    return (_directive(source, sentence, numbers[sentence.line]) for sentence in sentences_in(text))


def _directive(source: Directive, sentence: Sentence, line: int) -> Directive:
    return replace(
        source,
        text=sentence.text,
        line=line,
        heading=sentence.heading or source.heading,
        lead=sentence.lead,
        context=shortened(sentence.context, _LONGEST_CONTEXT),
        quote=sentence.quote,
    )


def _line_numbers(kept: list[str], whole: list[str]) -> list[int]:
    """For each line of a text, its number in the file, which may also have a header and comments."""
    whole, numbers, number = [line.strip() for line in whole], [], 0
    for line in map(str.strip, kept):
        try:
            number = whole.index(line, number) + 1 if line else number
            numbers.append(number)
        except ValueError:  # A credential was taken out of it.
            numbers.append(next((at for at in range(number, len(whole)) if whole[at]), number) + 1)
    return numbers


def _distinct(directives: Iterable[Directive]) -> list[Directive]:
    """One of each directive, the team's first, with the files that repeat it."""
    kept: dict[str, Directive] = {}
    for each in sorted(directives, key=lambda each: each.layer != "team"):
        first = kept.setdefault(each.key, each)
        if first.layer == each.layer:
            others = dict.fromkeys((*first.copies, each.file, *each.copies))
            kept[each.key] = replace(first, copies=tuple(file for file in others if file != first.file))
    return list(kept.values())
