"""Functions of the user's own, stakes and races: what is refused."""

import pytest

from shutbox import Dice, Rules, evaluate, match, race, solve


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
