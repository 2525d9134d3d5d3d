"""PowerShell's cmdlets for files, folders and other commands, and the programs that start PowerShell."""

from __future__ import annotations

from pathrule.actions.action import Joined, lazy_text, unknown_text
from pathrule.actions.shell.scanner import run_powershell
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Text
    from pathrule.actions.shell.simple_command import SimpleCommand

# A parameter may be cut short. It then means the first of these that it starts; "+" marks a switch.
_PARAMETERS = (
    "path literalpath +force +recurse +rf value destination pattern +append +nonewline +noclobber name "
    "newname itemtype type filter filepath include exclude inputobject argumentlist +whatif +raw +quiet "
    "+confirm +passthru +verbose +debug +simplematch +casesensitive +allmatches +notmatch +list +wait "
    "+asbytestream +container +nonewwindow +usebasicparsing +file +directory +hidden +resolve"
)
_SYNONYMS = {"lp": "literalpath", "filepath": "path", "type": "itemtype", "args": "argumentlist"}
_VALUED_HOST_FLAGS = ("-ex", "-ep", "-w", "-inp", "-if", "-o", "-v", "-con", "-set")


class _Parameters(dict[str, str]):
    """A cmdlet's arguments by the full names of their parameters, in lower case. A list is lines."""

    def __init__(self, call: SimpleCommand, positions: str = "path") -> None:
        self._call = call
        unnamed, words = [], iter(call.words[1:])
        for word in words:
            typed, colon, value = word[1:].partition(":")
            if not (word.startswith("-") and typed.isalpha()):
                unnamed.append(word)
                continue
            name, is_switch = _parameter(typed.lower())
            if not (colon and value) and (colon or not is_switch):
                value = next(words, "")
            if not (is_switch and value == "False"):
                self[name] = value
        self._has_wildcards = "literalpath" not in self
        if not self._has_wildcards:
            self["path"] = self["literalpath"]
        self.update(zip([name for name in positions.split() if name not in self], unnamed, strict=False))
        call.dry = "whatif" in self

    def paths(self) -> list[str]:
        """The paths that the cmdlet acts on. Those that a filter would pick from are unknown."""
        from pathrule.actions.shell.wildcards import glob

        if not {"filter", "include", "exclude"}.isdisjoint(self):
            return [UNKNOWN]
        found = []
        for word in self.get("path", UNKNOWN).replace("\\", "/").split("\n"):
            is_wild = self._has_wildcards and ("*" in word or "?" in word)
            found += glob(self._call.shell, word, self._call.cwd) if is_wild else [word]
        return found

    def content(self) -> Text:
        """The text that the cmdlet writes: its value, or else its input."""
        value = self.get("value", self.get("inputobject"))
        text = self._call.stdin() if value is None else lambda: value + "\n"
        return lazy_text(lambda: text().removesuffix("\n")) if "nonewline" in self else text


def _parameter(typed: str) -> tuple[str, bool]:
    """Return a parameter's full name, and whether it is a switch."""
    known = next((each for each in _PARAMETERS.split() if each.lstrip("+") == typed), None) or next(
        (each for each in _PARAMETERS.split() if each.lstrip("+").startswith(typed)), typed
    )
    return _SYNONYMS.get(known, known.lstrip("+")), known[0] == "+"


def get_content(call: SimpleCommand) -> None:
    given = _Parameters(call)
    paths = given.paths()
    texts = [call.read(word) for word in paths]
    call.succeed_if_present(paths)
    if call.name == "Get-Content" and given.keys() <= {"path", "literalpath", "raw", "encoding"}:
        call.print(Joined(texts))


def select_string(call: SimpleCommand) -> None:
    given = _Parameters(call, "pattern path")
    call.is_quiet = "quiet" in given
    for word in given.paths():
        call.read(word)


def write_content(call: SimpleCommand) -> None:
    given = _Parameters(call, "path value" if call.name.endswith("Content") else "path")
    text = str if call.name == "Clear-Content" else given.content()
    for word in given.paths():
        if not ("noclobber" in given and "append" not in given and call.exists(word)):
            call.write(word, text, append=call.name == "Add-Content" or "append" in given)
    call.print(text if call.name == "Tee-Object" else "")


def new_item(call: SimpleCommand) -> None:
    given = _Parameters(call)
    kind, name = given.get("itemtype", "file").lower(), given.get("name")
    given.setdefault("path", ".")
    for word in given.paths():
        word = f"{word}/{name}" if name else word
        if "directory".startswith(kind):
            if path := call.target(word):
                call.plan.mkdir(path)
        elif "force" in given or not call.exists(word):
            call.write(word, (lambda: given.get("value", "")) if "file".startswith(kind) else unknown_text)


