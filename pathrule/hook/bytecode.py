"""Loads pathrule's own modules for a hook, straight from the bytecode that Python has cached for them.

A hook needs some fifty small modules, and Python's search for each takes as long as running it.
Bytecode that is missing or out of date is left to Python, which also writes it anew.
"""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from importlib.util import MAGIC_NUMBER
    from types import CodeType, ModuleType
else:
    try:  # The same as the public names, without the cost of importing `importlib`.
        from _frozen_importlib import ModuleSpec
        from _frozen_importlib_external import MAGIC_NUMBER
    except ImportError:
        from importlib.machinery import ModuleSpec
        from importlib.util import MAGIC_NUMBER

_BYTECODE_ENDING = f".{sys.implementation.cache_tag}.pyc"


class _Importer:
    def find_spec(self, name: str, path: "Sequence[str] | None", target: object = None) -> ModuleSpec | None:
        if not path or not name.startswith("pathrule."):
            return None
        folder, stem, package = path[0], name.rpartition(".")[2], None
        if not (code := _cached_code(folder, stem)):
            folder, stem = f"{folder}{os.sep}{stem}", "__init__"
            code, package = _cached_code(folder, stem), [folder]
        if not code:
            return None
        spec = ModuleSpec(name, self, origin=f"{folder}{os.sep}{stem}.py", loader_state=code)  # type: ignore[arg-type]
        spec.submodule_search_locations = package
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        spec = vars(module)["__spec__"]
        module.__file__ = spec.origin
        exec(spec.loader_state, vars(module))


def _cached_code(folder: str, stem: str) -> "CodeType | None":
    """A module's code, if its bytecode is current: that has the source's time and size (PEP 552)."""
    try:
        source = os.stat(f"{folder}{os.sep}{stem}.py")
        with open(f"{folder}{os.sep}__pycache__{os.sep}{stem}{_BYTECODE_ENDING}", "rb", buffering=0) as file:
            data = file.readall()
        header = MAGIC_NUMBER + (int(source.st_mtime) << 32 | source.st_size << 64).to_bytes(12, "little")
        return marshal.loads(data[16:]) if data.startswith(header) else None
    except (OSError, OverflowError, EOFError, ValueError):
        return None


def import_from_bytecode() -> None:
    sys.meta_path.insert(0, _Importer())
