"""The names, files and variables of Windsurf."""

from pathrule.clients.profiles import Profile

PROFILE = Profile(
    other_names=("devin",),
    hook_files=(
        ".devin/hooks.v1.json",
        "devin/config.json",
        ".windsurf/hooks.json",
        ".codeium/windsurf/hooks.json",
    ),
    hook_variables=("DEVIN_PROJECT_DIR",),
)
