"""Changes to clients' files: all are worked out first, so that a refusal leaves every file as it was."""

import contextlib
import difflib
import io
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from pathrule.base.checkout import left_out, sparse_remedy
from pathrule.base.errors import UserError
from pathrule.base.git import GitError, git, git_fields
from pathrule.base.places import STORE
from pathrule.base.request import expand_home
from pathrule.clients import backups
from pathrule.clients.declaration import ClientFile
from pathrule.records.decoding import NotText, decode
from pathrule.records.files import clear_leftovers, read_limited, write_atomically

MAX_FILE_BYTES = 16 * 2**20


class ClientFileChange(BaseModel):
    path: str
    action: Literal["created", "updated", "removed"]
    diff: str
    backup: str | None = None
    """Where the earlier content is kept. A dry run keeps none."""


@dataclass
class _Draft:
    """A file's text on disk and the text it is to have. None stands for no file."""

    name: str
    file: Path
    old: str | None
    new: str | None
    first_install: bool = False


class Changes:
    """Pending changes to files, named from a root. `finish` makes them."""

    def __init__(self, root: Path, *, follow_links: bool = False) -> None:
        self._root = root.resolve()
        self._follow_links = follow_links
        self._drafts: dict[Path, _Draft] = {}

    def text(self, name: str) -> str | None:
        """The file's text with the changes so far."""
        return self._draft(name).new

    def exists(self, name: str) -> bool:
        return self.text(name) is not None

    def alters(self, name: str) -> bool:
        return self._draft(name).new != self._draft(name).old

    def put(self, name: str, text: str | None) -> None:
        self._draft(name).new = text

    def install(self, file: ClientFile) -> None:
        """Add our part to a file. One that was deleted, but is still tracked, starts from git's text."""
        draft = self._draft(file.path)
        text = draft.new or deleted_text(self._root, file.path) or ""
        if draft.new == draft.old:
            draft.first_install = file.uninstall(text) == text
        draft.new = file.install(text)

    def uninstall(self, file: ClientFile) -> bool:
        """Take our part out, and say whether there was one."""
        draft = self._draft(file.path)
        # A file that never names us is not parsed, so a fault in it cannot get in the way.
        if not draft.new or "pathrule" not in draft.new:
            return False
        remaining = file.uninstall(draft.new)
        if remaining == draft.new:
            return False
        original = self.original(file.path)
        if original is not None:
            draft.new = original if file.install(original) == draft.new else remaining
        elif file.is_blank(remaining) and not (self._root / file.path).is_symlink():
            draft.new = None
        else:
            draft.new = remaining
        return True

    def original(self, name: str) -> str | None:
        """The file's text before it was first set up, if it had one and that was on this machine."""
        content = backups.original(self._draft(name).file)
        return None if content is None else _decode(content)

    def finish(self, *, dry_run: bool) -> list[ClientFileChange]:
        """Report the changes and, unless this is a dry run, make them."""
        drafts = [draft for draft in self._drafts.values() if draft.new != draft.old]
        refuse_left_out(self._root, [draft.name for draft in drafts if draft.old is None])
        reports = [_report(draft) for draft in drafts]
        if not dry_run:
            for draft, report in zip(drafts, reports, strict=True):
                report.backup = _back_up(draft)
            for draft in drafts:
                self._write(draft)
            clear_leftovers(str(file.parent) for file in self._drafts)
        return reports

    def _write(self, draft: _Draft) -> None:
        if draft.new is not None:
            # Clients go on to keep credentials in their user-level files.
            mode = backups.PRIVATE if os.path.isabs(draft.name) else 0o666
            write_atomically(draft.file, _encode(draft.new), mode=mode)
            return
        draft.file.unlink()
        remove_empty_folders(self._root, draft.name)

    def _draft(self, name: str) -> _Draft:
        file = Path(os.path.realpath(self._root / name))
        if not (self._follow_links or os.path.isabs(name)):
            self._refuse_foreign_link(name, file)
        if file not in self._drafts:
            text = _read(name, file)
            self._drafts[file] = _Draft(name, file, text, text)
        return self._drafts[file]

    def _refuse_foreign_link(self, name: str, file: Path) -> None:
        """Refuse a link out of the work tree, unless git knows that it did not come with the clone."""
        if file.is_relative_to(self._root):
            inside = file.relative_to(self._root).parts
            if ".git" not in (part.lower() for part in inside):
                return
        steps = [*reversed(Path(name).parents), Path(name)]
        link = next((step for step in steps if (self._root / step).is_symlink()), Path(name)).as_posix()
        if not _is_untracked(self._root, link):
            raise UserError(
                f"{link} is a link that may have come with the repository, and it leads to {file}. "
                "Nothing was changed; remove the link, or pass --follow-links to write there"
            )


