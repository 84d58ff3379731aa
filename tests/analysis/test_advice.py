"""The advice is good, and it and the cheat sheet do what their words say."""

import pickle
import re
from functools import cache

import literal
import matplotlib.pyplot as plt
import pytest
from reader import layout_faults

from shutbox import PRESETS, Dice, Rules, evaluate, moves, plot, solve
from shutbox.analysis import advice as finding
from shutbox.analysis import boards, boxes, handout
from shutbox.analysis.improvements import as_boards
from shutbox.analysis.strategies import best_advice, cheat_sheet
from shutbox.game.rules import MOVE
from shutbox.game.table import Table
from shutbox.solvers.advice import search

slow = pytest.mark.slow
THAI = Rules.preset("thai")


def value_of(rules, strategy, objective):
    found = evaluate(rules, strategy, objective.replace("win", "sum"))
    return 100 * found.win_probability if objective == "win" else -found.mean_score


@pytest.mark.parametrize(
    ("rules", "objective", "simple", "released", "searched"),
    [  # The last figure is that of a separate beam search over fewer steps.
        (Rules(), "win", 9.563, 9.673, 9.651),
        (THAI, "win", 7.205, 7.205, 7.986),
        (Rules(move="each_die"), "win", 0.507, 0.507, 0.635),
        (Rules.preset("unlucky_seven"), "win", 2.704, 2.770, 3.228),
        (THAI, "sum", -14.401, -14.401, -14.033),
        (Rules(max_tiles=2), "win", 7.164, 7.211, 7.181),
        pytest.param(Rules(move="any_operation"), "win", 27.774, 35.957, 45.625, marks=slow),
        pytest.param(Rules(move="sum_or_difference"), "win", 11.559, 12.605, 13.898, marks=slow),
        pytest.param(Rules(move="sum_or_product"), "win", 23.528, 23.764, 26.719, marks=slow),
        pytest.param(Rules(12), "win", 0.4585, 0.4585, 0.4693, marks=slow),
    ],
    ids=str,
)
def test_the_advice_closes_most_of_the_gap(rules, objective, simple, released, searched):
    found = value_of(rules, best_advice(rules, objective), objective)
    gap = value_of(rules, solve(rules, objective), objective) - simple
    assert found >= max(released, searched - gap / 10, simple + gap / 2)


def by_the_words(rules, objective, steps, learned):
    """The value of doing as is printed, by plain recursion."""
    on_dice = [step for step in steps if step.startswith("When you may choose")]
    on_moves = steps[: len(steps) - len(on_dice)]

    @cache
    def value(board):
        if not board:
            return float(objective == "win")
        one = on_dice and max(board) <= rules.dice.sides and literal.takes_one_die(*on_dice, board)
        dice, total = rules.dice.only(1) if one else rules.dice, 0
        for throw, weight in dice.throws().items():
            if legal := moves(rules, board, throw):
                [move] = literal.narrowed(on_moves, board, legal)
                move = learned.get((board, sum(throw) if rules.move == "sum" else throw), move)
                total += weight * value(tuple(t for t in board if t not in move))
            else:
                total += weight * {"win": 0, "sum": sum(board), "count": len(board)}[objective]
        return total / dice.denominator

    return value(rules.board)


