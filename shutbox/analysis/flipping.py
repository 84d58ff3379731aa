"""How much of a flip game can be gone through, and how many digits of its answer to write."""

from decimal import Decimal
from fractions import Fraction

import numpy as np

from .. import flip
from ..support.limits import TooLarge
from ..support.words import fixed

LISTED_CARDS = 14  # few enough states to go through one by one


def check_listed(cards: int) -> None:
    if cards > LISTED_CARDS:
        raise TooLarge(f"Listing every position is limited to {LISTED_CARDS} cards.")


def is_quick(best: flip.Solution) -> bool:
    """Whether the game has few enough states, and turns, to follow them all."""
    return best.cards <= LISTED_CARDS and best.expected_turns < min(2000, 1e7 / 2**best.cards)


def proven(best: flip.Solution, turns: float) -> str:
    """A number of turns, with no more decimals than the solution's bounds support."""
    return fixed(turns, int(np.clip(round(-np.log10(best.accuracy)) - 1, 0, 6)))


def in_digits(fraction: Fraction) -> tuple[str, str]:
    """The numerator and the denominator of a `fraction`, which may be too long for `str`."""
    return f"{Decimal(fraction.numerator):f}", f"{Decimal(fraction.denominator):f}"
