"""Matches: one game each, in seat order, every player knowing the earlier scores.

All that matters to a seat is the *lead*: the lowest score so far, and how many players hold it.
Let H(k, lead) be the share of one holder with seats k onward still to play. Seat k is paid
H(k + 1, new lead) for equalling or beating the lead and nothing otherwise, so its best play is a
one-player solve. Working back from the last seat gives every policy, and working forward the
shares. All the leading scores are solved together, as the columns of one array.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.scoring import check_scoring, scores
from ..game.table import Table
from ..support import limits
from ..support.checks import Seed, flag, generator, whole
from ..support.progress import progress
from ..support.results import Array, Number, steady, wilson
from .best import Solution, solve_for
from .evaluation import evaluate
from .graph import Graph, best_scores
from .simulation import final_boards
from .strategies import Strategy


@dataclass(frozen=True, eq=False, repr=False)
class Match:
    """A match in which every seat plays for its own share of the pot."""

    rules: Rules
    players: int
    scoring: str
    shut_wins: bool
    _shares: tuple[Number, ...]
    _scores: Array  # the possible scores, rising; a lead is a place in it, or one past the end
    _holder: Array  # [seat, holders, lead]: H, in fractions if the match is exact
    _leads: Array  # [seat, holders, lead]: the chance that the seat faces this lead

    @property
    def shares(self) -> tuple[Number, ...]:
        """Each seat's expected share of the pot, first seat first."""
        return self._shares

    def policy(self, seat: int, earlier: Iterable[int] = ()) -> Solution:
        """The best play for a seat (0 is first) after the `earlier` scores; values are shares."""
        seat = self._seat(seat)
        earlier = [whole("An earlier score", score, least=0) for score in earlier]
        if len(earlier) != seat:
            raise ValueError(f"Seat {seat} follows {seat} earlier scores, not {len(earlier)}.")
        known = self._scores.tolist()
        for score in earlier:
            if score not in known:
                raise ValueError(f"No game under these rules ends with a score of {score}.")
        if self.shut_wins and 0 in earlier:
            raise ValueError("A shut box has already taken the pot, so this seat does not play.")
        if not earlier:
            return self._policy(seat, 0, len(known))
        return self._policy(seat, earlier.count(min(earlier)), known.index(min(earlier)))

    def share_with(self, seat: int, strategy: Strategy) -> float:
        """The seat's share if it ignores the scores and plays `strategy`, while the rest do not."""
        seat = self._seat(seat)
        found = evaluate(self.rules, strategy, self.scoring).scores.to_dict()
        chances = np.array([found.get(score, 0.0) for score in self._scores.tolist()])
        share = 0.0
        for holders in range(seat + 1):
            leads = np.flatnonzero(self._leads[seat, holders])
            paid = _payoffs(self._holder[seat + 1], holders, leads, self._shut)
            share += float(chances @ paid @ self._leads[seat, holders, leads])
        return min(share, 1.0)

    def simulate(self, matches: int, seed: Seed = None) -> pd.DataFrame:
        """Play this many `matches` with dice from a `seed`: each seat's mean share, and its 95%
        interval.
        """
        matches = whole("matches", matches, most=limits.GAMES)
        rng, table = generator(seed), Table(self.rules)
        # (lead, seats that hold it) -> how many of the matches stand like that
        standing: Counter[tuple[int, tuple[int, ...]]] = Counter({(len(self._scores), ()): matches})
        for seat in progress("Playing matches", range(self.players)):
            before, standing = standing, Counter()
            policies = {}
            for (lead, held), count in before.items():
                if self._shut and lead == 0:
                    standing[lead, held] += count
                    continue
                if (key := (len(held), lead)) not in policies:
                    policies[key] = self._policy(seat, *key).policy
                boards, counts = final_boards(policies[key], count, rng)
                places = np.searchsorted(self._scores, scores(table, self.scoring, boards))
                for place, times in zip(places.tolist(), counts.tolist(), strict=True):
                    holders = held * (place >= lead) + (seat,) * (place <= lead)
                    standing[min(place, lead), holders] += times
        mean, square = np.zeros((2, self.players))
        for (_, held), count in standing.items():
            mean[list(held)] += count / len(held) / matches
            square[list(held)] += count / len(held) ** 2 / matches
        low, high = np.clip(wilson(mean, np.maximum(square - mean**2, 0), matches), 0, 1)
        return pd.DataFrame({"share": mean, "low": low, "high": high}).rename_axis("seat")

    @property
    def _shut(self) -> bool:
        return self.shut_wins and self._scores[0] == 0

    def _seat(self, seat: int) -> int:
        if whole("seat", seat, least=0) >= self.players:
            raise ValueError(f"The seats are numbered 0 to {self.players - 1}, not {seat}.")
        return int(seat)

    def _policy(self, seat: int, holders: int, lead: int) -> Solution:
        table = Table(self.rules)
        paid = _payoffs(self._holder[seat + 1], holders, np.array([lead]), self._shut)[:, 0]
        boards = table.every_board()
        places = np.searchsorted(self._scores, scores(table, self.scoring, boards))
        return solve_for(table, "share", boards, -paid.take(places, mode="clip"), sign=-1)

    def __repr__(self) -> str:
        shares = ", ".join(f"{steady(share):.2%}" for share in self.shares)
        ending = "a shut box wins at once" if self.shut_wins else "everyone plays"
        return f"<Shares by seat: {shares}; {self.scoring} scoring, {ending} ({self.rules})>"


