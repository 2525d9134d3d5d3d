import os

from pathrule.records.layout import LayerFolder, scan


def listing_of(repo, *names):
    repo.write({f".pathrule/{name}": "Text." for name in names})
    return scan(LayerFolder("team", str(repo.root / ".pathrule")))


def test_records_are_found_in_subfolders_and_any_letter_case(repo):
    skipped = ("rules/.hidden.md", "rules/a.md~", "README.md", "skills/group/s/notes.md")
    listing = listing_of(repo, "rules/a.md", "Memories/x/B.MD", "skills/group/s/skill.md", *skipped)
    assert [(file.id, file.type) for file in listing.files] == [
        ("B", "memory"),
        ("a", "rule"),
        ("s", "skill"),
    ]
    assert not listing.problems


def test_a_skills_folder_is_watched_only_until_it_has_its_file(repo):
    listing = listing_of(repo, "skills/done/SKILL.md", "skills/begun/run.sh")
    assert sorted(map(os.path.basename, listing.folders)) == [".pathrule", "begun", "skills"]


def test_an_absent_shelf_is_watched(tmp_path):
    assert scan(LayerFolder("global", str(tmp_path / "none"))).folders == {str(tmp_path / "none"): None}


def test_misplaced_files_are_reported(repo):
    listing = listing_of(repo, "rule/a.md", "b.md", "rules/c.mdc", "skills/d.md")
    assert (listing.files, len(listing.problems)) == ([], 4)


def test_links_are_followed_only_within_the_work_tree(repo, tmp_path):
    (tmp_path / "outside.md").write_bytes(b"Secret.")
    repo.write({"docs/in.md": "Text.", ".pathrule/rules/own.md": "Text."})
    links = {
        "in.md": repo.root / "docs/in.md",
        "out.md": tmp_path / "outside.md",
        "folder": tmp_path,
        "git.md": repo.root / ".git/config",
        "gone.md": repo.root / "nothing",
        "loop": repo.root / ".pathrule/rules",
    }
    for name, target in links.items():
        (repo.root / ".pathrule/rules" / name).symlink_to(target)
    listing = listing_of(repo)
    assert [file.id for file in listing.files] == ["in", "own"]
    assert {os.path.basename(each.file) for each in listing.problems} == {
        "out.md",
        "folder",
        "git.md",
        "gone.md",
    }
