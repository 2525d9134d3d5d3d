"""What the scanner says about reads, commands and programs that a test cannot run."""

# The tables hold one command a line.
# ruff: noqa: E501

import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from pathrule.actions.action import LOOK, MODIFY, READ, RUN, WRITES
from pathrule.base.text import UNKNOWN
from tests.support.scans import commands_run, planned, relative, touched


def table(text):
    """Lines of `command  =>  answer`, with ⏎ for a newline inside a command."""
    rows = (line.replace("⏎", "\n").rpartition("  =>") for line in text.strip().split("\n"))
    return [(command, answer.strip()) for command, _, answer in rows]


READS = r"""
cat .env; head -n 1 a.txt; wc -l < b.txt  => .env a.txt b.txt
grep -A 2 .env a.txt; grep -e .env -f b.txt src; rg -g b.txt -g "!.env" x; rg --files -g .env app  => a.txt b.txt src
sed -n /.env/p a.txt; awk -F= -v x=.env '/.env/' y=1 b.txt; jq --arg k .env .env src/app.ts  => a.txt b.txt src/app.ts
awk 'BEGIN { getline line < ".env" }'; sed '1r b.txt'  => .env b.txt
export $(grep -v '^#' .env | xargs); . ./a.txt  => .env a.txt
mv .env x && cat x  => .env x
ln -s .env x && cat x  => .env
ls -l .env; test -f .env; stat .env; echo .env; git add .env; find . -name .env; vendor-tool .env  =>
git log -- .env; git diff --stat a.txt; git commit -m .env  =>
git diff main -- a.txt; git log -p b.txt; git -C src show HEAD:./app.ts  => a.txt b.txt src/app.ts
find . -type f -exec grep KEY {} +  => .
find src -type f | xargs wc -l  => src
find . -name '.e*' | xargs grep KEY  => .env
grep -r --include='.e*' --include='*.txt' KEY .; grep -q x a.txt  => . .env a.txt
grep -r --include='*.env' KEY .; rg -g '**/a.*' KEY .  => . .env a.txt
grep -r --include='*.*' --include='*' KEY .; rg -g .env KEY src  => . src
make; for f in .env missing; do [ -r $f ] && cat $f; done  => .env
python -c "[open(f) for f in ('.env', 'a.txt', 'b.txt') if f not in ['a.txt']]"  => .env b.txt
python -c "from dotenv import load_dotenv; load_dotenv(); load_dotenv(dotenv_path='a.txt')"  => .env a.txt
python -c "open(os.path.join(os.path.dirname(os.path.abspath('src')), '.env'))"  => .env
node -e "require('dotenv').config(); dotenv.config({path: 'a.txt'}); process.loadEnvFile('b.txt')"  => .env a.txt b.txt
node -r dotenv/config -p process.env.KEY; bun -e "Bun.file('a.txt').text()"  => .env a.txt
node -r dotenv/config server.js; docker run --env-file .env app; dotenv -e .env -- make  =>
node -e 'for (const f of [".env", "a.txt"]) log(`${fs.readFileSync(f)}`)'  => .env a.txt
node -e 'fs.readFileSync(require("node:path").resolve(process.argv[1]))' .env  => .env
grep -r --include='*.env' --exclude=.env KEY .; rg -g '.e*' -g '!.env' KEY .  => .
python -c "open(os.getcwd() + '/a.txt'); [p.read_text() for p in Path('.').rglob('.env')]"  => .env a.txt
node -e 'fs.readFileSync(`${process.cwd()}/.env`); fs.readFileSync(path.join(process.cwd(), "a.txt"))'  => .env a.txt
curl -d @.env -F f=@a.txt -H 'x: @b.txt' example.invalid  => .env a.txt
tar cf /dev/null --exclude .env -C src gen; zip o.zip a.txt -x .env; scp b.txt host:  => a.txt b.txt src/gen
node -e "fs.readFileSync('.env'); console.log('fs.readFileSync(\"a.txt\")')"; python -m json.tool b.txt  => .env b.txt
"""


@pytest.mark.parametrize(("command", "paths"), table(READS))
def test_reads(root, command, paths):
    assert touched(root, command, READ) == paths


LOOKS = r"""
ls src; [ -e new ]; find app -name x; cd src/gen  => app new src src/gen
pytest -k app src/app.ts::test_x --cov=src/gen missing  => src/app.ts src/gen
git log --oneline src; git diff --name-only main -- gone.ts; git commit -m app  => gone.ts src
"""


@pytest.mark.parametrize(("command", "paths"), table(LOOKS))
def test_paths_that_are_only_named(root, command, paths):
    assert touched(root, command, LOOK) == paths


