import pytest
import yaml

from pathrule.clients.companions.generated import BEGIN, END, MARKER, RULE_FOLDER_CLIENTS
from pathrule.clients.companions.rule_files import MAX_FILE_SIZE, record_files
from pathrule.index.refresh import build_in_memory


def files(repo, companion, body="Text.", **fields):
    repo.record("rule", "r", body, **fields)
    (entry,) = build_in_memory(str(repo.root)).entries()
    return list(record_files(companion, entry).values())


def header(text):
    return text.split("---\n")[1].rstrip()


@pytest.mark.parametrize(
    ("companion", "paths", "expected"),
    [
        ("windsurf", ["."], "trigger: always_on"),
        ("windsurf", ["a,b/*"], 'trigger: glob\nglobs:\n  - "a,b/*"\n  - "a,b/*/**"'),
        ("windsurf", [], 'trigger: model_decision\ndescription: "r"'),
        ("cursor", ["."], "alwaysApply: true"),
        ("cursor", ["*.ts", "a: #b"], "globs: **/*.ts,**/*.ts/**,a? ?b,a? ?b/**\nalwaysApply: false"),
        ("cursor", [], 'description: "r"\nalwaysApply: false'),
        ("copilot", ["."], 'applyTo: "**"'),
        ("copilot", ["a,b/c"], 'applyTo: "a?b/c,a?b/c/**"'),
        ("copilot", [], 'description: "r"\napplyTo: ".pathrule/rules/r.md,.pathrule/rules/r.md/**"'),
    ],
)
def test_the_header_is_in_the_clients_dialect(repo, companion, paths, expected):
    assert header(*files(repo, companion, paths=paths)) == expected


@pytest.mark.parametrize(("paths", "scope"), [(["src"], "`src`"), (["."], "the whole repository")])
def test_an_exclusion_is_stated_in_the_text(repo, paths, scope):
    (text,) = files(repo, "cursor", paths=paths, exclude=["src/old", "*.md"])
    assert f"Applies to {scope}, but not to `src/old`, `*.md`." in text


@pytest.mark.parametrize("unit", ["Paragraph %d.\n\n", "line %d\n", "word%d ", "%d", "🙂界%d"])
def test_a_long_record_is_split_and_nothing_is_lost(repo, unit):
    body = "".join(unit % number for number in range(9000))
    texts = files(repo, "windsurf", body, paths=[f"src/folder{number}" for number in range(80)])
    assert len(texts) > 2 and len(set(map(header, texts))) == 1
    assert max(len(text.replace("\n", "\r\n").encode()) for text in texts) <= MAX_FILE_SIZE
    pieces = [
        texts[0].partition("`src/folder79`.")[2],
        *(text.partition("(Continued.)")[2] for text in texts[1:]),
    ]
    assert "".join("".join(pieces).split()) == "".join(body.split())


@pytest.mark.parametrize("companion", RULE_FOLDER_CLIENTS)
def test_a_records_text_cannot_break_the_header_or_pose_as_a_marker(repo, companion):
    text = f'a "b": c\n---\ntrigger: always_on\n{END}\n{BEGIN}\n{MARKER}\n\\ #'
    (file,) = files(repo, companion, text, title=text, description=text, paths=[])
    fields = yaml.safe_load(header(file))
    assert fields["description"].startswith('a "b": c') and fields.get("trigger") != "always_on"
    assert (file.count(MARKER), file.count(BEGIN), file.count(END)) == (1, 0, 0)
