import os
import subprocess
import sys
from pathlib import Path

import pytest

import pathrule.hook.bytecode

PROGRAM = """
from pathrule.bytecode import import_from_bytecode
import_from_bytecode("pathrule.inner.module")
from pathrule.inner import module
print(module.VALUE, type(module.__loader__).__name__, type(module.inner.__loader__).__name__, module.__file__)
"""


@pytest.fixture
def module(tmp_path):
    """A module in a small stand-in for the package, which has the real importer."""
    inner = tmp_path / "pathrule/inner"
    inner.mkdir(parents=True)
    (inner.parent / "bytecode.py").write_bytes(Path(pathrule.hook.bytecode.__file__).read_bytes())
    for folder in (inner, inner.parent):
        (folder / "__init__.py").touch()
    (inner / "module.py").write_text("from pathrule import inner\nVALUE = 1\n", "utf-8")
    return inner / "module.py"


def load(module):
    command = [sys.executable, "-E", "-S", "-c", PROGRAM]
    return subprocess.check_output(command, cwd=module.parents[2], text=True).split(maxsplit=3)


def test_python_compiles_a_module_and_later_calls_take_its_bytecode(module):
    assert load(module) == ["1", "SourceFileLoader", "SourceFileLoader", f"{module}\n"]
    assert load(module) == ["1", "_Importer", "_Importer", f"{module}\n"]


@pytest.mark.parametrize(("value", "seconds_later"), [("2", 5), ("22", 0)])
def test_an_upgrade_never_runs_the_old_bytecode(module, value, seconds_later):
    load(module)
    then = module.stat().st_mtime + seconds_later
    module.write_text(module.read_text("utf-8").replace("1", value), "utf-8")
    os.utime(module, (then, then))
    assert load(module)[:2] == [value, "SourceFileLoader"]


def test_bytecode_without_its_source_is_not_run(module):
    load(module)
    module.unlink()
    with pytest.raises(subprocess.CalledProcessError):
        load(module)
