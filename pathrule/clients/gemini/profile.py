"""The names, files and variables of Gemini CLI."""

from pathrule.clients.profiles import Profile

PROFILE = Profile(
    hook_files=(".gemini/settings.json",),
    turn_end="AfterAgent",
    section_switches=(('"hooksconfig":{', "}", '"enabled":false'), ('"hooksconfig":{', "}", '"pathrule"')),
    shell_variable="GEMINI_CLI",
    agent_name="gemini-cli",
)
