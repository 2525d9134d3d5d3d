from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathrule.records.model import Record
from pathrule.search.hits import MOST_SHOWN
from pathrule.search.matches import rank_query
from pathrule.search.passages import PASSAGES_AT_EACH_END, passages_of
from pathrule.search.rank import LIKELY, MOST_HITS, SURE, WEAK, rank_prompt
from tests.support.ranking import index_of
from tests.support.records import seeded


def memory(title, body="", **fields):
    return Record("id", "memory", title, body, **fields)


THREE = [
    memory("Money is integer cents", "Never use floats for an invoice total. It is fine to go on."),
    memory("Webhook retry policy", "Retry with exponential backoff. Good to know: the job works now."),
    memory("Timestamps are UTC", "Convert to the shop's time zone only for display. Thanks!"),
]
CENTS, RETRY, UTC = range(3)
CHATTER = "The garden needs water before the guests arrive with their dogs. " * 8
LOG = "".join(
    f"2026-03-01 12:00:{n % 60:02} INFO [worker-{n}] handled request id={n}\n" for n in range(18_000)
)


def filler(count):
    return [memory(f"Module m{n} owner", f"The team t{n % 50} keeps this shop policy.") for n in range(count)]


def shown(db, prompt, **options):
    return {
        hit.number: hit.confidence for hit in rank_prompt(db, prompt, **options) if hit.confidence != WEAK
    }


@pytest.fixture(scope="module", params=[0, 3000], ids=["3 records", "3,003 records"])
def db(request):
    return index_of(THREE + filler(request.param))


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("add retries to the webhook sender", {RETRY: SURE}),
        ("how do retries work?", {RETRY: SURE}),
        ("the invoice total is a float", {CENTS: SURE}),
        ("which timezone for the timestamp?", {UTC: SURE}),
        ("draw a webhook icon for the sidebar menu", {RETRY: LIKELY}),
        ("where do we keep the price of a sidebar widget", {CENTS: LIKELY}),
        ("reverse a linked list", {}),
    ],
)
def test_confidence_holds_at_any_size(db, prompt, expected):
    assert shown(db, prompt) == expected


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "ok go ahead",
        "thanks, it works now",
        "good job!",
        "👍",
        "\n<task-notification>webhook retry policy",
    ],
)
def test_small_talk_gets_nothing(db, prompt):
    assert rank_prompt(db, prompt) == []


@pytest.mark.parametrize(
    ("record", "small_talk", "task"),
    [
        (
            "Las facturas funcionan bien, gracias. Sigue con eso",
            "bien, gracias, sigue",
            "revisa las facturas",
        ),
        ("Die Rechnungen sind gut, danke. Mach weiter", "gut, danke, mach weiter", "prüfe die Rechnungen"),
        ("Спасибо, всё работает: миграции не правят", "спасибо, всё работает", "добавь миграцию"),
        ("好的，继续。金额必须用整数", "好的，继续", "金额用整数吗"),
        ("お願いします。金額は整数で保存します", "はい、お願いします", "金額を保存したい"),
        ("계속해 주세요. 금액은 정수로 저장합니다", "네, 계속해 주세요", "금액을 저장해 주세요"),
    ],
)
def test_other_languages(record, small_talk, task):
    db = index_of([memory(record), *THREE])
    assert shown(db, small_talk) == {}
    assert list(shown(db, task)) == [0]


@pytest.mark.parametrize(
    "layout",
    ["{ask}\n{log}", "{log}\n{ask}", "{ask}:\n```\n{log}```\nthanks", "{ask}. {line}", "{line}. {ask}"],
)
def test_words_around_a_pasted_log_count(db, layout):
    prompt = layout.format(ask="why does the webhook retry so often", log=LOG, line=LOG.replace("\n", " "))
    assert len(prompt) > 1_000_000
    assert shown(db, prompt) == {RETRY: SURE}


@pytest.mark.parametrize("layout", ["{ask}: {line}", "{line} {ask}", "{ask} {json}", "{ask}\n{short}"])
def test_words_on_the_same_line_as_a_paste_count(db, layout):
    prompt = layout.format(
        ask="why does the webhook retry so often",
        line=LOG.replace("\n", " "),
        json='{"a":[1,2],"b":{"c":3}}' * 5000,
        short=LOG[:250],
    )
    assert shown(db, prompt) == {RETRY: SURE}


