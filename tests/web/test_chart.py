from datetime import date

import pytest

from pathrule.web.pages.activity import bar_chart

DAYS = [date(2026, 3, day) for day in range(1, 5)]


def test_bars_stand_at_their_day_and_to_scale():
    chart = bar_chart({DAYS[0]: 2000, DAYS[1]: 0, DAYS[2]: 1, DAYS[3]: 3000}, DAYS[0], DAYS[3])
    assert chart.ticks == ["4k", "2k", "0"]
    assert [(bar.x + bar.width / 2, bar.height) for bar in chart.bars] == [(12.5, 50), (62.5, 1), (87.5, 75)]


@pytest.mark.parametrize(
    ("highest", "top", "middle"),
    [
        (0, "2", "1"),
        (3, "4", "2"),
        (10, "10", "5"),
        (11, "20", "10"),
        (900, "1k", "500"),
        (10**6, "1M", "500k"),
    ],
)
def test_the_scale_ends_on_a_round_number(highest, top, middle):
    assert bar_chart({DAYS[0]: highest}, DAYS[0], DAYS[3]).ticks == [top, middle, "0"]


def test_a_day_outside_the_period_has_no_bar():
    assert not bar_chart({DAYS[3]: 5}, DAYS[0], DAYS[2]).bars
