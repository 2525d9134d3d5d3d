"""Offers a check for a sentence that an agent is adding to an instruction file."""

from __future__ import annotations

import json
from pathlib import Path

from pathrule.base.wording import one_line, quoted
from pathrule.enforcing.sentences import sentences_in
from pathrule.importing.instructions.locations import locate

_MOST_OFFERS = 3


def check_offers(root: str, path: str, before: str, after: str) -> list[str]:
    """Return a line about each new sentence of the file at `path` that a check could enforce."""
    location = locate(path)
    if not location or location.format == "skill" or location.sample_folder:
        return []
    old = {sentence.text for sentence in sentences_in(before)}
    if not (added := [sentence for sentence in sentences_in(after) if sentence.text not in old]):
        return []
    # These take long to load, and most edits add no demand.
    from pathrule.enforcing.directives import Directive
    from pathrule.enforcing.drafting.plain import plain_candidates
    from pathrule.importing.instructions.repo_files import RepoFiles

    scope = (location.base or ".",)
    directives = [
        Directive(
            each.text, path, each.line + 1, scope, heading=each.heading, lead=each.lead, context=each.context
        )
        for each in added
    ]
    return [
        quoted(
            f'A check could enforce "{one_line(each.directive.text, 200)}": '
            f"{one_line(json.dumps(each.header['checks'], ensure_ascii=False), 300)}. "
            "Offer that to the user. `pathrule enforce` drafts it from the file, for them to approve."
        )
        for each in list(plain_candidates(directives, RepoFiles.of(Path(root))))[:_MOST_OFFERS]
    ]
