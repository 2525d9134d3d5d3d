"""The part of Python's library that inline code uses on files, texts and commands."""

from __future__ import annotations

import posixpath

from pathrule.runtime.actions import UNKNOWN
from pathrule.runtime.shell.inline.effects import by_name, open_file, perform
from pathrule.runtime.shell.limits import MAX_CHARACTERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.shell.call import Call
    from pathrule.runtime.shell.streams import Stream

_EFFECTS = by_name(
    {
        "read": "dotenv.load_dotenv dotenv.dotenv_values pandas.read_csv",
        "change": "os.truncate",
        "delete": "os.remove os.unlink shutil.rmtree",
        "copy": "shutil.copy shutil.copy2 shutil.copyfile shutil.copytree",
        "move": "os.rename os.replace shutil.move",
        "link": "os.symlink",
        "mkdir": "os.mkdir os.makedirs",
        "chdir": "os.chdir",
        "shell": "os.system os.popen subprocess.getoutput",
    }
)
_PATH_EFFECTS = by_name(
    {"write": "write_text write_bytes", "delete": "unlink", "move": "rename replace", "mkdir": "mkdir"}
)
_RUNNERS = ("run", "call", "check_call", "check_output", "Popen")
_TEXT_METHODS = ("replace", "strip", "lstrip", "rstrip", "lower", "upper", "removeprefix", "removesuffix")


class Path:
    def __init__(self, *parts: object) -> None:
        self.word = posixpath.join(*map(as_text, parts)) if parts else "."


class File:
    def __init__(self, word: str, stream: Stream | None) -> None:
        self.word = word
        self.stream = stream


class Name:
    """A module or a function of the library, by its dotted name."""

    def __init__(self, dotted: str) -> None:
        self.dotted = dotted


def as_text(value: object) -> str:
    if isinstance(value, Path):
        return value.word
    return str(value) if isinstance(value, str | int) and len(str(value)) <= MAX_CHARACTERS else UNKNOWN


def fill(template: str, mark: str, values: list[object]) -> str:
    """Format a text whose placeholders are all this plain mark."""
    first, *pieces = template.split(mark)
    if len(pieces) != len(values) or mark[0] in first + "".join(pieces):
        return UNKNOWN
    return as_text(
        first + "".join(as_text(value) + piece for value, piece in zip(values, pieces, strict=True))
    )


class Library:
    """Values are texts, whole numbers, lists, dicts, or the classes above. Any other is UNKNOWN."""

    def __init__(self, call: Call) -> None:
        self.call = call

    def function(self, name: str, values: list[object], named: dict[str, object]) -> object:
        first, second = map(as_text, [*values, UNKNOWN, UNKNOWN][:2])
        module, _, function = name.rpartition(".")
        if name in _EFFECTS:
            perform(self.call, _EFFECTS[name], first, second)
        elif name in ("open", "io.open", "codecs.open"):
            return self._open(as_text(named.get("file", first)), values[1:], named)
        elif module == "subprocess" and function in _RUNNERS:
            self._run(values[0] if values else named.get("args"), named)
        elif name in ("print", "json.dump", "yaml.dump", "yaml.safe_dump", "pickle.dump"):
            text = " ".join(map(as_text, values)) + as_text(named.get("end", "\n"))
            file = named.get("file") if name == "print" else [*values, None, None][1]
            self.method(file, "write", [text if name == "print" and "sep" not in named else UNKNOWN], {})
        elif name == "fileinput.input":
            perform(self.call, "change" if named.get("inplace") is True else "read", first, "")
        return self._value(name, values, first)

    def _value(self, name: str, values: list[object], first: str) -> object:
        if name in ("pathlib.Path", "pathlib.PurePath", "Path"):
            return Path(*values)
        if name == "__import__":
            return Name(first)
        if name == "os.path.join":
            return Path(*values).word
        if name in ("pathlib.Path.cwd", "os.getcwd"):
            return Path(self.call.cwd or UNKNOWN)
        if name in ("str", "os.fspath", "os.path.abspath", "os.path.realpath", "os.path.normpath"):
            return first
        return values[0] if name in ("list", "tuple", "sorted") and values else UNKNOWN

    def method(self, owner: object, name: str, values: list[object], named: dict[str, object]) -> object:
        if isinstance(owner, Path):
            return self._path_method(owner, name, values, named)
        if isinstance(owner, File):
            if owner.stream and name not in ("close", "flush"):
                text = as_text(values[0]) if name == "write" and values else UNKNOWN
                owner.stream.write(lambda: text)
            return self._read(owner.word) if name == "read" and not (values or owner.stream) else UNKNOWN
        return _text_method(owner, name, values) if isinstance(owner, str) and not named else UNKNOWN

    def _path_method(self, path: Path, name: str, values: list[object], named: dict[str, object]) -> object:
        if name in _PATH_EFFECTS:
            perform(self.call, _PATH_EFFECTS[name], path.word, as_text(values[0]) if values else UNKNOWN)
        elif name in ("read_text", "read_bytes"):
            self.call.read(path.word)
            return self._read(path.word)
        elif name == "touch":
            self.call.run(["touch", "--", path.word])
        elif name == "open":
            return self._open(path.word, values, named)
        return Path(path, *values) if name in ("joinpath", "resolve", "absolute") else UNKNOWN

    def _open(self, word: str, values: list[object], named: dict[str, object]) -> File:
        return File(
            word, open_file(self.call, word, as_text(values[0] if values else named.get("mode", "r")))
        )

    def _read(self, word: str) -> str:
        path = self.call.path(word)
        return as_text(self.call.plan.text(path)()) if path and self.call.plan.exists(path) else UNKNOWN

    def _run(self, command: object, named: dict[str, object]) -> None:
        outer = self.call.cwd
        if "cwd" in named:
            perform(self.call, "chdir", as_text(named["cwd"]), "")
        if isinstance(command, list):
            self.call.run([as_text(word) for word in command])
        elif named.get("shell") is True:
            perform(self.call, "shell", as_text(command), "")
        self.call.cwd = outer


def _text_method(text: str, name: str, values: list[object]) -> object:
    if name in ("encode", "decode"):
        return text
    if name == "format":
        return fill(text, "{}", values)
    if name == "join" and values and isinstance(values[0], list) and len(text) < 100:
        return as_text(text.join(map(as_text, values[0])))
    if UNKNOWN in text or UNKNOWN in values[:1] or name not in (*_TEXT_METHODS, "split"):
        return UNKNOWN
    try:
        if name == "replace" and text.count(as_text(values[0])) * len(as_text(values[1])) > MAX_CHARACTERS:
            return UNKNOWN
        return getattr(text, name)(*values)
    except (TypeError, ValueError, IndexError, OverflowError):
        return UNKNOWN
