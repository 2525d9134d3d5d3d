"""The names, files and variables of OpenCode."""

from pathrule.clients.profiles import Profile

PROFILE = Profile(
    hook_files=(".opencode/plugins/pathrule.js", "opencode/plugins/pathrule.js"),
    turn_end="session.idle",
    shell_variable="OPENCODE",
    agent_name="opencode",
)
