"""tar, zip and the compressors."""

from __future__ import annotations

import os

from pathrule.actions.shell.state import MAX_ITEMS
from pathrule.actions.shell.tables import Arguments, Program
from pathrule.actions.shell.wildcards import Wildcard, any_matches
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand

_TAR = Program(
    values="-f --file -C --directory -T --files-from -X --exclude --strip-components --transform -I"
)
_LARGEST_LISTED = 32 * 2**20
_SUFFIXES = {"gzip": ".gz", "gunzip": ".gz", "bzip2": ".bz2", "bunzip2": ".bz2", "xz": ".xz", "unxz": ".xz"}


def tar(call: SimpleCommand) -> None:
    args = Arguments(_TAR, _with_dashes(call.args.operands))
    archive, folder = args.value("-f --file", "-"), args.value("-C --directory", ".")
    if args.has("-c -r -u --create --append --update"):
        for word in args.operands:
            if word not in args.values("--exclude"):
                call.read(os.path.join(folder, word))
            if args.has("--remove-files"):
                call.delete(os.path.join(folder, word))
        call.write(archive)
        return
    call.read(archive)
    if args.has("-x --extract --get") and not args.has("-O --to-stdout"):
        names = None if args.has("--transform --exclude -X -T") else _members(call, archive, zipped=False)
        depth = args.value("--strip-components", "0")
        if names is not None and depth.isdecimal():
            names = ["/".join(name.split("/")[int(depth[:3]) :]) for name in _chosen(names, args.operands)]
        _extract(call, folder, names, keeps=args.has("-k --keep-old-files --skip-old-files"))
    elif not args.has("-t --list -d --diff -x --extract"):
        call.lose_track()


def _with_dashes(words: list[str]) -> list[str]:
    """Rewrite tar's old style of flags: `czf a.tgz` becomes `-c -z -f a.tgz`."""
    if not words or words[0].startswith("-"):
        return words
    rest = iter(words[1:])
    flags = [[f"-{letter}", next(rest, "")] if letter in "fCTX" else [f"-{letter}"] for letter in words[0]]
    return [word for flag in flags for word in flag] + list(rest)


def unzip(call: SimpleCommand) -> None:
    archive, *wanted = call.args.operands or ["-"]
    call.read(archive)
    if call.dry:
        return
    names = None if call.args.has("-x -u -f") else _members(call, archive, zipped=True)
    if names is not None:
        names = [os.path.basename(name) if call.args.has("-j") else name for name in _chosen(names, wanted)]
    _extract(call, call.args.value("-d", "."), names, keeps=call.args.has("-n"))


def _chosen(names: list[str], wanted: list[str]) -> list[str]:
    wildcards = [Wildcard(word.rstrip("/") + below) for word in wanted for below in ("", "/*")]
    return [name for name in names if not wanted or any_matches(wildcards, name)]


def _members(call: SimpleCommand, archive: str, *, zipped: bool) -> list[str] | None:
    """The files in an archive on disk, or None if they cannot be listed quickly."""
    import tarfile
    import zipfile

    path = call.path(archive)
    if path and not call.plan.exists(path) and call.shell.knows_disk:
        return []
    if not path or call.plan.is_written(path) or not os.path.isfile(path):
        return None
    call.shell.scan.spend(MAX_ITEMS)
    try:
        if os.path.getsize(path) > _LARGEST_LISTED:
            return None
        if zipped:
            with zipfile.ZipFile(path) as zip_file:
                names = [name for name in zip_file.namelist() if not name.endswith("/")]
            return names if len(names) <= MAX_ITEMS else None
        names = []
        with tarfile.open(path) as tar_file:
            for count, member in enumerate(tar_file):
                if count > MAX_ITEMS or member.offset_data + member.size > _LARGEST_LISTED:
                    return None
                names += [] if member.isdir() else [member.name]
        return names
    except Exception:  # Each format and compressor has errors of its own for a damaged file.
        return None


def _extract(call: SimpleCommand, folder: str, names: list[str] | None, *, keeps: bool) -> None:
    if names is None and (path := call.path(folder)):
        call.plan.change_within(path)
    for name in filter(None, names or []):
        word = f"{folder}/{name}"
        if ".." not in name.split("/") and not (keeps and call.exists(word)):
            call.write(word)
    call.lose_track()


def zip_files(call: SimpleCommand) -> None:
    words = call.words[1 : call.words.index("-x") if "-x" in call.words else None]
    archive, *files = Arguments(call.program, words).operands or ["-"]
    for word in [] if call.args.has("-d") else files:
        call.read(word)
        if call.args.has("-m --move"):
            call.delete(word)
    call.write(archive if "." in archive or archive == "-" else archive + ".zip")


def compress(call: SimpleCommand) -> None:
    suffix = call.args.value("-S --suffix", _SUFFIXES[call.name])
    expands = "un" in call.name or call.args.has("-d --decompress")
    for word in call.args.operands:
        call.read(word)
        path = call.path(word)
        if UNKNOWN in word or (path and call.plan.is_folder(path)):
            if call.args.has("-r --recursive") or not path:
                call.edit(word)
        elif (
            word.endswith(suffix) == expands
            and path
            and (call.plan.exists(path) or not call.shell.knows_disk)
        ):
            call.write(word.removesuffix(suffix) if expands else word + suffix)
            if not call.args.has("-k --keep"):
                call.delete(word)
