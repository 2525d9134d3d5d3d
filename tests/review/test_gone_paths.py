import shutil

import pytest

from pathrule.base.errors import UserError
from pathrule.operations.reading import show_record
from pathrule.review import review
from tests.support.records import AGENT, add, workspace_of
from tests.support.repo import PROTECT, Repo
from tests.support.review import act, findings, only

FILES = ("src/api/users.py", "src/api/gen/types.py", "src/main.py", "docs/guide é.md", "Node.js", ".env")


@pytest.fixture
def repo(repo):
    repo.write({name: f"The text of {name}\n" * 9 for name in FILES})
    workspace_of(repo)
    repo.commit()
    return repo


def shown(repo, record_id="note"):
    return show_record(workspace_of(repo), record_id)


@pytest.mark.parametrize(
    ("scope", "new"),
    [
        ("src/api", "lib/http"),
        ("src/api/users.py", "lib/http/users.py"),
        ("src/api/**/*.py", "lib/http/**/*.py"),
        ("src/api/{gen,users.py}", "lib/http/{gen,users.py}"),
    ],
)
def test_a_scope_follows_its_files_through_several_renames(repo, scope, new):
    repo.record("memory", "note", paths=[scope, "docs"])
    repo.git("mv", "src/api", "src/http")
    first = repo.commit()
    repo.git("mv", "src", "lib")
    repo.commit()
    assert first[:10] in only(repo).evidence and new in only(repo).fix
    act(repo, "apply")
    assert shown(repo).paths == [new, "docs"]
    assert not findings(repo)


def test_a_rename_counts_before_its_commit_and_takes_exclusions_along(repo):
    repo.record("memory", "note", paths=["src/api"], exclude=["src/api/gen"])
    repo.git("mv", "src/api", "src/http")
    before = only(repo)
    repo.commit()
    assert "in the work tree" in before.evidence and only(repo).id == before.id
    act(repo, "apply")
    assert (shown(repo).paths, shown(repo).exclude) == (["src/http"], ["src/http/gen"])


@pytest.mark.parametrize(
    ("paths", "left", "status"), [(["docs"], ["docs"], "deprecated"), (["docs", "src"], ["src"], "stable")]
)
def test_a_deleted_scope_is_dropped_but_never_widened(repo, paths, left, status):
    repo.record("memory", "note", paths=paths)
    repo.git("mv", "docs", "manual")
    repo.commit()
    repo.git("rm", "-rq", "manual")
    assert f"deleted in {repo.commit()[:10]}" in only(repo).evidence
    act(repo, "apply")
    assert (shown(repo).paths, shown(repo).status) == (left, status)


def test_files_that_left_a_pattern_are_for_a_person_to_follow(repo):
    repo.git("mv", "docs/guide é.md", "docs/guide.rst")
    repo.record("memory", "note", paths=["docs/*.md"])
    assert "docs/guide.rst" in only(repo).evidence
    with pytest.raises(UserError, match="Give it the new paths"):
        act(repo, "apply")


def test_scopes_that_are_meant_to_be_empty_are_no_finding(repo):
    repo.record("memory", "future", "A.", paths=["src/planned", "*.rs"])
    repo.record("memory", "secret", "B.", paths=[".env"])
    repo.record("memory", "half", "C.", paths=["src"])
    repo.record("memory", "retired", "D.", paths=["docs"], status="deprecated")
    repo.record("rule", "stay-away", "E.", paths=["docs"], checks=[{"protect": ["create"]}])
    add(workspace_of(repo), "Elsewhere", paths=["docs"], layer="global")
    repo.git("rm", "-rq", ".env", "docs", "src/api")
    repo.write({".gitignore": ".env\n"})
    repo.commit()
    assert not findings(repo)


@pytest.mark.parametrize("operations", [["read"], ["create", "modify"]])
def test_a_rule_that_keeps_a_file_out_is_still_needed_without_it(repo, operations):
    repo.record("rule", "note", paths=["**/.env"], checks=[{"protect": operations}])
    repo.git("rm", "-q", ".env")
    repo.commit()
    assert not findings(repo)


def test_examples_follow_a_rename(repo):
    def examples(folder):
        breaks = [{"path": f"{folder}/a.md", "text": "x"}, {"command": f"echo x > ./{folder}/a.md"}]
        return {"breaks": breaks, "keeps": [{"command": "make docs"}, {"command": "touch src/docs/a"}]}

    checks = [{"protect": ["create", "modify"], "unless_command": "make docs"}]
    repo.record("rule", "note", paths=["docs"], checks=checks, examples=examples("docs"))
    repo.git("mv", "docs", "manual")
    act(repo, "apply")
    assert (shown(repo).paths, shown(repo).examples) == (["manual"], examples("manual"))


