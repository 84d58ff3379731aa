"""The flip game in whole numbers.

With the card for each state and offer fixed, the turns V obey linear equations A V = W, where W is
the weight of all offers, and A V is W V less the weighted values of the states that come next.

Floats solve them to a few dozen bits. What those bits leave of the right-hand side is found in
whole numbers, and solved for in turn, and so on. A fraction is fixed by twice as many bits as its
denominator has. Nothing rests on the floats: an answer is returned only once it satisfies Bellman's
equation at every state, in whole numbers, which proves it optimal.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice

import numpy as np

from ..support import limits
from ..support.progress import progress
from ..support.results import Array
from .game import Game, halves

MARGIN = 32  # bits by which a fraction must fit better than chance would have it


def check_exact(game: Game) -> None:
    cure = "Leave out exact: the float is not sampled either, and has proved bounds."
    if game.cards > limits.EXACT_CARDS:
        raise limits.TooLarge(
            f"The exact fraction is limited to {limits.EXACT_CARDS} cards, not {game.cards}. {cure}"
        )
    if (digits := round(_most_bits(game) * math.log10(2))) > limits.EXACT_DIGITS:
        raise limits.TooLarge(
            f"With these dice the fraction could have {digits:,} digits, and the limit is "
            f"{limits.EXACT_DIGITS:,}. Use rounder weights or fewer cards. {cure}"
        )


def _most_bits(game: Game) -> int:
    """Of a denominator, which divides det A. That is at most the product of A's diagonal."""
    return math.ceil(game.size * math.log2(sum(game.weights)))


def prove(game: Game, guess: Array) -> tuple[Array, Fraction]:
    """The least expected turns from each state, as whole numbers and their unit, starting from the
    best play by the values in `guess`. If rounding has misled that, the exact values mend it."""
    after, longest = _best_next(game, guess), float(guess.max()) * game.playable
    while True:
        values, denominator = _evaluate(game, after, longest)
        after = _best_next(game, ranks_of(values))
        if values.min() == values[0] == 0 and _solves(game, values, denominator, after):
            return values, 1 / (denominator * game.exactly_playable)


def ranks_of(values: Array) -> Array:
    """Small numbers that compare as these long ones do."""
    return np.unique(values, return_inverse=True)[1]


def _best_next(game: Game, values: Array) -> Array:
    """The next state of least value, by offer and state."""
    options = np.arange(game.size) ^ game.bits[:, :, None]
    return np.take_along_axis(options, values[options].argmin(axis=1)[:, None], axis=1)[:, 0]


def _solves(game: Game, values: Array, denominator: int, after: Array) -> bool:
    """Whether V = 1 + the mean of V `after` each offer, in all states but the goal."""
    weights, total = np.array(game.weights, dtype=object), sum(game.weights)
    return all(
        total * (values[state] - denominator) == weights @ values[after[:, state]]
        for state in range(1, len(values))
    )


def _evaluate(game: Game, after: Array, longest: float) -> tuple[Array, int]:
    """The values of a policy, which leads to `after` by offer and state, over one denominator."""
    # The values grow with the longest game, and so does the error in solving for them.
    step = 50 - math.ceil(2 * math.log2(longest + 1))
    digits, scaled, bits = _digits(game, after, step), np.zeros(game.size, dtype=object), 0
    while step >= 8 and bits < 3 * _most_bits(game) + 8 * MARGIN:
        count = 4 + bits // step // 4
        more = list(progress("Finding digits", islice(digits, count)))
        scaled, bits = (scaled << step * count) + _joined(more, step), bits + step * count
        if (found := _fractions(scaled, bits)) and _solves(game, *found, after):
            return found
    raise limits.TooLarge(
        "This game is too long for floats to find the digits of its fraction. Leave out exact, or "
        "use dice that name the rarest card more often."
    )


def _digits(game: Game, after: Array, step: int) -> Iterator[Array]:
    """The values in base 2 ** step, from the first digit after the point. A digit may be negative,
    or larger than the base."""
    total, solve = sum(game.weights), _float_solver(game, after)
    # What is left is never much above `total`, so an overflow on the way to it cancels.
    kind = np.int64 if total < 2**48 else object
    weights, left = np.array(game.weights, dtype=kind), np.full(game.size, total, dtype=kind)
    while True:
        left[0] = 0  # the goal
        digit = np.rint(solve((left / total).astype(float)) * 2.0**step).astype(np.int64)
        whole = digit.astype(kind)
        left = (left << step) - (total * whole - weights @ whole[after])
        yield digit


def _float_solver(game: Game, after: Array) -> Callable[[Array], Array]:
    """Solves V = costs + the mean of the next V. Each half of the states leads to the other, so
    only the odd half needs a matrix: that of two turns."""
    even, odd = halves(game.size)
    matrix = np.eye(len(odd))
    for first, chance in zip(after[:, odd], game.chances, strict=True):
        going = np.flatnonzero(first)
        for second, other in zip(after[:, first[going]], game.chances, strict=True):
            matrix[going, second >> 1] -= chance * other
    inverse = np.linalg.inv(matrix)
    from_even, from_odd = after[:, even], after[:, odd]

    def solve(costs: Array) -> Array:
        values = np.zeros(game.size)
        values[odd] = inverse @ (costs[odd] + game.chances @ costs[from_odd])
        values[even] = costs[even] + game.chances @ values[from_even]
        values[0] = 0
        return values

    return solve


def _joined(digits: list[Array], step: int) -> Array:
    """Digits as one number for each state. By halves, so that long numbers are seldom copied."""
    if len(digits) == 1:
        return digits[0].astype(object)
    high, low = digits[: len(digits) // 2], digits[len(digits) // 2 :]
    return np.asarray((_joined(high, step) << step * len(low)) + _joined(low, step))


def _fractions(scaled: Array, bits: int) -> tuple[Array, int] | None:
    """The fractions that `scaled` / 2 ** bits stand for, over one denominator; or None, if that
    takes more bits."""
    one, denominator, most = 1 << bits, 1, 1 << max(bits // 2 - MARGIN, 0)

    def is_whole(number: int) -> bool:
        return (number + (1 << bits // 2)) & (one - 1) < 2 << bits // 2

    for number in scaled[::-1]:
        if not is_whole(number * denominator):
            nearest = Fraction(number * denominator, one).limit_denominator(most // denominator)
            denominator *= nearest.denominator
            if not is_whole(number * denominator):
                return None
    return (scaled * denominator + one // 2) >> bits, denominator
