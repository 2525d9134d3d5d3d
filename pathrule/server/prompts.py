"""What a user can start from the client's menu: filling an empty store, enforcing, and each skill."""

from __future__ import annotations

from importlib.resources import files

from mcp import types

from pathrule.base.errors import UserError
from pathrule.cache.reader import storable
from pathrule.operations.reading import list_records, show_record
from pathrule.server.resources import PAGE, cursor_after, deliver_markdown
from pathrule.workspace import Workspace

_TASK = types.PromptArgument(
    name="task", description="What to apply it to, or concentrate on", required=False
)

# The name of a valid skill has no underscore, so none can collide with these.
BOOTSTRAP = types.Prompt(
    name="bootstrap_records",
    description="Study this repository and propose its first memories, rules and skills, for you to approve",
    arguments=[_TASK],
)
ENFORCE = types.Prompt(
    name="enforce_instructions",
    description="Turn the rules in AGENTS.md and its like into checks, as drafts for you to approve",
    arguments=[_TASK],
)
_ENFORCE_SKILL = "skills/enforce/SKILL.md"
"""The Claude Code plugin's skill, whose body is that prompt's text."""
_BOOTSTRAP_TEXT = """\
Propose pathrule records for this repository. Save nothing until I have approved it.

1. Call get_tree and search_records to see what is recorded already. If there are instruction files such as
   CLAUDE.md, AGENTS.md or .cursor/rules, tell me that `pathrule import` brings them in; do not retype them.
2. Read the README, the contributing guide, the build and CI configuration, the top two levels of folders,
   and the latest reverts and fixes in the git log.
3. Choose at most 15 things that a capable newcomer would get wrong, and that the code does not show:
   - memory: a decision or pitfall, with its reason;
   - rule: what must not happen, and what to do instead. Give it a check where one can tell for certain, as
     for generated files or a dangerous command;
   - skill: the steps of a job that recurs.
   One point a record, in a few lines, on the narrowest paths where it matters. Leave out what a linter
   enforces, general advice, guesses and secrets.
4. Show me a numbered list: type, title, paths, the text, any check and its enforcement, and the file or
   commit that is your evidence. Then stop, and ask which to save.
5. Save those that I approve with write_memory, write_rule and write_skill. Try each check with check_action,
   on one action that should break it and one that should not."""


def list_prompts(workspace: Workspace, offset: int) -> types.ListPromptsResult:
    found = list_records(workspace, types=["skill"], statuses=["stable"], offset=offset, limit=PAGE)
    skills = [
        types.Prompt(name=storable(each.id), description=storable(each.description), arguments=[_TASK])
        for each in found.records
        if each.id not in (BOOTSTRAP.name, ENFORCE.name)
    ]
    own = [BOOTSTRAP] if workspace.is_remote else [BOOTSTRAP, ENFORCE]
    return types.ListPromptsResult(
        prompts=skills if offset else [*own, *skills], next_cursor=cursor_after(offset, found.total)
    )


def get_prompt(workspace: Workspace, name: str, arguments: dict[str, str]) -> types.GetPromptResult:
    if unknown := sorted(arguments.keys() - {_TASK.name}):
        raise UserError(f"the prompt has no argument '{unknown[0][:80]}'; it takes {_TASK.name}")
    if name == BOOTSTRAP.name:
        text = _BOOTSTRAP_TEXT
    elif name == ENFORCE.name and not workspace.is_remote:
        text = files(__package__).joinpath(_ENFORCE_SKILL).read_text("utf-8").partition("\n---\n")[2]
    elif (record := show_record(workspace, name)).type == "skill" and record.status == "stable":
        text = f"Follow this skill.\n\n{deliver_markdown(workspace, record, 'prompts/get')}"
    else:
        raise UserError(f"{record.id} is a {record.status} {record.type}, and only stable skills are prompts")
    if task := arguments.get(_TASK.name):
        text += f"\n\nThe task: {task}"
    return types.GetPromptResult(
        messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))]
    )
