import uuid

import pytest

from tests.support.claude import Claude, Heard

PYTEST = "if grep -q bad src/a.py; then echo '1 failed, 2 passed in 0.1s'; exit 1; fi; echo '3 passed'"


class Agent(Claude):
    """A session whose writes land and whose commands' results reach the hook."""

    def subagent(self, name="a1"):
        return Agent(self.repo, **self.fields, agent_id=name)

    def put(self, path, content="x\n"):
        heard = self.write(path, content)
        if not heard.decision:
            self.repo.write({path: content})
        return heard

    def run(self, command, **result):
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": uuid.uuid4().hex}
        if (heard := self.hook("PreToolUse", **call)).decision:
            return heard
        ran = self.repo.call("bash", "-c", command)
        if ran.returncode:
            return self.hook("PostToolUseFailure", error=f"Exit code {ran.returncode}\n{ran.stdout}", **call)
        return self.hook("PostToolUse", tool_response={"stdout": ran.stdout, **result}, **call)

    def stop(self) -> Heard:
        return self.hook("Stop")


@pytest.fixture
def program(repo, tmp_path):
    """Puts a shell script on the repository's PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    repo.env["PATH"] = f"{folder}:{repo.env['PATH']}"

    def add(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n", "utf-8")
        (folder / name).chmod(0o755)

    return add


@pytest.fixture
def agent_under(repo, program):
    """Starts a session under one strict rule, `r`, on `src`."""

    def start(check, **fields):
        program("pytest", PYTEST)
        repo.write({"src/a.py": "x = 1\n", "README.md": "Hello\n", "docs/guide.md": "Guide\n"})
        repo.record("rule", "r", **{"paths": ["src"], "enforcement": "strict", "checks": [check], **fields})
        repo.commit()
        return Agent(repo)

    return start
