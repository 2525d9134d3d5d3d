"""The names, files and variables of Claude Code."""

from pathrule.clients.profiles import Profile

PROFILE = Profile(
    hook_files=(".claude/settings.json", ".claude/settings.local.json"),
    homes={"CLAUDE_CONFIG_DIR": ".claude"},
    off_switches=('"disableallhooks":true',),
    hook_variables=("CLAUDE_PROJECT_DIR",),
    shell_variable="CLAUDECODE",
    agent_name="claude-code",
    session_variable="CLAUDE_CODE_SESSION_ID",
)
