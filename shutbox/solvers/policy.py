"""Policies: strategies in the form that the evaluators use, on arrays of boards."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from ..game.table import ALL_DICE, NO_MOVE, ONE_DIE, Table
from ..support.results import TIE, Array
from .backward import Recursion


def first_least(costs: Array, floor: float = 0.0) -> Array:
    """For each column, the first row whose cost ties with the least.

    `floor` is the size of the terms that were added up, where they may have cancelled.
    """
    least = costs.min(axis=0)
    if costs.dtype == float:
        least = least + TIE * np.maximum(np.abs(least), floor)
    return np.asarray((costs <= least).argmax(axis=0))


class Policy(ABC):
    """How a player throws and moves."""

    random = False  # whether `options` may give more than one row; a user's may turn out to

    def __init__(self, table: Table):
        self.table = table

    def dice(self, boards: Array) -> Array:
        """ALL_DICE or ONE_DIE for each board: one die if forced, or if it is `wanted`."""
        allowed = self.table.allowed(boards)
        if len(allowed) == 1:
            return np.full(len(boards), ALL_DICE)
        one = allowed[ONE_DIE] & (self.wanted(boards) | ~allowed[ALL_DICE])
        return np.where(one, ONE_DIE, ALL_DICE)

    def wanted(self, boards: Array) -> Array:
        """Where it would take one die: unless told otherwise, where one throw of it could win."""
        table = self.table
        return table.add_up(table.tiles, boards) + sum(table.stuck) <= table.rules.dice.sides

    @abstractmethod
    def options(self, boards: Array, offer: int) -> Array:
        """The next boards, all equally likely, in a column for each board padded with NO_MOVE."""

    def steps(self, boards: Array, odds: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
        """For each offer: the places of the boards on which it can come up, its chance on each,
        the `options` there, and their number."""
        rows = self.dice(boards)
        for offer, chance in enumerate(odds.T):
            if len(live := np.flatnonzero((chance > 0)[rows])):
                options = self.options(boards[live], offer)
                yield live, chance[rows[live]], options, (options != NO_MOVE).sum(axis=0)


class Ranked(Policy):
    """Takes the move of least cost. The offers are in order, so ties go to the highest tiles."""

    floor = 0.0

    @abstractmethod
    def costs(self, after: Array) -> Array:
        """The cost of leaving each of these boards; infinite for NO_MOVE."""

    def options(self, boards: Array, offer: int) -> Array:
        after = self.table.after(boards, offer)
        return after[first_least(self.costs(after), self.floor), np.arange(len(boards))][None]


class Best(Ranked):
    """The policy with the least expected cost, and that cost for every board."""

    def __init__(self, recursion: Recursion, floor: float = 0.0):
        super().__init__(recursion.table)
        self.recursion = recursion
        self.floor = floor
        self.values = recursion.values()

    def costs(self, after: Array) -> Array:
        return np.asarray(self.values[after])

    def dice(self, boards: Array) -> Array:
        rows = super().dice(boards)
        free = self.table.allowed(boards).sum(axis=0) == 2
        if free.any():
            rows[free] = first_least(self.recursion.by_dice(self.values, boards[free]), self.floor)
        return rows
