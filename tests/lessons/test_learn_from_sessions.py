"""`learn --sessions`, through the user's endpoint. Only the model is scripted."""

import json

import pytest

from pathrule.cli import drafts
from pathrule.lessons import run
from pathrule.lessons.drafting import current_records
from pathrule.lessons.question import SAMPLE_LESSONS
from pathrule.workspace import Workspace
from tests.replay.test_sessions import bash, said, save, write
from tests.support.chat import chat
from tests.support.cli import pathrule
from tests.support.records import CONFIG

KEY = "ghp_" + "k7Qm2Zr9Xw4Lp8Vb3Nc6Td1Yh5Gs0Ja2Ue7F"
MAIL, GEMS = SAMPLE_LESSONS
PROMPTS = ["staging drops all mail, silently", "why gem install? use bundler", "add this to AGENTS.md"]


def answer(*lessons):
    return f"Here:\n```json\n{json.dumps({'lessons': lessons})}\n```"


def sent(question):
    lines = question.partition("# The prompts")[2].splitlines()
    return [json.loads(line) for line in lines if line.startswith("{")]


def records(repo):
    return {each.id: each for each in current_records(Workspace.find(repo.root))}


@pytest.fixture
def learn(repo, home):
    """`learn(lines)` runs the command on a session. A text is a typed prompt."""
    repo.write({**CONFIG, "app/mailers/a.rb": "", ".gitignore": ".env\n", ".env": ""})

    def go(lines=PROMPTS, *flags, model=("--with", "endpoint"), **options):
        file = save(home / "s.jsonl", [said("user", x) if isinstance(x, str) else x for x in lines])
        return pathrule(repo.root, "learn", "--sessions", file, *model, *flags, **options)

    return go


def test_lessons_become_scoped_drafts_that_cite_their_session(repo, learn):
    with chat(answer(MAIL | {"status": "stable", "id": "../x"}, GEMS)):
        shown = learn()
    mail, gems = sorted(records(repo).values(), key=lambda record: record.type)
    assert (mail.status, mail.paths, mail.sources[0]["resource"]) == ("draft", ("app/mailers",), "session:s")
    assert (gems.status, gems.enforcement, len(gems.sources)) == ("draft", "strict", 2)
    assert "forbid_command: gem install" in shown.out and PROMPTS[1] in shown.out
    assert MAIL["title"] in shown.out and "Sending to scripted at 127.0.0.1" in shown.err
    pathrule(repo.root, "review", "--kind", "sentence-changed")


def test_a_person_approves_a_lesson_with_or_without_a_check(repo, learn, monkeypatch):
    monkeypatch.setattr(drafts, "can_ask", lambda workspace: True)
    with chat(answer(MAIL, GEMS)):
        learn(stdin="\nask\n")
    states = sorted((each.type, each.status, each.enforcement) for each in records(repo).values())
    assert states == [("memory", "stable", "advisory"), ("rule", "stable", "ask")]


@pytest.mark.parametrize(
    "lines",
    [
        [
            {
                "type": "response_item",
                "payload": {"type": "message", "role": "assistant", "content": "Done."},
            },
            {"type": "event_msg", "payload": {"type": "user_message", "message": PROMPTS[2]}},
        ],
        [
            {"type": "assistant.message", "data": {"content": "Done."}},
            {"type": "user.message", "data": {"content": PROMPTS[2]}},
        ],
    ],
    ids=["codex", "copilot"],
)
def test_other_clients_prompts_come_with_the_message_before(learn, lines):
    (prompt,) = learn(lines, "--json", model=()).json["prompts"]
    assert (prompt["agent_before"], prompt["text"]) == ("Done.", PROMPTS[2])


def test_only_what_is_new_in_a_session_is_read(learn):
    with chat(answer(), answer()) as questions:
        learn(), learn()
        report = learn([*PROMPTS, "one more thing to do"], "--json").json
    assert [each["typed"] for each in sent(questions[1])] == ["one more thing to do"]
    assert (len(questions), report["known"], report["unread"]) == (2, 3, 0)


def test_little_is_sent_and_no_credential_also_where_a_text_is_cut(repo, learn):
    password = "q8Zr2Lw9Xk4Vb7"
    lines = [
        "yes",
        said("assistant", [{"type": "text", "text": f"{'a ' * 90}{KEY} {'b ' * 500}ZQMIDDLE {'c ' * 500}"}]),
        f"the password is {password}, put it in",
        *bash("echo ZQCOMMAND"),
        *write(".env", "ZQIGNORED"),
        *write("app/mailers/a.rb", f"login('{password}')"),
        *write("app/mailers/a.rb", "ZQLATER"),
    ]
    with chat(answer(MAIL | {"body": f"Use {KEY} here."})) as questions:
        learn(lines)
    (prompt,) = sent(questions[0])
    assert (prompt["edited"], prompt["added"]) == (["app/mailers/a.rb"], "login('<REDACTED>')")
    assert prompt["agent_before"].startswith("a a")
    assert [word for word in (KEY[4:12], password, "ZQ") if word in questions[0]] == []
    assert [record.body for record in records(repo).values()] == ["Use ghp_<REDACTED> here."]


