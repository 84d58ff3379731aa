"""The named strategies, and the way from any strategy to its policy."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..game.table import NO_MOVE, Table
from ..support import limits
from ..support.checks import nearest, one_of, quote, whole
from ..support.results import Array
from .advice import Advice, Following
from .best import Solution, minimise, win_cost
from .own_strategy import OwnPolicy, OwnStrategy
from .policy import Policy, Ranked

STRATEGIES = ("optimal", "worst", "highest", "fewest", "most", "survival", "random")


Strategy = str | Solution | Advice | OwnStrategy


def as_policy(table: Table, strategy: Strategy, exact: bool = False) -> Policy:
    """A strategy as a policy. One that looks at the faces gets a table with more offers."""
    if isinstance(strategy, Solution | Advice) and strategy.rules != table.rules:
        raise ValueError(
            f"This strategy is for other rules ({strategy.rules}). Solve these rules first."
        )
    if isinstance(strategy, Solution):
        return strategy.policy
    if isinstance(strategy, Advice):
        return Following(strategy)
    if callable(strategy):
        return OwnPolicy(table, strategy)
    name = one_of("strategy", strategy, STRATEGIES)
    if name in ("optimal", "worst"):
        sign = -1 if name == "optimal" else 1
        return minimise(table, partial(win_cost, table, sign), exact)[0]
    if name == "survival":
        return _Survival(table)
    if name == "random":
        return _Random(table)
    return _ByCount(table, {"highest": 0, "fewest": -1, "most": 1}[name])


class _ByCount(Ranked):
    """Pays `price` for each tile left open. At a price of 0 all moves tie, and the highest wins."""

    def __init__(self, table: Table, price: float):
        super().__init__(table)
        self.price = float(price)

    def costs(self, after: Array) -> Array:
        return np.where(after == NO_MOVE, math.inf, self.price * np.bitwise_count(after))


class _Survival(Ranked):
    """Leaves the board on which the next throw, with the usual dice, is most often playable."""

    def __init__(self, table: Table):
        super().__init__(table)
        self.known = np.full(table.size + 1, math.nan)
        self.known[NO_MOVE] = math.inf

    def costs(self, after: Array) -> Array:
        new = np.unique(after[np.isnan(self.known[after])])
        if len(new):
            playable = self.table.playable(new)[self.dice(new), np.arange(len(new))]
            self.known[new] = -np.where(self.table.won(new), 1.0, playable)
        return np.asarray(self.known[after])


class _Random(Policy):
    random = True

    def options(self, boards: Array, offer: int) -> Array:
        return self.table.after(boards, offer)


def alike(seats: Sequence[object]) -> list[int]:
    """For each seat, the first seat that plays the same way: a, b, a gives 0, 1, 0."""
    return [seats.index(seat) for seat in seats]


def read_seats(strategies: Any, extra: str) -> list[Strategy]:
    """A strategy for each seat, checked. `extra` is the name of one that only this game has."""
    if isinstance(strategies, str | Mapping) or not hasattr(strategies, "__iter__"):
        raise ValueError('Give a list with a strategy for each seat, such as ["highest"] * 4.')
    seats = list(islice(strategies, limits.PLAYERS + 1))
    whole("The number of seats", len(seats), most=limits.PLAYERS)
    known = (*STRATEGIES, extra)
    for seat in seats:
        if not (seat in known or callable(seat) or isinstance(seat, Solution | Advice)):
            raise ValueError(f"Unknown strategy {quote(seat)}. {nearest(seat, known)}")
    return seats
