"""Plays each client's side of the hooks: its payloads from payloads/, and its strict reading of a reply."""

import json
import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from pathrule.clients.declaration import ConfigFile, installer_of
from pathrule.hook.process import reply_to
from tests.support.claude import Heard

_VERDICT = ("permissionDecision", "permissionDecisionReason")


def _output(reply, *allowed):
    assert (reply.exit_code, reply.stderr) == (0, "")
    output = json.loads(reply.stdout or "{}")
    assert set(output) <= set(allowed) and all(output.values()), output
    return output


def _nested(output, event, *allowed):
    inner = dict(output.get("hookSpecificOutput", {"hookEventName": event}))
    assert inner.pop("hookEventName") == event and set(inner) <= set(allowed), inner
    return inner


def _permission(fields, notice=""):
    return Heard(*(fields.get(key, "") for key in (*_VERDICT, "additionalContext")), notice)


def _claude(event, reply):
    output = _output(reply, "hookSpecificOutput", "systemMessage")
    allowed = ("additionalContext", *(_VERDICT if event == "PreToolUse" else ()))
    return _permission(_nested(output, event, *allowed), output.get("systemMessage", ""))


def _copilot(event, reply):
    return _permission(_output(reply, *_VERDICT, "additionalContext", "hookSpecificOutput", "systemMessage"))


def _vs_code(event, reply):
    output = _output(reply, *_VERDICT, "additionalContext", "hookSpecificOutput", "systemMessage")
    allowed = () if event == "PreCompact" else (*_VERDICT, "additionalContext")
    return _permission(_nested(output, event, *allowed))


def _flat_denial(word, *without_context):
    def hear(event, reply):
        output = _output(reply, "decision", "reason", "hookSpecificOutput", "systemMessage")
        inner = _nested(output, event, *(() if event in without_context else ("additionalContext",)))
        decision = {word: "deny", "": ""}[output.get("decision", "")]
        return Heard(decision, output.get("reason", ""), inner.get("additionalContext", ""))

    return hear


def _cursor(event, reply):
    output = json.loads(reply.stdout or "{}")
    if "permission" in output:
        reason = output["user_message"]
        assert reply.exit_code == 0  # After exit code 2, the model would be shown the JSON.
        assert output == {"permission": "deny", "user_message": reason, "agent_message": reason}
        return Heard("deny", reason)
    _output(reply, *(() if event == "preCompact" else ("additional_context",)))
    return Heard(context=output.get("additional_context", ""))


def _opencode(event, reply):
    takes = {"tool.execute.before": ("denial",), "session.compacted": ()}.get(event, ("context",))
    output = _output(reply, "notice", *takes)
    return Heard("deny" if "denial" in output else "", output.get("denial", ""), output.get("context", ""))


def _cascade(event, reply):
    assert reply.exit_code in (0, 2)
    return Heard("deny", reply.stderr) if reply.exit_code else Heard(notice=reply.stdout)


@dataclass(frozen=True)
class Contract:
    """`name` is its payloads' file, and `client` the name that `init` and the hook are given."""

    name: str
    client: str
    hear: Callable
    asks: bool = False
    variables: dict = field(default_factory=dict)


CONTRACTS = {
    contract.name: contract
    for contract in (
        Contract("claude", "claude", _claude, asks=True),
        Contract("codex", "codex", _claude),
        Contract("gemini", "gemini", _flat_denial("deny", "BeforeTool", "PreCompress")),
        Contract("copilot", "copilot", _copilot, asks=True, variables={"COPILOT_CLI": "1"}),
        Contract("vscode", "copilot", _vs_code, asks=True),
        Contract("opencode", "opencode", _opencode),
        Contract("cursor", "cursor", _cursor),
        Contract(
            "devin",
            "windsurf",
            _flat_denial("block", "PreToolUse", "PostCompaction"),
            variables={"DEVIN_PROJECT_DIR": "$ROOT"},
        ),
        Contract("cascade", "windsurf", _cascade),
    )
}


class Player:
    """One session. `hooks_of` is the client whose registered handlers it runs."""

    def __init__(self, contract, repo, monkeypatch, folder=""):
        self.contract, self.repo, self.hooks_of = contract, repo, contract.client
        self.payloads = json.loads(
            Path(__file__).with_name("payloads").joinpath(f"{contract.name}.json").read_bytes()
        )
        self.values = {"SESSION": uuid.uuid4().hex, "ROOT": str(repo.root / folder)}
        monkeypatch.chdir(repo.root / folder)
        for name, value in _filled(contract.variables, self.values).items():
            monkeypatch.setenv(name, value)

    def payload(self, kind, name="", text="x", **changes):
        values = {**self.values, "NAME": name, "FILE": str(self.repo.root / name), "TEXT": text}
        return {**_filled({**self.payloads["common"], **self.payloads[kind]}, values), **changes}

    def send(self, payload):
        return self.hear(payload, reply_to(json.dumps(payload).encode(), self.hooks_of, []))

    def hear(self, payload, reply):
        assert "a hook failed" not in reply.stdout + reply.stderr, reply.stdout
        return self.contract.hear(_event(payload), reply)

    def play(self, kind, *values, **changes):
        """One event or, for a tool that is let through, the events before and after it."""
        payload = self.payload(kind, *values, **changes)
        before = self.send(payload)
        if before.decision or kind in ("start", "prompt", "compact"):
            return before
        if kind == "shell":
            self.repo.call("bash", "-c", values[1])
        ended = {**payload, **self.payloads["after"]}
        is_heard = self.contract.client == "opencode" or self.handlers(ended)
        after = self.send(ended) if is_heard else Heard()
        return Heard(context=before.context + after.context, notice=before.notice + after.notice)

    def prompt(self, text):
        return self.play("prompt", "", text)

    def shell(self, command):
        return self.play("shell", "", command)

    def handlers(self, payload):
        """Those that the installer registers for this payload, each once."""
        files = installer_of(self.contract.client).project_files(self.repo.root)
        events = [file.hooks.events for file in files if isinstance(file, ConfigFile) and file.hooks]
        items = [each[_event(payload)] for each in events if _event(payload) in each][:1]
        subject = payload.get("tool_name") or payload.get("trigger", "")
        matching = (
            item for item in items if re.fullmatch(item.get("matcher", "*").replace("*", ".*"), subject)
        )
        return [handler for item in matching for handler in item.get("hooks", [item])]


def _event(payload):
    return payload.get("hook_event_name") or payload.get("agent_action_name", "")


def _filled(value, values):
    if isinstance(value, dict):
        return {key: _filled(item, values) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, values) for item in value]
    return Template(value).substitute(values) if isinstance(value, str) else value
