"""An evening of two seats and fixed rounds, in which a seat may play for its own share.

Only the *lead* matters: the first seat's total less the second's. A seat that watches it is paid
its share at the lead that its score leaves, so each game of the evening is a one-player solve for
each lead. Working back from the last game gives the shares.
"""

import numpy as np
import pandas as pd

from ..game.scoring import scores
from ..game.table import Table
from ..support import limits
from ..support.progress import progress
from ..support.results import Array
from .graph import Graph, best_scores


def watch_scoreboard(
    table: Table, scoring: str, seats: list[tuple[Array, Array] | None], rounds: int
) -> tuple[tuple[float, ...], float]:
    """The two shares, and the chance that nobody shuts the box.

    A seat is None if it watches the scoreboard, and otherwise its scores and their chances.
    """
    graph = Graph(table, "Watching the scoreboard")
    possible, places = np.unique(scores(table, scoring, graph.boards), return_inverse=True)
    if possible[-1] > 10**14:
        raise _too_large()
    adds = [possible if seat is None else seat[0] for seat in seats]
    adds[1] = -adds[1]
    leads, steps = [np.zeros(1, dtype=np.int64)], 0
    for game in range(2 * rounds):
        steps += len(leads[-1]) * graph.cells * (seats[game % 2] is None)
        if steps > limits.SCOREBOARD_STEPS or len(leads[-1]) * len(possible) > limits.SERIES_PAIRS:
            raise _too_large()
        leads.append(pd.unique(np.add.outer(adds[game % 2], leads[-1]).ravel()))

    first = (1 - np.sign(leads[-1])) / 2
    worth = np.array([first, 1 - first, np.ones(len(first))])  # the shares, and no shut box
    for game in progress("Solving the evening", range(2 * rounds)[::-1]):
        turn, seat = game % 2, seats[game % 2]
        sums = np.add.outer(adds[turn], leads[game])
        after = worth.take(pd.Index(leads[game + 1]).get_indexer(pd.Index(sums.ravel())), axis=1)
        after = after.reshape(3, *sums.shape)
        ends = _best_scores(graph, places, after[turn]) if seat is None else seat[1][:, None]
        after[2, adds[turn] == 0] = 0
        worth = (after * ends).sum(axis=1)
    *shares, no_shut = worth[:, 0].clip(0, 1).tolist()
    return tuple(shares), no_shut if possible[0] == 0 else 1.0


def _best_scores(graph: Graph, places: Array, paid: Array) -> Array:
    """Many leads pay alike, and each kind is solved once. A random sum tells the kinds apart."""
    kinds, distinct = pd.factorize(np.random.default_rng(0).random(len(paid)) @ paid)
    one_of_each = np.zeros(len(distinct), dtype=int)
    one_of_each[kinds] = np.arange(len(kinds))
    return best_scores(graph, places, paid[:, one_of_each]).take(kinds, axis=1)


def _too_large() -> limits.TooLarge:
    return limits.TooLarge(
        f"Watching the scoreboard is limited to {limits.SCOREBOARD_STEPS:,} steps (moves, times "
        "the leads to solve for). Use fewer rounds or tiles."
    )
