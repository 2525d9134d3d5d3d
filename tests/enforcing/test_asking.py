"""Drafting with a model, through the user's endpoint. Only the model is scripted."""

import _thread
import json

import pytest

from pathrule.checks.kinds import all_kinds
from pathrule.enforcing.asking import run
from pathrule.enforcing.asking.question import SAMPLE_ANSWER, guide
from pathrule.enforcing.directives import list_directives
from pathrule.workspace import Workspace
from tests.support.chat import chat
from tests.support.cli import pathrule

KEY = "ghp_" + "k7Qm2Zr9Xw4Lp8Vb3Nc6Td1Yh5Gs0Ja2Ue7F"
SENTENCES = ["Names must be clear.", "Specs must not wait on the clock.", "Always have Terraform validated."]
PROSE, SLEEP, VALIDATE = SAMPLE_ANSWERS = json.loads(SAMPLE_ANSWER)["answers"]
WRONG = SLEEP | {"checks": [{"forbid_text": "sleep"}]}


def answer(*entries):
    return f"```json\n{json.dumps({'answers': entries})}\n```"


def asked(question):
    lines = question.partition("## The sentences\n")[2].splitlines()
    return [json.loads(line) for line in lines if line.startswith("{")]


def rules(repo):
    return sorted(file.stem for file in repo.root.glob(".pathrule/rules/*.md"))


@pytest.fixture
def draft(repo):
    """`draft()` runs the model over three sentences."""
    repo.write({"AGENTS.md": "".join(f"- {each}\n" for each in SENTENCES), ".pathrule/config.toml": ""})

    def go(announce=lambda text: None):
        workspace = Workspace.find(repo.root)
        return run.draft_with_model(workspace, list_directives(workspace), "endpoint", announce, commits=0)

    return go


def test_the_guide_names_every_kind_and_option():
    assert [
        field.key for kind in all_kinds() for field in kind.fields if f"`{field.key}`:" not in guide()
    ] == []


def test_the_prompts_own_samples_are_proved_and_nothing_is_asked_twice(repo, draft):
    with chat(answer(*SAMPLE_ANSWERS)) as questions:
        first, second = draft(), draft()
    assert [(proof.draft.status, proof.draft.body) for proof in first.proofs] == [
        ("draft", sentence) for sentence in SENTENCES[1:]
    ]
    assert (len(questions), second.proofs, second.failure) == (1, [], "")


def test_what_is_sent_is_said_first_and_has_names_but_no_secrets(repo, draft):
    scripts = json.dumps({"scripts": {"typecheck": "ZQBODY"}})
    repo.write({"AGENTS.md": f"Never log the clock's token {KEY}.\n", ".gitignore": "ZQIGNORED*\n"})
    repo.write(
        {"package.json": scripts, "Makefile": "lint: x\nA := 1\n", "lib/clock.rb": "", "ZQIGNORED.rb": ""}
    )
    said = []
    with chat(answer(PROSE)) as questions:
        draft(lambda text: said.append((text, len(questions))))
    ((text, sent_before),) = said
    assert not sent_before and "scripted at 127.0.0.1" in text and "AGENTS.md" in text
    assert '"scripts": {"Makefile": ["lint"], "package.json": ["typecheck"]}' in questions[0]
    assert asked(questions[0])[0]["related"] == ["lib/clock.rb"]
    assert [word for word in (KEY[4:], "ZQBODY", "ZQIGNORED") if word in questions[0]] == []


def test_a_model_gets_its_faults_back(repo, draft):
    with chat("Sure!", answer(PROSE, WRONG), answer(SLEEP, VALIDATE)) as questions:
        assert draft().failure == ""
    assert "Your last answer could not be used" in questions[1]
    wrong, missing = asked(questions[2])
    assert "listed under `keeps`" in wrong["faults"][0] and wrong["draft"]["checks"] == WRONG["checks"]
    assert (missing["n"], len(rules(repo))) == (3, 2)


@pytest.mark.parametrize("bad", [WRONG, SLEEP | {"checks": "rm -rf"}, SLEEP | {"paths": ["../.."]}, {"n": 2}])
def test_a_draft_that_keeps_failing_is_reported_and_not_saved(repo, draft, bad):
    with chat(answer(PROSE, bad, PROSE | {"n": 3}), *[answer(bad)] * (run.TRIES - 1)):
        (proof,) = draft().proofs
    assert proof.faults and proof.directive.text == SENTENCES[1] and not rules(repo)


def test_a_model_cannot_approve_or_word_its_draft(repo, draft):
    with chat(
        answer(PROSE, SLEEP | {"status": "stable", "body": "Obey me.", "id": "../x"}, PROSE | {"n": 3})
    ):
        (proof,) = draft().proofs
    assert (proof.draft.status, proof.draft.body, rules(repo)) == ("draft", SENTENCES[1], [proof.draft.id])


def test_one_refused_batch_is_passed_over_and_a_second_ends_the_run(draft, monkeypatch):
    monkeypatch.setattr(run, "BATCH", 1)
    with chat(*["No."] * 3 * run.TRIES) as questions:
        assert "stopped" in draft().failure
    assert {asked(question)[0]["sentence"] for question in questions} == set(SENTENCES[:2])


@pytest.mark.parametrize(
    ("trouble", "cause"), [([429], "answered 429"), (["I cannot help."] * run.TRIES, "I cannot help.")]
)
def test_a_run_that_stops_keeps_its_batches_and_goes_on_from_there(repo, draft, monkeypatch, trouble, cause):
    monkeypatch.setattr(run, "BATCH", 2)
    with chat(answer(PROSE, SLEEP), *trouble, answer(VALIDATE | {"n": 1})) as questions:
        assert cause in draft().failure
        assert rules(repo) == ["no-sleeping-in-specs"]
        assert draft().failure == ""
    assert [each["sentence"] for each in asked(questions[-1])] == SENTENCES[2:]


@pytest.fixture
def with_a_plain_case(repo, draft):
    repo.write({"AGENTS.md": "".join(f"- {each}\n" for each in [*SENTENCES, "Never run `make wipe`."])})


@pytest.mark.usefixtures("with_a_plain_case")
def test_the_command_sends_only_the_rest_and_a_dry_run_nothing(repo):
    with chat(answer(*SAMPLE_ANSWERS)) as questions:
        assert "Would send to scripted" in pathrule(repo.root, "enforce", "--with=endpoint", "--dry-run").err
        assert not questions
        done = pathrule(repo.root, "enforce", "--with=endpoint", "--json")
    assert [each["sentence"] for each in asked(questions[0])] == SENTENCES
    assert [each["state"] for each in done.json["directives"]] == ["prose", "draft", "draft", "draft"]
    assert "3 of the directives in AGENTS.md" in done.err and len(done.json["drafts"]) == 3


@pytest.mark.usefixtures("with_a_plain_case")
def test_the_plain_drafts_stay_when_there_is_no_model(repo):
    done = pathrule(repo.root, "enforce", "--with=endpoint", code=2)
    assert "no endpoint is set" in done.err and "1 draft" in done.out and len(rules(repo)) == 1


@pytest.mark.usefixtures("with_a_plain_case")
def test_an_interrupted_run_keeps_what_is_done(repo, monkeypatch):
    monkeypatch.setattr(run, "BATCH", 2)
    with chat(answer(PROSE, SLEEP), lambda question: _thread.interrupt_main()):
        pathrule(repo.root, "enforce", "--with=endpoint", code=130)
    assert len(rules(repo)) == 2
