"""How many games could have been won, given the dice. There are two readings of that.

shared: each turn has one throw, shared by all boards. The state is the set of boards still alive,

    P(S) = 1 if S holds the shut box, else E[ P(the boards that the throw leads to from S) ].

rerolled: every branch throws its own dice, so it is no chance that any player has,

    lose(b) = product over dice counts of  E[ product over moves of lose(b') ].
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from fractions import Fraction
from functools import cache, lru_cache
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from ..game.dice import Dice
from ..game.rules import Rules
from ..game.table import ALL_DICE, ONE_DIE, Table
from ..support import limits
from ..support.checks import Seed, flag, generator, one_of, whole
from ..support.progress import progress
from ..support.results import Array, Estimate, Number
from .backward import Recursion
from .best import solve
from .lines import Reading, alive_boards, reading_of

MODELS = ("shared", "rerolled")
BITSET_BOARDS = 2**15  # beyond this, a set of boards is too long an integer to be quick


def winnable(
    rules: Rules, model: str = "shared", exact: bool = False, *, budget: int | None = None
) -> Number:
    """The share of games under `rules` that can be won in hindsight, without sampling.

    In the `model` "shared" every line of play has the same throws, and in "rerolled" each has
    its own. The shared search gives a fraction if `exact`, and stops with `TooLarge` once it
    holds `budget` sets of boards.

    >>> winnable(Rules(one_die="never"), exact=True)
    Fraction(35974417, 408146688)
    """
    table = Table(rules)
    flag("exact", exact)
    if one_of("model", model, MODELS) == "rerolled":
        if exact:
            raise ValueError(
                "The exact fraction of the rerolled model is astronomically long. "
                "Leave out exact=True: the float is not sampled either."
            )
        return _rerolled(table)
    chance = sum(_shared(table, budget).values(), Fraction(0))
    return chance if exact else float(chance)


def sample_winnable(
    rules: Rules, model: str = "shared", games: int = 10_000, seed: Seed = None
) -> Estimate:
    """The sampled twin of `winnable` (see there for `rules` and `model`): deal `games` games
    from this `seed`, and try every move on every board. Returns an `Estimate`.
    """
    table = Table(rules)
    deal = {"shared": _shared_games, "rerolled": _rerolled_games}[one_of("model", model, MODELS)]
    games = whole("games", games, most=limits.GAMES)
    outcomes = deal(table, generator(seed))
    wins = 0
    for _ in progress("Searching games", range(0 if table.stuck else games)):
        wins += next(outcomes)
    return Estimate(wins, games)


def winnable_by_first_throw(rules: Rules, *, budget: int | None = None) -> "pd.Series[float]":
    """The shared model's chance under `rules`, given the total of all the dice on the first
    throw. `budget` is as for `winnable`.
    """
    joint = pd.Series(_shared(Table(rules), budget), dtype=object)
    return (joint / rules.dice.totals(exact=True)).astype(float).rename_axis("total")


def _throws_by_first_die(table: Table) -> dict[tuple[int, ...], int]:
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


def _readings(table: Table) -> Counter[Reading]:
    """The weight of each way that a throw can read."""
    weights: Counter[Reading] = Counter()
    for faces, weight in _throws_by_first_die(table).items():
        weights[reading_of(table, faces)] += weight
    return weights


class _Sets:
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
        hopeful = solve(table.rules).values(np.arange(table.size + 1)) > 0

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
        readings: list[Any] = [(*reading, weight) for reading, weight in _readings(table).items()]
        may_all, may_one = (*self.allowed, 0)[:2]
        known: dict[int, int] = {}  # never 0, as every board in a set can still win

        @cache
        def moves_within(row: int, length: int) -> list[tuple[int, int, int]]:
            """The moves of these dice that some board in a set of this bit length could make."""
            return [
                (offer, holders, shift)
                for offer, moves in enumerate(self.moves)
                for holders, shift in moves
                if weights[row][offer] and holders % (1 << length)
            ]

        def images(row: int, readers: int) -> list[int]:
            lefts = [0] * len(self.moves)
            for offer, holders, shift in moves_within(row, readers.bit_length() | 31):
                if movers := readers & holders:
                    lefts[offer] |= movers >> shift
            return lefts

        def chance(alive: int) -> int:
            if alive & 1:
                return one
            if len(known) > budget:
                raise _too_large(f"it passed its budget of {budget:,} sets of boards")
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


def _too_large(reason: str) -> limits.TooLarge:
    return limits.TooLarge(
        f"The exact hindsight search is too large: {reason}. "
        "Use sample_winnable(rules), which gives an estimate with an interval."
    )


def _shared(table: Table, budget: int | None) -> dict[int, Fraction]:
    """The chance that the first throw has each total and the game can be won."""
    budget = limits.HINDSIGHT_SETS if budget is None else whole("budget", budget)
    joint = dict.fromkeys(table.rules.dice.totals().index, Fraction(0))
    if table.stuck:
        return joint
    if table.board_count > limits.HINDSIGHT_BOARDS:
        raise _too_large(
            f"these rules have {table.board_count:,} boards, and the limit is "
            f"{limits.HINDSIGHT_BOARDS:,}"
        )
    sets = _Sets(table)
    with closing(progress("Searching sets of boards", repeat(None))) as ticks:
        chance = cache(sets.search(budget, ticks))
        for faces, weight in _throws_by_first_die(table).items():
            left = sets.step(sets.start, reading_of(table, faces))
            joint[sum(faces)] += Fraction(weight * chance(left), sets.one * table.denominator)
    return joint


def _rerolled(table: Table) -> float:
    """Work with log(lose), so that neither tiny nor near-certain chances lose their digits."""

    def average(logs: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log1p(np.maximum(table.chances @ np.expm1(logs), -1.0)))

    def ending(boards: Array) -> Array:
        return np.where(table.won(boards), -math.inf, 0.0)

    if table.stuck:
        return 0.0
    return -math.expm1(Recursion(table, np.add, 0.0, average, ending).values()[table.start]) + 0.0


def _draws(rng: np.random.Generator, chances: Array) -> Iterator[int]:
    while True:
        yield from rng.choice(len(chances), size=4096, p=chances).tolist()


def _shared_games(table: Table, rng: np.random.Generator) -> Iterator[bool]:
    weights = _readings(table)
    readings = list(weights)
    draws = _draws(rng, np.array([weight / table.denominator for weight in weights.values()]))
    sets = _Sets(table) if table.board_count <= BITSET_BOARDS else None
    while sets:
        alive = sets.start
        while alive and not alive & 1:
            alive = sets.step(alive, readings[next(draws)])
        yield alive > 0
    while True:
        throws = [readings[next(draws)] for _ in table.tiles]
        yield bool(table.won(alive_boards(table, throws, hopeful=True)[-1]).any())


def _rerolled_games(table: Table, rng: np.random.Generator) -> Iterator[bool]:
    draws = [_draws(rng, row) for row in table.chances]
    options = lru_cache(maxsize=2**18)(table.options)

    @lru_cache(maxsize=2**16)
    def dice_for(board: int) -> list[Iterator[int]]:
        return [draws[row] for row in np.flatnonzero(table.allowed(np.array([board])))]

    while True:
        waiting, tried = [table.start], 0
        while waiting and waiting[-1]:
            board = waiting.pop()
            for dice in dice_for(board):
                waiting += options(board, next(dice))
            tried += 1
            if tried > limits.REROLLED_BRANCHES:
                raise limits.TooLarge(
                    f"One game grew past {limits.REROLLED_BRANCHES:,} branches. "
                    'Use winnable(rules, "rerolled"), which needs no sampling.'
                )
        yield bool(waiting)
