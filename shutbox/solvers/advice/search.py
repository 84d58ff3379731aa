"""The two searches for advice: `ShortSearch` for a few plain sentences, and `LongSearch`.

Values are exact, and are rounded before they are compared, so that the last bits of a float, which
differ between processors, do not choose between candidates that tie.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from hashlib import sha256
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from ...game.table import Table
from ...support.results import Array
from ..best import Solution
from .steps import CONDITIONS, ENDINGS, MOVES, DiceStep, Step, every, one_at_a_time
from .trials import CELLS, Trials

DEPTH = 4  # steps before the ending
SHORTER = 0.01  # in long advice, the share of the gap to perfect play that a sentence must close
WORK = 15 * 10**7  # moves and positions, times the candidates tried: a larger box tries fewer
TRIES = 5000
LARGEST = 12 * 10**6  # boards times moves, which keeps a search under 500 MB
MERITS = 10**8  # bytes of merits that are kept, to save working them out again
WIDTH = 6  # lists that the long search keeps
WIN, FEWEST, TOP, HIGHEST = Step("win"), Step("fewest"), Step("top"), Step("highest")
ALWAYS, NEVER = ("always", None), ("never", None)


def fits(table: Table) -> bool:
    """Whether a box is small enough to search."""
    return table.board_count <= 2**15 and table.board_count * sum(map(len, table.masks)) <= LARGEST


def usual_dice(table: Table) -> DiceStep:
    """One die when one throw of it could win."""
    return DiceStep((("total", table.rules.dice.sides),))


def rounded(value: float) -> float:
    return float(f"{value:.10g}")


class Candidate(NamedTuple):
    steps: tuple[Step, ...]
    dice: DiceStep

    @property
    def length(self) -> float:
        """In sentences. One that takes sums counts as three, and a second condition as a half."""
        slow = sum(step.kind in ("prices", "order", "totals") for step in self.steps)
        return len(self.steps) + 2 * slow + len(self.dice.conditions) / 2


class Search:
    """What both searches do: value candidates, and climb from one to a better one.

    values: of every candidate so far. A tie that its steps leave goes to the highest tiles.
    budget: how many candidates may have been valued by now.
    """

    plain = False

    def __init__(self, best: Solution):
        self.table, self.trials = best.table, Trials(best.table, str(best.objective))
        self.solution = best
        self.perfect = rounded(float(best.value) * (1 if best.objective == "win" else -1))
        self.steps = [Step(*step) for step in every(MOVES, self.table, self.plain)]
        self.tries = min(max(WORK // self.trials.size, 400), TRIES)
        self.budget = 0.0
        self.values: dict[Candidate, float] = {}
        self.one_die = cache(lambda dice: dice.one_die(self.table, self.trials.graph.boards))
        kept = min(len(self.steps) + 8, MERITS // self.trials.size)
        self.merit = lru_cache(kept)(self.trials.merit)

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
        """With another condition alone or, in long advice, beside one of its own."""
        if (self.trials.graph.allowed.sum(axis=0) < 2).all():
            return
        own = () if self.plain else candidate.dice.conditions
        for new in every(CONDITIONS, self.table, self.plain):
            yield candidate._replace(dice=DiceStep((new,)))
            for old, both in product(own, (False, True)):
                if {old, new}.isdisjoint([ALWAYS, NEVER]):
                    yield candidate._replace(dice=DiceStep((old, new), both))

    def other_numbers(self, candidate: Candidate) -> Iterator[Candidate]:
        """With one price changed, or one tile elsewhere in the order."""
        *before, (kind, items) = candidate.steps
        for place, item in enumerate(items if kind in ("order", "prices") else ()):
            rest = items[:place] + items[place + 1 :]
            if kind == "order":
                lists = [(*rest[:to], item, *rest[to:]) for to in range(len(items))]
            else:
                prices = [(item[0], item[1] + more) for more in (-3, -1, 1, 3)]
                lists = [(*rest[:place], price, *rest[place:]) for price in prices]
            yield from (candidate._replace(steps=(*before, Step(kind, new))) for new in lists)

    def tidied(self, candidate: Candidate) -> Candidate:
        """With an ending only if its steps leave a tie, and no condition that is always true."""
        steps, dice = candidate
        steps = steps if steps and steps[-1].kind in ENDINGS else (*steps, HIGHEST)
        if self.alive([steps[:-1]]).sum() == len(self.trials.moves.positions):
            steps = steps[:-1] or (Step("forced"),)
        graph = self.trials.graph
        taken = self.one_die(dice)[graph.allowed.all(axis=0) & (graph.boards > 0)]
        if taken.all() or not taken.any():
            dice = DiceStep((ALWAYS if taken.all() else NEVER,))
        return Candidate(steps, dice)


class ShortSearch(Search):
    """Tries every list of plain steps with every ending, one length after another.

    A *start* is a list of steps without its ending. It is not followed up if it leaves the same
    moves as another, or if even perfect play among the moves that it leaves is no better.
    """

    plain, cut_short = True, False

    def run(self, sentences: int) -> list[Candidate]:
        """The best candidate of at most one sentence, of at most two, and so on."""
        self.endings = [Step(*ending) for ending in every(ENDINGS, self.table)]
        self.seen: set[bytes] = set()
        self.budget = 0.3 * self.tries
        if one_at_a_time(self.table):  # then keeping the low tiles is shutting the highest
            order = Candidate((Step("order", self.table.tiles),), usual_dice(self.table))
            self.endings[2:] = self.climb(order, self.other_numbers, self.other_dice).steps
        self.budget += 0.1 * self.tries
        starts = self.unseen([()])
        found = [self.polished(self.ended(starts, usual_dice(self.table)))]
        for _ in range(min(sentences - 1, DEPTH)):
            self.budget = len(self.values) + 0.8 * self.tries
            tried = self.one_step_longer(starts, found[-1])
            starts = list(dict.fromkeys(each.steps[:-1] for each in tried))
            self.budget = len(self.values) + 0.1 * self.tries
            found.append(min(found[-1], self.polished(tried or found[-1:]), key=self.order))
        return list(map(self.tidied, found))

    def one_step_longer(self, starts: list[tuple[Step, ...]], best: Candidate) -> list[Candidate]:
        """Each start with one more step and an ending, the best first."""
        tried, record = [], self.values[best]
        for start in starts:
            if rounded(self.trials.ceiling(self.alive([start])[0])) > record:
                tried += self.ended(self.unseen([(*start, step) for step in self.steps]), best.dice)
                record = max([record, *map(self.values.__getitem__, tried)])
            if len(self.values) >= self.budget:
                self.cut_short = True
                break
        return self.ranked(tried)

    def unseen(self, starts: list[tuple[Step, ...]]) -> list[tuple[Step, ...]]:
        """Those starts that leave other moves than every start before them."""
        new = []
        for start in starts:
            mark = sha256(np.packbits(self.alive([start])).tobytes()).digest()
            if mark not in self.seen:
                self.seen.add(mark)
                new.append(start)
        return new

    def ended(self, starts: list[tuple[Step, ...]], dice: DiceStep) -> list[Candidate]:
        """Each start with each ending, with the usual dice and with these; the best first."""
        ways = product(starts, self.endings, (usual_dice(self.table), dice))
        return self.ranked(Candidate((*start, ending), dice) for start, ending, dice in ways)

    def polished(self, ranked: list[Candidate]) -> Candidate:
        """The best of the first few, once each has the dice and the order that suit it."""
        climbed = (self.climb(each, self.other_dice, self.other_numbers) for each in ranked[:3])
        return min(climbed, key=self.order)


class LongSearch(Search):
    """Grows a few lists a step at a time, tunes prices beside them, and polishes the best."""

    sentence_cost = 0.0  # the value that one more sentence must add

    def run(self) -> Candidate:
        start, least = self.simple_rule()
        priced = self.tuned_prices(start.dice)
        grown = self.grown_lists(start.dice)
        self.polish([start, *grown, *priced], priced)
        return self.tidied(self.ranked(c for c, value in self.values.items() if value >= least)[0])

    def order(self, candidate: Candidate) -> tuple[float, ...]:
        return self.sentence_cost * candidate.length - self.values[candidate], candidate.length

    def ranked(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Nobody would count totals twice for one move, so such candidates are not tried."""
        return super().ranked(c for c in candidates if sum(s.kind == "totals" for s in c.steps) < 2)

    def simple_rule(self) -> tuple[Candidate, float]:
        """The best well-known rule with its best dice, and a value that advice must reach."""
        self.budget, dice = 0.2 * self.tries, usual_dice(self.table)
        simple = self.ranked(Candidate(s, dice) for s in [(), (FEWEST,), (Step("most"),)])[0]
        self.sentence_cost = SHORTER * (self.perfect - self.values[simple])
        splits = [(FEWEST, TOP, s, Step("high_bottom")) for s in self.steps if s.kind == "totals"]
        start = self.ranked(Candidate(steps, dice) for steps in [simple.steps, *splits])[0]
        least = max(self.values.values())
        return self.climb(start, self.other_dice), least

    def tuned_prices(self, dice: DiceStep) -> list[Candidate]:
        """A price for each tile or, where a move is one tile, an order."""
        self.budget, tiles = 0.5 * self.tries, self.table.tiles
        lists: list[tuple[Step, ...]] = [(Step("order", tiles),)]
        if not one_at_a_time(self.table):
            fitted = self.trials.fitted_prices(self.solution)
            lists = [(WIN, Step("prices", tuple(zip(tiles[::-1], p, strict=True)))) for p in fitted]
        starts = self.ranked(Candidate(steps, dice) for steps in lists)
        return [self.climb(start, self.other_numbers) for start in starts]

    def grown_lists(self, dice: DiceStep) -> list[Candidate]:
        """Try each step, keep the best few that differ in value, and add another."""
        self.budget = 0.8 * self.tries
        found = kept = [Candidate((), dice)]
        width = int(np.clip((self.budget - len(self.values)) / DEPTH / len(self.steps), 1, WIDTH))
        for _ in range(DEPTH):
            longer = self.ranked(Candidate((*c.steps, s), dice) for c in kept for s in self.steps)
            kept = self.ranked({self.values[c]: c for c in reversed(longer)}.values())[:width]
            found = found + kept
        return found

    def polish(self, candidates: list[Candidate], priced: list[Candidate]) -> None:
        """Climb from the best three."""
        self.budget = self.tries
        for each in self.ranked(candidates)[:3]:
            change = self.other_numbers if each in priced else self.other_steps
            self.climb(each, self.other_dice, change)

    def other_steps(self, candidate: Candidate) -> Iterator[Candidate]:
        """With a step left out, replaced, put in, or moved."""
        steps = candidate.steps
        for place in range(len(steps) + 1):
            yield candidate._replace(steps=steps[:place] + steps[place + 1 :])
            for step, gone in product(self.steps, (1, 0) if len(steps) < DEPTH else (1,)):
                changed = (*steps[:place], step, *steps[place + gone :])
                yield candidate._replace(steps=changed[:DEPTH])
        yield from (candidate._replace(steps=order) for order in permutations(steps))
