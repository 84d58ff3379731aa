"""The backward pass over every board, from the shut box up to the full one.

    value(b) = combine over dice counts of  average over throws of  combine over moves of value(b')

With `minimum` this is Bellman's equation for the best play; with `add` on logarithms it is the
rerolled model of hindsight.

The values form a matrix. A board's highest tiles, up to COLUMN_BITS of them, pick its column and
its low tiles its row. Low tiles take part in most moves, and shutting them leads to an earlier,
finished row, so that part of a move is an operation on whole rows. What is left is a gather
inside the cache, by an index that is built once and serves every row, a layer of equal tile count
at a time. A small box is a single row.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..game.table import Table
from ..support.progress import progress
from ..support.results import Array

COLUMN_BITS = 12


@dataclass(frozen=True)
class Recursion:
    """combine: joins the values of alternatives; `nothing` is its value for no alternative.
    average: from a row for each offer to a row for each number of dice.
    ending: the value of each board if the game ends on it.
    """

    table: Table
    combine: np.ufunc
    nothing: float
    average: Callable[[Array], Array]
    ending: Callable[[Array], Array]

    def by_dice(self, values: Array, boards: Array) -> Array:
        """The value of throwing all the dice, and one die, with `nothing` where not allowed."""
        table = self.table
        offers = range(len(table.offers))
        best = np.array([self.combine.reduce(values[table.after(boards, o)]) for o in offers])
        return self._settle(best, self.ending(boards), table.allowed(boards))

    def _settle(self, best: Array, ending: Array, allowed: Array) -> Array:
        means = self.average(np.where(best == self.nothing, ending, best))
        return means if len(means) == 1 else np.where(allowed, means, self.nothing)

    def values(self) -> Array:
        """The value of every board, and `nothing` in a last place that NO_MOVE points to."""
        table, combine = self.table, self.combine
        shut = self.ending(np.zeros(1, dtype=int))
        plan = _Plan(table)
        values = np.full(table.size + 1, self.nothing, dtype=shut.dtype)
        rows = values[:-1].reshape(-1, plan.width)
        pool = np.full(len(plan.families) * plan.width + 1, self.nothing, dtype=shut.dtype)
        pooled = pool[:-1].reshape(-1, plan.width)  # the first is the row being worked out
        # A single row never needs two layers' indices at once, and fresh memory is slow.
        layers = plan.layers() if len(rows) == 1 else list(plan.layers(np.intp))

        for row in progress("Solving", range(len(rows))):
            for joined, family in zip(pooled[1:], plan.families[1:], strict=True):
                joined.fill(self.nothing)
                for part in family:
                    if row & part == part:
                        combine(joined, rows[row ^ part], out=joined)
            boards = row * plan.width + plan.order
            ending, allowed = self.ending(boards), table.allowed(boards)
            possible = table.possible(boards)
            for layer, index in layers:
                best = pool.take(index[: len(table.offers)], mode="wrap")
                for first, last in plan.ranks[1:]:
                    head = best[: last - first]
                    combine(head, pool.take(index[first:last], mode="wrap"), out=head)
                means = self._settle(best[plan.unsort], ending[layer], allowed[:, layer])
                value = means[0] if len(means) == 1 else combine(means[0], means[1])
                if table.columns:
                    value = np.where(possible[layer], value, self.nothing)
                pool[plan.order[layer]] = shut if boards[layer.start] == 0 else value
            rows[row] = pooled[0]

        if table.rules.first_tile:  # the full board has its own moves, and no move leads to it
            values[table.start] = combine.reduce(self.by_dice(values, np.array([table.start])))[0]
        values.flags.writeable = False
        return values


class _Plan:
    """The move table, split into row parts and column parts.

    families: lists of row parts that go with the same offer and column part.
    order: the columns, by tile count.
    ranks: the index lists the first entry of every offer, then every second entry, and so on;
        these are the bounds of those blocks. Offers with most entries come first.
    """

    def __init__(self, table: Table):
        bits = min(len(table.tiles), COLUMN_BITS)
        self.width = width = 1 << bits
        families: dict[tuple[int, ...], int] = {(0,): 0}
        entries = []
        for masks in table.masks:
            split: dict[tuple[int, bool], list[int]] = {}
            for mask in masks:
                split.setdefault((mask % width, mask < width), []).append(mask >> bits)
            entries.append(
                [
                    (column, families.setdefault(tuple(sorted(parts)), len(families)))
                    for (column, _), parts in split.items()
                ]
            )
        self.families = list(families)

        by_length = sorted(range(len(entries)), key=lambda offer: -len(entries[offer]))
        self.unsort = np.argsort(by_length)
        blocks = [
            [entries[offer][rank] for offer in by_length if rank < len(entries[offer])]
            for rank in range(len(entries[by_length[0]]))
        ]
        self.ranks = list(pairwise(np.cumsum([0, *map(len, blocks)]).tolist()))

        counts = np.bitwise_count(np.arange(width))
        self.order = np.argsort(counts, kind="stable")
        self.edges = np.cumsum([0, *np.bincount(counts)]).tolist()
        self.kind = np.int16 if len(families) * width < 2**15 else np.int32
        self.entries = np.array([entry for block in blocks for entry in block], self.kind)

    def layers(self, kind: type | None = None) -> Iterator[tuple[slice, Array]]:
        """For each layer of columns, its slice of `order` and its index into the pooled rows."""
        parts, slots = self.entries.T[:, :, None]
        columns, starts = self.order.astype(self.kind), slots * self.width
        for first, last in pairwise(self.edges):
            left = columns[first:last] ^ parts
            # A part that is not wholly open makes the index -1, the last place of the pool.
            index = (left + starts) | (-(left & parts) >> 15)
            yield slice(first, last), index.astype(kind or self.kind, copy=False)
