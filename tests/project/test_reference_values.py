"""Published figures, and values from a separate brute force. Each row names its source."""

import csv
import json
from fractions import Fraction
from pathlib import Path

import pytest

from shutbox import Dice, Rules, evaluate, flip, match, race, series, solve, winnable
from shutbox.solvers.tug_of_war import tug_of_war

ROWS = list(
    csv.DictReader(Path(__file__).with_name("reference_values.csv").read_text().splitlines())
)
OWN = {
    "own:last_tile": lambda board: len(board) == 1,
    "lowest": lambda up, offer: min([card for card in offer if card in up] or [max(offer)]),
    "faces": lambda board, moves, throw: throw if throw in moves else min(moves, key=len),
    "any_fewest": lambda board, moves: [m for m in moves if len(m) == min(map(len, moves))],
}


def compute(row, exact):
    pairs = (pair.split("=") for pair in row["rules"].split() if "=" in pair)
    fields = {k: int(v) if v.isdigit() else v == "True" or OWN.get(v, v) for k, v in pairs}
    quantity, _, argument = row["quantity"].partition(":")
    if quantity == "flip":
        return flip.solve(**fields, tolerance=1e-10).expected_turns
    if quantity == "flip_exact":
        return flip.solve(**fields, tolerance=1e-11, exact=exact).expected_turns
    if quantity == "flip_deviation":
        return flip.solve(**fields).standard_deviation
    if quantity == "flip_with":
        return flip.evaluate(**fields, strategy=OWN[argument]).expected_turns
    if "weights" in fields:
        fields = {"dice": Dice(2, 6, json.loads(row["rules"].removeprefix("weights=")))}
    rules = Rules.preset(fields.pop("preset", "pub"), **fields)
    if quantity == "solve":
        return solve(rules, argument, exact).value
    if quantity == "winnable":
        return winnable(rules, argument, exact)
    if quantity == "first_seat":
        players, scoring, ending = argument.split(",")
        return match(rules, int(players), scoring, ending == "shut_wins", exact).shares[0]
    if quantity == "winnings":
        players, pays, scoring, ending = argument.split(",")
        terms = int(players), scoring, ending == "shut_wins", exact
        return match(rules, *terms, shut_pays=int(pays)).winnings[0]
    if quantity in ("race", "race_rounds"):
        found = race(rules, argument.split(","))
        return found.shares[0] if quantity == "race" else found.mean_rounds
    if quantity == "tug_of_war":
        return tug_of_war(rules)
    if quantity == "second_chances":
        first = solve(rules, exact=exact)
        return -solve(rules, lambda board: -first.value_of(board), exact).value
    if quantity in ("series", "mean_rounds"):
        ending, *seats = argument.split(",")
        name, goal = ending.split("=")
        seats = [solve(rules, "sum") if seat == "sum" else seat for seat in seats]
        evening = series(rules, seats, **{name: int(goal)})
        return evening.shares[0] if quantity == "series" else evening.mean_rounds
    strategy, _, tile = argument.partition(",")
    result = evaluate(rules, OWN.get(strategy, strategy or "worst"), exact=exact)
    if quantity == "mean_turns":
        return sum(turns * chance for turns, chance in result.turns.items())
    if quantity == "commonest_loss":
        return result.endings.groupby("board")["chance"].sum().drop([()]).max()
    if quantity == "throws_of_a_win":
        won = result.endings[result.endings["board"].map(len) == 0]
        return won["throws"] @ won["chance"] / result.win_probability
    if quantity == "left_open":
        return result.left_open[int(tile)]
    return result.mean_score if quantity == "mean_with" else result.win_probability


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['rules']} {row['quantity']}")
def test_reference_value(row):
    within = 1e-10 if "flip_with" in row["quantity"] else 1e-11  # its bounds are 1e-8 apart
    rounded = 5e-13 if "commonest" in row["quantity"] else 0  # given to twelve decimals
    assert compute(row, exact=False) == pytest.approx(float(row["value"]), rel=within, abs=rounded)


@pytest.mark.parametrize(
    "row",
    [
        pytest.param(r, marks=[pytest.mark.slow] * r["quantity"].startswith(("first", "winnings")))
        for r in ROWS
        if r["exact"]
    ],
    ids=lambda row: f"{row['rules']} {row['quantity']}",
)
def test_reference_fraction(row):
    assert compute(row, exact=True) == Fraction(row["exact"])


@pytest.mark.slow
def test_the_300():
    value = solve(Rules.preset("the_300")).value
    assert value == pytest.approx(9.0970416681e-08, rel=1e-10, abs=0)