@pytest.mark.parametrize(
    ("rules", "objective"),
    [
        (Rules(7), "win"),
        (Rules(5, move="sum_or_difference"), "win"),
        (Rules(6, "2d10", move="any_operation"), "sum"),
        (Rules(7, one_die="never"), "count"),
        (Rules(3, "2d4", back_row=True), "win"),
        pytest.param(Rules(), "win", marks=slow),
        pytest.param(THAI, "win", marks=slow),
        pytest.param(Rules(10), "sum", marks=slow),
        pytest.param(Rules(move="any_operation"), "win", marks=slow),
        pytest.param(Rules(8, Dice(3, 4, [1, 1, 1, 3]), max_tiles=2), "count", marks=slow),
    ],
    ids=str,
)
def test_the_sheets_numbers_are_what_its_words_and_its_dice_achieve(rules, objective):
    sheet, advice = cheat_sheet(rules, objective=objective), best_advice(rules, objective)
    drawn = [(r.board, r.faces, r.move) for r in sheet.openings.itertuples() if r.move]
    drawn += [(r.board, r.faces, r.better) for r in sheet.exceptions.itertuples()]
    learned = {(b, sum(faces) if rules.move == "sum" else faces): m for b, faces, m in drawn}
    alone, whole = (by_the_words(rules, objective, advice.steps, known) for known in ({}, learned))
    assert abs(value_of(rules, advice, objective)) == pytest.approx(
        alone * (100 if objective == "win" else 1)
    )
    assert whole == pytest.approx(sheet.value) and len(advice.steps) <= 6
    assert (whole - alone) * (1 if objective == "win" else -1) > -1e-12
    shown = [f"{x:.2%}" if objective == "win" else f"{x:.2f}" for x in (alone, whole)]
    assert re.findall(r"\d+\.\d\d%?", sheet.words) == shown

    game = handout.how_to_play(rules, objective)
    with plt.style.context(plot.look()):
        ax = plot.cheat_sheet(advice, sheet.openings, as_boards(sheet.exceptions), rules, game=game)
        assert not layout_faults(ax.figure) and ax.figure.get_figheight() < 10.3
    plt.close(ax.figure)
    texts = [text.get_text() for text in ax.texts]
    assert game.count(". ") == 2 and "dice" not in texts
    assert ("5−1" in texts) == (rules.move == "sum_or_difference") or rules.move == "any_operation"
    assert any(f"({len(sheet.openings)} of 55)" in t for t in texts) == (rules.dice.sides == 10)


@pytest.mark.parametrize("name", sorted(PRESETS.keys() - {"the_300", "double_shutter"}))
@slow
def test_choose_follows_the_steps_under_each_preset(name):
    rules = Rules.preset(name)
    advice, throw = pickle.loads(pickle.dumps(best_advice(rules))), max(rules.dice.throws())
    steps = advice.steps[: len(advice.move_steps)]
    for board in boards.every_board(rules)["board"][:200]:
        chosen = literal.narrowed(steps, board, moves(rules, board, throw)) or [()]
        assert [advice.choose(board, throw)] == chosen


def test_other_notebooks_say_what_the_advice_says():
    assert best_advice(THAI).steps[0].endswith(": 9, 8, 7, 1, 2, 3, 4, 5, 6.")
    assert boards.dice_advice(Rules(7)) == best_advice(Rules(7)).steps[-1]
    assert boards.dice_advice(THAI) == "" and len(best_advice(Rules([7])).move_steps) == 1


def test_the_steps_lead_from_random_play_to_the_advice():
    rules = Rules(6, move="sum_or_product")
    values = finding.step_by_step(rules, 100, 1)["value"].tolist()
    ends = [evaluate(rules, s).win_probability for s in ("random", best_advice(rules), "optimal")]
    assert [values[0], *values[-2:]] == pytest.approx(ends)


def test_the_last_bits_change_no_advice(monkeypatch):
    found, start = [], Table.__init__
    for ulps in -2, 2:

        def nudged(self, *args, ulps=ulps):
            start(self, *args)
            self.chances = self.chances * (1 + ulps * 2.0**-53)

        monkeypatch.setattr(Table, "__init__", nudged)
        found.append(
            [search.Search(solve(Rules(6, move=m))).run() for m in ("sum", "any_operation")]
        )
    assert found[0] == found[1]


def test_a_box_that_is_too_large_to_search_says_so(monkeypatch):
    monkeypatch.setattr(search, "fits", lambda table: False)
    advice = best_advice(Rules(5, "3d3"))
    assert "too large to search" in advice.search and advice.steps[-1].startswith("When you may")


@pytest.mark.parametrize("player", ["optimal", "highest", lambda board, moves: moves[-1]])
def test_a_box_is_designed_for_its_player(player, monkeypatch):
    monkeypatch.setattr(boxes, "DICE", ("2d6",))
    monkeypatch.setattr(boxes, "DESIGNED", range(5, 8))
    rules = Rules(max_tiles=8)  # which no other test has asked the map for
    found = boxes.designs(rules, 1 / 3, player, other_moves=True)
    every = [rules.replace(tiles=n, move=move) for n in range(5, 8) for move in MOVE]
    misses = sorted(abs(evaluate(box, player).win_probability - 1 / 3) for box in every)
    assert (found["value"] - 1 / 3).abs().tolist()[:3] == pytest.approx(misses[:3])
    assert set(boxes.designs(rules, 1 / 3, player, other_moves=False)["move"]) == {"sum"}
