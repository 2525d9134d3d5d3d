"""The plugin under Node, called as OpenCode calls it. tests/live has the client itself."""

import json
import os
import shutil

import pytest

from pathrule.clients.hook_command import FAILED, NOT_ON_PATH
from pathrule.clients.opencode.installer import Plugin
from tests.support.repo import PROTECT

NODE = shutil.which("node")
pytestmark = pytest.mark.skipif(not NODE, reason="Node is not installed")
SESSION = """
import { Pathrule } from "./plugin.mjs";
const heard = { toasts: [], denial: "" };
const client = { tui: { showToast: async ({ body }) => heard.toasts.push(body.message) } };
const hooks = await Pathrule({ client, directory: process.cwd() });
const sessionID = "s", call = { tool: "db_query", sessionID, callID: "c", args: {} };
const parts = [{ id: "p", type: "text", text: "hello" }], result = { content: [] };
await hooks["chat.message"]({ sessionID }, { message: { id: "m" }, parts });
await hooks.event({ event: { type: "session.compacted", properties: { sessionID } } });
await hooks["tool.execute.after"](call, result);
await hooks["tool.execute.before"]({ ...call, tool: "write" }, { args: { filePath: "gen/a", content: "" } })
  .catch((error) => (heard.denial = error.message));
console.log(JSON.stringify({ ...heard, prompt: parts.slice(1), result: result.content }));
"""


@pytest.fixture
def session(repo):
    repo.write({"plugin.mjs": Plugin("").install(""), "session.mjs": SESSION})
    repo.record("rule", "english", "ZQROOT")
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    return lambda: json.loads(repo.run(NODE, "session.mjs"))


def test_after_compaction_the_records_come_with_the_next_result(session):
    heard = session()
    assert ["ZQROOT" in part["text"] for part in heard["prompt"] + heard["result"]] == [True, True]
    assert "breaks rule gen" in heard["denial"] and not heard["toasts"]


def test_without_pathrule_calls_go_through_and_the_user_hears_it_once(repo, session):
    repo.env["PATH"] = os.defpath
    assert session() == {"toasts": [NOT_ON_PATH], "denial": "", "prompt": [], "result": []}


def test_a_hook_that_is_killed_is_announced(repo, session, tmp_path):
    for program in ("pathrule-hook", "pathrule"):
        (tmp_path / program).write_text("#!/bin/sh\nkill -9 $$\n", "utf-8")
        (tmp_path / program).chmod(0o755)
    repo.env["PATH"] = str(tmp_path)
    assert set(session()["toasts"]) == {FAILED}
