"""Games played with random dice, in batches, so that memory does not grow with their number."""

from collections.abc import Callable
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

BATCH = 2**15
LOOKUP_CELLS = 2**22  # the largest table of next boards that is worth building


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
    boards, counts = final_boards(as_policy(table, strategy), games, rng)
    pairs = by_score(scores(table, scoring, boards), counts)
    wins = int(counts[table.won(boards)].sum())
    return Simulation(wins, games, rules, scoring_name(scoring), pairs)


def final_boards(policy: Policy, games: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The boards on which the games ended, and how many ended on each."""
    table = policy.table
    cells = table.board_count * table.denominator
    worth_a_table = not policy.random and cells <= min(LOOKUP_CELLS, 10 * games)
    play = (worth_a_table and _by_lookup(policy, rng)) or _by_asking(policy, rng)
    counts = np.zeros(table.size, dtype=np.int64)
    for first in progress("Playing", range(0, games, BATCH)):
        np.add.at(counts, play(min(BATCH, games - first)), 1)
    boards = np.flatnonzero(counts)
    return boards, counts[boards]


def next_boards(policy: Policy, boards: Array, offers: Array, rng: np.random.Generator) -> Array:
    """The board that the policy leaves from each board, given its offer; or NO_MOVE."""
    after = np.empty_like(boards)
    for offer in np.flatnonzero(np.bincount(offers)).tolist():
        these = np.flatnonzero(offers == offer)
        options = policy.options(boards[these], offer)
        pick: Array | int = 0
        if policy.random:
            pick = (rng.random(options.shape) + (options != NO_MOVE)).argmax(axis=0)
        after[these] = options[pick, np.arange(len(these))]
    return after


def _by_asking(policy: Policy, rng: np.random.Generator) -> Callable[[int], Array]:
    """Ask the policy on every turn. This serves any box, any dice and random play."""
    table = policy.table
    edges = (np.cumsum(table.weights, axis=1) / table.denominator).astype(float)

    def play(games: int) -> Array:
        boards, finished = np.full(games, table.start), []
        while len(boards):
            draws = rng.random(len(boards))
            by_row = [np.searchsorted(row, draws, side="right") for row in edges]
            after = next_boards(policy, boards, np.choose(policy.dice(boards), by_row), rng)
            finished.append(boards[after == NO_MOVE])
            boards = after[after != NO_MOVE]
        return np.concatenate(finished)

    return play


def _by_lookup(policy: Policy, rng: np.random.Generator) -> Callable[[int], Array] | None:
    """Look each turn up in a table with a column for each equally likely throw; None if the policy
    turns out to pick by lot.

    A finished game moves to a twin of its board that no throw leaves, so that finished games
    need to be taken out only now and then. Throws are cut from raw random bits, which is quick:
    each gets an equal share of the bit patterns, and the few left over mean "throw again".
    """
    table, throws = policy.table, policy.table.denominator
    kind = np.min_scalar_type(4 * throws)
    top = 256**kind.itemsize - 1
    share = top // throws
    width = top // share + 1
    offers = np.arange(len(table.offers))
    columns = np.array([np.repeat(offers, row.astype(int)) for row in table.weights])
    reached = np.zeros(table.size + 1, dtype=bool)
    reached[table.start] = True
    met, steps = [], []
    for chunk in table.descend(reached):
        after = np.concatenate([policy.options(chunk, int(offer)) for offer in offers])
        if policy.random:
            return None
        step = np.take_along_axis(after.T, columns[policy.dice(chunk)], axis=1)
        reached[step] = True
        met.append(chunk)
        steps.append(step)
    boards, step = np.concatenate(met), np.concatenate(steps)
    place = np.zeros(table.size + 1, dtype=np.intp)
    place[boards] = np.arange(len(boards))
    stay = np.repeat(np.arange(2 * len(boards))[:, None], width, axis=1)
    moving, twins = np.split(stay[:, :throws], 2)
    moving[:] = np.where(step == NO_MOVE, twins, place[step])
    lookup, first_twin = stay.ravel() * width, len(boards) * width

    def play(games: int) -> Array:
        states, finished = np.zeros(games, dtype=np.intp), []
        while len(states):
            words = (3, len(states) * kind.itemsize // 8 + 1)
            bits = rng.integers(2**64, size=words, dtype=np.uint64).view(kind)
            for column in bits[:, : len(states)] // share:
                states += column
                states = lookup.take(states, mode="clip")
            over = states >= first_twin
            finished.append(states.compress(over))
            states = states.compress(~over)
        return np.asarray(boards[np.concatenate(finished) // width - len(boards)])

    return play
