"""What the tests of a log's dice show."""

from typing import Any

import numpy as np
import pandas as pd

from ..game.dice import Dice
from ..game.rules import Rules
from ..game.table import Table
from ..logs.reading import dice_columns, place_of
from ..solvers.best import solve
from ..support import limits
from ..support.results import Z95, Array, Estimate, steady
from ..support.words import counted, markdown, percent
from .pearson import ENOUGH, Fairness, fairness

POOLED, TOTALS = "Dice pooled", "The totals"
TOO_FEW, EACH_FACE = "too few throws to tell", 10  # throws, before a die is said to look fair


def dice_of(rules: Rules, log: pd.DataFrame) -> dict[str, Fairness]:
    """The test of each die of a log that was thrown at all; or of all, if they are `in_order`."""
    tests, sides = {}, rules.dice.sides
    for column in dice_columns(log):
        faces = log[column].dropna()
        if len(wrong := faces[faces > sides]):
            raise ValueError(
                f"{place_of(log, wrong.index.tolist()[0])}: a die with {sides} sides cannot show "
                f"{wrong.iloc[0]}. {_cure(log)}"
            )
        if len(faces) and sides > 1:
            tests[column.replace("die_", "Die ")] = fairness(faces, sides)
    if len(tests) > 1 and in_order(log):
        return {POOLED: fairness(counts=np.sum([test.weights for test in tests.values()], axis=0))}
    return tests


def _cure(log: pd.DataFrame) -> str:
    """What would read numbers that are too high for a die."""
    dice, head = dice_columns(log), next(iter(log.attrs.get("columns", {"": "HEADER"}).values()))
    top = max(log[die].max() for die in dice if log[die].notna().any())
    sides = next(sides for sides in (4, 6, 8, 10, 12, 20, limits.SIDES) if sides >= top)
    words = f"Correct it, or name the dice, as in -p dice {len(dice)}d{sides}."
    if dice[1:]:
        return words
    return f'{words} For totals, add -p columns "total: {head}"; for 34 as 3+4, "throw: {head}".'


def totals_of(rules: Rules, log: pd.DataFrame, reviewed: pd.DataFrame) -> dict[str, Fairness]:
    """The test of a log's totals: of those that had to use all the dice, if its moves say which."""
    totals, dice = log["total"], Dice(rules.dice.count, rules.dice.sides)
    if len(reviewed) and rules.dice_counts[1:]:
        table = Table(rules)
        masks = {board: table.mask(board) for board in set(reviewed["board"])}
        totals = totals[~table.allowed(np.array([masks[b] for b in reviewed["board"]]))[1]]
    if len(wrong := totals[~totals.between(dice.count, dice.count * dice.sides)]):
        raise ValueError(
            f"{place_of(log, wrong.index.tolist()[0])}: {dice} cannot throw a total of "
            f"{wrong.iloc[0]}. Correct it or, if one die was thrown, add the moves or leave it out."
        )
    return {TOTALS: fairness(totals, dice=dice)} if len(totals) and dice.sides > 1 else {}


def in_order(log: pd.DataFrame) -> str:
    """Returns "higher" or "lower" if the `log` writes that face first, as people do with like dice.

    A column is then no die. It takes seven throws that show an order, and one slip in ten is
    forgiven.
    """
    steps = np.diff(log[dice_columns(log)].astype(float).dropna().to_numpy(), axis=1)
    rises, falls = (steps > 0).any(axis=1), (steps < 0).any(axis=1)
    if (shown := (rises | falls).sum()) < 7 or 10 * min(rises.sum(), falls.sum()) >= shown:
        return ""
    return "higher" if falls.sum() > rises.sum() else "lower"


def findings(log: pd.DataFrame, tests: dict[str, Fairness]) -> str:
    """In Markdown: the finding of each of the `tests` of a `log`, and why any are pooled."""
    words = " ".join(
        f"{markdown(die_name(log, die))}: **{finding(test)}**." for die, test in tests.items()
    )
    found = set(map(finding, tests.values()))
    if found == {"no sign of bias"}:
        words = "The dice show **no sign of bias**."
    if found == {TOO_FEW}:
        words = f"There are **{TOO_FEW}** whether the dice are fair."
    if TOO_FEW in found:
        words += f" {_needed(next(iter(tests.values())))}"
    if TOTALS in tests and (unsure := len(log) - sum(tests[TOTALS].weights)):
        return (
            f"{words} The log has only totals, so we cannot tell when you threw one die, and that "
            f"test skips the {counted(unsure, 'throw')} where you could have."
        )
    if POOLED not in tests:
        return words
    return f"The {in_order(log)} face is written first, so the dice are tested as one. {words}"


