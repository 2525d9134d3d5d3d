"""Remembers the files reported after a command, so that no gate stands in the way of undoing the change."""

from __future__ import annotations

import marshal
import os

from pathrule.actions.action import DELETE
from pathrule.actions.shell.commands import program_name
from pathrule.base.contents import on_disk
from pathrule.base.locks import write_private
from pathrule.base.places import digest, state_folder
from pathrule.base.stdlib import short_hash
from pathrule.base.text import BINARY, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Action
    from pathrule.base.contents import Content

NO_FILE = ""


class Report:
    """A reported change: the file's fingerprints before and after it.

    `kept` is the copy of earlier content that git cannot bring back.
    """

    def __init__(self, earlier: str, reported: str, kept: str) -> None:
        self.earlier = earlier
        self.reported = reported
        self.kept = kept


def fingerprint(content: Content | None) -> str:
    """A short name for a file's content. For a text, it is the same however the file was saved."""
    if content is None:
        return NO_FILE
    text = content.text()
    return f"{content.size} {content.hash()}" if text in (BINARY, UNKNOWN) else text_fingerprint(text)


def text_fingerprint(text: str) -> str:
    return short_hash(text.removeprefix("\ufeff").encode("utf-8", "surrogatepass"))


def has_reports() -> bool:
    return os.path.isdir(_folder())


def read_report(path: str) -> Report | None:
    try:
        with open(_report_file(path), "rb") as file:
            return Report(*marshal.load(file))
    except (OSError, EOFError, ValueError, TypeError):
        return None


def write_report(path: str, report: Report | None) -> None:
    """Record the report on the file at this absolute path or, given None, that it was undone."""
    try:
        if report is None:
            os.unlink(_report_file(path))
            return
        write_private(_report_file(path), marshal.dumps((report.earlier, report.reported, report.kept)))
    except OSError:
        pass


def undoes_a_report(path: str, action: Action) -> bool:
    """Whether the action brings a reported file back to its earlier state, or may well do so."""
    report = read_report(path)
    if report is None:
        return False
    if report.reported != fingerprint(on_disk(path)):
        return False  # The file has changed again since.
    if action.operation == DELETE:
        return report.earlier == NO_FILE
    text = action.text()
    if UNKNOWN not in text and "\0" not in text:
        return text_fingerprint(text) == report.earlier
    # The outcome is judged afterwards. But git would also wipe the uncommitted edits that the file had.
    by_git = any(program_name(command[0]) == "git" for command in action.commands[:1])
    return report.earlier != NO_FILE and not (by_git and report.kept)


def _report_file(path: str) -> str:
    return os.path.join(_folder(), digest(path))


def _folder() -> str:
    return os.path.join(state_folder(), "reports")
