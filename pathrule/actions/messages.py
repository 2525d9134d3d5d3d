"""The messages that a command of git, gh or glab would write, as far as its line shows them.

UNKNOWN stands for each stretch of a message that cannot be read. What a hook of git adds is not foreseen.
"""

from __future__ import annotations

from pathrule.actions.action import COMMENT, COMMIT, PR_BODY, PR_TITLE, READ, RUN, WRITES
from pathrule.actions.shell.commands import dry_run_flags, operands, program_name, subcommand_arguments
from pathrule.actions.shell.tables import Arguments, Program
from pathrule.base.git import git_answer
from pathrule.base.text import UNKNOWN, plain_newlines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.action import Action
    from pathrule.actions.plan import CallPlan

_SCISSORS = " ------------------------ >8 ------------------------"
_MAKES_NO_COMMIT = "--short --porcelain --long --abort --quit --continue --no-commit"
_TITLE, _BODY, _BODY_FILE = "-t --title", "-b --body", "-F --body-file"
_GLAB_REQUEST = {PR_TITLE: _TITLE, PR_BODY: "-d --description"}
_FLAGS = {
    "gh pr create, gh pr new, gh pr edit": {PR_TITLE: _TITLE, PR_BODY: f"{_BODY} {_BODY_FILE}"},
    "gh pr comment, gh pr review, gh issue comment": {COMMENT: f"{_BODY} {_BODY_FILE}"},
    "gh pr close, gh pr reopen, gh issue close, gh issue reopen": {COMMENT: "-c --comment"},
    "gh pr merge": {"subject": "-t --subject", COMMIT: f"{_BODY} {_BODY_FILE}"},
    "glab mr create, glab mr new, glab mr update": _GLAB_REQUEST,
    "glab mr note, glab mr comment, glab issue note, glab issue comment": {COMMENT: "-m --message"},
    "glab mr merge, glab mr accept": {COMMIT: "-m --message --squash-message"},
}
"""For each command, the flags that give the text of each place."""
_OTHER_VALUES = "-R --repo -B -H -l -T"
_FIELDS = "-f --raw-field -F --field"
_API = Program(values=f"{_FIELDS} -X --method -H --header -q --jq -t --template --input --hostname")


def messages_of(run: Action, plan: CallPlan) -> dict[str, str]:
    """Return the text that a RUN action of the plan writes in each place."""
    command = run.commands[0]
    program = program_name(command[0])
    if program not in ("git", "gh", "glab") or dry_run_flags(command):
        return {}
    if program == "git":
        return _of_git(run, plan)
    words = Arguments(Program(values=_OTHER_VALUES), command[1:]).operands
    found = _of_api(run) if (program, *words[:1]) == ("gh", "api") else _of_forge(run, plan, words[:2])
    return {place: plain_newlines(text).strip() for place, text in found.items()}


def cleaned(text: str, comment: str = "") -> str:
    """Return a commit message as git stores it, less any lines that start with `comment`."""
    lines = (line.rstrip() for line in plain_newlines(text).split("\n"))
    kept: list[str] = []
    for line in lines:
        if not (comment and line.startswith(comment)) and (line or kept[-1:] != [""]):
            kept.append(line)
    return "\n".join(kept).strip()


def of_hook_file(text: str, root: str, *, was_edited: bool) -> str:
    """Return the message that git will make of the file which it gives to a commit-msg hook."""
    comment = _setting(root, "core.commentString") or _setting(root, "core.commentChar") or "#"
    text, has_scissors, _ = f"\n{plain_newlines(text)}".partition(_SCISSORS)
    if has_scissors:
        text, _, comment = text.rpartition("\n")
    elif comment == "auto":  # git's own notes come last.
        last = text.strip().rpartition("\n")[2][:1]
        comment = last if last in "#;@!$%^&|:" else "#"
    mode = _setting(root, "commit.cleanup") or "default"
    return cleaned(text, comment if mode == "strip" or (mode == "default" and was_edited) else "")


def _of_git(run: Action, plan: CallPlan) -> dict[str, str]:
    verb, before, args = subcommand_arguments(run.commands[0])
    if verb not in ("commit", "merge") or args.has(f"{_MAKES_NO_COMMIT} -h --help"):
        return {}
    if verb == "merge" and args.has("--squash --ff-only"):
        return {}
    parts = [_file_text(run, plan)] if args.has("-F --file") else args.values("-m --message") or [UNKNOWN]
    if args.has("--fixup --squash"):
        parts.insert(0, f"{'fixup' if args.has('--fixup') else 'squash'}! {UNKNOWN}")
    text = cleaned("\n\n".join(parts), "#" if args.value("--cleanup") == "strip" else "")
    trailers = [_trailer(each) for each in args.values("--trailer")]
    if args.has("-s --signoff" if verb == "commit" else "--signoff") and not args.has("--no-signoff"):
        is_changed = before.has("-c") or any(each.startswith("GIT_") for each in run.variables)
        identity = "" if is_changed else _ask(run.path, "var", "GIT_COMMITTER_IDENT").rpartition(">")[0]
        trailers.insert(0, f"Signed-off-by: {f'{identity}>' if identity else UNKNOWN}")
    if trailers := [each for each in trailers if each not in text.split("\n")]:
        text += ("\n" if _ends_with_trailers(text) else "\n\n") + "\n".join(trailers)
    return {COMMIT: text} if text else {}


