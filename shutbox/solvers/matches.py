"""Matches: one game each, in seat order, every player knowing the earlier scores.

All that matters to a seat is the *lead*: the lowest score so far, and how many players hold it.
Let H(k, lead) be the share of one holder with seats k onward still to play. Seat k is paid
H(k + 1, new lead) for equalling or beating the lead and nothing otherwise, so its best play is a
one-player solve. Working back from the last seat gives every policy, and working forward the
shares. All the leading scores are solved together, as the columns of one array.

If a shut box pays m stakes, and M is what each loser pays in the end, a seat with the share s gains
M * (players * s - 1). So it plays for its *worth*, M * s + (m - M) / players, which is never
negative and at even stakes is just s. Both parts are followed beside H.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.scoring import check_scoring, scores, smaller_scoring
from ..game.table import Table
from ..support import limits
from ..support.checks import Seed, flag, generator, quote, whole
from ..support.progress import progress
from ..support.results import Array, Number, steady, wilson
from .best import Solution, solve_for
from .evaluation import evaluate
from .graph import Graph, best_scores
from .simulation import final_boards
from .strategies import Strategy

SHARE, STAKES, SPARED = range(3)  # s, M * s and (m - M) / players


@dataclass(frozen=True, eq=False, repr=False)
class Match:
    """A match in which every seat plays for its own winnings."""

    rules: Rules
    players: int
    scoring: str
    shut_wins: bool
    shut_pays: Number
    _shares: tuple[Number, ...]
    _winnings: tuple[Number, ...]
    _scores: Array  # the possible scores, rising; a lead is a place in it, or one past the end
    _ahead: Array  # [seat, part, holders, lead]: H and the worth's two parts; fractions if exact
    _leads: Array  # [seat, holders, lead]: the chance that the seat faces this lead

    @property
    def shares(self) -> tuple[Number, ...]:
        """Each seat's expected share of the pot, first seat first."""
        return self._shares

    @property
    def winnings(self) -> tuple[Number, ...]:
        """Each seat's mean gain, in stakes. They add up to 0."""
        return self._winnings

    def policy(self, seat: int, earlier: Iterable[int] = ()) -> Solution:
        """The best play for a seat (0 is first) after the `earlier` scores. Its values are
        shares or, if a shut box pays more than 1, winnings."""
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
            paid = _payoffs(self._ahead[seat + 1], holders, leads)[SHARE]
            share += float(chances @ paid @ self._leads[seat, holders, leads])
        return min(share, 1.0)

    def simulate(self, matches: int, seed: Seed = None) -> pd.DataFrame:
        """Play matches with random dice: each seat's mean share, and its 95% interval."""
        matches = whole("matches", matches, most=limits.GAMES)
        rng, table = generator(seed), self._table
        # (lead, seats that hold it) -> how many of the matches stand like that
        standing: Counter[tuple[int, tuple[int, ...]]] = Counter({(len(self._scores), ()): matches})
        for seat in progress("Playing matches", range(self.players)):
            facing: dict[tuple[int, int], dict[tuple[int, ...], int]] = {}  # those who play alike
            for (lead, held), count in standing.items():
                facing.setdefault((len(held), lead), {})[held] = count
            standing = Counter()
            for (holders, lead), counts in facing.items():
                if self._shut and lead == 0:
                    standing.update({(lead, held): count for held, count in counts.items()})
                    continue
                policy, groups = self._policy(seat, holders, lead).policy, list(counts)
                boards, group, times = final_boards(policy, list(counts.values()), rng)
                places = np.searchsorted(self._scores, scores(table, self.scoring, boards))
                ended = np.zeros((len(groups), lead + 2), dtype=np.int64)  # all worse are alike
                np.add.at(ended, (group, np.minimum(places, lead + 1)), times)
                for row, place in np.argwhere(ended).tolist():
                    held = groups[row] * (place >= lead) + (seat,) * (place <= lead)
                    standing[min(place, lead), held] += int(ended[row, place])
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

    @cached_property
    def _table(self) -> Table:
        return Table(self.rules)

    def _policy(self, seat: int, holders: int, lead: int) -> Solution:
        table = self._table
        paid = _payoffs(self._ahead[seat + 1], holders, np.array([lead]))
        worth, name = (paid[STAKES] + paid[SPARED])[:, 0], "share"
        if self.shut_pays != 1:
            worth, name = self.players * worth - self.shut_pays, "winnings"
        boards = table.every_board()
        places = np.searchsorted(self._scores, scores(table, self.scoring, boards))
        return solve_for(table, name, boards, -worth.take(places, mode="clip"), sign=-1)

    def __repr__(self) -> str:
        shares = ", ".join(f"{steady(share):.2%}" for share in self.shares)
        ending = "a shut box wins at once" if self.shut_wins else "everyone plays"
        if self.shut_pays != 1:
            ending += f", a shut box pays {self.shut_pays}"
        return f"<Shares by seat: {shares}; {self.scoring} scoring, {ending} ({self.rules})>"


