"""The branches that a command acts on: those that `git push` writes to, or else the one it runs on.

What cannot be worked out gives no branch.
"""

from __future__ import annotations

import os

from pathrule.actions.action import RUN
from pathrule.actions.shell.commands import operands, program_name, subcommand_arguments
from pathrule.actions.shell.tables import find_program
from pathrule.base.git import branch, git_answer
from pathrule.base.places import find_root
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Action, Command
    from pathrule.actions.plan import CallPlan
    from pathrule.actions.shell.tables import Arguments

_HEADS = "refs/heads/"
_TAGS = "refs/tags/"
_CREATES = "-b -B -c -C --create --force-create --orphan"
_PREVIOUS = ("-", "@{-1}")
_OTHER_SWITCHES = (["pr", "checkout"], ["mr", "checkout"], ["issue", "develop"])
"""The subcommands of gh and glab that go to a branch which the line does not name."""
_SECONDS_TO_ASK = 1


def branches_of(command: Command, run: Action, plan: CallPlan) -> list[str]:
    """Return the branches of a command that this RUN action of the plan is, or wraps."""
    verb, settings, args = _git_call(command)
    is_elsewhere = settings.has("--git-dir") or any(each.startswith("GIT_DIR=") for each in run.variables)
    repository = _Repository("" if is_elsewhere else _root_of(run))
    position = plan.actions.index(run)
    for at, earlier in enumerate(plan.actions[:position]):
        if earlier.operation == RUN and (not earlier.path or _root_of(earlier) == repository.root):
            was = repository.head
            repository.follow(earlier)
            is_unsure = not earlier.path or any(at in span and position not in span for span in plan.unsure)
            if is_unsure and repository.head != was:
                repository.head = ""
    for key, _, value in (setting.partition("=") for setting in settings.values("-c")):
        repository.settings(key).append(value)
    found = repository.destinations(args) if verb == "push" else [repository.head]
    return [name for name in dict.fromkeys(found) if name and UNKNOWN not in name]


def _root_of(run: Action) -> str:
    """The work tree that a command runs in. A folder that the line makes may be a new one."""
    return (os.path.isdir(run.path) and find_root(run.path)) or ""


def _git_call(command: Command) -> tuple[str, Arguments, Arguments]:
    return subcommand_arguments(command if program_name(command[0]) == "git" else ("git",))


