"""The tug of war: one player shuts the tiles of a box, and the other opens them again."""

import numpy as np

from ..game.rules import Rules
from ..game.table import Table
from ..support.limits import DoesNotApply
from ..support.results import Array
from .best import solve, solve_for


def tug_of_war(rules: Rules) -> float:
    """The first player's chance, to ten decimals.

    Where play can go on for ever, the first guess is never forgotten. So there are two of them.
    """
    table = Table(rules)
    table.check_size("The tug of war in this notebook", 2**12)
    if rules.back_row or table.stuck or not solve(rules).value:
        raise DoesNotApply("The tug of war needs one row of tiles, which one turn can shut.")
    boards = table.every_board()
    even = _settled(table, np.full(table.size, 0.5), 1e-13)
    if abs(even - _settled(table, boards % 2 * 1.0, 1e-9)) > 1e-6:
        raise DoesNotApply("Under these rules a tug of war can go on for ever.")
    return round(even, 10)


def _settled(table: Table, values: Array, least_step: float) -> float:
    boards = table.every_board()
    for _ in range(2000):
        ending = 1 - values[table.start ^ boards]
        ending[0], ending[table.start] = 1, values[table.start]
        step = solve_for(table, "share", boards, -ending, sign=-1).values(boards) - values
        if np.abs(step[1:]).max() < least_step:
            return float(values[table.start])
        values = values + 0.7 * step  # a whole step would swing to and fro
    raise DoesNotApply("This tug of war is so long that 2,000 solves do not settle it.")