def remove_item(call: SimpleCommand) -> None:
    """Run the equal `rm`, so that a rule which names that holds here too."""
    given = _Parameters(call)
    flags = [flag for flag, name in (("-r", "recurse"), ("-f", "force")) if name in given or "rf" in given]
    if not call.dry:
        call.run(["rm", *flags, "--", *given.paths()])


def copy_or_move_item(call: SimpleCommand) -> None:
    from pathrule.actions.shell.programs.copies import copy, move

    given = _Parameters(call, "path destination")
    destination = given.get("destination", ".").replace("\\", "/")
    for source in [] if call.dry else given.paths():
        into = call.is_folder(destination) or (destination.endswith("/") and not call.is_folder(source))
        target = f"{destination}/{source.rstrip('/').rpartition('/')[2]}" if into else destination
        if call.name == "Move-Item":
            move(call, source, target)
        elif "recurse" in given or not call.is_folder(source):
            copy(call, source, target)


def rename_item(call: SimpleCommand) -> None:
    from pathrule.actions.shell.programs.copies import move

    given = _Parameters(call, "path newname")
    name = given.get("newname", UNKNOWN).replace("\\", "/").rpartition("/")[2]
    for source in given.paths()[:1]:
        folder = UNKNOWN if UNKNOWN in source else "".join(source.rstrip("/").rpartition("/")[:2])
        move(call, source, folder + name)


def look(call: SimpleCommand) -> None:
    for word in _Parameters(call).get("path", ".").split("\n"):
        call.look(word)


def test_path(call: SimpleCommand) -> None:
    given = _Parameters(call)
    paths = [call.path(word) for word in given.paths()]
    if len(paths) == 1 and (path := paths[0]) and call.shell.knows_existence(path):
        call.plan.look(path)
        call.status = call.plan.exists(path) if given.keys() <= {"path", "literalpath"} else None


def join_path(call: SimpleCommand) -> None:
    given = _Parameters(call, "path childpath 3 4 5")
    call.print("/".join(given[name] for name in ("path", "childpath", *"345") if name in given) or UNKNOWN)


def set_location(call: SimpleCommand) -> None:
    from pathrule.actions.shell.programs.folders import enter_folder

    if call.name == "Push-Location":
        call.shell.folders = [*call.shell.folders, call.shell.cwd]
    word = [*_Parameters(call).paths(), UNKNOWN][0]
    enter_folder(call, UNKNOWN if word in ("-", "+") or word.startswith("~") else word)
    call.print()


def write_output(call: SimpleCommand) -> None:
    call.print("".join(f"{word}\n" for word in call.words[1:]))


def web_request(call: SimpleCommand) -> None:
    given = _Parameters(call, "uri")
    if "infile" in given:
        call.read(given["infile"])
    if "outfile" in given:
        call.write(given["outfile"])


def start_process(call: SimpleCommand) -> None:
    given = _Parameters(call, "path argumentlist")
    child = call.child()
    child.cwd = call.path(given.get("workingdirectory", ".")) or ""
    # Without arguments it may open a document. Quotes inside them are read by the program, as it likes.
    if (arguments := given.get("argumentlist")) and '"' not in arguments:
        call.run([given.get("path", UNKNOWN).replace("\\", "/"), *arguments.split()], child)
    call.lose_track()


def invoke_expression(call: SimpleCommand) -> None:
    _run_text(call, _Parameters(call, "command").get("command") or call.stdin()())


def powershell(call: SimpleCommand) -> None:
    """Follow `pwsh` or `powershell`. Without a flag, the first takes a file and the second a command."""
    words = list(call.args.operands)
    is_file = call.name == "pwsh"
    while words and words[0].startswith("-") and words[0] != "-":
        flag = "-" + words.pop(0).lstrip("-").lower()
        if "-command".startswith(flag) or "-file".startswith(flag):
            is_file = flag.startswith("-f")
            break
        if flag.startswith(_VALUED_HOST_FLAGS) and words:
            value = words.pop(0)
            call.cwd = call.path(value) or "" if flag.startswith(("-wo", "-wd")) else call.cwd
    if words in ([], ["-"]):
        _run_text(call, call.stdin()())
    elif is_file:
        call.name_script(words)
        call.lose_track()
    else:
        _run_text(call, " ".join(words))


def cmd(call: SimpleCommand) -> None:
    """Follow `cmd /c`, as far as its line reads like PowerShell, which has aliases for most of its verbs."""
    flags = [word.lower().replace("//", "/") for word in call.args.operands]
    if "/c" in flags:
        _run_text(call, " ".join(call.args.operands[flags.index("/c") + 1 :]))
    call.lose_track()


def _run_text(call: SimpleCommand, text: str) -> None:
    run_powershell(call.child(), text)
    call.delegate(None)
