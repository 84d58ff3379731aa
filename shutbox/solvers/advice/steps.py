"""The steps that advice is made of. Each sentence stands beside the code that follows it.

A step for the move gives every move a number, its *merit*, and keeps the moves with the most. An
*ending* is a step that leaves no tie. The step for the dice takes one die on the boards that meet
its condition.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...game.table import Table
from ...game.tiles import Back, Board, named
from ...support.results import Array
from ...support.words import counted, dice_count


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

    @property
    def backs(self) -> Array:
        """How many are in the back row."""
        row = self.table.mask(tile for tile in self.table.tiles if isinstance(tile, Back))
        return np.asarray(np.bitwise_count(self.bits & row).astype(int))

    def has(self, tile: int) -> Array:
        return np.asarray((self.bits & self.table.bit.get(tile, 0) > 0) | (tile in self.stuck))

    def place_in(self, order: Board) -> Array:
        """For a single tile: where it comes in an order of all the tiles."""
        return self.table.add_up([order.index(tile) for tile in self.table.tiles], self.bits)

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


def _small(table: Table) -> range:
    return range(1, min(table.rules.dice.count * table.rules.dice.sides, 8) + 1)


def _never(table: Table) -> Board:
    return ()


def _unless_nested(table: Table) -> list[None]:
    """For an ending that compares from the lowest tile: it is not offered where one move is the
    start of another, as 1 is of 1+5, since it would need a further clause."""
    for offer in table.offers:
        moves = {tuple(map(int, move)) for move in offer}
        if any(move[:size] in moves for move in moves for size in range(1, len(move))):
            return []
    return [None]


def _if_plain(table: Table) -> list[None]:
    """Nor is the longest ending offered for two rows, or where it says no more than "highest"."""
    return [] if table.rules.back_row or one_at_a_time(table) else _unless_nested(table)


def _from_the_lowest(choice: Choice, sign: int) -> Array:
    """Compare the lowest tiles, then the next lowest. A `sign` of 1 prefers them high."""
    masks, places = _every_move(choice.move.table, sign)
    return np.asarray(places[np.searchsorted(masks, choice.move.bits)])


@lru_cache(maxsize=8)
def _every_move(table: Table, sign: int) -> tuple[Array, Array]:
    """The bits of each move, in rising order, and its place in that comparison."""
    moves = {move for offer in table.offers for move in offer}
    keys = {table.mask(move): tuple(sign * tile for tile in move) for move in moves}
    place = {key: place for place, key in enumerate(sorted(set(keys.values())))}
    return np.array(sorted(keys)), np.array([place[keys[bits]] for bits in sorted(keys)], dtype=int)


MOVES = {
    "win": Kind(
        "Win now if you can, by shutting every tile that is left.", lambda c, _: c.left.count == 0
    ),
    "fewest": Kind("Shut as few tiles as you can.", lambda c, _: -c.move.count),
    "most": Kind("Shut as many tiles as you can.", lambda c, _: c.move.count),
    "few_backs": Kind(
        "Shut as few back tiles as you can.",
        lambda c, _: -c.move.backs,
        lambda table: [None] if table.rules.back_row else [],
    ),
    "top": Kind(
        "Shut the highest tile still open, if any move includes it.",
        lambda c, _: c.move.highest == c.board.highest,
    ),
    "high_top": Kind("Pick the move with the biggest tile in it.", lambda c, _: c.move.highest),
    "low_top": Kind("Pick the move whose biggest tile is smallest.", lambda c, _: -c.move.highest),
    "high_bottom": Kind(
        "Pick the move whose smallest tile is biggest.", lambda c, _: c.move.lowest
    ),
    "low_bottom": Kind("Pick the move with the smallest tile in it.", lambda c, _: -c.move.lowest),
    "most_points": Kind("Shut the tiles that add up to most.", lambda c, _: c.move.total),
    "least_points": Kind("Shut the tiles that add up to least.", lambda c, _: -c.move.total),
    "shut": Kind("Shut the {} if you can.", lambda c, tile: c.move.has(tile), _tiles),
    "keep": Kind("Keep the {} open if you can.", lambda c, tile: ~c.move.has(tile), _tiles),
}

# Moves are listed highest first, and the first that is left is made. So "highest" needs no merit.
ENDINGS = {
    "highest": Kind("Shut the highest tile you can", lambda c, _: 0 * c.move.bits),
    "lowest": Kind(
        "Shut the lowest tile you can", lambda c, _: _from_the_lowest(c, -1), _unless_nested
    ),
    "keep_low": Kind(
        "Pick the move whose smallest tile is biggest; in a tie, the one whose next smallest is "
        "biggest.",
        lambda c, _: _from_the_lowest(c, 1),
        _if_plain,
    ),
    "order": Kind(
        "Shut the first you can of these: {}.",
        lambda c, order: -c.move.place_in(order),
        _never,
    ),
    "forced": Kind("No throw ever gives a choice of moves.", lambda c, _: 0 * c.move.bits, _never),
}

CONDITIONS = {
    "always": Kind("", lambda board, _: board.count >= 0),
    "never": Kind("", lambda board, _: board.count < 0),
    "total": Kind(
        "the open tiles add up to {} or less",
        lambda board, total: board.total <= total,
        lambda table: range(1, min(sum(table.rules.board), 3 * table.rules.dice.sides, 30)),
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


_KINDS = MOVES | ENDINGS


class Step(NamedTuple):
    """One of `MOVES` or `ENDINGS`, with its detail."""

    kind: str
    detail: Any = None

    def merit(self, choice: Choice) -> Array:
        return np.asarray(_KINDS[self.kind].means(choice, self.detail), dtype=int)

    def words(self, table: Table) -> str:
        words, detail = _KINDS[self.kind].words, self.detail
        if self.kind == "order":
            return words.format(", ".join(named(tile, table.rules.back_row) for tile in detail))
        if self.kind in ("shut", "keep"):
            return words.format(named(detail, table.rules.back_row))
        if self.kind not in ("highest", "lowest"):
            return words
        if table.rules.back_row:  # in fewer words, to leave room for a tie between the rows
            rest = "" if one_at_a_time(table) else f", then the {self.kind} that fit"
            return f"{words}{rest}; between equal tiles, take the front one."
        rest = f", and complete the move with the {self.kind} tiles that fit"
        return f"{words}{'' if one_at_a_time(table) else rest}."


class DiceStep(NamedTuple):
    """Take one die where one of `CONDITIONS`, with its detail, holds."""

    kind: str
    detail: Any = None

    def one_die(self, table: Table, boards: Array) -> Array:
        board = Tiles(table, boards, table.stuck)
        return np.asarray(CONDITIONS[self.kind].means(board, self.detail))

    def words(self, table: Table) -> str:
        dice, detail = table.rules.dice.count, self.detail
        throw = "Throw" if always_one_die(table) else "When the rules let you choose, throw"
        if self.kind in ("always", "never"):
            which = dice_count(1 if self.kind == "always" else dice)
            return f"Always throw {which}." if throw == "Throw" else f"{throw} {which}."
        if self.kind in ("few", "many"):
            detail = counted(detail, "tile is", "tiles are")
        if self.kind in ("open", "shut"):
            detail = named(detail, table.rules.back_row)
        when = CONDITIONS[self.kind].words.format(detail)
        return f"{throw} one die if {when}; otherwise throw {dice_count(dice)}."


def one_at_a_time(table: Table) -> bool:
    """Whether every move shuts just one tile."""
    return all(len(move) == 1 for offer in table.offers for move in offer)


def always_one_die(table: Table) -> bool:
    """Whether one die is allowed on every board. For a named rule, the full box decides."""
    own = callable(table.rules.one_die)
    boards = table.every_board()[1:] if own else np.array([table.start])
    return len(table.rules.dice_counts) == 2 and bool(table.allowed(boards)[-1].all())


def every(kinds: dict[str, Kind], table: Table) -> list[tuple[str, Any]]:
    """Each kind with each of its details for this box."""
    return [(name, detail) for name, kind in kinds.items() for detail in kind.details(table)]
