"""What a tool is: a model of its arguments, whose docstring is its description, and which runs itself."""

from __future__ import annotations

import json
from abc import abstractmethod
from contextlib import suppress
from difflib import get_close_matches
from typing import Annotated, ClassVar, Self

from mcp import types
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_snake

from pathrule.base.errors import UserError
from pathrule.server.answers import Json
from pathrule.workspace import Workspace


def _hints(*, read_only: bool, destructive: bool, idempotent: bool) -> types.ToolAnnotations:
    return types.ToolAnnotations(
        read_only_hint=read_only,
        destructive_hint=destructive,
        idempotent_hint=idempotent,
        open_world_hint=False,
    )


READS = _hints(read_only=True, destructive=False, idempotent=True)
CREATES = _hints(read_only=False, destructive=False, idempotent=True)
"""A second call is refused as a duplicate."""
APPENDS = _hints(read_only=False, destructive=False, idempotent=False)
REPLACES = _hints(read_only=False, destructive=True, idempotent=True)
"""A second call finds that version gone."""

_FAULTS_SHOWN = 5


def _as_list(value: object) -> object:
    """An argument as a list. Models give one item for a list, or the list as JSON text."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return [value] if isinstance(value, str | dict) else value


Texts = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
Objects = Annotated[tuple[Json, ...], BeforeValidator(_as_list)]


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    effect: ClassVar[types.ToolAnnotations] = READS
    output_schema: ClassVar[Json | None] = None
    always_loaded: ClassVar[bool] = False
    """Claude Code shows its model only the names of the others, until it searches for them."""
    local_only: ClassVar[bool] = False
    """It reads more of the checkout than its records, so it is not served over HTTP."""

    root: str = ""
    """A worktree of the server's repository. The server acts on it before `run`."""

    @abstractmethod
    def run(self, workspace: Workspace) -> Json | str: ...

    @classmethod
    def name(cls) -> str:
        return to_snake(cls.__name__)

    @classmethod
    def listing(cls, *, remote: bool) -> types.Tool:
        schema = _lean(cls.model_json_schema())
        root = schema["properties"].pop("root")
        if not remote:
            schema["properties"]["root"] = root
        return types.Tool(
            name=cls.name(),
            description=" ".join(schema.pop("description").split()),
            input_schema=schema,
            output_schema=cls.output_schema,
            annotations=cls.effect,
            _meta={"anthropic/alwaysLoad": True} if cls.always_loaded else None,
        )

    @classmethod
    def called_with(cls, arguments: Json) -> Self:
        """Validate a call's arguments. A null stands for an argument that was left out."""
        given = {
            name: value
            for name, value in arguments.items()
            if value is not None or name not in cls.model_fields
        }
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = (
                cls._worded(each["type"], each["loc"], each["msg"]) for each in error.errors()[:_FAULTS_SHOWN]
            )
            raise UserError("; ".join(faults)) from None

    @classmethod
    def _worded(cls, fault: str, place: tuple[int | str, ...], message: str) -> str:
        name = ".".join(map(str, place))[:80]
        if fault != "extra_forbidden":
            return f"{name}: {message}"
        known = [each for each in cls.model_fields if each != "root"]
        close = get_close_matches(name, known, n=1)
        remedy = f"did you mean {close[0]}?" if close else f"it takes {', '.join(known)}"
        return f"{cls.name()} has no argument '{name}' ({remedy})"


def _lean(schema: Json) -> Json:
    """A schema with only the keys that tell the model something, since it reads them in every session."""
    schema = {**schema, **schema.get("anyOf", [{}])[0]}
    lean: Json = {key: schema[key] for key in ("type", "enum", "description", "required") if key in schema}
    if schema.get("default"):
        lean["default"] = schema["default"]
    if "items" in schema:
        lean["items"] = _lean(schema["items"])
    if "properties" in schema:
        lean["properties"] = {name: _lean(each) for name, each in schema["properties"].items()}
        lean["additionalProperties"] = False
    return lean
