"""Tries each way of drafting on each directive."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pathrule.enforcing.directives import Directive
from pathrule.enforcing.drafting import code, commands, files, messages, workflow
from pathrule.enforcing.drafting.statement import Statement
from pathrule.enforcing.proving import Candidate
from pathrule.importing.instructions.repo_files import RepoFiles

_DRAFTERS = (messages.draft, workflow.draft, files.draft, commands.draft, code.draft)


def plain_candidates(directives: Iterable[Directive], tree: RepoFiles) -> Iterator[Candidate]:
    """A candidate for each open directive that is a plain case."""
    for directive in (each for each in directives if each.is_open):
        statement = Statement(directive, tree)
        if header := next(filter(None, (draft(statement) for draft in _DRAFTERS)), None):
            yield Candidate(directive, {"enforcement": statement.enforcement, **header})
