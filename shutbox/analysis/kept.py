"""Answers of the engine that many runs share, and that are therefore kept on disk.

Each is one call of the engine, and gives the same as that call would.
"""

import math
from typing import Any

from .. import flip
from ..game.dice import Dice
from ..game.rules import Rules
from ..game.table import Table
from ..solvers.best import solve
from ..solvers.evaluation import evaluate
from ..solvers.hindsight import winnable
from ..solvers.matches import match
from ..solvers.series import series
from ..solvers.tug_of_war import tug_of_war as _tug_of_war
from ..support.limits import DoesNotApply, TooLarge
from .advice import best_advice
from .aims import Aim
from .caching import stored
from .evenings import seat_of
from .measuring import check_size, outcome

QUICK_SETS = 60_000  # sets of boards that an exact search may hold before sampling takes over
QUICK_MATCH = 2 * 10**8  # steps of a match that take a second or two

tug_of_war = stored(_tug_of_war)


@stored
def wins(rules: Rules) -> float:
    """How often perfect play wins."""
    return 0.0 if Table(rules).stuck else float(solve(rules).value)


@stored
def wins_with(rules: Rules, **changes: Any) -> float:
    """The same after some changes; NaN for rules that do not go together, or are too large."""
    try:
        return wins(rules.replace(**changes))
    except (DoesNotApply, TooLarge):
        return math.nan


@stored
def least_score(rules: Rules) -> float:
    """The lowest mean sum of the open tiles that any play can reach."""
    return float(solve(rules, "sum").value)


@stored
def wins_by(rules: Rules, strategy: Any) -> float:
    """How often a strategy wins."""
    return float(evaluate(rules, strategy).win_probability)


@stored
def advised(rules: Rules, sentences: int, objective: str = "win") -> tuple[float, list[str]]:
    """The win chance or the mean score of the best advice of this length, and its steps."""
    advice, aim = best_advice(rules, objective, sentences), Aim(objective)
    return outcome(evaluate(rules, advice, aim.scoring), aim), list(advice.steps)


@stored
def exactly_winnable(rules: Rules) -> float | None:
    """`winnable`, or None if that would take long."""
    try:
        return float(winnable(rules, budget=QUICK_SETS))
    except TooLarge:
        return None


@stored
def match_seats(
    rules: Rules, players: int, scoring: str, shut_wins: bool, shut_pays: float, budget: int
) -> list[tuple[float, float]]:
    """Each seat's share and winnings in a `match`; no seats if it takes more than the budget."""
    try:
        found = match(rules, players, scoring, shut_wins, budget=budget, shut_pays=shut_pays)
    except TooLarge:
        return []
    each = zip(found.shares, found.winnings, strict=True)
    return [(float(share), round(float(gain), 12) + 0.0) for share, gain in each]


@stored
def first_of_two(rules: Rules, first: Any, second: Any, rounds: int, scoring: str) -> float:
    """The first seat's share of a `series` over some rounds. The seats are as for `seat_of`."""
    check_size(rules, "An evening in this notebook")
    seats = [seat_of(rules, seat, scoring).strategy for seat in (first, second)]
    return series(rules, seats, rounds=rounds, scoring=scoring).shares[0]


@stored
def flip_turns(cards: int, dice: Dice | str) -> float:
    """The expected turns of the flip game, with perfect play."""
    return float(flip.solve(cards, dice).expected_turns)
