"""A small box with its reachable boards listed, to work on many policies at once.

Nodes 0 to n - 1 are boards before a throw, fullest first. Node n + i is the game ending on board
i, so that a throw with no legal move needs no special case.
"""

from itertools import pairwise, product

import numpy as np

from ..game.table import NO_MOVE, Table
from ..support.results import TIE, Array

CELLS = 2**21  # boards times offers times columns of payoffs worked on at once


class Graph:
    """after: for each offer, the nodes that its legal moves (rows) lead to from each board.

    Legal moves come first, in tie order, and the first is repeated to fill the column.
    """

    def __init__(self, table: Table, purpose: str):
        table.check_size(purpose)
        self.table = table
        reached = np.zeros(table.size + 1, dtype=bool)
        reached[table.start] = True
        chunks = []
        for chunk in table.descend(reached):
            for offer, thrown in enumerate(table.thrown(chunk)):
                reached[table.after(chunk[thrown], offer)] = True
            chunks.append(chunk)
        self.boards = np.concatenate(chunks)
        self.n = len(self.boards)
        self.layers = [slice(*ends) for ends in pairwise(np.cumsum([0, *map(len, chunks)]))]
        self.allowed = table.allowed(self.boards)
        self._place = np.full(table.size + 1, NO_MOVE)
        self._place[self.boards] = np.arange(self.n)

        self.after, self.ways = [], []
        for offer in range(len(table.offers)):
            after = np.concatenate([table.after(chunk, offer) for chunk in chunks], axis=1)
            nodes = self.nodes(after)
            legal = nodes < self.n
            ways = legal.sum(axis=0)
            order = np.argsort(~legal, axis=0, kind="stable")[: max(ways.max(), 1)]
            packed = np.take_along_axis(nodes, order, axis=0)
            self.after.append(np.where(packed < self.n, packed, packed[0]))
            self.ways.append(ways)

    def nodes(self, after: Array) -> Array:
        """Next boards, with a column for each board of the graph, as nodes."""
        places = self._place[after]
        return np.where(places == NO_MOVE, self.n + np.arange(self.n), places)

    def moves(self, offer: int, layer: slice) -> Array:
        """The rows of `after` that any board of the layer needs."""
        return self.after[offer][: max(self.ways[offer][layer].max(), 1), layer]

    @property
    def cells(self) -> int:
        """The work of one pass over the graph."""
        parts = product(range(len(self.after)), self.layers)
        return sum(self.moves(offer, layer).size for offer, layer in parts)


def best_scores(graph: Graph, places: Array, paid: Array) -> Array:
    """The chance of each score (rows) under the best play for each column of payoffs.

    `paid` has a row for each score, and `places` says which row each board of the graph scores.
    """
    ends = np.zeros_like(paid)
    step = max(1, CELLS // (graph.n * len(graph.after)))
    for first in range(0, paid.shape[1], step):
        part = slice(first, first + step)
        np.add.at(ends[:, part], places, _best_endings(graph, paid[places, part]))
    return ends


def best_values(graph: Graph, paid: Array) -> tuple[Array, list[tuple[slice, Array, Array]]]:
    """The value of each node (rows) for each column of payoffs, and each layer's best choices."""
    table = graph.table
    exact = paid.dtype == object
    chances = table.odds(exact)
    margin = 1 if exact else 1 + TIE
    values = np.concatenate([paid, paid])
    decisions = []
    for layer in reversed(graph.layers):
        best = np.empty((len(table.offers), *values[layer].shape), dtype=paid.dtype)
        chosen = np.empty(best.shape, dtype=np.intp)
        for offer in range(len(table.offers)):
            first, *others = graph.moves(offer, layer)
            best[offer], chosen[offer] = values[first], first[:, None]
            for other in others:
                some = np.flatnonzero(other != first)
                value = values[other[some]]
                better = value > best[offer, some] * margin
                best[offer, some] = np.where(better, value, best[offer, some])
                chosen[offer, some] = np.where(better, other[some, None], chosen[offer, some])
        means = np.where(graph.allowed[:, layer, None], np.tensordot(chances, best, axes=1), -1)
        rows = (means[-1] > means[0] * margin).astype(np.intp) * (len(means) - 1)
        values[layer] = np.where(rows, means[-1], means[0])
        decisions.append((layer, rows, chosen))
    return values, decisions


def _best_endings(graph: Graph, paid: Array) -> Array:
    """The chance of ending on each board (rows) under the best play for each column of payoffs."""
    (n, width), chances = paid.shape, graph.table.odds(paid.dtype == object)
    values, decisions = best_values(graph, paid)
    mass = np.zeros_like(values)
    mass[0] = 1
    for layer, rows, chosen in reversed(decisions):
        arriving = chances.T[:, rows] * mass[layer]
        np.add.at(mass.reshape(-1), (chosen * width + np.arange(width)).ravel(), arriving.ravel())
    return mass[n:]
