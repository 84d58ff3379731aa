"""The sets of boards that shared hindsight searches, and what each throw makes of them."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from ..game.dice import Dice
from ..game.table import ALL_DICE, ONE_DIE, Table
from ..support import limits
from ..support.results import Array
from .best import solve
from .lines import Reading, reading_of


def throws_by_first_die(table: Table) -> dict[tuple[int, ...], int]:
    """The weight of each throw, keeping the first die apart where a board may read it alone."""
    dice = table.rules.dice
    if len(table.weights) == 1:
        return dice.throws()
    rests = Dice(dice.count - 1, dice.sides, dice.each[1:]).throws()
    return {
        first + rest: chance * weight
        for first, chance in dice.only(1).throws().items()
        for rest, weight in rests.items()
    }


def throw_readings(table: Table) -> Counter[Reading]:
    """The weight of each way that a throw can read."""
    weights: Counter[Reading] = Counter()
    for faces, weight in throws_by_first_die(table).items():
        weights[reading_of(table, faces)] += weight
    return weights


def hopeful_boards(table: Table) -> Array:
    """For each board, and last for NO_MOVE, whether some throws could win it."""
    return solve(table.rules).values(np.arange(table.size + 1)) > 0


class Sets:
    """Sets of boards as integers with a bit for each board, so that a move is a mask and a shift.

    A column of two tiles has three states, so it counts in threes. Boards that no throws could
    ever win are left out, which lets more sets coincide.
    """

    def __init__(self, table: Table):
        self.table = table
        self.one = int(table.denominator ** len(table.tiles))  # a chance of 1, as a whole number
        front_of = {back: front for front, back in table.columns}
        place, next_place = {}, 1
        for bit in reversed(table.bit.values()):
            if bit not in front_of:
                place[bit] = next_place
                next_place *= 3 if bit in front_of.values() else 2
        places = [place[front_of.get(bit, bit)] for bit in table.bit.values()]
        boards = table.every_board()
        boards = boards[np.argsort(table.add_up(places, boards))]
        hopeful = hopeful_boards(table)

        def as_set(members: Array) -> int:
            return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")

        self.start = 1 << (len(boards) - 1)
        self.allowed = [as_set(row) for row in table.allowed(boards)]
        self.moves = []  # for each offer: (the boards that can make a move, its shift)
        for offer, masks in enumerate(table.masks):
            holders = map(as_set, hopeful[table.after(boards, offer)])
            shifts = table.add_up(places, np.array(masks) & table.start).tolist()
            self.moves.append([move for move in zip(holders, shifts, strict=True) if move[0]])

    def step(self, alive: int, reading: Reading) -> int:
        left = 0
        for allowed, offer in zip(self.allowed, reading, strict=True):
            if offer is not None and (readers := alive & allowed):
                for holders, shift in self.moves[offer]:
                    left |= (readers & holders) >> shift
        return left

    def search(self, budget: int, ticks: Iterator[None]) -> Callable[[int], int]:
        """A function from a set of boards to its chance of a win, in units of 1 / self.one."""
        table, one = self.table, self.one
        budget = min(budget, limits.HINDSIGHT_BYTES * 8 // table.board_count)
        weights = table.weights.tolist()
        readings: list[Any] = [
            (*reading, weight) for reading, weight in throw_readings(table).items()
        ]
        may_all, may_one = (*self.allowed, 0)[:2]
        known: dict[int, int] = {}  # never 0, as every board in a set can still win
        steps = 0.0

        @cache
        def moves_within(row: int, length: int) -> list[tuple[int, int, int]]:
            """The moves of these dice that some board in a set of this bit length could make."""
            within = (1 << length) - 1
            return [
                (offer, holders, shift)
                for offer, moves in enumerate(self.moves)
                for holders, shift in moves
                if weights[row][offer] and holders & within
            ]

        def images(row: int, readers: int) -> list[int]:
            nonlocal steps
            lefts, length = [0] * len(self.moves), readers.bit_length() | 31
            moves = moves_within(row, length)
            # A step is one operation on a small set. A set of 1,000 bits takes twice as long.
            steps += (len(moves) + len(readings)) * (1 + length / 1000)
            if steps > limits.HINDSIGHT_STEPS:
                raise search_too_large(f"it passed its limit of {limits.HINDSIGHT_STEPS:,} steps")
            for offer, holders, shift in moves:
                if movers := readers & holders:
                    lefts[offer] |= movers >> shift
            return lefts

        def chance(alive: int) -> int:
            if alive & 1:
                return one
            if len(known) > budget:
                raise search_too_large(f"it passed its budget of {budget:,} sets of boards")
            with_all, with_one = alive & may_all, alive & may_one
            mean = 0
            if with_all and with_one:
                by_all, by_one = images(ALL_DICE, with_all), images(ONE_DIE, with_one)
                for total, first, weight in readings:
                    if by_all[total] & 1 or by_one[first] & 1:
                        mean += weight * one
                    elif left := by_all[total] | by_one[first]:
                        mean += weight * (known.get(left) or chance(left))
            else:
                row = ONE_DIE if with_one else ALL_DICE
                for left, weight in zip(images(row, alive), weights[row], strict=True):
                    if left:
                        mean += weight * (known.get(left) or chance(left))
            known[alive] = found = mean // table.denominator
            next(ticks)
            return found

        return chance


def search_too_large(reason: str) -> limits.TooLarge:
    return limits.TooLarge(
        f"The exact hindsight search is too large: {reason}. "
        "Use sample_winnable(rules), which gives an estimate with an interval."
    )
