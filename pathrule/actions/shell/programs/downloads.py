"""The files that curl and wget send and save."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.simple_command import SimpleCommand


def _remote_name(url: str) -> str:
    return url.partition("?")[0].split("://")[-1].partition("/")[2].rpartition("/")[2]


def _within(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name != "-" else name


def curl(call: SimpleCommand) -> None:
    args = call.args
    urls = args.operands + args.values("--url")
    for value in args.values("-d --data --data-binary --data-urlencode --json -H --header"):
        if value.startswith("@"):
            call.read(value[1:])
    for value in args.values("-F --form"):
        if (content := value.partition("=")[2]).startswith(("@", "<")):
            call.read(content[1:].partition(";")[0])
    for url in urls:
        if url.startswith("file://"):
            call.read(url.removeprefix("file://"))
    names = args.values("-o --output")
    if args.has("-O --remote-name --remote-name-all"):
        names += filter(None, map(_remote_name, urls))
    for name in names:
        call.write(_within(args.value("--output-dir"), name))


def wget(call: SimpleCommand) -> None:
    if name := call.args.value("-O --output-document"):
        call.write(name)
        return
    for url in call.args.operands:
        word = _within(call.args.value("-P --directory-prefix"), _remote_name(url) or "index.html")
        numbered = call.exists(word) and not call.args.has("-N -c --continue --timestamping")
        call.write(f"{word}.1" if numbered else word)
