"""The part of Python's library that inline code uses on files, texts and commands."""

from __future__ import annotations

from pathrule.actions.action import MODIFY
from pathrule.actions.shell.inline.effects import by_name, content, open_file, perform
from pathrule.actions.shell.inline.python_values import (
    LibraryName,
    PythonFile,
    PythonPath,
    as_text,
    is_known,
    mark_files_written,
    text_method,
)
from pathrule.base.text import UNKNOWN, text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.shell.simple_command import SimpleCommand

_EFFECTS = by_name(
    {
        "read": "pandas.read_csv",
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
_OS_TESTS = {"os.path.exists": "exists", "os.path.isfile": "is_file", "os.path.isdir": "is_dir"}
_PATH_PARTS = {"os.path.dirname": "parent", "os.path.basename": "name"}
_RUNNERS = ("run", "call", "check_call", "check_output", "Popen")


class PythonLibrary:
    def __init__(self, call: SimpleCommand) -> None:
        self.call = call
        self._listed_files: set[str | None] = set()

    def drop_unchanged_writes(self) -> None:
        """Remove the writes that give a file from a wildcard its own text back, as for sed."""
        actions = self.call.plan.actions
        actions[:] = [
            action
            for action in actions
            if not (action.operation == MODIFY and action.path in self._listed_files)
            or action.text() != text_on_disk(action.path)
        ]

    def function(self, name: str, values: list[object], named: dict[str, object]) -> object:
        first, second = map(as_text, [*values, UNKNOWN, UNKNOWN][:2])
        module, _, function = name.rpartition(".")
        if name == "print" and "sep" not in named:
            text = " ".join(map(as_text, values)) + as_text(named.get("end", "\n"))
            return self.method(named.get("file"), "write", [text], {})
        mark_files_written(*values, *named.values())
        if name in _EFFECTS:
            perform(self.call, _EFFECTS[name], first, second)
        elif name in ("open", "io.open", "codecs.open"):
            return self._open(as_text(named.get("file", first)), values[1:], named)
        elif module == "subprocess" and function in _RUNNERS:
            self._run(values[0] if values else named.get("args"), named)
        elif name in ("dotenv.load_dotenv", "dotenv.dotenv_values"):
            self.call.read(first if values else as_text(named.get("dotenv_path", ".env")))
        elif name == "fileinput.input":
            perform(self.call, "change" if named.get("inplace") is True else "read", first, "")
        elif name in _OS_TESTS:
            return self._test(first, _OS_TESTS[name])
        elif name == "glob.glob" and "root_dir" not in named:
            folder, slash, pattern = first.rpartition("/")
            return self._matches(folder + slash or ".", pattern, lambda found: folder + slash + found)
        elif name == "os.listdir":
            return self._matches(first if values else ".", "*", str)
        elif name == "re.sub" and not named:
            return self._substituted(values)
        return self._value(name, values, first)

    def _value(self, name: str, values: list[object], first: str) -> object:
        if name in ("pathlib.Path", "pathlib.PurePath", "Path"):
            return PythonPath(*values)
        if name == "__import__":
            return LibraryName(first)
        if name == "textwrap.dedent" and UNKNOWN not in first:
            import textwrap

            return textwrap.dedent(first)
        if name == "os.path.join":
            return PythonPath(*values).word
        if name in _PATH_PARTS:
            return as_text(PythonPath(first).part(_PATH_PARTS[name]))
        if name == "shlex.split" and not set(first) & set("'\"\\"):
            return text_method(first, "split", [])
        if name in ("pathlib.Path.cwd", "os.getcwd"):
            return (str if name == "os.getcwd" else PythonPath)(self.call.cwd or UNKNOWN)
        if name in ("os.path.abspath", "os.path.realpath"):
            return self.call.path(first) or UNKNOWN
        if name in ("str", "os.fspath", "os.path.normpath"):
            return first
        return values[0] if name in ("list", "tuple", "sorted") and values else UNKNOWN

    def method(self, owner: object, name: str, values: list[object], named: dict[str, object]) -> object:
        mark_files_written(*values, *named.values())
        if isinstance(owner, PythonPath):
            return self._path_method(owner, name, values, named)
        if isinstance(owner, PythonFile):
            return self._file_method(owner, name, values)
        return text_method(owner, name, values) if isinstance(owner, str) and not named else UNKNOWN

    def _file_method(self, file: PythonFile, name: str, values: list[object]) -> object:
        if file.stream and name not in ("close", "flush"):
            given = text_method("", "join", values) if name == "writelines" else [*values, UNKNOWN][0]
            text = as_text(given) if name in ("write", "writelines") else UNKNOWN
            file.stream.write(lambda: text)
        if values or file.stream or name not in ("read", "readlines"):
            return UNKNOWN
        whole = content(self.call, file.word)
        return whole if name == "read" else text_method(whole, "splitlines", [True])

    def _path_method(
        self, path: PythonPath, name: str, values: list[object], named: dict[str, object]
    ) -> object:
        if name in _PATH_EFFECTS:
            perform(self.call, _PATH_EFFECTS[name], path.word, as_text(values[0]) if values else UNKNOWN)
        elif name in ("read_text", "read_bytes"):
            self.call.read(path.word)
            return content(self.call, path.word)
        elif name == "touch":
            self.call.run(["touch", "--", path.word])
        elif name == "open":
            return self._open(path.word, values, named)
        return self._path_value(path, name, values)

    def _path_value(self, path: PythonPath, name: str, values: list[object]) -> object:
        first = as_text(values[0]) if values else "*"
        if name in _OS_TESTS.values():
            return self._test(path.word, name)
        if name in ("glob", "iterdir"):
            return self._matches(path.word, first, lambda found: PythonPath(path, found))
        if name == "rglob" and not first.startswith("*"):
            nearest = self._matches(path.word, first, lambda found: PythonPath(path, found))
            return [*nearest, UNKNOWN] if isinstance(nearest, list) else UNKNOWN
        if name in ("with_name", "with_suffix"):
            return PythonPath(
                path.part("parent"), first if name == "with_name" else as_text(path.part("stem")) + first
            )
        return PythonPath(path, *values) if name in ("joinpath", "resolve", "absolute") else UNKNOWN

    def _test(self, word: str, question: str) -> object:
        call = self.call
        if not ((path := call.path(word)) and call.shell.knows_existence(path)):
            return UNKNOWN
        exists, is_folder = call.exists(word), call.is_folder(word)
        return {"exists": exists, "is_dir": is_folder, "is_file": exists and not is_folder}[question]

    def _matches(self, folder: str, pattern: str, spell: Callable[[str], object]) -> object:
        """Return the matching names in one folder. Deeper searches are left to the after-command gate."""
        from pathrule.actions.shell.wildcards import glob

        call = self.call
        if "/" in pattern or "**" in pattern or not (call.shell.knows_disk and call.is_folder(folder)):
            return UNKNOWN
        names = glob(call.shell, pattern, call.path(folder))
        self._listed_files.update(call.path(f"{folder}/{name}") for name in names)
        return [spell(name) for name in names]

    def _substituted(self, values: list[object]) -> object:
        """What `re.sub` returns."""
        import re

        from pathrule.actions.shell.programs.regex import PERL, BoundedRegex, CannotEvaluate

        if len(values) != 3 or not all(isinstance(value, str) and is_known(value) for value in values):
            return UNKNOWN
        pattern, replacement, text = map(str, values)
        pieces, at = [], 0
        try:
            for match in BoundedRegex(self.call.shell.scan, pattern, PERL).finds(text):
                pieces += [text[at : match.start()], match.expand(replacement)]
                self.call.shell.scan.spend(0.01, len(pieces[-1]))
                at = match.end()
        except (CannotEvaluate, re.error, IndexError):
            return UNKNOWN
        return as_text("".join(pieces) + text[at:])

    def _open(self, word: str, values: list[object], named: dict[str, object]) -> PythonFile:
        mode = as_text(values[0] if values else named.get("mode", "r"))
        return PythonFile(word, open_file(self.call, word, mode))

    def _run(self, command: object, named: dict[str, object]) -> None:
        outer = self.call.cwd
        if "cwd" in named:
            perform(self.call, "chdir", as_text(named["cwd"]), "")
        if isinstance(command, list):
            self.call.run([as_text(word) for word in command])
        elif named.get("shell") is True:
            perform(self.call, "shell", as_text(command), "")
        self.call.cwd = outer