def test_a_sentence_that_names_paths_is_not_a_paste(db):
    ask = "- In src/v2/out_bound/send_1.py:120 make the webhook retry with backoff, like tests/v2/test_1.py"
    assert shown(db, f"{CHATTER}\n\n{ask}\n\n{CHATTER}") == {RETRY: SURE}


def test_pasted_text_alone_brings_at_most_a_title(db):
    (hit,) = rank_prompt(db, f"look\n{LOG}2026-03-01 12:00:00 ERROR [webhook] retry=3 backoff=2s")
    assert (hit.number, hit.confidence) == (RETRY, LIKELY)
    assert hit.why().endswith("but only in pasted text")


def test_words_far_apart_in_a_long_prompt_bring_no_body(db):
    assert shown(db, f"A webhook. {CHATTER} An exponential curve. {CHATTER} Retry it.") == {RETRY: LIKELY}


def test_each_topic_of_a_long_prompt_is_served(db):
    prompt = f"Give the webhook retries a backoff.\n\n{CHATTER}\n\nAlso store money as integer cents."
    assert shown(db, prompt) == {RETRY: SURE, CENTS: SURE}


def test_a_prompt_of_many_paragraphs_is_bounded_and_keeps_its_ends():
    typed, _ = passages_of("first\n\n" + "shop\n\n" * 900 + "last")
    assert (len(typed), typed[0], typed[-1]) == (2 * PASSAGES_AT_EACH_END, ["first"], ["last"])


def test_a_crowd_of_equal_matches_gets_a_few_titles():
    db = index_of([memory(f"Kafka consumer offsets {n}") for n in range(30)] + filler(500))
    hits = rank_prompt(db, "kafka consumer offsets")
    assert [hit.confidence for hit in hits] == [LIKELY] * MOST_SHOWN + [WEAK] * (MOST_HITS - MOST_SHOWN)


def test_nearness_and_weights_reorder_but_never_match():
    db = index_of([memory("Cache keys"), memory("Cache keys"), memory("Fonts")])
    for number in (0, 1):
        assert rank_prompt(db, "cache keys", nearby={number, 2})[0].number == number
        assert rank_prompt(db, "cache keys", weights={number: 0.5})[-1].number == number
        scores = rank_query(db, "cache", {number: 0.5}).scores
        assert scores[number] < scores[1 - number]
    assert 2 not in shown(db, "cache keys", nearby={2}, weights={2: 9.0})


def test_a_word_in_a_long_page_is_still_found():
    page = memory("Handbook", "Lorem ipsum dolor. " * 20_000 + "Sharding uses zookeeper.")
    assert 0 in shown(index_of([page, *THREE]), "sharding with zookeeper")


@pytest.mark.parametrize("status", ["draft", "deprecated"])
def test_only_search_finds_what_is_not_stable(status):
    db = index_of([replace(record, status=status) for record in THREE])
    assert rank_prompt(db, "webhook retry policy") == []
    assert list(rank_query(db, "webhook retry policy").scores) == [RETRY]


@pytest.mark.parametrize(
    "field", [{"description": "zebra"}, {"tags": ("zebra",)}, {"paths": ("src/zebra/**",)}, {"body": "zebra"}]
)
def test_every_field_counts_and_the_title_most(field):
    scores = rank_query(index_of([memory("Zebras"), memory("Other", **field)]), "zebra").scores
    assert scores[0] > scores[1] > 0


def test_the_word_itself_beats_its_synonym():
    scores = rank_query(index_of([memory("Pull requests"), memory("PR size")]), "PR").scores
    assert scores[1] > scores[0] > 0


def test_why_names_the_users_words_and_what_was_lacking():
    db = index_of(THREE)
    assert rank_prompt(db, "Retrying webhooks")[0].why() == 'matches "Retrying", "webhooks"'
    assert rank_prompt(db, "webhook sidebar")[0].why() == 'matches "webhook", but not "sidebar"'


@pytest.mark.parametrize(
    ("query", "found"), [("expon", [RETRY]), ("thanks", [UTC]), ("ex", []), (":type", [])]
)
def test_search_completes_words_and_keeps_everyday_ones(query, found):
    assert list(rank_query(index_of(THREE), query).scores) == found


@pytest.mark.slow
@seeded
@given(st.text(st.characters()), st.integers(1, 40))
def test_any_text_is_safe(text, repeats):
    db = index_of([memory(text, text), *THREE])
    assert len(rank_prompt(db, text * repeats)) <= MOST_HITS
    assert rank_query(db, text * repeats).scores.keys() <= {0, 1, 2, 3}
