"""The names, files and variables of Copilot."""

from pathrule.clients.profiles import Profile

PROFILE = Profile(
    other_names=("vscode",),
    hook_files=(
        ".github/hooks/pathrule.json",
        ".github/copilot/settings.json",
        ".github/copilot/settings.local.json",
        ".copilot/hooks/pathrule.json",
        ".copilot/settings.json",
        ".copilot/config.json",
        ".vscode/settings.json",
        "code/user/settings.json",
    ),
    homes={"COPILOT_HOME": ".copilot"},
    off_switches=('"disableallhooks":true', '"chat.usehooks":false', '".github/hooks":false'),
    hook_variables=("COPILOT_CLI",),
    shell_variable="COPILOT_CLI",
    agent_name="copilot-cli",
)
