import marshal
import shlex

import pytest

from pathrule.actions.shell.commands import compile_words, operands, words_match
from pathrule.base.errors import UserError

CASES = {
    "git push --force|-f": (
        "git push --force; git push origin main -f; git push -uf origin x; /usr/bin/git push -f; "
        "git.exe push -f; git -C web push -f; git -c a=b --no-pager push --force; git --git-dir x push -f",
        "git push; git push --force-with-lease; git push --follow-tags; git branch -f push; "
        "git commit -m push -f; git push -- -f; git push -o -f; git push -ofoo; git -C push fetch -f; "
        "git stash push -f; legit push -f",
    ),
    "npm install|i|ci": (
        "npm i; npm install -g x; npm --loglevel warn ci; npm --prefix web install; npm -g install x; "
        "npm --silent install; npm --fetch-retries 3 install; npm.cmd ci; npm -w web i; npm --prefix=x i",
        "npm run install; npm --silent run ci; npm --if-present run ci; npm init; npm; pnpm install; "
        "npm --prefix install test; npm help install; npm -s run i; npm ls install",
    ),
    "rm -rf": ("rm -rf x; rm -fr x; rm -r -f x; rm x -vrf", "rm -r x; rm -f x; rm -- -rf"),
    "git commit --no-verify|-n": (
        "git commit -nm x; git commit -m x --no-verify",
        "git commit -mnew; git commit -m -n; git commit -m --no-verify; git commit -uno",
    ),
    "git push --force|+*": ("git push origin +main; git push --force", "git push origin main"),
    "git push * main": ("git push origin main; git push -u up main", "git push main; git push origin next"),
    "git reset --hard": ("git reset --hard HEAD~1; git reset HEAD --hard", "git reset --soft x"),
    "git checkout --": ("git checkout -- a.py; git checkout main -- .", "git checkout main; git log -- a.py"),
    "git checkout -- .": ("git checkout -- .; git checkout .", "git checkout -- a.py"),
    "make generate": (
        "make generate; make -j4 generate; make -j 4 generate; make V=1 generate; make -C api -s generate",
        "make tidy; make -C generate all; make -s tidy generate",
    ),
    "kubectl delete -n|--namespace prod*": (
        "kubectl -n prod delete pod x; kubectl delete pod x --namespace=prod-eu; kubectl delete -nprod x",
        "kubectl -n dev delete pod prod; kubectl -n prod get pods",
    ),
    "terraform apply -auto-approve": (
        "terraform -chdir=x apply -auto-approve; terraform apply -auto-approve=true",
        "terraform apply; terraform apply -auto-approve=false",
    ),
    "find -delete": ("find . -name x -delete", "find . -depth -ls -type l"),
    "python* -m pip install": ("python3 -m pip install x", "python -m build install; python -m pip list"),
    "./scripts/gen.sh": ("scripts/gen.sh --all; ./gen.sh", "scripts/gen.shx"),
    "python scripts/gen.py": ("python ./scripts/gen.py; python -u scripts/gen.py", "python other.py"),
    "cargo publish": ("cargo +nightly publish; cargo -q publish", "cargo test publish"),
    "docker compose down -v": ("docker compose -f a.yml down -v", "docker compose -f down up -v"),
    "shipit deploy": (
        "shipit --stage live deploy; shipit -v deploy; shipit --config a.yml deploy; shipit -x deploy",
        "shipit --verbose plan deploy; shipit --fast run deploy; shipit --config deploy plan",
    ),
}


@pytest.mark.parametrize("pattern", CASES)
def test_words_match_their_commands_and_no_others(pattern):
    words = marshal.loads(marshal.dumps(compile_words(pattern)))
    matching, others = (commands.split("; ") for commands in CASES[pattern])
    assert [text for text in matching + others if words_match(words, tuple(shlex.split(text)))] == matching


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (" ", "names no program"),
        ("--force", "names no program"),
        ("git push 'x", "unclosed quote"),
        ("npm install | i", "empty alternative"),
        ("cd x && make", "more than one command"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_cause(pattern, cause):
    with pytest.raises(UserError, match=cause):
        compile_words(pattern)


def test_operands_leave_out_flags_and_their_values():
    assert operands(("git", "-C", "web", "commit", "-m", "text", "--", "-a")) == ["commit", "-a"]
    assert operands(()) == []