def _trailer(given: str) -> str:
    """Word the value of `--trailer`, in which `=` may stand for the colon."""
    key = given.partition(":")[0].partition("=")[0]
    return f"{key.strip()}: {given[len(key) + 1 :].strip()}"


def _ends_with_trailers(text: str) -> bool:
    earlier, _, last = text.rpartition("\n\n")
    keys = [line.partition(": ")[0] if ": " in line else "" for line in last.split("\n")]
    return bool(earlier) and all(key.replace("-", "").isalnum() for key in keys)


def _of_forge(run: Action, plan: CallPlan, subcommand: list[str]) -> dict[str, str]:
    program, *words = run.commands[0]
    name = " ".join([program_name(program), *subcommand])
    places = next((flags for names, flags in _FLAGS.items() if name in names.split(", ")), {})
    args = Arguments(Program(values=" ".join([_OTHER_VALUES, *places.values()])), words)
    if args.has("-h --help"):
        return {}
    # A new request has both texts, also where they are filled in for it.
    found = dict.fromkeys(places if name.endswith((" create", " new")) else (), UNKNOWN)
    for place, flags in places.items():
        if _BODY_FILE in flags and args.has(_BODY_FILE):
            found[place] = _file_text(run, plan)
        elif args.has(flags):
            found[place] = UNKNOWN if args.value(flags) == "-" else args.value(flags)
    if found and "subject" in places:
        return {COMMIT: f"{found.get('subject', UNKNOWN)}\n\n{found.get(COMMIT, UNKNOWN)}"}
    return found


def _of_api(run: Action) -> dict[str, str]:
    """Read the `title` and `body` fields of a call of GitHub's REST API."""
    args = Arguments(_API, run.commands[0][1:])
    path = "".join(args.operands[1:2]).strip("/").split("/")
    if {"comments", "reviews"}.intersection(path[-3:]):
        places = {"body": COMMENT}
    else:
        places = {"title": PR_TITLE, "body": PR_BODY} if "pulls" in path[-2:] else {}
    found = {}
    for flag, field in args.options:
        key, _, text = (field or "").partition("=")
        if flag in _FIELDS.split() and key in places:
            found[places[key]] = UNKNOWN if flag in ("-F", "--field") and text.startswith("@") else text
    return found


def _file_text(run: Action, plan: CallPlan) -> str:
    """The text of the file or stream that a flag names. A script that runs first may write the file anew."""
    position = plan.actions.index(run)
    own = (each for each in plan.actions[position + 1 :] if each.commands is run.commands)
    file = next((each.path for each in own if each.operation == READ), "")
    for earlier in reversed(plan.actions[:position] if file else ()):
        if earlier.operation in WRITES and earlier.path == file:
            break
        if earlier in plan.opaque and program_name(earlier.commands[0][0]) not in ("git", "gh", "glab"):
            return UNKNOWN
    return run.text().removeprefix("\ufeff") or UNKNOWN


def committed_files(run: Action, plan: CallPlan, root: str) -> list[str]:
    """Return files, from the root, that a `git commit` will surely hold. It may hold more."""
    verb, _, args = subcommand_arguments(run.commands[0])
    if verb != "commit" or not run.path:
        return []
    added: list[str] = []
    for earlier in plan.actions[: plan.actions.index(run)]:
        if earlier.commands[:1] and program_name(earlier.commands[0][0]) == "git":
            if (words := operands(earlier.commands[0])[:1]) in (["add"], ["stage"]):
                added += _added_files(earlier) if earlier.operation == RUN else []
            elif words not in (["status"], ["diff"], ["log"], ["rm"], ["mv"]):
                return []  # What is staged by then is no longer what is staged now.
    listing = ("diff", "-z", "--name-only", "--no-renames", "--no-relative")
    if args.operands:
        return _ask(run.path, *listing, "HEAD", "--", *args.operands).split("\0")[:-1]
    return added + _ask(root, *listing, "HEAD" if args.has("-a --all") else "--cached", "--").split("\0")[:-1]


def _added_files(run: Action) -> list[str]:
    _, _, args = subcommand_arguments(run.commands[0])
    if not args.only("-A --all -u --update -f --force -v") or not (args.operands or args.options):
        return []
    kinds = ["--modified", *([] if args.has("-u --update") else ["--others", "--exclude-standard"])]
    listing = _ask(run.path, "ls-files", "-z", "--full-name", *kinds, "--", *(args.operands or [":/"]))
    return listing.split("\0")[:-1]


def _setting(root: str, key: str) -> str:
    return _ask(root, "config", "--get", key).strip()


def _ask(folder: str, *question: str) -> str:
    return git_answer(folder, *question, timeout=1)
