"""Every way to play one given run of throws.

A board that may use one die reads the first die of a throw, or all of them, whichever suits it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..game.dice import Throw
from ..game.rules import Rules
from ..game.table import ALL_DICE, NO_MOVE, Table
from ..game.tiles import Board, Move
from ..support.results import Array

# What a throw offers to all the dice and to one die; None where those dice were not seen.
Reading = tuple[int | None, ...]


class Turn(NamedTuple):
    """On `board`, the dice `throw` were read and the tiles `move` shut, which `leaves` a board."""

    board: Board
    throw: Throw
    move: Move
    leaves: Board


def winning_line(rules: Rules, throws: Iterable[Iterable[int]]) -> list[Turn] | None:
    """Turns that shut the box with the given throws, or None.

    Parameters
    ----------
    rules, throws
        The box, and the faces of each throw. A throw of one face is one die.

    >>> [turn.move for turn in winning_line(Rules(tiles=4), [(3, 4), (3,)])]
    [(3, 4), (1, 2)]
    """
    table = Table(rules)
    faces, readings = _read(table, throws)
    path = winning_path(table, alive_boards(table, readings), readings)
    if path is None:
        return None
    return [
        _turn(table, faces[turn], row, board, left) for turn, (board, row, left) in enumerate(path)
    ]


def branches(rules: Rules, throws: Iterable[Iterable[int]]) -> pd.DataFrame:
    """A row for every move on every board that the throws lead to, until a line wins.

    Parameters
    ----------
    rules, throws
        As for `winning_line`.
    """
    table = Table(rules)
    faces, readings = _read(table, throws)
    rows = []
    for turn, boards in enumerate(alive_boards(table, readings)[:-1]):
        for row, movers, after in _steps(table, boards, readings[turn]):
            for column, rank in np.argwhere(after.T != NO_MOVE):
                step = _turn(table, faces[turn], row, int(movers[column]), int(after[rank, column]))
                rows.append((turn + 1, *step))
    return pd.DataFrame(rows, columns=["turn", *Turn._fields])


def reading_of(table: Table, faces: Throw) -> Reading:
    return tuple(
        table.offer_of.get(tuple(sorted(faces[:count]))) if count <= len(faces) else None
        for count in table.rules.dice_counts
    )


def alive_boards(table: Table, readings: Sequence[Reading], hopeful: bool = False) -> list[Array]:
    """The boards that can be reached before each throw and after the last, until one is shut.

    With `hopeful`, boards are dropped once the throws to come plainly cannot clear them.
    """
    covers, totals = _prospects(table, readings) if hopeful else ([], [])
    boards = np.array([table.start])
    alive = []
    for turn in range(len(readings) + 1):
        if hopeful:
            boards = boards[boards & ~covers[turn] == 0]
            boards = boards[np.isin(table.add_up(table.tiles, boards), totals[turn], kind="table")]
        alive.append(boards)
        if turn == len(readings) or not len(boards) or table.won(boards).any():
            break
        found = [after[after != NO_MOVE] for _, _, after in _steps(table, boards, readings[turn])]
        boards = np.unique(np.concatenate([boards[:0], *found]))
    return alive


def winning_path(
    table: Table, alive: list[Array], readings: Sequence[Reading]
) -> list[tuple[int, int, int]] | None:
    """(board, row of dice, next board) for each turn of one way from the start to a shut box."""
    if not table.won(alive[-1]).any():
        return None
    path, left = [], 0
    for turn in reversed(range(len(alive) - 1)):
        board, row = next(
            (int(board), row)
            for row, movers, after in _steps(table, alive[turn], readings[turn])
            for board in movers[(after == left).any(axis=0)][::-1]
        )
        path.append((board, row, left))
        left = board
    return path[::-1]


def _steps(table: Table, boards: Array, reading: Reading) -> list[tuple[int, Array, Array]]:
    """For each number of dice: its row, the boards that may read it, and what they can leave."""
    return [
        (row, boards[may], table.after(boards[may], offer))
        for row, (offer, may) in enumerate(zip(reading, table.allowed(boards), strict=True))
        if offer is not None
    ]


def _prospects(table: Table, readings: Sequence[Reading]) -> tuple[list[int], list[list[int]]]:
    """From each turn on: the tiles that some move could shut, and the totals moves could make."""
    covers, totals = [0], [{0}]
    for reading in reversed(readings):
        offers = [offer for offer in reading if offer is not None]
        covers.append(covers[-1] | int(np.bitwise_or.reduce([table.cover[o] for o in offers])))
        sums = set().union(*(table.sums[offer] for offer in offers))
        totals.append({0} | {total + more for total in totals[-1] for more in sums})
    return covers[::-1], [list(reachable) for reachable in totals[::-1]]


def _read(table: Table, throws: Iterable[Iterable[int]]) -> tuple[list[Throw], list[Reading]]:
    rules = table.rules
    faces = [rules.dice.check(throw, rules.dice_counts) for throw in throws]
    return faces, [reading_of(table, throw) for throw in faces]


def _turn(table: Table, faces: Throw, row: int, board: int, left: int) -> Turn:
    read = faces if row == ALL_DICE else faces[:1]
    return Turn(table.board(board), read, table.move(board ^ left), table.board(left))
