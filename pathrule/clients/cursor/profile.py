"""The names, files and variables of Cursor."""

from pathrule.clients.profiles import Profile

PROFILE = Profile(
    hook_files=(".cursor/hooks.json",),
    turn_end="stop",
    hook_variables=("CURSOR_PROJECT_DIR",),
    shell_variable="CURSOR_AGENT",
    agent_name="cursor",
)