@pytest.mark.parametrize(
    ("file", "body"),
    [
        ("app/[id]/page.tsx", "See `{}` first."),
        ("app/(shop)/cart.tsx", "Start there (see {})."),
        ("app/[...slug].tsx", "See [it]({})."),
        ("app/+page.svelte", "See {}."),
        ("app/my notes.md", "See `{}` first."),
        ("app/clean.py", "Old rows are removed by `{}` each night."),
        ("app/test_a.py", "Run `pytest {}::test_x` first."),
    ],
)
def test_any_way_of_naming_a_file_is_followed(repo, file, body):
    repo.write({file: "Its text\n" * 9})
    repo.record("memory", "note", body.format(file))
    repo.commit()
    repo.git("mv", "app", "web")
    act(repo, "apply", "file-gone")
    assert shown(repo).body == body.format(file.replace("app/", "web/"))


def test_an_agent_cannot_move_a_strict_rule(repo):
    repo.record("rule", "note", paths=["src/api"], **PROTECT)
    repo.git("mv", "src/api", "src/http")
    with pytest.raises(UserError, match="only a person"):
        act(repo, "apply", actor=AGENT)


@pytest.mark.parametrize(
    ("paths", "body", "new"),
    [
        (["."], "See `src/api/users.py:12`.", "See `src/api/people.py:12`."),
        (["."], "Read [it](./src/api/users.py), first.", "Read [it](./src/api/people.py), first."),
        (["src"], "In api/users.py. Not my-users.py.", "In api/people.py. Not my-users.py."),
        (["src"], "**users.py** has them.", "**people.py** has them."),
    ],
)
def test_a_named_file_is_respelled(repo, paths, body, new):
    repo.record("memory", "note", body, paths=paths)
    repo.git("mv", "src/api/users.py", "src/api/people.py")
    repo.commit()
    act(repo, "apply", "file-gone")
    assert shown(repo).body == new


def test_a_named_folder_that_was_deleted_needs_a_person(repo):
    repo.record("memory", "note", "Guides are in docs/.")
    shutil.rmtree(repo.root / "docs")
    assert (only(repo).kind, only(repo).actions) == ("file-gone", ["verify", "dismiss"])


@pytest.mark.parametrize(
    "body",
    [
        "Copy src/api/example.py, which never existed.",
        "src/api/users.py was removed; do not look for it.",
        "src/api/users.py was replaced by main.py.",
        "It moved from src/api/users.py to main.py.",
        "Never recreate `src/api/users.py`.",
        "See https://example.invalid/src/api/users.py",
        "Each package has a users.py.",
        "Start in main.py.",
        "Keep keys in .env.",
        "The docs are good.",
    ],
)
def test_other_names_are_no_finding(repo, body):
    repo.record("memory", "note", body)
    repo.git("rm", "-rq", "src/api", "docs", ".env")
    repo.git("mv", "src/main.py", "main.py")
    repo.write({".gitignore": ".env\n"})
    repo.commit()
    assert not findings(repo)


def test_without_history_the_review_says_what_it_cannot_see(repo, tmp_path):
    repo.record("memory", "note", paths=["src/api"])
    repo.git("mv", "src/api", "src/http")
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    shallow = review(workspace_of(Repo(tmp_path / "shallow")))
    shutil.rmtree(repo.root / ".git")
    bare = review(workspace_of(repo))
    assert not shallow.findings and "--unshallow" in shallow.notices[0]
    assert not bare.findings and "without git" in bare.notices[0]


def test_a_partial_clone_downloads_nothing(repo, tmp_path):
    repo.record("memory", "note", paths=["src/api"])
    repo.git("mv", "src/api", "src/http")
    repo.git("rm", "-rq", "docs")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), str(tmp_path / "partial"))
    clone = Repo(tmp_path / "partial")
    objects = clone.git("count-objects", "-v")
    assert "src/http" in only(clone).fix
    assert clone.git("count-objects", "-v") == objects


def test_a_plain_folder_name_is_not_looked_for_above_the_scope(repo):
    repo.record("memory", "note", "A plugin has a docs/ of its own.", paths=["src/api"])
    repo.git("rm", "-rq", "docs")
    assert not findings(repo)


@pytest.mark.parametrize("fate", [["mv", "docs", "manual"], ["rm", "-rq", "docs"]])
def test_a_fix_leaves_the_other_scopes_as_they_are(repo, fate):
    repo.record("memory", "note", paths=["a, b/*.py", "docs"])
    repo.git(*fate)
    act(repo, "apply")
    assert shown(repo).paths[0] == "a, b/*.py"


def test_a_folder_that_became_a_link_does_not_hide_what_git_ignores(repo):
    repo.record("memory", "secret", "A.", paths=[".env"])
    repo.record("memory", "linked", "B.", paths=["src/api/users.py"])
    repo.git("mv", "src", "lib")
    repo.git("rm", "-q", ".env")
    (repo.root / "src").symlink_to("lib")
    repo.write({".gitignore": ".env\n"})
    repo.commit()
    assert not findings(repo)
