import pytest

from pathrule.operations.context import pushed_context
from pathrule.workspace import Workspace
from tests.support.cli import pathrule


@pytest.fixture(autouse=True)
def records(repo, home):
    repo.write({"api/pay.py": ""})
    repo.record("rule", "english", "ZQROOT")
    repo.record("memory", "cents", "ZQCENTS " * 2000, paths=["web", "api"], exclude=["*.md"])
    repo.record("memory", "maybe", paths=["api"], status="draft")
    repo.record("memory", "queue", "ZQQUEUE", title="Webhook retry queue drains hourly", paths=["jobs"])
    mine = home / ".local/share/pathrule/global/memories/mine.md"
    mine.parent.mkdir(parents=True)
    mine.write_text("---\npaths: [api]\n---\nZQMINE\n", "utf-8")


def test_every_record_in_scope_comes_whole_with_its_reason(repo):
    context = pathrule(repo.root / "api", "context", "--json", "new/a.py").json
    assert [(each["id"], each["why"]) for each in context["records"]] == [
        ("cents", "api/new/a.py is in api"),
        ("mine", "api/new/a.py is in api"),
        ("english", "applies to the whole repository"),
    ]
    assert context["records"][0]["body"].count("ZQCENTS") == 2000 and 0 < context["characters"] <= 6000


def test_what_is_left_out_is_explained(repo):
    text = pathrule(repo.root, "context", "api/notes.md").out
    assert "api/notes.md is excluded by *.md" in text and "its status is draft" in text


def test_a_prompt_is_explained(repo):
    prompt = "when does the webhook queue drain, in pay.py?"
    why = {
        each["id"]: each["why"]
        for each in pathrule(repo.root, "context", "--json", "--prompt", prompt).json["records"]
    }
    assert "webhook" in why["queue"] and why["cents"] == "the prompt names a path in its scope"
    assert "No record applies" in pathrule(repo.root, "context", "--prompt", "ok go ahead").out


def test_a_path_outside_the_repository_is_refused(repo):
    assert "outside" in pathrule(repo.root, "context", "../elsewhere", code=2).err


def test_a_client_without_hooks_gets_what_a_hook_would_push(repo, claude):
    assert pushed_context(Workspace.find(repo.root), ["api/pay.py"]).text == claude.read("api/pay.py").context


def test_layers_that_a_workspace_may_not_see_stay_out(repo):
    team = Workspace.find(repo.root, layers=("team",), is_remote=True)
    text = pushed_context(team, ["api"], "api/pay.py and the webhook retry queue").text
    assert "ZQQUEUE" in text and "mine" not in text
