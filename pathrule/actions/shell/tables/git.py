"""git and its subcommands. `Program` explains the fields."""

from pathrule.actions.shell.tables import Program

_HISTORY_VALUES = (
    "-n --max-count --skip -S -G -L --grep --author --committer --since --until --after --before -O "
    "--diff-filter --date"
)
_MESSAGE_VALUES = "-m --message --author --date --cleanup --trailer"
_DRY_RUN = "-n --dry-run"
_PATHS_FROM = "--pathspec-from-file"

ROWS = {
    "git": Program(values="-c --git-dir --namespace --config-env", folder="-C --work-tree", subcommands=True),
    "git *": Program("mention", opaque=True),
    # The work tree stays as it is
    "git diff, git show, git log, git whatchanged": Program(
        values=_HISTORY_VALUES, writes="--output", handler="git.history", is_test=True
    ),
    "git blame, git annotate, git cat-file": Program(values="-L --date", handler="git.history"),
    "git grep": Program(
        "data search",
        "-A -B -C -m --max-depth",
        script="-e -f",
        risky="-O --open-files-in-pager",
        handler="git.grep",
        only_with="-l --files-with-matches --name-only",
        quiet="-q --quiet -c --count -l --files-with-matches --name-only -L",
        is_test=True,
    ),
    "git status, git ls-tree, git check-attr, git shortlog, git rev-list, git diff-tree, "
    "git diff-files, git diff-index, git hash-object": Program("mention"),
    "git add, git stage": Program("mention", preview=_DRY_RUN),
    "git check-ignore": Program("mention", is_test=True),
    "git ls-files": Program("mention", "-x --exclude", handler="git.ls_files"),
    "git rev-parse": Program(handler="git.rev_parse"),
    "git describe, git merge-base, git name-rev, git reflog, git remote, git ls-remote, git show-ref, "
    "git for-each-ref, git symbolic-ref, git count-objects, git cherry, git range-diff, git version, "
    "git help, git var, git fsck": Program(),
    "git fetch": Program(values="--depth -j -o", preview="--dry-run"),
    "git push": Program(values="-o --push-option --repo --receive-pack --exec", preview=_DRY_RUN),
    "git branch": Program(
        values="-u --set-upstream-to --sort --format --points-at",
        handler="git.print_branch",
        only_with="--show-current",
    ),
    "git tag": Program(values="-m --message -u --sort --format", reads="-F --file"),
    "git config": Program(values="-f --file --type --default", risky="-f --file -e --edit"),
    "git archive": Program("mention", "--format --prefix", writes="-o --output"),
    "git stash, git worktree": Program("mention", "-m --message -b -B", opaque=True, subcommands=True),
    "git worktree add": Program("mention", "-b -B --reason", opaque=True, handler="git.add_work_tree"),
    "git stash list, git stash show, git worktree list": Program(),
    # Hooks may run, or the work tree moves to other commits
    "git commit": Program(
        "mention",
        _MESSAGE_VALUES + " -c -C --fixup --squash -t",
        attached="-S -u",
        reads="-F --file",
        opaque=True,
    ),
    "git merge, git pull, git rebase, git cherry-pick, git revert": Program(
        values=_MESSAGE_VALUES + " -s --strategy -X --strategy-option --onto -x --exec",
        reads="-F --file",
        opaque=True,
    ),
    "git switch": Program(values="-c -C --create --force-create --orphan", opaque=True),
    "git clone": Program(values="-b --branch --depth -o -c", opaque=True),
    "git reset": Program("mention", risky="--hard --merge --keep"),
    # Named files change
    "git checkout": Program(values="-b -B --orphan", opaque=True, handler="git.checkout"),
    "git restore": Program(
        values="-s --source", implied="--worktree -S --staged", risky=_PATHS_FROM, handler="git.restore"
    ),
    "git rm": Program(dry="-n --dry-run --cached", preview=_DRY_RUN, risky=_PATHS_FROM, handler="git.remove"),
    "git mv": Program(dry=_DRY_RUN, preview=_DRY_RUN, handler="copies.mv"),
    "git clean": Program(values="-e --exclude", dry=_DRY_RUN, preview=_DRY_RUN, handler="git.clean"),
    "git apply": Program(values="-p -C --directory --include --exclude", handler="patching.git_apply"),
    "git am": Program(values="-p -C --directory", opaque=True, handler="patching.git_apply"),
}