def test_without_a_model_or_in_a_dry_run_prompts_are_only_listed(repo, learn):
    with chat() as questions:
        likely, dry = learn(model=()).out, learn(PROMPTS, "--dry-run", "--limit", "2", "--json")
    assert [prompt in likely for prompt in PROMPTS] == [False, False, True]
    assert [each["text"] for each in dry.json["prompts"]] == PROMPTS[1:] and "Would send" in dry.err
    assert (questions, records(repo), dry.json["unread"]) == ([], {}, 3)


def test_updates_wait_in_one_draft_and_leave_the_record_in_force(repo, learn):
    checks = [{"forbid_command": "gem install"}]
    repo.record("rule", "gems", "Use Bundler 1. Keep this.", enforcement="ask", checks=checks)
    before, update = records(repo)["gems"], {"prompts": [1], "updates": "gems", "paths": ["app"]}
    newer = update | {"body": "Use Bundler 2.", "replaces": "Use Bundler 1."}
    with chat(answer(newer, update | {"body": "Pin versions."})) as questions:
        (shown,) = learn(PROMPTS, "--json").json["drafts"]
    draft = records(repo)[shown["id"]]
    assert '{"id": "gems"' in questions[0] and records(repo)["gems"] == before
    assert (draft.body.split("\n\n"), draft.status) == (
        ["Use Bundler 2. Keep this.", "Pin versions."],
        "draft",
    )
    assert (draft.checks, draft.enforcement, draft.paths) == (before.checks, "ask", before.paths)
    pathrule(repo.root, "edit", draft.id, "--status", "stable")
    assert list(records(repo)) == [draft.id]


@pytest.mark.parametrize("is_corrected", [True, False])
def test_a_failing_check_goes_back_once_and_never_costs_the_lesson(repo, learn, is_corrected):
    second = json.dumps({"answers": [GEMS | {"n": 1}]}) if is_corrected else "Sorry."
    with chat(answer(GEMS | {"checks": [{"forbid_command": "gem"}]}), second) as questions:
        shown = learn()
    (rule,) = records(repo).values()
    assert "listed under `keeps`" in questions[1] and rule.body == GEMS["body"]
    assert bool(rule.checks) == is_corrected != ("saved without its check" in shown.err)


@pytest.mark.slow
def test_a_check_that_history_breaks_is_proposed_as_advisory(repo, learn):
    repo.commit()
    repo.write({"app/mailers/a.rb": "sleep 1\n"})
    repo.commit()
    texts = {"breaks": "sleep 2", "keeps": "wait"}
    examples = {key: [{"path": "app/mailers/b.rb", "text": text}] for key, text in texts.items()}
    with chat(answer(MAIL | {"checks": [{"forbid_text": "sleep"}], "examples": examples})):
        (draft,) = learn(PROMPTS, "--json").json["drafts"]
    assert (draft["proposed"], draft["replay"]["commits"]) == ("advisory", 1)


def test_bad_answers_are_sent_back_and_a_bad_lesson_spares_the_others(repo, learn):
    last = answer(GEMS | {"checks": None, "paths": ["../.."]}, MAIL, MAIL)
    with chat(answer(MAIL | {"prompts": [9]}), answer("x"), last) as questions:
        shown = learn()
    assert "was not given" in questions[1] and "is not as asked" in questions[2]
    assert len(records(repo)) == 1 and shown.err.count("is not saved") == 2


def test_a_run_that_breaks_off_keeps_its_batches_and_goes_on_from_there(repo, learn, monkeypatch):
    monkeypatch.setattr(run, "BATCH", 2)
    with chat(answer(MAIL), 500, answer()) as questions:
        assert "The drafts so far are kept" in learn(code=2).err and len(records(repo)) == 1
        learn()
    assert [each["typed"] for each in sent(questions[2])] == PROMPTS[2:]
    assert MAIL["title"] in questions[2].partition("# Already written")[2]


@pytest.mark.parametrize("words", [("--with", "endpoint"), ("s.jsonl",)])
def test_a_model_or_a_path_needs_sessions(repo, words):
    assert "needs --sessions" in pathrule(repo.root, "learn", *words, code=2).err
