"""Head starts, a box for each seat, and playing to a number of points."""

from itertools import product

import brute
import numpy as np
import pytest
from conftest import quick_and_slow

from shutbox import Rules, evaluate, series, solve
from shutbox.solvers.head_starts import fair_head_starts
from shutbox.solvers.series import Evening

PUB = Rules()
CAREFUL = solve(PUB, "sum")
ENDINGS = [("rounds", 3), ("out_at", 5), ("stop_at", 6), ("first_to", 7)]


@pytest.mark.parametrize(
    ("rules", "terms", "share", "rounds"),
    [  # computed for this project by a separate brute force
        (PUB, {"rounds": 5}, 0.959009505416, 5),
        (PUB, {"rounds": 5, "head_starts": [0, 47]}, 0.506103290826, 5),
        (PUB, {"rounds": 5, "head_starts": [0, 48]}, 0.491117444957, 5),
        ([PUB, Rules(8)], {"rounds": 5}, 0.738911423475, 5),
        ([PUB, Rules(7)], {"rounds": 5}, 0.368670402265, 5),
        (PUB, {"out_at": 45, "head_starts": [0, 20]}, 0.750261209634, 3.509765996372),
        (PUB, {"first_to": 200}, 0.980575956796, 6.387487104538),
    ],
)
def test_careful_against_random(rules, terms, share, rounds):
    found = series(rules, [CAREFUL, "random"], **terms)
    assert (found.shares[0], found.mean_rounds) == pytest.approx((share, rounds), rel=1e-10)


def test_like_players_with_a_head_start():
    found = series(PUB, ["highest"] * 2, first_to=100, head_starts=[0, 10])
    assert (found.shares[0], found.mean_rounds) == pytest.approx((0.302185541558, 3.07221851092))


@pytest.mark.parametrize("seed", quick_and_slow(range(12), 2))
@pytest.mark.parametrize(("ending", "goal"), ENDINGS)
def test_three_seats_against_the_brute_force(seed, ending, goal):
    rng, scoring = np.random.default_rng(seed), ["count", "sum"][seed % 2]
    boxes = [Rules(int(n), "1d6") for n in rng.integers(2, 5 - seed % 2, 3)]
    names = rng.choice(["highest", "random", "most"], 3).tolist()
    starts = rng.integers(0, 9 if seed > 8 else 3, 3).tolist()
    seats = [evaluate(*seat, scoring).scores.to_dict() for seat in zip(boxes, names, strict=True)]
    full = [(sum if scoring == "sum" else len)(box.tiles) for box in boxes]
    shares, lengths, shuts = brute.evening(seats, **{ending: goal}, starts=starts, full=full)
    found = series(boxes, names, **{ending: goal}, scoring=scoring, head_starts=starts)
    assert (*found.shares, found.anyone_shuts) == pytest.approx((*shares, shuts), abs=1e-10)
    assert found.mean_rounds == pytest.approx(sum(n * p for n, p in lengths.items()))


@pytest.mark.parametrize(("ending", "goal"), ENDINGS)
@pytest.mark.parametrize(
    "seats", [["highest", "most"], ["random", "fewest"], ["most", "highest", "random"]]
)
def test_no_other_head_starts_are_fairer(seats, ending, goal):
    evening = Evening.of([Rules(5, "2d3")] * len(seats), seats, "sum", ending, 2 * goal)
    starts, shares = fair_head_starts(evening)
    near = product(*(range(max(n - 4, 0), n + 5) if n else [0] for n in starts))
    least = min(np.ptp(evening.shares(other)) for other in near)
    assert min(starts) == 0 and np.ptp(shares) <= least + (1e-9 if len(seats) == 2 else 0.02)


def test_the_child_gets_47_points():
    evening = Evening.of([PUB] * 2, [CAREFUL, "random"], "sum", "rounds", 5)
    assert fair_head_starts(evening)[0] == (0, 47)


@pytest.mark.parametrize(
    ("rules", "terms", "message"),
    [
        (PUB, {"rounds": 2, "head_starts": [1]}, "one for each of the 2 seats"),
        (PUB, {"rounds": 2, "head_starts": 5}, "one for each of the 2 seats"),
        (PUB, {"rounds": 2, "head_starts": [0, -1]}, "at least 0"),
        ([PUB] * 3, {"rounds": 2}, "rules must list one"),
        (PUB, {"first_to": 9, "stop_at": 9}, "exactly one ending"),
        (PUB, {"first_to": 9, "scoring": "digits"}, "score by sum or count"),
        (Rules([13]), {"first_to": 9}, "nothing is ever shut"),
    ],
)
def test_refusals(rules, terms, message):
    with pytest.raises(ValueError, match=message):
        series(rules, ["highest", "random"], **terms)
