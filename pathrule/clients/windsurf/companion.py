"""Windsurf's rule files, which carry the records where its hooks cannot."""

from pathrule.clients.companions.generated import RuleFolder, header_string

RULE_FOLDER = RuleFolder(
    # Every generation reads the second place, so the choice never depends on what one machine has installed.
    (".devin/rules", ".windsurf/rules"),
    ".md",
    always_on="trigger: always_on",
    scoped=lambda globs: "trigger: glob\nglobs:" + "".join(f"\n  - {header_string(glob)}" for glob in globs),
    on_demand=lambda description, globs: f"trigger: model_decision\n{description}",
    is_automatic=True,
)
