"""Copilot's instruction files."""

from pathrule.clients.companions.generated import RuleFolder, header_string


def _scoped(globs: list[str]) -> str:
    return f"applyTo: {header_string(','.join(globs) or '**')}"


RULE_FOLDER = RuleFolder(
    (".github/instructions",),
    ".instructions.md",
    always_on='applyTo: "**"',
    scoped=_scoped,
    # The CLI always loads a file without `applyTo`. With one, it lists the description.
    on_demand=lambda description, globs: f"{description}\n{_scoped(globs)}",
    reserved=",",
)
