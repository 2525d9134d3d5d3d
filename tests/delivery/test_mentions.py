import pytest

PAY, BILLING = "services/billing/pay.py", ["services/billing"]


@pytest.mark.parametrize(
    "prompt",
    [
        "tidy {root}/services/billing/pay.py",
        "fix the Dockerfile",
        "in `CODEOWNERS`",
        "pay.py(12,5): error",
        "see a/services/billing/pay.py",
    ],
)
def test_a_prompt_names_a_file(repo, claude, prompt):
    repo.write({f"services/billing/{name}": "x" for name in ("pay.py", "Dockerfile", "CODEOWNERS")})
    repo.record("memory", "m", "ZQ", paths=BILLING)
    assert "ZQ" in claude.prompt(prompt.format(root=repo.root)).context


def test_a_grep_glob_is_a_touch(repo, claude):
    repo.write({PAY: "x"})
    repo.record("memory", "m", "ZQ", paths=BILLING)
    assert "ZQ" in claude.before("Grep", pattern="x", glob="services/billing/*.py").text
