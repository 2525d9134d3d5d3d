import json
from pathlib import Path

from pathrule.activity.checkpoints import checkpoint_file
from pathrule.index.refresh import fresh_cache
from tests.support.claude import Claude


def test_start_brings_what_applies_everywhere_and_a_map_of_the_rest(repo, claude):
    repo.record("rule", "english", "ZQROOT")
    repo.record("memory", "cents", "ZQCENTS", paths=["services/billing"])
    repo.record("memory", "loose", "ZQLOOSE", paths=[])
    repo.record("memory", "draft", "ZQDRAFT", status="draft")
    repo.record("skill", "release", "ZQSTEPS", description="Cut a release")
    text = claude.start().context
    assert "ZQROOT" in text and "Cut a release" in text and "services/billing (1)" in text
    assert "search_records" in text
    assert not any(mark in text for mark in ("ZQCENTS", "ZQLOOSE", "ZQDRAFT", "ZQSTEPS"))


def test_start_in_a_subfolder_brings_its_records(repo):
    repo.write({"web/ui/a.ts": ""})
    repo.record("memory", "web", "ZQWEB", paths=["web"])
    assert "ZQWEB" in Claude(repo, cwd=str(repo.root / "web/ui")).start().context


def test_resume_repeats_nothing_but_compaction_and_subagents_start_afresh(repo, claude):
    repo.record("rule", "english", "ZQROOT")
    repo.record("memory", "cents", "ZQCENTS", paths=["billing"])
    claude.start()
    claude.read("billing/a.py")
    assert claude.start("resume").context == ""
    agent = claude.subagent()
    assert "ZQROOT" in agent.hook("SubagentStart").context
    assert "ZQCENTS" in agent.read("billing/a.py").context
    assert claude.read("billing/a.py").text == ""
    assert "ZQROOT" in claude.start("compact").context
    assert "ZQCENTS" in claude.read("billing/a.py").context


def test_faults_in_records_are_announced_once(repo, claude):
    repo.write({".pathrule/rules/torn.md": "---\n<<<<<<< HEAD\npaths: [a]\n=======\n>>>>>>> x\n---\nText\n"})
    assert ".pathrule/rules/torn.md:2" in claude.start().notice
    assert claude.read("a.py").notice == claude.start("compact").notice == ""
    assert claude.subagent().hook("SubagentStart").notice == ""


def test_a_nested_store_is_ignored_and_reported(repo, claude):
    repo.write({".pathrule/config.toml": "", "pkg/.pathrule/memories/a.md": "ZQNESTED\n"})
    assert "pkg/.pathrule is ignored" in claude.start().notice
    assert claude.read("pkg/a.py").text == ""


def test_two_files_with_one_id_both_load_and_are_reported(repo, claude):
    repo.record("memory", "twin", "ZQONE")
    repo.record("rule", "twin", "ZQTWO")
    heard = claude.start()
    assert "ZQONE" in heard.context and "ZQTWO" in heard.context
    assert "the id twin is also that of" in heard.notice


def test_a_checkpoint_opens_the_next_session_on_its_branch_only(repo, claude):
    repo.record("memory", "any")
    repo.commit()
    file = Path(checkpoint_file(fresh_cache(str(repo.root))))
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps({"at": 0, "summary": "ZQDONE", "next_steps": ["ZQNEXT"]}), "utf-8")
    assert "ZQDONE\nNext: ZQNEXT" in claude.start().context
    assert "ZQDONE" not in claude.subagent().hook("SubagentStart").context
    repo.git("checkout", "-qb", "other")
    assert "ZQDONE" not in Claude(repo).start().context


def test_a_repository_without_a_store_is_told_nothing(claude):
    assert claude.start().context == ""
