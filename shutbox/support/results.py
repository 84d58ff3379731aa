"""What the sampled and exact results share: distributions, intervals and ties."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, SupportsFloat

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

Z95 = NormalDist().inv_cdf(0.975)
# Floats this close, relative to their size, are a tie. A backward pass rounds by less.
TIE = 1e-13

Array = NDArray[Any]
Number = float | Fraction
Pairs = tuple[tuple[Any, Any], ...]  # a distribution that cannot be changed


@dataclass(frozen=True, repr=False)
class Estimate:
    """A chance found by sampling: `wins` out of `games`."""

    wins: int
    games: int

    @property
    def win_probability(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval. It reaches above zero even when no win was seen."""
        share = self.win_probability
        low, high = map(float, wilson(share, share * (1 - share), self.games))
        return low if self.wins else 0.0, high if self.wins < self.games else 1.0

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.wins:,} of {self.games:,} sampled games: {100 * self.win_probability:.4g}%, "
            f"95% interval {100 * low:.4g}% to {100 * high:.4g}%"
        )

    def __repr__(self) -> str:
        return f"<{self}>"


@dataclass(frozen=True)
class SampledMean:
    """A mean score found by sampling `games` games, with its 95% interval."""

    mean: float
    interval: tuple[float, float]
    games: int

    def __float__(self) -> float:
        return self.mean


class InRounds:
    """What an evening and a race have in common: a share for each seat, and a length."""

    shares: tuple[float, ...]
    _rounds: Pairs

    @property
    def rounds(self) -> "pd.Series[Any]":
        """The chance of each number of rounds."""
        return distribution(self._rounds, "rounds")

    @property
    def mean_rounds(self) -> float:
        return math.fsum(rounds * chance for rounds, chance in self._rounds)

    def _in_words(self) -> str:
        shares = ", ".join(f"{steady(share):.2%}" for share in self.shares)
        return f"{shares}; {steady(self.mean_rounds):.4g} rounds, not sampled"


def steady(value: SupportsFloat) -> float:
    """`value` to 12 significant digits: the same on every processor, and so fit to be rounded
    for print or compared with a threshold."""
    return float(f"{float(value):.12g}")


def wilson(mean: Any, variance: Any, count: int) -> tuple[Any, Any]:
    """The 95% interval of the mean of `count` values that lie between 0 and 1."""
    pad = Z95**2 / count
    centre, half = mean + pad / 2, np.sqrt(pad * variance + pad**2 / 4)
    return (centre - half) / (1 + pad), (centre + half) / (1 + pad)


def shortfall(values: Mapping[Any, Any], chosen: object) -> float:
    """The value of `chosen` less that of the best choice, which comes first. A tie is exactly 0."""
    best = next(iter(values.values()))
    difference = float(values[chosen] - best)
    return difference if abs(difference) > TIE * abs(best) else 0.0


def by_score(scores: Array, amounts: Array) -> Pairs:
    """The sum of `amounts` for each distinct score, in rising order of score."""
    distinct, where = np.unique(scores, return_inverse=True)
    sums = np.zeros(len(distinct), dtype=amounts.dtype)
    np.add.at(sums, where, amounts)
    return tuple(zip(distinct.tolist(), sums.tolist(), strict=True))


def distribution(pairs: Pairs, of: str = "score") -> "pd.Series[Any]":
    import pandas as pd  # here, so that checking rules does not wait for it

    return pd.Series(dict(pairs), name="probability").rename_axis(of)
