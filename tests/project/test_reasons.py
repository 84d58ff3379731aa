"""The reasons that the notebooks give for their answers. The values are from independent brute
forces, and are not published figures."""

from collections import Counter
from itertools import product

import matplotlib.style
import pytest
from conftest import quick_and_slow
from reader import Reader, functions_of

from shutbox import Dice, Rules, evaluate, moves, outcomes, plot, solve, winnable
from shutbox.parameters.terms import Terms

PUB, TWO = Rules(), Rules(one_die="never")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with matplotlib.style.context("default"):
        yield


def test_twelve_tiles_are_hard_for_their_top_tiles():
    hurdles = functions_of("winnability").hurdles
    nine, ten, twelve = (list(hurdles(TWO.replace(tiles=n)).values()) for n in (9, 10, 12))
    close = {"abs": 1e-12}
    assert nine == pytest.approx(
        [0.142859592523, 0.128825484109, 0.110812400493, 0.088140901440], **close
    )
    assert ten[1:3] == pytest.approx([0.110756157635, 0.078642077034], **close)
    assert twelve == pytest.approx(
        [0.142857158680, 0.037286419777, 0.011486027288, 0.004453426410], **close
    )
    assert (round(4 * nine[2] / nine[0]), round(twelve[0] / twelve[2])) == (3, 12)


def test_most_games_stop_before_they_can_overshoot():
    assert round(100 * functions_of("winnability").ends_on_an_overshoot(TWO)) == 29


def test_a_losing_total_has_its_own_share():
    cells, box = functions_of("winnability"), TWO.replace(losing_total=7)
    assert cells.lands(box) == pytest.approx(0.043791853940, abs=1e-12)
    shares = cells.fates(box)
    assert shares.idxmax() == "A 7 comes first" and shares.sum() == pytest.approx(1)
    assert cells.fates(TWO.replace(move="each_die")).iloc[0] == pytest.approx(1 - cells.lands(TWO))


def test_the_key_has_no_colour_without_a_square():
    ax = plot.hundred(functions_of("winnability").fates(TWO.replace(tiles=12)))
    squares, *key = ({bar.get_facecolor() for bar in bars} for bars in ax.containers)
    assert set().union(*key) == squares and len(key) == 2
    assert sum("too few for a square" in text.get_text() for text in ax.texts) == 2
    matplotlib.pyplot.close(ax.figure)


@pytest.mark.parametrize(
    "case", quick_and_slow([(4, 0.594626914962), (6, 0.855237884952), (9, 0.263315849833)], 1)
)
def test_the_mended_program_has_a_third_die(case):
    tiles, chance = case
    assert functions_of("winnability").mended(Rules(tiles), True) == pytest.approx(
        chance, abs=1e-12
    )


def test_a_third_die_can_repeat_the_total():
    mended = functions_of("winnability").mended
    assert [round(216 * mended(Rules([2]), third)) for third in (False, True)] == [42, 41]
    assert sum(a + b == 2 == c for a, b, c in product(range(1, 7), repeat=3)) == 42 - 41


@pytest.mark.parametrize(
    ("cards", "dice", "turns"),
    [
        (12, "2d6", [36, 44.997596478576, 45.150400543066, 50.317927858646]),
        (8, "2d4", [16, 19.823243423243, 20.162626640925, 22.043937735019]),
        (9, "2d6", [9, 14.193275085829, 15.601392474261, 20.049255194454]),
    ],
)
def test_the_easier_flip_games(cards, dice, turns):
    found = functions_of("flip_game").steps_up(Terms(cards=cards, flip_dice=Dice.parse(dice)))
    assert found["Turns"].tolist() == pytest.approx(turns, rel=1e-9)
    assert cards != 12 or found["Turns"].diff().iloc[2] < 0.2  # one card a throw costs little


def test_a_guess_that_has_not_settled_stops_its_check():
    reader = Reader("flip_game", cards=3)
    place = reader.cell_with("range(200)")
    reader.cells[place] = reader.cells[place].replace("range(200)", "range(20)")
    with pytest.raises(AssertionError, match="too few sweeps"):
        reader.part("deck, faces =", "coins = ")


def test_the_first_throw_that_is_best_shuts_the_hardest_tile():
    without = {tile: solve(Rules(set(PUB.tiles) - {tile})).value for tile in PUB.tiles}
    assert max(without, key=without.get) == 9 and solve(PUB).advise(PUB.board, 9)["move"][0] == (9,)


def test_hindsight_does_best_on_six_tiles_for_their_choice_of_dice():
    assert winnable(Rules(7)) < winnable(Rules(6)) < winnable(Rules(7, one_die="always"))


def test_good_play_spends_the_high_tiles_and_keeps_the_low():
    random = evaluate(PUB, "random").left_open
    for strategy in "optimal", "fewest", "survival", "highest":
        fewer = evaluate(PUB, strategy).left_open < random
        assert fewer[[7, 8, 9]].all() and not fewer[[1, 2]].any()
    assert random.is_monotonic_increasing
    ways = [sum(t >= tile for t in map(sum, product(range(1, 7), repeat=2))) for tile in PUB.tiles]
    assert ways == sorted(ways, reverse=True)
    left = evaluate(PUB, "optimal").left_open.sort_values()
    assert [*left.index[[0, -2, -1]], *(100 * left.iloc[[0, -1]]).round()] == [9, 8, 1, 22, 28]


def test_the_safest_boards_make_the_most_totals():
    boards = functions_of("dice").extremes(PUB).to_dict("records")
    for safest, riskiest in boards[4:6], boards[6:8]:
        made = [
            sum(
                bool(moves(PUB, row["board"], total))
                for total in range(row["dice"], 6 * row["dice"] + 1)
            )
            for row in (safest, riskiest)
        ]
        assert made[0] > made[1]


def test_the_risks_of_a_shared_box_nearly_cancel():
    value, alive, misses = functions_of("other_games").shared(PUB), {PUB.board: 1.0}, []
    for _ in range(5):
        before, alive = alive, Counter()
        for board, reach in before.items():
            for _, chance, boards in outcomes(PUB, board)[2] if board else ():
                alive[min(boards, key=value, default=None)] += reach * chance
        misses.append(alive.pop(None, 0))
    assert misses == pytest.approx([0, 0.13, 0.29, 0.30, 0.19], abs=0.006)


def test_advice_never_hides_its_rule_for_the_dice():
    words = Reader("strategies", tiles=7, formats="svg").part("figure advice")
    assert "One sentence + dice rule" in words and "with a rule for the dice, wins" in words
    words = Reader("strategies", tiles=7, one_die="never", formats="svg").part("figure advice")
    assert "dice rule" not in words and "for the dice" not in words
