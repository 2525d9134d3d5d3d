"""Keeps many packs current, and notices what was weakened."""

import json
import re
import shutil

import pytest

from tests.support.cli import pathrule
from tests.support.packs import contents, manifest, pack, page, refusal
from tests.support.repo import PROTECT, Repo
from tests.support.stores import saved


@pytest.fixture
def sources(repo, tmp_path):
    """Three packs of one rule each, added."""
    folder = Repo(tmp_path.resolve())
    for name in "abc":
        folder.write({f"{name}/rules/{name}.md": page("One.", paths=[name], **PROTECT)})
        pack(repo, "add", folder.root / name)
    return folder


def reword(repo, file, body):
    repo.write({file: repo.read(file).replace("One.", body)})


def update(repo, *arguments, code):
    return pathrule(repo.root, "pack", "update", *arguments, code=code)


def behind(repo, code):
    report = update(repo, "--all", "--check", "--json", code=code).json
    return [each["name"] for each in report["packs"] if each["behind"]]


def test_a_check_changes_nothing_and_an_update_settles_it(repo, sources):
    reword(repo, ".pathrule/rules/a.md", "Ours.")
    assert behind(repo, 0) == []
    reword(sources, "b/rules/b.md", "Two.")
    (sources.root / "c/rules/c.md").rename(sources.root / "c/rules/d.md")
    before = contents(repo)
    assert behind(repo, 1) == ["b", "c"]
    assert update(repo, "a", "--check", code=0).out == "a is up to date.\n"
    assert "b: would be updated" in update(repo, "b", "--check", "--yes", code=1).out
    assert update(repo, "b", "--check", "--json", code=1).json["behind"]
    update(repo, "--all", code=2)
    assert contents(repo) == before
    update(repo, "--all", "--yes", code=0)
    assert behind(repo, 0) == [] and sorted(saved(repo)) == ["a", "b", "d"]


def test_a_conflict_is_behind_until_it_is_settled(repo, sources):
    reword(repo, ".pathrule/rules/a.md", "Ours.")
    reword(sources, "a/rules/a.md", "Theirs.")
    update(repo, "--all", "--yes", code=0)
    assert "a: in conflict; add `--take a` or `--keep a`" in update(repo, "--all", "--check", code=1).out
    pack(repo, "update", "a", "--keep", "a")
    assert behind(repo, 0) == []


def test_a_commit_that_leaves_the_records_alone_puts_no_pack_behind(repo, tmp_path):
    source = Repo.make(tmp_path / "house.git")
    source.write({"rules/a.md": page()})
    source.commit()
    pack(repo, "add", source.root)
    source.commit("Something else")
    assert behind(repo, 0) == []


def test_a_pack_that_fails_neither_passes_nor_hides_the_others(repo, sources):
    shutil.rmtree(sources.root / "a")
    repo.write({".pathrule/packs/b.json": "{"})
    checked = update(repo, "--all", "--check", code=2)
    assert checked.out == "c is up to date.\n" and "error: a: " in checked.err and "error: b: " in checked.err
    update(repo, "a", "--check", code=2)
    reword(sources, "c/rules/c.md", "Two.")
    assert behind(repo, 1) == ["c"]
    report = update(repo, "--all", "--yes", "--json", code=2).json
    assert [each["name"] for each in report["failures"]] == ["a", "b"]
    assert "Two." in repo.read(".pathrule/rules/c.md")


def test_options_that_do_not_go_together_are_refused(repo):
    assert "name or --all" in refusal(repo, "update")
    assert "name or --all" in refusal(repo, "update", "a", "--all")
    assert "about one pack" in refusal(repo, "update", "--all", "--ref", "v2")
    assert "writes nothing" in refusal(repo, "update", "a", "--check", "--take", "a")
    assert "no packs" in update(repo, "--all", "--check", code=0).out


def mentions(repo):
    """What doctor and review say of weakened packs. That fails neither."""
    notes = pathrule(repo.root, "doctor", "--json", code=None).json["notes"]
    review = pathrule(repo.root, "review", "--kind", "pack-weakened", "--json").json
    said = [each["evidence"] for each in review["findings"]] + review["notices"]
    return [each["message"] for each in notes if each["kind"] == "pack-weakened"], said


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"enforcement": "ask"}, "lowers enforcement"),
        ({"checks": [{"protect": ["delete"]}]}, "drops or loosens"),
        ({"paths": ["a/inner"]}, "takes a out of the scope"),
        ({"status": "deprecated"}, "makes the rule deprecated"),
        (None, "removes the rule"),
    ],
)
def test_a_rule_that_was_weakened_is_mentioned_until_it_is_taken_back(repo, sources, fields, reason):
    repo.record("rule", "b", "Reworded, and wider.", paths=["b", "more"], **PROTECT)
    file = repo.record("rule", "a", "One.", **{"paths": ["a"], **PROTECT, **(fields or {})})
    if fields is None:
        file.unlink()
    for (said,) in mentions(repo):
        assert f"rule a is weaker than in the pack a: a change here {reason}" in said
    pack(repo, "update", "a", "--take", "a")
    assert mentions(repo) == ([], [])