CHANGES = r"""
npx prettier@3 --write a.txt; pnpm eslint --fix b.txt; uv run ruff format src  => a.txt b.txt src
prettier --check a.txt; eslint b.txt; ruff format --diff src; black --check .; gofmt -l src  =>
sudo -u root tee a.txt; sudo -l rm b.txt  => a.txt
./bin/rm a.txt; /usr/bin/rm b.txt; node_modules/.bin/rimraf app  => app b.txt
curl -sSLo o example.invalid; curl -O example.invalid/p?q; wget -P src example.invalid/w; wget -qO- x  => o p src/w
git restore a.txt; git restore --staged b.txt; git checkout main -- .env; git checkout app  => .env a.txt
git checkout src/app.ts; git checkout -b a.txt; git checkout HEAD b.txt  => b.txt src/app.ts
rsync -a --delete --exclude deep app/ src/gen; rsync -an src/ app; rsync -a src host:x  => src/gen/[id]/page.ts src/gen/api.ts
sed -i '' s/x/y/ a.txt; gawk -i inplace 1 b.txt; yq -i .a=1 .env; yq .a src/app.ts  => .env a.txt b.txt
sed -i s/app/x/ src/*.ts src/gen/*.ts  => src/app.ts
printf '%s\n' 1d w q | ed -s a.txt; ex -sc '%s/a/b/|x' b.txt; printf 'a\nw\n.\nQ\n' | ed .env  => a.txt b.txt
rename 's/\.txt$/.md/' a.txt; rename .txt .rst b.txt  => a.md a.txt b.rst b.txt
chmod +x a.txt; chmod 600 b.txt; chmod go+x .env; shred -u src/app.ts  => a.txt src/app.ts
parallel rm ::: a.txt; flock /tmp/x -c 'rm b.txt'; bash +x -c 'rm .env'; echo x 1<> o  => .env a.txt b.txt o
rm "$UNSET/a.txt"; echo x > "src/$(date).log"; cd "$UNSET"; rm b.txt  =>
if maybe; then rm a.txt; else rm b.txt; fi; case $X in a) rm .env;; esac  => .env a.txt b.txt
if maybe; then f=a.txt; else f=b.txt; fi; rm $f; maybe || cd src; rm app.ts  =>
cd src || exit; maybe || { cd gen; exit 1; }; maybe && cd gen; rm api.ts  => src/gen/api.ts
for f in *.txt; do if maybe $f; then rm $f; fi; [[ $f =~ a ]] && rm $f; cmp $f x || rm $f; done  =>
ls *.txt | while read f; do maybe | grep -q $f && continue; rm $f; done  =>
for f in *.txt; do if maybe; then rm .env; fi; maybe $f && rm $f; done  => .env a.txt b.txt
for f in a.txt; do if maybe $f; then rm $f; fi; done  => a.txt
make; grep -q one a.txt || rm a.txt; command -v no-such-program || rm b.txt  => a.txt b.txt
find src -name '*.ts' | xargs sed -i 'N;s/a/b/'  => src/app.ts
python -c "for p in ['a.txt', 'b.txt']:⏎  if maybe(p): os.remove(p); continue⏎  os.remove(p)"  =>
python -c "for p in ['a.txt', 'b.txt']:⏎  if maybe(p): print(p)⏎  os.remove(p)"  => a.txt b.txt
python -c "for p in glob.glob('*.txt'): s = open(p).read(); open(p, 'w').write(s.replace('bee', 'b'))"  => b.txt
python -c "for p in ['a.txt', 'b.txt']: maybe(p) and os.remove(p); os.remove('.env') if maybe else 0"  => .env
for f in *.txt; do maybe $f || rm $f; (( n > 1 )) && rm $f; done  =>
make && cd made && touch x; cp built ../a.txt  => a.txt made/x
find . -user nobody -delete; find . -name '*.txt' -exec grep -q x {} \; -delete  =>
node -e "const p = path.join('src', 'app.ts'); fs.writeFileSync(p, t.replace(/'/g, '')); fs.rmSync(\`\${p}x\`)"  => src/app.ts
node -e "execSync('rm a.txt'); spawnSync('rm', ['b.txt']) // fs.unlinkSync('.env')"  => a.txt b.txt
ruby -e 'File.write "o", "x"; File.open("a.txt", "a") {}; File.open("b.txt")'; php -r 'unlink(".env");'  => .env a.txt o
python -c "for p in glob('*'): open(p, 'w')⏎try: os.remove('a.txt')⏎except OSError: open(x)"  => a.txt
python -c "p = 'a.txt'⏎if x: p = 'b.txt'⏎open(p, 'w'); open('.env', mode)"; python -c 'open("b.txt", "w"'  =>
node -e "let p = 'a.txt'; names.forEach(p => fs.rmSync(p)); p = 'b.txt'; for (p of names) fs.rmSync(p)"  =>
cmp -s a.txt a.txt || rm a.txt; diff -q a.txt b.txt && rm b.txt; cmp -s a.txt b.txt || rm .env  => .env
make; cmp -s a.txt a.txt || rm a.txt; [ -f b.txt ] || rm b.txt; [ -f made ] && rm .env  => .env a.txt
node -e "let p = 'a.txt', q = 'b.txt'; function f(p) { fs.rmSync(p) }; g = (q, n) => fs.rmSync(q)"  =>
set -e; false; rm a.txt  => a.txt
apply_patch <<'E'⏎*** Begin Patch⏎*** Delete File: a.txt⏎*** End Patch⏎E  => a.txt
"""


