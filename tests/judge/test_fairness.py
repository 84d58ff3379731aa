"""The test of the dice."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest

from shutbox import Rules, fairness, solve
from shutbox.judge import bias, pearson

PUB = Rules()


def test_wolfs_dice():
    white, red = [3246, 3449, 2897, 2841, 3635, 3932], [3407, 3631, 3176, 2916, 3448, 3422]
    tests = {"white": fairness(counts=white), "red": fairness(np.repeat(range(1, 7), red))}
    assert [round(test.statistic, 2) for test in tests.values()] == [270.96, 94.19]
    assert tests["red"].counts.tolist() == red and "not fair" in bias.verdict(tests["red"])
    chance, low, high = bias.win_chance(PUB, tests)
    assert chance == pytest.approx(0.100135878207) and solve(PUB).value < low < chance < high
    assert fairness(counts=[9, 2]).p_value == pytest.approx(2 * (1 + 11 + 55) / 2**11)
    assert fairness(counts=[220, 200, 180]).p_value == pytest.approx(math.exp(-4 / 2))


@pytest.mark.parametrize("faces", [[1], [1, 1, 1], [1, 2, 2, 4, 4], [3, 3, 3, 3, 1, 2]])
def test_a_handful_of_throws_is_counted_and_not_approximated(faces, monkeypatch):
    def spread(throws):
        return sum(count**2 for count in Counter(throws).values())

    every = list(product(range(1, 5), repeat=len(faces)))
    expected = sum(spread(throws) >= spread(faces) for throws in every) / len(every)
    assert fairness(faces, 4).p_value == pytest.approx(expected)
    monkeypatch.setattr(pearson, "EXACT_STEPS", 0)
    sampled = fairness(faces, 4)
    assert sampled.method == "sampled" and sampled.p_value == pytest.approx(expected, abs=0.006)


def test_dice_that_are_written_in_order_are_pooled():
    rng, alarms = np.random.default_rng(1), 0
    for _ in range(40):
        throws = rng.integers(1, 7, (30, 2))
        log = pd.DataFrame(np.sort(throws)[:, ::-1], columns=["die_1", "die_2"])
        [test] = (tests := bias.dice_of(PUB, log)).values()
        assert sum(test.weights) == 60 and "higher face is written first" in bias.findings(
            log, tests
        )
        assert len(bias.dice_of(PUB, pd.DataFrame(throws, columns=log.columns))) == 2
        alarms += test.p_value < 0.05
    assert alarms < 8
    with pytest.raises(ValueError, match="cannot show 7"):
        fairness(np.array([1, 7]))


def test_totals_are_held_against_those_of_the_dice():
    ways = np.array([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])
    counts = 10 * ways + [8, 0, 0, 0, 0, -8, 0, 0, 0, 0, 0]
    test = fairness(np.repeat(range(2, 13), counts), dice="2d6")
    assert test == fairness(counts=counts, dice="2d6") and test.counts[2] == 18
    assert test.statistic == pytest.approx(64 / 10 + 64 / 60) and test.method == "chi-square"
    half = test.statistic / 2  # ten degrees of freedom have a closed form
    assert test.p_value == pytest.approx(
        sum(half**k / math.factorial(k) for k in range(5)) / math.exp(half)
    )
    for wrong, words in ({"faces": [1]}, "2d6 cannot show 1"), ({"counts": [1, 2]}, "11 counts"):
        with pytest.raises(ValueError, match=words):
            fairness(**wrong, dice="2d6")


def test_a_few_totals_are_sampled_from_a_seed():
    def stray(totals):
        return sum(totals.count(t) ** 2 * 4 / ways for t, ways in {2: 1, 3: 2, 4: 1}.items())

    every = [[a + b for a, b in throws] for throws in product(product((1, 2), repeat=2), repeat=4)]
    expected = sum(stray(totals) >= stray([2, 2, 2, 3]) for totals in every) / len(every)
    first, again, other = (fairness([2, 2, 2, 3], dice="2d2", seed=seed) for seed in (1, 1, 2))
    assert first == again != other and first.p_value == pytest.approx(expected, abs=0.006)
