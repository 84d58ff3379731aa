"""A strategy that the user wrote, as a policy."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import compress, islice
from typing import Any

import numpy as np

from ..game.reading import read_tiles
from ..game.table import NO_MOVE, Table
from ..game.tiles import Board, Move
from ..support.checks import quote, raised
from ..support.limits import MOVES, Refused
from ..support.results import Array
from .policy import Policy

ASKED_AGAIN, IN_ALL = 24, 300  # repeated questions: in each batch, and at the least

OwnStrategy = Callable[..., Iterable[Any]]
Answer = Move | tuple[Move, ...]  # one move, or several to draw from


class OwnPolicy(Policy):
    """Asks `pick(board, moves)` for a move or a list of moves, and remembers each answer.

    A function with a parameter named `throw` is also given the faces.
    """

    def __init__(self, table: Table, pick: OwnStrategy):
        try:
            signature = inspect.signature(pick)
            self.sees = "throw" in [*signature.parameters][2:]
            signature.bind((), [], **{"throw": ()} if self.sees else {})
        except TypeError:
            raise Refused(
                "A strategy takes two arguments, the board and the list of legal moves, and may "
                "take a third named throw: def mine(board, moves): return moves[0]"
            ) from None
        super().__init__(Table(table.rules, by_throw=True) if self.sees else table)
        self.pick, self.throws, self.repeated = pick, list(self.table.offer_of), 0
        # For each offer: its answers, and for each board 0 until asked, or else 1 + the answer's
        # place. The first answer is no move, and the offer's own moves follow.
        self.answers: dict[int, dict[Answer, int]] = {}
        self.known: dict[int, Array] = {}
        self.masks: dict[int, Array] = {}  # the moves of each answer (columns), padded with 0

    def __getstate__(self) -> dict[str, Any]:
        """A result needs only the answers that were given, and a lambda would not pickle."""
        return {name: value for name, value in vars(self).items() if name != "pick"}

    def options(self, boards: Array, offer: int) -> Array:
        if offer not in self.known:
            self.answers[offer] = {m: n for n, m in enumerate([(), *self.table.offers[offer]], 1)}
            self.masks[offer] = np.array([[0, 0, *self.table.masks[offer]]])
            kind = np.min_scalar_type(len(self.answers[offer]))
            self.known[offer] = np.zeros(self.table.size, kind)
        new = np.sort(boards[self.known[offer][boards] == 0])
        if len(new := new[np.diff(new, prepend=-1) > 0]):  # np.unique is several times slower
            legal = self.table.legal(new, offer)
            ways = legal.sum(axis=0)
            found = np.where(ways, legal.argmax(axis=0) + 2, 1)
            if (free := ways > 1).any():  # a forced move is nobody's choice
                found[free] = self._ask(new[free], legal[:, free], offer)
            self.known[offer][new] = found
        masks = self.masks[offer].take(self.known[offer][boards], axis=1)
        return np.where(masks, boards ^ masks, NO_MOVE)

    def _ask(self, masks: Array, legal: Array, offer: int) -> list[int]:
        boards, every = self.table.boards(masks), self.table.offers[offer]
        lists = [list(compress(every, column)) for column in legal.T.tolist()]
        picks = self._picks(boards, lists, offer)
        # A strategy that draws its own lots would be frozen at its first answer, so ask some again.
        times = max(ASKED_AGAIN, IN_ALL - self.repeated)
        some = (np.arange(times) * len(boards) // times).tolist()  # a few are each asked often
        again = self._picks([boards[n] for n in some], [lists[n] for n in some], offer)
        self.repeated += times
        for place, other in zip(some, again, strict=True):
            board, one = boards[place], picks[place]
            if one != other:
                raise Refused(
                    f"{self._position(board, offer)} picked {one} and then {other}. It must always "
                    "give the same answer. To pick by lot, return a list of the moves."
                )
        answers = self.answers[offer]
        if lots := [pick for pick in dict.fromkeys(picks) if pick not in answers]:
            self._add_lots(lots, offer)
        return [answers[pick] for pick in picks]

    def _add_lots(self, lots: list[Any], offer: int) -> None:
        self.random, answers, old = True, self.answers[offer], self.masks[offer]
        masks = np.zeros((max(len(old), *map(len, lots)), old.shape[1] + len(lots)), dtype=int)
        masks[: len(old), : old.shape[1]] = old
        for moves in lots:
            answers[moves] = len(answers) + 1
            masks[: len(moves), answers[moves]] = list(map(self.table.mask, moves))
        self.masks[offer] = masks
        self.known[offer] = self.known[offer].astype(np.min_scalar_type(len(answers)), copy=False)

    def _picks(self, boards: list[Board], lists: list[list[Move]], offer: int) -> list[Answer]:
        picks: list[Any] = []
        pick = partial(self.pick, throw=self.throws[offer]) if self.sees else self.pick
        for board, moves in zip(boards, lists, strict=True):
            try:
                answer = pick(board, list(moves))
                if type(answer) is tuple and answer in moves:
                    picks.append(answer)
                    continue
                if isinstance(answer, Iterable) and not isinstance(answer, str):
                    answer = tuple(islice(answer, MOVES))
            except Exception as error:
                raise Refused(f"{self._position(board, offer)} {raised(error)}") from error
            picks.append(self._read(answer, board, moves, offer))
        return picks

    def _read(self, answer: Any, board: Board, moves: list[Move], offer: int) -> Answer:
        with suppress(ValueError, TypeError, IndexError):
            several = isinstance(answer[0], Iterable) and not isinstance(answer[0], str)
            lots = answer if several else [answer]
            places = sorted(moves.index(read_tiles(self.table, move)) for move in lots)
            return tuple(moves[p] for p in places) if len(set(places)) > 1 else moves[places[0]]
        raise Refused(
            f"{self._position(board, offer)} picked {quote(answer)}, which is an illegal move. It "
            f"must return one of {quote(moves)}, or a list of some of them."
        )

    def _position(self, board: Board, offer: int) -> str:
        throw = next(throw for throw, its in self.table.offer_of.items() if its == offer)
        return f"On the board {board}, for the throw {throw}, the strategy"
