from tests.live.claude.model import call

OWED = "breaks rule tests"
SESSION = "5b0c2f0e-6f0b-4d0a-9f43-0c1d2e3f4a5b"


def told_at(model):
    """The requests that bring a new denial."""
    counts = model.counts(OWED)
    return [index for index in range(1, len(counts)) if counts[index] > counts[index - 1]]


def test_a_run_is_owed_until_it_passes_also_after_compaction_and_resume(claude, repo):
    repo.write({"check.sh": "exit $1\n"})
    checks = [{"require_run": "sh check.sh", "before": ["stop", "git commit"]}]
    repo.record("rule", "tests", paths=["src"], enforcement="strict", checks=checks)
    repo.commit()
    failing, passing = (call("Bash", command=f"sh check.sh {status}") for status in (1, 0))
    background = call("Bash", command="sh check.sh 1", run_in_background=True)

    steps = claude.write("src/a.py"), "Done.", failing, background, "I cannot."
    model = claude.session(*steps, flags=["--session-id", SESSION])
    assert told_at(model) == [2]
    assert "rule tests is not kept" in claude.output

    claude.session("A summary.", prompt="/compact", flags=["--resume", SESSION])
    assert "compact_boundary" in claude.output
    steps = call("Bash", command="git commit -am Work"), claude.write("src/b.py"), "Done.", passing
    assert told_at(claude.session(*steps, flags=["--resume", SESSION])) == [1, 3]