def match(
    rules: Rules,
    players: int = 2,
    scoring: str = "sum",
    shut_wins: bool = True,
    exact: bool = False,
    *,
    budget: int | None = None,
) -> Match:
    """Solve a match under `rules`, in which this many `players` take one game each. Returns a
    `Match`.

    The lowest score by `scoring` takes the pot; with `shut_wins`, a shut box does at once. With
    `exact`, the shares are fractions. A match of more than `budget` steps (moves, times the
    leads to solve for) is refused.

    >>> round(match(Rules()).shares[0], 6)
    0.50149
    """
    players = whole("players", players, least=2, most=limits.PLAYERS)
    shut_wins = flag("shut_wins", shut_wins)
    limit = limits.EXACT_MATCH_STEPS if flag("exact", exact) else limits.MATCH_STEPS
    limit = limit if budget is None else min(limit, whole("budget", budget))
    table = Table(rules)
    check_scoring(table, scoring)
    graph = Graph(table, "A match")
    possible, place_of = np.unique(scores(table, scoring, graph.boards), return_inverse=True)
    count = len(possible)
    solves = 1 + count * players * (players - 1) // 2
    if graph.cells * solves > limit or count > limits.MATCH_SCORES:
        raise limits.TooLarge(
            f"This match has {count:,} different scores and needs {graph.cells * solves:.1e} "
            f"steps; the limits are {limits.MATCH_SCORES:,} and {limit:.0e}. Use fewer players "
            f"or tiles, or score by {'count' if scoring == 'sum' else 'sum'}"
            f"{', or leave out exact=True' * exact}."
        )

    one: Any = Fraction(1) if exact else 1.0
    shut = shut_wins and possible[0] == 0
    shape = (players + 1, players + 2, count + 1)
    holder, leads = np.full(shape, 0 * one), np.full(shape, 0 * one)
    for holders in range(1, players + 1):
        holder[players, holders] = one / holders
    plays = {}  # (seat, holders) -> leads, the seat's share at each, [score, lead] chances
    cases = [(seat, held) for seat in range(players)[::-1] for held in range(seat > 0, seat + 1)]
    for seat, holders in progress("Solving the match", cases):
        faced = np.arange(int(shut), count) if seat else np.array([count])
        paid = _payoffs(holder[seat + 1], holders, faced, shut)
        ends = best_scores(graph, place_of, paid)
        plays[seat, holders] = faced, (ends * paid).sum(axis=0), ends
        worse, level = _worse_and_level(ends, faced)
        later = holder[seat + 1, holders : holders + 2][:, faced]
        holder[seat, holders, faced] = worse * later[0] + level * later[1]

    shares = [0 * one] * players
    leads[0, 0, count] = one
    for (seat, holders), (faced, share, ends) in sorted(plays.items()):
        facing = leads[seat, holders, faced]
        shares[seat] += (facing * share).sum()
        worse, level = _worse_and_level(ends, faced)
        leads[seat + 1, holders, faced] += facing * worse
        leads[seat + 1, holders + 1, faced] += facing * level
        better = np.arange(count)[:, None] < faced
        leads[seat + 1, 1, :count] += (ends * better * facing).sum(axis=1)
    if shut:
        leads[:, :, 0] = 0  # the pot is gone, and nobody faces that lead
    result = tuple(share if exact else min(float(share), 1.0) for share in shares)
    return Match(rules, players, scoring, shut_wins, result, possible, holder, leads)


def _payoffs(holder: Array, holders: int, leads: Array, shut: bool) -> Array:
    """A seat's share for each score (rows) against each lead (columns), given the next seat's H."""
    places = np.arange(holder.shape[1] - 1)[:, None]
    paid = holder[1, :-1, None] * (places < leads) + holder[holders + 1, leads] * (places == leads)
    if shut:
        paid[0] = 1
    return np.asarray(paid)


def _worse_and_level(ends: Array, leads: Array) -> tuple[Array, Array]:
    places = np.arange(len(ends))[:, None]
    return (ends * (places > leads)).sum(axis=0), (ends * (places == leads)).sum(axis=0)
