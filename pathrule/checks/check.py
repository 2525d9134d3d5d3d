"""The base class of every kind of check, and of the fields that a kind declares."""

from __future__ import annotations

from abc import ABC, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Mapping, Sequence
    from typing import Any, ClassVar, Generic, Self, TypeVar

    from pathrule.checks.fields import CommandPattern
    from pathrule.checks.subjects import Evidence, Subject
    from pathrule.checks.worker import Worker

    S = TypeVar("S", bound=Subject)
    V = TypeVar("V")
else:  # `typing` is too slow to import in a hook.
    S = V = None

    class Generic:
        def __class_getitem__(cls, parameter):
            return cls


class BadValue(Exception):
    """A field cannot have this value. `fault` is worded to follow the field's key: "is not valid"."""

    def __init__(self, fault: str, remedy: str = "Correct it") -> None:
        self.fault = fault
        self.remedy = remedy


class Field(ABC, Generic[V]):
    """One key of a check. Its type validates, compiles and renders the value.

    help     What the key does, in lower case and with a full stop.
    name     The attribute that holds the value.
    key      Its name in a header. A kind's first field has the kind's name, and `in_` is `in`.
    """

    notation: str
    """How people write it in a header. `pathrule.records.checks` has a reader for each."""
    metavar: str | None
    """Stands for the value in `--help`. None for a flag that takes none."""
    sketch: str
    """Shows the value to a model, in as few characters as possible."""
    is_list = False
    default: Any = None
    yields_to = ""
    """Where this other kind is given in the same header item or call, the key belongs to that alone."""
    key: str

    def __init__(self, help: str) -> None:
        self.help = help

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    if TYPE_CHECKING:

        def __get__(self, check: object, owner: object) -> V: ...

    @abstractmethod
    def parse(self, given: Any) -> V:
        """Validate and compile what `render` gives. Raises BadValue."""

    def render(self, value: V) -> object:
        """The value as plain JSON, for a header."""
        return value

    def pack(self, value: V) -> object:
        """The compiled value in a form that `marshal` can store."""
        return value

    def unpack(self, packed: Any) -> V:
        """The reverse of `pack`. A hook runs this, so it must be quick."""
        return packed  # type: ignore[no-any-return]

    def flaws(self, value: V) -> Iterable[str]:
        """Why a valid value may miss what it was written for, each worded to follow the field's key."""
        return ()

    def from_flags(self, given: list[str]) -> list[object]:
        """The header values, one for each check, that a repeated command-line flag stands for."""
        return [given] if self.is_list else [*given]


