"""The result of `pathrule check` for people, for code scanning (SARIF 2.1.0) and for GitHub Actions."""

import hashlib
import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import pathrule
from pathrule.cli.output import counted
from pathrule.gates.results import CheckResult, ReportedViolation, Waiver

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LONGEST_DESCRIPTION = 1024
"""GitHub's limit."""
_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}


def as_text(result: CheckResult) -> str:
    by_rule: dict[str, list[ReportedViolation]] = {}
    for finding in result.findings:
        by_rule.setdefault(finding.rule, []).append(finding)
    blocks = [
        "\n".join([*map(_line, findings), textwrap.indent(_advice(findings[0]), "    ")])
        for findings in by_rule.values()
    ]
    if result.waivers:
        blocks.append("\n".join(map(_waiver_line, result.waivers)))
    return "\n\n".join([*blocks, _summary(result)])


def as_github(result: CheckResult) -> str:
    lines = []
    for finding in result.findings:
        place = {"file": finding.path, "line": str(finding.line or 1), "title": f"pathrule: {finding.title}"}
        properties = ",".join(f"{name}={_escaped(value, ':,')}" for name, value in place.items())
        lines.append(f"::{_level(finding)} {properties}::{_escaped(_in_full(finding))}")
    lines += [f"::notice title=pathrule::{_escaped(_waiver_line(waiver))}" for waiver in result.waivers]
    lines += [f"::warning title=pathrule::{_escaped(notice)}" for notice in result.notices]
    return "\n".join([*lines, _summary(result)])


def as_sarif(result: CheckResult) -> str:
    """The result as SARIF. Waivers are notes, since GitHub opens an alert even for a suppressed result."""
    rules = {
        finding.rule: {
            "id": finding.rule,
            "shortDescription": {"text": finding.title[:_LONGEST_DESCRIPTION]},
            "fullDescription": {"text": (finding.body or finding.title)[:_LONGEST_DESCRIPTION]},
            "help": {"text": _advice(finding)},
        }
        for finding in result.findings
    }
    notes = [
        *(("note", _waiver_line(waiver)) for waiver in result.waivers),
        *(("warning", notice) for notice in result.notices),
    ]
    notifications = [{"level": level, "message": {"text": text}} for level, text in notes]
    run = {
        "tool": {
            "driver": {"name": "pathrule", "version": pathrule.__version__, "rules": list(rules.values())}
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_sarif_result, result.findings, _fingerprints(result.findings))),
    }
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(finding: ReportedViolation, fingerprint: str) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line or 1},
    }
    return {
        "ruleId": finding.rule,
        "level": _level(finding),
        "message": {"text": _in_full(finding)},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "suppressions": [],
    }


def _fingerprints(findings: list[ReportedViolation]) -> Iterator[str]:
    """A name for each finding that stays the same when lines are added above it."""
    seen: Counter[str] = Counter()
    for finding in findings:
        digest = hashlib.sha256(ascii((finding.rule, finding.check, finding.path)).encode()).hexdigest()[:16]
        seen[digest] += 1
        yield f"{digest}:{seen[digest]}"


def _line(finding: ReportedViolation) -> str:
    """One finding as a line. One in a file opens in the form that editors jump to."""
    is_in_file = finding.path != "." and finding.in_file
    place = f"{finding.path}:{finding.line or 1}: " if is_in_file else ""
    return f"{place}{_level(finding)}: {finding.message}"


def _level(finding: ReportedViolation) -> str:
    return "error" if finding.blocks else "warning"


def _advice(finding: ReportedViolation) -> str:
    return f"{finding.title}\n{finding.body}".strip()


def _in_full(finding: ReportedViolation) -> str:
    return f"{finding.message}: {_advice(finding)}"


def _waiver_line(waiver: Waiver) -> str:
    paths = ", ".join(dict.fromkeys(finding.path for finding in waiver.findings)) or "nothing to waive"
    paths = f"{waiver.path}:{waiver.line}" if waiver.line else paths
    reason = f": {waiver.reason}" if waiver.reason else ""
    return f"Waived {waiver.rule} by {waiver.source} ({paths}){reason}"


def _summary(result: CheckResult) -> str:
    errors = sum(finding.blocks for finding in result.findings)
    counts = {"error": errors, "warning": len(result.findings) - errors}
    said = [counted(count, name) for name, count in counts.items() if count]
    return f"{', '.join(said)}." if said else "No findings."


def _escaped(text: str, also: str = "") -> str:
    return text.translate(str.maketrans(_ESCAPES | {sign: f"%{ord(sign):02X}" for sign in also}))
