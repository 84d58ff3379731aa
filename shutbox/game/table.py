"""The move table: the one reading of the rules, shared by every solver and by the game.

Inside the package a board is an integer with a bit for each open tile, the highest tile in the
lowest bit. Tiles that no throw can shut are *stuck*: they get no bit, so they cost nothing.
Throws that allow the same moves form one *offer*.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from ..support import limits
from ..support.checks import quote
from ..support.progress import progress
from ..support.results import Array
from .offers import offers_of
from .rules import Board, Move, Rules, in_order

NO_MOVE = -1  # stands in place of the next board where a move is not legal
ALL_DICE, ONE_DIE = 0, 1  # the rows of Table.weights and Table.allowed
CHUNK = 2**13  # boards handled at once, so that the work stays in the cache


class Table:
    """What each throw allows under `rules`.

    tiles: the tiles that can be shut, in the order of their bits.
    offers: for each offer its moves, the one with the highest tiles first.
    offer_of: the offer of each throw, by its faces in rising order.
    weights: the weight of each offer over `denominator`, a row for each number of dice.

    With `by_throw` each throw is an offer of its own, for a player who looks at the faces.
    """

    def __init__(self, rules: Rules, by_throw: bool = False):
        if not isinstance(rules, Rules):
            raise ValueError(f"Expected Rules() or Rules.preset(name), not {quote(rules)}.")
        self.rules = rules
        self.denominator = rules.dice.denominator
        throws = [rules.dice.only(count).throws() for count in rules.dice_counts]
        self.offers, self.offer_of = offers_of(rules)

        used = {tile for offer in self.offers for move in offer for tile in move}
        self.tiles = in_order(used)[::-1]
        self.stuck = tuple(tile for tile in rules.board if tile not in used)
        if len(used) > limits.SHUTTABLE_TILES:
            raise limits.TooLarge(
                f"These dice can shut {len(used)} of the tiles, and the limit is "
                f"{limits.SHUTTABLE_TILES}. Use fewer tiles, or dice with lower totals."
            )
        self.bit = {tile: 1 << place for place, tile in enumerate(self.tiles)}
        self.size = 1 << len(self.tiles)
        self.start = self.size - 1
        if by_throw:
            self._split_offers()
        # (front bit, back bit) of each column whose two tiles can both be shut
        self.columns = [(self.bit[f], self.bit[b]) for f, b in rules.behind.items() if b in used]
        # An empty offer gets one move that no board holds, so that no array is empty.
        self.masks = [[self.mask(move) for move in offer] or [self.size] for offer in self.offers]

        self.weights = np.zeros((len(throws), len(self.offers)), dtype=object)
        for row, weights in zip(self.weights, throws, strict=True):
            scale = self.denominator // sum(weights.values())
            for throw, weight in weights.items():
                row[self.offer_of[throw]] += weight * scale
        self.chances = (self.weights / self.denominator).astype(float)

    def _split_offers(self) -> None:
        if (positions := self.size * len(self.offer_of)) > limits.SEEN_POSITIONS:
            raise limits.TooLarge(
                f"A strategy that sees the throw is limited to {limits.SEEN_POSITIONS:,} boards "
                f"times throws, and these rules have {positions:,}. Use fewer tiles or dice."
            )
        self.offers = [self.offers[offer] for offer in self.offer_of.values()]
        self.offer_of = {throw: offer for offer, throw in enumerate(self.offer_of)}

    def ask_one_die(self) -> bytes:
        """For each board, whether the user's rule allows one die."""
        if len(self.weights) == 1:
            return b""
        self.check_size("A one-die rule of your own", limits.ONE_DIE_BOARDS)
        answers, boards = np.zeros(self.size, dtype=bool), self.every_board()[::-1]
        for first in progress("Asking the one-die rule", range(0, len(boards), CHUNK)):
            some = boards[first : first + CHUNK]
            answers[some] = list(map(self.rules.allows_one_die, self.boards(some)))
        return answers.tobytes()

    def odds(self, exact: bool) -> Array:
        """`chances`, as fractions if `exact`."""
        return self.weights * Fraction(1, self.denominator) if exact else self.chances

    # Arrays of boards

    @cached_property
    def _tests(self) -> list[tuple[Array, Array]]:
        """A move is legal where board & guard == mask: its tiles open, none of them hidden."""
        tests = []
        for offer in self.masks:
            masks = np.array(offer)[:, None]
            guards = masks.copy()
            for front, back in self.columns:
                guards[masks & back != 0] |= front
            tests.append((masks, guards))
        return tests

    @cached_property
    def cover(self) -> list[int]:
        """For each offer, the tiles that some move of it shuts."""
        return [self.mask({tile for move in offer for tile in move}) for offer in self.offers]

    @cached_property
    def sums(self) -> list[set[int]]:
        """For each offer, what its moves add up to."""
        return [set(map(sum, offer)) for offer in self.offers]

    def legal(self, boards: Array, offer: int) -> Array:
        """Which moves of the offer (rows) are legal on which boards (columns)."""
        masks, guards = self._tests[offer]
        legal: Array = boards & guards == masks
        if self.rules.first_tile:
            first = self.bit.get(self.rules.first_tile, 0)
            legal &= (boards != self.start) | (masks & first != 0)
        return legal

    def after(self, boards: Array, offer: int) -> Array:
        """The board that each move (rows) leaves from each board (columns), or NO_MOVE."""
        return np.where(self.legal(boards, offer), boards ^ self._tests[offer][0], NO_MOVE)

    def playable(self, boards: Array) -> Array:
        """The chance that a throw allows a move, a row for each number of dice."""
        offers = range(len(self.offers))
        chance: Array = self.chances @ [self.legal(boards, offer).any(axis=0) for offer in offers]
        return chance

    def allowed(self, boards: Array, stuck: Board | None = None) -> Array:
        """Whether each board may throw all the dice (first row) and one die (second, if any)."""
        rules, top = self.rules, self.rules.dice.sides
        stuck = self.stuck if stuck is None else stuck
        if len(self.weights) == 1:
            return np.ones((1, len(boards)), dtype=bool)
        if callable(rules.one_die) and stuck == self.stuck:
            one = np.frombuffer(rules.one_die_answers, dtype=bool)[boards]
        elif callable(rules.one_die):
            tiles = (in_order(self.move(bits) + stuck) for bits in boards.tolist())
            one = np.array(list(map(rules.allows_one_die, tiles)))
        elif rules.one_die == "high_shut":
            high = self.mask(tile for tile in self.tiles if tile > top)
            one = (boards & high == 0) & (max(stuck, default=0) <= top)
        elif rules.one_die == "low_total":
            exposed = self.add_up(self.tiles, boards) + sum(stuck)
            for front, back in rules.behind.items():
                if back in self.bit or back in stuck:
                    exposed -= int(back) * self.is_open(front, boards)
            one = exposed <= top
        elif rules.one_die == "last_one":
            one = self.add_up(self.tiles, boards) + sum(stuck) == 1
        else:
            one = np.ones(len(boards), dtype=bool)
        return np.array([~(one & rules.one_die_forced), one])

    def thrown(self, boards: Array) -> Array:
        """Which offers (rows) can come up on which boards (columns)."""
        return np.asarray((self.weights > 0).T @ self.allowed(boards))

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
        counts = np.bitwise_count(np.arange(self.size, dtype=np.uint32))
        for count in range(len(self.tiles), -1, -1):
            layer = np.flatnonzero(reached[: self.size] & (counts == count))
            for first in range(0, len(layer), CHUNK):
                yield layer[first : first + CHUNK]

    # One board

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

    def options(self, board: int, offer: int) -> list[int]:
        """The boards that the legal moves leave, in the order of the offer."""
        return [left for left in self.after(np.array([board]), offer)[:, 0].tolist() if left >= 0]


@lru_cache(maxsize=16)
def _subset_sums(amounts: tuple[int, ...]) -> Array:
    sums = np.zeros(1, dtype=np.int64)
    for amount in amounts:
        sums = np.concatenate([sums, sums + int(amount)])
    return sums
