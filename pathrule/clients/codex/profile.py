"""The names, files and variables of Codex."""

from pathrule.clients.profiles import Profile

PROFILE = Profile(
    hook_files=(".codex/hooks.json", ".codex/config.toml"),
    homes={"CODEX_HOME": ".codex"},
    off_switches=("features.hooks=false",),
    section_switches=(("[features]", "[", "hooks=false"), ("[hooks.state.", "[", "enabled=false")),
    shell_variable="CODEX_THREAD_ID",
    agent_name="codex",
)
