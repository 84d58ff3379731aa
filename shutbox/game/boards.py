"""Boards as integers, with a bit for each open tile, the highest tile in the lowest bit.

Tiles that no throw can shut are *stuck*: they get no bit, so they cost nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from ..support import limits
from ..support.progress import progress
from ..support.results import Array
from .tiles import Board, Move, in_order

CHUNK = 2**13  # boards handled at once, so that the work stays in the cache
SCAN = 2**18  # boards looked through at once, so that a list of them stays small


class Boards:
    """The boards of one box. `tiles` are those that can be shut, in the order of their bits."""

    def __init__(self, full: Board, behind: dict[int, int], offers: list[tuple[Move, ...]]):
        used = {tile for offer in offers for move in offer for tile in move}
        if len(used) > limits.SHUTTABLE_TILES:
            raise limits.TooLarge(
                f"These dice can shut {len(used)} of the tiles, and the limit is "
                f"{limits.SHUTTABLE_TILES}. Use fewer tiles, or dice with lower totals."
            )
        self.tiles = in_order(used)[::-1]
        self.stuck = tuple(tile for tile in full if tile not in used)
        self.bit = {tile: 1 << place for place, tile in enumerate(self.tiles)}
        self.size = 1 << len(self.tiles)
        self.start = self.size - 1
        # (front bit, back bit) of each column whose two tiles can both be shut
        self.columns = [(self.bit[f], self.bit[b]) for f, b in behind.items() if b in used]

    def ask(self, label: str, question: Callable[[Board], bool]) -> Array:
        """The answer for each board, fullest first, under a progress bar with this label."""
        answers, boards = np.zeros(self.size, dtype=bool), self.every_board()[::-1]
        for first in progress(label, range(0, len(boards), CHUNK)):
            some = boards[first : first + CHUNK]
            answers[some] = list(map(question, self.boards(some)))
        return answers

    def is_open(self, tile: int, boards: Array) -> Array:
        if tile not in self.bit:
            return np.ones(len(boards), dtype=bool)
        return np.asarray(boards & self.bit[tile] != 0)

    def add_up(self, amounts: Sequence[int], boards: Array) -> Array:
        """For each board, the sum over its open tiles of `amounts` (one for each bit)."""
        half = len(amounts) // 2
        low, high = _subset_sums(tuple(amounts[:half])), _subset_sums(tuple(amounts[half:]))
        return np.asarray(low[boards & (len(low) - 1)] + high[boards >> half])

    def won(self, boards: Array) -> Array:
        return np.asarray((boards == 0) & (not self.stuck))

    def possible(self, boards: Array) -> Array:
        """False where a back tile is shut behind an open front tile."""
        possible = np.ones(len(boards), dtype=bool)
        for front, back in self.columns:
            possible &= boards & (front | back) != front
        return possible

    @property
    def board_count(self) -> int:
        """How many boards are possible."""
        return int(self.size * 3 ** len(self.columns) // 4 ** len(self.columns))

    def every_board(self) -> Array:
        return np.flatnonzero(self.possible(np.arange(self.size)))

    def check_size(self, purpose: str, most: int = limits.LISTED_BOARDS) -> None:
        if self.board_count > most:
            raise limits.TooLarge(
                f"{purpose} is limited to boxes with {most:,} boards, and these rules have "
                f"{self.board_count:,}. Use fewer tiles."
            )

    def descend(self, reached: Array) -> Iterator[Array]:
        """The reached boards in chunks, fullest first. The caller marks new ones as it goes."""
        for count in range(len(self.tiles), -1, -1):
            found = []
            for first in range(0, self.size, SCAN):
                some = first + np.flatnonzero(reached[first : min(first + SCAN, self.size)])
                found.append(some[np.bitwise_count(some) == count])
            layer = np.concatenate(found)
            for first in range(0, len(layer), CHUNK):
                yield layer[first : first + CHUNK]

    def mask(self, tiles: Iterable[int]) -> int:
        return sum(self.bit.get(tile, 0) for tile in tiles)

    def move(self, mask: int) -> Move:
        return tuple(tile for tile, bit in self.bit.items() if mask & bit)[::-1]

    def board(self, mask: int) -> Board:
        return in_order(self.move(mask) + self.stuck)

    @cached_property
    def _halves(self) -> list[list[Move]]:
        half = len(self.tiles) // 2
        shifts = (0, half), (half, len(self.tiles))
        return [[self.move(bits << low) for bits in range(1 << high - low)] for low, high in shifts]

    def boards(self, masks: Array) -> list[Board]:
        """`board` for many masks at once."""
        (high, low), half = self._halves, len(self.tiles) // 2
        found = [low[bits >> half] + high[bits % len(high)] for bits in masks.tolist()]
        return [in_order(tiles + self.stuck) for tiles in found] if self.stuck else found


@lru_cache(maxsize=16)
def _subset_sums(amounts: tuple[int, ...]) -> Array:
    sums = np.zeros(1, dtype=np.int64)
    for amount in amounts:
        sums = np.concatenate([sums, sums + int(amount)])
    return sums
