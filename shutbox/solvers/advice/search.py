"""The search for advice: every list of steps with every ending, one length after another.

Values are exact, and are rounded before they are compared, so that the last bits of a float, which
differ between processors, do not choose between candidates that tie.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from hashlib import sha256
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from ...game.table import Table
from ...support.results import Array
from .steps import CONDITIONS, ENDINGS, MOVES, DiceStep, Step, every, one_at_a_time
from .trials import CELLS, Trials

LONGEST = 5  # sentences about the move, the ending included
WORK = 15 * 10**7  # moves and positions, times the candidates tried: a larger box tries fewer
TRIES = 5000
LARGEST = 12 * 10**6  # boards times moves, which keeps a search under 500 MB
MERITS = 10**8  # bytes of merits that are kept, to save working them out again
CLOSED = 3  # of the best starts, each is also tried with a step in place of an ending
HIGHEST = Step("highest")


def fits(table: Table) -> bool:
    """Whether a box is small enough to search."""
    return table.board_count <= 2**15 and table.board_count * sum(map(len, table.masks)) <= LARGEST


def usual_dice(table: Table) -> DiceStep:
    """One die when one throw of it could win."""
    return DiceStep("total", table.rules.dice.sides)


def rounded(value: float) -> float:
    return float(f"{value:.10g}")


class Candidate(NamedTuple):
    steps: tuple[Step, ...]
    dice: DiceStep


class Search:
    """Values candidates, and keeps the best of each length.

    A *start* is a list of steps without its ending. It is not followed up if it leaves the same
    moves as another, or if even perfect play among the moves that it leaves is no better.

    values: of every candidate so far. A tie that its steps leave goes to the highest tiles.
    budget, cut_short: how many candidates may have been valued by now, and whether that ran out.
    """

    def __init__(self, table: Table, objective: str):
        self.table, self.trials = table, Trials(table, objective)
        self.steps = [Step(*step) for step in every(MOVES, table)]
        self.endings = [Step(*ending) for ending in every(ENDINGS, table)]
        self.tries = min(max(WORK // self.trials.size, 400), TRIES)
        self.budget, self.cut_short = 0.0, False
        self.seen: set[bytes] = set()
        self.values: dict[Candidate, float] = {}
        self.one_die = cache(lambda dice: dice.one_die(self.table, self.trials.graph.boards))
        kept = min(len(self.steps) + 8, MERITS // self.trials.size)
        self.merit = lru_cache(kept)(self.trials.merit)

    def run(self, sentences: int) -> list[Candidate]:
        """The best candidate of at most one sentence, of at most two, and so on."""
        self.budget = 0.3 * self.tries
        if one_at_a_time(self.table):
            order = Candidate((Step("order", self.table.tiles),), usual_dice(self.table))
            self.endings += self.climb(order, self.other_orders, self.other_dice).steps
        self.budget += 0.1 * self.tries
        starts: list[tuple[Step, ...]] = [()]
        self.is_new(self.alive(starts))
        found = [self.polished(self.ended(starts, usual_dice(self.table)))]
        found[-1] = self.or_closed(found[-1], starts)
        for _ in range(sentences - 1):
            self.budget = len(self.values) + 0.8 * self.tries
            tried = self.one_step_longer(starts, found[-1])
            starts = list(dict.fromkeys(each.steps[:-1] for each in tried))
            self.budget = len(self.values) + 0.1 * self.tries
            found.append(min(found[-1], self.polished(tried or found[-1:]), key=self.order))
            found[-1] = self.or_closed(found[-1], starts[:CLOSED])
        # A longer candidate may have turned out to need no ending.
        tidy = {each: self.tidied(each) for each in found}
        lengths = range(1, sentences + 1)
        fitting = ([each for each in found if len(tidy[each].steps) <= n] for n in lengths)
        return [tidy[min(some, key=self.order)] for some in fitting]

    def or_closed(self, best: Candidate, starts: list[tuple[Step, ...]]) -> Candidate:
        """The best, or a start with a last step that leaves no tie, and so needs no ending."""
        closed = []
        for start in starts:
            alive = self.alive([start])
            for step in self.steps if not self.is_settled(alive) else ():
                if self.is_settled(self.trials.moves.narrowed(alive, self.merit(step)[None])):
                    closed += [Candidate((*start, step), best.dice)]
        self.budget = max(self.budget, len(self.values) + len(closed))
        return min(best, self.polished(self.ranked(closed)), key=self.order) if closed else best

    def is_settled(self, alive: Array) -> bool:
        """Whether just one move is left in every position."""
        return bool(alive.sum() == len(self.trials.moves.positions))

    def one_step_longer(self, starts: list[tuple[Step, ...]], best: Candidate) -> list[Candidate]:
        """Each start with one more step and an ending, the best first."""
        tried, record = [], self.values[best]
        for start in starts:
            alive = self.alive([start])
            if rounded(self.trials.ceiling(alive[0])) > record:
                left = (self.trials.moves.narrowed(alive, self.merit(s)[None]) for s in self.steps)
                new = compress(self.steps, map(self.is_new, left))
                tried += self.ended([(*start, step) for step in new], best.dice)
                record = max([record, *map(self.values.__getitem__, tried)])
            if len(self.values) >= self.budget:
                self.cut_short = True
                break
        return self.ranked(tried)

    def is_new(self, alive: Array) -> bool:
        """Whether no earlier start left just these moves. From now on, one has."""
        mark = sha256(np.packbits(alive).tobytes()).digest()
        new = mark not in self.seen
        self.seen.add(mark)
        return new

    def ended(self, starts: list[tuple[Step, ...]], dice: DiceStep) -> list[Candidate]:
        """Each start with each ending, with the usual dice and with these; the best first."""
        ways = product(starts, self.endings, (usual_dice(self.table), dice))
        return self.ranked(Candidate((*start, ending), dice) for start, ending, dice in ways)

    def polished(self, ranked: list[Candidate]) -> Candidate:
        """The best of the first few, once each has the dice and the order that suit it."""
        climbed = (self.climb(each, self.other_dice, self.other_orders) for each in ranked[:3])
        return min(climbed, key=self.order)

    def order(self, candidate: Candidate) -> tuple[float, ...]:
        """A key that sorts the best candidate first."""
        return -self.values[candidate], len(candidate.steps)

    def alive(self, lists: list[tuple[Step, ...]]) -> Array:
        """The moves that each list of steps leaves. A step that all begin with is taken once."""
        alive = np.ones((1, len(self.trials.keys)), dtype=bool)
        for place in range(max(map(len, lists))):
            steps = [steps[place] if place < len(steps) else HIGHEST for steps in lists]
            steps = steps if len(set(steps)) > 1 else steps[:1]
            if steps != [HIGHEST]:
                alive = self.trials.moves.narrowed(alive, np.array(list(map(self.merit, steps))))
        return alive

    def ranked(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """The best first, of those that the budget has room for."""
        candidates = list(dict.fromkeys(candidates))
        new = [each for each in candidates if each not in self.values]
        room, batch = max(int(self.budget) - len(self.values), 0), CELLS // self.trials.size or 1
        for first in range(0, min(len(new), room), batch):
            some = new[:room][first : first + batch]
            dice = np.array([self.one_die(each.dice) for each in some])
            values = self.trials.values(self.alive([each.steps for each in some]), dice)
            self.values |= zip(some, map(rounded, values), strict=True)
        return sorted((each for each in candidates if each in self.values), key=self.order)

    def climb(
        self, start: Candidate, *changes: Callable[[Candidate], Iterator[Candidate]]
    ) -> Candidate:
        """Take the best change of each kind in turn, for as long as that helps."""
        before, best = None, start
        while best != before:
            before = best
            for change in changes:
                best = [*self.ranked([best, *change(best)]), best][0]
        return best

    def other_dice(self, candidate: Candidate) -> Iterator[Candidate]:
        """With another condition for the dice, if there is ever a choice of them."""
        if (self.trials.graph.allowed.sum(axis=0) == 2).any():
            for condition in every(CONDITIONS, self.table):
                yield candidate._replace(dice=DiceStep(*condition))

    def other_orders(self, candidate: Candidate) -> Iterator[Candidate]:
        """With one tile elsewhere, if it ends with an order of the tiles."""
        *before, (kind, tiles) = candidate.steps
        for place, tile in enumerate(tiles if kind == "order" else ()):
            rest = tiles[:place] + tiles[place + 1 :]
            for to in range(len(tiles)):
                moved = Step(kind, (*rest[:to], tile, *rest[to:]))
                yield candidate._replace(steps=(*before, moved))

    def tidied(self, candidate: Candidate) -> Candidate:
        """With an ending only if its steps leave a tie, and no condition that is always true."""
        steps, dice = candidate
        if self.is_settled(self.alive([steps[:-1]])):
            steps = steps[:-1] or (Step("forced"),)
        graph = self.trials.graph
        taken = self.one_die(dice)[graph.allowed.all(axis=0) & (graph.boards > 0)]
        if taken.all() or not taken.any():
            dice = DiceStep("always" if taken.all() else "never")
        return Candidate(steps, dice)
