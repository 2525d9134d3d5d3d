import os
from pathlib import Path

import pytest

from pathrule.base.errors import UserError
from pathrule.base.places import data_folder
from tests.support.records import add, change, workspace_of

FOLDER = ".pathrule/skills/job"


@pytest.fixture
def workspace(repo):
    workspace = workspace_of(repo)
    add(workspace, "Job", "skill", files={"bin/run.sh": "One.", "notes.md": "Notes.", "same.md": "Same."})
    return workspace


def test_what_a_write_replaces_or_deletes_is_kept(repo, workspace):
    """The version cannot tell the writer of this edit."""
    repo.write({f"{FOLDER}/bin/run.sh": "By hand."})
    change(
        workspace, "job", files={"bin/run.sh": "Two.", "notes.md": None, "same.md": "Same.", "new": "New."}
    )
    (kept,) = Path(data_folder()).glob("trash/workspace-w1/*-files/job")
    files = {file.relative_to(kept).as_posix(): file.read_bytes() for file in kept.rglob("*.*")}
    assert files == {"bin/run.sh": b"By hand.", "notes.md": b"Notes."}
    assert repo.read(f"{FOLDER}/bin/run.sh") == "Two." and not workspace.store.trash.contents()


def test_a_file_that_exists_can_become_a_program(repo, workspace):
    change(workspace, "job", files={"bin/run.sh": "One."}, executable=["bin/run.sh"])
    assert os.access(repo.root / FOLDER / "bin/run.sh", os.X_OK)


@pytest.mark.parametrize("files", [{"bin": "x"}, {"bin": None}, {"notes.md/a": "x"}, {"a": "x", "a/b": "x"}])
def test_a_name_for_both_a_file_and_a_folder_is_refused_before_any_write(repo, workspace, files):
    with pytest.raises(UserError, match="both a file and a folder"):
        change(workspace, "job", files={"same.md": "Changed.", **files})
    assert repo.read(f"{FOLDER}/same.md") == "Same."


def test_one_write_can_put_a_folder_in_a_files_place_and_the_reverse(repo, workspace):
    change(workspace, "job", files={"notes.md/a": "A.", "bin": "B.", "notes.md": None, "bin/run.sh": None})
    assert (repo.read(f"{FOLDER}/notes.md/a"), repo.read(f"{FOLDER}/bin")) == ("A.", "B.")
