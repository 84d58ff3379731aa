"""Scores of final boards. Lower is better, and under the named scorings a shut box scores 0."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import numpy as np

from ..support import limits
from ..support.checks import one_of, quote, raised
from ..support.progress import progress
from ..support.results import Array
from .boards import CHUNK
from .move_rules import name_of
from .rules import Rules
from .table import Table
from .tiles import Back, Board

SCORINGS = ("sum", "count", "digits")
OBJECTIVES = ("win", *SCORINGS)

Scoring = str | Callable[[Board], Any]


def scoring_name(scoring: Scoring) -> str:
    return name_of(scoring) if callable(scoring) else scoring


def check_scoring(table: Table, scoring: Scoring, own: bool = False) -> None:
    """`own` allows a function from a final board to its score."""
    if not (own and callable(scoring)):
        one_of("scoring", scoring, SCORINGS)
    if scoring == "digits" and _longest(table) > limits.SCORE_DIGITS:
        raise limits.TooLarge(
            f"A digits score would run to {_longest(table)} digits, and the limit is "
            f"{limits.SCORE_DIGITS}. Use fewer tiles, or score by sum or count."
        )


def smaller_scoring(scoring: str) -> str:
    """For the end of a message: a scoring with fewer different scores, if there is one."""
    smaller = {"digits": "sum or count", "sum": "count"}.get(scoring)
    return f" Scoring by {smaller} may also do." if smaller else ""


@contextmanager
def advising_a_scoring(scoring: str) -> Iterator[None]:
    """To a question that is too large, add the `smaller_scoring`."""
    try:
        yield
    except limits.TooLarge as error:
        raise limits.TooLarge(f"{error}{smaller_scoring(scoring)}") from None


def full_score(rules: Rules, scoring: Scoring) -> Any:
    """The score of a box on which nothing is shut."""
    table = Table(rules)
    return scores(table, scoring, np.array([table.start])).tolist()[0]


def scores(table: Table, scoring: Scoring, boards: Array, rounded: bool = False) -> Array:
    """The score of each board: exact numbers of any length or, if `rounded`, floats."""
    if callable(scoring):
        return _own_scores(table, scoring, boards, rounded)
    kind: type = float if rounded else int
    if scoring == "digits":
        if not rounded and _longest(table) > 18:
            kind = object
        number: Array = np.zeros(len(boards), dtype=kind)
        for tile in table.rules.board:
            longer = number * 10 ** len(str(int(tile))) + int(tile)
            number = np.where(table.is_open(tile, boards), longer, number)
        return number

    def points(tile: int) -> int:
        if scoring == "count":
            return 1
        return int(tile) * (2 if table.rules.back_row and not isinstance(tile, Back) else 1)

    total = table.add_up([points(tile) for tile in table.tiles], boards)
    return np.asarray(total + sum(map(points, table.stuck)), dtype=kind)


def _own_scores(table: Table, score: Callable[[Board], Any], boards: Array, rounded: bool) -> Array:
    found = np.zeros(len(boards), dtype=float if rounded else object)
    for first in progress("Scoring boards", range(0, len(boards), CHUNK)):
        for place, board in enumerate(table.boards(boards[first : first + CHUNK]), first):
            try:
                value = score(board)
            except Exception as error:
                fault = f"On the board {board}, {name_of(score)} {raised(error)}"
                raise limits.Refused(fault) from error
            value = value.item() if isinstance(value, np.generic) else value
            if not isinstance(value, int | float | Fraction) or not -1e300 < value < 1e300:
                raise limits.Refused(
                    f"A score or cost must be a finite number, but for the board {board} "
                    f"{name_of(score)} gave {quote(value)}."
                )
            found[place] = value + 0  # True is 1
    return found


def _longest(table: Table) -> int:
    return sum(len(str(int(tile))) for tile in table.rules.board)
