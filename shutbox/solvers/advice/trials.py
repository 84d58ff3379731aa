"""The exact values of many ways to play at once, each given as a merit for every legal move."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...game.scoring import scores
from ...game.table import Table
from ...support.results import Array
from ..best import Solution
from ..graph import Graph
from .steps import Choice, Step

CELLS = 2**18  # moves times ways worked on at once, so that the work stays in the cache


class Trials:
    """`choice` lists the moves of the positions that have several: every position's first move,
    then every second move, and so on, the positions with most moves first."""

    def __init__(self, table: Table, objective: str):
        self.graph = graph = Graph(table, "The search for advice")
        ways = np.where(table.thrown(graph.boards), graph.ways, 0).T.ravel()
        self.positions = np.argsort(-ways, kind="stable")[: (ways > 1).sum()]
        nodes, offers = np.divmod(self.positions, len(table.offers))
        starts = np.cumsum([0, *map(len, graph.after)])
        lengths = [(ways > max(rank, 1)).sum() for rank in range(max(ways.max(), 1))]
        ranks = np.repeat(np.arange(len(lengths)), lengths)
        places = np.concatenate([np.arange(length) for length in lengths])
        self.targets = np.concatenate(graph.after)[starts[offers[places]] + ranks, nodes[places]]
        self.choice = Choice(table, graph.boards[nodes[places]], graph.boards[self.targets])
        self.blocks = list(pairwise(np.cumsum([0, *lengths])))
        # A move's low bits say where it leads, and those above prefer the earlier move in a tie.
        self.node_bits = int(2 * graph.n).bit_length()
        self.low_bits = self.node_bits + len(lengths).bit_length()
        self.low = (len(lengths) - ranks) << self.node_bits | self.targets
        self.forced = np.array([after[0] for after in graph.after]).T.ravel()
        self.size = len(self.targets) + len(self.forced)
        self.batch = max(1, CELLS // self.size)
        won, boards = objective == "win", graph.boards
        self.ending = table.won(boards) if won else -scores(table, objective, boards, rounded=True)

    def merit(self, step: Step) -> tuple[Array, int]:
        """A step's merit for each move, from 0 up, and the bits that it needs."""
        merit = step.merit(self.choice)
        merit = merit - merit.min(initial=0)
        if merit.max(initial=0) > 255:
            merit = np.unique(merit, return_inverse=True)[1]
        return merit, int(merit.max(initial=0)).bit_length()

    def fitted_prices(self, best: Solution) -> Iterator[list[int]]:
        """Whole prices, coarse and then fine, that best explain what perfect play makes of a move
        against the first in its position. Boards count by the tiles that can be on them."""
        choice, table = self.choice, self.graph.table
        values = best.values(choice.left.bits)
        worth = (
            np.log(values.clip(1e-3 * best.value))
            if best.objective == "win" and best.value
            else -values
        )
        shut = np.array([choice.move.has(tile) for tile in table.tiles[::-1]], dtype=float).T
        counts = choice.board.count
        weights = 1 / np.sqrt(np.bincount(counts)[counts])
        firsts = np.concatenate([np.arange(last - first) for first, last in self.blocks])
        rows = (shut - shut[firsts]) * weights[:, None]
        ridge = 1e-6 * np.eye(len(table.tiles))
        prices = np.linalg.solve(
            rows.T @ rows + ridge, rows.T @ ((worth - worth[firsts]) * weights)
        )
        for top in 6, 15:
            yield (
                np.rint((top * prices / (np.abs(prices).max() or 1)).round(4)).astype(int).tolist()
            )

    def moves(self, merits: Array) -> Array:
        """Where each way of playing (rows) goes from each board, for each offer."""
        keys = merits << self.low_bits
        keys |= self.low
        best = keys[:, : len(self.positions)]
        for first, last in self.blocks[1:]:
            np.maximum(best[:, : last - first], keys[:, first:last], out=best[:, : last - first])
        nodes = np.tile(self.forced, (len(merits), 1))
        nodes[:, self.positions] = best & (1 << self.node_bits) - 1
        return nodes.reshape(len(merits), self.graph.n, -1)

    def values(self, moves: Array, one_die: Array) -> Array:
        """The value of each way, given its `moves` and where it would take one die. Either may
        have one row for all. More is better, so a mean score is negative."""
        graph, ways = self.graph, max(len(moves), len(one_die))
        one_die = (one_die | ~graph.allowed[0]) & graph.allowed[-1]
        values = np.tile(self.ending.astype(float), (ways, 2))
        starts = 2 * graph.n * np.arange(ways)[:, None, None]
        for layer in reversed(graph.layers):
            means = values.take(moves[:, layer] + starts) @ graph.table.chances.T
            values[:, layer] = np.where(one_die[:, layer], means[..., -1], means[..., 0])
        return values[:, 0]
