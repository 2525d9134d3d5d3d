import pytest

from pathrule.base.contents import Blobs, on_disk, same_bytes, same_text
from pathrule.base.text import BINARY, UNKNOWN


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_a_commit_and_the_disk_give_the_same_contents(tmp_path, repo, hashes):
    repo = type(repo)(tmp_path)
    repo.git("init", "-q", f"--object-format={hashes}")
    files = {f"{folder}f{n}*": f"{folder} {n}\n" for folder in ("", "a/", "a/b/") for n in range(10)}
    files |= {"a/b/c/alone": "", "long": "x" * 2_000_000}
    repo.write({**files, "a/unasked": "x", ".gitignore": "my*"})
    blobs = Blobs(str(repo.root)).in_commit(repo.commit(), [*files, "missing", "a"])
    assert {path: blob.text() for path, blob in blobs.items()} == files
    assert all(same_bytes(blob, on_disk(str(repo.root / path))) for path, blob in blobs.items())
    assert not same_bytes(blobs["f1*"], on_disk(str(repo.root / "f2*")))


def test_what_is_binary_or_too_large_has_no_text(repo):
    utf16 = "one\r\n".encode("utf-16")
    repo.write({"film": b"\0" * 9_000_000, "dump": "x" * 9_000_000, "wide": utf16, "plain": "one\n"})
    names = ["film", "dump", "wide", "plain"]
    on_the_disk = {name: on_disk(str(repo.root / name)) for name in names}
    for contents in Blobs(str(repo.root)).in_commit(repo.commit(), names), on_the_disk:
        assert [contents[name].text() for name in names] == [BINARY, UNKNOWN, "one\n", "one\n"]
        assert same_text(contents["wide"], contents["plain"])
