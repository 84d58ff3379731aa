"""The exceptions to a strategy that are most worth learning.

A game meets a board at most once, so a change gains the chance of facing it times the difference.
"""

import numpy as np
import pandas as pd

from ..game.labels import offer_labels
from ..game.rules import Rules
from ..game.scoring import OBJECTIVES, check_scoring, scores
from ..game.table import NO_MOVE, Table
from ..support.checks import one_of, whole
from ..support.results import TIE, Array
from .graph import Graph
from .policy import Policy, first_least
from .strategies import Strategy, as_policy


def exceptions(
    rules: Rules,
    strategy: Strategy,
    most: int = 20,
    objective: str = "win",
    *,
    moves_only: bool = False,
) -> pd.DataFrame:
    """The single changes to a strategy that gain most, each on top of those before it.

    In the table, `usual` and `better` are moves or, where `throw` is None, numbers of dice.

    Parameters
    ----------
    rules, strategy
        As for `evaluate`.
    most, objective
        How many to find, and what to gain: "win", or one of `SCORINGS`.
    moves_only
        Whether to leave the choice of dice as it is.
    """
    most, to_win = whole("most", most), one_of("objective", objective, OBJECTIVES) == "win"
    if strategy == "random":
        raise ValueError("Random play has no usual move to make exceptions to. Name a fixed rule.")
    table, purpose = Table(rules), "The search for exceptions"
    table.check_size(purpose)  # before a strategy is solved or asked
    check_scoring(table, "sum" if to_win else objective)
    policy = as_policy(table, strategy)
    play = _Play(Graph(policy.table, purpose), policy)
    graph, table, dice = play.graph, policy.table, play.dice
    ending = table.won(graph.boards) if to_win else -scores(table, objective, graph.boards, True)

    found, labels = [], offer_labels(table)
    for _ in range(most):
        values, reach = play.values(ending), play.reach()
        usual = play.after(values)
        move_gains = np.array([values[after].max(axis=0) for after in graph.after]) - usual
        by_dice = np.where(graph.allowed, table.chances @ usual, -np.inf)
        dice_gains = by_dice.max(axis=0) - values[: graph.n]
        gains = np.vstack([move_gains * table.chances.T[:, dice], dice_gains]) * reach
        if moves_only:
            gains[-1] = 0
        if gains.max() <= TIE * abs(values[0]):
            break
        node, kind = divmod(int(np.argmax(gains.max() * (1 - 1e-9) <= gains.T)), len(gains))
        bits, gain = int(graph.boards[node]), float(gains[kind, node])
        change: tuple[object, object, object]
        if kind == len(labels):
            change = None, rules.dice_counts[dice[node]], rules.dice_counts[1 - dice[node]]
            dice[node] = 1 - dice[node]
        else:
            after = graph.after[kind][:, node]
            best = after[first_least(-values[after, None])[0]]
            lots = play.nodes[kind, :, node][play.shares[kind, :, node] > 0]
            *moves, better = (table.move(bits ^ int(graph.boards[n])) for n in (*lots, best))
            change = labels[kind], moves if moves[1:] else moves[0], better
            play.nodes[kind, :, node] = best
        found.append((table.board(bits), *change, gain, abs(values[0] + gain)))
    result = "win_probability" if to_win else "mean_score"
    columns = ["board", "throw", "usual", "better", "gain", result]
    return pd.DataFrame(found, columns=columns, dtype=object).astype({"gain": float, result: float})


class _Play:
    """A policy's choices on a graph, where they can be changed.

    nodes, shares: for each offer, move and board, where it leads and how often it is picked.
    """

    def __init__(self, graph: Graph, policy: Policy):
        offers = range(len(graph.table.offers))
        options = [policy.options(graph.boards, offer) for offer in offers]
        after = np.full((len(offers), max(map(len, options)), graph.n), NO_MOVE)
        for padded, rows in zip(after, options, strict=True):
            padded[: len(rows)] = rows
        picked = after != NO_MOVE
        picked[:, 0] |= ~picked.any(axis=1)  # no move, which leads to the game's end
        self.graph, self.dice = graph, policy.dice(graph.boards)
        self.nodes, self.shares = graph.nodes(after), picked / picked.sum(axis=1, keepdims=True)

    def after(self, values: Array, layer: slice = slice(None)) -> Array:
        """The value after each offer (rows) on each board."""
        return np.asarray((values[self.nodes[:, :, layer]] * self.shares[:, :, layer]).sum(axis=1))

    def values(self, ending: Array) -> Array:
        """The value of each node, given that of ending on each board."""
        chances, values = self.graph.table.chances.T[:, self.dice], np.tile(ending.astype(float), 2)
        for layer in reversed(self.graph.layers):
            values[layer] = (chances[:, layer] * self.after(values, layer)).sum(axis=0)
        return values

    def reach(self) -> Array:
        """The chance of meeting each board."""
        chances = self.graph.table.chances.T[:, None, self.dice] * self.shares
        reach = np.zeros(2 * self.graph.n)
        reach[0] = 1
        for layer in self.graph.layers:
            arriving = chances[:, :, layer] * reach[layer]
            np.add.at(reach, self.nodes[:, :, layer].ravel(), arriving.ravel())
        return reach[: self.graph.n]