def die_name(log: pd.DataFrame, die: str) -> str:
    """What the log's header calls "Die 1"."""
    head = log.attrs.get("columns", {}).get(die.replace("Die ", "die_"), die)
    return die if head.startswith("column ") else head[:1].upper() + head[1:30]


def oddest(log: pd.DataFrame, tests: dict[str, Fairness]) -> str:
    """For a title: the face that is furthest off, of the die that the tests doubt most."""
    die = min(tests, key=lambda die: steady(tests[die].p_value))
    if steady(tests[die].p_value) >= 0.05:
        if TOO_FEW in map(finding, tests.values()):
            return "There are too few throws to tell if the dice are fair"
        if die == TOTALS:
            return "The totals look like those of fair dice"
        return "The dice look fair"
    shares, fair = tests[die].counts / tests[die].counts.sum(), tests[die].expected
    face: Any = ((shares - fair) ** 2 / fair).round(12).idxmax()
    return (
        f"{die_name(log, die)}: the {face} comes up {percent(shares[face], 1)} of the time, where "
        f"fair is {percent(fair[face], 1)}"
    )


def p_values(log: pd.DataFrame, tests: dict[str, Fairness]) -> dict[str, float]:
    """For the record: p_die_1 and so on, from the `tests` of a `log`. Pooled dice share theirs."""
    each = {
        die: tests.get(die.replace("die_", "Die "), tests.get(POOLED)) for die in dice_columns(log)
    }
    each["totals"] = tests.get(TOTALS)
    return {f"p_{die}": test.p_value for die, test in each.items() if test}


def finding(test: Fairness) -> str:
    p = steady(test.p_value)
    if p < 0.05:
        return "not fair" if p < 0.001 else "suspect"
    return TOO_FEW if sum(test.weights) < EACH_FACE * len(test.weights) else "no sign of bias"


def _needed(test: Fairness) -> str:
    throws, each = ("throws", "total") if test.dice else ("throws of a die", "face")
    needed = EACH_FACE * len(test.weights)
    return f"That takes about {needed:,} {throws}, which is {EACH_FACE} for each {each}."


def verdict(test: Fairness) -> str:
    """In Markdown: what a `test` of a die shows and what it could have missed."""
    if finding(test) == TOO_FEW:
        return f"**{TOO_FEW}**, with only {sum(test.weights):,}. {_needed(test)}"
    ends = test.counts.map(lambda count: Estimate(count, sum(test.weights)).interval)
    p = steady(test.p_value)
    chance = "less than 0.0001%" if p < 1e-6 else percent(p, 1)
    if test.dice:
        total: Any = test.expected.round(12).idxmax()
        low, high = ends[total]
        return (
            f"**{finding(test)}** in {counted(sum(test.weights), 'throw')}. The totals of fair "
            f"dice stray at least this far {chance} of the time ({test.method} test). These "
            f"throws cannot rule out dice that make {total} as seldom as {percent(low, 1)} or as "
            f"often as {percent(high, 1)}, where fair is {percent(test.expected.max(), 1)}."
        )
    return (
        f"**{finding(test)}** in {counted(sum(test.weights), 'throw')}. A fair die strays at "
        f"least this far {chance} of the time ({test.method} test). These throws cannot rule out a "
        f"face that comes up as seldom as {percent(min(ends)[0], 1)} or as often as "
        f"{percent(max(ends)[1], 1)}, where fair is {percent(1 / len(ends), 1)}."
    )


def win_chance(rules: Rules, tests: dict[str, Fairness]) -> tuple[float, float, float]:
    """The best win chance with the dice as counted, and its 95% interval by the delta method."""
    Table(rules).check_size("Trying these dice")
    if TOTALS in tests or not tests:
        raise limits.DoesNotApply("This log does not say how each die is loaded.")
    counts = [np.array(test.weights) for test in tests.values()]
    if len(counts) not in (1, rules.dice.count):
        raise limits.DoesNotApply(f"The log has {len(counts)} dice, and these rules {rules.dice}.")
    if any(die.sum() < ENOUGH * len(die) for die in counts):
        raise limits.DoesNotApply("There are too few throws to say what these dice would do.")

    def wins(dice: list[Array]) -> float:
        each = [die.tolist() for die in dice] * (rules.dice.count // len(dice))
        return float(solve(rules.replace(dice=Dice(len(each), rules.dice.sides, each))).value)

    value, variance = wins(counts), 0.0
    for place, die in enumerate(counts):
        for one_more in np.eye(len(die), dtype=int):
            change = wins([*counts[:place], die + one_more, *counts[place + 1 :]]) - value
            variance += change**2 * max(die @ one_more, 1)
    half = Z95 * variance**0.5
    return value, max(value - half, 0.0), min(value + half, 1.0)
