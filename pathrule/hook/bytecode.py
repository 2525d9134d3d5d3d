"""Loads pathrule's own modules for a hook, straight from the bytecode that Python has cached for them.

A hook needs some fifty small modules, and Python's search and bookkeeping for each take as long as running
it. Bytecode that is missing or out of date is left to Python, which also writes it anew. This takes no
import locks, so it is only for a process with one thread.
"""

import builtins
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.util import MAGIC_NUMBER
    from types import CodeType, ModuleType
    from typing import Any
else:
    try:  # The same as the public name, without the cost of importing `importlib`.
        from _frozen_importlib_external import MAGIC_NUMBER
    except ImportError:
        from importlib.util import MAGIC_NUMBER

_BYTECODE_ENDING = f".{sys.implementation.cache_tag}.pyc"
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_MOST_BYTES = 100_000
"""A longer file is cut short, fails to load, and is left to Python."""
_FUTURE = type(sys)("__future__")
"""Stands in for that module. The compiler has acted on the import, and nothing reads what it names."""
vars(_FUTURE)["annotations"] = None


class _Importer:
    def __init__(self) -> None:
        self._builtins = vars(builtins) | {"__import__": self.import_module}

    def import_module(
        self,
        name: str,
        globals: "Any" = None,
        locals: "Any" = None,
        fromlist: "Sequence[str] | None" = (),
        level: int = 0,
    ) -> "ModuleType":
        """Stands in for `__import__` in the modules that this loads."""
        if name == "__future__":
            return _FUTURE
        if name not in sys.modules and name.startswith("pathrule."):
            self._load(name)
        module = sys.modules.get(name)
        if module and (fromlist or "." not in name) and "__path__" not in module.__dict__:
            return module
        if module and name.startswith("pathrule."):
            for each in set(fromlist or ()).difference(module.__dict__):
                self._load(f"{name}.{each}")
        return __import__(name, globals, locals, fromlist or (), level)

    def _load(self, name: str) -> None:
        parent_name, _, stem = name.rpartition(".")
        if parent_name not in sys.modules:
            self.import_module(parent_name)
        if name in sys.modules:  # The parent has imported it.
            return
        module, folder = type(sys)(name), sys.modules[parent_name].__path__[0]
        if code := _cached_code(folder, stem):
            module.__package__, module.__file__ = parent_name, f"{folder}{os.sep}{stem}.py"
        elif code := _cached_code(folder := f"{folder}{os.sep}{stem}", "__init__"):
            module.__package__, module.__file__ = name, f"{folder}{os.sep}__init__.py"
            module.__path__ = [folder]
        else:
            return
        vars(module).update(__loader__=self, __builtins__=self._builtins)
        sys.modules[name] = module
        try:
            exec(code, vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        setattr(sys.modules[parent_name], stem, module)


def _cached_code(folder: str, stem: str) -> "CodeType | None":
    """A module's code, if its bytecode is current: that has the source's time and size (PEP 552)."""
    try:
        source = os.stat(f"{folder}{os.sep}{stem}.py")
        file = os.open(f"{folder}{os.sep}__pycache__{os.sep}{stem}{_BYTECODE_ENDING}", _READING)
        try:
            data = os.read(file, _MOST_BYTES)
        finally:
            os.close(file)
        header = MAGIC_NUMBER + (int(source.st_mtime) << 32 | source.st_size << 64).to_bytes(12, "little")
        return marshal.loads(data[16:]) if data.startswith(header) else None
    except (OSError, OverflowError, EOFError, ValueError):
        return None


def import_from_bytecode(name: str) -> None:
    """Import a module of pathrule in this way, and so all that it imports, now or later."""
    _Importer().import_module(name)