class _Repository:
    """A work tree's branches and settings, as the commands so far would leave them.

    root  Empty if unknown.
    head  The branch that is checked out; empty if there is none, or no telling.
    """

    def __init__(self, root: str) -> None:
        self.root = root
        self.head = branch(root) if root else ""
        self._previous: str | None = None
        self._refs: list[str] | None = None
        self._config: dict[str, list[str]] | None = None

    @property
    def refs(self) -> list[str]:
        if self._refs is None:
            kinds = (_HEADS, "refs/remotes/", _TAGS)
            self._refs = self._ask("for-each-ref", "--format=%(refname)", *kinds).split()
        return self._refs

    def settings(self, key: str) -> list[str]:
        """The values that git's configuration has for a key. The last one counts."""
        if self._config is None:
            self._config = {}
            for entry in self._ask("config", "-z", "--list").split("\0"):
                name, has_value, value = entry.partition("\n")
                self._config.setdefault(name.lower(), []).append(value if has_value else "true")
        return self._config.setdefault(key.lower(), [])

    def _setting(self, *keys: str) -> str:
        """The value of the first of these keys that is set."""
        return next((values[-1] for key in keys if (values := self.settings(key))), "")

    def _ask(self, *question: str) -> str:
        return git_answer(self.root, *question, timeout=_SECONDS_TO_ASK)

    # Earlier commands

    def follow(self, run: Action) -> None:
        """Take in what a command does to the branches."""
        command = run.commands[0]
        verb, _, args = _git_call(command)
        words = args.operands
        if verb in ("checkout", "switch"):
            self._check_out(args, run.path if verb == "checkout" else "")
        elif verb == "branch" and args.has("-m -M --move") and words[:-1] in ([], [self.head]):
            self.head = "".join(words[-1:])
        elif (verb == "rebase" and words[1:]) or (verb == "stash" and words[:1] == ["branch"]):
            self._go_to("".join(words[1:2]))
        elif verb in ("bisect", "flow", "init") or (verb == "symbolic-ref" and words[1:]):
            self._go_to("")
        elif verb and not find_program(f"git {verb}"):
            if UNKNOWN in verb or self.settings(f"alias.{verb}"):
                self._go_to("")
        elif program_name(command[0]) in ("gh", "glab") and operands(command)[:2] in _OTHER_SWITCHES:
            self._go_to("")

    def _check_out(self, args: Arguments, folder: str) -> None:
        """Follow `git switch` or, given the folder that its paths start from, `git checkout`."""
        words = args.operands
        first = "".join(words[:1])
        if args.has("-d --detach"):
            self._go_to("")
        elif created := args.value(_CREATES):
            self._create(created, "" if args.has("--no-track") else first)
        elif not words or (folder and (words[1:] or args.dashes == 0 or args.has("-p --patch"))):
            return
        elif args.has("-t --track"):
            self._create(first.partition("/")[2], first)
        elif first in _PREVIOUS:
            known = self._previous
            self._go_to(self._ask("rev-parse", "--abbrev-ref", "@{-1}").strip() if known is None else known)
        elif _HEADS + first in self.refs:
            self._go_to(first)
        elif {_TAGS + first, f"refs/remotes/{first}"}.intersection(self.refs):
            self._go_to("")
        elif first not in ("HEAD", "@") and not (folder and self._is_path(first, folder)):
            self._go_to(first)

    def _is_path(self, word: str, folder: str) -> bool:
        path = os.path.join(folder, word)
        if UNKNOWN in word or not self.refs:  # Without a commit, as in an example, no file can be restored.
            return False
        return os.path.lexists(path) or bool(self._ask("ls-files", "--", path))

    def _create(self, name: str, start: str) -> None:
        """Make a branch and go to it. One that starts from a remote's branch has that as its upstream."""
        if start and f"refs/remotes/{start}" in self.refs:
            remote, _, upstream = start.partition("/")
            if self._setting("branch.autosetupmerge") in ("", "true", "always"):
                self.settings(f"branch.{name}.remote").append(remote)
                self.settings(f"branch.{name}.merge").append(_HEADS + upstream)
        self.refs.append(_HEADS + name)
        self._go_to(name)

    def _go_to(self, name: str) -> None:
        self._previous, self.head = self.head, name

    # git push

    def destinations(self, args: Arguments) -> list[str]:
        """The remote's branches that `git push` with these arguments writes or deletes."""
        remote, *specs = args.operands or [args.value("--repo")]
        keys = (f"branch.{self.head}.pushremote", "remote.pushdefault", f"branch.{self.head}.remote")
        remote = remote or self._setting(*keys) or "origin"
        while "tag" in specs[:-1]:
            del specs[specs.index("tag") : specs.index("tag") + 2]
        if args.has("-d --delete"):
            specs = [f":{spec}" for spec in specs]
        elif args.has("--all --branches --mirror"):
            specs = [f"{_HEADS}*"]
        elif args.operands[1:] or args.has("--tags"):
            specs = [self._completed(spec, remote) for spec in specs]
        else:
            specs = [] if UNKNOWN in remote else self._unnamed(remote)
        spared = [spec[1:] for spec in specs if spec.startswith("^")]
        return [
            target.removeprefix(_HEADS)
            for spec in specs
            for target in self._targets(spec, remote)
            if target.startswith(_HEADS) and not any(_mapped(target, each, each) for each in spared)
        ]

    def _unnamed(self, remote: str) -> list[str]:
        """The refspecs of a push that names none. One that git would refuse counts for what it tries."""
        if self._setting(f"remote.{remote}.mirror") == "true":
            return [f"{_HEADS}*"]
        if configured := self.settings(f"remote.{remote}.push"):
            return configured
        default = {"nothing": [], "matching": [":"]}.get(self._setting("push.default"))
        return [self._to_upstream(self.head)] if default is None else default

    def _completed(self, spec: str, remote: str) -> str:
        """A refspec that is only a branch's name, with the destination that the settings give it."""
        name = spec.removeprefix(_HEADS)
        if ":" in spec or _HEADS + name not in self.refs:
            return spec
        for configured in self.settings(f"remote.{remote}.push"):
            source, _, target = configured.removeprefix("+").partition(":")
            if mapped := _mapped(_HEADS + name, source, target):
                return f"{spec}:{mapped}"
        return self._to_upstream(name)

    def _to_upstream(self, name: str) -> str:
        follows = self._setting("push.default") in ("upstream", "tracking")
        upstream = self._setting(f"branch.{name}.merge") if follows else ""
        return name and f"{_HEADS}{name}:{upstream or _HEADS + name}"

    def _targets(self, spec: str, remote: str) -> list[str]:
        """The full names of the remote's refs that a refspec stands for."""
        source, colon, target = spec.removeprefix("+").partition(":")
        if not spec or spec.startswith("^"):
            return []
        if colon and not (source or target):
            there = [_mapped(ref, f"refs/remotes/{remote}/*", f"{_HEADS}*") for ref in self.refs]
            return [ref for ref in there if ref in self.refs]
        if "*" in source:
            return [_mapped(ref, source, target or source) for ref in self.refs]
        source = self._full_name(self.head if source in ("HEAD", "@") else source)
        if not source and target:
            return [self._full_name(target)]
        is_tag = source.startswith(_TAGS) and f"refs/remotes/{remote}/{target}" not in self.refs
        return [_qualified(target, _TAGS if is_tag else _HEADS) if target else source]

    def _full_name(self, name: str) -> str:
        is_tag = _TAGS + name in self.refs and _HEADS + name not in self.refs
        return name and _qualified(name, _TAGS if is_tag else _HEADS)


def _qualified(name: str, kind: str) -> str:
    if name.startswith(("heads/", "tags/")):
        return f"refs/{name}"
    return name if name.startswith("refs/") else kind + name


def _mapped(ref: str, source: str, target: str) -> str:
    """Return the name that a refspec's two sides give a ref, or "" if it is not about that ref."""
    start, star, end = source.partition("*")
    if not star:
        return target if ref == source else ""
    fits = ref.startswith(start) and ref[len(start) :].endswith(end)
    return target.replace("*", ref[len(start) : len(ref) - len(end)]) if fits else ""
