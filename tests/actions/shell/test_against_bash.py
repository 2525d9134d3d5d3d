"""Each line runs in real bash, which must leave exactly the files that the scanner foresaw."""

# The tables hold one command a line.
# ruff: noqa: E501

import os
import shutil

import pytest

from tests.support.scans import assert_agrees_with_bash, create_files, needs_gnu_bash

pytestmark = needs_gnu_bash


def cases(text):
    """One command a line, with ⏎ for a newline inside it."""
    return [line.replace("⏎", "\n") for line in text.strip().split("\n")]


QUOTING = r"""
echo a\ b "c  d" 'e  $f' $'g\th\x41\101\'' "i\"\$\\\j" "" > o
echo one \⏎ two > o # > b.txt
echo a#b > "my docs"/n\ ew.md
rm app/\[id\]/page.ts
rm app/[id]/page.ts
echo -n a > o; echo -e 'b\nc\0101' >> o; echo -- -n >> o
printf '%s=%d\n' a 1 b 2 > o; printf '%5s|%-3s|%%|%b' a b 'c\n' >> o; printf -- '-x\n' >> o
printf -v name '%s.txt' a; rm $name
touch {x,y{1,2}}.md n{1..3} {a} "{p,q}" z{08..10} {c..a}.c
mv a.txt{,.old}
rm *.txt; touch *.none
rm -r src/*/d??p src/[a-c]*
rm -r */
rm .e*
shopt -s globstar; rm **/*.ts
shopt -s nullglob; for f in *.none; do touch "$f"; done
shopt -s extglob⏎rm -r !(src|a.txt)
set -f; rm -f *.txt
"""
VARIABLES = r"""
f="a.txt b.txt"; rm $f
f="a.txt b.txt"; rm -f "$f"
f=src/gen/api.ts; touch "${f%/*}/x" "${f##*/}" "${f%.ts}.js" "${f//\//_}" "${f/api/b}" ${f:4:3}.o ${#f}
f=a.txt; echo ${f^^} ${f^} ${f#*.} ${f%%t*} ${f: -3} ${f/#a/b} ${f/%t/z} ${f:+set} > o
rm "${NOT_SET_ANYWHERE:-a.txt}"; : ${other:=b.txt}; rm $other
a=(a.txt "my docs/terms.md"); a+=(b.txt); rm "${a[@]}"; touch n${#a[@]} "${a[2]}2"
a=(); rm -f "${a[@]}" b.txt
d=src; d+=/gen; export f=$d/api.ts; rm $f
f=a.txt; f=b.txt true; rm $f
f=a.txt; (f=b.txt); echo | f=b.txt; rm $f
export f=a.txt; g=b.txt sh -c 'rm $f $g'
set -- a.txt b.txt; shift; rm "$@"
set -- a.txt b.txt; while [ $# -gt 0 ]; do rm "$1"; shift; done
IFS=,; f=a.txt,b.txt; rm $f
rm "$(pwd)/a.txt" `echo b.txt` "$(dirname src/gen/x)/$(basename q/api.ts)"
echo "$(cat a.txt)" $(< b.txt) "$(echo "$(echo "in)")")" > o
rm "$(realpath src/app.ts)"
for n in $(seq 2 4); do touch n$n; done
mkdir -p n/m && cp a.txt "$_"; cp a.txt "a.$(date -u +%Y).bak"
c=rm; $c a.txt; eval "$c b.txt"
t=$(mktemp -p .); sed s/one/1/ a.txt > "$t" && mv "$t" a.txt
"""
FLOW = r"""
cd src && cd gen && rm api.ts; cd -; cd ..; rm app.ts; touch here
(cd src; touch x); cd src | cat; touch y
cd missing; touch x; cd missing && touch y; cd missing || touch z
pushd src; pushd gen; touch x; popd; touch y; popd; touch z
mkdir -p n/m && cd n/m && echo x > ../f
false && rm a.txt; true || rm b.txt; ! false && touch x
[ -f a.txt ] && rm b.txt; [ -d a.txt ] && rm a.txt; [[ ! -e no && a.txt == *.txt ]] && touch x
if [ -f no ]; then rm a.txt; elif test -d src; then rm b.txt; else rm .env; fi
exit 0; rm a.txt
(exit 1) || touch x; { true; exit; }; rm a.txt
for f in *.txt src/*; do [ -d "$f" ] && continue; echo x >> "$f"; done
for a in 1 2; do for b in 3 4; do touch $a$b; break 2; done; done
for f in *.txt src/*.ts; do case $f in a.*|*/*) rm $f;; *) touch $f.x;; esac; done
while true; do touch x; break; done; until true; do touch y; done
w() { local f=$1; echo "$2" > "$f"; return; rm a.txt; }; f=b.txt; w o hi; rm $f
function gone { rm a.txt; }; unused() { rm b.txt; }; gone
rm() { touch "$1.kept"; }; rm a.txt; command rm b.txt
printf 'a.txt x\nb.txt y\n' | while read -r f t; do echo $t > $f; done
while IFS= read -r f; do touch "$f"; done < a.txt
IFS=: read a b <<< "x:y:z"; touch $a $b
mapfile -t all < <(ls *.txt); rm "${all[@]}"
trap 'rm a.txt' EXIT; cp a.txt c.txt
time { rm a.txt; }; time rm b.txt
rm a.txt & wait
grep -q two a.txt || rm a.txt; grep -qx tw a.txt || rm b.txt; grep -qw tw a.txt && rm .env; grep -qs x no && rm .env
for f in *.txt src/*.ts; do if echo "$f" | grep -qE '^(src|b)'; then continue; fi; echo x >> "$f"; done
[ -s a.txt ] || rm a.txt; : > b.txt; [ -s b.txt ] || rm b.txt
command -v sh > /dev/null || rm a.txt; which sh || rm b.txt; type sh && touch x
rm a.txt⏎if then fi )⏎rm b.txt
echo $((1 > 2)) > /dev/null; (( 1 > 0 )); [[ b > a ]]; for ((i = 0; i < 1; i++)); do rm a.txt; done
"""
STREAMS = r"""
> o; >> p echo x; echo y 1>q 2>&1; echo z &> r; echo w >| a.txt; echo v >& s
echo a2>o; echo 2 > p; echo e >&2 2> /dev/null; echo f > /dev/stdout
{ echo a; cat b.txt; } > o; for n in 1 2; do echo $n; done >> o
cat a.txt > a.txt
exec 3> o; echo a >&3; echo b >&3; exec > p; echo c
x=1; cat > o <<E⏎$x \$x "q" 'r' `echo s` \n a\⏎b⏎EX⏎E
cat <<'E' > o; cat <<-"F" > p⏎$(rm a.txt)⏎E⏎	tab⏎	F⏎rm b.txt
cat <<E > /dev/null⏎$(rm a.txt)⏎rm b.txt⏎E
echo "$(cat <<'E'⏎it's (odd⏎E⏎)" > o
cat <<E |⏎one⏎E⏎tee o p > q
cat - b.txt <<< first | tee -a a.txt > /dev/null
cat <(echo x) b.txt > o
head -2 a.txt > o; tail -n +2 a.txt > p; tail -1 a.txt > q; sort -r a.txt > r; tac a.txt > s
grep -v o a.txt > o; grep -iE 'ONE|thr' a.txt > p; tr a-z A-Z < b.txt > q; cut -d= -f2 .env > r
echo aGkK | base64 -d > o
echo 'rm a.txt' | sh; bash <<< 'rm b.txt'; sh -c 'rm "$1"' _ .env
cat > s.sh <<'E'⏎#!/bin/sh⏎rm $1⏎E⏎chmod +x s.sh; ./s.sh a.txt; bash s.sh b.txt; echo 'cd src' > t; . ./t; touch x
bash -n -c 'rm a.txt'; echo 'rm b.txt' > never.sh
env -C src X=1 nice -n 2 timeout -s KILL 9 nohup rm app.ts 2> /dev/null
"""
FILES = r"""
cp a.txt b.txt src; cp -t app a.txt; cp -n a.txt b.txt; cp missing c.txt; cp src d
cp -r src/gen new; cp -r src/gen app; cp -r src/gen/. "my docs"; cp --parents src/app.ts app
echo x > src/gen/n; rm src/gen/api.ts; cp -r src copy; mv src/gen moved; echo y >> moved/deep/types.js
mv a.txt c.txt; mv c.txt src; mv -n b.txt src/app.ts; mv src lib; rm lib/gen/*.ts
mv src src/gen; mv a.txt a.txt
rm src; rm -f missing; rm -r src/gen/.; rmdir src; unlink a.txt; rm --help b.txt
touch a.txt new; touch -c other; truncate -s 0 b.txt
install -m 644 a.txt src; install -D b.txt n/b; install -d m
dd if=a.txt of=b.txt status=none
ln -s src/gen g; echo x > g/api.ts; echo y > g/../up; rm g
ln -s a.txt b.txt; ln -sf ../a.txt src/app.ts; echo x >> src/app.ts
find . -name '*.ts' -not -path './src/gen/*' -delete
find . -path ./src -prune -o -type f -name '*.t*' -exec rm {} \;
find src -maxdepth 1 -type f -print0 | xargs -0 rm
find . -mindepth 2 \( -iname '*.JS' -o -name '*.md' \) -execdir touch {}.x \;
find src -name gen -delete; find . -type d -empty -delete; find . -mtime +9 -delete; find . -size -5c -type f -delete
find . -regex '.*/[ab]\.txt' -delete; find src -regextype posix-extended -iregex '.*\.(JS|JSX)' -delete; find . -regex env -delete
ls -a | grep '^.e' | xargs rm; ls -r *.txt | head -1 | xargs rm; grep -rlw ap src | xargs -r rm; grep -rlw v src | xargs rm
find src -type d -name deep -exec rm -r {} +
find src -name '*.ts' -exec sh -c 'echo x >> "$0"' {} \;
find . -name '*.md' -print0 | while IFS= read -r -d '' f; do rm "$f"; done
ls *.txt | xargs -I{} cp {} {}.bak; echo a.txt b.txt | xargs -n1 rm; find . -name no | xargs -r rm .env
ls src/gen | xargs touch; xargs -a <(echo a.txt) rm; echo s/e/E/ | sed -i -f - b.txt
grep -rl 'const v' . | xargs sed -i s/1/2/; grep -rl const --exclude-dir=gen src | xargs rm
"""
EDITS = r"""
sed -i 's/o/0/g; 2d' a.txt b.txt
sed -i.bak -e '1i top' -e '$a\' -e 'end' -e '/two/c 2' a.txt
sed -n '2,$p' a.txt > o; sed -n '/one/,/two/{s/./X/2;p}' a.txt > p; sed 2q a.txt > q; sed '1!d' a.txt > r
sed -E -i 's/(t)(w|h)/\2\1&\&/; s|e+$|/|' a.txt
sed -i 's/log(\(.*\))/say(\1)\n/; s/^[[:alpha:]]\+ /let /' src/app.ts
sed -i 's/$/\n/; s/e$/E/; s/./<&>/g' b.txt; sed -i '0,/t/s//T/; s/x*/-/g' a.txt
sed -i '/one/a\⏎  first\⏎second' a.txt; sed -i '1,+1c new' src/app.ts
sed -i "s/[^/]*/word/" b.txt; sed -i s/a/b/ missing; sed s/one/1/ a.txt
sed -i '2r /dev/stdin' a.txt <<'E'⏎in\n⏎two⏎E⏎sed -i '/bee/r a.txt' b.txt
perl -pi -e 's/(t)w/${1}W/; s/E$/\$/gi' a.txt; perl -0777 -i -pe 's/1\nlog/2;/' src/app.ts
patch -p1 <<'E'⏎--- a/a.txt⏎+++ b/a.txt⏎@@ -1,3 +1,3 @@⏎ one⏎-two⏎+-- 2⏎ three⏎--- /dev/null⏎+++ b/n.txt⏎@@ -0,0 +1 @@⏎+new⏎E
printf '%s\n' '--- x' '+++ y' '@@ -1 +1 @@' -wasp +bee > p; patch --dry-run -R b.txt p; patch -R b.txt p
git init -q; git apply <<'E'⏎--- a/b.txt⏎+++ /dev/null⏎@@ -1 +0,0 @@⏎-bee⏎E
python -c "open('o', 'w').write('x'); print(open('a.txt').read()); print('open(\"b.txt\", \"w\")')"
python - <<'E'⏎p = 'a.txt'⏎s = open(p).read()⏎s = s.replace('two', '2') + f'{p}\n'⏎with open(p, mode='w') as f:⏎    f.write(s)⏎    print('end', file=f)⏎E
python - <<'E'⏎from pathlib import Path as P⏎def edit(name, old, new):⏎    p = P('src') / name⏎    p.write_text(p.read_text().replace(old, new))⏎def unused():⏎    P('a.txt').unlink()⏎if __name__ == '__main__':⏎    for n in ['app.ts', 'gen/api.ts']:⏎        edit(n, '1', '2')⏎if False:⏎    unused()⏎E
python -c "import os, sys, shutil as s; os.chdir('src'); os.remove(sys.argv[1]); s.move('gen', '../g'); s.copy('../a.txt', '.')" app.ts
python -c "import os, subprocess; os.system('rm a.txt'); subprocess.run(['rm', 'app.ts'], cwd='src')"
python - <<'E'⏎import sys⏎def main(name='%s.txt' % 'a'):⏎    for p, t in {name: 'x', '{}/n'.format('src'): 'y'}.items(): open(p, 'w').write(t)⏎sys.exit(main())⏎open('b.txt', 'w')⏎E
python - <<'E'⏎import glob, os, pathlib⏎for p in pathlib.Path('src/gen').glob('*.ts'): p.with_suffix('.js').write_text(p.name + p.stem)⏎for f in glob.glob('app/../*.txt'): os.remove(f)⏎for n in os.listdir('my docs'): os.remove(os.path.join('my docs', n))⏎E
python - <<'E'⏎import re⏎rows = open('a.txt').readlines()⏎rows.insert(1, 'new\n'); rows.append('end')⏎open('o', 'w').writelines(rows)⏎s = re.sub(r'(e+)$', r'<\1>', open('b.txt').read())⏎open('b.txt', 'w').write(s)⏎E
python - <<'E'⏎import os, sys⏎for p in ['a.txt', 'src/app.ts', 'b.txt', '.env']:⏎    if p.startswith('src'): continue⏎    if 'bee' in open(p).read(): break⏎    os.remove(p)⏎if not os.path.exists('.env'): open('.env', 'w')⏎if os.path.isdir('src'): sys.exit()⏎os.remove('b.txt')⏎E
python - a.txt b.txt <<'E'⏎import os, sys, textwrap⏎for f in sys.argv[1:] or ['.env']:⏎    s = open(f).read(); i = s.index('e') + 1⏎    'b' in f and os.remove(f) or print(f)⏎    open('o', 'a').write(s[:i] + textwrap.dedent('  x') + s[i:] if 'a' in f else f)⏎E
perl -e 'my $f = "a.txt"; unlink $f, "b.txt"; rename(".env", "e"); print "unlink src/app.ts"'
"""
NAMES_ONLY = r"""
sort -o a.txt b.txt; uniq b.txt o; date > p; wc -l missing 2>> b.txt
awk '$1 > "o" { print $1 > "o"; printf("%s", $1) >> "b.txt" } END { system("rm .env") }' a.txt
awk -v out=o '{ print ($1 > 2) > out } /a|b/ || NR > 1 { n++ }' a.txt
sed -n -e 'w o' -e 's/one/1/w p' a.txt
sed -i 'N;s/\n/ /' a.txt
diff a.txt b.txt | patch a.txt
gzip a.txt; gzip -k b.txt; gzip -c .env > /dev/null
tar czf o.tgz src; tar -C src -cf p.tar gen --remove-files; tar tf o.tgz
perl -e 'open(my $h, ">>", "a.txt") or die; print $h "x"; open F, ">o"; open(G, "b.txt")'
"""


