"""ed, ex and vim, driven by a script."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand

_SAVE = re.compile(r"(?:^|\||\x1b):? ?(?:wq?a?|write|x|xit|update|ZZ)!?(?: +([^\s|]+))?(?= ?(?:\||$))", re.M)
_TYPED_TEXT = re.compile(r"^[\d$,.]{0,12}[aic]$")


def line_editor(call: SimpleCommand) -> None:
    files = [word for word in call.args.operands if not word.startswith(("+", "-"))]
    commands = call.args.values("-c --cmd") + [
        word[1:] for word in call.args.operands if word.startswith("+")
    ]
    typing = False
    for line in call.stdin()().split("\n"):
        commands += [] if typing else [line]
        typing = line != "." if typing else bool(_TYPED_TEXT.match(line))
    for word in files:
        call.read(word)
    for other in dict.fromkeys(_SAVE.findall("\n".join(commands))):
        for word in [other] if other else files[:1]:
            call.write(word)
    call.lose_track()