class Check(ABC, Generic[S]):
    """One check of a rule. Each kind is a subclass, in the module of `kinds/` that has its name.

    The subclass declares its fields as class attributes, the main one first, and judges one type of subject.
    """

    kind: ClassVar[str]
    fields: ClassVar[tuple[Field[Any], ...]]
    reads_text: ClassVar[bool] = False
    """It judges what a file holds, and not the path alone. That is slower, and skips binary files."""
    needs_example: ClassVar[bool] = False
    """A valid value can easily match nothing, so its author is asked for a `breaks` example."""
    opposite: ClassVar[str] = ""
    """The kind that this one can contradict. See `contradiction`."""

    def __init_subclass__(cls) -> None:
        cls.kind = cls.__module__.rpartition(".")[2]
        cls.fields = tuple(value for value in vars(cls).values() if isinstance(value, Field))
        for field in cls.fields:
            field.key = cls.kind if field is cls.fields[0] else field.name.removesuffix("_")

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        """The check that has these compiled values, by the fields' names."""
        check = cls()
        vars(check).update({field.name: field.default for field in cls.fields}, **values)
        return check

    @classmethod
    def parse(cls, *main: object, **options: object) -> Self:
        """The check that has these values, as a header gives them. Raises BadValue."""
        given = dict(zip((field.name for field in cls.fields), main, strict=False), **options)
        return cls.of({name: vars(cls)[name].parse(value) for name, value in given.items()})

    @classmethod
    def options_among(cls, keys: Container[str]) -> list[Field[Any]]:
        """The kind's options that these keys give, which are those of one header item or call."""
        return [field for field in cls.fields[1:] if field.key in keys and field.yields_to not in keys]

    @classmethod
    def sketch(cls) -> str:
        """The kind's keys, shown to a model in as few characters as possible."""
        main, *options = cls.fields
        return f"{{{main.key}:{main.sketch}{''.join(f',{option.key}?' for option in options)}}}"

    @property
    @abstractmethod
    def triggers(self) -> tuple[str, ...]:
        """What can break this check: operations on a file, RUN or CALL. It is shown nothing else."""

    @abstractmethod
    def judge(self, subject: S, worker: Worker) -> Iterable[Evidence]:
        """Each way in which the subject breaks this check. Raises Undecided."""

    @property
    def cues(self) -> tuple[str, ...]:
        """Strings of which a file's new text, or a command, must hold one to break this check, if known.

        Most subjects hold none, and a hook then need not import the kind.
        """
        return ()

    @property
    def needed_files(self) -> tuple[str, ...]:
        """The files that it cannot be judged without. A rule's examples take them for granted."""
        return ()

    def below(self, folder: str) -> Self:
        """The check for a rule that is moved into this folder."""
        return self

    @property
    def describes_files(self) -> bool:
        """Whether it says what files are like, and not what is done to them, so existing ones can match."""
        return self.reads_text

    @property
    def exempt_commands(self) -> tuple[CommandPattern, ...]:
        """The commands whose changes to files are spared, so that a gate has to tell who made a change."""
        return ()

    def validate(self, scopes: Sequence[str]) -> None:
        """Raise BadValue, worded for the main field, if the values cannot work together in these scopes."""
        return

    def example_extension(self, present: Iterable[str]) -> str:
        """The extension that an example's file needs, or "". `present` has its folder's, commonest first."""
        return ""

    def hint_for_miss(self, path: str) -> str:
        """The likely reason that this check misses a `breaks` example with this path, or ""."""
        return ""

    def is_kept_by(self, checks: Sequence[Self]) -> bool:
        """Whether these checks of the same kind surely stop all that this one stops."""
        return self in checks

    def is_kept_in(self, old_scopes: Sequence[str], new_scopes: Sequence[str]) -> bool:
        """Whether it still stops all that it did, when its rule's scope gives way to a wider one."""
        return True

    def flaws(self) -> list[str]:
        """Why this check may never fire, or miss its purpose. Its author is warned of each."""
        pairs = zip(self.fields, self._values(), strict=True)
        return [f"{field.key} {flaw}" for field, value in pairs if value for flaw in field.flaws(value)]

    def contradiction(self, other: Any, own_id: str, other_id: str) -> str:
        """A sentence on why this check and one of the `opposite` kind cannot both be kept, or else ""."""
        return ""

    @property
    def main_text(self) -> str:
        """The main field's value if that is one text, such as a pattern; otherwise ""."""
        value = self._values()[0]
        return str(value) if isinstance(value, str) else ""

    def render(self) -> dict[str, object]:
        """The check as a header has it. Options with their default value are left out."""
        pairs = zip(self.fields, self._values(), strict=True)
        return {field.key: field.render(value) for field, value in pairs if value != field.default}

    def replace(self, **changes: object) -> Self:
        """A copy in which these fields have other values."""
        parsed = {name: vars(type(self))[name].parse(value) for name, value in changes.items()}
        return self.of(vars(self) | parsed)

    def pack(self) -> tuple[object, ...]:
        """The compiled values, for the cache."""
        pairs = zip(self.fields, self._values(), strict=True)
        return tuple(None if value is None else field.pack(value) for field, value in pairs)

    @classmethod
    def unpack(cls, packed: tuple[object, ...]) -> Self:
        pairs = zip(cls.fields, packed, strict=True)
        return cls.of({field.name: field.unpack(value) for field, value in pairs if value is not None})

    def _values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field.name) for field in self.fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Check) and (self.kind, self._values()) == (other.kind, other._values())

    def __hash__(self) -> int:
        return hash((self.kind, self._values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.render()})"


if TYPE_CHECKING:
    AnyCheck = Check[Any]
else:
    AnyCheck = Check
