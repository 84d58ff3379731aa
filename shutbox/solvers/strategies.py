"""The named strategies, and the user's own."""

import inspect
import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from ..game.reading import read_tiles
from ..game.rules import Board, Move
from ..game.table import NO_MOVE, Table
from ..support.checks import one_of, quote, raised
from ..support.limits import Refused
from ..support.results import Array
from .best import Solution, minimise, win_cost
from .policy import Policy, Ranked

STRATEGIES = ("optimal", "worst", "highest", "fewest", "most", "survival", "random")
ASKED_TWICE = 24  # questions of each batch, at most

OwnStrategy = Callable[[Board, list[Move]], Iterable[int]]
Strategy = str | Solution | OwnStrategy


def as_policy(table: Table, strategy: Strategy, exact: bool = False) -> Policy:
    if isinstance(strategy, Solution):
        if strategy.rules != table.rules:
            raise ValueError(
                f"This solution is for other rules ({strategy.rules}). Solve these rules first."
            )
        return strategy.policy
    if callable(strategy):
        return _Own(table, strategy)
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


class _Own(Policy):
    """Asks `pick(board, moves)` for one of the moves, and remembers each answer."""

    def __init__(self, table: Table, pick: OwnStrategy):
        super().__init__(table)
        self.pick = pick
        # For each offer and board: 0 until asked, 1 for no move, or 2 + the move's place
        self.known: dict[int, Array] = {}
        try:
            inspect.signature(pick).bind((), [])
        except TypeError:
            raise Refused(
                "A strategy takes two arguments, the board and the list of legal moves, and "
                "returns one of those moves: def mine(board, moves): return moves[0]"
            ) from None

    def __getstate__(self) -> dict[str, Any]:
        """A result needs only the answers that were given, and a lambda would not pickle."""
        return {"table": self.table, "known": self.known}

    def options(self, boards: Array, offer: int) -> Array:
        masks = np.array([0, 0, *self.table.masks[offer]])
        if offer not in self.known:
            self.known[offer] = np.zeros(self.table.size, np.min_scalar_type(len(masks)))
        known = self.known[offer]
        new = np.sort(boards[known[boards] == 0])
        if len(new := new[np.diff(new, prepend=-1) > 0]):  # np.unique is several times slower
            legal = self.table.legal(new, offer)
            ways = legal.sum(axis=0)
            known[new] = np.where(ways, legal.argmax(axis=0) + 2, 1)
            if (free := ways > 1).any():  # a forced move is nobody's choice
                known[new[free]] = self._ask(new[free], legal[:, free], offer)
        picked = known[boards]
        return np.where(picked == 1, NO_MOVE, boards ^ masks[picked])[None]

    def _ask(self, masks: Array, legal: Array, offer: int) -> list[int]:
        boards, every = self.table.boards(masks), self.table.offers[offer]
        lists = [list(compress(every, column)) for column in legal.T.tolist()]
        picks = self._picks(boards, lists)
        # A strategy that draws lots would be frozen at its first answer, so ask some again.
        some = slice(None, None, 1 + len(boards) // ASKED_TWICE)
        for one, other in zip(picks[some], self._picks(boards[some], lists[some]), strict=True):
            if one != other:
                raise Refused(
                    f"The strategy picked {one} and then {other} on the same board and throw. It "
                    'must always give the same answer; for chance play, use the strategy "random".'
                )
        place = {move: place for place, move in enumerate(every, 2)}
        return [place[move] for move in picks]

    def _picks(self, boards: list[Board], lists: list[list[Move]]) -> list[Move]:
        picks, pick = list[Any](), self.pick
        for board, moves in zip(boards, lists, strict=True):
            try:
                answer = pick(board, list(moves))
            except Exception as error:
                raise Refused(f"On the board {board}, the strategy {raised(error)}") from error
            plain = type(answer) is tuple and answer in moves
            picks.append(answer if plain else self._read(answer, board, moves))
        return picks

    def _read(self, answer: Any, board: Board, moves: list[Move]) -> Move:
        try:
            return moves[moves.index(read_tiles(self.table, answer))]
        except ValueError:
            raise Refused(
                f"The strategy picked {quote(answer)} on the board {board}, which is an "
                f"illegal move. It must return one of {moves}."
            ) from None
