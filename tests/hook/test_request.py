"""One process can answer callers whose environments and folders differ."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pathrule
from pathrule.base.request import Request
from pathrule.hook.process import reply_to
from tests.support.repo import PROTECT, Repo

OF_THE_PROCESS = re.compile(
    r"(?<![\"`])\bos\.(environ|getenv|getcwd|path\.(abspath|expanduser))\b|Path\.(cwd|home)\("
)


def test_two_requests_get_their_own_answers(tmp_path, home):
    requests = {}
    for name in ("one", "two"):
        repo, its_home = Repo.make(tmp_path.resolve() / name), tmp_path / f"home of {name}"
        repo.record("rule", f"team-{name}", paths=["gen"], **PROTECT)
        requests[name] = Request({"HOME": str(its_home), "PATH": os.defpath}, str(repo.root))
        mine = its_home / f".local/share/pathrule/global/rules/mine-{name}.md"
        mine.parent.mkdir(parents=True)
        mine.write_text("---\nenforcement: strict\nchecks: [{forbid_command: touch}]\n---\n", "utf-8")
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "touch gen/a"}}

    def broken(name):
        reply = reply_to(json.dumps(call).encode(), "claude", [], requests[name])
        return set(re.findall(r"breaks rule ([\w-]+)", reply.stdout))

    with ThreadPoolExecutor(2) as threads:
        answers = list(threads.map(broken, ["one", "two"] * 3))
    assert answers == [{"team-one", "mine-one"}, {"team-two", "mine-two"}] * 3
    assert (tmp_path / "home of two/.cache/pathrule").is_dir()
    assert not (home / ".cache").exists()


def reachable_from_the_hook():
    """The source of each module that a hook may import, however late."""
    package = Path(pathrule.__file__).parent
    by_name = ("hook/*.py", "clients/*/translator.py", "checks/kinds/*.py", "actions/**/*.py")
    waiting, found = [file for pattern in by_name for file in package.glob(pattern)], {}
    while waiting:
        if (file := waiting.pop()).is_file() and file not in found:
            found[file] = file.read_text("utf-8")
            for module, names in re.findall(r"from pathrule\.([\w.]+) import (.*)", found[file]):
                path = package / module.replace(".", "/")
                waiting += [path.with_suffix(".py"), *(path / f"{name}.py" for name in names.split(", "))]
    return {file.relative_to(package).as_posix(): text for file, text in found.items()}


def test_only_the_request_reads_the_process():
    sources = reachable_from_the_hook()
    assert {"index/background.py", "delivery/mentions.py"} < sources.keys()
    assert {name for name, text in sources.items() if OF_THE_PROCESS.search(text)} == {"base/request.py"}