def match(
    rules: Rules,
    players: int = 2,
    scoring: str = "sum",
    shut_wins: bool = True,
    exact: bool = False,
    *,
    budget: int | None = None,
    shut_pays: float | Fraction = 1,
) -> Match:
    """Solve a match of one game each, with every seat playing for its winnings. Returns a `Match`.

    Parameters
    ----------
    rules, players, scoring
        The box, the number of seats, and one of `SCORINGS`. The lowest score wins.
    shut_wins, shut_pays
        Whether a shut box wins at once, and the stakes that each loser pays for one.
    exact, budget
        Whether to give fractions, and the most steps (moves times leads) to allow.

    >>> round(match(Rules()).shares[0], 6)
    0.50149
    """
    players = whole("players", players, least=2, most=limits.PLAYERS)
    shut_wins = flag("shut_wins", shut_wins)
    if isinstance(shut_pays, bool) or not isinstance(shut_pays, Real) or not shut_pays >= 1:
        raise ValueError(f"shut_pays must be a number, at least 1, not {quote(shut_pays)}.")
    if shut_pays > limits.SHUT_PAYS:
        raise limits.TooLarge(
            f"shut_pays is limited to {limits.SHUT_PAYS:,}. Choose a lower number."
        )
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
            f"or tiles{', or leave out exact=True' if exact else ''}.{smaller_scoring(scoring)}"
        )

    one: Any = Fraction(1) if exact else 1.0
    pays: Any = Fraction(str(shut_pays)) if exact else float(shut_pays)
    shut = shut_wins and possible[0] == 0
    ahead = np.full((players + 1, 3, players + 2, count + 1), 0 * one)
    loser_pays = np.where(np.append(possible == 0, False), pays, one)
    for holders in range(1, players + 1):
        ahead[players, SHARE, holders] = one / holders
        ahead[players, STAKES, holders] = loser_pays / holders
        ahead[players, SPARED, holders] = (pays - loser_pays) / players
    if shut:  # nobody plays on after a shut box
        ahead[:, :, 1, 0] = ahead[players, :, 1, 0]
    plays = {}  # (seat, holders) -> leads, the seat's three parts at each, [score, lead] chances
    cases = [(seat, held) for seat in range(players)[::-1] for held in range(seat > 0, seat + 1)]
    for seat, holders in progress("Solving the match", cases):
        faced = np.arange(int(shut), count) if seat else np.array([count])
        paid = _payoffs(ahead[seat + 1], holders, faced)
        worth = paid[STAKES] + paid[SPARED]
        known = {} if exact or count > 200 else _known(rules, scoring, pays)
        if worth.tobytes() not in known:
            known[worth.tobytes()] = best_scores(graph, place_of, worth)
        ends = known[worth.tobytes()]
        means = (ends * paid).sum(axis=1)
        plays[seat, holders] = faced, means, ends
        worse, level = _worse_and_level(ends, faced)
        for part in SHARE, STAKES:
            later = ahead[seat + 1, part, holders : holders + 2][:, faced]
            ahead[seat, part, holders, faced] = worse * later[0] + level * later[1]
        ahead[seat, SPARED, holders, faced] = means[SPARED]

    parts, leads = np.full((players, 3), 0 * one), np.full(ahead[:, 0].shape, 0 * one)
    leads[0, 0, count] = one
    for (seat, holders), (faced, means, ends) in sorted(plays.items()):
        facing = leads[seat, holders, faced]
        parts[seat] += (facing * means).sum(axis=1)
        worse, level = _worse_and_level(ends, faced)
        leads[seat + 1, holders, faced] += facing * worse
        leads[seat + 1, holders + 1, faced] += facing * level
        better = np.arange(count)[:, None] < faced
        leads[seat + 1, 1, :count] += (ends * better * facing).sum(axis=1)
    if shut:
        leads[:, :, 0] = 0  # the pot is gone, and nobody faces that lead
    shares = tuple(min(share, one) for share in parts[:, SHARE].tolist())
    winnings = tuple((players * (parts[:, STAKES] + parts[:, SPARED]) - pays).tolist())
    terms = rules, players, scoring, shut_wins, pays if exact else shut_pays
    return Match(*terms, shares, winnings, possible, ahead, leads)


@lru_cache(maxsize=4)
def _known(rules: Rules, scoring: str, pays: float) -> dict[bytes, Array]:
    """Best plays by their payoffs. The last seats of tables of any size face the same ones."""
    return {}


def _payoffs(ahead: Array, holders: int, leads: Array) -> Array:
    """A seat's three parts for each score (rows) against each lead (columns), given the next's."""
    places = np.arange(ahead.shape[2] - 1)[:, None]
    paid = ahead[:, 1, :-1, None] * (places < leads)
    paid += ahead[:, holders + 1][:, None, leads] * (places == leads)
    paid[SPARED] += ahead[SPARED, holders, leads] * (places > leads)
    return np.asarray(paid)


def _worse_and_level(ends: Array, leads: Array) -> tuple[Array, Array]:
    places = np.arange(len(ends))[:, None]
    return (ends * (places > leads)).sum(axis=0), (ends * (places == leads)).sum(axis=0)
