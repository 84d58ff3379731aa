"""The search for advice: try each step, keep the best few, and add another.

Prices are tuned beside that, one at a time. Then the best is polished, by trying every other step
in each of its places. Values are exact, and are rounded before they are compared, so the advice is
the same on every machine.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from ...game.table import Table
from ...support.results import Array
from ..best import Solution
from .steps import CONDITIONS, MOVES, DiceStep, Step, every
from .trials import Trials

DEPTH = 4  # steps before the one that settles the last tie
SHORTER = 0.01  # the share of the gap to perfect play that one more sentence must close
WORK = 15 * 10**7  # moves and positions, times the ways that are tried: a larger box tries fewer
TRIES = 5000
WIDTH = 6  # lists that are kept
WIN, FEWEST, TOP = Step("win"), Step("fewest"), Step("top")


def fits(table: Table) -> bool:
    """Whether a box is small enough to search."""
    return table.board_count <= 2**15 and table.board_count * sum(map(len, table.masks)) <= 4e7


class Way(NamedTuple):
    steps: tuple[Step, ...]
    dice: DiceStep

    @property
    def length(self) -> float:
        """In sentences. One that takes sums counts as three, and a second condition as a half."""
        slow = sum(step.kind in ("prices", "order", "totals", "some_totals") for step in self.steps)
        return len(self.steps) + 2 * slow + len(self.dice.conditions) / 2


class Search:
    def __init__(self, best: Solution):
        self.table, self.trials = best.table, Trials(best.table, str(best.objective))
        self.steps = [Step(*step) for step in every(MOVES, self.table)]
        self.tries = min(max(WORK // self.trials.size, 400), TRIES)
        self.allowed = 0.0  # how many ways may have been tried by now
        self.one_die = cache(lambda dice: dice.one_die(self.table, self.trials.graph.boards))
        self.merit = {step: self.trials.merit(step) for step in self.steps}
        self.values: dict[Way, float] = {}
        self.perfect = float(f"{best.value:.10g}") * (1 if best.objective == "win" else -1)
        self.solution, self.price = best, 0.0  # of a sentence

    def run(self) -> Way:
        usual = DiceStep((("total", self.table.rules.dice.sides),))
        splits = [(FEWEST, TOP, s, Step("high_bottom")) for s in self.steps if "totals" in s.kind]
        self.allowed = 0.2 * self.tries
        simple = self.best(Way(steps, usual) for steps in [(), (FEWEST,), (Step("most"),)])
        self.price = SHORTER * (self.perfect - self.values[simple])
        start = self.best(Way(steps, usual) for steps in [simple.steps, *splits])
        least = max(self.values.values())  # which no shortening may give up
        start = self.climb(start, self.other_dice)

        self.allowed = 0.5 * self.tries
        lists = [
            self.climb(way, self.other_numbers) for way in self.ranked(self.priced(start.dice))
        ]
        self.allowed = 0.8 * self.tries
        found = kept = [Way((), start.dice)]
        width = int(np.clip((self.allowed - len(self.values)) / DEPTH / len(self.steps), 1, WIDTH))
        for _ in range(DEPTH):
            longer = self.ranked(Way((*w.steps, s), w.dice) for w in kept for s in self.steps)
            unlike = {self.values[way]: way for way in reversed(longer)}
            kept = self.ranked(unlike.values())[:width]
            found = found + kept

        self.allowed = self.tries
        for way in self.ranked([start, *found, *lists])[:3]:
            self.climb(
                way, self.other_dice, self.other_numbers if way in lists else self.other_steps
            )
        return self.best(way for way, value in self.values.items() if value >= least)

    def ranked(self, ways: Iterable[Way]) -> list[Way]:
        """The best for its length first, of those that there is time to try."""
        ways = list(dict.fromkeys(ways))
        new = [way for way in ways if way not in self.values]
        new = new[: max(int(self.allowed) - len(self.values), 0)]
        for first in range(0, len(new), self.trials.batch):
            some = new[first : first + self.trials.batch]
            lists = some if len({way.steps for way in some}) > 1 else some[:1]
            moves = self.trials.moves(np.array([self.merits(way) for way in lists]))
            values = self.trials.values(moves, np.array([self.one_die(way.dice) for way in some]))
            self.values |= zip(some, (float(f"{value:.10g}") for value in values), strict=True)
        tried = [way for way in ways if way in self.values]
        return sorted(tried, key=lambda w: (self.price * w.length - self.values[w], w.length))

    def best(self, ways: Iterable[Way]) -> Way:
        return self.ranked(ways)[0]

    def merits(self, way: Way) -> Array:
        """One number for each move, in which each step outranks all that follow it."""
        merits = np.zeros(len(self.trials.targets), dtype=int)
        for step in way.steps:
            merit, bits = self.merit.get(step) or self.trials.merit(step)
            merits <<= bits
            merits |= merit
        return merits

    def climb(self, way: Way, *changes: Callable[[Way], Iterator[Way]]) -> Way:
        """Take the best change of each kind in turn, for as long as that helps."""
        before = None
        while way != before:
            before = way
            for change in changes:
                way = self.best([way, *change(way)])
        return way

    def other_steps(self, way: Way) -> Iterator[Way]:
        """With a step left out, replaced, put in, or moved."""
        steps = way.steps
        for place in range(len(steps) + 1):
            yield way._replace(steps=steps[:place] + steps[place + 1 :])
            for step, gone in product(self.steps, (1, 0) if len(steps) < DEPTH else (1,)):
                changed = (*steps[:place], step, *steps[place + gone :])
                yield way._replace(steps=changed[:DEPTH])
        yield from (way._replace(steps=order) for order in permutations(steps))

    def other_dice(self, way: Way) -> Iterator[Way]:
        """With another condition alone, or beside one of its own."""
        if (self.trials.graph.allowed.sum(axis=0) < 2).all():
            return
        plain = [("always", None), ("never", None)]
        for new in every(CONDITIONS, self.table):
            yield way._replace(dice=DiceStep((new,)))
            for old, both in product(way.dice.conditions, (False, True)):
                if old not in plain and new not in plain:
                    yield way._replace(dice=DiceStep((old, new), both))

    def priced(self, dice: DiceStep) -> Iterator[Way]:
        """Lists to start from."""
        tiles = self.table.tiles[::-1]
        if all(len(move) == 1 for offer in self.table.offers for move in offer):
            yield Way((Step("order", self.table.tiles),), dice)
            return
        for prices in self.trials.fitted_prices(self.solution):
            yield Way((WIN, Step("prices", tuple(zip(tiles, prices, strict=True)))), dice)

    def other_numbers(self, way: Way) -> Iterator[Way]:
        """With one price changed, or one tile elsewhere in the order."""
        *before, (kind, items) = way.steps
        for place, item in enumerate(items):
            rest = items[:place] + items[place + 1 :]
            if kind == "order":
                lists = [(*rest[:to], item, *rest[to:]) for to in range(len(items))]
            else:
                lists = [
                    (*rest[:place], (item[0], item[1] + more), *rest[place:])
                    for more in (-3, -1, 1, 3)
                ]
            yield from (Way((*before, Step(kind, changed)), way.dice) for changed in lists)
