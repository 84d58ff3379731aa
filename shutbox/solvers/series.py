"""A whole evening: several rounds of one game each, with the scores added up.

With fixed strategies the seats are independent. So each seat's total is followed by itself, a
round being one convolution with its scores, and the seats meet only in the last step: a seat
with total t takes

    E[ 1 / (1 + ties) ; nobody is lower ] = integral from 0 to 1 of  product over the others of
                                            ( P(worse than t) + u * P(equal to t) )  du.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.scoring import advising_a_scoring, check_scoring
from ..game.table import Table
from ..support import limits
from ..support.checks import whole
from ..support.progress import progress
from ..support.results import Array, InRounds, Pairs
from .evaluation import evaluate
from .scoreboard import watch_scoreboard
from .strategies import Strategy, alike, read_seats

TAIL = 1e-12  # an evening with a limit is followed until less than this is left
# Gauss's rule on [0, 1], which is exact for the polynomial of up to eight seats
_NODES, _WEIGHTS = (np.array(np.polynomial.legendre.leggauss(4)) + np.array([[1], [0]])) / 2


@dataclass(frozen=True, repr=False)
class Series(InRounds):
    """How an evening goes. `anyone_shuts` is the chance that some game of it shuts the box."""

    rules: Rules
    scoring: str
    shares: tuple[float, ...]
    anyone_shuts: float
    _rounds: Pairs

    def __repr__(self) -> str:
        return f"<Shares by seat: {self._in_words()} ({self.rules})>"


@dataclass(frozen=True, eq=False)  # like seats share one, and so are followed once
class _Totals:
    """Totals in rising order with their chances, which add up to less if some are left out."""

    values: Array
    chances: Array

    @property
    def mass(self) -> float:
        return float(self.chances.sum())

    def where(self, keep: Array) -> "_Totals":
        return _Totals(self.values[keep], self.chances[keep])

    def plus(self, score: "_Totals") -> "_Totals":
        """The convolution: every total with every score."""
        if (pairs := len(self.values) * len(score.values)) > limits.SERIES_PAIRS:
            raise _too_large(f"one round has {pairs:,} totals", limits.SERIES_PAIRS)
        if pairs and (int(np.ptp(self.values)) + 1) * (int(np.ptp(score.values)) + 1) < 30 * pairs:
            dense = np.convolve(self._dense(), score._dense())  # few gaps, so no need to sort
            lowest = self.values[0] + score.values[0]
            return _Totals(lowest + np.flatnonzero(dense), dense[dense > 0])
        sums = np.add.outer(self.values, score.values).ravel()
        chances = np.outer(self.chances, score.chances).ravel()
        if pairs and np.ptp(sums) < 4 * pairs:  # close enough together to be counted
            dense = np.bincount(sums - sums[0], chances)
            return _Totals(sums[0] + np.flatnonzero(dense), dense[dense > 0])
        values, places = np.unique(sums, return_inverse=True)
        return _Totals(values, np.bincount(places, chances))

    def _dense(self) -> Array:
        return np.bincount(self.values - self.values[0], self.chances)

    def against(self, totals: Array) -> tuple[Array, Array]:
        """The chance of being worse than each of these totals, and of equalling it."""
        tail = np.append(self.chances[::-1].cumsum()[::-1], 0)
        level, worse = (tail[np.searchsorted(self.values, totals, s)] for s in ("left", "right"))
        return worse, level - worse


class _Round(NamedTuple):
    """One seat after a round that it played."""

    totals: _Totals
    below: _Totals  # those of them that are under the limit
    over: _Totals  # and the rest
    gone: float  # the chance that it reached the limit in an earlier round


def series(
    rules: Rules,
    strategies: Sequence[Strategy],
    *,
    rounds: int | None = None,
    out_at: int | None = None,
    stop_at: int | None = None,
    scoring: str = "sum",
) -> Series:
    """An evening, in which scores add up and the lowest total wins. Returns a `Series`.

    Parameters
    ----------
    rules, strategies, scoring
        The box, a strategy for each seat as for `evaluate`, and one of `SCORINGS`.
    rounds, out_at, stop_at
        Give one: the number of rounds, the total at which a player is out, or the total at
        which everyone stops.

    >>> round(series(Rules(), ["highest", "random"], rounds=5).shares[0], 3)
    0.955
    """
    given = {"rounds": rounds, "out_at": out_at, "stop_at": stop_at}
    if len(endings := [name for name in given if given[name] is not None]) != 1:
        raise ValueError("Give exactly one ending: rounds=5, out_at=45 or stop_at=100.")
    [ending] = endings
    goal = whole(ending, given[ending], most=limits.ROUNDS if ending == "rounds" else 10**15)
    seats = read_seats(strategies, "scoreboard")
    table = Table(rules)
    check_scoring(table, scoring)
    with advising_a_scoring(scoring):
        return _series(table, seats, ending, goal, scoring)


def _series(table: Table, seats: list[Strategy], ending: str, goal: int, scoring: str) -> Series:
    rules, firsts = table.rules, alike(seats)
    fixed = {n: _scores(rules, seats[n], scoring) for n in set(firsts) if seats[n] != "scoreboard"}
    if "scoreboard" in seats:
        if len(seats) != 2 or ending != "rounds":
            raise ValueError('The strategy "scoreboard" is for two seats and a number of rounds.')
        known = [(fixed[n].values, fixed[n].chances) if n in fixed else None for n in firsts]
        duel, no_shut = watch_scoreboard(table, scoring, known, goal)
        return Series(rules, scoring, duel, max(1 - no_shut, 0.0), ((goal, 1.0),))

    scores = [fixed[first] for first in firsts]
    if ending == "rounds" and len(fixed) == 1:  # like seats share equally, whatever their totals
        loses = max(1 - scores[0].where(scores[0].values == 0).mass, 0.0)
        no_shut = loses ** (goal * len(seats))
        return Series(rules, scoring, (1 / len(seats),) * len(seats), 1 - no_shut, ((goal, 1.0),))
    _check_length(scores, ending, goal)
    shares = np.array(list(_pots(scores, ending, goal)))
    # The same evening without its shut boxes has the chance that there is none.
    unshut = {score: score.where(score.values > 0) for score in scores}
    no_shut = sum(map(sum, _pots([unshut[score] for score in scores], ending, goal)))
    shuts = max(1 - float(no_shut), 0.0) if any(0 in s.values for s in scores) else 0.0
    lengths = [(r, min(c, 1.0)) for r, c in enumerate(shares.sum(axis=1).tolist(), 1) if c > 0]
    pairs = ((goal, 1.0),) if ending == "rounds" else tuple(lengths)
    return Series(rules, scoring, tuple(shares.sum(axis=0).clip(0, 1).tolist()), shuts, pairs)


def totals_after(rules: Rules, strategy: Strategy, rounds: int, scoring: str) -> "pd.Series[Any]":
    """The chance of each total that one player has after some rounds."""
    with advising_a_scoring(scoring):
        totals = score = _scores(rules, strategy, scoring)
        _check_length([score], "rounds", rounds)
        for _ in range(rounds - 1):
            totals = totals.plus(score)
    return pd.Series(totals.chances, totals.values)


def _scores(rules: Rules, strategy: Strategy, scoring: str) -> _Totals:
    found = evaluate(rules, strategy, scoring).scores
    if found.index[-1] > 10**14:  # so that no total leaves 64 bits
        raise _too_large(f"a score can have {len(str(found.index[-1]))} digits", 14)
    return _Totals(found.index.to_numpy(np.int64), found.to_numpy())


def _check_length(scores: list[_Totals], ending: str, goal: int) -> None:
    """Refuse at once an evening that cannot end, or that is plainly too long."""
    means = sorted(float(score.values @ score.chances) for score in scores)
    pace = means[-1] if ending == "stop_at" else means[:2][-1]  # of the seat that ends it
    if ending != "rounds" and not pace:
        raise limits.DoesNotApply(
            f"This evening can never end: the box is always shut, so totals never reach {goal}. "
            "Give a number of rounds instead."
        )
    if (rounds := goal if ending == "rounds" else goal / pace) > limits.ROUNDS:
        raise _too_large(f"it would last about {rounds:,.0f} rounds", limits.ROUNDS)
    steps, before = 0.0, math.ceil(rounds) - 1
    for score in dict.fromkeys(scores):
        count, spread = len(score.values), int(np.ptp(score.values))
        totals = min(math.comb(count + before - 1, before), spread * before + 1)
        if (pairs := count * totals) > limits.SERIES_PAIRS:
            raise _too_large(f"a round may have {pairs:.0e} totals", limits.SERIES_PAIRS)
        # Totals spread over a few standard deviations, which grow as the root of the rounds.
        steps += rounds**1.5 * count**2
    if steps > limits.SERIES_STEPS:
        raise _too_large(f"it needs about {steps:.0e} steps", limits.SERIES_STEPS)


def _too_large(reason: str, limit: int) -> limits.TooLarge:
    return limits.TooLarge(
        f"This evening is too large: {reason}, and the limit is {limit:,}. "
        "Use fewer rounds or a lower limit."
    )


def _pots(scores: list[_Totals], ending: str, goal: int) -> Iterator[Array]:
    """For each round, the share that each seat takes in evenings that end with it."""
    limit, steps = math.inf if ending == "rounds" else goal, 0
    start = _Totals(np.zeros(1, dtype=np.int64), np.ones(1))
    state = dict.fromkeys(scores, _Round(start, start, start.where(start.values > 0), 0.0))
    for played in progress("Adding rounds", iter(range(1, limits.ROUNDS + 1))):
        for score, (_, below, over, gone) in state.items():
            steps += len(below.values) * len(score.values)
            totals = below.plus(score)
            under, gone = totals.values < limit, gone + over.mass
            state[score] = _Round(totals, totals.where(under), totals.where(~under), gone)
        if steps > limits.SERIES_STEPS:
            raise _too_large(f"it passed {steps:,} steps", limits.SERIES_STEPS)
        seats = [state[score] for score in scores]
        if ending == "rounds":
            if played == goal:
                yield _lowest([seat.totals for seat in seats])
                return
            continue
        pot, left = _stop(seats) if ending == "stop_at" or len(seats) == 1 else _out(seats)
        yield pot
        if left < TAIL:
            return
    raise _too_large("it may go on for more rounds", limits.ROUNDS)


def _stop(seats: list[_Round]) -> tuple[Array, float]:
    """The shares if the evening ends now, because a total reached the limit, and what is left."""
    left = math.prod(seat.below.mass for seat in seats)
    if not any(seat.over.mass for seat in seats):
        return np.zeros(len(seats)), left
    pot = _lowest([seat.totals for seat in seats]) - _lowest([seat.below for seat in seats])
    return np.maximum(pot, 0), left


def _out(seats: list[_Round]) -> tuple[Array, float]:
    """The same if it ends because at most one is left: the survivor, or the least far over."""
    pot = _lowest([seat.over for seat in seats], [seat.gone for seat in seats])
    alive = np.ones(1)  # the chance of each number of survivors
    for place, seat in enumerate(seats):
        others = seats[:place] + seats[place + 1 :]
        already = math.prod(other.gone for other in others)  # then this round was never played
        by_now = math.prod(other.gone + other.over.mass for other in others)
        pot[place] += seat.below.mass * (by_now - already) - seat.over.mass * already
        alive = np.convolve(alive, [seat.gone + seat.over.mass, seat.below.mass])
    return np.maximum(pot, 0), float(alive[2:].sum())


def _lowest(seats: list[_Totals], absent: Sequence[float] = (0.0,) * limits.PLAYERS) -> Array:
    """Each seat's share when the lowest total takes the pot. An absent seat is no rival."""
    shares = np.zeros(len(seats))
    for place, seat in enumerate(seats):
        unbeaten = np.ones((len(_NODES), len(seat.values)))
        for other, rival in enumerate(seats):
            if other != place:
                worse, level = rival.against(seat.values)
                unbeaten *= absent[other] + worse + _NODES[:, None] * level
        shares[place] = _WEIGHTS @ unbeaten @ seat.chances
    return shares
