import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathrule.base.errors import UserError
from pathrule.base.globs import covers, expand_braces, reaches_below, translate


def in_scope(scope, path):
    return any(covers(pattern, tuple(path.split("/"))) for pattern in translate(scope))


@pytest.mark.parametrize(
    ("scope", "inside", "outside"),
    [
        ("src/api", ["src/api", "src/api/a/b.py"], ["src", "src/api-old/a", "x/src/api"]),
        (".env", [".env"], ["a/.env", ".env.example"]),
        ("**/.env", [".env", "a/b/.env"], ["a/.envrc"]),
        ("*.tsx", ["a.tsx", "a/b/.c.tsx", "x.tsx/inner"], ["a.ts"]),
        ("./*.ts", ["a.ts"], ["src/a.ts"]),
        ("src/*.ts", ["src/a.ts"], ["src/a/b.ts", "a/src/b.ts"]),
        ("src/**/test_?.py", ["src/test_a.py", "src/a/b/test_b.py"], ["src/test_ab.py"]),
        ("src/**", ["src", "src/a"], ["srcs"]),
        ("{web,api/{v1,v2}}/*.{ts,go}", ["web/a.ts", "api/v2/a.go"], ["api/a.go", "web/a.js"]),
        ("app/[id]/(shop)/{x}", ["app/[id]/(shop)/{x}/a"], ["app/i/(shop)/x"]),
    ],
)
def test_scopes(scope, inside, outside):
    assert [path for path in inside + outside if in_scope(scope, path)] == inside


def test_brace_expansion_is_bounded():
    with pytest.raises(UserError, match="over 1000 patterns"):
        expand_braces("{a,b}" * 40)


SEGMENTS = st.one_of(st.just("**"), st.text("ab*?", min_size=1, max_size=4).filter(lambda s: "**" not in s))


@pytest.mark.slow
@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(SEGMENTS, max_size=4), st.lists(st.text("ab", min_size=1, max_size=3), max_size=5))
def test_matching_agrees_with_a_regular_expression(pattern, path):
    steps = (
        "([^/]+/)*" if s == "**" else s.replace("*", "[^/]*").replace("?", "[^/]") + "/" for s in pattern
    )
    expected = bool(re.match("".join(steps), "".join(f"{part}/" for part in path)))
    assert covers(tuple(pattern), tuple(path)) == expected
    assert not expected or all(reaches_below(tuple(pattern), tuple(path[:n])) for n in range(len(path)))
