"""Solving the flip game, evaluating simple ways to play it, and playing it with random dice."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..game.dice import Dice
from ..support import limits
from ..support.checks import Seed, generator, one_of, quote, whole
from ..support.progress import progress
from ..support.results import Z95, Array, Pairs, distribution
from .game import Game
from .iteration import DEFAULT_TOLERANCE, Bounds, best_step, converge, fast, fixed_step, plain

METHODS = {"fast": fast, "plain": plain}
STRATEGIES = ("greedy", "rarest")
BATCH = 2**15


class Chooser:
    """Which card a strategy turns: the first of least cost, so that ties go to the highest."""

    def __init__(self, game: Game, strategy: str, values: Array | None = None, slack: float = 0):
        self.game, self.values, self.slack = game, values, slack
        # A simple strategy turns down the card it prizes most, or else turns up the least prized.
        prized = list(game.every_card)
        if strategy == "rarest":
            prized.sort(key=lambda card: -game.named[card])
        self.prize = np.argsort(prized) + 1

    def costs(self, states: Array, bits: Array) -> Array:
        if self.values is not None:
            return np.asarray(self.values[states ^ bits])
        prize = self.prize[np.bitwise_count(bits - 1)]
        return np.asarray(np.where(states & bits, -prize, prize))

    def choose(self, states: Array, bits: Array) -> Array:
        """The bit to turn in each state, from the rows of `bits`."""
        costs = self.costs(states, bits)
        pick = (costs <= costs.min(axis=0) + self.slack).argmax(axis=0)
        chosen: Array = np.take_along_axis(np.broadcast_to(bits, costs.shape), pick[None], 0)[0]
        return chosen

    def turning(self) -> Array:
        """The chance of turning each card (rows) in each state, on a turn that is not lost."""
        game = self.game
        states, turning = np.arange(game.size), np.zeros((game.cards, game.size))
        for bits, chance in zip(game.bits, game.chances, strict=True):
            turning[np.bitwise_count(self.choose(states, bits[:, None]) - 1), states] += chance
        return turning


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """A way to play the flip game, and how long it takes.

    history: the bounds after each sweep.
    """

    cards: int
    dice: Dice
    strategy: str
    history: tuple[Bounds, ...]
    _values: Array
    _chooser: Chooser

    @property
    def bounds(self) -> Bounds:
        """(low, high), holding the true expected number of turns."""
        return self.history[-1]

    @property
    def expected_turns(self) -> float:
        return sum(self.bounds) / 2

    @property
    def accuracy(self) -> float:
        """A power of ten, from 1e-8 up, that the gap between the bounds does not exceed."""
        low, high = self.bounds
        return 10.0 ** math.ceil(math.log10(max(high - low, DEFAULT_TOLERANCE)))

    def value_of(self, face_up: Iterable[int]) -> float:
        """The expected number of turns still to play with the cards `face_up`, a list of their
        numbers.
        """
        return float(self._values[self._chooser.game.read_state(face_up)])

    def advise(self, face_up: Iterable[int], throw: Iterable[int]) -> pd.DataFrame:
        """The cards that the faces of `throw` offer with these cards `face_up`: this strategy's
        choice first, and the expected turns after each.
        """
        game = self._chooser.game
        state, offer = game.read_state(face_up), game.offer(self.dice.check(throw))
        bits, rows = [1 << (card - 1) for card in offer if state], []
        while bits:
            bit = int(self._chooser.choose(np.array([state]), np.array(bits)[:, None])[0])
            bits.remove(bit)
            left = state ^ bit
            way = "down" if state & bit else "up"
            rows.append((bit.bit_length(), way, game.face_up(left), float(self._values[left])))
        return pd.DataFrame(rows, columns=["card", "turns", "leaves", "value"])

    def policy(self) -> pd.DataFrame:
        """The card to turn: a row for each set of face-up cards, a column for each offer."""
        game = self._chooser.game
        game.check_listable("The whole policy")
        states = np.arange(1, game.size)
        columns = [
            np.bitwise_count(self._chooser.choose(states, bits[:, None]) - 1).astype(int) + 1
            for bits in game.bits
        ]
        rows = pd.Series([game.face_up(state) for state in states.tolist()], name="face_up")
        offers = pd.Series(game.offers, name="offer")
        return pd.DataFrame(np.transpose(columns), index=rows, columns=offers)

    def turns(self, tail: float = 1e-12) -> "pd.Series[Any]":
        """The chance of each length of game, up to where less than `tail` is left."""
        game = self._chooser.game
        game.check_listable("The exact distribution")
        if not 0 < tail < 1:
            raise ValueError(f"tail must lie between 0 and 1, not {quote(tail)}.")
        if self.expected_turns * -math.log(tail) > limits.LENGTHS:
            raise limits.TooLarge(
                f"The distribution would run past {limits.LENGTHS:,} turns, which is the limit. "
                "Use a larger tail, or flip.simulate."
            )
        neighbours = np.arange(game.size) ^ (1 << np.arange(game.cards))[:, None]
        arriving = np.take_along_axis(self._chooser.turning(), neighbours, axis=1) * game.playable
        mass = np.zeros(game.size)
        mass[game.start] = 1
        ends: list[float] = []
        for _ in progress("Following turns", itertools.count()):
            mass = np.einsum("cs,cs->s", arriving, mass[neighbours]) + mass * (1 - game.playable)
            ends.append(float(mass[0]))
            mass[0] = 0
            if mass.sum() < tail:
                break
        return distribution(tuple(enumerate(ends, 1))[self.cards - 1 :], "turns")

    def __repr__(self) -> str:
        return (
            f"<{self.strategy.capitalize()} play takes {self.expected_turns:.6f} turns on average, "
            f"proved to within {self.accuracy:g} ({self.cards} cards, {self.dice})>"
        )


def solve(
    cards: int = 12, dice: Dice | str = "2d6", tolerance: float | None = None, method: str = "fast"
) -> Solution:
    """The best play in the flip game with this many `cards` and these `dice`, as a `Solution`
    whose bounds are less than `tolerance` apart.

    The default tolerance is 1e-8, or as close as floating point can prove if that is wider.
    `method` is "fast" or "plain" (value iteration as in the textbook).

    >>> round(solve(4, "2d2").expected_turns, 6)
    5.673651
    """
    game = Game(cards, dice)
    iterate = METHODS[one_of("method", method, METHODS)]
    if tolerance is not None and not (isinstance(tolerance, Real) and tolerance > 0):
        raise ValueError(f"tolerance must be a positive number, not {quote(tolerance)}.")
    values, history = converge(game, iterate(best_step(game), game.size // 2), tolerance)
    low, high = history[-1]
    chooser = Chooser(game, "optimal", values, slack=min(2 * (high - low), 1e-9 * high))
    return Solution(game.cards, game.dice, "optimal", history, values, chooser)


def evaluate(cards: int = 12, dice: Dice | str = "2d6", strategy: str = "greedy") -> Solution:
    """How long a simple `strategy` takes in the flip game with this many `cards` and these
    `dice`, without sampling. Returns a `Solution`.

    "greedy" turns down the highest card it can, and when it cannot, turns up the lowest.
    "rarest" does the same by how seldom the dice name a card, not by its number.
    """
    game = Game(cards, dice)
    chooser = Chooser(game, one_of("strategy", strategy, STRATEGIES))
    game.check_listable("Evaluating a strategy")
    iterates = fast(fixed_step(game, chooser.turning()), game.size // 2)
    values, history = converge(game, iterates, None)
    return Solution(game.cards, game.dice, strategy, history, values, chooser)


@dataclass(frozen=True, repr=False)
class Simulation:
    games: int
    mean_turns: float
    interval: Bounds  # 95%, of the mean, by the normal approximation
    _counts: Pairs

    @property
    def turns(self) -> "pd.Series[Any]":
        """The share of games of each length."""
        return distribution(self._counts, "turns") / self.games

    def __repr__(self) -> str:
        low, high = self.interval
        return (
            f"<{self.games:,} sampled games took {self.mean_turns:.2f} turns on average, "
            f"95% interval {low:.2f} to {high:.2f}>"
        )


def simulate(
    cards: int = 12,
    dice: Dice | str = "2d6",
    strategy: str | Solution = "optimal",
    games: int = 10_000,
    seed: Seed = None,
) -> Simulation:
    """Play the flip game with this many `cards` and these `dice` `games` times, by a named
    `strategy` or a solution. The same `seed` gives the same `Simulation`.
    """
    game, rng = Game(cards, dice), generator(seed)
    games = whole("games", games, most=limits.GAMES)
    if strategy == "optimal":
        strategy = solve(cards, dice)
    if not isinstance(strategy, Solution):
        chooser = Chooser(game, one_of("strategy", strategy, ("optimal", *STRATEGIES)))
    elif (strategy.cards, strategy.dice) == (game.cards, game.dice):
        chooser = strategy._chooser
    else:
        raise ValueError(f"This solution is for {strategy.cards} cards and {strategy.dice}.")
    edges = np.cumsum(game.chances)[:-1] * game.playable
    lengths: Counter[int] = Counter()
    for first in progress("Playing", range(0, games, BATCH)):
        states = np.full(min(BATCH, games - first), game.start)
        for turn in progress("Playing turns", itertools.count(1)):
            draws = rng.random(len(states))
            bits = game.bits.T.take(np.searchsorted(edges, draws, side="right"), axis=1)
            states ^= chooser.choose(states, bits) * (draws < game.playable)
            states = states[states != 0]
            if len(states) < len(draws):
                lengths[turn] += len(draws) - len(states)
            if not len(states):
                break
    mean = sum(turn * count for turn, count in lengths.items()) / games
    squares = sum((turn - mean) ** 2 * count for turn, count in lengths.items())
    half = Z95 * math.sqrt(squares / games / (games - 1)) if games > 1 else math.inf
    return Simulation(games, mean, (mean - half, mean + half), tuple(sorted(lengths.items())))


def card_chances(cards: int = 12, dice: Dice | str = "2d6") -> "pd.Series[float]":
    """The chance that a throw of the `dice` names each of this many `cards`."""
    return pd.Series(Game(cards, dice).named, name="probability").rename_axis("card")
