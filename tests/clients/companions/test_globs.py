import pytest

from pathrule.clients.companions.rule_files import MAX_CHARACTERS, client_globs


@pytest.mark.parametrize(
    ("scope", "names"),
    [
        (".", []),
        ("**", []),
        ("src/api", ["src/api"]),
        ("src/**", ["src"]),
        ("*.{ts,tsx}", ["**/*.ts", "**/*.tsx"]),
        ("./*.ts", ["*.ts"]),
        ("src/a**b", ["src/a*b"]),
        ("app/[id]/(shop)", ["app/[[]id]/[(]shop[)]"]),
        ("docs/{one}", ["docs/?one?"]),
        ("data/a,b", ["data/a?b"]),
        ("!important", ["?important"]),
        ('say/"hi"', ["say/?hi?"]),
        ("Docs/e\u0301 t", ["Docs/é t"]),
    ],
)
def test_a_scope_matches_as_a_file_and_as_a_folder(scope, names):
    assert client_globs([scope], ",") == [glob for name in names for glob in (name, f"{name}/**")]


def test_a_comma_stays_where_the_header_can_hold_it():
    assert client_globs(["a,b"]) == ["a,b", "a,b/**"]


def test_too_many_globs_widen_to_their_folders():
    files = [f"src/{folder}/file{number}.py" for folder in "ab" for number in range(MAX_CHARACTERS // 10)]
    assert client_globs(files) == ["src/a", "src/a/**", "src/b", "src/b/**"]
    assert client_globs([name.replace("/", "-") for name in files]) == []
