"""One's own table: its players, its aim and its stakes, from the engine to the notebooks."""

import re
from functools import cache

import matplotlib.pyplot as plt
import pytest
from reader import Reader

from shutbox import Dice, Rules, evaluate, match, moves, plot, race, series, solve
from shutbox.analysis import strategies
from shutbox.analysis.improvements import as_boards
from shutbox.play import play
from shutbox.run import lookup

slow = pytest.mark.slow


def last_tile(board):
    return len(board) == 1


def faces(board, moves, throw):
    return throw if throw in moves else min(moves, key=len)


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


def test_the_look_up_page_and_the_coach_follow_the_aim():
    rules, said = Rules(one_die=last_tile), []
    box = lookup.data(rules, "sum")["box"]
    assert box["boards"][box["start"]][0] == f"{solve(rules, 'sum').value:.2f}"
    answers = iter(["4 5", "2 3 4", "quit"])
    play(rules, real_dice=True, read=lambda _: next(answers), write=said.append, objective="sum")
    assert "mean sum" in "".join(said) and "%" not in "".join(said)
    assert "by the rule last_tile" in "".join(said)


def test_the_familys_evening(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader = Reader("evenings", tiles=10, rounds=3, seats=["sum", "highest", faces])
    prose = reader.run(0, 1, 2, 3)
    players = [solve(Rules(10), "sum"), "highest", faces]
    for share in series(Rules(10), players, rounds=3).shares:
        assert f"{share:.2%}" in prose
    assert f"{evaluate(Rules(10), faces).mean_score:.2f}" in prose
    assert "over 3 rounds" in prose and "after 3 rounds" in prose and "out at" not in prose
    assert "out at 30" in Reader("evenings", out_at=30).run(0, 1, 2)


@slow
def test_a_run_with_an_aim_stakes_and_seats(cli, tmp_path):
    given = {"tiles": 7, "objective": "Sum", "shut_pays": 2, "seats": "advice,win,random"}
    words = [word for name, value in given.items() for word in ("-p", name, value)]
    code, out, _ = cli("run", 3, 6, 7, *words, "-p", "formats", "png", "--out", "A")
    assert code == 0 and f"{solve(Rules(7), 'sum').value:.2f}" in out and "Seat 3" in out
    assert f"{match(Rules(7), 4, shut_pays=2).winnings[0]:+.4f}" in out
    assert "for the lowest mean sum" in (tmp_path / "A" / "what-to-shut.html").read_text("utf-8")
    assert cli("run", "-f", "A/run.json", "--out", "B")[1].replace("B", "A") == out.replace(
        "B", "A"
    )


def test_a_sheet_without_room_for_every_opening():
    rules = Rules(6, "2d10", move="any_operation")
    sheet = strategies.cheat_sheet(rules, objective="sum")
    ax = plot.cheat_sheet(sheet.words, sheet.openings, as_boards(sheet.exceptions), rules)
    plt.close(ax.figure)
    assert any(f"({len(sheet.openings)} of 55)" in text.get_text() for text in ax.texts)
    first = [row.throw for row in sheet.exceptions.itertuples() if row.board == rules.board]
    assert first and not set(first) & set(sheet.openings["label"])
    assert by_the_words(rules, "sum", sheet, whole=True) == pytest.approx(sheet.value)
