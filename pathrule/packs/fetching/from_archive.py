"""A pack in a zip or tar archive, fetched over https."""

from __future__ import annotations

import gzip
import hashlib
import io
import re
import stat
import tarfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial

import httpx

from pathrule.base.errors import UserError
from pathrule.base.places import STORE
from pathrule.packs.fetching.files import (
    MAX_BYTES,
    Member,
    PackFile,
    below,
    is_pack,
    pack_files,
    require_within_limits,
)
from pathrule.records.files import is_executable

TIMEOUT = 300
MAX_REDIRECTS = 5
MAX_MEMBERS = 50_000

_SILENCE = 30
_LEAVES_THE_FOLDER = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error),
    *(EOFError, ValueError, OverflowError, RuntimeError),
)


def read(url: str, sha256: str, folder: str) -> tuple[dict[str, PackFile], str]:
    """The pack's files, and the archive's checksum. A checksum that is given is compared before all else."""
    try:
        data = _download(url)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UserError(f"{url} cannot be fetched: {error}") from None
    found = hashlib.sha256(data).hexdigest()
    if sha256 not in ("", found):
        raise UserError(
            f"the checksum of {url} is {found}, and not {sha256}; "
            "if its publisher confirms the new one, give it with --sha256"
        )
    return unpack(data, folder), found


def _download(url: str) -> bytes:
    deadline, data = time.monotonic() + TIMEOUT, bytearray()
    with httpx.Client(timeout=_SILENCE, headers={"Accept-Encoding": "identity"}) as client:
        for _ in range(MAX_REDIRECTS + 1):
            with client.stream("GET", url) as response:
                if response.next_request:
                    if response.next_request.url.scheme != "https":
                        raise UserError(f"{url} redirects to an address that is not https")
                    url = str(response.next_request.url)
                    continue
                if not response.is_success:
                    raise UserError(f"{url} answers {response.status_code} {response.reason_phrase}")
                for chunk in response.iter_raw():
                    data += chunk
                    require_within_limits(0, len(data))
                    if time.monotonic() > deadline:
                        raise UserError(f"{url} did not arrive within {TIMEOUT} s; check the connection")
                return bytes(data)
    raise UserError(f"{url} redirects more than {MAX_REDIRECTS} times")


def unpack(data: bytes, folder: str) -> dict[str, PackFile]:
    members: dict[str, Member] = {}
    try:
        for count, (typed, member) in enumerate(_zipped(data) if data[:2] == b"PK" else _tarred(data), 1):
            name = typed.replace("\\", "/")
            if _LEAVES_THE_FOLDER.search(name):
                raise UserError(f"the archive holds {typed[:200]}, which would leave its folder")
            if count > MAX_MEMBERS:
                raise UserError(f"the archive has more entries than the limit of {MAX_MEMBERS:,}")
            if member and not name.startswith("__MACOSX/") and "/._" not in f"/{name}":
                members["/".join(part for part in name.split("/") if part not in ("", "."))] = member
        return pack_files(_unwrapped(members, folder), folder)
    except _DAMAGE as error:
        raise UserError(f"the download is no readable zip, tar or tar.gz archive ({error})") from None


def _unwrapped(members: dict[str, Member], folder: str) -> dict[str, Member]:
    """The members without the one top folder, named after the version, that code hosts add."""
    tops = {name.partition("/")[0] for name in members}
    is_direct = below(members, folder) if folder else is_pack(members) or STORE in tops
    return members if is_direct or len(tops) != 1 else below(members, tops.pop()) or members


def _zipped(data: bytes) -> Iterator[tuple[str, Member | None]]:
    """Each entry's name and member. A folder's member is None."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    for entry in archive.infolist():
        # zipfile unpacks the other methods without any bound.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it uses another compression than deflate")
        mode = entry.external_attr >> 16
        is_regular = stat.S_IFMT(mode) in (0, stat.S_IFREG)
        member = Member(entry.file_size, partial(_unzip, archive, entry), is_executable(mode), is_regular)
        yield entry.filename, None if entry.filename.endswith(("/", "\\")) else member


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """An entry's content. No more is unpacked than the entry declares."""
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def _tarred(data: bytes) -> Iterator[tuple[str, Member | None]]:
    if data[:2] == b"\x1f\x8b":
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        require_within_limits(0, len(data))
    for entry in tarfile.TarFile(fileobj=io.BytesIO(data), errors="replace"):
        if entry.size < 0:
            raise ValueError("an entry has a negative size")
        content = partial(_untar, data, entry)
        member = Member(
            entry.size, content, is_executable(entry.mode), entry.isreg() and not entry.issparse()
        )
        yield entry.name, None if entry.isdir() else member


def _untar(data: bytes, entry: tarfile.TarInfo) -> bytes:
    return data[entry.offset_data : entry.offset_data + entry.size]