def skip_without_its_programs(command):
    if not all(shutil.which(name) for name in ("perl", "patch") if name in command):
        pytest.skip("needs perl and patch")


@pytest.mark.parametrize("command", cases(QUOTING[:-1] + VARIABLES[:-1] + FLOW[:-1] + STREAMS[:-1] + FILES))
def test_the_same_files_and_texts_result(root, command):
    assert_agrees_with_bash(root, command)


def test_ls_sorts_by_time(root):
    os.utime(root / "a.txt", (0, 0))
    assert_agrees_with_bash(root, 'rm "$(ls -t *.txt | head -1)"')


@pytest.mark.parametrize("command", cases(EDITS))
def test_edits_give_the_same_text(root, command):
    skip_without_its_programs(command)
    assert_agrees_with_bash(root, command)


@pytest.mark.parametrize("command", cases(NAMES_ONLY))
def test_the_same_files_change_where_the_text_is_unknown(root, command):
    skip_without_its_programs(command)
    assert_agrees_with_bash(root, command, texts=False)


GIT = r"""
git rm -q a.txt; git rm -q --cached b.txt; git rm -rn src; git rm app; git rm -qr 'src/*.js'
git mv a.txt src; git mv -n b.txt c.txt; git -C src mv gen made
git clean -f
git clean -nfd; git clean -d
git clean -fdx -e loose
cd src && git clean -fd && rm "$(git rev-parse --show-toplevel)/a.txt"
git grep -lw const | xargs sed -i s/1/2/
cd src && git grep -lzi -e TYPES -- gen | xargs -0 rm
git ls-files '*.ts' | xargs sed -i s/1/2/
cd src && git apply <<'E'⏎diff --git a/src/app.ts b/src/b.ts⏎rename from src/app.ts⏎rename to src/b.ts⏎E
git apply --check <<'E'⏎--- a/b.txt⏎+++ b/b.txt⏎@@ -1 +1 @@⏎-bee⏎+wasp⏎E
"""


@pytest.mark.parametrize("command", cases(GIT))
def test_git_changes_the_same_files(repo, command):
    create_files(repo.root)
    repo.write({".gitignore": ".env\n"})
    repo.commit()
    repo.write({"loose": "x", "src/new folder/é": "x"})
    assert_agrees_with_bash(repo.root, command)
