"""Generated commands, seeded so that a failure repeats."""

import random
import subprocess

import pytest

from pathrule.actions.shell.tables import development, git, system
from pathrule.base.text import UNKNOWN
from tests.support.scans import assert_agrees_with_bash, create_files, needs_gnu_bash, planned

# No rule of the grammar can name a path outside the scratch folder: there is no `..` and no leading slash.
GRAMMAR = {
    "line": ["v=n1; w=a.txt; <list>"],
    "list": ["<command>", "<command>; <command>", "<command>\n<list>", "<test> && <simple>; <list>"],
    "command": [
        *["<simple>"] * 6,
        "( <list> )",
        "{ <list>; }",
        "(cd src && <simple>)",
        "<test> || <simple>",
        "if <test>; then <list>; else <simple>; fi",
        "for w in <old> <old>; do <simple>; done",
        "case <old> in *.txt) <simple>;; src/*) <simple>;; esac",
        "f() { <simple>; }; f",
        "echo <old> | while read -r w; do <simple>; done",
        "v=<new>",
    ],
    "simple": [
        "<print> > <file>",
        "<print> >> <file>",
        "<print> | tee <file> > /dev/null",
        "{ <print>; <print>; } > <file>",
        "{ cat > <file> <<E\n$v <text>\nE\n}",
        "<wrapper>rm -f <some>",
        "<wrapper>rm -rf <folder>",
        "<wrapper>touch <file>",
        "<wrapper>cp <old> <new>",
        "<wrapper>mv <old> <new>",
        "<wrapper>sed -i <script> <some>",
        "find <folder> -name '*.ts' -delete",
        "find <folder> -type f | xargs -r sed -i <script>",
        ": <text> <some>",
        "echo 'rm a.txt > b.txt'",
    ],
    "print": ["echo <text>", "printf '%s\\n' <text> <text>", "cat <<< <text>", "echo <text> | sed <script>"],
    "test": ["true", "false", "[ -f <old> ]", "[[ -d <folder> ]]", "! test -e <new>", '[ "$v" = n1 ]'],
    "wrapper": ["", "", "env X=1 ", "command ", "timeout 9 ", "X=1 "],
    "script": ["s/e/E/g", "1d", "'$a end'", "'/o/s/^/# /'"],
    "text": ["one", "'a  b'", '"$v and $w"', "\\>", "$(echo sub)", "x{1,2}", "'#'"],
    "file": ["<old>", "<new>"],
    "some": ["<old>", "*.txt", "{a,b}.txt", "<old> <new>"],
    "old": ["a.txt", "./b.txt", '"$w"', "'a'.t\"xt\"", "$(echo b.txt)"],
    "new": ["n1", "n2.txt", '"$v"', '"${v%1}3"', "'n 4'"],
    "folder": ["src/gen", "app", "gen"],
}


def generate(chance, text="<line>", grammar=GRAMMAR, depth=0):
    for name, choices in grammar.items():
        while f"<{name}>" in text:
            choice = choices[0] if depth > 6 and name in ("list", "command") else chance.choice(choices)
            text = text.replace(f"<{name}>", generate(chance, choice, grammar, depth + 1), 1)
    return text


@needs_gnu_bash
@pytest.mark.parametrize("seed", range(3))
def test_generated_commands_change_what_the_scanner_says(tmp_path, seed):
    chance = random.Random(seed)
    for number in range(50):
        assert_agrees_with_bash(create_files(tmp_path.resolve() / str(number)), generate(chance))


SYNTAX = "$( ${ $(( )) <<E \nE\n <<< 2>&1 && || ;; [[ ]] if then fi for in do done while case esac f() $x $@"
WORDS = "a.txt src src/gen *.txt x=1 -i -e -c -f -r -n -p -o -d -I -x -- - 0 1 {} s/a/b/ -exec -name ²"
ARGUMENTS = [*WORDS.split(), 'open("a","w")', "--- a\n+++ b\n@@ -1 +1 @@\n", "", "\uffff"]
PIECES = [*" \t\n;&|<>(){}[]$`'\"\\*?!#~=-/,.:%@+\0\udc80é", *SYNTAX.split(" "), *ARGUMENTS]
PROGRAMS = [
    name for table in (system, development, git) for names in table.ROWS for name in names.split(", ")
]


def scan_with_texts(root, command):
    for action in planned(root, command).actions:
        assert isinstance(action.text(), str)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_arbitrary_text_is_scanned_without_a_fault(root, seed):
    chance = random.Random(seed)
    for _ in range(500):
        scan_with_texts(root, chance.choice(["", " "]).join(chance.choices(PIECES, k=chance.randint(1, 12))))
        damaged = list(generate(chance))
        damaged[chance.randrange(len(damaged))] = chance.choice(PIECES)
        scan_with_texts(root, "".join(damaged))


@pytest.mark.slow
def test_every_program_takes_arbitrary_arguments(root):
    chance = random.Random(0)
    for name in PROGRAMS:
        for count in range(6):
            words = (f"'{word}'" for word in chance.choices(ARGUMENTS, k=count))
            scan_with_texts(root, f"cat a.txt | {name} {' '.join(words)} > out")


SED_GRAMMAR = {
    "script": ["<step>", "<step>;<step>", "<address>{<step>;}", "<address>a new", "<step>;<address>c new"],
    "step": ["<address>d", "<address>p", *["<address>s/<pattern>/<new>/<flag>"] * 4],
    "address": ["", "", "2", "$", "/<pattern>/", "1,/<pattern>/", "/<pattern>/,$", "/o/,+1", "2!"],
    "pattern": ["<atom>", "<atom><atom>", "^<atom>", "<atom>$", "<atom><repeat><atom>", "e<repeat>"],
    "atom": ["o", "e", "t", ".", "[a-h]", "[^e]", r"\w", r"\(e\)", r"\(o\|w\)", "+", r"\.", "[[:alpha:]]"],
    "repeat": ["*", r"\+", r"\?", r"\{2\}"],
    "new": ["", "X", "[&]", r"\&", r"a\nb"],
    "flag": ["", "g", "2", "I", "gp"],
}


@needs_gnu_bash
def test_generated_sed_scripts_give_the_text_that_sed_gives(root):
    chance, known = random.Random(0), 0
    for _ in range(300):
        script = generate(chance, "<script>", SED_GRAMMAR)
        text = planned(root, f"sed '{script}' a.txt > o").text(str(root / "o"))()
        if UNKNOWN not in text:
            known += 1
            assert text == subprocess.check_output(["sed", script, root / "a.txt"], text=True), script
    assert known > 250
