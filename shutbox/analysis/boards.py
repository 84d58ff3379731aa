"""Every board at a glance: its value, its best moves, its risk and its choice of dice."""

import warnings

import numpy as np
import pandas as pd

from ..game.labels import offer_labels
from ..game.rules import Rules
from ..game.table import NO_MOVE, Table
from ..solvers.best import Solution
from ..solvers.graph import Graph
from ..support import limits
from ..support.results import Array
from ..support.words import counted
from .aims import Aim
from .caching import best_play, remembered
from .frames import difference


def survey(solution: Solution, sample: bool = False) -> pd.DataFrame:
    """A row for each board that some play can reach, and what a solution does there.

    The columns are `board`, `open` (how many tiles), `total`, `value` and `dice`; `stuck_all` and
    `stuck_one`, the chance that all the dice or one end the game; `value_all` and `value_one`; and
    the best move for each throw, in columns that `attrs["throws"]` names.

    Parameters
    ----------
    solution, sample
        A result of `solve`; and whether to accept, with no warning, the fixed sample that a
        very large box gets. `attrs["complete"]` says which it is.
    """
    table, policy = solution.table, solution.policy
    complete = table.board_count <= limits.LISTED_BOARDS
    boards = Graph(table, "A survey").boards if complete else _some_boards(table)
    boards = boards[~table.won(boards)]
    if not complete and not sample:
        warnings.warn(
            f"This box has {table.board_count:,} boards, too many to list, so the survey is a "
            f"sample of {len(boards):,}. Pass sample=True to accept that.",
            stacklevel=2,
        )
    tiles, allowed = table.boards(boards), table.allowed(boards)
    columns = {
        "board": tiles,
        "open": list(map(len, tiles)),
        "total": list(map(sum, tiles)),
        "value": solution.values(boards),
        "dice": np.array(table.rules.dice_counts)[policy.dice(boards)],
    }
    stuck = np.where(allowed, (1 - table.playable(boards)).round(12) + 0.0, np.nan)
    values = solution.dice_values(boards)
    for row, name in enumerate(("all", "one")):
        columns[f"stuck_{name}"] = stuck[row] if row < len(allowed) else np.nan
        columns[f"value_{name}"] = values[row] if row < len(allowed) else np.nan

    labels, thrown, throws = offer_labels(table), table.thrown(boards), {}
    for offer in sorted(range(len(table.offers)), key=lambda offer: sorted(table.sums[offer])):
        if table.offers[offer]:
            after = policy.options(boards, offer)[0]
            masks = np.where(thrown[offer] & (after != NO_MOVE), boards ^ after, 0).tolist()
            move_of = {mask: table.move(mask) for mask in set(masks)}
            throws[labels[offer]] = [move_of[mask] for mask in masks]
    frame = pd.DataFrame(columns | throws)
    frame.attrs = {"complete": complete, "throws": list(throws)}
    return frame


def _some_boards(table: Table) -> Array:
    """All boards of the 8 lowest tiles, and the same 200 or fewer of each tile count."""
    rng, count = np.random.default_rng(0), len(table.tiles)
    bits = rng.permuted(np.tile(1 << np.arange(count), (200, 1)), axis=1)
    boards = np.append(bits.cumsum(axis=1), np.arange(2**8) << (count - 8))
    for front, back in table.columns:  # a lone front tile becomes a lone back tile
        boards = np.where(boards & (front | back) == front, boards ^ (front | back), boards)
    boards = np.unique(boards)
    return boards[np.argsort(-np.bitwise_count(boards).astype(int), kind="stable")]


@remembered
def every_board(rules: Rules, objective: str = "win") -> pd.DataFrame:
    """The survey of perfect play, with each board's `risk` and its `gain` from one die."""
    frame = survey(best_play(rules, objective), sample=True)
    return frame.assign(
        risk=frame["stuck_all"].where(frame["dice"] == rules.dice.count, frame["stuck_one"]),
        gain=Aim(objective).sign * difference(frame["value_one"], frame["value_all"]),
    )


def scope(frame: pd.DataFrame) -> str:
    """What a frame of `every_board` covers, in words: "the 510 boards"."""
    return f"{'the' if frame.attrs['complete'] else 'a sample of'} {counted(len(frame), 'board')}"
