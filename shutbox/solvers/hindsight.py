"""How many games could have been won, given the dice. There are two readings of that.

shared: each turn has one throw, shared by all boards. The state is the set of boards still alive,

    P(S) = 1 if S holds the shut box, else E[ P(the boards that the throw leads to from S) ].

rerolled: every branch throws its own dice, so it is no chance that any player has,

    lose(b) = product over dice counts of  E[ product over moves of lose(b') ].
"""

import math
from collections.abc import Mapping
from contextlib import closing
from fractions import Fraction
from functools import cache
from itertools import repeat

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.table import ONE_DIE, Table
from ..support import limits
from ..support.checks import Seed, flag, generator, one_of, whole
from ..support.progress import progress
from ..support.results import Array, Estimate, Number
from . import hands
from .backward import Recursion
from .best import Solution, check_exact
from .board_sets import Sets, search_too_large, throws_by_first_die
from .dealt_games import rerolled_games, shared_games
from .lines import reading_of

MODELS = ("shared", "rerolled")


def winnable(
    rules: Rules, model: str = "shared", exact: bool = False, *, budget: int | None = None
) -> Number:
    """The share of games that can be won in hindsight. Nothing is sampled.

    Parameters
    ----------
    rules
        The box and its dice.
    model
        "shared" if every line of play has the same throws, or "rerolled" if each has its
        own.
    exact, budget
        For the shared model: whether to give a fraction, and the most sets of boards to
        hold. Where the order of the throws is of no account, `hands` counts with no search.

    >>> winnable(Rules(one_die="never"), exact=True)
    Fraction(35974417, 408146688)
    """
    table = Table(rules)
    flag("exact", exact)
    if one_of("model", model, MODELS) == "rerolled":
        if exact:
            raise ValueError(
                "The exact fraction of the rerolled model is astronomically long. "
                "Leave out exact=True: the float is not sampled either."
            )
        return _rerolled(table)
    chance = sum(_shared(table, budget, exact).values(), Fraction(0))
    return chance if exact else float(chance)


def sample_winnable(
    rules: Rules, model: str = "shared", games: int = 10_000, seed: Seed = None
) -> Estimate:
    """Deal games, and try every move in each. Returns an `Estimate`.

    Parameters
    ----------
    rules, model
        As for `winnable`.
    games, seed
        How many games to play, and a number that makes the dice repeat.
    """
    games = whole("games", games, most=limits.GAMES)
    return running_winnable(rules, model, [games], generator(seed))[0]


def running_winnable(
    rules: Rules, model: str, stops: list[int], rng: np.random.Generator
) -> list[Estimate]:
    """The estimate of `sample_winnable` after each of these rising numbers of games."""
    table = Table(rules)
    games = {"shared": shared_games, "rerolled": rerolled_games}[one_of("model", model, MODELS)]
    if table.stuck:
        return [Estimate(0, stop) for stop in stops]
    deal, found = games(table), [Estimate(0, 0)]
    for stop in stops:
        outcomes, wins = deal(rng), found[-1].wins
        for _ in progress("Searching games", range(stop - found[-1].games)):
            wins += next(outcomes)
        found.append(Estimate(wins, stop))
    return found[1:]


def winnable_by_first_throw(rules: Rules, *, budget: int | None = None) -> "pd.Series[float]":
    """The shared model's chance, for each total of the first throw.

    Parameters
    ----------
    rules, budget
        As for `winnable`.
    """
    joint = pd.Series(_shared(Table(rules), budget, exact=False), dtype=object)
    return (joint / rules.dice.totals(exact=True)).astype(float).rename_axis("total")


def with_the_dice_of(best: Solution) -> Rules:
    """The same box, where every board must throw as many dice as this play throws there."""
    boards = best.table.every_board()
    one_die = frozenset(best.table.boards(boards[best.policy.dice(boards) == ONE_DIE]))
    return best.rules.replace(one_die=one_die.__contains__, one_die_forced=True)


def _shared(table: Table, budget: int | None, exact: bool) -> Mapping[int, Number]:
    """The chance that the first throw has each total and the game can be won."""
    budget = limits.HINDSIGHT_SETS if budget is None else whole("budget", budget)
    if not table.stuck and hands.order_is_free(table.rules):
        check_exact(table, exact)
        try:
            return hands.by_first_total(table.rules, exact)[0]
        except limits.TooLarge:
            if table.board_count > limits.HINDSIGHT_BOARDS:
                raise
    return _searched(table, budget)


def _searched(table: Table, budget: int) -> dict[int, Fraction]:
    joint = dict.fromkeys(table.rules.dice.totals().index, Fraction(0))
    if table.stuck:
        return joint
    if table.board_count > limits.HINDSIGHT_BOARDS:
        raise search_too_large(
            f"these rules have {table.board_count:,} boards, and the limit is "
            f"{limits.HINDSIGHT_BOARDS:,}"
        )
    sets = Sets(table)
    with closing(progress("Searching sets of boards", repeat(None))) as ticks:
        chance = cache(sets.search(budget, ticks))
        for faces, weight in throws_by_first_die(table).items():
            left = sets.step(sets.start, reading_of(table, faces))
            joint[sum(faces)] += Fraction(weight * chance(left), sets.one * table.denominator)
    return joint


def _rerolled(table: Table) -> float:
    """Work with log(lose), so that neither tiny nor near-certain chances lose their digits."""

    def average(logs: Array) -> Array:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log1p(np.maximum(table.chances @ np.expm1(logs), -1.0)))

    def ending(boards: Array) -> Array:
        return np.where(table.won(boards), -math.inf, 0.0)

    if table.stuck:
        return 0.0
    return -math.expm1(Recursion(table, np.add, 0.0, average, ending).values()[table.start]) + 0.0
