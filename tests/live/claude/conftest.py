import json
import shlex
from pathlib import Path

import pytest

from tests.live import sandbox
from tests.live.claude.model import Model, call
from tests.support.cli import pathrule
from tests.support.repo import PROTECT

OFFLINE = {
    "ANTHROPIC_API_KEY": "made-up-key",
    "ANTHROPIC_BASE_URL": sandbox.MODEL_URL,
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
}
HEADLESS = ["-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "acceptEdits"]
ALLOWED = ["--allowedTools", "Agent,Bash,Read,Write,Edit,mcp__pathrule"]


class Claude:
    """The real Claude Code in one repository."""

    def __init__(self, program, repo, env, *, has_server):
        self.program, self.repo, self.env = program, repo, {**env, **OFFLINE}
        self.flags = [*HEADLESS, *([] if has_server else ["--strict-mcp-config"]), *ALLOWED]
        self.output = ""

    def run(self, *arguments, model=None, folder="", stdin=""):
        done = sandbox.run(
            [self.program, *arguments],
            model or Model((), {}),
            cwd=self.repo.root / folder,
            env=self.env,
            stdin=stdin,
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr
        self.output = done.stdout

    def session(self, *steps, prompt="go", subagents=None, folder="", flags=()):
        """Play one headless session, and return the model with what it was sent."""
        model = Model(steps, subagents or {})
        self.run(*self.flags, *flags, model=model, folder=folder, stdin=prompt)
        return model

    def watch(self, event):
        """Add a hook of the user's own. Returns a function that gives the payloads it has had."""
        home = Path(self.env["HOME"])
        log = home / "payloads.jsonl"
        log.touch()
        handler = {"type": "command", "command": f"printf '%s\\n' \"$(cat)\" >> {shlex.quote(str(log))}"}
        (home / ".claude").mkdir(exist_ok=True)
        (home / ".claude/settings.json").write_text(
            json.dumps({"hooks": {event: [{"hooks": [handler]}]}}), "utf-8"
        )
        return lambda: [json.loads(line) for line in log.read_text("utf-8").splitlines()]

    def read(self, path):
        return call("Read", file_path=str(self.repo.root / path))

    def write(self, path, content="new\n"):
        return call("Write", file_path=str(self.repo.root / path), content=content)

    def delegate(self, word):
        return call(
            "Agent", description="help", prompt=word, subagent_type="general-purpose", run_in_background=False
        )


@pytest.fixture
def claude(live_client, repo, client_env, has_server):
    """Claude Code in a repository that is set up, with a few records. Each body has a word of its own."""
    program = live_client("claude")
    repo.write({"gen/api.ts": "one\n", "billing/pay.py": "x = 1\n"})
    repo.record("rule", "english", "Comments are in English. ZQROOT")
    repo.record("memory", "cents", "Amounts are whole cents. ZQCENTS", paths=["billing"])
    repo.record("memory", "queue", "ZQQUEUE", title="Webhook retry queue drains hourly", paths=["jobs"])
    repo.record("rule", "gen", "Run the generator. ZQGEN", paths=["gen"], **PROTECT)
    repo.record("rule", "reversible", "Migrations can be undone. ZQHOLD", paths=["db"], priority="high")
    pathrule(repo.root, "init", "--client", "claude")
    repo.commit()
    return Claude(program, repo, client_env, has_server=has_server)
