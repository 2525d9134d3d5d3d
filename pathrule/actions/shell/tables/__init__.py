"""The tables of what common programs do: their rows, and the reading of arguments that a row directs.

A table's key lists the names of a row, with commas between.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence


class Program:
    """What a program does with its arguments. A list of flags is one string, with spaces between.

    operands     A role for each operand; the last repeats. The roles are methods of `SimpleCommand`
                 named look, mention, read, search, write, edit and delete, or else data.
    values       Flags that take a value.
    attached     Flags whose value is optional, and so is joined to them: `-i.bak`.
    reads        Flags whose value is a file that is read.
    writes       Flags whose value is a file that is written.
    folder       Flags whose value is the folder that the program runs in.
    picks        Flags whose value picks, by name, the files that it searches in a folder.
    final        Flags whose value ends the program's own flags: `python -m`.
    script       Flags whose value stands in for the first operand: `grep -e`.
    in_place     Flags that make it edit the operands that it would only read or mention.
    dry          Flags that make it change nothing.
    preview      Flags that make it only show what it would do. An opaque program needs no `--dry-run` here.
    quiet        Flags with which it prints nothing of what it reads, or ALWAYS.
    implied      A flag that counts as given, then the flags that keep it from that.
    risky        Flags that make it opaque.
    opaque       It may change files that its arguments do not name.
    wraps        It runs the command that follows this many operands.
    may_wrap     Its operands may be a command or a script, which `wrappers` looks for.
    goals        Several operands are as many runs of it: `make clean all`.
    style        How flags are told from operands: ANYWHERE, LEADING, WHOLE or RAW.
    subcommands  The first operand may select a row of its own, such as "uv run".
    handler      "module.function" in `programs` (or "inline.function"), for what the other fields cannot say.
    only_with    Flags without which the handler is not needed, and so is not loaded.
    is_test      Its status answers a question, as that of `grep` does.
    prints       "module.function" that works out its output from its input, if that is needed.
    """

    ANYWHERE = "flags anywhere, and short ones may be clustered"
    LEADING = "flags end at the first operand"
    WHOLE = "a single dash starts a long flag"
    RAW = "every argument is an operand"

    ALWAYS = "with any flags"

    def __init__(
        self,
        operands: str = "data",
        values: str = "",
        *,
        attached: str = "",
        reads: str = "",
        writes: str = "",
        folder: str = "",
        picks: str = "",
        final: str = "",
        script: str = "",
        in_place: str = "",
        dry: str = "",
        preview: str = "",
        quiet: str = "",
        implied: str = "",
        risky: str = "",
        opaque: bool = False,
        wraps: int | None = None,
        may_wrap: bool = False,
        goals: bool = False,
        style: str = ANYWHERE,
        subcommands: bool = False,
        handler: str = "",
        only_with: str = "",
        is_test: bool = False,
        prints: str = "",
    ) -> None:
        self.operands = operands
        self.values = values
        self.attached = attached
        self.reads = reads
        self.writes = writes
        self.folder = folder
        self.picks = picks
        self.final = final
        self.script = script
        self.in_place = in_place
        self.dry = dry
        self.preview = preview
        self.quiet = quiet
        self.implied = implied
        self.risky = risky
        self.opaque = opaque
        self.wraps = wraps
        self.may_wrap = may_wrap
        self.goals = goals
        self.style = style
        self.subcommands = subcommands
        self.handler = handler
        self.only_with = only_with
        self.is_test = is_test
        self.prints = prints

    def value_flags(self) -> list[str]:
        fields = (self.values, self.reads, self.writes, self.folder, self.picks, self.final, self.script)
        return " ".join(fields).split()


class Arguments:
    """A command's words, sorted into flags and operands.

    options   Each flag with its value, or with None. A cluster gives one for each letter.
    follows   For an operand's position, the valueless flag right before it.
    dashes    How many operands come before `--`, or None without one.
    """

    def __init__(self, program: Program, words: Sequence[str], *, leading: bool = False) -> None:
        self.options: list[tuple[str, str | None]] = []
        self.operands: list[str] = []
        self.follows: dict[int, str] = {}
        self.dashes: int | None = None
        rest = iter(words)
        if program.style != Program.RAW:
            self._sort(program, rest, leading)
        self.operands += rest

    def _sort(self, program: Program, rest: Iterator[str], leading: bool) -> None:
        valued = program.value_flags()
        for word in rest:
            if word == "--":
                self.dashes = len(self.operands)
                return
            if word == "-" or not word.startswith("-"):
                self.operands.append(word)
                if leading:
                    return
                continue
            if word[1] == "-" or word in valued or program.style == Program.WHOLE:
                flag, equals, value = word.partition("=")
                self.options.append((flag, value if equals else next(rest, "") if flag in valued else None))
            else:
                self._add_cluster(word, rest, valued, program.attached.split())
            flag, given = self.options[-1]
            if leading and flag in program.final.split():
                return
            self.follows[len(self.operands)] = flag if given is None else ""

    def _add_cluster(self, word: str, rest: Iterator[str], valued: list[str], attached: list[str]) -> None:
        for position, letter in enumerate(word[1:], 2):
            flag = "-" + letter
            joined = word[position:]
            value = joined[1:] if joined[1:] and joined[0] == "=" else joined
            if flag in valued:
                self.options.append((flag, value or next(rest, "")))
                return
            if flag in attached or joined.startswith("="):
                self.options.append((flag, value))
                return
            self.options.append((flag, None))

    def has(self, flags: str) -> bool:
        wanted = flags.split()
        return any(flag in wanted for flag, _ in self.options)

    def only(self, flags: str) -> bool:
        """Whether no flag but these is given."""
        allowed = flags.split()
        return all(flag in allowed for flag, _ in self.options)

    def values(self, flags: str) -> list[str]:
        wanted = flags.split()
        return [value for flag, value in self.options if flag in wanted and value is not None]

    def value(self, flags: str, default: str = "") -> str:
        return [default, *self.values(flags)][-1]


UNLISTED = Program("mention", opaque=True, may_wrap=True)
_rows: dict[str, Program] = {}
_loaded: set[str] = set()


def find_program(name: str) -> Program | None:
    """The row of a program, or of a subcommand such as "git push". Tables load as they are needed."""
    tables = ["git"] if name.partition(" ")[0] == "git" else ["system", "development"]
    for table in ["powershell", *tables] if name[:1].isupper() else tables:
        if name in _rows:
            break
        if table not in _loaded:
            rows = __import__(f"{__name__}.{table}", fromlist=["ROWS"]).ROWS
            _rows.update({key: row for keys, row in rows.items() for key in keys.split(", ")})
            _loaded.add(table)
    unversioned = name.rstrip("0123456789.")
    return _rows.get(name) or (_rows.get(unversioned) if unversioned in ("python", "pip", "pypy") else None)


def find_subcommand(name: str, word: str) -> Program | None:
    return find_program(f"{name} {word}") or find_program(f"{name} *")
