"""Solving the flip game, evaluating simple ways to play it, and playing it with random dice."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..game.dice import Dice
from ..game.move_rules import name_of
from ..support import limits
from ..support.checks import Seed, flag, generator, one_of, quote, whole
from ..support.progress import progress
from ..support.results import Z95, Array, Number, Pairs, distribution
from .exact import check_exact, prove, ranks_of
from .game import Game
from .iteration import (
    DEFAULT_TOLERANCE,
    Bounds,
    best_step,
    converge,
    deviation,
    fast,
    fixed_step,
    plain,
)
from .strategies import STRATEGIES, Chooser, OwnChooser, OwnStrategy

METHODS = {"fast": fast, "plain": plain}
BATCH = 2**15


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
    _exact: tuple[Array, Fraction] | None = None  # the values as whole numbers, and their unit

    def __post_init__(self) -> None:
        self._values.flags.writeable = False

    @property
    def bounds(self) -> Bounds:
        """(low, high), holding the true expected number of turns."""
        return self.history[-1]

    @property
    def expected_turns(self) -> Number:
        """The mean length of a game; a Fraction when exact."""
        return self.value_of(range(1, self.cards + 1)) if self._exact else sum(self.bounds) / 2

    @cached_property
    def standard_deviation(self) -> float:
        """Of the number of turns in a game. It is not sampled."""
        self._chooser.game.check_listable("The standard deviation")
        return deviation(self._chooser.game, self._chooser.turning())

    @property
    def accuracy(self) -> float:
        """A power of ten, from 1e-8 up, that the gap between the bounds does not exceed."""
        low, high = self.bounds
        return 10.0 ** math.ceil(math.log10(max(high - low, DEFAULT_TOLERANCE)))

    def value_of(self, face_up: Iterable[int]) -> Number:
        """The mean turns left with these cards face up; infinite if they may never end."""
        state = self._chooser.game.read_state(face_up)
        if self._exact:
            return int(self._exact[0][state]) * self._exact[1]
        return float(self._values[state])

    def advise(self, face_up: Iterable[int], throw: Iterable[int]) -> pd.DataFrame:
        """The cards on offer, this strategy's choice first, and the turns left after each."""
        game = self._chooser.game
        state, offer = game.read_state(face_up), game.offer(self.dice.check(throw))
        bits = [1 << (card - 1) for card in offer if state]
        rows: list[tuple[Any, ...]] = []
        others = Chooser(game, "optimal", self._values)  # a function says only what comes first
        while bits:
            chooser = others if rows and isinstance(self._chooser, OwnChooser) else self._chooser
            bits.remove(bit := int(chooser.choose(np.array([state]), np.array(bits)[:, None])[0]))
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
        neighbours = game.neighbours()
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
        turns, proof = self.expected_turns, f"proved to within {self.accuracy:g}"
        if isinstance(turns, Fraction):  # Python refuses to print a very long number
            proof = f"exactly {turns}" if turns.denominator < 10**30 else "known as a long fraction"
        return (
            f"<{self.strategy.capitalize()} play takes {float(turns):.6f} turns on average, "
            f"{proof} ({self.cards} cards, {self.dice})>"
        )


def solve(
    cards: int = 12,
    dice: Dice | str = "2d6",
    tolerance: float | None = None,
    method: str = "fast",
    exact: bool = False,
) -> Solution:
    """The best play in the flip game, as a `Solution`.

    Parameters
    ----------
    cards, dice
        How many cards, and `Dice` or text such as "2d6".
    tolerance
        The widest gap between the bounds: 1e-8, or else as close as floats can prove.
    method, exact
        "fast", or "plain" value iteration; and whether to give fractions, proved optimal.

    >>> round(solve(4, "2d2").expected_turns, 6)
    5.673651
    >>> solve(4, "2d2", exact=True).expected_turns
    Fraction(8936, 1575)
    """
    game = Game(cards, dice)
    iterate = METHODS[one_of("method", method, METHODS)]
    if tolerance is not None and not (isinstance(tolerance, Real) and tolerance > 0):
        raise ValueError(f"tolerance must be a positive number, not {quote(tolerance)}.")
    if flag("exact", exact):
        check_exact(game)
        tolerance = None  # a fraction meets any, and needs a good first guess
    values, history = converge(game, iterate(best_step(game), game.size // 2), tolerance)
    if exact:
        whole_numbers, _ = proved = prove(game, values)
        chooser = Chooser(game, "optimal", ranks_of(whole_numbers))
        return Solution(game.cards, game.dice, "optimal", history, values, chooser, proved)
    low, high = history[-1]
    chooser = Chooser(game, "optimal", values, slack=min(2 * (high - low), 1e-9 * high))
    return Solution(game.cards, game.dice, "optimal", history, values, chooser)


def evaluate(
    cards: int = 12, dice: Dice | str = "2d6", strategy: str | OwnStrategy = "greedy"
) -> Solution:
    """How long a strategy takes in the flip game, as a `Solution`. Nothing is sampled.

    Parameters
    ----------
    cards, dice
        How many cards, and `Dice` or text such as "2d6".
    strategy
        "greedy" turns down the highest card it can, or else turns up the lowest. "rarest"
        goes by how seldom the dice name a card. A function f(face_up, offer) returns a
        card.
    """
    game = Game(cards, dice)
    if callable(strategy):
        chooser: Chooser = OwnChooser(game, strategy)
        strategy = name_of(strategy)
    else:
        chooser = Chooser(game, one_of("strategy", strategy, STRATEGIES))
    game.check_listable("Evaluating a strategy")
    iterates = fast(fixed_step(game, chooser.turning()), game.size // 2)
    values, history = converge(game, iterates, None)
    values[chooser.endless] = math.inf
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
    strategy: str | Solution | OwnStrategy = "optimal",
    games: int = 10_000,
    seed: Seed = None,
) -> Simulation:
    """Play the flip game with random dice. Returns a `Simulation`.

    Parameters
    ----------
    cards, dice, strategy
        As for `evaluate`. The strategy may also be "optimal", or a solution.
    games, seed
        How many games to play, and a number that makes the dice repeat.
    """
    game, rng = Game(cards, dice), generator(seed)
    games = whole("games", games, most=limits.GAMES)
    if strategy == "optimal":
        strategy = solve(cards, dice)
    elif callable(strategy):
        strategy = evaluate(cards, dice, strategy)
        if strategy.expected_turns > limits.LENGTHS:
            raise limits.TooLarge(
                f"This strategy takes {strategy.expected_turns:,.0f} turns a game. A simulation "
                f"is limited to {limits.LENGTHS:,}. Use flip.evaluate."
            )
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
    """The chance that a throw names each card.

    Parameters
    ----------
    cards, dice
        How many cards, and `Dice` or text such as "2d6".
    """
    return pd.Series(Game(cards, dice).named, name="probability").rename_axis("card")
