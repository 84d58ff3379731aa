"""The advice and the cheat sheet do what their words say."""

import re
from functools import cache

import matplotlib.pyplot as plt
import pytest

from shutbox import Rules, evaluate, moves, plot
from shutbox.analysis import strategies
from shutbox.analysis.improvements import as_boards

slow = pytest.mark.slow


def by_the_words(rules, objective, sheet, whole):
    """The value of doing as the sheet prints, by plain recursion."""
    words, ways = sheet.words, {}
    limit = re.search(r"total (\d+) or less", words)
    limit = int(limit[1]) if limit else 999 if "always take one die" in words else 0
    sums = set(rules.dice.totals().index)
    if whole:
        ways |= {(rules.board, r.label): r.move for r in sheet.openings.itertuples() if r.move}
        for row in sheet.exceptions.itertuples():
            ways |= {(row.board, k): row.better for k in (row.throw or "dice").split(" or ")}

    def made(tiles):
        return {0} if not tiles else {s + n for s in made(tiles[1:]) for n in (0, tiles[0])}

    def dice_on(board, learned):
        one = rules.one_die != "never" and max(board) <= rules.dice.sides and sum(board) <= limit
        return rules.dice.only(learned.get((board, "dice"), 1 if one else 2))

    @cache
    def playable(board):
        throws = dice_on(board, {}).throws() if board else {}
        some = sum(weight for throw, weight in throws.items() if moves(rules, board, throw))
        return some / sum(throws.values()) if board else 1

    def merit(board, move):
        if "most often playable" in words:
            return playable(tuple(t for t in board if t not in move)), move[::-1]
        if "highest tile you can" in words:
            return move[::-1]
        if "among those the highest" in words:
            return len(move) * (1 if "as many" in words else -1), move[::-1]
        assert "most even split" in words
        left = len(made([t for t in board if t not in move]) & sums) * ("different" in words)
        return -len(move), max(board) in move, left, min(move), move[::-1]

    known = {(): float(objective == "win")}

    def value(board):
        if board not in known:
            dice, total = dice_on(board, ways), 0
            for throw, weight in dice.throws().items():
                if legal := moves(rules, board, throw):
                    move = ways.get((board, "+".join(map(str, throw))))
                    move = move or ways.get((board, str(sum(throw))) if by_total else None)
                    move = move or max(legal, key=lambda move: merit(board, move))
                    total += weight * value(tuple(t for t in board if t not in move))
                else:
                    total += weight * {"win": 0, "sum": sum(board), "count": len(board)}[objective]
            known[board] = total / dice.denominator
        return known[board]

    by_total = rules.move == "sum"
    return value(rules.board)


@pytest.mark.parametrize(
    ("rules", "objective"),
    [
        (Rules(7), "win"),
        (Rules(6, move="any_operation"), "win"),
        (Rules(7, one_die="never"), "count"),
        pytest.param(Rules(), "win", marks=slow),
        pytest.param(Rules(10), "sum", marks=slow),
        pytest.param(Rules(move="any_operation"), "win", marks=slow),
        pytest.param(Rules(8, move="sum_or_difference"), "win", marks=slow),
    ],
    ids=str,
)
def test_the_sheets_numbers_are_what_its_words_achieve(rules, objective):
    sheet = strategies.cheat_sheet(rules, objective=objective)
    alone, whole = (by_the_words(rules, objective, sheet, whole) for whole in (False, True))
    as_strategy = evaluate(
        rules, strategies.best_advice(rules, objective), objective.replace("win", "sum")
    )
    assert alone == pytest.approx(
        as_strategy.win_probability if objective == "win" else as_strategy.mean_score
    )
    assert whole == pytest.approx(sheet.value)
    shown = [f"{x:.2%}" if objective == "win" else f"{x:.2f}" for x in (alone, whole)]
    assert re.findall(r"\d+\.\d\d%?", sheet.words) == shown
    assert (sheet.exceptions["usual"] != sheet.exceptions["better"]).all()
    if rules == Rules(move="any_operation"):
        assert alone > 0.3595


def test_a_sheet_without_room_for_every_opening():
    rules = Rules(6, "2d10", move="any_operation")
    sheet = strategies.cheat_sheet(rules, objective="sum")
    ax = plot.cheat_sheet(sheet.words, sheet.openings, as_boards(sheet.exceptions), rules)
    plt.close(ax.figure)
    assert any(f"({len(sheet.openings)} of 55)" in text.get_text() for text in ax.texts)
    first = [row.throw for row in sheet.exceptions.itertuples() if row.board == rules.board]
    assert first and not set(first) & set(sheet.openings["label"])
    assert by_the_words(rules, "sum", sheet, whole=True) == pytest.approx(sheet.value)
