"""Plays Claude Code's side of the hooks, in this process or through the real launcher."""

import json
import uuid
from dataclasses import dataclass

from pathrule.hook.process import reply_to


@dataclass(frozen=True)
class Heard:
    """What the client makes of a hook's output."""

    decision: str = ""
    reason: str = ""
    context: str = ""
    notice: str = ""

    @property
    def text(self):
        """All that reaches the model."""
        return self.context if self.decision == "ask" else self.reason + self.context


class Claude:
    """One session in a repository."""

    def __init__(self, repo, *, processes=False, **fields):
        self.repo = repo
        self.processes = processes
        self.fields = {"session_id": str(uuid.uuid4()), "cwd": str(repo.root), **fields}

    def subagent(self, name="a1"):
        return Claude(self.repo, processes=self.processes, **self.fields, agent_id=name)

    def hook(self, event, *, may_fail=False, **fields):
        payload = json.dumps({**self.fields, "hook_event_name": event, **fields})
        if self.processes:
            stdout = self.repo.run("pathrule-hook", "claude", stdin=payload)
        else:
            stdout = reply_to(payload.encode(), "claude", []).stdout
        output = json.loads(stdout or "{}")
        inner = output.get("hookSpecificOutput", {"hookEventName": event})
        assert inner["hookEventName"] == event and None not in inner.values()
        keys = ("permissionDecision", "permissionDecisionReason", "additionalContext")
        heard = Heard(*(inner.get(key, "") for key in keys), output.get("systemMessage", ""))
        if output.get("decision"):
            heard = Heard(output["decision"], output["reason"], "", heard.notice)
        assert heard.decision != "allow"
        assert len(heard.text.encode("utf-16-le", "replace")) <= 20_000, "past the client's cap"
        assert may_fail or "a hook failed" not in heard.notice, heard.notice
        return heard

    def start(self, source="startup"):
        return self.hook("SessionStart", source=source)

    def prompt(self, text):
        return self.hook("UserPromptSubmit", prompt=text)

    def end_batch(self):
        return self.hook("PostToolBatch", tool_calls=[])

    def before(self, tool, **arguments):
        return self.hook("PreToolUse", tool_name=tool, tool_input=arguments, tool_use_id=uuid.uuid4().hex)

    def read(self, path):
        return self.before("Read", file_path=str(self.repo.root / path))

    def write(self, path, content="x\n"):
        return self.before("Write", file_path=str(self.repo.root / path), content=content)

    def edit(self, path, old, new, **more):
        return self.before(
            "Edit", file_path=str(self.repo.root / path), old_string=old, new_string=new, **more
        )

    def plan(self, command):
        """Only what the hook says before a shell command."""
        return self.before("Bash", command=command)

    def bash(self, command, *, approve=False, meanwhile=lambda: None, **more):
        """Really run a command, unless it is refused. Returns the refusal, or what is said afterwards."""
        given = {"command": command, **more}
        call = {"tool_name": "Bash", "tool_input": given, "tool_use_id": uuid.uuid4().hex}
        heard = self.hook("PreToolUse", **call)
        if heard.decision and not (approve and heard.decision == "ask"):
            return heard
        self.ran = self.repo.call("bash", "-c", command, cwd=self.fields["cwd"])
        meanwhile()
        return self.hook("PostToolUseFailure" if self.ran.returncode else "PostToolUse", **call)
