"""Numbers in words, and intervals."""

import pandas as pd
import pytest

from shutbox.analysis.frames import highest, ranked
from shutbox.report.tables import Export
from shutbox.support import words
from shutbox.support.results import Estimate


def test_wilson_interval():
    assert Estimate(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=5e-5)  # Newcombe 1998
    assert Estimate(0, 20).interval == pytest.approx((0, 0.1611), abs=5e-5)
    assert "below" in words.percent(Estimate(0, 20))


def test_percentages_never_round_to_nothing_or_everything():
    chances = [0, 9.1e-8, 1 / 1296, 0.0976137, 0.999999, 1]
    assert [words.percent(c) for c in chances] == [
        "0%",
        "0.0000091%",
        "0.077%",
        "9.76%",
        "99.9999%",
        "100%",
    ]


@pytest.mark.parametrize("value", [1523 / 20000, 0.125, 0.3, 0.9999, 0.01, 1 / 4.25, 0.005, 1.0])
def test_words_ranks_and_ties_survive_a_nudge_of_a_few_ulps(value):
    near = pd.Series([value * (1 + ulps * 2.0**-52) for ulps in range(-4, 5)])
    forms = words.percent, words.number, words.fixed, words.points, words.how_often
    for form in *forms, words.odds, lambda chance: words.percent(chance, 0):
        assert near.map(form).nunique() == 1, form
    assert Export(near.to_frame("x"), "{:.2%}".format).text["x"].nunique() == 1
    assert set(ranked(near.to_frame("value"))["rank"]) == {1} and len(highest(near)) == len(near)
    assert words.fixed(-1e-17, sign="+") == words.fixed(1e-17, sign="+") == "0.00"


def test_a_number_is_rounded_once_and_a_tiny_chance_is_not_in_powers_of_ten():
    assert [words.about(n) for n in (1 / 0.2208, 1 / 0.1339, 47.4, 352)] == ["5", "7", "47", "350"]
    assert words.percent(2.45e-18) == "under 0.000000000001%"
