"""A race: everyone has a box and one throw a turn, and a throw with no move only passes.

The seats never meet, so each is followed alone. With T the throws that a seat needs, it wins in
round r if its T is r, no earlier seat's is r or less, and no later seat's is less than r.

The fewest throws on average, from a board b, are

    E(b) = min over dice counts of  (1 + sum over playable throws of  P * min E(b')) / P(playable).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..game.rules import Rules
from ..game.table import NO_MOVE, Table
from ..support import limits
from ..support.progress import progress
from ..support.results import Array, InRounds, Pairs
from ..support.words import ordinal
from .backward import Recursion
from .policy import Best, Policy
from .strategies import Strategy, alike, as_policy, read_seats

TAIL = 1e-15  # a race is followed until less than this is left, which keeps 12 digits of its mean
MISS, FOR_EVER = -1.0, 1e100  # in place of a number of throws


@dataclass(frozen=True, repr=False)
class Race(InRounds):
    """How a race goes. `shares` holds each seat's chance of winning it."""

    rules: Rules
    shares: tuple[float, ...]
    _rounds: Pairs

    def __repr__(self) -> str:
        return f"<Race won by seat: {self._in_words()} ({self.rules})>"


def race(rules: Rules, strategies: Sequence[Strategy]) -> Race:
    """A race, in which each turn is one throw and the first shut box wins. Returns a `Race`.

    Parameters
    ----------
    rules, strategies
        The box, and a strategy for each of 1 to 8 seats: as for `evaluate`, or "quickest",
        which takes the fewest throws on average.

    >>> round(race(Rules(), ["quickest"] * 4).shares[0], 3)
    0.288
    """
    seats, table = read_seats(strategies, "quickest"), Table(rules)
    table.check_size("A race")
    firsts, players = alike(seats), {}
    for first in dict.fromkeys(firsts):  # like seats are followed once
        policy = _quickest(table) if seats[first] == "quickest" else as_policy(table, seats[first])
        players[first] = _Player(policy, first)
    most = min(limits.ROUNDS, limits.RACE_STEPS // sum(len(p.chances) for p in players.values()))
    shares, lengths, before = np.zeros(len(seats)), [], np.ones(len(seats))
    for played in progress("Racing", iter(range(1, most + 1))):
        thrown = {seat: player.throw() for seat, player in players.items()}
        shut, left = np.array([thrown[first] for first in firsts]).T
        won = [shut[n] * left[:n].prod() * before[n + 1 :].prod() for n in range(len(seats))]
        shares, before = shares + won, left
        if ends := float(sum(won)):
            lengths.append((played, min(ends, 1.0)))
        if left.prod() < TAIL:
            return Race(rules, tuple(shares.clip(0, 1).tolist()), tuple(lengths))
    raise limits.TooLarge(
        f"This race may go on for more than {most:,} rounds, which is the limit on this box. Use "
        "fewer tiles, or dice that make every tile more often."
    )


def _quickest(table: Table) -> Policy:
    return Best(Recursion(table, np.minimum, math.inf, partial(_mean_throws, table), _ending))


def _ending(boards: Array) -> Array:
    return np.where(boards == 0, 0.0, MISS)


def _mean_throws(table: Table, best: Array) -> Array:
    playable, after = table.chances @ (best != MISS), table.chances @ best.clip(0)
    throws = np.full_like(after, FOR_EVER)
    np.divide(1 + after, playable, out=throws, where=playable > 0)
    return np.asarray(throws)


class _Player:
    """Where one throw takes a box, as a list of steps, and where the box may be so far."""

    def __init__(self, policy: Policy, seat: int):
        table = policy.table
        steps = zip(*self._steps(policy, seat), strict=True)
        self.sources, self.targets, self.chances = map(np.concatenate, steps)
        self.mass: Array = np.zeros(table.size)
        self.mass[table.start] = 1

    @staticmethod
    def _steps(policy: Policy, seat: int) -> Iterator[tuple[Array, Array, Array]]:
        table = policy.table
        reached = np.zeros(table.size, dtype=bool)
        reached[table.start] = True
        for boards in table.descend(reached):
            boards = boards[~table.won(boards)]
            misses, moves = np.zeros((2, len(boards)))
            for live, chance, after, ways in policy.steps(boards, table.chances):
                misses[live] += chance * (ways == 0)
                moves[live] += ways
                rows, columns = np.nonzero(after != NO_MOVE)
                reached[after[rows, columns]] = True
                yield boards[live[columns]], after[rows, columns], (chance / ways.clip(1))[columns]
            if not moves.all():
                raise limits.DoesNotApply(
                    f"The {ordinal(seat)} seat can be stuck for ever on the board "
                    f"{table.board(int(boards[moves.argmin()]))}, where no throw of its dice "
                    "allows a move. A race needs rules, such as a one-die rule, that can clear it."
                )
            yield boards, boards, misses

    def throw(self) -> tuple[float, float]:
        """The chance that the next throw is the one that shuts the box, and that none has yet."""
        moved = self.mass[self.sources] * self.chances
        self.mass = np.bincount(self.targets, moved, minlength=len(self.mass))
        return float(self.mass[0]), float(self.mass[1:].sum())
