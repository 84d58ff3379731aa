"""Counting hands gives what the search over sets of boards does, and reaches further."""

import random

import brute
import pytest
from conftest import peak_memory, quick_and_slow, rules_of
from reader import functions_of

from shutbox import Rules, TooLarge, winnable
from shutbox.game.table import Table
from shutbox.solvers import hands, hindsight
from shutbox.support import limits


def random_box(seed):
    rng = random.Random(seed)
    sides, count = rng.randint(3, 6), rng.choice([1, 2, 2, 3])
    numbers = range(1, min(count * sides, 9) + 1, rng.choice([1, 1, 2]))
    tiles = sorted(rng.sample(numbers, rng.randint(1, min(len(numbers), 6))))
    weights = (1, *(rng.choice([0, 1, 1, 3]) for _ in range(sides - 1)))
    losing = rng.choice([None, rng.randint(count, count * sides)])
    return brute.Box(tuple(tiles), count, weights, "never", losing_total=losing)


@pytest.mark.parametrize("seed", quick_and_slow(range(150), 40))
def test_hands_agree_with_the_search(seed):
    rules = rules_of(box := random_box(seed))
    assert hands.order_is_free(rules) and winnable(rules, exact=True) == brute.shared(box)
    if not Table(rules).stuck:
        searched = hindsight._searched(Table(rules), 10**6)
        assert hands.by_first_total(rules, exact=True)[0] == searched
        assert hands.by_first_total(rules, exact=False)[0] == pytest.approx(searched)


def test_most_of_the_random_boxes_can_be_won():
    assert sum(winnable(rules_of(random_box(seed))) > 0 for seed in range(40)) > 20


@pytest.mark.parametrize(
    ("tiles", "dice", "lands", "count", "chance"),
    [
        (9, "2d6", 0.142859592523, 371, 0.088140901440),
        (12, "2d6", 0.142857158680, 636, 0.004453426410),
        (15, "3d6", 0.095238091250, 54_085, 0.023505994622),
        (18, "3d6", 0.095238095091, 83_003, 6.679115081e-5),
        pytest.param(24, "4d6", 0.071428571449, 15_976_168, 1.850967268e-7, marks=pytest.mark.slow),
    ],
)
def test_values_from_a_separate_program(tiles, dice, lands, count, chance):
    rules = Rules(tiles, dice, "never")
    joint, winning = hands.by_first_total(rules, exact=False)
    assert (sum(joint.values()), winning) == (pytest.approx(chance, rel=1e-9), count)
    assert functions_of("winnability").lands(rules) == pytest.approx(lands, rel=1e-10)


def test_one_die_at_the_end_lands_twice_as_often():
    assert functions_of("winnability").lands(Rules(), 6) == pytest.approx(0.285714235872, rel=1e-11)


def test_hands_that_outgrow_a_machine_word():
    rules = Rules([2, 3, 5, 8, 13, 21, 34, 55], "1d100")
    assert hands.by_first_total(rules, True)[0] == hindsight._searched(Table(rules), 10**6)


def test_too_many_hands_are_refused_before_the_memory_is_spent(monkeypatch):
    monkeypatch.setattr(limits, "HANDS", 10_000)

    def ask():
        with pytest.raises(TooLarge, match=r"10,000 hands.*sample_winnable"):
            winnable(Rules.preset("the_300"))

    assert peak_memory(ask) < 10**7
    monkeypatch.setattr(limits, "HANDS", 10)  # a small box is then searched
    assert winnable(Rules(one_die="never")) == pytest.approx(0.088140901440)


def test_the_search_stops_at_its_limit_of_work(monkeypatch):
    monkeypatch.setattr(limits, "HINDSIGHT_STEPS", 10_000)
    with pytest.raises(limits.TooLarge, match=r"10,000 steps.*sample_winnable"):
        winnable(Rules())
