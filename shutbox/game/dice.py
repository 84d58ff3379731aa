"""Dice, fair or loaded, with every chance as a whole-number weight over one denominator."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from ..support import limits
from ..support.checks import Seed, generator, quote, whole
from ..support.results import Array, distribution
from ..support.words import listed

if TYPE_CHECKING:
    import pandas as pd

Throw = tuple[int, ...]
Weights = tuple[int, ...]


class WeightsDoNotFit(ValueError):
    """The weights are for another number of dice, or of sides."""


@dataclass(frozen=True, init=False)
class Dice:
    """Dice, fair or loaded.

    Parameters
    ----------
    count, sides
        How many there are, and the top face of each.
    weights
        One for each face, or a list of such lists for each die. They are kept as the
        smallest whole numbers in the same ratio, and as None for fair dice.
    """

    count: int
    sides: int
    weights: Weights | tuple[Weights, ...] | None

    def __init__(self, count: int = 2, sides: int = 6, weights: Iterable[Any] | None = None):
        if isinstance(count, str):
            raise ValueError(f"Dice takes numbers. For text, use Dice.parse({quote(count)}).")
        count = whole("The number of dice", count, most=limits.DICE)
        sides = whole("The number of sides", sides, most=limits.SIDES)
        if math.comb(count + sides - 1, count) > limits.THROWS:
            raise limits.TooLarge(
                f"{count}d{sides} can fall in more than {limits.THROWS:,} ways, which is the "
                "limit. Use fewer dice or fewer sides."
            )
        object.__setattr__(self, "count", count)
        object.__setattr__(self, "sides", sides)
        object.__setattr__(self, "weights", _loading(weights, count, sides))

    @classmethod
    def parse(cls, dice: "Dice | str") -> "Dice":
        """`dice` from text such as "2d6" or "d20". Dice are passed through."""
        if isinstance(dice, Dice):
            return dice
        found = re.fullmatch(r"\s*(\d{0,18})\s*[dD]\s*(\d{1,18})\s*", str(dice))
        if not found:
            raise ValueError(
                f"Cannot read {quote(dice)} as dice. Write the count, a d and the sides: '2d6'."
            )
        return cls(int(found[1] or 1), int(found[2]))

    @property
    def each(self) -> tuple[Weights, ...]:
        """The weights of each die."""
        weights: Any = self.weights or (1,) * self.sides
        return weights if isinstance(weights[0], tuple) else (weights,) * self.count

    @property
    def face_weights(self) -> Weights:
        """The weights of the first die, which is the one that is thrown alone."""
        return self.each[0]

    @property
    def faces(self) -> tuple[int, ...]:
        """The faces that can come up."""
        return tuple(f for f, column in enumerate(zip(*self.each, strict=True), 1) if any(column))

    @property
    def denominator(self) -> int:
        """What the weights of all throws add up to."""
        return math.prod(map(sum, self.each))

    def only(self, count: int) -> "Dice":
        """The first `count` of these dice."""
        if count == self.count:
            return self
        return Dice(count, self.sides, self.each[:count] if self.differ else self.weights)

    @property
    def differ(self) -> bool:
        return len(set(self.each)) > 1

    def throws(self) -> dict[Throw, int]:
        """The weight of each throw, with its faces in rising order."""
        return dict(self._throws)

    @cached_property
    def _throws(self) -> dict[Throw, int]:
        found: dict[Throw, int] = {(): 1}
        for die in self.each:
            before, found = found, {}
            for throw, so_far in before.items():
                for face, weight in enumerate(die, 1):
                    if weight:
                        longer = tuple(sorted((*throw, face)))
                        found[longer] = found.get(longer, 0) + so_far * weight
        return dict(sorted(found.items()))

    def totals(self, exact: bool = False) -> "pd.Series[Any]":
        """The chance of each total; as fractions, if `exact`."""
        weights: Counter[int] = Counter()
        for throw, weight in self.throws().items():
            weights[sum(throw)] += weight
        whole_weight = self.denominator
        chances = {total: Fraction(weights[total], whole_weight) for total in sorted(weights)}
        return distribution(tuple(chances.items()), "total").astype(object if exact else float)

    def roll(self, throws: int, seed: Seed = None) -> Array:
        """This many random `throws`, from a `seed`: a row for each, and a column for each die."""
        draws = generator(seed).random((throws, self.count))
        edges = [[w / sum(die) for w in accumulate(die)] for die in self.each]
        faces = [np.searchsorted(e, d, side="right") for e, d in zip(edges, draws.T, strict=True)]
        return np.asarray(np.stack(faces, axis=1) + 1)

    def check(self, throw: Iterable[int], counts: Iterable[int] = ()) -> Throw:
        """`throw` as a tuple, if all these dice (or one of `counts` of them) can make it."""
        if isinstance(throw, str) or not isinstance(throw, Iterable):
            raise ValueError(f"A throw is the faces rolled, such as (3, 4), not {quote(throw)}.")
        faces = tuple(whole("A face", face) for face in islice(throw, limits.DICE + 1))
        if len(faces) not in {self.count, *counts}:
            raise ValueError(f"{self} cannot throw {faces}: give one face for each die thrown.")
        for face in faces:
            if face not in self.faces:
                raise ValueError(f"{self} cannot throw {faces}: no die ever shows {face}.")
        gaps = self.differ and not all(map(all, self.each))
        if gaps and tuple(sorted(faces)) not in self.only(len(faces))._throws:
            raise ValueError(f"{self} cannot throw {faces}: not every die has every face.")
        return faces

    def __str__(self) -> str:
        ratios = [":".join(map(str, die)) for die in self.each[: None if self.differ else 1]]
        loaded = f" loaded {listed(ratios)}" if self.weights else ""
        return f"{self.count}d{self.sides}{loaded}"


def _fraction(weight: object) -> Fraction:
    """A weight as the fraction that was meant: the float 1 / 6 is one sixth."""
    text = str(weight).strip()
    try:
        if isinstance(weight, bool) or len(text) > 60 or re.search(r"[eE][-+]?[\d_]{3}", text):
            raise ValueError
        value = Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise ValueError(
            f"Each of the weights must be a number such as 2, 0.25 or 1/6, not {quote(weight)}."
        ) from None
    if value < 0:
        raise ValueError(f"The weights cannot be negative, but one is {text}. Use 0 for never.")
    simple = value.limit_denominator(10**6)
    return simple if isinstance(weight, float) and float(simple) == weight else value


def _loading(
    weights: Iterable[Any] | None, count: int, sides: int
) -> Weights | tuple[Weights, ...] | None:
    if weights is None:
        return None
    given = _as_list(weights)
    if not any(isinstance(item, Iterable) and not isinstance(item, str) for item in given):
        given = [given] * count
    if len(given) != count:
        raise WeightsDoNotFit(
            f"The weights must be one list for all the dice, or a list for each of the {count}, "
            f"not {len(given)} lists."
        )
    each = tuple(_whole_weights(die, sides) for die in given)
    if len(set(each)) > 1:
        return each
    return each[0] if len(set(each[0])) > 1 else None


def _as_list(weights: object) -> list[Any]:
    if isinstance(weights, str | dict | set) or not isinstance(weights, Iterable):
        raise ValueError(f"The weights must be a list, one for each face, not {quote(weights)}.")
    return list(islice(weights, limits.SIDES + 1))


def _whole_weights(weights: object, sides: int) -> Weights:
    given = [_fraction(weight) for weight in _as_list(weights)]
    if len(given) != sides:
        raise WeightsDoNotFit(
            f"A die with {sides} sides needs {sides} weights, one for each face, not {len(given)}."
        )
    if not any(given):
        raise ValueError("The weights are all zero. Give at least one face a positive weight.")
    scale = math.lcm(*(weight.denominator for weight in given))
    scaled = [int(weight * scale) for weight in given]
    common = math.gcd(*scaled)
    if sum(scaled) // common > limits.WEIGHT_TOTAL:
        raise limits.TooLarge("The weights need more than 24 digits. Round them.")
    return tuple(weight // common for weight in scaled)
