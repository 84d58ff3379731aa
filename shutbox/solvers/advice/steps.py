"""The steps that advice is made of. Each sentence stands beside the code that follows it.

A step for the move gives every move a *merit*, and keeps those with the most. The step for the dice
takes one die on the boards that meet its conditions. All can be done by looking and adding.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...game.table import Table
from ...game.tiles import Board
from ...support.results import Array
from ...support.words import counted, dice_count, listed


@dataclass(frozen=True)
class Tiles:
    """Many sets of tiles at once: each of `bits`, together with the `stuck` tiles."""

    table: Table
    bits: Array
    stuck: Board = ()

    @property
    def count(self) -> Array:
        return np.asarray(np.bitwise_count(self.bits).astype(int) + len(self.stuck))

    @property
    def total(self) -> Array:
        return self.table.add_up(self.table.tiles, self.bits) + sum(self.stuck)

    @property
    def highest(self) -> Array:
        return np.asarray(self._number_at(self.bits & -self.bits).clip(max(self.stuck, default=0)))

    @property
    def lowest(self) -> Array:
        """Of the tiles that can be shut."""
        return self._number_at(self.bits)

    def has(self, tile: int) -> Array:
        return np.asarray((self.bits & self.table.bit.get(tile, 0) > 0) | (tile in self.stuck))

    def priced(self, prices: Iterable[tuple[int, int]]) -> Array:
        price = dict(prices)
        return self.table.add_up([price[tile] for tile in self.table.tiles], self.bits)

    def totals(self, low: int, high: int) -> Array:
        """How many of the numbers from low to high some of the tiles add up to."""
        bits, places = np.unique(self.bits, return_inverse=True)
        made = np.zeros((high + 1, len(bits)), dtype=bool)
        made[0] = True
        for tile in self.table.rules.board:
            made[tile:] |= made[:-tile] & Tiles(self.table, bits, self.stuck).has(tile)
        return np.asarray(made[low:].sum(axis=0)[places].reshape(self.bits.shape))

    def _number_at(self, bits: Array) -> Array:
        """The number on the tile of the top bit, or 0."""
        return np.asarray(np.array([0, *self.table.tiles])[np.frexp(bits)[1]])


class Choice:
    """Many moves at once: the `board` of each, the tiles of the `move`, and those `left`."""

    def __init__(self, table: Table, boards: Array, after: Array):
        self.board = Tiles(table, boards, table.stuck)
        self.move = Tiles(table, boards ^ after)
        self.left = Tiles(table, after, table.stuck)


class Kind(NamedTuple):
    """A sentence with a gap for its detail, what it means, and the details worth trying."""

    words: str
    means: Callable[[Any, Any], Any]
    details: Callable[[Table], Iterable[Any]] = lambda table: [None]


def _tiles(table: Table) -> Board:
    return table.tiles[::-1]


def _totals(table: Table) -> list[tuple[int, int]]:
    """The totals of one die, and of all the dice; and the middle ones of those."""
    sides, count = table.rules.dice.sides, table.rules.dice.count
    middles = [
        (count + cut, count * sides - cut) for cut in range(min(count * (sides - 1) // 2, 5))
    ]
    return list(dict.fromkeys([*middles, (1, sides), (1, count * sides)]))


def _small(table: Table) -> range:
    return range(1, min(table.rules.dice.count * table.rules.dice.sides, 8) + 1)


def _never(table: Table) -> Board:
    return ()


MOVES = {
    "win": Kind("Shut the last tiles and win, if you can.", lambda c, _: c.left.count == 0),
    "fewest": Kind("Shut as few tiles as you can.", lambda c, _: -c.move.count),
    "most": Kind("Shut as many tiles as you can.", lambda c, _: c.move.count),
    "most_late": Kind(
        "If no more than {} tiles are open, shut as many as you can.",
        lambda c, most: c.move.count * (c.board.count <= most),
        lambda table: range(3, 7),
    ),
    "top": Kind(
        "Shut the highest number that is still open, if you can.",
        lambda c, _: c.move.highest == c.board.highest,
    ),
    "high_top": Kind(
        "Make the highest tile that you shut as high as you can.", lambda c, _: c.move.highest
    ),
    "low_top": Kind(
        "Make the highest tile that you shut as low as you can.", lambda c, _: -c.move.highest
    ),
    "high_bottom": Kind(
        "Make the lowest tile that you shut as high as you can.", lambda c, _: c.move.lowest
    ),
    "low_bottom": Kind(
        "Make the lowest tile that you shut as low as you can.", lambda c, _: -c.move.lowest
    ),
    "even": Kind(
        "Take the most even split: the least gap between the highest and lowest tile you shut.",
        lambda c, _: c.move.lowest - c.move.highest,
    ),
    "most_points": Kind("Shut the tiles that add up to most.", lambda c, _: c.move.total),
    "least_points": Kind("Shut the tiles that add up to least.", lambda c, _: -c.move.total),
    "totals": Kind(
        "Leave the tiles that can make the most different totals.",
        lambda c, _: c.left.totals(1, sum(c.left.table.rules.board)),
        lambda table: [None] if sum(table.rules.board) <= 200 else [],
    ),
    "some_totals": Kind(
        "Leave the tiles that can make the most different totals from {0[0]} to {0[1]}.",
        lambda c, ends: c.left.totals(*ends),
        _totals,
    ),
    "shut": Kind("Shut the {} if you can.", lambda c, tile: c.move.has(tile), _tiles),
    "keep": Kind("Keep the {} open if you can.", lambda c, tile: ~c.move.has(tile), _tiles),
    "not_low": Kind(
        "Unless it wins, do not leave a total of {} or less if you can help it.",
        lambda c, total: (c.left.total > total) | (c.left.total == 0),
        _small,
    ),
    "low": Kind(
        "Leave a total of {} or less if you can.", lambda c, total: c.left.total <= total, _small
    ),
    "prices": Kind(
        "Shut the tiles whose prices add up to most{}.",
        lambda c, prices: c.move.priced(prices),
        _never,
    ),
    # The last two leave no tie. Moves are listed highest first, so the first that is left is it.
    "order": Kind(
        "Shut the first of these tiles that you can: {}.",
        lambda c, order: c.move.priced((tile, -place) for place, tile in enumerate(order)),
        _never,
    ),
    "highest": Kind(
        "Shut the highest tile you can, then the next highest, and so on{}.",
        lambda c, _: 0 * c.move.bits,
        _never,
    ),
}

CONDITIONS = {
    "always": Kind("", lambda board, _: board.count >= 0),
    "never": Kind("", lambda board, _: board.count < 0),
    "total": Kind(
        "the open tiles add up to {} or less",
        lambda board, total: board.total <= total,
        lambda table: range(1, min(sum(table.rules.board), 3 * table.rules.dice.sides, 30)),
    ),
    "average": Kind(
        "the open tiles average less than {:g}",
        lambda board, mean: board.total < mean * board.count,
        lambda table: [halves / 2 for halves in range(4, min(2 * table.rules.dice.sides, 16))],
    ),
    "open": Kind("the {} is open", lambda board, tile: board.has(tile), _tiles),
    "shut": Kind("the {} is shut", lambda board, tile: ~board.has(tile), _tiles),
    "below": Kind("no tile above {} is open", lambda board, top: board.highest <= top, _small),
    "few": Kind(
        "no more than {} open", lambda board, most: board.count <= most, lambda _: range(1, 6)
    ),
    "many": Kind(
        "more than {} open", lambda board, most: board.count > most, lambda _: range(1, 6)
    ),
}


class Step(NamedTuple):
    """One of `MOVES`, with its detail."""

    kind: str
    detail: Any = None

    def merit(self, choice: Choice) -> Array:
        return np.asarray(MOVES[self.kind].means(choice, self.detail), dtype=int)

    def words(self, two_rows: bool = False) -> str:
        detail = self.detail
        if self.kind == "prices":
            prices = ", ".join(f"tile {tile}: {price}" for tile, price in detail)
            detail = f" ({prices})" if prices else ""
        elif self.kind == "order":
            detail = ", ".join(map(str, detail))
        elif self.kind == "highest":
            detail = "; if the numbers are the same, take the front tile" if two_rows else ""
        return MOVES[self.kind].words.format(detail)


class DiceStep(NamedTuple):
    """Take one die where any of the conditions holds or, with `both`, where all do."""

    conditions: tuple[tuple[str, Any], ...]
    both: bool = False

    def one_die(self, table: Table, boards: Array) -> Array:
        board = Tiles(table, boards, table.stuck)
        met = [CONDITIONS[kind].means(board, detail) for kind, detail in self.conditions]
        return np.asarray(np.all(met, axis=0) if self.both else np.any(met, axis=0))

    def words(self, dice: int) -> str:
        first = self.conditions[0][0]
        if first in ("always", "never"):
            return f"When you may choose, throw {dice_count(1 if first == 'always' else dice)}."
        parts = []
        for kind, detail in self.conditions:
            if kind in ("few", "many"):
                detail = counted(detail, "tile is", "tiles are")
            parts.append(CONDITIONS[kind].words.format(detail))
        when = listed(parts, "and" if self.both else "or if")
        return f"When you may choose, throw one die if {when}; otherwise throw {dice_count(dice)}."


def every(kinds: dict[str, Kind], table: Table) -> Iterator[tuple[str, Any]]:
    """Each kind, with each of its details for this box."""
    return ((name, detail) for name, kind in kinds.items() for detail in kind.details(table))
