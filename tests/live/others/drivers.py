"""Runs each real client headless against the scripted model, and spells its tools."""

import json
import sys
from pathlib import Path

from tests.live import sandbox
from tests.live.others.model import Call, Model

KEY = "made-up-key"


class Driver:
    def __init__(self, program, repo, env):
        self.program, self.repo, self.home = program, repo, Path(env["HOME"])
        self.env = {**env, **self.set_up()}

    def session(self, *steps, prompt="go", folder=""):
        """Play one session, and return the model with what it was sent."""
        model = Model(steps)
        command = [self.program, *self.arguments, prompt]
        done = sandbox.run(command, model, cwd=self.repo.root / folder, env=self.env)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        return model

    def leave_server_off(self):
        self.arguments = (*self.without_server, *self.arguments)

    def path(self, name):
        return str(self.repo.root / name)

    def user_file(self, name, content):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


class Codex(Driver):
    name, instructions = "codex", "AGENTS.md"
    # Codex waits only for a server that is required. A scripted model is quicker than ours starts.
    arguments = (
        *("exec", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust"),
        *("-c", "mcp_servers.pathrule.required=true", "-c", "mcp_servers.pathrule.startup_timeout_sec=60"),
    )

    def leave_server_off(self):
        self.arguments += ("-c", "mcp_servers.pathrule.enabled=false")

    def set_up(self):
        config = f"""
            model = "gpt-5.5"
            model_provider = "scripted"
            check_for_update_on_startup = false
            analytics.enabled = false
            features = {{ plugins = false, apps = false }}
            projects."{self.repo.root}".trust_level = "trusted"
            [model_providers.scripted]
            name = "scripted"
            base_url = "{sandbox.MODEL_URL}/v1"
            wire_api = "responses"
            env_key = "SCRIPTED_KEY"
        """
        self.user_file(".codex/config.toml", config)
        return {"SCRIPTED_KEY": KEY}

    def read(self, name):
        return self.shell(f"cat '{self.path(name)}'")

    def write(self, name):
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {self.path(name)}\n+new\n*** End Patch\n")

    def shell(self, command):
        return Call("exec_command", {"cmd": command, "login": False})

    def mcp(self, tool, **arguments):
        return Call(tool, arguments, namespace="mcp__pathrule")


class Gemini(Driver):
    name, instructions = "gemini", "GEMINI.md"
    arguments = ("--model", "gemini-2.5-pro", "--approval-mode", "yolo", "--prompt")
    without_server = ("--allowed-mcp-server-names=none",)

    def set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.user_file(".gemini/settings.json", settings)
        self.user_file(".gemini/trustedFolders.json", {str(self.repo.root): "TRUST_FOLDER"})
        # It would start itself a second time, for a larger heap.
        return {
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": sandbox.MODEL_URL,
            "GEMINI_CLI_NO_RELAUNCH": "1",
        }

    def read(self, name):
        return Call("read_file", {"file_path": name})

    def write(self, name):
        return Call("write_file", {"file_path": name, "content": "new\n"})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def mcp(self, tool, **arguments):
        return Call(f"mcp_pathrule_{tool}", arguments)


class Copilot(Driver):
    name, instructions = "copilot", ".github/copilot-instructions.md"
    arguments = ("--allow-all-tools", "--no-auto-update", "--prompt")
    without_server = ("--disable-mcp-server=pathrule",)

    def set_up(self):
        self.user_file(".copilot/config.json", {"trustedFolders": [str(self.repo.root)]})
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{sandbox.MODEL_URL}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "scripted",
        }

    def read(self, name):
        return Call("view", {"path": self.path(name)})

    def write(self, name):
        return Call("create", {"path": self.path(name), "file_text": "new\n"})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "run"})

    def mcp(self, tool, **arguments):
        return Call(f"pathrule-{tool}", arguments)


class OpenCode(Driver):
    name, instructions = "opencode", "AGENTS.md"
    arguments = ("run",)

    def leave_server_off(self):
        (self.repo.root / "opencode.json").unlink()

    def set_up(self):
        options = {"baseURL": f"{sandbox.MODEL_URL}/v1", "apiKey": KEY}
        provider = {"npm": "@ai-sdk/openai-compatible", "models": {"model": {}}, "options": options}
        config = {"model": "scripted/model", "share": "disabled", "provider": {"scripted": provider}}
        self.user_file(".config/opencode/opencode.json", config)
        off = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        return {"npm_config_offline": "true", **{f"OPENCODE_DISABLE_{name}": "1" for name in off}}

    def read(self, name):
        return Call("read", {"filePath": self.path(name)})

    def write(self, name):
        return Call("write", {"filePath": self.path(name), "content": "new\n"})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "run"})

    def mcp(self, tool, **arguments):
        return Call(f"pathrule_{tool}", arguments)


class OpenCodeServer(OpenCode):
    """OpenCode as its terminal interface has it: a server that outlives each turn."""

    def __init__(self, program, repo, env):
        super().__init__(sys.executable, repo, env)
        self.arguments = (str(Path(__file__).with_name("opencode_user.py")), program)
