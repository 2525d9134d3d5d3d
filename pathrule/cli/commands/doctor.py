"""Check the set-up, and say how to mend it."""

import typer

from pathrule.cli import output
from pathrule.setup.doctor.checkup import examine
from pathrule.setup.doctor.findings import DoctorReport
from pathrule.workspace import Workspace


def command(as_json: output.JsonFlag = False) -> None:
    """Run each registered hook, and check the clients' settings, the records and the companions.

    It changes nothing, and exits 1 if it finds a fault. Run it from the shell that starts your client.

    It reads trust and switches for Claude Code, Codex, Gemini CLI and Copilot CLI only. It does not see an
    administrator's settings, flags such as `claude --bare`, the plugin's hooks, or a desktop editor's PATH.
    """
    report = examine(Workspace.find())
    output.report(report, as_json, _print)
    if report.findings:
        raise typer.Exit(output.FINDINGS)


def _print(report: DoctorReport) -> None:
    answered = sum(run.failure is None for run in report.hooks)
    output.say(f"Records: {report.record_count:,}. Clients: {', '.join(report.clients) or 'none'}.")
    output.say(f"Hooks that answered: {answered} of {len(report.hooks)} run.")
    for label, findings in (("note", report.notes), ("fault", report.findings)):
        for finding in findings:
            client = f"{finding.client}: " if finding.client else ""
            output.say(f"\n{label}: {client}{finding.message}.\n  {finding.remedy}.")
    output.say(f"\nFaults to mend: {len(report.findings)}." if report.findings else "\nAll is well.")
