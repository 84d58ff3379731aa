"""Playing for a score or less. The fixed values are from an independent brute force."""

from fractions import Fraction

import brute
import pytest
from conftest import quick_and_slow, rules_of

from shutbox import Rules, evaluate, solve


@pytest.mark.parametrize(
    ("rules", "scoring", "target", "chance"),
    [
        (Rules(), "sum", 3, 0.198619465052),
        (Rules(), "win", 7, 0.362318413774),
        (Rules(), "count", 1, 0.346332209589),
        (Rules(), len, 1, 0.346332209589),
        (Rules(), "digits", 45, 0.537115308682),
        (Rules(one_die="never"), "sum", 3, 0.173542715869),
        (Rules(12), "sum", 20, 0.130258477635),
        (Rules(), "digits", 10**30, 1),
    ],
)
def test_known_chances(rules, scoring, target, chance):
    best = solve(rules, scoring, target=target)
    assert best.value == pytest.approx(chance, abs=1e-12) and best.value <= 1
    scores = evaluate(rules, best, best.objective).scores
    assert scores[scores.index <= min(target, 10**9)].sum() == pytest.approx(chance, abs=1e-11)


@pytest.mark.parametrize("seed", quick_and_slow(range(60), 12))
def test_against_the_brute_force(seed):
    box, scoring = brute.random_box(seed), ("sum", "count", "digits")[seed % 3]
    target = seed % 4 if scoring == "count" else seed % 15
    truth = -brute.best_play(box, lambda board: -(brute.score(box, board, scoring) <= target))[0]
    assert solve(rules_of(box), scoring, exact=True, target=target).value == truth


def test_a_target_changes_the_move_and_0_is_the_usual_game():
    position = [1, 2, 3, 4, 6], 7
    best = solve(Rules(), "sum", exact=True, target=7)
    values = dict(best.advise(*position)[["move", "value"]].to_numpy())
    assert next(iter(values.items())) == ((1, 6), Fraction(5, 6))
    assert solve(Rules(), "sum").advise(*position)["move"][0] == (3, 4)
    assert best.value_of([1, 6]) == 1 and "7 or less by sum in 36.2318%" in repr(best)
    assert solve(Rules(), exact=True, target=0).value == solve(Rules(), exact=True).value
    careful = evaluate(Rules(), solve(Rules(), "sum")).scores.cumsum()[[3, 7]]
    assert careful.tolist() == pytest.approx([0.190376531723, 0.350984203983], abs=1e-12)


@pytest.mark.parametrize("target", [-1, 2.5, "7", True])
def test_a_target_is_a_whole_number(target):
    with pytest.raises(ValueError, match="target must be a whole number, at least 0"):
        solve(Rules(), target=target)
