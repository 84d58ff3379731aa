"""Games played with random dice. All those on one board are played at once, as a count."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.scoring import Scoring, check_scoring, scores, scoring_name
from ..game.table import NO_MOVE, Table
from ..support import limits
from ..support.checks import Seed, generator, whole
from ..support.progress import progress
from ..support.results import Array, Estimate, Pairs, by_score, distribution
from .policy import Policy
from .strategies import Strategy, as_policy


@dataclass(frozen=True, repr=False)
class Simulation(Estimate):
    rules: Rules
    scoring: str
    _counts: Pairs

    @property
    def mean_score(self) -> float:
        return float(sum(score * count for score, count in self._counts) / self.games)

    @property
    def scores(self) -> "pd.Series[Any]":
        """The share of games that ended with each score."""
        return distribution(self._counts) / self.games

    def __repr__(self) -> str:
        return f"<Won {self}; mean {self.scoring} score {self.mean_score:.4g} ({self.rules})>"


def simulate(
    rules: Rules, strategy: Strategy, games: int, seed: Seed = None, scoring: Scoring = "sum"
) -> Simulation:
    """Play games with random dice. Returns a `Simulation`.

    Parameters
    ----------
    rules, strategy, scoring
        As for `evaluate`.
    games, seed
        How many games to play, and a number that makes the dice repeat.
    """
    games = whole("games", games, most=limits.GAMES)
    rng = generator(seed)
    table = Table(rules)
    check_scoring(table, scoring, own=True)
    boards, _, counts = final_boards(as_policy(table, strategy), [games], rng)
    pairs = by_score(scores(table, scoring, boards), counts)
    wins = int(counts[table.won(boards)].sum())
    return Simulation(wins, games, rules, scoring_name(scoring), pairs)


def final_boards(
    policy: Policy, games: Sequence[int], rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Play groups with so many `games` each. Gives final boards, groups, and how many ended so.

    Go down from the full board, and pass each board's games on. Those that are stuck stay.
    """
    table, groups = policy.table, len(games)
    on = np.zeros((table.size, groups), dtype=np.min_scalar_type(max(games)))
    reached = np.zeros(table.size, dtype=bool)
    on[table.start], reached[table.start] = games, True
    for layer in progress("Playing", table.descend(reached)):
        places, group = np.nonzero(on[layer])
        boards = layer[places]
        thrown = _by_offer(policy, boards, on[boards, group].astype(np.int64), rng)
        on[layer] = 0
        for offer in np.flatnonzero(thrown.any(axis=1)).tolist():
            live = np.flatnonzero(thrown[offer])
            options = policy.options(boards[live], offer)
            whose, after, counts = _by_move(boards[live], options, thrown[offer, live], rng)
            np.add.at(on.reshape(-1), after * groups + group[live[whose]], counts.astype(on.dtype))
            reached[after] = True
    boards = np.flatnonzero(reached)
    places, group = np.nonzero(on[boards])
    return boards[places], group, on[boards[places], group].astype(np.int64)


def _by_offer(policy: Policy, boards: Array, games: Array, rng: np.random.Generator) -> Array:
    """How many of the games on each board (columns) throw each offer (rows)."""
    rows = policy.dice(boards)
    thrown = np.zeros((len(policy.table.offers), len(boards)), dtype=np.int64)
    for row, weights in enumerate(policy.table.weights):
        # The last offer gets whatever rounding leaves, so leave out those that cannot come.
        offers, these = np.flatnonzero(weights), np.flatnonzero(rows == row)
        # A draw can turn on a chance's last bit, so each is one division of whole numbers.
        chances = (weights[offers] / policy.table.denominator).astype(float)
        thrown[offers[:, None], these] = rng.multinomial(games[these], chances).T
    return thrown


def _by_move(
    boards: Array, options: Array, games: Array, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """By lot among each board's `options`: whose games go, to which board, and how many."""
    options = np.sort(options.T)  # NO_MOVE first, since the last gets whatever rounding leaves
    options[:, -1] = np.where(options[:, -1] == NO_MOVE, boards, options[:, -1])
    if options.shape[1] == 1:
        return np.arange(len(boards)), options[:, 0], games
    legal = options != NO_MOVE
    counts = rng.multinomial(games, legal / legal.sum(axis=1, keepdims=True))
    return np.nonzero(counts)[0], options[counts > 0], counts[counts > 0]
