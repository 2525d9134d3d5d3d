"""Reads a file before it is written, so that nothing is saved that would come back different."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pathrule.base.errors import UserError
from pathrule.records.decoding import Decoded
from pathrule.records.files import read_limited
from pathrule.records.header.fields import Unread
from pathrule.records.layout import RecordFile
from pathrule.records.model import Problem, Record
from pathrule.records.reader import MAX_RECORD_BYTES, parse_record, version_of

_NEW_FILE = Decoded("")


def file_of(record: Record) -> RecordFile:
    return RecordFile(record.file, record.id, record.type, record.layer)


def record_in(file: RecordFile) -> Record:
    """Return a file's record. One that does not load gives an empty draft, to repair or remove it by."""
    data = read_limited(file.path, MAX_RECORD_BYTES)
    stand_in = Record(
        file.id, file.type, file.id, "", file.layer, file.path, version_of(data), status="draft"
    )
    return parse_record(data, file)[0] or stand_in


def readable(data: bytes, file: RecordFile) -> tuple[Record, list[Problem]]:
    """Return the record in these bytes, and its faults. Raises UserError where there is no record."""
    record, problems = parse_record(data, file)
    if record is None:
        raise UserError(str(problems[0]))
    return record, problems


def encoded(text: str, like: Decoded = _NEW_FILE) -> bytes:
    try:
        return like.encode(text)
    except UnicodeEncodeError:
        raise UserError("the text is not valid Unicode; pass it as UTF-8") from None


def new_faults(problems: Sequence[Problem], earlier: Sequence[Problem]) -> list[Problem]:
    known = {problem.message for problem in earlier}
    return [problem for problem in problems if problem.message not in known]


def refusal(problem: Problem) -> UserError:
    return UserError(f"nothing was saved, to avoid this: {problem.message}. {problem.remedy}.")


def read_back(data: bytes, meant: Record, earlier: Sequence[Problem] = ()) -> Record:
    """The record that these bytes hold. It must be the one meant, with no fault but the `earlier` ones.

    What could not be read earlier must still be there.
    """
    record, problems = parse_record(data, file_of(meant))
    if faults := new_faults(problems, earlier):
        raise refusal(faults[0])
    if erased := [fault for fault in new_faults(earlier, problems) if isinstance(fault, Unread)]:
        raise UserError(
            f"nothing was saved, for that would erase what could not be read; correct this first: {erased[0]}"
        )
    assert record
    expected = vars(replace(meant, version=record.version))
    if different := [name for name, value in vars(record).items() if value != expected[name]]:
        raise UserError(
            f"nothing was saved, for the {different[0]} of {meant.id} would not read back as given; "
            "leave out unusual characters, or edit the file itself"
        )
    return record
