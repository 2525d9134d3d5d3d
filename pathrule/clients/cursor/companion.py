"""Cursor's rule files."""

from pathrule.clients.companions.generated import RuleFolder

RULE_FOLDER = RuleFolder(
    (".cursor/rules",),
    ".mdc",
    always_on="alwaysApply: true",
    # Cursor takes quotes for part of a glob.
    scoped=lambda globs: f"globs: {','.join(globs)}\nalwaysApply: false",
    on_demand=lambda description, globs: f"{description}\nalwaysApply: false",
    reserved=",:#'",
)
