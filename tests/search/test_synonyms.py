import pytest

from pathrule.search.synonyms import joined_phrases, synonyms


def test_no_term_is_in_two_groups():
    alike = synonyms()
    assert [(term, other) for term in alike for other in alike[term] if term not in alike[other]] == []


@pytest.mark.parametrize(
    ("text", "terms"),
    [("Pull requests stay small", ["pullrequest"]), ("Log in.", ["login"]), ("the catalog in log info", [])],
)
def test_phrases_are_joined_only_as_whole_words(text, terms):
    assert joined_phrases(text) == terms
