"""Watch pathrule at work in a scratch repository."""

import textwrap

from pathrule.cli import output
from pathrule.setup import demo


def command(as_json: output.JsonFlag = False) -> None:
    """Play a short agent session through the real hook, and show what was pushed and what was denied.

    It needs no client or account, and leaves nothing behind.
    """
    report = demo.play()
    if as_json:
        output.print_json(report)
        return
    output.say("A scratch repository has these records:\n")
    output.say(textwrap.indent("\n".join(report.records), "   "))
    for number, step in enumerate(report.steps, 1):
        output.say(f"\n{number}. {step.action}")
        if step.denied:
            _quote("DENIED, and the agent is told:", step.denied)
        if step.pushed:
            _quote("PUSHED to the model:", step.pushed)
        if step.notice:
            _quote("SHOWN to you:", step.notice)
        if not (step.denied or step.pushed or step.notice):
            output.say("   Goes through, with nothing new to say.")
    output.say("\nTo do the same in your own repository, run `pathrule init` there.")


def _quote(heading: str, text: str) -> None:
    output.say(f"   {heading}")
    for line in filter(str.strip, text.splitlines()):
        output.say(
            textwrap.fill(
                line, 100, initial_indent="   | ", subsequent_indent="   | ", break_on_hyphens=False
            )
        )