def refuse_left_out(root: Path, names: Iterable[str]) -> None:
    """Refuse to create files that git has, and that a sparse checkout leaves out."""
    wanted = {name for name in names if not os.path.isabs(name)}
    tops = sorted({name.partition("/")[0] for name in wanted})
    if files := [file for file in left_out(str(root), *tops) if file in wanted]:
        remedy = sparse_remedy(file.partition("/")[0] for file in files)
        raise UserError(
            f"git has {', '.join(files[:5])}, which this sparse checkout leaves out. "
            f"Nothing was changed. {remedy}"
        )


def deleted_text(root: Path, name: str) -> str | None:
    """The text in git's index of a file that the checkout lacks; None for any other file."""
    if os.path.isabs(name) or os.path.lexists(root / name):
        return None
    try:
        return _decode(git(str(root), "cat-file", "blob", f":0:{name}"))
    except GitError:
        return None


def remove_empty_folders(root: Path, name: str) -> None:
    """Remove the folders that a removed file has left empty, as git would."""
    with contextlib.suppress(OSError):  # The first folder that is not empty, or is a link, ends this.
        for folder in (root / name).parents:
            if folder in (root, Path(expand_home("~"))):
                break
            folder.rmdir()


def _is_untracked(root: Path, name: str) -> bool:
    try:
        return git_fields(str(root), "ls-files", "-z", "--others", "--", name) == [name]
    except GitError:
        return False


def _read(name: str, file: Path) -> str | None:
    try:
        content = read_limited(file, MAX_FILE_BYTES)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"{name} cannot be read: {error.strerror}. Nothing was changed") from None
    if b"\0" in content and name.startswith(f"{STORE}/"):
        # No client reads our own config, so it may be UTF-16. A change saves it as UTF-8.
        with contextlib.suppress(NotText):
            return decode(content).text
    if b"\0" in content:
        raise UserError(f"{name}:1: not UTF-8 text. Nothing was changed; save it as UTF-8 and try again")
    return _decode(content)


def _back_up(draft: _Draft) -> str | None:
    content = None if draft.old is None else _encode(draft.old)
    if draft.first_install:
        backups.remember_original(draft.file, content)
    return None if content is None else str(backups.back_up(draft.file, content))


def _report(draft: _Draft) -> ClientFileChange:
    old_name, new_name = [
        "/dev/null" if text is None else f"{side}/{draft.name.lstrip('/')}"
        for side, text in (("a", draft.old), ("b", draft.new))
    ]
    lines = difflib.unified_diff(_lines(draft.old), _lines(draft.new), old_name, new_name)
    diff = "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
    return ClientFileChange(
        path=draft.name,
        action="created" if draft.old is None else "removed" if draft.new is None else "updated",
        diff=_encode(diff).decode(errors="replace"),
    )


def _lines(text: str | None) -> list[str]:
    return io.StringIO(text or "", newline="\n").readlines()


def _decode(content: bytes) -> str:
    """Decode so that bytes that are not UTF-8, such as an old comment's accent, can be written back."""
    return content.decode(errors="surrogateescape")


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
