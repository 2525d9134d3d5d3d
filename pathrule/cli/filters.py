"""The options by which a command chooses the records that it lists."""

from typing import Annotated

from pathrule.cli.options import Texts, option
from pathrule.records.model import Layer
from pathrule.workspace import ALL_LAYERS, Workspace

Types = Annotated[Texts, option("--type", "TYPE", "Only a memory, rule or skill. Repeatable.")]
Path = Annotated[str | None, option("--path", "PATH", "Only what applies at or below this path.")]
Tags = Annotated[Texts, option("--tag", "TAG", "Only with this tag. Repeat it to require several.")]
Statuses = Annotated[Texts, option("--status", "STATUS", "stable, draft, deprecated or all. Repeatable.")]
InLayer = Annotated[Layer | None, option("--layer", None, "Only this layer.")]


def workspace_of(layer: Layer | None) -> Workspace:
    return Workspace.find(layers=(layer,) if layer else ALL_LAYERS)
