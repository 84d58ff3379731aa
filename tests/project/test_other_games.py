"""The recursions of the ninth notebook, against known values and brute force, and its verdicts."""

from fractions import Fraction
from functools import cache

import brute
import pytest
from conftest import rules_of, tiles_of
from reader import Reader, functions_of

from shutbox import Rules, outcomes

RESULTS = "in_turn_first_seat", "doubles_insure", "shared_box_first_seat", "any_dice"
# From independent brute forces, and not published figures
KNOWN = [
    ({}, (0.254670109878, 0.206669858488, 0.504491773590, 0.097613716170)),
    pytest.param(
        {"one_die": "never", "players": 2},
        (0.500996349838, 0.160662886449, 0.504733945271, 0.097613716170),
        marks=pytest.mark.slow,
    ),
    pytest.param(
        {"tiles": 10, "one_die": "never"},
        (0.250916353577, 0.117615904819, 0.508689960652, 0.053824960627),
        marks=pytest.mark.slow,
    ),
    pytest.param(
        {"tiles": 12, "dice": "3d6", "seats": ["highest"] * 2},
        (0.501420612679, 0.118426550241, 0.505538518797, 0.108138634402),
        marks=pytest.mark.slow,
    ),
]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def games():
    return functions_of("other_games")


@pytest.mark.parametrize(("parameters", "values"), KNOWN, ids=range(4))
def test_known_values(parameters, values):
    reader = Reader("other_games", **parameters)
    reader.run()
    assert [reader.results[name] for name in RESULTS] == pytest.approx(values, abs=1e-12)


def test_the_things_to_try(games):
    box = Rules(one_die="never")
    assert f"{games.insured(box, games.never)(box.board, 2):.3%}" == "21.913%"
    # Only a 2 or a 4 can be played on two 2s, and only a 2 on the one that is left.
    assert games.my_game((2, 2)) == pytest.approx(3 / 36 + 1 / 36**2)


@pytest.mark.parametrize("seed", range(40))
def test_the_games_on_random_rules(games, seed):
    box = brute.random_box(seed)
    rules = rules_of(box)

    def after(board, count):
        for throw, chance in brute.throws(box.weights, count, box.others):
            yield throw, chance, [board - move for move in brute.moves(box, board, throw)]

    @cache
    def shared(board):
        return max(
            sum(p * max([1 - shared(b) if b else 1 for b in left] or [0]) for _, p, left in throws)
            for throws in (after(board, count) for count in box.dice_counts(board))
        )

    @cache
    def any_dice(board):
        return max(
            sum(p * max([any_dice(b) if b else 1 for b in left] or [0]) for _, p, left in throws)
            for throws in (after(board, count + 1) for count in range(box.count))
        )

    @cache
    def insured(board, markers):
        """By iteration, where the notebook skips a throw."""
        if not board or markers < 0:
            return float(markers >= 0)
        known, again = [], []
        for count in box.dice_counts(board):
            known.append(0), again.append(0)
            for throw, chance, left in after(board, count):
                held = markers + (count > 1 and min(throw) == max(throw))
                if left or held == markers:
                    nexts = [insured(b, held) for b in left] or [insured(board, held - 1)]
                    known[-1] += float(chance) * max(nexts)
                else:
                    again[-1] += float(chance)
        value = 0
        for _ in range(2000):
            value = max(k + a * value for k, a in zip(known, again, strict=True))
        return value

    start = rules.board
    assert games.shared(rules)(start) == pytest.approx(float(shared(box.start)))
    assert games.with_any_dice(rules) == pytest.approx(float(any_dice(box.start)))
    assert games.insured(rules)(start, 0) == pytest.approx(insured(box.start, 0))
    assert sum(games.in_turn(rules, ["highest", "random", "highest"])) == pytest.approx(1)
    for count, throws in outcomes(rules, start).items():
        truth = {tuple(sorted(throw)): left for throw, _, left in after(box.start, count)}
        assert {faces: boards for faces, _, boards in throws} == {
            faces: tuple(map(tiles_of, left)) for faces, left in truth.items()
        }


def test_one_throw_a_turn_by_hand(games):
    """A lone tile and one die: the first seat wins at once, or both miss and split."""
    first = Fraction(1, 6) + Fraction(5, 6) ** 2 / 2
    assert games.in_turn(Rules(1, "1d6"), ["highest"] * 2) == pytest.approx([first, 1 - first])


def test_a_box_that_is_too_large_is_left_out():
    reader = Reader("other_games", tiles=18, dice="3d6")
    prose = reader.run()
    assert "too large for plain Python" in prose and prose.count("its section says why") == 4
    assert reader.results == {}


def test_the_words_state_the_numbers(games):
    assert games.gain(0.1 + 0.2, 0.3).startswith("The change gains nothing")
    assert games.gain(0.31, 0.3).endswith("is one more win in 100 games.")
    worth = {(1,): {1: 0.2, 2: 0}, (9,): {1: 0, 2: 0.1}, (4, 5): {1: 0.11, 2: 0.1}}
    assert " ".join(games.how_many_dice(worth | {(13,): {1: 0, 2: 0}}).split()) == (
        "Add up the open tiles, and throw 1 die if they make 1; 2 dice if they make 9. That is the "
        "best choice on 67% of the boards where the choice matters."
    )
