import gzip
import hashlib
import io
import stat
import tarfile
import zipfile

import pytest

from pathrule.base.errors import UserError
from pathrule.packs.fetching.files import MAX_BYTES, MAX_FILES
from pathrule.packs.fetching.from_archive import unpack
from tests.support.cli import pathrule
from tests.support.packs import manifest, pack, refusal
from tests.support.stores import saved

LINK = object()


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK if content is LINK else stat.S_IFREG) << 16
            archive.writestr(entry, b"target" if content is LINK else content, zipfile.ZIP_DEFLATED, 1)
    return data.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.size = (
                (tarfile.SYMTYPE, 0) if content is LINK else (tarfile.REGTYPE, len(content))
            )
            archive.addfile(entry, None if content is LINK else io.BytesIO(content))
    return gzip.compress(data.getvalue(), 1)


def publish(server, name, data):
    (server.folder / name).write_bytes(data)
    return f"{server.url}/{name}", "--sha256", hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize(("name", "make"), [("house.zip", zipped), ("house.tar.gz", tarred)])
def test_an_archive_is_pinned_by_its_checksum(repo, server, name, make):
    url, *pin = publish(server, name, make({"house-1/rules/a.md": b"One.", "house-1/CLAUDE.md": LINK}))
    assert "--sha256" in refusal(repo, "add", url) and not server.requests
    assert pin[1] in pathrule(repo.root, "pack", "add", url, "--dry-run").out
    assert pack(repo, "add", url, *pin) == {"a": "created"}
    assert manifest(repo, "house")["source"] == {"kind": "archive", "location": url, "sha256": pin[1]}

    _, *pin = publish(server, name, make({"./rules/a.md": b"Two."}))
    assert f"is {pin[1]}, and not" in refusal(repo, "update", "house")
    assert pack(repo, "update", "house", *pin) == {"a": "updated"}
    assert pack(repo, "update", "house", "--source", *publish(server, "3", make({"rules/a.md": b"Three."})))
    assert saved(repo)["a"].record.body == "Three."


def test_only_a_confirmed_update_uses_the_network(repo, server, claude):
    url, *pin = publish(server, "house.zip", zipped({"rules/a.md": b"One."}))
    pack(repo, "add", url, *pin)
    server.requests.clear()
    assert "One." in claude.start().context
    for command in (["pack", "list"], ["list"], ["export"], ["pack", "remove", "house", "--dry-run"]):
        pathrule(repo.root, *command)
    assert url in pathrule(repo.root, "pack", "update", "house", code=2).err
    assert not server.requests


def test_redirects_are_followed_over_https_only(repo, server):
    _, *pin = publish(server, "house.zip", zipped({"rules/a.md": b"One."}))
    plain = server.url.replace("https:", "http:")
    server.redirects |= {
        "/moved.zip": "/house.zip",
        "/plain.zip": f"{plain}/house.zip",
        "/loop.zip": "/loop.zip",
    }
    for name, cause in {"plain": "not https", "loop": "more than 5 times", "gone": "answers 404"}.items():
        assert cause in refusal(repo, "add", f"{server.url}/{name}.zip", *pin)
    assert pack(repo, "add", f"{server.url}/moved.zip", *pin) == {"a": "created"}


def test_an_untrusted_certificate_is_refused(repo, server, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "CERTIFICATE_VERIFY_FAILED" in refusal(repo, "add", *publish(server, "a.zip", b""))


def test_a_download_has_a_limit(repo, server):
    with (server.folder / "big.zip").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "limit of 64 MiB" in refusal(repo, "add", f"{server.url}/big.zip", "--sha256", "0" * 64)


@pytest.mark.parametrize("make", [zipped, tarred])
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"rules/../../a.md": b""}, "would leave its folder"),
        ({"..\\a.md": b""}, "would leave its folder"),
        ({"/rules/a.md": b""}, "would leave its folder"),
        ({"C:/a.md": b""}, "would leave its folder"),
        ({"rules/a.md": LINK}, "is a link"),
        ({"rules": LINK, "rules/a.md": b""}, "is a link"),
        ({f"rules/{n}.md": b"" for n in range(MAX_FILES + 1)}, "more files than"),
    ],
)
def test_a_hostile_archive_is_refused(make, files, cause):
    with pytest.raises(UserError, match=cause):
        unpack(make(files), "")


@pytest.mark.parametrize("make", [zipped, tarred])
def test_an_archive_that_unpacks_past_the_limit_is_refused(make):
    with pytest.raises(UserError, match="limit of 64 MiB"):
        unpack(make({"rules/a.md": bytes(MAX_BYTES + 1)}), "")


@pytest.mark.parametrize("make", [zipped, tarred])
def test_damage_anywhere_gives_a_clear_error_or_the_same_files(make):
    whole = make({"top/packs/a/rules/a.md": b"One."})
    assert unpack(whole, "packs/a")["rules/a.md"].data == b"One."
    refused = 0
    for at in range(len(whole)):
        for data in (whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]):
            try:
                assert all(file.data == b"One." for file in unpack(data, "packs/a").values())
            except UserError:
                refused += 1
    assert refused >= len(whole)
