"""What the cheat sheet says: the game, the advice, the openings and a few exceptions."""

import math
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..game.dice import Throw
from ..game.labels import throw_labels, totals_suffice
from ..game.move_rules import rule_of
from ..game.rules import Rules
from ..game.table import Table
from ..game.tiles import Board, Move
from ..solvers.advice import Advice, Following
from ..support import limits
from ..support.results import steady
from ..support.words import counted, dice_count, summed
from .advice import best_advice
from .aims import Aim
from .frames import chances
from .improvements import exceptions
from .measuring import measure, outcome
from .throws import openings

OPENINGS, EXCEPTIONS = 24, 4  # that fit on the page
_SCORES = {
    "sum": "Then add up the open tiles",
    "count": "Then count the open tiles",
    "digits": "Then read the open tiles as one number, the lowest first",
}


class CheatSheet(NamedTuple):
    """What the sheet prints, a `player` who follows all of it, and the `value` of doing so."""

    words: str
    openings: pd.DataFrame
    exceptions: pd.DataFrame
    player: Advice
    value: Any


def cheat_sheet(
    rules: Rules, games: int = 100_000, seed: int = 1, objective: str = "win"
) -> CheatSheet:
    """The best advice, the best openings, and the few exceptions that gain most on top of both.

    The arguments are as for `compare`.
    """
    aim, table, advice = Aim(objective), Table(rules), best_advice(rules, objective)

    def value(player: Advice) -> Any:
        return outcome(measure(rules, player, games, seed, aim.scoring), aim)

    # Where faces matter, an exception is for those that are drawn, and not for all that are alike.
    by_faces = not totals_suffice(table)
    listed = table.board_count * len(table.offer_of) <= 32 * limits.LISTED_BOARDS
    listed = listed and table.board_count <= limits.LISTED_BOARDS
    player = replace(advice, by_throw=by_faces and listed)
    first, alone = _openings(player, objective), value(advice)
    player = _learning(player, first["board"], first["throw"], first["move"])
    before, after = chances([(alone,), (value(player),)])["value"].map(steady)
    if aim.sign * (after - before) < 0:  # perfect play's openings do not suit what follows them
        first["move"] = first["throw"].map(lambda throw: advice.choose(rules.board, throw))
        player = replace(player, learned=())

    found = pd.DataFrame(columns=["board", "throw", "usual", "better"])
    if listed:
        found = exceptions(rules, player, 3 * EXCEPTIONS, objective, moves_only=True)
        found = found.drop_duplicates(["board", "throw"], keep="last")
        shown = [{*label.split(" or ")} & {*first["label"]} for label in found["throw"]]
        new = [b != rules.board or not s for b, s in zip(found["board"], shown, strict=True)]
        found = found[np.array(new, dtype=bool)]
        found = found.head(EXCEPTIONS - rules.back_row)
    faces = map(partial(_faces, player), found["board"], found["throw"])
    found = found.assign(faces=pd.Series(faces, found.index, object))
    player = _learning(player, found["board"], found["faces"], found["better"])
    first["working"] = [
        _working(rules, *p) for p in zip(first["throw"], first["move"], strict=True)
    ]
    whole = value(player)
    words = f"{advice.words} That alone {aim.does(alone)}. With all that follows, it "
    return CheatSheet(f"{words}{aim.does(whole)}.", first, found, player, whole)


def _thrown(player: Advice, board: Board) -> int:
    """How many dice the player throws on a board."""
    policy = Following(player)
    return player.rules.dice_counts[int(policy.dice(np.array([policy.table.mask(board)]))[0])]


def _openings(player: Advice, objective: str) -> pd.DataFrame:
    rules, table = player.rules, Following(player).table
    first = openings(rules, objective, rules.dice.only(_thrown(player, rules.board)))
    offers = first["throw"].map(table.offer_of.get)
    fitting = first[~offers.isin(offers[OPENINGS:])].copy()  # like throws stay or go together
    fitting["faces"] = [_faces(player, rules.board, label) for label in fitting["label"]]
    fitting.attrs["out_of"] = len(first)
    return fitting


def _faces(player: Advice, board: Board, label: str) -> Throw:
    """Dice to draw for a throw's label: the most even of those that the player may have thrown."""
    labels, count = throw_labels(Table(player.rules)), _thrown(player, board)
    throws = [t for t in labels if labels[t] in label.split(" or ") and len(t) == count]
    return min(throws, key=lambda throw: (sum(throw), throw[-1] - throw[0]))


def _learning(player: Advice, *columns: Any) -> Advice:
    """The player, having learned a move for each board and throw of these three columns."""
    more = [position for position in zip(*columns, strict=True) if position[-1]]
    return replace(player, learned=(*player.learned, *more))


def _working(rules: Rules, throw: Throw, move: Move) -> str:
    """How the dice make a move's total, where there are several ways: 5−1."""
    if len(throw) != 2 or rules.move not in (
        "sum_or_difference",
        "sum_or_product",
        "any_operation",
    ):
        return ""
    low, high = throw
    ways = {high / low: f"{high}÷{low}"} if rules.move == "any_operation" else {}
    if rules.move != "sum_or_difference":
        ways[math.prod(throw)] = f"{low}×{high}"
    if rules.move != "sum_or_product":
        ways[high - low] = f"{high}−{low}"
    return (ways | {low + high: summed(throw)}).get(sum(move), "")


def how_to_play(rules: Rules, objective: str = "win") -> str:
    """The game under these rules, in three sentences."""
    dice = rules.dice
    sides = "" if dice.sides == 6 else f" with {dice.sides} sides"
    turn = f"Start with {rules.clauses()[0]} open, throw {dice_count(dice.count)}{sides}, and shut "
    clauses = [turn + rule_of(rules.move).how]
    if rules.max_tiles:
        clauses.append(f"shut at most {counted(rules.max_tiles, 'tile')} at a time")
    if rules.first_tile:
        clauses.append(f"your first move must include the {rules.first_tile}")
    if rules.back_row:
        clauses.append("a back tile (b) is exposed, and can be shut, as soon as its front tile is")
    again = "Throw again and again, until you cannot shut anything"
    if rules.losing_total:
        again += f" or you throw a total of {rules.losing_total}"
    if len(rules.dice_counts) == 2:
        may = "must" if rules.one_die_forced else "may"
        again += f"; you {may} throw just one die {rules.when_one_die(dice.sides)}"
    goal = "You win if you shut every tile"
    if objective != "win":
        twice = ", the front row twice" if rules.back_row and objective == "sum" else ""
        goal = f"{_SCORES[objective]}{twice}: the lower, the better"
    return f"{'; '.join(clauses)}. {again}. {goal}."
