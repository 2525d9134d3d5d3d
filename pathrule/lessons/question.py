"""Words what a model is told about a batch of prompts, and reads the lessons in its answer."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from pathrule.base.wording import shortened
from pathrule.checks.kinds.forbid_command import ForbidCommand
from pathrule.enforcing.asking.facts import Facts
from pathrule.enforcing.asking.question import guide
from pathrule.enforcing.directives import Directive
from pathrule.lessons.prompts import PastPrompt
from pathrule.models.model import BadAnswer, list_in
from pathrule.operations.vetting.duplicates import words_of
from pathrule.records.credentials import redacted
from pathrule.records.model import WHOLE_REPOSITORY, Record

LESSONS = "lessons"
SAMPLE_LESSONS: list[dict[str, object]] = [
    {
        "prompts": [1],
        "type": "memory",
        "title": "Staging has no mail server",
        "body": "Mail that is sent on staging is dropped without an error. Look in the outbox table.",
        "paths": ["app/mailers"],
    },
    {
        "prompts": [2, 3],
        "type": "rule",
        "title": "Install gems with Bundler",
        "body": "Use `bundle add`, never `gem install`, so that the lock file stays complete.",
        "paths": ["."],
        "checks": [{ForbidCommand.kind: "gem install"}],
        "examples": {"breaks": [{"command": "gem install rake"}], "keeps": [{"command": "gem list"}]},
    },
]

_MOST_WRITTEN = 40
_WRITTEN_CHARACTERS = 600


class AnsweredLesson(BaseModel):
    """A lesson as a model gave it. Any other key is ignored."""

    prompts: list[int] = Field(min_length=1)
    type: Literal["rule", "memory"] = "rule"
    title: str = ""
    body: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
    paths: list[str] = [WHOLE_REPOSITORY]
    exclude: list[str] = []
    updates: str = ""
    replaces: str = ""
    enforcement: object = None
    checks: object = None
    examples: object = None


def question(
    facts: Facts, records: Iterable[Record], directives: Iterable[Directive], batch: Sequence[PastPrompt]
) -> str:
    """The whole question about these prompts. What is the same in each comes first."""
    sample = f'{{"{LESSONS}": [\n' + ",\n".join(map(json.dumps, SAMPLE_LESSONS)) + "\n]}"
    task = files(__package__).joinpath("task.md").read_text("utf-8").replace("$sample", sample)
    prompts = (
        {"n": n, "agent_before": p.agent_before, "typed": p.text, "edited": p.edited, "added": p.added}
        for n, p in enumerate(batch, 1)
    )
    return (
        f"{task}{guide()}\n# The repository\n\n{_lines([facts.summary])}\n"
        f"# Already written\n\n{_lines(_related(records, directives, batch))}\n"
        f"# The prompts, oldest first\n\n{_lines(prompts)}\n"
        f'Now give the JSON object with "{LESSONS}".\n'
    )


def lessons_in(answer: str, batch: Sequence[PastPrompt]) -> list[AnsweredLesson]:
    """The lessons of an answer, without credentials. Raises BadAnswer."""
    lessons = []
    for number, entry in enumerate(list_in(redacted(answer), LESSONS), 1):
        given = {key: value for key, value in entry.items() if value} if isinstance(entry, dict) else entry
        try:
            lessons.append(AnsweredLesson.model_validate(given))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
            raise BadAnswer(f"lesson {number} is not as asked ({'; '.join(faults)})") from None
        if not all(1 <= n <= len(batch) for n in lessons[-1].prompts):
            raise BadAnswer(f"lesson {number} cites a prompt that was not given")
    return lessons


def _related(
    records: Iterable[Record], directives: Iterable[Directive], batch: Sequence[PastPrompt]
) -> Iterator[dict[str, object]]:
    """The records and instructions of whose words one of the prompts has the largest share."""
    said = [words_of(prompt.text, prompt.added) for prompt in batch]

    def share(text: str) -> float:
        words = {word for word in words_of("", text) if len(word) > 3 or not word.isascii()}
        return max(len(words & each) for each in said) / (len(words) + 3)

    def nearest(written: Iterable[tuple[str, dict[str, object]]]) -> Iterator[dict[str, object]]:
        for text, about in sorted(written, key=lambda each: -share(each[0]))[:_MOST_WRITTEN]:
            yield {**about, "text": shortened(redacted(text), _WRITTEN_CHARACTERS)}

    yield from nearest((f"{r.title}\n{r.body}", {"id": r.id, "paths": r.paths}) for r in records)
    yield from nearest((each.quote or each.text, {"file": each.file}) for each in directives)


def _lines(items: Iterable[dict[str, object]]) -> str:
    filled = ({key: value for key, value in item.items() if value} for item in items)
    return "".join(f"{json.dumps(item, ensure_ascii=False)}\n" for item in filled)
