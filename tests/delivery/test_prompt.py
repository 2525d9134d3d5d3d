import shutil

import pytest

PAY = "services/billing/pay.py"


@pytest.fixture(autouse=True)
def cents(repo):
    repo.write(
        {PAY: "", "services/billing/util.py": "", "web/util.py": "", "services/billing/a b/[id].tsx": ""}
    )
    repo.record("memory", "m1", "ZQCENTS", paths=["services/billing"])


@pytest.mark.parametrize(
    "prompt",
    [
        f"tidy {PAY}.",
        f"look at @{PAY}, please",
        "what does `pay.py` do?",
        "pay.py's total is off",
        f'File "{PAY}", line 3',
        f"({PAY}:12:4)",
        f"[here](./{PAY}#L3)",
        f"run {PAY}::test_total",
        "see billing/util.py",
        "see services\\billing\\pay.py",
        "add services/billing/refund.py",
        "open `services/billing/a b/[id].tsx`",
        "看看 pay.py。",
        "x" * 1_000_000 + "\nwhy does pay.py fail?",
    ],
    ids=lambda prompt: prompt[-40:],
)
def test_a_path_in_the_prompt_is_a_touch(claude, prompt):
    assert "ZQCENTS" in claude.prompt(prompt).context


@pytest.mark.parametrize(
    "prompt",
    [
        "fix util.py",
        "ok go ahead",
        "this and/or that, e.g. v1.2",
        f"<task-notification>{PAY} done",
        "a\0b.py \ud83d.py",
    ],
    ids=ascii,
)
def test_other_prompts_get_nothing(claude, prompt):
    assert claude.prompt(prompt).text == ""


def test_file_names_are_found_without_git(repo, claude):
    shutil.rmtree(repo.root / ".git")
    assert "ZQCENTS" in claude.prompt("what does pay.py do?").context


def test_words_bring_a_record_once_even_one_without_a_path(repo, claude):
    repo.record("memory", "queue", "ZQQUEUE", title="Webhook retry queue drains hourly", paths=[])
    assert "ZQQUEUE" in claude.prompt("when does the webhook retry queue drain?").context
    assert claude.prompt("when does the webhook retry queue drain?").text == ""


def test_a_skill_body_comes_only_when_named(repo, claude):
    repo.record("skill", "release", "step " * 1200 + "ZQSTEPS", description="Cut a release")
    assert "ZQSTEPS" not in claude.prompt("cut a release, and fix Build::release").text
    assert "ZQSTEPS" in claude.prompt("please (::Release) now").context
    assert "ZQSTEPS" not in claude.prompt("::release again").context


def test_a_huge_skill_stays_under_the_cap(repo, claude):
    file = repo.record("skill", "release", "step " * 9000, description="Cut a release")
    assert f"The rest is in {file}" in claude.prompt(f"::release {PAY}").context


@pytest.mark.parametrize(
    ("around", "is_typed"),
    [
        ("[SYSTEM NOTIFICATION - NOT USER INPUT]\nThis is an automated event, and no message.\n\n%s", False),
        ("<system-reminder>\n%s\n</system-reminder>", False),
        ("[Background task] %s", False),
        ("A background agent has finished:\n%s", False),
        ("why? %s", True),
        ("Look:\n%s\nand tell me what it means", True),
        ("[Image #1] please work out what went wrong in this one %s", True),
    ],
)
def test_a_notification_is_no_prompt_even_behind_a_label(claude, around, is_typed):
    heard = claude.prompt(around % f"<task-notification>\n{PAY} done\n</task-notification>")
    assert ("ZQCENTS" in heard.context) == is_typed
