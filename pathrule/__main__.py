"""The `pathrule` command."""

import gc
import os
import sys

_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""At Python's 700, a tenth of a start goes on searching the modules that it loads for garbage."""


def main() -> None:
    if sys.argv[1:2] == ["hook"]:
        return hook(sys.argv[2:])
    _prefer_own_modules()
    _leave_ascii_locale()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from pathrule.cli.app import main as run_command

        run_command()
    except KeyboardInterrupt:  # It can come while the modules still load.
        sys.exit(_INTERRUPTED)
    finally:
        gc.freeze()  # Or Python would search all objects for cycles, several times, on its way out.


def hook(arguments: list[str]) -> None:
    """Answer one hook call, without waiting for the command-line library to load."""
    gc.disable()  # The process is too short to need a collection, and the imports would set one off.
    _prefer_own_modules()
    _leave_ascii_locale()
    from pathrule.hook.bytecode import import_from_bytecode

    import_from_bytecode("pathrule.hook.process")
    from pathrule.hook.process import main as answer_hook

    answer_hook(arguments)


def _prefer_own_modules() -> None:
    """Search PYTHONPATH and the working folder last, so that a project's `select.py` cannot pose as Python's.

    They are not dropped, since pathrule's libraries may be installed there.
    """
    standard = os.path.dirname(getattr(os, "__file__", ""))
    if standard in sys.path:
        first = sys.path.index(standard)
        sys.path[:] = sys.path[first:] + sys.path[:first]


def _leave_ascii_locale() -> None:
    """Start over in UTF-8 mode. Python does that itself under `LC_ALL=C`, unless it is told not to.

    Ids are file names and may be in any script, so with ASCII names some could not even be opened.
    """
    if sys.getfilesystemencoding() == "ascii":
        environment = {**os.environ, "PYTHONUTF8": "1"}
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], environment)


if __name__ == "__main__":
    main()