def test_an_update_that_weakens_a_rule_says_so_and_how_to_land_it(repo, sources):
    repo.commit()
    sources.write({"a/rules/a.md": page("One.", paths=["a/inner"], **PROTECT)})
    (sources.root / "b/rules/b.md").rename(sources.root / "b/rules/d.md")
    reword(sources, "c/rules/c.md", "Two.")
    packs = update(repo, "--all", "--yes", "--json", code=0).json["packs"]
    (narrowed,), (dropped,), reworded = (each["notices"] for each in packs)
    assert "for rule a, this update takes a out of the scope" in narrowed
    assert "for rule b, this update removes the rule" in dropped and reworded == []
    assert "Pathrule-Waive" in dropped
    pathrule(repo.root, "check", "--base", "HEAD", code=1)
    repo.commit("Update\n\nPathrule-Waive: a from the pack\nPathrule-Waive: b from the pack")
    pathrule(repo.root, "check", "--base", "HEAD~", code=0)


def test_doctor_finds_a_merge_conflict_in_a_manifest(repo, sources):
    file = ".pathrule/packs/b.json"
    repo.write({file: "<<<<<<< HEAD\n" + repo.read(file)})
    findings = pathrule(repo.root, "doctor", "--json", code=1).json["findings"]
    (found,) = (each for each in findings if each["kind"] == "broken-record")
    assert "the pack b cannot be updated" in found["message"] and file in found["remedy"]
    ((), (said,)) = mentions(repo)
    assert "pack b cannot be updated" in said and file in said


def test_a_conflict_is_mentioned_while_it_can_be_settled(repo, sources):
    def conflicts():
        notes = pathrule(repo.root, "doctor", "--json", code=None).json["notes"]
        said = [f"{each['message']} {each['remedy']}" for each in notes] + mentions(repo)[1]
        return re.findall(r"conflicts with yours.*`pathrule pack update (\w) --take \1`", "\n".join(said))

    for name in "ab":
        reword(repo, f".pathrule/rules/{name}.md", "Ours.")
        reword(sources, f"{name}/rules/{name}.md", "Theirs.")
    update(repo, "--all", "--yes", code=0)
    assert conflicts() == ["a", "b", "a", "b"]
    pack(repo, "update", "a", "--keep", "a")
    (repo.root / ".pathrule/rules/b.md").unlink()
    assert conflicts() == []


def test_a_built_in_pack_starts_out_neither_weakened_nor_behind(repo):
    pack(repo, "add", "migrations", "--under", "app")
    assert mentions(repo) == ([], []) and behind(repo, 0) == []


def test_an_old_pathrule_warns_before_it_takes_a_built_in_pack_back(repo):
    record_id = min(pack(repo, "add", "secrets"))
    newer = manifest(repo, "secrets")
    newer["records"][record_id]["base"]["body"] += "\nFrom a later version."
    repo.write({".pathrule/packs/secrets.json": json.dumps(newer)})
    assert "older" not in update(repo, "--all", "--check", code=1).err
    repo.write({".pathrule/config.toml": 'requires = "99.0"\n'})
    for flag, code in (("--check", 1), ("--yes", 0)):
        assert "may take secrets back to an older version" in update(repo, "--all", flag, code=code).err
    assert "older" not in update(repo, "--all", "--yes", code=0).err


def test_a_partner_moves_under_a_folder_as_a_scope_does(repo, tmp_path):
    checks = [{"require_change": "{a.md,*.ts}"}, {"require_read": "{a.md,*.txt}"}]
    Repo(tmp_path).write({"house/rules/r.md": page(paths=["{a.md,*.ts}"], checks=checks)})
    pack(repo, "add", tmp_path / "house", "--under", "app")
    rule = saved(repo)["r"].record
    (partner,), file = rule.checks[0].partners, rule.checks[1].file
    assert rule.paths == ("app/a.md", "app/**/*.ts")
    paths = ("app/a.md", "app/deep/a.md", "app/deep/b.ts", "app/deep/b.txt", "b.ts")
    assert [path for path in paths if partner.covers(path)] == ["app/a.md", "app/deep/b.ts"]
    assert [path for path in paths if file.covers(path)] == ["app/a.md", "app/deep/b.txt"]
