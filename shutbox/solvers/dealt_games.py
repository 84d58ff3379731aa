"""The searches of hindsight, on games that are dealt at random."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

import numpy as np

from ..game.table import Table
from ..support import limits
from ..support.results import Array
from .board_sets import Sets, hopeful_boards, throw_readings
from .lines import Reading, alive_boards

BITSET_BOARDS = 2**12  # beyond this, a set of boards is too long an integer to be quick
BATCHED_BOARDS = 2**15  # and beyond this, a list of every legal move is too long to be worth making

Deal = Callable[[np.random.Generator], Iterator[bool]]  # whether each of its games is winnable


def _draws(rng: np.random.Generator, chances: Array) -> Iterator[int]:
    while True:
        yield from rng.choice(len(chances), size=4096, p=chances).tolist()


def shared_games(table: Table) -> Deal:
    """The same search in three forms, of which each is the quickest at some size of box."""
    weights = throw_readings(table)
    readings, chances = list(weights), np.array([w / table.denominator for w in weights.values()])
    if table.board_count <= BITSET_BOARDS:
        return partial(_as_sets, Sets(table), readings, chances)
    if table.board_count <= BATCHED_BOARDS:
        return partial(_Batches(table).games, np.array(readings), chances)
    return partial(_one_by_one, table, readings, chances)


def _as_sets(
    sets: Sets, readings: list[Reading], chances: Array, rng: np.random.Generator
) -> Iterator[bool]:
    draws = _draws(rng, chances)
    while True:
        alive = sets.start
        while alive and not alive & 1:
            alive = sets.step(alive, readings[next(draws)])
        yield alive > 0


class _Batches:
    """Many games at once, as a list of (game, board) pairs, and every hopeful move in one list.

    Boards go by their place among all, so 0 is the shut box. The moves of each number of dice,
    offer and board, in that order, are the `counts` items of `lefts` that stop at `ends`.
    """

    GAMES = 64

    def __init__(self, table: Table):
        boards, counts, lefts = table.every_board(), [], []
        hopeful, places = hopeful_boards(table), np.zeros(table.size, dtype=np.int32)
        places[boards] = np.arange(len(boards))
        for allowed, weights in zip(table.allowed(boards), table.weights, strict=True):
            for offer, weight in enumerate(weights):
                readers = np.flatnonzero(allowed & bool(weight))
                kept = hopeful[after := table.after(boards[readers], offer).T]
                counts.append(np.bincount(readers, kept.sum(axis=1), len(boards)).astype(int))
                lefts.append(places[after[kept]])
        self.counts, self.lefts = np.concatenate(counts), np.concatenate(lefts)
        self.ends, self.boards, self.offers = self.counts.cumsum(), len(boards), len(table.offers)

    def games(self, readings: Array, chances: Array, rng: np.random.Generator) -> Iterator[bool]:
        seen = np.zeros(self.GAMES * self.boards, dtype=np.int32)
        while True:
            games, boards = np.arange(self.GAMES), np.full(self.GAMES, self.boards - 1)
            won = np.zeros(self.GAMES, dtype=bool)
            while len(games):
                thrown = enumerate(rng.choice(readings, self.GAMES, p=chances).T)
                pairs = np.concatenate([self._after(games, boards, *reading) for reading in thrown])
                seen[pairs] = order = np.arange(len(pairs), dtype=np.int32)
                pairs = pairs.compress(seen.take(pairs) == order)  # each pair once
                games = pairs // self.boards
                boards = pairs - games * self.boards
                won[games[boards == 0]] = True
            yield from won.tolist()

    def _after(self, games: Array, boards: Array, row: int, offers: Array) -> Array:
        """The pairs that these dice lead to, given each game's offer, each as one number."""
        cases = ((row * self.offers + offers) * self.boards).take(games) + boards
        counts = self.counts.take(cases)
        moves = np.repeat(self.ends.take(cases) - counts.cumsum(), counts)
        moves += np.arange(len(moves))
        return np.asarray(np.repeat(games * self.boards, counts) + self.lefts.take(moves))


def _one_by_one(
    table: Table, readings: list[Reading], chances: Array, rng: np.random.Generator
) -> Iterator[bool]:
    draws = _draws(rng, chances)
    while True:
        throws = [readings[next(draws)] for _ in table.tiles]
        yield bool(table.won(alive_boards(table, throws, hopeful=True)[-1]).any())


def rerolled_games(table: Table) -> Deal:
    options = lru_cache(maxsize=2**18)(table.options)

    @lru_cache(maxsize=2**16)
    def dice_for(board: int) -> list[int]:
        return list(np.flatnonzero(table.allowed(np.array([board]))).tolist())

    def deal(rng: np.random.Generator) -> Iterator[bool]:
        draws = [_draws(rng, row) for row in table.chances]
        while True:
            waiting, tried = [table.start], 0
            while waiting and waiting[-1]:
                board = waiting.pop()
                for row in dice_for(board):
                    waiting += options(board, next(draws[row]))
                tried += 1
                if tried > limits.REROLLED_BRANCHES:
                    raise limits.TooLarge(
                        f"One game grew past {limits.REROLLED_BRANCHES:,} branches. "
                        'Use winnable(rules, "rerolled"), which needs no sampling.'
                    )
            yield bool(waiting)

    return deal
