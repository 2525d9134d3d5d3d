from collections import Counter

import pytest

from pathrule.records.model import Record
from pathrule.search.rank import LIKELY, SURE, rank_prompt
from pathrule.search.terms import forms_of
from pathrule.search.topics import listed_topics
from pathrule.search.vocabulary import is_everyday
from tests.support.ranking import index_of


def hits(prompt, *titles):
    return rank_prompt(index_of([Record("id", "memory", title, "") for title in titles]), prompt)


def test_each_topic_has_its_own_first_name():
    assert [name for name, n in Counter(names[0] for names, _ in listed_topics()).items() if n > 1] == []


def test_every_listed_word_can_match():
    words = [word for names, others in listed_topics() for word in names + others]
    assert [word for word in words if is_everyday(word) or forms_of(word)[-1] != word.replace("-", "")] == []


@pytest.mark.parametrize(
    ("prompt", "title", "word"),
    [
        ("hook up Okta", "SSO goes through the gateway", "Okta"),
        ("the proxy needs monitoring", "Grafana is managed by hand", "monitoring"),
        ("switch to yarn", "Only pnpm", "yarn"),
        ("water the lawn every night", "Cron entries have an owner", "every night"),
        ("is this WCAG compliant", "Try it with a screen reader", "WCAG"),
        ("paint it #ff6600", "Colours come from the palette", "ff6600"),
        ("shrink hero.png", "Images are served lazily", "png"),
        ("ALTER TABLE users", "Migrations are reversible", "ALTER TABLE"),
    ],
)
def test_a_shared_topic_brings_the_title_and_says_so(prompt, title, word):
    (hit,) = hits(prompt, title)
    assert (hit.number, hit.confidence) == (0, LIKELY)
    assert hit.why() == f'is on the topic of "{word}", but shares no word'


@pytest.mark.parametrize("prompt", ["one night", "every one", "facade", "123456", "ff66001"])
def test_half_a_pair_and_lookalikes_of_a_colour_bring_nothing(prompt):
    assert (
        hits(f"paint the fence {prompt}", "Cron entries have an owner", "Colours come from the palette") == []
    )


@pytest.mark.parametrize("prompt", ["ship it", "all green, thanks", "same time tomorrow"])
def test_a_figure_of_speech_has_no_topic(prompt):
    assert hits(prompt, "Deploys", "Colours", "Concurrency") == []


def test_topics_never_add_up_to_a_body():
    (hit,) = hits("okta onelogin totp yubikey gateway", "SSO and MFA go through the gateway")
    assert hit.confidence == LIKELY
    assert hit.why().startswith('matches "gateway" and is on the topic of ')


def test_the_word_beats_the_topics_name_which_beats_another_instance():
    found = hits("okta quirks", "OneLogin quirks", "SSO quirks", "Okta quirks")
    assert [hit.number for hit in found] == [2, 1, 0]
    assert found[0].confidence == SURE


def test_pasted_output_has_no_topics():
    log = "2026-03-01 12:00:00 [okta] totp=1 yubikey=2 onelogin=3 webauthn=4\n" * 10
    assert hits(log, "SSO and MFA") == []
