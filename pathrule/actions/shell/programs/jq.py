"""jq and yq, whose operands depend on their flags."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand

_JQ_VALUE_COUNTS = {"--arg": 2, "--argjson": 2, "--slurpfile": 2, "--rawfile": 2, "--indent": 1, "-L": 1}


def jq(call: SimpleCommand) -> None:
    words = call.args.operands
    operands: list[str] = []
    at = 0
    while at < len(words) and not (operands and words[at] in ("--args", "--jsonargs")):
        if words[at] in ("--slurpfile", "--rawfile") and words[at + 2 :]:
            call.read(words[at + 2])
        elif not words[at].startswith("-"):
            operands.append(words[at])
        at += 1 + _JQ_VALUE_COUNTS.get(words[at], 0)
    for word in operands[0 if "-f" in words or "--from-file" in words else 1 :]:
        call.read(word)


def yq(call: SimpleCommand) -> None:
    words = call.args.operands
    words = words[1:] if words and words[0] in ("e", "eval", "ea", "eval-all") else words
    files = words[1:] or [word for word in words if word.endswith((".yml", ".yaml", ".json"))]
    for word in files:
        call.read(word)
    if call.args.has("-i --inplace --in-place") and files:
        call.edit(files[0])
