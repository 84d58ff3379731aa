"""What the cheat sheet says: the game, the advice, a worked example and the first throws."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..game.dice import Throw
from ..game.labels import throw_labels
from ..game.move_rules import rule_of
from ..game.rules import Rules
from ..game.table import NO_MOVE, Table
from ..game.tiles import Board, Move
from ..solvers.advice import Advice, Following
from ..solvers.advice.steps import always_one_die
from ..solvers.improvements import exceptions
from ..support import limits
from ..support.words import counted, dice_count, summed
from .advice import SENTENCES, best_advice
from .aims import Aim
from .measuring import measure, outcome

EXAMPLE_MOVES = 3  # enough to choose among, and few enough to take in
EXAMPLE_BOARDS = 5000  # the most that are tried for each turn
_SCORES = {
    "sum": "At the end, add up the open tiles",
    "count": "At the end, count the open tiles",
    "digits": "At the end, read the open tiles as one number, the lowest first",
}


class Example(NamedTuple):
    """A turn played by the advice. `left` has the legal moves, and then those left by each step."""

    board: Board
    throw: Throw
    left: list[list[Move]]


class CheatSheet(NamedTuple):
    """The `player` whose advice a sheet prints, its `openings`, and the `value` of following it."""

    player: Advice
    openings: pd.DataFrame
    value: Any

    @property
    def exceptions(self) -> pd.DataFrame:
        """The few changes of move that would gain most on top of the sheet."""
        rules, objective = self.player.rules, self.player.objective
        if Table(rules).board_count > limits.LISTED_BOARDS:
            return pd.DataFrame(columns=["board", "throw", "usual", "better"])
        return exceptions(rules, self.player, 4, objective, moves_only=True)


def cheat_sheet(
    rules: Rules,
    games: int = 100_000,
    seed: int = 1,
    objective: str = "win",
    sentences: int | None = SENTENCES,
) -> CheatSheet:
    """A page of advice, for `plot.cheat_sheet` to draw.

    Parameters
    ----------
    rules, objective, sentences
        As for `best_advice`.
    games, seed
        For a box so large that the sheet's value is sampled.
    """
    aim, advice = Aim(objective), best_advice(rules, objective, sentences)
    value = outcome(measure(rules, advice, games, seed, aim.scoring), aim)
    return CheatSheet(advice, _openings(advice), value)


def _thrown(policy: Following, board: Board) -> list[Throw]:
    """The throws that the player can have on a board, the lowest and most even first."""
    table = policy.table
    count = table.rules.dice_counts[int(policy.dice(np.array([table.mask(board)]))[0])]
    return sorted(table.rules.dice.only(count).throws(), key=lambda t: (sum(t), t[-1] - t[0]))


def _openings(advice: Advice) -> pd.DataFrame:
    """The advice's `move` for each first throw: its `label`, and `faces` to draw."""
    rules, policy = advice.rules, Following(advice)
    labels, faces = throw_labels(policy.table), dict[str, Throw]()
    throws = _thrown(policy, rules.board)
    for throw in sorted(throws, key=lambda throw: (sum(throw), throw)):
        faces.setdefault(labels[throw], throw)
    faces |= {labels[throw]: throw for throw in throws[::-1]}  # the most even of each label
    moves = [advice.choose(rules.board, throw) for throw in faces.values()]
    return pd.DataFrame({"label": list(faces), "faces": list(faces.values()), "move": moves})


def worked_example(advice: Advice) -> Example | None:
    """A turn in which as many steps as can be strike out a move; None if there is never a choice.

    It prefers a turn that the advice itself can meet, and then an early one with about three moves.
    """
    policy = Following(advice)
    table, best = policy.table, (0, True, math.inf)
    found = None
    for met, boards, offer, left in chain(_turns(policy, True), _turns(policy, False)):
        if not met and best[0] == len(advice.move_steps):
            break
        counts = np.array([(after != NO_MOVE).sum(axis=0) for after in left])
        striking = (np.diff(counts, axis=0) < 0).sum(axis=0)
        crowded = -abs(counts[0] - EXAMPLE_MOVES)
        column = np.lexsort((-crowded, -striking))[0]
        if (clarity := (striking[column], met, crowded[column])) > best:
            best, bits = clarity, int(boards[column])
            moves = [
                [table.move(bits ^ a) for a in after[:, column].tolist() if a >= 0]
                for after in left
            ]
            board = table.board(bits)
            throw = next(t for t in _thrown(policy, board) if table.offer_of[t] == offer)
            found = Example(board, throw, moves)
    return found


