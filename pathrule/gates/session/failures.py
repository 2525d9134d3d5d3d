"""Tells from a command's output that it failed, for runs whose exit status is hidden."""

from __future__ import annotations

_TAIL = 20_000
_CUES = ("fail", "err", "not found", "would", "offense", "exit", "issues:", ".go:", "no such")
_COLOUR = r"\x1b\[[0-9;]*[A-Za-z]"
_OF_A_PASSING_TEST = r"^\s*(?:[✓✔√]|ok\b|\(pass\)|PASS\b|--- PASS)|\b(?:PASSED|\.\.\. ok)\b"
_NUMBER = r"(?<![\w.:/-])[1-9]\d*"
_END = r"\s*(?:$|[,;.|()]|in\b|to pass|detected|found|generated)"
_SUMMARIES = (
    # Counts: "2 failed", "1 test failing", "Found 3 errors", "Failures: 1", "# fail 2".
    rf"{_NUMBER} (?:\w+ ){{0,2}}?(?:failed|failing|failures?|fail){_END}",
    rf"(?:(?<![\w.:/-])1 (?:error|offense)|{_NUMBER} (?:errors|offenses))(?!.*\b0 remaining){_END}",
    r"\b(?:[Ff]ailures|[Ee]rrors|[Ff]ailed)[:=] *[1-9]\d*\s*(?:$|[,;)])",
    r"^\W{0,3}fail +[1-9]\d*$|^[1-9]\d* issues:$",
    # Verdicts of test runners, compilers and build tools.
    r"^\s*(?:--- )?FAIL(?:ED)?\b|\btest result: FAILED|\bBUILD FAIL(?:ED|URE)\b|\.{5}Failed$",
    r"^error(?:\[\w+\])?: (?:could not compile|aborting|script |test failed|[Rr]ecipe )",
    r"\berror (?:TS|CS)\d+:|would be reformatted\b|\bERROR task failed",
    r"^(?:vet: )?\S+\.go:\d+:\d+: |^(?:\S+: )?\(fail\) |^mise ERROR |\bcd:.*[Nn]o such file",
    r"^g?make(?:\[\d+\])?: \*\*\* |^npm (?:ERR!|error) |\bELIFECYCLE\b|^error Command failed",
    r"\bexited with (?:exit )?(?:code|status) [1-9]|: (?:command )?not found$",
)


def reports_failure(output: str) -> bool:
    """Whether the output holds a summary of failure, such as "1 failed, 2 passed"."""
    output = output[-_TAIL:]
    if not any(cue in output.lower() for cue in _CUES):
        return False
    import re

    summary = re.compile("|".join(_SUMMARIES))
    lines = re.sub(_COLOUR, "", output).splitlines()
    return any(
        summary.search(line[:500].rstrip()) and not re.search(_OF_A_PASSING_TEST, line) for line in lines
    )
