import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathrule.search.terms import LONGEST_TERM, split_words, terms_of
from pathrule.search.vocabulary import is_everyday
from tests.support.records import seeded


def terms(text):
    return {term for word in split_words(text) for term in terms_of(word)}


@pytest.mark.parametrize(
    "family",
    [
        "retry retries retried retrying",
        "cache caches cached caching",
        "migrate migration migrations migrating",
        "validate validation validator validated",
        "serialize serialization serializer serialise serialisation",
        "compile compiler compilation compiled",
        "commit commits committed committing",
        "log logs logged logging",
        "index indexes indices indexed",
        "deploy deploys deployment deployed",
        "depend dependency dependencies",
        "encrypt encrypted encryption",
        "name names named naming",
        "use uses used using",
        "fail failed failure failures",
        "notify notification notifications",
        "configure configured configuration",
        "generate generated generator generation",
        "create created creation",
        "status statuses",
        "container containers",
        "class classes",
        "add adds added adding",
        "throw throws thrown",
        "URL URLs url",
        "API APIs",
        "C++ c++ cpp",
        "café CAFE cafe\u0301 ｃａｆｅ",
        "Straße STRASSE",
        "İstanbul istanbul",
        "миграция миграции миграций Миграцию миграциями",
        "счёт счета счетов",
        "ﾃｽﾄ テスト",
    ],
)
def test_forms_of_one_word_meet(family):
    first, *others = map(terms, family.split())
    assert first
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    "pair",
    [
        "plan plane",
        "product production",
        "local locale",
        "contains containers",
        "strip stripe",
        "C++ C#",
        "state status",
        "set settings",
        "new news",
        "import important",
        "author authorize",
        "パス バス",
    ],
)
def test_different_words_stay_apart(pair):
    one, other = map(terms, pair.split())
    assert one.isdisjoint(other)


@pytest.mark.parametrize(
    ("text", "found_by"),
    [
        ("parseHTTPHeader", "parse http header parse_http_header"),
        ("MAX_RETRY_COUNT", "max retries count maxRetryCount"),
        ("pre-commit", "precommit commit"),
        ("GitHub", "github"),
        ("src/billing/tax.py:12", "billing tax"),
        ("«façade»—naïve…", "facade naive"),
        ("金额必须用整数保存", "金额 整数"),
        ("使用Redis缓存", "redis 缓存"),
        ("データベースの移行", "データベース 移行"),
        ("결제는 정수로", "결제 정수"),
        ("डेटाबेस, कैश", "डेटाबेस कैश"),
    ],
)
def test_a_text_is_found_by_its_pieces(text, found_by):
    assert terms(found_by) <= terms(text)


def test_function_words_and_punctuation_give_no_terms():
    assert not terms("The, of it: isn't -- _ that so?")


@pytest.mark.parametrize(
    ("word", "everyday"),
    [
        ("fixes", True),
        ("changing", True),
        ("12", True),
        ("404", False),
        ("settings", False),
        ("seed", False),
        ("nightly", False),
        ("import", False),
    ],
)
def test_everyday_words(word, everyday):
    assert is_everyday(word) is everyday


@seeded
@given(st.text(st.characters()))
def test_any_text_gives_terms_that_can_be_stored(text):
    for term in terms(text + "\ud800\0"):
        assert term.encode().decode().split() == [term]
        assert len(term) <= LONGEST_TERM
        assert not term.startswith(":")
