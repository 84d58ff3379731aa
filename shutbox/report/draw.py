"""A canvas and drawing helpers, for a notebook that lays a figure out by hand. See also `plot`."""

# ruff: noqa: F401  (what is imported here is offered here)

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..game.rules import Rules
from ..plot import marks, pieces
from ..plot.marks import (
    WIDTH,
    in_percent,
    in_plain_numbers,
    in_whole_numbers,
    points,
    size,
    whiskers,
)
from ..plot.pieces import MOST_TILES, Box
from ..plot.style import BLUE, COLOURS, GREEN, GREY, INK, ORANGE, RED, SKY

Rows = Sequence[tuple[str, Collection[int], Collection[int], str]]
# Here, as in matplotlib, text between dollar signs is maths.
write, beside = partial(pieces.write, parse_math=True), partial(marks.beside, parse_math=True)


def canvas(height: float = 22, rows: int = 1, columns: int = 1, **options: Any) -> Any:
    """A figure and its axes. `height` is in units of which the figure is WIDTH wide."""
    figure = Figure(figsize=size(height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def sheet(height: float) -> tuple[Figure, Axes]:
    """A blank figure to draw on: x runs from 0 to WIDTH, and y down from 0 to `height`."""
    figure, ax = canvas(height + 0.8)
    return figure, pieces.sheet(ax, height)


def legend(figure: Figure, columns: int = 3) -> None:
    """A legend under the axes, for when direct labels could collide."""
    found: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        found |= dict(zip(labels, handles, strict=True))
    figure.legend(list(found.values()), list(found), loc="outside lower center", ncols=columns)


def board_list(
    rules: Rules | int,
    heads: tuple[str, str, str],
    rows: Rows,
    margins: tuple[float, float] = (8, 12),
) -> Figure:
    """A figure with a row for each (words on the left, board, move, words on the right)."""
    box = Box(rules, WIDTH - sum(margins) - 2)
    figure, ax = sheet(list_height(box, len(rows)))
    list_boards(ax, box, (WIDTH - sum(margins) - box.width - 2) / 2 + margins[0], 0, heads, rows)
    return figure


def list_height(box: Box, rows: int) -> float:
    return 1.8 + rows * max(box.height + 0.2 * len(box.rows) ** 2, 1.45)


def list_boards(
    ax: Axes, box: Box, x: float, top: float, heads: tuple[str, str, str], rows: Rows
) -> None:
    """Draw the rows of `board_list` on a sheet; the words on the left end at x."""
    right = x + 2 + max(box.width, 0.55 * len(heads[1]))
    for place, head, ha in zip((x, x + 1, right), heads, ("right", "left", "left"), strict=True):
        write(ax, place, top + 0.7, head, ha=ha, weight="bold")
    for row, (before, board, move, after) in enumerate(rows):
        y = top + (list_height(box, row) + list_height(box, row + 1)) / 2
        write(ax, x, y, before, ha="right")
        box.draw(ax, x + 1, y, board, move)
        write(ax, right, y, after)
