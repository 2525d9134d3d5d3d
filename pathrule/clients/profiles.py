"""The plain facts about a client that other features need. Its `profile.py` defines one, called PROFILE.

Reading them all imports a module for each client. So what every hook call needs is compiled into the cache.
"""

from __future__ import annotations

from pathrule.clients.registry import client_module, client_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class Profile:
    """The facts about one client with hooks.

    other_names       What else people call it.
    hook_files        The files that register hooks or can turn them off, in lower case: from a repository's
                      root, or from a user's folder.
    turn_end          Its event for the end of a turn, which `init` of version 0.1.0 did not register.
    homes             For each variable that moves its user's folder, that folder's usual name.
    off_switches      Text in those files that turns our hooks off. It is in lower case and without spaces,
                      so that it is found in JSON, JSON with comments and TOML alike.
    section_switches  The same within a section: how the section opens, what ends it, and the switch.
    hook_variables    The variables by which a translator knows that this client runs the hook.
    shell_variable    The variable that it sets for the commands that its agent runs.
    agent_name        The author's name for what those commands write.
    session_variable  The variable in which its commands and servers get the session's id.
    """

    def __init__(
        self,
        *,
        hook_files: tuple[str, ...],
        turn_end: str = "Stop",
        other_names: tuple[str, ...] = (),
        homes: dict[str, str] | None = None,
        off_switches: tuple[str, ...] = (),
        section_switches: tuple[tuple[str, str, str], ...] = (),
        hook_variables: tuple[str, ...] = (),
        shell_variable: str = "",
        agent_name: str = "",
        session_variable: str = "",
    ) -> None:
        self.hook_files = hook_files
        self.turn_end = turn_end
        self.other_names = other_names
        self.homes = homes or {}
        self.off_switches = off_switches
        self.section_switches = section_switches
        self.hook_variables = hook_variables
        self.shell_variable = shell_variable
        self.agent_name = agent_name
        self.session_variable = session_variable


def profiles() -> dict[str, Profile]:
    """Every client's profile, by the client's name."""
    return {name: client_module(name, "profile").PROFILE for name in client_names("profile")}


def hook_files() -> list[str]:
    return [file for profile in profiles().values() for file in profile.hook_files]


def client_homes() -> dict[str, str]:
    return {name: usual for profile in profiles().values() for name, usual in profile.homes.items()}


def running_agent(environment: Mapping[str, str]) -> str:
    """The name of the agent whose command has this environment; empty for a person's."""
    running = (each for each in profiles().values() if environment.get(each.shell_variable))
    return next((profile.agent_name for profile in running), "")