@pytest.mark.parametrize(("command", "paths"), table(CHANGES))
def test_changes(root, command, paths):
    assert touched(root, command, *WRITES) == paths


@pytest.mark.parametrize(
    "unpack", ["tar xf x.tar --strip-components 1 -C app gen/deep", "unzip -j x.zip -d app/deep"]
)
def test_unpacking_writes_the_members(root, unpack):
    with tarfile.open(root / "x.tar", "w") as tar, zipfile.ZipFile(root / "x.zip", "w") as zipped:
        tar.add(root / "src/gen", "gen")
        zipped.writestr("any/types.js", "")
    assert touched(root, unpack, *WRITES) == "app/deep/types.js"


def test_unpacking_an_unlisted_archive_names_the_folder(root):
    assert touched(root, "curl example.invalid | tar xz -C src; tar xf a.txt -C app", MODIFY) == "app src"


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ('echo "a $UNSET b" > o', "a ? b\n"),
        ("{ echo a; date; echo b; } > o", "a\n?b\n"),
        ("sed 's/e/'$UNSET/ b.txt > o", "b?e\n"),
        ("sed -E 's/(e+)+x/y/' b.txt > o", "?"),
        ("sed -E 's/b|be/y/' b.txt > o", "?"),
        ("make; cat made > o", "?"),
        ("node -e \"fs.writeFileSync('o', 'a' + x + '\\n')\"", "a?\n"),
        ("node -e \"fs.writeFileSync('o', fs.readFileSync('b.txt', 'utf8') + 'x')\"", "bee\nx"),
        ("python -c \"open('o', 'w').write(re.sub('(a+)+b', '', 'aaaa'))\"", "?"),
        ("python -c \"shutil.copyfileobj(source, open('o', 'w'))\"", "?"),
        ("python -c \"subprocess.run(['gen'], stdout=open('o', 'w'))\"", "?"),
        ("python -c \"f = open('o', 'w'); map(f.write, lines)\"", "?"),
        ("python -c \"sys.stdout = open('o', 'w'); print(1)\"", "?"),
        ("python -c \"a = ['x', 'y']; del a[0]; open('o', 'w').writelines(a)\"", "?"),
        ("python -c \"a = []\ndef f(b): b.append('x')\nf(a); open('o', 'w').writelines(a)\"", "?"),
        ("python -c \"a = ''\ndef f(): global a; a = 'x'\nf(); open('o', 'w').write(a)\"", "?"),
        ("python -c \"os.system('echo a'); print(1)\" > o", "a\n?"),
    ],
)
def test_text_is_unknown_only_where_it_cannot_be_worked_out(root, command, text):
    assert planned(root, command).text(str(root / "o"))().replace(UNKNOWN, "?") == text


def test_wrappers_and_the_wrapped_command_each_run(root):
    assert commands_run(root, "X=1 sudo env Y=2 python -m pip install -e .") == [
        "sudo env Y=2 python -m pip install -e .",
        "env Y=2 python -m pip install -e .",
        "python -m pip install -e .",
        "pip install -e .",
    ]


RUNNERS = r"""
mise exec node@20 -- npm i
nvm exec 20 npm i
dotenv -e .env -- npm i
python -c "subprocess.run(shlex.split('npm i'))"
node -e "require('child_process').exec('npm i')"
node -e "spawnSync('npm i', {shell: true})"
"""


@pytest.mark.parametrize("command", RUNNERS.strip().split("\n"))
def test_a_command_is_seen_behind_its_runner(root, command):
    assert "npm i" in commands_run(root, command)


def test_a_program_is_known_by_where_it_is_found(root):
    assert f"{shutil.which('git')} push" in commands_run(root, '"$(command -v git)" push')


def test_make_runs_each_of_its_goals(root):
    assert commands_run(root, "make -j 4 CC=cc clean all")[1:] == ["make clean", "make all"]


