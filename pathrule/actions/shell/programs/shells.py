"""Programs that run shell text or another command in a way of their own."""

from __future__ import annotations

from pathrule.actions.shell.scanner import in_subshell, run_script
from pathrule.actions.shell.simple_command import SimpleCommand
from pathrule.actions.shell.state import EarlyExit
from pathrule.actions.shell.streams import device
from pathrule.actions.shell.tables import Arguments
from pathrule.base.text import UNKNOWN


def run_text(call: SimpleCommand, text: str, arguments: list[str] | None = None) -> None:
    """Follow text in a new shell, which sees only the exported variables."""
    child = call.child()
    child.variables = {name: values for name, values in child.variables.items() if name in child.exported}
    child.arguments = arguments or [UNKNOWN]
    child.options = set(call.args.values("-o -O"))
    if UNKNOWN in text:
        call.lose_track()
    call.delegate(in_subshell(child, text))


def script_text(call: SimpleCommand, word: str) -> str | None:
    """A script's text, if this command line supplies it. A script on disk is left to the check afterwards."""
    path = call.path(word)
    if word == "-" or device(call.shell, word) or (path and call.plan.is_written(path)):
        return call.read(word)()
    return None


def _run_script_on_disk(call: SimpleCommand, words: list[str]) -> None:
    """Run a script on disk as a command of its own, so that rules can name it."""
    call.run([words[0] if "/" in words[0] else "./" + words[0], *words[1:]])


def shell(call: SimpleCommand) -> None:
    words = call.args.operands
    while words and words[0].startswith("+"):
        call.args = Arguments(call.program, words[2 if words[0] == "+o" else 1 :], leading=True)
        words = call.args.operands
    if call.dry:
        call.apply_roles("mention")
    elif call.args.has("-c"):
        run_text(call, "".join(words[:1]), words[1:])
    elif not words or words[0] == "-" or call.args.has("-s"):
        for read in call.input_reads:
            call.name_script([read.path, *words])
        run_text(call, call.stdin()(), [call.name, *words])
    elif (text := script_text(call, words[0])) is not None:
        call.name_script(words)
        run_text(call, text, words)
    else:
        _run_script_on_disk(call, words)


def script_file(call: SimpleCommand) -> None:
    """Follow a program that is named by its path."""
    call.mention(call.words[0])
    text = script_text(call, call.words[0])
    first_line = (text or "").partition("\n")[0]
    if text is not None and (not first_line.startswith("#!") or first_line.endswith("sh")):
        run_text(call, text, list(call.words))
    elif text is not None and first_line[2:].split():
        call.run([*first_line[2:].split(), *call.words])
    else:
        call.apply_roles("mention")
        call.follow_wrapped()
        call.lose_track()


def source(call: SimpleCommand) -> None:
    if not call.args.operands:
        return
    word = call.args.operands[0]
    if (text := script_text(call, word)) is None:
        call.read(word)
        call.name_script(call.args.operands)
        call.lose_track()
        return
    try:
        _run_here(call, text)
    except EarlyExit as leave:
        if leave.keyword == "exit":
            raise


def evaluate(call: SimpleCommand) -> None:
    _run_here(call, " ".join(call.args.operands))


def _run_here(call: SimpleCommand, text: str) -> None:
    if UNKNOWN in text:
        call.lose_track()
    call.delegate(run_script(call.shell, text))


def trap(call: SimpleCommand) -> None:
    text, *signals = call.args.operands or [""]
    if {"EXIT", "0", "ERR"} & set(signals):
        call.shell.on_exit = "" if text == "-" else text
    call.delegate(True)


def command_flag(call: SimpleCommand) -> None:
    run_text(call, call.args.value("-c --command", UNKNOWN))
    call.lose_track()


def watch(call: SimpleCommand) -> None:
    run_text(call, " ".join(call.args.operands))


def flock(call: SimpleCommand) -> None:
    words = call.args.operands[1:]
    if words[:1] in (["-c"], ["--command"]):
        run_text(call, "".join(words[1:2]))
    else:
        call.run(words)


def env(call: SimpleCommand) -> None:
    words = call.args.value("-S --split-string").split() + call.args.operands
    child = call.child()
    clears = words[:1] == ["-"] or call.args.has("-i --ignore-environment")
    child.exported -= set(child.exported if clears else call.args.values("-u --unset"))
    call.run(words[words[:1] == ["-"] :], child)


def command(call: SimpleCommand) -> None:
    if call.args.has("-v -V"):
        from pathrule.actions.shell.programs.names import which

        which(call)
    elif call.args.operands:
        call.delegate(SimpleCommand(call.shell, call.args.operands, functions=False).perform([]))


def replace_shell(call: SimpleCommand) -> None:
    call.keeps_redirects = not call.args.operands
    call.delegate(True)
    if call.args.operands:
        call.run(call.args.operands)
        raise EarlyExit("exit", call.status)


def package_runner(call: SimpleCommand) -> None:
    """Run a package's program: `npx prettier@3 --write .` runs `prettier`."""
    if text := call.args.value("-c --call"):
        run_text(call, text)
    elif call.args.operands:
        package, *words = call.args.operands
        name = package[:1] + package[1:].partition("@")[0]
        call.run([name.rpartition("/")[2] if name.startswith("@") else name, *words[words[:1] == ["--"] :]])


def after_dashes(call: SimpleCommand) -> None:
    """Run the command after `--`: `mise exec node@20 -- npm test` runs `npm test`."""
    if call.args.dashes is None:
        call.lose_track()
    else:
        call.run(call.args.operands[call.args.dashes :])
