"""Value iteration for the flip game, stopped on bounds and not on a small last step.

    (T V)(s) = 1 + sum over offers of  chance * min over its cards c of V(s with c turned over)

For any V >= 0 that is 0 at the goal, with r = TV - V over the other states and max r < 1, the
truth lies between V / (1 - min r) and V / (1 - max r). The bounds do not care where V came from,
so any shortcut is safe. Lost turns are left out here: they stretch the game by a fixed factor.

Every move changes the parity of the number of face-up cards, so the states fall into two halves
(see `game.halves`), and each half depends on the other alone.
"""

import math
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from ..support import limits
from ..support.progress import progress
from ..support.results import Array
from .game import Game, halves

BLOCK = 2**13  # states of a half worked on at once, so that the work stays in the cache
MEMORY = 12  # earlier steps that Anderson mixing draws on
DEFAULT_TOLERANCE = 1e-8

Bounds = tuple[float, float]
Step = Callable[[Array, int], Array]  # from one half's values to those of the half with this parity
# Values of the even and odd halves, and the least and greatest of TV - V
Iterates = Iterator[tuple[Array, Array, float, float]]


def best_step(game: Game) -> Step:
    """T on one half, for the best play."""
    half = game.size // 2
    width = min(BLOCK, half)
    flips = [(1 << (card - 1)) >> 1 for card in game.every_card]
    near = np.arange(width) ^ np.array([flip for flip in flips if flip < width])[:, None]
    gathered, least = np.empty(near.shape), np.empty((len(game.offers), width))
    offers = [[card - 1 for card in offer] for offer in game.offers]

    def step(other: Array, parity: int) -> Array:
        blocks, new = other.reshape(-1, width), np.empty((half // width, width))
        for block, values in enumerate(blocks):
            values.take(near, out=gathered, mode="wrap")
            turned = [*gathered, *(blocks[block ^ (flip // width)] for flip in flips[len(near) :])]
            for out, cards in zip(least, offers, strict=True):
                np.minimum(turned[cards[0]], turned[cards[-1]], out=out)
                for card in cards[1:-1]:
                    np.minimum(out, turned[card], out=out)
            np.dot(game.chances, least, out=new[block])
        new += 1
        new[0, 0] *= parity  # the goal is the first even state
        return new.ravel()

    return step


def fixed_step(game: Game, turning: Array, costs: Array | None = None) -> Step:
    """T on one half, for a policy given as the chance of turning each card in each state. `costs`
    take the place of the 1 that a turn costs."""
    paid = (1, 1) if costs is None else costs[halves(game.size)]
    chances = [turning[:, states] for states in halves(game.size)]
    flips = (1 << np.arange(game.cards)) >> 1
    neighbours = np.arange(game.size // 2) ^ flips[:, None]

    def step(other: Array, parity: int) -> Array:
        new: Array = paid[parity] + np.einsum("cs,cs->s", chances[parity], other[neighbours])
        new[0] *= parity
        return new

    return step


def plain(step: Step, half: int) -> Iterates:
    """V becomes TV, starting from zero."""
    even, odd = np.zeros((2, half))
    while True:
        new_even, new_odd = step(odd, 0), step(even, 1)
        residual = np.concatenate([(new_even - even)[1:], new_odd - odd])
        yield even, odd, residual.min(), residual.max()
        even, odd = new_even, new_odd


def fast(step: Step, half: int) -> Iterates:
    """Sweep the halves in turn, and extrapolate from the last few sweeps (Anderson mixing).

    The odd half is always T of the even half, so its residual is zero. If mixing stops making
    headway, plain sweeps take over for a while, twice as long each time: those always converge.
    """
    even = np.zeros(half)
    moved, changed = np.zeros((2, MEMORY, half), dtype=np.float32)
    overlap = np.zeros((MEMORY, MEMORY))
    last: tuple[Array, Array] | None = None
    kept, record, since_record, plain_sweeps, patience = 0, math.inf, 0, 0, 50
    while True:
        odd = step(even, 1)
        new = step(odd, 0)
        residual = new - even
        low, high = residual.min(), residual.max()  # the goal's 0 stands for the odd half
        yield even, odd, low, high

        since_record += 1
        if high - low < record:
            record, since_record = high - low, 0
        elif since_record > patience and not plain_sweeps:
            plain_sweeps, patience, kept, last = patience, 2 * patience, 0, None
        if plain_sweeps:
            even, plain_sweeps, record = new, plain_sweeps - 1, math.inf
            continue
        if last is not None:
            slot = kept % MEMORY
            moved[slot], changed[slot] = new - last[0], residual - last[1]
            overlap[slot] = overlap[:, slot] = changed @ changed[slot]
            kept += 1
        last, even = (new, residual), new
        if used := min(kept, MEMORY):
            scale = 1 / np.sqrt(np.diag(overlap)[:used] + 1e-60)
            system = overlap[:used, :used] * scale * scale[:, None] + 1e-6 * np.eye(used)
            mix = scale * np.linalg.solve(system, scale * (changed[:used] @ residual.astype("f4")))
            even = np.maximum(new - mix.astype("f4") @ moved[:used], 0)


def converge(
    game: Game, iterates: Iterates, tolerance: float | None
) -> tuple[Array, tuple[Bounds, ...]]:
    """The expected turns from every state, and the bounds for the start after each sweep."""
    history = []
    rounding = _rounding(game)
    for even, odd, least, most in progress("Sweeping states", iterates):
        start = float((odd if game.cards % 2 else even)[-1]) / game.playable
        slack = rounding * (max(even.max(), odd.max()) + 1)
        low = start / (1 - least + slack) * (1 - rounding) if start else 0.0
        high = start / (1 - most - slack) * (1 + rounding) if most + slack < 1 else math.inf
        history.append((float(low), float(high)))
        floor = 2 * low * (slack + rounding)  # rounding alone keeps the bounds this far apart
        if high - low < (tolerance or max(DEFAULT_TOLERANCE, 4 * floor)):
            break
        if tolerance and floor > tolerance and high < 2 * low:
            raise ValueError(
                f"A tolerance of {tolerance:g} is finer than floating point can prove for "
                f"this game. Use {8 * floor:.0e} or more, or leave it out."
            )
        if len(history) >= limits.SWEEPS:
            raise limits.TooLarge(
                f"After {limits.SWEEPS:,} sweeps the answer is only known to lie between "
                f"{low:.6g} and {high:.6g}. Use the fast method, a wider tolerance, a "
                "quicker strategy, or dice that name the rarest card more often."
            )
    values = _by_state(even, odd)
    values /= game.playable
    return values, tuple(history)


def deviation(game: Game, turning: Array) -> float:
    """The standard deviation of a game's length, for a policy as `fixed_step` takes it.

    Each turn is a surprise: 1 + V(next) - V, which averages zero. So the variance is the sum of the
    squared surprises, and is found as the turns are, with those as the cost.
    """
    turns = _settled(game, fixed_step(game, turning))
    surprises = (turning * (1 + turns[game.neighbours()] - turns) ** 2).sum(axis=0)
    variance = _settled(game, fixed_step(game, turning, surprises))[game.start]
    # Each turn also waits for a throw that is not lost.
    return math.sqrt(variance + turns[game.start] * (1 - game.playable)) / game.playable


def _settled(game: Game, step: Step) -> Array:
    """The fixed point, as nearly as rounding allows."""
    sweeps = islice(fast(step, game.size // 2), limits.SWEEPS)
    for even, odd, least, most in progress("Sweeping states", sweeps):
        if most - least <= 4 * _rounding(game) * max(even.max(), odd.max()):
            return _by_state(even, odd)
    raise limits.TooLarge(
        f"This game is too long for its spread to settle in {limits.SWEEPS:,} sweeps."
    )


def _rounding(game: Game) -> float:
    """Rounding moves a residual by at most this, times the largest value."""
    return (len(game.offers) + game.cards + 4) * 2.0**-53


def _by_state(even: Array, odd: Array) -> Array:
    values = np.empty(2 * len(even))
    for states, found in zip(halves(len(values)), (even, odd), strict=True):
        values[states] = found
    return values