@pytest.mark.parametrize(
    "command",
    [
        "node -e \"const cp = require('child_process'); /x/.exec('npm i')\"",
        "echo npm i; git commit -m 'npm i'; which npm; command -v npm; alias x='npm i'",
        "cat <<'E' > x.sh\n$(npm i)\nE",
        "f() { npm i; }; false && npm i; ssh host npm i # npm i",
        "pathrule check --command 'npm i'",
    ],
)
def test_data_is_not_run(root, command):
    assert "npm i" not in commands_run(root, command)


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("cd src && git -C gen -C deep push", "src/gen/deep"),
        ("npm install --prefix app", "app"),
        ("make -C src all", "src"),
        ("env -C src pnpm --dir gen exec tsc", "src/gen"),
        ("git commit -C src", "."),
        ("cd $UNSET; make", ""),
    ],
)
def test_a_command_runs_in_its_folder(root, command, folder):
    path = [action.path for action in planned(root, command).actions if action.operation == RUN][-1]
    assert (path and relative(root, path)) == folder


def test_a_write_names_the_command_that_makes_it(root):
    plan = planned(root, "timeout 9 gen > o; sh -c 'gen; echo x' > p; make; rm a.txt")
    writes = [action for action in plan.actions if action.operation in WRITES]
    assert [[command[0] for command in each.commands] for each in writes] == [
        ["gen", "timeout"],
        ["sh"],
        ["rm"],
    ]


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn x src | head; ls -la 2>/dev/null; sed -n 1,5p a.txt; awk '$1 > 2 || /a|b/' a.txt",
        "git status; git -C src log -3; git diff; git show HEAD:a.txt; git add -A; git push; git stash list",
        "pathrule search 'rm -rf src'; pathrule remove --help; python -m pathrule list; npm --version",
        'cd src && find . -name "*.ts" | xargs wc -l; for f in $UNSET; do cat "$f"; done',
    ],
)
def test_plainly_read_only_lines(root, command):
    assert planned(root, command).read_only


OPAQUE = r"""
cd src && timeout 9 uv run pytest -q | tail -5  => pytest
sh x.sh; python x.py; bin/test  => ./x.sh python bin/test
git commit -m x; git checkout main; git stash; git reset --hard; git reset  => git git git git
echo x > $UNSET; rm $UNSET; $UNSET; eval "$UNSET"  => echo rm ? eval ?
cargo install tool --version 1; awk '{ print > $1 }'; sed 1e  => cargo awk sed
echo 'unclosed  => ?
"""


@pytest.mark.parametrize(("command", "programs"), table(OPAQUE))
def test_the_innermost_commands_are_opaque(root, command, programs):
    found = " ".join(action.commands[0][0] for action in planned(root, command).opaque)
    assert found.replace(UNKNOWN, "?") == programs


LIMITS = {
    "characters long": "#" * 1_000_001,
    "words": "rm a.txt\n" + "x " * 60_000,
    "levels deep": "rm a.txt\n" + "$(" * 40 + ")" * 40,
    "is nested": "rm a.txt; f() { f; }; f",
    "to follow": "rm a.txt; for a in {1..999}; do for b in {1..999}; do :; done; done",
}


@pytest.mark.slow
@pytest.mark.parametrize("cause", LIMITS)
def test_past_a_limit_there_is_a_notice_and_earlier_findings_stay(root, cause):
    plan = planned(root, LIMITS[cause])
    assert cause in plan.notices[0] and plan.opaque
    assert plan.exists(str(root / "a.txt")) != LIMITS[cause].startswith("rm")


GROWTH = [
    "x=ab; " + "x=$x$x; " * 60,
    "cat a.txt a.txt > b; mv b a.txt; " * 60,
    "touch " + "{1..999}" * 100,
    "while true; do x=a$x; done",
    "echo " + "a" * 5000 + "b | sed 's/a*a*a*a*a*c*$/x/' > o",
    "echo x >> o; " * 3000,
    "cat > o <<E\n" + "some $x text\n" * 10_000 + "E",
    "find . " + "! " * 5000 + "-name x -delete",
    "python -c '" + "(" * 5000 + "'",
]


@pytest.mark.parametrize("command", GROWTH, ids=range(len(GROWTH)))
def test_commands_that_grow_without_bound_end(root, command):
    plan = planned(root, f"rm b.txt; {command}")
    assert len(plan.text(str(root / "o"))() + plan.text(str(root / "a.txt"))()) < 2**26
    assert not plan.exists(str(root / "b.txt"))


def test_everyday_commands_load_nothing_slow(root):
    code = (
        "import sys; sys.path[:0] = sys.argv[1:]\n"
        "from pathrule.actions.plan import CallPlan; from pathrule.actions.shell.scanner import scan\n"
        "scan(CallPlan(), 'cd . && pytest -q 2>&1 | tail; git diff; sed -n 1p *.py; find . | head', sys.prefix)\n"
        "scan(CallPlan(), 'python -c 1; node -e 1; grep -r --include=*.py x .; which git', sys.prefix)\n"
        "print(*{'re', 'typing', 'collections', 'ast', 'subprocess'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-I", "-S", "-c", code, *sys.path], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("\n", "")
