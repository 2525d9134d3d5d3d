"""The shell's builtins and the usual Unix programs. `Program` explains the fields."""

from pathrule.actions.shell.tables import Program

LEADING, RAW, WHOLE = Program.LEADING, Program.RAW, Program.WHOLE
_QUIET = "-q --brief -s --silent --quiet"
_NO_LINES = "-q --quiet -c --count -l --files-with-matches --files-without-match"
_COPY_VALUES = "-t --target-directory -S --suffix"

ROWS = {
    # Builtins
    "cd": Program(handler="folders.cd"),
    "pushd": Program(style=RAW, handler="folders.pushd"),
    "popd": Program(style=RAW, handler="folders.popd"),
    "pwd": Program(handler="folders.pwd"),
    "true, :": Program(style=RAW, handler="builtins.succeed"),
    "false": Program(style=RAW, handler="builtins.fail"),
    "exit, return, break, continue": Program(style=RAW, handler="builtins.leave"),
    "export, declare, typeset, local, readonly": Program(style=LEADING, handler="builtins.declare"),
    "unset": Program(handler="builtins.unset"),
    "set": Program(style=RAW, handler="builtins.set_options"),
    "shopt": Program(handler="builtins.shopt"),
    "shift": Program(handler="builtins.shift"),
    "let, getopts": Program(style=RAW, handler="builtins.assign_unknown"),
    "read": Program(values="-a -d -i -n -N -p -t -u", handler="builtins.read"),
    "mapfile, readarray": Program(values="-d -n -O -s -u -C -c", handler="builtins.mapfile"),
    "test, [": Program(style=RAW, handler="conditions.test", is_test=True),
    "echo": Program(style=RAW, handler="printing.echo"),
    "printf": Program(style=RAW, handler="printing.printf"),
    # Shells, and programs that run a command
    "eval": Program(style=RAW, handler="shells.evaluate"),
    "trap": Program(style=LEADING, handler="shells.trap"),
    "source, .": Program(style=RAW, handler="shells.source"),
    "sh, bash, zsh, dash, ksh, ash": Program(
        values="-o -O --rcfile --init-file", style=LEADING, dry="-n", handler="shells.shell"
    ),
    "pwsh, powershell": Program(style=RAW, handler="cmdlets.powershell"),
    "cmd": Program(style=RAW, handler="cmdlets.cmd"),
    "su, runuser, script": Program(values="-c --command -s -u -g", handler="shells.command_flag"),
    "watch": Program(values="-n --interval", style=LEADING, handler="shells.watch"),
    "flock": Program(values="-w --timeout -E", style=LEADING, handler="shells.flock"),
    "env": Program(
        values="-u --unset -S --split-string", folder="-C --chdir", style=LEADING, handler="shells.env"
    ),
    "exec": Program(values="-a", style=LEADING, handler="shells.replace_shell"),
    "command, builtin": Program(style=LEADING, handler="shells.command"),
    "sudo, doas": Program(
        values="-u --user -g --group -h --host -p --prompt -C -r -t -T -U",
        folder="-D --chdir",
        dry="-l --list",
        wraps=0,
    ),
    "nohup, setsid, busybox, unbuffer, chronic, caffeinate, noglob, winpty": Program(wraps=0),
    "time": Program(values="-f --format", writes="-o --output", wraps=0),
    "nice, ionice, stdbuf": Program(values="-n --adjustment -c -i -o -e", wraps=0),
    "strace, ltrace": Program(values="-e -p -s -u", writes="-o", wraps=0),
    "xvfb-run": Program(values="-s --server-args -n -e -f", wraps=0),
    "timeout, gtimeout": Program(values="-s --signal -k --kill-after", wraps=1),
    "taskset, chrt": Program(wraps=1),
    "xargs": Program(
        values="-I -J -n --max-args -L -P --max-procs -s -d --delimiter -E -a --arg-file",
        attached="-i -l -e",
        style=LEADING,
        handler="xargs.xargs",
    ),
    "parallel": Program(values="-j --jobs -n -N -I", style=LEADING, handler="xargs.parallel"),
    "find, gfind": Program(style=RAW, handler="find.find"),
    "fd, fdfind": Program(
        "data look", "-e --extension -t --type -d --max-depth -E --exclude", risky="-x --exec -X --exec-batch"
    ),
    # Programs that touch no file
    "sleep, wait, cal, uname, hostname, whoami, id, groups, nproc, uptime, free, ps, pgrep, kill, "
    "pkill, killall, jobs, disown, top, lsof, netstat, ss, ping, dig, nslookup, host, whereis, "
    "alias, unalias, printenv, locale, tty, tput, clear, man, help, history, dirs, umask, ulimit, "
    "expr, bc, yes, getconf, who, w, arch, uuidgen, sync, envsubst": Program(),
    "which, type, hash": Program(handler="names.which"),
    "date": Program(values="-d --date -r -f -v", handler="names.date"),
    "seq": Program(values="-s -f", handler="names.seq"),
    "tr": Program(prints="filters.tr"),
    # Programs that look at paths
    "ls": Program("look", "-I --ignore -w -T", handler="folders.ls"),
    "basename": Program(values="-s --suffix", handler="names.basename"),
    "dirname": Program(handler="names.dirname"),
    "realpath, readlink": Program(values="--relative-to --relative-base", handler="names.realpath"),
    "stat": Program("look", "-c --format --printf"),
    "du, df, file, eza, exa, lsattr, getfacl": Program("look", "-d --max-depth -B -t --exclude"),
    "tree": Program("look", "-L -I -P --filelimit", writes="-o"),
    "chown, chgrp": Program("data look"),
    # Programs that read
    "cat": Program("read", prints="filters.cat"),
    "head, tail": Program("read", "-n --lines -c --bytes -s --pid", prints="filters.head_or_tail"),
    "tac": Program("read", "-s", prints="filters.tac"),
    "less, more, bat, batcat, rev, zcat, bzcat, xzcat, zless, strings, hexdump, od, comm, expand, "
    "unexpand, fold, fmt, pr, column, base32": Program("read"),
    "md5sum, md5, sha1sum, sha256sum, sha512sum, shasum, cksum, b2sum": Program("read", quiet=Program.ALWAYS),
    "wc": Program("search", quiet=Program.ALWAYS),
    "nl": Program("read", "-b -n -s -w -v -i"),
    "base64": Program("read", "-w --wrap", writes="-o --output", prints="filters.base64"),
    "cut": Program("read", "-d --delimiter -f --fields -c --characters -b --bytes", prints="filters.cut"),
    "paste": Program("read", "-d --delimiters"),
    "join": Program("read", "-t -1 -2 -j -o -a -v -e"),
    "cmp": Program(
        "read", "-i -n", handler="conditions.compare_files", only_with=_QUIET, quiet=_QUIET, is_test=True
    ),
    "diff, sdiff, diff3, colordiff": Program(
        "read",
        "-U -C -I -x --exclude -L --label -W",
        handler="conditions.compare_files",
        only_with=_QUIET,
        quiet="-q --brief --silent --quiet",
        is_test=True,
    ),
    "sort": Program(
        "read", "-k --key -t --field-separator -S -T", writes="-o --output", prints="filters.sort"
    ),
    "shuf": Program("read", "-n -i", writes="-o --output"),
    "uniq": Program("read write", "-f -s -w", prints="filters.uniq"),
    "xxd": Program("read write", "-l -s -c -g -o", style=WHOLE),
    "iconv": Program("read", "-f --from-code -t --to-code", writes="-o --output"),
    "grep, egrep, fgrep, zgrep, ggrep": Program(
        "data search",
        "-A -B -C -m -d -D --max-count --context --after-context --before-context --exclude "
        "--exclude-dir --label",
        picks="--include",
        script="-e --regexp -f --file",
        reads="-f --file",
        handler="grep.grep",
        only_with="-q --quiet --silent",
        quiet=_NO_LINES + " -L --silent",
        is_test=True,
        prints="grep_output.grep",
    ),
    "rg, ag, ack": Program(
        "data search",
        "-A -B -C -m -t --type -T --type-not -r --replace -M -j -d --max-depth "
        "--max-count --context --color --sort --ignore --max-columns --type-add -E --encoding",
        picks="-g --glob --iglob",
        script="-e --regexp -f --file",
        reads="-f --file",
        quiet=_NO_LINES + " --count-matches",
        risky="--pre",
        handler="grep.ripgrep_files",
        only_with="--files",
        is_test=True,
    ),
    "jq, gojq": Program("data read", style=RAW, handler="jq.jq"),
    "yq": Program(values="-o -p -I --indent --output-format --input-format", handler="jq.yq"),
    # Programs that write
    "tee, sponge": Program(handler="files.tee"),
    "touch": Program(values="-d --date -t -r --reference", handler="files.touch"),
    "truncate": Program(values="-s --size -r --reference", handler="files.truncate"),
    "fallocate": Program("write", "-l --length -o --offset"),
    "mkdir": Program(values="-m --mode", handler="files.mkdir"),
    "mktemp": Program(values="-p --suffix", handler="files.mktemp"),
    "rmdir": Program(handler="files.rmdir"),
    "rm, unlink": Program(handler="files.remove"),
    "trash, trash-put, rimraf, del-cli": Program("delete"),
    "shred": Program(values="-n -s", handler="files.shred"),
    "chmod": Program(style=RAW, handler="files.chmod"),
    "dd": Program(handler="files.dd"),
    "split, csplit": Program("read data", "-l -b -n -a -C -f", opaque=True),
    "cp, gcp": Program(values=_COPY_VALUES, handler="copies.cp"),
    "mv, gmv": Program(values=_COPY_VALUES, handler="copies.mv"),
    "ln, link": Program(values=_COPY_VALUES, handler="copies.ln"),
    "install": Program(values=_COPY_VALUES + " -m --mode -o --owner -g --group", handler="copies.install"),
    "rename": Program(dry="-n --no-act --nono", handler="copies.rename"),
    "rsync, scp": Program(
        values="-e --rsh --exclude --include -f --filter --exclude-from --include-from --files-from --chmod",
        dry="-n --dry-run --list-only",
        preview="-n --dry-run",
        handler="copies.rsync",
    ),
    "dos2unix, unix2dos": Program("edit", dry="-i --info", risky="-n"),
    # Editors
    "sed, gsed": Program(
        "data read", "-l --line-length -e --expression -f --file", attached="-i -I", handler="sed.sed"
    ),
    "awk, gawk, mawk, nawk": Program(
        "data read", "-F -v -i --include -e --source", reads="-f --file", style=LEADING, handler="awk.awk"
    ),
    "ed, ex, vi, vim, nvim": Program(values="-c --cmd -u -p -S", handler="editors.line_editor"),
    "sd": Program("data data edit", "-f --flags -n", dry="-p --preview"),
    "patch": Program(
        values="-p --strip -i --input -o --output -r -F -z -B -D -V",
        folder="-d --directory",
        dry="--dry-run --check -C",
        preview="--dry-run",
        handler="patching.patch",
    ),
    "apply_patch, applypatch": Program(style=RAW, handler="patching.apply_patch"),
    # Archives and downloads
    "tar, gtar, bsdtar": Program(style=RAW, handler="archives.tar"),
    "unzip": Program(values="-d -P -x", dry="-l -t -p -c -v -z -Z", handler="archives.unzip"),
    "zip": Program(values="-P -b", handler="archives.zip_files"),
    "gzip, gunzip, bzip2, bunzip2, xz, unxz": Program(
        values="-S --suffix -T", dry="-c --stdout -l --list -t --test", handler="archives.compress"
    ),
    "curl": Program(
        values="-X --request -H --header -d --data --data-raw --data-binary --data-urlencode --json "
        "-F --form -u --user -A --user-agent -e -b --cookie -m --max-time -w --write-out -x --proxy -r "
        "-C --retry --connect-timeout --url -o --output --output-dir",
        reads="-T --upload-file -K --config",
        writes="-D --dump-header -c --cookie-jar --trace --stderr",
        risky="-K --config -J",
        handler="downloads.curl",
    ),
    "wget": Program(
        values="-O --output-document -P --directory-prefix -t -T -U --header --post-data",
        reads="-i --input-file --post-file",
        writes="-o --output-file -a --append-output",
        dry="--spider",
        risky="-r --recursive -m --mirror -p -i --input-file --content-disposition",
        handler="downloads.wget",
    ),
}
