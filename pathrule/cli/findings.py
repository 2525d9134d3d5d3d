"""The result of `pathrule check` for people, for code scanning (SARIF 2.1.0) and for GitHub Actions."""

import json
import textwrap
from typing import Any
from urllib.parse import quote

import pathrule
from pathrule.cli.output import counted
from pathrule.gates.results import CheckResult, ReportedViolation, Waiver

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
    waived = [(finding, waiver) for waiver in result.waivers for finding in waiver.findings]
    found: list[tuple[ReportedViolation, Waiver | None]] = [
        *((finding, None) for finding in result.findings),
        *waived,
    ]
    rules = {
        finding.rule: {
            "id": finding.rule,
            "shortDescription": {"text": finding.title},
            "help": {"text": _advice(finding)},
        }
        for finding, _ in found
    }
    notices = [{"level": "warning", "message": {"text": notice}} for notice in result.notices]
    run = {
        "tool": {
            "driver": {"name": "pathrule", "version": pathrule.__version__, "rules": list(rules.values())}
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_sarif_result(finding, waiver) for finding, waiver in found],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(finding: ReportedViolation, waiver: Waiver | None) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line or 1},
    }
    return {
        "ruleId": finding.rule,
        "level": _level(finding),
        "message": {"text": _in_full(finding)},
        "locations": [{"physicalLocation": location}],
        "suppressions": [{"kind": "external", "justification": _waiver_line(waiver)}] if waiver else [],
    }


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
    reason = f": {waiver.reason}" if waiver.reason else ""
    return f"Waived {waiver.rule} by {waiver.source} ({paths}){reason}"


def _summary(result: CheckResult) -> str:
    errors = sum(finding.blocks for finding in result.findings)
    counts = {"error": errors, "warning": len(result.findings) - errors}
    said = [counted(count, name) for name, count in counts.items() if count]
    return f"{', '.join(said)}." if said else "No findings."


def _escaped(text: str, also: str = "") -> str:
    return text.translate(str.maketrans(_ESCAPES | {sign: f"%{ord(sign):02X}" for sign in also}))
