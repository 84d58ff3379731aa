"""The best way to play, by backward induction over every board.

With cost c(b) for ending on board b, the least expected cost is

    V(b) = min over dice counts of  E[ min over legal moves m of V(b - m), or c(b) if none ].

To win most often, a shut box costs -1 and all else 0, which keeps tiny chances precise.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..game.reading import read_board, read_throw
from ..game.rules import Rules
from ..game.scoring import OBJECTIVES, Scoring, check_scoring, scores, scoring_name
from ..game.table import Table
from ..game.tiles import Move
from ..support import limits
from ..support.checks import flag, one_of, whole
from ..support.results import Array, Number, steady
from .backward import Recursion
from .policy import Best, first_least


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """The best play for one objective. It can be passed wherever a strategy is asked for.

    `value`, `value_of`, `advise` and `advise_dice` speak of tiles. The rest serves the other
    solvers, and speaks of boards as bits.
    """

    rules: Rules
    objective: Scoring
    policy: Best
    unit: Number  # a value is a cost times this
    target: int | None = None  # with one, a value is the chance of this score or less

    @property
    def value(self) -> Number:
        """The chance of a win or of the target, or the least mean score; a Fraction when exact."""
        return self.value_at(self.table.start)

    def value_of(self, board: Iterable[int | str]) -> Number:
        """The value of a board before its throw."""
        return self.value_at(read_board(self.table, board))

    def advise(self, board: Iterable[int | str], throw: Iterable[int] | int) -> pd.DataFrame:
        """The legal moves, best first. `board` lists the open tiles, and `throw` the faces."""
        table = self.table
        bits = read_board(table, board)
        ranked = self.moves_at(bits, read_throw(table, bits, throw))
        rows = [(move, table.board(bits ^ table.mask(move)), v) for move, v in ranked.items()]
        return pd.DataFrame(rows, columns=["move", "leaves", "value"])

    def advise_dice(self, board: Iterable[int | str]) -> pd.DataFrame:
        """The numbers of dice that the board may throw, best first, with their values."""
        ranked = self.dice_at(read_board(self.table, board))
        return pd.DataFrame(list(ranked.items()), columns=["dice", "value"])

    @property
    def table(self) -> Table:
        return self.policy.table

    def value_at(self, bits: int) -> Number:
        return self._number(self.policy.values[bits])

    def moves_at(self, bits: int, offer: int) -> dict[Move, Number]:
        """The value after each legal move, best first."""
        after = self.table.options(bits, offer)
        return self._ranked([self.table.move(bits ^ a) for a in after], self.policy.values[after])

    def dice_at(self, bits: int) -> dict[int, Number]:
        """The value of each allowed number of dice, best first."""
        boards = np.array([bits])
        allowed = self.table.allowed(boards)[:, 0]
        counts = np.array(self.rules.dice_counts)[allowed].tolist()
        return self._ranked(counts, self._dice_costs(boards)[allowed, 0])

    def values(self, boards: Array) -> Array:
        """The value of each of `boards`, as floats."""
        return self._floats(self.policy.values[boards])

    def dice_values(self, boards: Array) -> Array:
        """The value of throwing all the dice (first row) and one die; NaN where not allowed."""
        return np.where(self.table.allowed(boards), self._floats(self._dice_costs(boards)), np.nan)

    def end_values(self, boards: Array) -> Array:
        """The value of the game ending on each of `boards`."""
        return self._floats(self.policy.recursion.ending(boards))

    def _dice_costs(self, boards: Array) -> Array:
        return self.policy.recursion.by_dice(self.policy.values, boards)

    def _ranked(self, choices: list[Any], costs: Array) -> dict[Any, Number]:
        left, ranked = list(range(len(choices))), {}
        while left:
            pick = left.pop(int(first_least(costs[left][:, None], self.policy.floor)[0]))
            ranked[choices[pick]] = self._number(costs[pick])
        return ranked

    def _floats(self, costs: Array) -> Array:
        values = np.asarray(costs * self.unit, dtype=float) + 0.0  # which turns -0.0 into 0.0
        is_chance = self.objective in ("win", "share") or self.target is not None
        return np.asarray(np.minimum(values, 1.0 if is_chance else np.inf))

    def _number(self, cost: Any) -> Number:
        exact = isinstance(self.unit, Fraction)
        return int(cost) * self.unit if exact else float(self._floats(cost))

    def __repr__(self) -> str:
        value = steady(self.value)
        if self.target is not None:
            by = scoring_name(self.objective)
            what = f"scores {self.target} or less by {by} in {100 * value:.6g}% of games"
        elif self.objective == "win":
            what = f"wins {100 * value:.6g}% of games"
        elif self.objective == "share":
            what = f"takes {100 * value:.6g}% of the pot"
        elif self.objective == "winnings":
            what = f"gains {value:.6g} stakes"
        else:
            name = f"{self.objective} score" if isinstance(self.objective, str) else "cost"
            what = f"has a mean {name} of {value:.6g}"
        exactly = f", exactly {self.value}" if isinstance(self.value, Fraction) else ""
        return f"<Best play {what}{exactly} ({self.rules})>"


def solve(
    rules: Rules, objective: Scoring = "win", exact: bool = False, *, target: int | None = None
) -> Solution:
    """The best play, as a `Solution`, whose `.value` is what it achieves.

    Parameters
    ----------
    rules
        The box and its dice.
    objective
        "win", one of `SCORINGS`, or a function from the final board to a cost.
    exact
        Whether to give fractions, and not floats.
    target
        A score to reach. The play is then for the best chance of this score or less, and the values
        are that chance. "win" counts by sum here.

    >>> solve(Rules(), exact=True).value
    Fraction(956177159, 9795520512)
    """
    table = Table(rules)
    check_exact(table, exact)
    if target is not None:
        return _reaching(table, "sum" if objective == "win" else objective, target, exact)
    if callable(objective):
        boards = table.every_board()
        costs = scores(table, objective, boards, rounded=not exact)
        return solve_for(table, objective, boards, costs)
    if one_of("objective", objective, OBJECTIVES) == "win":
        best, unit = minimise(table, partial(win_cost, table, -1), exact)
        return Solution(rules, objective, best, -unit)
    check_scoring(table, objective)
    best, unit = minimise(table, partial(scores, table, objective, rounded=not exact), exact)
    return Solution(rules, objective, best, unit)


def _reaching(table: Table, scoring: Scoring, target: int, exact: bool) -> Solution:
    target = whole("target", target, least=0)
    check_scoring(table, scoring, own=True)

    def cost(boards: Array) -> Array:
        found, real = np.zeros(len(boards), dtype=int), table.possible(boards)
        found[real] -= scores(table, scoring, boards[real]) <= target
        return found

    best, unit = minimise(table, cost, exact)
    return Solution(table.rules, scoring, best, -unit, target)


def solve_for(table: Table, name: Scoring, boards: Array, costs: Array, sign: int = 1) -> Solution:
    """The best play when ending on each of `boards` has this cost. Values are costs times `sign`.

    It is exact if the costs are not floats.
    """
    exact, denominator, floor = costs.dtype == object, 1, 0.0
    if exact:
        denominator = math.lcm(*(Fraction(cost).denominator for cost in costs))
        costs = np.array([int(Fraction(cost) * denominator) for cost in costs], dtype=object)
    elif costs.min() < 0 < costs.max():
        floor = float(np.abs(costs).max())
    every = np.zeros(table.size, dtype=costs.dtype)
    every[boards] = costs
    best, unit = minimise(table, partial(np.take, every), exact, floor)
    return Solution(table.rules, name, best, sign * unit / denominator)


def minimise(
    table: Table, cost: Callable[[Array], Array], exact: bool, floor: float = 0.0
) -> tuple[Best, Number]:
    """The policy of least expected cost, and the unit that its values are counted in.

    Exact values are whole numbers: a game has at most one move for each tile and one last throw,
    so every expectation is a multiple of 1 / denominator ** (tiles + 1).
    """
    scale = table.denominator ** (len(table.tiles) + 1) if exact else None
    average = partial(_whole_mean, table) if exact else partial(np.matmul, table.chances)
    recursion = Recursion(table, np.minimum, math.inf, average, partial(_scaled, cost, scale))
    return Best(recursion, floor), Fraction(1, scale) if scale else 1.0


def win_cost(table: Table, price: int, boards: Array) -> Array:
    return price * table.won(boards)


def _whole_mean(table: Table, best: Array) -> Array:
    return np.asarray(table.weights @ best // table.denominator)


def _scaled(cost: Callable[[Array], Array], scale: int | None, boards: Array) -> Array:
    return cost(boards).astype(object) * scale if scale else cost(boards).astype(float)


def check_exact(table: Table, exact: bool) -> None:
    if flag("exact", exact) and len(table.tiles) > limits.EXACT_TILES:
        raise limits.TooLarge(
            f"Exact fractions are limited to {limits.EXACT_TILES} tiles that can be shut, and "
            f"these rules have {len(table.tiles)}. Leave out exact=True: the float is good to "
            "12 digits, and is not sampled either."
        )
