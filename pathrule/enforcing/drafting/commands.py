"""Drafts for commands: "never run `x`", "use `pnpm`, not npm", and what teams say about git in words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pathrule.checks.kinds.forbid_command import ForbidCommand
from pathrule.enforcing.drafting.statement import END, NEVER, THING, THINGS, Header, Statement, rule
from pathrule.enforcing.drafting.vocabulary import has_folder_scope, is_command

_VERBS = ("", "us", "run", "execut", "invok", "call")
_IN_WORDS = {
    r"force[- ]push(?:ing)?": ("force-push", "git push --force|-f|--force-with-lease", "git push * +*"),
    r"(?:open|create|raise|file) (?:an? |any )?(?:github )?issues?": ("open an issue", "gh issue create"),
    r"(?:open|create) (?:an? |any )?(?:pr|pull request)s?": ("open a pull request", "gh pr create"),
    r"merge (?:an? |any )?(?:pr|pull request)s?": ("merge a pull request", "gh pr merge"),
    r"commit(?: changes| code)?(?= unless| without)": ("commit", "git commit"),
    r"push(?: changes| code)?(?: to (?:the )?remote)?(?= unless| without)": ("push", "git push"),
    r"commit or push": ("commit or push", "git commit", "git push"),
    r"amend(?: (?:a )?commits?)?": ("amend a commit", "git commit --amend"),
    r"(?:skip|bypass) (?:the )?(?:git |pre-commit |commit )?hooks": (
        "skip git hooks",
        "git commit|push --no-verify",
    ),
}
"""What follows "never", with the rule's title and its command patterns."""
_TO_A_BRANCH = (
    rf"{NEVER} (?P<verbs>(?:commit|push|force[- ]push)(?: or (?:commit|push))?)"
    r"(?: directly)? (?:to|on) (?:the )?"
    rf"(?P<branches>(?:main|master|{THING})(?:(?: or |/)(?:main|master|{THING}))?)(?: branch)?{END}"
)
_SPELLINGS = {
    "git push --force": "git push --force|-f",
    "git push -f": "git push --force|-f",
    "git commit --no-verify": "git commit --no-verify|-n",
    "git add -A": "git add -A|--all",
    "git add --all": "git add -A|--all",
    "npm install": "npm install|i",
}
"""Commands that teams often ban, with the other ways to write the very same."""
_MANAGERS = ("npm", "yarn", "pnpm", "bun")
_PLACEHOLDER = re.compile(r"<[^<>]+>|\{[^{}]+\}|\.\.\.$|\bpath/to/\S+")


def draft(statement: Statement) -> Header | None:
    if not has_folder_scope(statement.directive):
        return None
    return _named(statement) or _to_a_branch(statement) or _in_words(statement) or _only_way(statement)


def _named(statement: Statement) -> Header | None:
    bans = [ban for ban in statement.bans if ban.verb in _VERBS and not ban.place]
    bans = [ban for ban in bans if all(is_command(each, is_run=ban.verb == "run") for each in ban.things)]
    banned = [thing for ban in bans for thing in ban.things]
    if not banned:
        return None
    offered = [_PLACEHOLDER.sub("*", span) for span in statement.offered(banned)]
    offered = [span for span in offered if is_command(span.replace("*", "x"))]
    return _forbidding(f"Do not run {', '.join(banned)}", list(dict.fromkeys(banned)), offered)


def _forbidding(title: str, banned: Sequence[str], offered: Sequence[str] = ()) -> Header:
    """A rule against commands. An offered one that holds a banned one, like `uv run pytest`, is spared."""
    checks = []
    for words in banned:
        wider = [_spared(each, words) for each in offered if set(words.split()) < set(each.split())]
        spared = {ForbidCommand.kind: words, "unless_command": wider}
        checks.append(spared if wider else {ForbidCommand.kind: _SPELLINGS.get(words, words)})
    keeps = [_an_instance(each) for each in offered if " " in each] or ["git status"]
    return rule(title, checks, [*map(_an_instance, banned)], keeps)


def _spared(offered: str, banned: str) -> str:
    """The pattern for an offered command. Where it only adds operands, those are an example of any."""
    added = offered.removeprefix(f"{banned} ")
    return f"{banned} *" if added != offered and re.search(r"[*/.]", added.split()[0]) else offered


def _an_instance(words: str) -> str:
    return " ".join(word.split("|")[0].replace("*", "x") for word in words.split())


def _in_words(statement: Statement) -> Header | None:
    for words, (title, *banned) in _IN_WORDS.items():
        if statement.says(rf"{NEVER} {words}{END}"):
            return _forbidding(f"Do not {title}", banned)
    flags = statement.says(rf"{NEVER} (?:use|pass|(?:skip|bypass)[^§;]*) \(?({THINGS})(?: flag)?{END}")
    if flags and "--no-verify" in statement.things(flags[1]):
        return _forbidding("Do not skip git hooks", ["git commit|push --no-verify"])
    return None


def _to_a_branch(statement: Statement) -> Header | None:
    if not (found := statement.says(_TO_A_BRANCH)):
        return None
    branches = [*re.findall("main|master", found["branches"]), *statement.things(found["branches"])]
    if "branch" not in found[0] and not {*branches} <= {"main", "master", "develop"}:
        return None  # It may name a remote.
    push = "git push --force|-f|--force-with-lease" if "force" in found["verbs"] else "git push"
    banned = [push, *(["git commit"] if "commit" in found["verbs"] else [])]
    return rule(
        f"Do not {found['verbs']} to {' or '.join(branches)}",
        [{ForbidCommand.kind: words, "branch": branches} for words in banned],
        [f"{_an_instance(push)} origin {branches[0]}"],
        [f"{_an_instance(push)} origin HEAD:topic"],
    )


def _only_way(statement: Statement) -> Header | None:
    """A rule for "always use `pnpm`", or for a command that must always be given with its flag."""
    manager = statement.says(
        rf"(?:(?:always|only) use|use only|package manager:) ({THING})"
        rf"(?: is required| only| exclusively| as the package manager| for package management)?{END}"
    )
    if manager and (chosen := statement.things(manager[1])[0]) in _MANAGERS:
        others = [f"{each} install|i|add|ci" for each in _MANAGERS if each != chosen]
        return _forbidding(f"Use {chosen}", others, [f"{chosen} install"])
    flagged = statement.says(rf"always (?:\w+ (?:it|them) with|use) ({THING}){END}")
    if flagged and is_command(whole := statement.things(flagged[1])[0]):
        bare, _, flag = whole.partition(" --")
        if flag and " " in bare and " " not in flag:
            return _forbidding(f"Run {bare} with --{flag}", [bare], [whole])
    return None
