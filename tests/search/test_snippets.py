import pytest

from pathrule.search.matches import LENGTH, snippet
from pathrule.search.terms import terms_of

FILLER = "Lorem ipsum dolor sit amet. " * 30


def cut(text, query):
    return snippet(text, {term for word in query.split() for term in terms_of(word)})


def test_a_short_text_is_kept_on_one_line():
    assert cut("One.\n\n  Two.\n", "zebra") == "One. Two."


@pytest.mark.parametrize(
    ("passage", "query"),
    [
        ("Webhooks are retried.", "retry webhook"),
        ("Call createError here.", "error"),
        ("The database is shared.", "db"),
        ("Le café est prêt.", "cafe"),
        ("所有" * 200 + "金额必须用整数", "整数"),
    ],
)
def test_the_passage_with_most_of_the_words_is_shown(passage, query):
    found = cut(f"A webhook. {FILLER}{passage} {FILLER}", query)
    assert passage[-20:] in found
    assert found[0] == found[-1] == "…"
    assert len(found) <= LENGTH + 2


def test_without_a_match_the_opening_is_shown_in_whole_words():
    found = cut(FILLER, "zebra")
    assert FILLER.startswith(found.removesuffix("…") + " ")
