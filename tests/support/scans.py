"""A small project to scan commands in, and what a plan says about it."""

import os
import shutil
import subprocess
import sys

import pytest

from pathrule.actions.action import DELETE, RUN, WRITES
from pathrule.actions.plan import CallPlan
from pathrule.actions.shell.scanner import scan
from pathrule.base.text import UNKNOWN

FILES = {
    ".env": "KEY=made-up\n",
    "a.txt": "one\ntwo\nthree\n",
    "b.txt": "bee\n",
    "app/[id]/page.ts": "page\n",
    "my docs/terms.md": "terms\n",
    "src/app.ts": "const app = 1\nlog(app)\n",
    "src/gen/api.ts": "const v = 1\n",
    "src/gen/deep/types.js": "types\n",
}

_PROGRAMS = ("bash", "sed", "grep", "find", "xargs", "awk", "diff", "gzip", "tar")
needs_gnu_bash = pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, _PROGRAMS)),
    reason="compares with bash and the GNU programs",
)


def create_files(root):
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def planned(root, command, syntax="bash"):
    plan = CallPlan()
    scan(plan, command, str(root), syntax)
    assert not [notice for notice in plan.notices if "fault" in notice], command
    return plan


def relative(root, path):
    return os.path.relpath(path, root).replace(os.sep, "/")


def touched(root, command, *operations):
    """The paths that get one of the operations, sorted and joined by spaces."""
    actions = planned(root, command).actions
    return " ".join(sorted({relative(root, each.path) for each in actions if each.operation in operations}))


def commands_run(root, command):
    return [" ".join(each.commands[0]) for each in planned(root, command).actions if each.operation == RUN]


def files_in(root):
    """Each file's text. A link's is UNKNOWN."""
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (os.path.join(folder, name) for name in folders + names):
            if os.path.islink(path):
                found[relative(root, path)] = UNKNOWN
            elif os.path.isfile(path):
                with open(path, encoding="utf-8", errors="replace") as file:
                    found[relative(root, path)] = file.read()
    return found


def files_foreseen(root, plan):
    """The files after the plan, told from its actions alone, as the checks would tell them."""
    files = files_in(root)
    for action in plan.actions:
        name = relative(root, action.path)
        if action.operation == DELETE:
            gone = [path for path in files if path == name or (action.tree and path.startswith(name + "/"))]
            files = {path: text for path, text in files.items() if path not in gone}
        elif action.operation in WRITES and action.tree:
            files |= {f"{name}/{path}": text for path, text in files_in(action.origin).items()}
        elif action.operation in WRITES and not name.startswith("../"):
            files[name] = action.text()
    return files


def assert_agrees_with_bash(root, command, *, texts=True):
    foreseen = files_foreseen(root, planned(root, command))
    before = files_in(root)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=root,
        env={"PATH": path, "HOME": os.environ["HOME"], "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=30,
    )
    after = files_in(root)
    if not texts:
        foreseen, after = (
            {name: text == before.get(name) for name, text in files.items()} for files in (foreseen, after)
        )
    assert foreseen == after, f"{command}\n{done.stderr.decode(errors='replace')}"