def _turns(policy: Following, followed: bool) -> Iterator[tuple[bool, Any, int, list[Any]]]:
    """Turn by turn and offer by offer: the boards that come up if the policy is `followed`, or
    else under any play, and its `narrowing` of their moves."""
    table, boards = policy.table, np.array([policy.table.start])
    seen = boards
    while len(boards):
        reached = [boards[:0]]
        for offer, chances in enumerate(table.chances.T):
            if len(some := boards[chances[policy.dice(boards)] > 0]):
                left = list(policy.narrowing(some, offer))
                after = left[-1 if followed else 0]
                reached.append(after[after > 0])
                yield followed, some, offer, left
        boards = np.setdiff1d(np.concatenate(reached), seen)[:EXAMPLE_BOARDS]
        seen = np.concatenate([seen, boards])


def working(rules: Rules, throw: Throw, move: Move) -> str:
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


def limits_on_moves(rules: Rules) -> list[str]:
    """A sentence for each rule that forbids some moves."""
    said = []
    if rules.max_tiles:
        said.append(f"Shut at most {counted(rules.max_tiles, 'tile')} at a time.")
    if rules.first_tile:
        said.append(f"Your first move must include the {rules.first_tile}.")
    return said


def one_die_rule(rules: Rules) -> list[str]:
    """A sentence on when one die may be thrown, if it ever may."""
    if len(rules.dice_counts) == 1:
        return []
    when = "on any turn" if always_one_die(Table(rules)) else rules.when_one_die(rules.dice.sides)
    may, usual = "must" if rules.one_die_forced else "may", rules.dice.count
    instead = "two" if usual == 2 else usual
    return [f"{when[0].upper()}{when[1:]}, you {may} throw one die instead of {instead}."]


def two_rows(rules: Rules) -> list[str]:
    """For a box with a back row: how it is scored, and any word that its rules use."""
    if not rules.back_row:
        return []
    first, last = rules.tiles[0], rules.tiles[-1]
    score = (
        f"In a score by sum, the front row counts double: a front {last} and a back {first} score "
        f"{2 * last + first}."
    )
    return [score, *exposed_tiles(rules)]


def exposed_tiles(rules: Rules) -> list[str]:
    """A sentence on what they are, if the rules of a box with a back row speak of them."""
    meaning = "The exposed tiles are the open ones with no open tile in front of them."
    return [meaning] if rules.back_row and "exposed" in str(rules) else []


def how_to_play(rules: Rules, objective: str = "win") -> str:
    """The game under these rules, in a few short sentences."""
    dice = rules.dice
    sides = "" if dice.sides == 6 else f" with {dice.sides} sides"
    thrown = dice_count(dice.count).removeprefix("all ")
    shut = f"Throw {thrown}{sides}, and shut {rule_of(rules.move).how}."
    said = [f"Start with {rules.clauses()[0]}{', all' if rules.board[1:] else ''} open.", shut]
    if rules.back_row:
        first, last = rules.tiles[0], rules.tiles[-1]
        said.insert(
            1,
            f"The back row runs the other way, so the back {last}, written {last}b, is behind the "
            f"{first}. A back tile is exposed, and can be shut, as soon as its front tile is shut.",
        )
    losing = f", or you throw a total of {rules.losing_total}" if rules.losing_total else ""
    again = f"Then throw again. The game ends as soon as a throw lets you shut nothing{losing}."
    said += [*limits_on_moves(rules), again, *one_die_rule(rules)]
    if objective == "win":
        return " ".join([*said, "You win if you shut every tile."])
    twice = ", counting the front row twice" if rules.back_row and objective == "sum" else ""
    return " ".join([*said, f"{_SCORES[objective]}{twice}: the lower, the better."])
