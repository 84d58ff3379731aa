"""Functions of the user's own, stakes and races: what is refused."""

import random
from dataclasses import dataclass

import pytest
from reader import functions_of

from shutbox import Dice, Rules, evaluate, flip, match, race, series, solve
from shutbox.analysis import best_play
from shutbox.parameters.terms import Terms


def last_tile(board):
    return len(board) == 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: solve(Rules(3, one_die=lambda b: 1 / 0)), r"board \(1, 2, 3\).*ZeroDivision"),
        (lambda: solve(Rules(3, one_die=lambda b: "yes")), r"board \(1, 2, 3\).*True or False"),
        (lambda: solve(Rules(21, "4d6", one_die=last_tile)), "limited to boxes with 1,048,576"),
        (lambda: evaluate(Rules(), lambda b, m, throw: throw), r"throw \(\d, \d\).*illegal"),
        (lambda: evaluate(Rules(), lambda b, m: []), "On the board .*illegal"),
        (lambda: evaluate(Rules(), lambda b, m: [m[0], (99,)]), "On the board .*illegal"),
        (lambda: evaluate(Rules(), lambda b, m, dice: m[0]), "third named throw"),
        (lambda: match(Rules(), shut_pays=0.5), "at least 1"),
        (lambda: match(Rules(), shut_pays=float("inf")), "limited to 1,000"),
        (lambda: race(Rules(one_die="never"), ["highest"]), "stuck for ever on the board"),
        (lambda: race(Rules(), ["quickest"] * 9), "limited to 8"),
        (lambda: race(Rules(), "quickest"), "Give a list"),
        (lambda: race(Rules(), ["quick"]), "Did you mean 'quickest'"),
        (lambda: evaluate(Rules(), "quickest"), "Unknown strategy"),
        (lambda: race(Rules([6], Dice(1, 6, [9999] * 5 + [1])), ["most"]), "10,000 rounds"),
    ],
)
def test_errors(call, words):
    with pytest.raises(ValueError, match=words) as caught:
        call()
    assert len(str(caught.value)) < 300


@dataclass
class Nth:
    """A dataclass compares by value, and so has no hash."""

    place: int

    def __call__(self, board, moves=(True,)):
        return moves[self.place]


def test_a_function_needs_no_hash():
    rules, seats = Rules(5, one_die=Nth(0)), [Nth(0), Nth(-1), Nth(0)]
    plain = ["highest", lambda board, moves: moves[-1], "highest"]
    assert race(rules, seats).shares == pytest.approx(race(rules, plain).shares)
    shares = series(rules, plain, rounds=2).shares
    assert series(rules, seats, rounds=2).shares == pytest.approx(shares)
    night = functions_of("evenings").evening(Terms(rules, seats=tuple(seats), rounds=2))
    assert night.shares == pytest.approx(shares) and shares[0] > shares[1]


def test_the_best_play_for_a_cost_follows_what_the_cost_reads():
    prices = {"tile": 1}

    def cost(board):
        return prices["tile"] * len(board)

    before = best_play(Rules(5), cost).value
    prices["tile"] = 3
    assert best_play(Rules(5), cost).value == pytest.approx(3 * before) and before > 0


@pytest.mark.parametrize("seed", range(20))
def test_a_strategy_that_seldom_draws_lots_is_refused_on_a_small_box_too(seed):
    luck = random.Random(seed)
    for rules in Rules(4), Rules(3, "1d6"):
        with pytest.raises(ValueError, match="always give the same answer"):
            evaluate(rules, lambda board, moves: moves[-(luck.random() < 0.1)])
    with pytest.raises(ValueError, match="always give the same answer"):
        flip.evaluate(2, "2d2", lambda up, offer: offer[-(luck.random() < 0.1)])
