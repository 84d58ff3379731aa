"""Pearson's test of a die against equal faces, or of totals against those of some dice."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..game.dice import Dice
from ..support import limits
from ..support.checks import Seed, generator, quote, whole
from ..support.results import Array, steady
from ..support.words import counted

ENOUGH = 5  # throws for each face, from which the chi-square curve is a good approximation
EXACT_STEPS = 3 * 10**8  # beyond this, a p-value is approximated or, for few throws, sampled


@dataclass(frozen=True, repr=False)
class Fairness:
    """weights: the counts of the faces, ready for `Dice`.
    p_value: the chance that a fair die strays at least this far.
    method: how that was found: "exact" where that is quick, or else "chi-square" or "sampled".
    dice: in a test of totals, the dice that they were held against.
    """

    weights: tuple[int, ...]
    statistic: float
    p_value: float
    method: str
    dice: Dice | None = None

    @property
    def counts(self) -> "pd.Series[int]":
        return pd.Series(self.weights, self.expected.index, name="count")

    @property
    def expected(self) -> "pd.Series[float]":
        """The share that each face, or each total, should have."""
        if self.dice:
            return _total_chances(self.dice)
        faces = pd.RangeIndex(1, len(self.weights) + 1, name="face")
        return pd.Series(1 / len(faces), faces)

    def __repr__(self) -> str:
        return (
            f"<{counted(sum(self.weights), 'throw')}: chi-square {self.statistic:.5g}, "
            f"p = {self.p_value:.2g} ({self.method})>"
        )


def fairness(
    faces: Iterable[int] | None = None,
    sides: int = 6,
    *,
    counts: Iterable[int] | None = None,
    dice: Dice | str | None = None,
    seed: Seed = 0,
) -> Fairness:
    """Pearson's test of one die, or of the totals of several. Returns a `Fairness`.

    Parameters
    ----------
    faces, sides, counts
        The faces that it showed and its number of sides, or else the count of each face.
    dice
        Such as "2d6". The faces are then totals of these, and the counts start at the lowest total.
    seed
        For the few cases whose p-value is sampled.

    >>> round(fairness(counts=[3407, 3631, 3176, 2916, 3448, 3422]).statistic, 2)
    94.19
    """
    from scipy import stats

    if (faces is None) == (counts is None):
        raise ValueError("Give either the faces that were thrown, or counts=[...] for each face.")
    if dice is not None:
        return _of_totals(faces, counts, Dice.parse(dice), seed)
    if counts is None:
        sides = whole("sides", sides, most=limits.SIDES)
        counts = _count(faces, range(1, sides + 1), f"A die with {sides} sides", "sides, or dice")
    seen = _checked(counts)
    whole("The number of faces", len(seen), least=2, most=limits.SIDES)
    throws = int(seen.sum())
    statistic, p_value = stats.chisquare(seen)
    method = "chi-square"
    if len(seen) == 2:
        p_value, method = 2 * stats.binom.cdf(seen.min(), throws, 0.5), "exact"
    elif throws < ENOUGH * len(seen) or _steps(seen) <= EXACT_STEPS:
        p_value, method = _small_sample(seen, seed)
    return Fairness(tuple(seen.tolist()), float(statistic), min(float(p_value), 1.0), method)


def _of_totals(totals: Any, counts: Iterable[int] | None, dice: Dice, seed: Seed) -> Fairness:
    from scipy import stats

    chances = _total_chances(dice)
    every = range(dice.count, dice.count * dice.sides + 1)
    seen = _checked(_count(totals, every, str(dice), "dice") if counts is None else counts)
    if len(seen) != len(every):
        raise ValueError(
            f"Give {len(every)} counts for {dice}, one for each total from {every[0]} to "
            f"{every[-1]}, not {len(seen)}."
        )
    can = chances.to_numpy() > 0
    if seen[~can].any():
        raise ValueError(f"{dice} cannot show {chances.index[~can & (seen > 0)][0]}. Set dice.")
    shares, throws = chances.to_numpy()[can], int(seen.sum())
    statistic = float(((seen[can] - throws * shares) ** 2 / (throws * shares)).sum())
    if steady(throws * shares.min()) >= ENOUGH and len(shares) > 1:
        p_value, method = float(stats.chi2.sf(statistic, len(shares) - 1)), "chi-square"
    else:
        p_value, method = _sampled(seen[can], shares, seed), "sampled"
    return Fairness(tuple(seen.tolist()), statistic, p_value, method, dice)


def _total_chances(dice: Dice) -> "pd.Series[float]":
    every = pd.RangeIndex(dice.count, dice.count * dice.sides + 1, name="total")
    return dice.totals().reindex(every, fill_value=0.0)


def _checked(counts: Iterable[int]) -> Array:
    seen = np.array([whole("A count", count, least=0, most=10**15) for count in counts])
    if not seen.sum():
        raise ValueError("There are no throws to test. Give at least one.")
    return seen


def _count(shown: Any, every: range, what: str, cure: str) -> list[int]:
    if isinstance(shown, str | pd.DataFrame) or not isinstance(shown, Iterable):
        raise ValueError(f"Give one die's faces as a list or a column, not {quote(shown)}.")
    given = pd.Series(list(shown), dtype=object).dropna()
    if len(wrong := given[~given.isin(every)]):
        raise ValueError(f"{what} cannot show {quote(wrong.iloc[0])}. Set {cure}.")
    return list(np.bincount(given.to_numpy(int), minlength=every.stop)[every.start :].tolist())


def _sampled(seen: Array, chances: Array, seed: Seed) -> float:
    """The share of 99,999 fair samples, and of this one, that stray at least as far."""
    rng, reach = generator(seed), (seen**2.0 / chances).sum() * (1 - 1e-12)
    draws = (rng.multinomial(seen.sum(), chances, size=11_111) for _ in range(9))
    as_far = sum(int(((some**2.0 / chances).sum(axis=1) >= reach).sum()) for some in draws)
    return (as_far + 1) / 1e5


def _steps(seen: Array) -> int:
    counts = seen.tolist()
    return int(len(counts) * sum(counts) ** 2 * sum(count**2 for count in counts))


def _small_sample(seen: Array, seed: Seed) -> tuple[float, str]:
    """The statistic rises with the sum of the squared counts, so follow that sum face by face."""
    from scipy import stats

    throws, sides, reach = int(seen.sum()), len(seen), int(seen @ seen)
    if _steps(seen) > EXACT_STEPS:
        return _sampled(seen, np.full(sides, 1 / sides), seed), "sampled"
    # mass[throws left, sum of squares so far], for as long as that sum is below `reach`
    mass, reached = np.zeros((throws + 1, reach)), 0.0
    mass[throws, 0] = 1
    for faces_left in range(sides, 0, -1):
        counts = np.arange(throws + 1)
        split = stats.binom.pmf(counts[:, None], counts, 1 / faces_left)
        after = np.zeros_like(mass)
        for count in counts.tolist():
            moved, room = mass[count:] * split[count, count:, None], max(reach - count**2, 0)
            after[: len(moved), reach - room :] += moved[:, :room]
            reached += moved[:, room:].sum()
        mass = after
    return reached, "exact"
