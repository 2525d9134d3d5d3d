"""Watch pathrule at work in a scratch repository."""

import textwrap

from pathrule.cli import output
from pathrule.setup import demo


def command(as_json: output.JsonFlag = False) -> None:
    """Turn an AGENTS.md into rules, replay them, and play a short agent session through the real hook.

    It needs no client or account, and leaves nothing behind.
    """
    report = demo.play()
    if as_json:
        output.print_json(report)
        return
    output.say("A scratch repository has two commits, and this AGENTS.md:\n")
    output.say(textwrap.indent(report.instructions, "   "))
    for shown in report.commands:
        output.say(f"$ {shown.command}")
        output.say(textwrap.indent(shown.output, "   "))
    output.say("You approve the drafts, and add two memories. Then an agent goes to work.")
    for number, step in enumerate(report.steps, 1):
        output.say(f"\n{number}. {step.action}")
        if step.denied:
            _quote(
                f"{'SENT BACK' if step.event == 'Stop' else 'DENIED'}, and the agent is told:", step.denied
            )
        if step.pushed:
            _quote("PUSHED to the model:", step.pushed)
        if step.notice:
            _quote("SHOWN to you:", step.notice)
        if not (step.denied or step.pushed or step.notice):
            output.say("   Goes through, with nothing new to say.")
    output.say("\nTo do the same in your own repository, run `pathrule init` and `pathrule enforce` there.")


def _quote(heading: str, text: str) -> None:
    output.say(f"   {heading}")
    for line in filter(str.strip, text.splitlines()):
        output.say(
            textwrap.fill(
                line, 100, initial_indent="   | ", subsequent_indent="   | ", break_on_hyphens=False
            )
        )
