"""A whole evening: several rounds of one game each, with the scores added up.

With fixed strategies the seats are independent. So each seat's total is followed by itself, a
round being one convolution with its scores, and the seats meet only in the last step: a seat
with total t takes

    E[ 1 / (1 + ties) ; nobody is lower ] = integral from 0 to 1 of  product over the others of
                                            ( P(worse than t) + u * P(equal to t) )  du.

A head start is a total that begins below zero. Where points are good, as in `first_to`, a total is
the points with a minus sign, so the lowest still wins.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.scoring import advising_a_scoring, check_scoring, full_score
from ..game.table import Table
from ..support import limits
from ..support.checks import quote, whole
from ..support.progress import progress
from ..support.results import Array, InRounds, Pairs
from .evaluation import evaluate
from .scoreboard import watch_scoreboard
from .strategies import Strategy, alike, read_seats

TAIL = 1e-12  # an evening with a limit is followed until less than this is left
SORTED = 100  # a total that must be sorted or searched for takes this many times as long
# Gauss's rule on [0, 1], which is exact for the polynomial of up to eight seats
_NODES, _WEIGHTS = (np.array(np.polynomial.legendre.leggauss(4)) + np.array([[1], [0]])) / 2


@dataclass(frozen=True, repr=False)
class Series(InRounds):
    """How an evening goes. `anyone_shuts` is the chance that some game of it shuts the box."""

    rules: Rules | tuple[Rules, ...]
    scoring: str
    shares: tuple[float, ...]
    anyone_shuts: float
    _rounds: Pairs

    def __repr__(self) -> str:
        boxes = " | ".join(map(str, self.rules)) if isinstance(self.rules, tuple) else self.rules
        return f"<Shares by seat: {self._in_words()} ({boxes})>"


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

    def less(self, amount: int) -> "_Totals":
        return _Totals(self.values - amount, self.chances)

    def plus(self, score: "_Totals") -> "_Totals":
        """The convolution: every total with every score."""
        if (pairs := len(self.values) * len(score.values)) > limits.SERIES_PAIRS:
            raise _too_large(f"one round has {pairs:,} totals", limits.SERIES_PAIRS)
        if self._has_few_gaps(score):
            dense = np.convolve(self._dense(), score._dense())  # so there is no need to sort
            lowest = self.values[0] + score.values[0]
            return _Totals(lowest + np.flatnonzero(dense), dense[dense > 0])
        sums = np.add.outer(self.values, score.values).ravel()
        chances = np.outer(self.chances, score.chances).ravel()
        if pairs and np.ptp(sums) < 4 * pairs:  # close enough together to be counted
            dense = np.bincount(sums - sums[0], chances)
            return _Totals(sums[0] + np.flatnonzero(dense), dense[dense > 0])
        values, places = np.unique(sums, return_inverse=True)
        return _Totals(values, np.bincount(places, chances))

    def work(self, score: "_Totals") -> int:
        """How long `plus` takes, in steps."""
        return len(self.values) * len(score.values) * (1 if self._has_few_gaps(score) else SORTED)

    def _has_few_gaps(self, score: "_Totals") -> bool:
        if not (pairs := len(self.values) * len(score.values)):
            return False
        return (int(np.ptp(self.values)) + 1) * (int(np.ptp(score.values)) + 1) < 30 * pairs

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
    below: _Totals  # those of them that have not reached the limit
    over: _Totals  # and the rest
    gone: float  # the chance that it reached the limit in an earlier round


def series(
    rules: Rules | Sequence[Rules],
    strategies: Sequence[Strategy],
    *,
    rounds: int | None = None,
    out_at: int | None = None,
    stop_at: int | None = None,
    first_to: int | None = None,
    scoring: str = "sum",
    head_starts: Sequence[int] | None = None,
) -> Series:
    """An evening, in which scores add up and the lowest total wins. Returns a `Series`.

    Parameters
    ----------
    rules
        The box, or a list with a box for each seat.
    strategies, scoring
        A strategy for each seat, as for `evaluate`; and one of `SCORINGS`.
    rounds, out_at, stop_at, first_to
        Give one: the number of rounds, the total at which a player is out, the total at which
        everyone stops, or the points to play to. In the last, a game earns the points that it
        shuts, and the most points win.
    head_starts
        For each seat, the points to take off its total; with `first_to`, points already earned.

    >>> round(series(Rules(), ["highest", "random"], rounds=5).shares[0], 3)
    0.955
    """
    given = {"rounds": rounds, "out_at": out_at, "stop_at": stop_at, "first_to": first_to}
    if len(endings := [name for name in given if given[name] is not None]) != 1:
        raise ValueError(
            "Give exactly one ending: rounds=5, out_at=45, stop_at=100 or first_to=200."
        )
    [ending] = endings
    goal = whole(ending, given[ending], most=limits.ROUNDS if ending == "rounds" else 10**15)
    seats = read_seats(strategies, "scoreboard")
    several = isinstance(rules, list | tuple)
    boxes: list[Any] = _for_each("rules", rules, seats) if several else [rules] * len(seats)
    starts = read_head_starts(head_starts, seats)
    for box in boxes:
        check_terms(Table(box), scoring, ending)
    kept = rules if isinstance(rules, Rules) else tuple(boxes)
    with advising_a_scoring(scoring):
        if "scoreboard" not in seats:
            evening = Evening.of(boxes, seats, scoring, ending, goal)
            return Series(kept, scoring, *evening.result(starts))
        if len(seats) != 2 or ending != "rounds" or any(starts) or boxes[0] != boxes[1]:
            raise ValueError(
                'The strategy "scoreboard" is for two seats and a number of rounds, on one box '
                "and with no head starts."
            )
        fixed = [None if s == "scoreboard" else _scores(boxes[0], s, scoring) for s in seats]
        known = [(score.values, score.chances) if score else None for score in fixed]
        duel, no_shut = watch_scoreboard(Table(boxes[0]), scoring, known, goal)
        return Series(kept, scoring, duel, max(1 - no_shut, 0.0), ((goal, 1.0),))


def _for_each(name: str, values: Any, seats: Sequence[object]) -> list[Any]:
    listed = isinstance(values, Iterable) and not isinstance(values, str | dict)
    if not listed or len(found := list(islice(values, len(seats) + 1))) != len(seats):
        raise ValueError(
            f"{name} must list one for each of the {len(seats)} seats, not {quote(values)}."
        )
    return found


def read_head_starts(given: Any, seats: Sequence[object]) -> tuple[int, ...]:
    starts = [0] * len(seats) if given is None else _for_each("head_starts", given, seats)
    return tuple(whole("A head start", start, least=0, most=10**15) for start in starts)


def check_terms(table: Table, scoring: str, ending: str) -> None:
    check_scoring(table, scoring)
    if (scoring, ending) == ("digits", "first_to"):
        raise limits.DoesNotApply(
            "first_to adds up the points that are shut, so score by sum or count."
        )


@dataclass(frozen=True)
class Evening:
    """An evening, ready to be played with any head starts.

    adds: what one game adds to each seat's total. Like seats share one.
    shuts: what a shut box adds, for each seat.
    spend: told of the steps that are about to be taken, so that a search can call a halt.
    """

    adds: list[_Totals]
    shuts: list[int]
    ending: str
    goal: int
    spend: Callable[[int], None] = lambda steps: None

    @classmethod
    def of(
        cls, boxes: Sequence[Any], seats: Sequence[Strategy], scoring: str, ending: str, goal: int
    ) -> "Evening":
        firsts, adds, shuts = alike(list(zip(boxes, seats, strict=True))), {}, {}
        for first in set(firsts):
            full = full_score(boxes[first], scoring) if ending == "first_to" else 0
            adds[first] = _scores(boxes[first], seats[first], scoring).less(full)
            shuts[first] = -full
        return cls([adds[n] for n in firsts], [shuts[n] for n in firsts], ending, goal)

    def result(self, starts: Sequence[int]) -> tuple[tuple[float, ...], float, Pairs]:
        """The shares, the chance that anyone shuts the box, and that of each number of rounds."""
        shuts = dict(zip(self.adds, self.shuts, strict=True))
        unshut = {add: add.where(add.values > shut) for add, shut in shuts.items()}
        if self.ending == "rounds":
            no_shut = math.prod(min(unshut[add].mass, 1.0) ** self.goal for add in self.adds)
            shares, lengths = self.shares(starts), [(self.goal, 1.0)]
        else:  # the same evening without its shut boxes has the chance that there is none
            pots = self._by_round(starts)
            without = _pots(self, [unshut[add] for add in self.adds], starts)
            no_shut, ends = sum(map(sum, without)), pots.sum(axis=1).tolist()
            lengths = [(r, min(chance, 1.0)) for r, chance in enumerate(ends, 1) if chance > 0]
            shares = pots.sum(axis=0)
        can_shut = any(len(rest.values) < len(add.values) for add, rest in unshut.items())
        anyone_shuts = max(1 - float(no_shut), 0.0) * can_shut
        return tuple(shares.clip(0, 1).tolist()), anyone_shuts, tuple(lengths)

    def shares(self, starts: Sequence[int]) -> Array:
        if self.ending != "rounds":
            return np.asarray(self._by_round(starts).sum(axis=0))
        if len(set(zip(self.adds, starts, strict=True))) == 1:  # like seats need no totals
            return np.full(len(starts), 1 / len(starts))
        self.spend(SORTED * sum(len(self._totals[add].values) for add in self.adds))
        seats = zip(self.adds, starts, strict=True)
        return _lowest([self._totals[add].less(start) for add, start in seats])

    @cached_property
    def _totals(self) -> dict[_Totals, _Totals]:
        return _after(self.adds, self.goal)

    def _by_round(self, starts: Sequence[int]) -> Array:
        _check_length(self.adds, self.length(starts))
        return np.array(list(_pots(self, self.adds, starts)))

    def length(self, starts: Sequence[int]) -> float:
        """About how many rounds it lasts."""
        if self.ending == "rounds":
            return self.goal
        needed = []
        for add, start in zip(self.adds, starts, strict=True):
            far = self.goal - start if self.ending == "first_to" else self.goal + start
            pace = abs(float(add.values @ add.chances))
            needed.append(1 if far <= 0 else max(far / pace, 1) if pace else math.inf)
        rounds = sorted(needed)[-2:][0] if self.ending == "out_at" else min(needed)
        if rounds == math.inf:
            why = "nothing is ever shut" if self.ending == "first_to" else "the box is always shut"
            raise limits.DoesNotApply(
                f"This evening can never end: {why}, so totals never reach {self.goal}. "
                "Give a number of rounds instead."
            )
        return rounds


def totals_after(rules: Rules, strategy: Strategy, rounds: int, scoring: str) -> "pd.Series[Any]":
    """The chance of each total that one player has after some rounds."""
    with advising_a_scoring(scoring):
        [totals] = _after([_scores(rules, strategy, scoring)], rounds).values()
    return pd.Series(totals.chances, totals.values)


def _scores(rules: Rules, strategy: Strategy, scoring: str) -> _Totals:
    found = evaluate(rules, strategy, scoring).scores
    if found.index[-1] > 10**14:  # so that no total leaves 64 bits
        raise _too_large(f"a score can have {len(str(found.index[-1]))} digits", 14)
    return _Totals(found.index.to_numpy(np.int64), found.to_numpy())


def _after(adds: list[_Totals], rounds: int) -> dict[_Totals, _Totals]:
    """The totals that each of these reaches in some rounds."""
    _check_length(adds, rounds)
    totals, steps = {add: add for add in adds}, 0
    for _ in progress("Adding rounds", range(rounds - 1)):
        steps = _counted(steps, totals.items())
        totals = {add: total.plus(add) for add, total in totals.items()}
    return totals


def _counted(steps: int, pairs: Iterable[tuple[_Totals, _Totals]]) -> int:
    """The steps so far, after one more round of these convolutions."""
    steps += sum(len(one.values) * len(other.values) for one, other in pairs)
    if steps > limits.SERIES_STEPS:
        raise _too_large(f"it passed {steps:,} steps", limits.SERIES_STEPS)
    return steps


def _check_length(adds: list[_Totals], rounds: float) -> None:
    """Refuse at once an evening that is plainly too long."""
    if rounds > limits.ROUNDS:
        raise _too_large(f"it would last about {rounds:,.0f} rounds", limits.ROUNDS)
    steps, before = 0.0, math.ceil(rounds) - 1
    for score in dict.fromkeys(adds):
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


def _pots(evening: Evening, adds: list[_Totals], starts: Sequence[int]) -> Iterator[Array]:
    """For each round of an evening with a limit, the share that each seat takes if it ends then."""
    keys, state, steps = list(zip(adds, starts, strict=True)), {}, 0
    ending, goal = evening.ending, evening.goal
    for add, start in keys:
        begun = _Totals(np.array([-start]), np.ones(1))
        state[add, start] = _Round(begun, begun, begun.where(begun.values > 0), 0.0)
    for _ in progress("Adding rounds", iter(range(limits.ROUNDS))):
        steps = _counted(steps, ((add, seat.below) for (add, _), seat in state.items()))
        evening.spend(sum(seat.below.work(add) for (add, _), seat in state.items()))
        for key, (_old, below, over, gone) in state.items():
            totals, gone = below.plus(key[0]), gone + over.mass
            short = -totals.values < goal if ending == "first_to" else totals.values < goal
            state[key] = _Round(totals, totals.where(short), totals.where(~short), gone)
        seats = [state[key] for key in keys]
        pot, left = _out(seats) if ending == "out_at" and len(seats) > 1 else _stop(seats)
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
