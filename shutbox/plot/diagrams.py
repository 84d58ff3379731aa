"""Pictures of play, with boards drawn as tiles and throws as dice."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..game.rules import Rules
from ..game.tiles import Board
from ..support.results import steady
from ..support.words import fixed, percent
from .marks import WIDTH, points, zoom
from .pieces import DIE, Box, dice, sheet, write
from .style import GREY, SKY, colour, loss_colour

LETTER = 0.52  # the width of a letter of small text
HEADING = 2.2  # the room above a row that starts a new part


def boards(data: pd.DataFrame, rules: Rules, *, ax: Axes | None = None, **heads: str) -> Axes:
    """Draw each `board` of a frame as tiles, with any `move` underlined. Returns the Axes.

    The tiles in a column `marked` get a ring, and a `heading` starts a new part.

    Parameters
    ----------
    data, rules, ax
        The frame, the box, and where to draw; without it, on a new figure.
    heads
        Which of the columns `label`, `throw` and `note` to draw too, as column=heading.
    """
    widths, letter = {}, LETTER * zoom()
    for name in ("label", "throw", "board", "note"):
        if name == "board" or (name in heads and name in data):
            longest = 0 if name == "board" else max(map(len, data[name]), default=0)
            cells = longest * (DIE if name == "throw" else letter)
            widths[name] = max(cells, 1.15 * letter * len(heads.get(name, ""))) + 1.2
    room = max(WIDTH - sum(widths.values()) + widths["board"] - 1.2, 8)
    # The tiles grow to fill the width, but less where there are many rows of them.
    box = Box(rules, room, float(np.clip(48 / max(len(data) * len(rules.rows), 1), 1.9, 3.4)))
    widths["board"] = max(widths["board"], box.width + 1.2)
    left = dict(zip(widths, np.cumsum([0, *widths.values()]), strict=False))
    step = max(box.height + 0.2 * len(box.rows) ** 2, 1.75)
    headings = list(data.get("heading", [""] * len(data)))

    ax = sheet(ax, 1.8 + len(data) * step + HEADING * sum(map(bool, headings)))
    for name, x in left.items():
        write(ax, x, 0.7, heads.get(name, ""), weight="bold")
    y = 1.8 - step / 2
    for heading, row in zip(headings, data.to_dict("records"), strict=True):
        y += step + (HEADING if heading else 0)
        if heading:
            write(ax, 0, y - step / 2 - 0.8, heading, weight="bold", color="C0")
        for name, x in left.items():
            if name == "board":
                box.draw(ax, x, y, row["board"], row.get("move", ()), marked=row.get("marked", ()))
            elif name == "throw" and not isinstance(row[name], str):
                dice(ax, x, y, row["throw"], rules.dice.sides)
            else:
                write(ax, x, y, row[name])
    return ax


def endings(data: pd.DataFrame, rules: Rules, *, ax: Axes | None = None) -> Axes:
    """How games end, with a row for each throw. Returns the Axes.

    Parameters
    ----------
    data, rules, ax
        An `Evaluation.endings`; its box; and where to draw, if not on a new figure.
    """
    won = data["board"].map(len) == 0
    shares = data.assign(won=data["chance"] * won).groupby("throws")[["chance", "won"]].sum()
    lost = data[~won].sort_values("chance", key=lambda c: -c.map(steady), kind="stable")
    commonest = lost.groupby("throws")["board"].first()
    box, bars_at = Box(rules, 17, 1.7), 4.5 * zoom()
    boards_at, step = WIDTH - 17.2, max(box.height + 0.2 * len(box.rows) ** 2, 1.75)
    scale = (boards_at - bars_at - 9 * LETTER * zoom()) / shares["chance"].max()

    ax, loss = sheet(ax, 1.8 + len(shares) * step), loss_colour()
    write(ax, 0, 0.7, "Throw", weight="bold")
    write(ax, bars_at, 0.7, "Lost", weight="bold", color=loss)
    write(ax, bars_at + 6 * LETTER * zoom(), 0.7, "Won", weight="bold", color="C0")
    write(ax, boards_at, 0.7, "Commonest losing board", weight="bold")
    for row, (throw, ended, shut) in enumerate(shares.itertuples()):
        y, widths = 1.8 + (row + 0.5) * step, [scale * (ended - shut), scale * shut]
        write(ax, 0, y, str(throw))
        ax.barh(y, widths, 1.3, [bars_at, bars_at + widths[0]], color=[loss, "C0"])
        write(ax, bars_at + sum(widths) + 0.4, y, percent(ended, 1) if ended > 1e-4 else "< 0.01%")
        if throw in commonest:
            box.draw(ax, boards_at, y, commonest[throw])
    return ax


def hundred(data: "pd.Series[float]", *, ax: Axes | None = None) -> Axes:
    """Up to five shares, by name, as 100 squares. The last is picked out. Returns the Axes."""
    ends = np.round([steady(100 * share) for share in data.cumsum()])
    colours = [GREY, "#C8C8C8", loss_colour(), colour(SKY, 2), "C0"][-len(data) :]
    rows, columns = np.divmod(np.arange(100), 10)
    step = max(4.4 if len(data) < 5 else 3.5, 3 * zoom())
    ax = sheet(ax, max(17, step * len(data) - 0.6))
    kinds = np.searchsorted(ends, np.arange(100), side="right")
    ax.bar(1.7 * columns + 0.85, 1.4, 1.4, 1.7 * rows + 0.15, color=[colours[n] for n in kinds])
    for place, (name, share) in enumerate(data.items()):
        y, drawn = 0.85 + step * place, place in kinds
        if drawn:
            ax.bar(19.5, 1.4, 1.4, y - 0.7, color=colours[place])
        few = "" if drawn or not share else ", too few for a square"
        write(ax, 21, y, percent(share, 1) + few, weight="bold")
        write(ax, 21, y + 1.4 * zoom(), str(name))
    return ax


def _spread(
    levels: Sequence[Sequence[Board]], left: float, step: float
) -> dict[tuple[int, Board], tuple[float, float]]:
    """The centre of each board, with a row for each level."""
    gap = (WIDTH - left) / max(map(len, levels))
    return {
        (row, board): ((WIDTH + left) / 2 + (i - (len(level) - 1) / 2) * gap, 1.6 + row * step)
        for row, level in enumerate(levels)
        for i, board in enumerate(level)
    }


def tree(
    data: pd.DataFrame, rules: Rules, highlight: Collection[Board] = (), *, ax: Axes | None = None
) -> Axes:
    """The `branches` of a small game, with a line through the boards in `highlight`."""
    turns = [turn for _, turn in data.groupby("turn")]
    levels = [[rules.board], *(list(dict.fromkeys(turn["leaves"])) for turn in turns)]
    left = DIE * rules.dice.count + 1
    box = Box(rules, (WIDTH - left) / max(map(len, levels)) - 1, 1.9)
    at, ax = _spread(levels, left, 5), sheet(ax, 5 * len(turns) + 3.2)
    for (_, board), (x, y) in at.items():
        box.draw(ax, x - box.width / 2, y, board, frame="C0" if board in highlight else GREY)
    for row, turn in enumerate(turns):
        dice(ax, 0, 4.1 + 5 * row, max(turn["throw"], key=len), rules.dice.sides)
        for board, leaves in zip(turn["board"], turn["leaves"], strict=True):
            (x0, y0), (x1, y1) = at[row, board], at[row + 1, leaves]
            won, edge = board in highlight and leaves in highlight, box.height / 2 + 0.3
            width = points(0.22 if won else 0.06)
            ax.plot([x0, x1], [y0 + edge, y1 - edge], color="C0" if won else GREY, linewidth=width)
    return ax


def fresh_tree(data: pd.DataFrame, rules: Rules, *, ax: Axes | None = None) -> Axes:
    """A search in which each `board` has a `throw` of its own, with a thick line to a shut box.

    A board's `path` is that of the board that it came from, with one more number.
    """
    levels = [list(level["path"]) for _, level in data.groupby(data["path"].map(len))]
    box = Box(rules, WIDTH / max(map(len, levels)) - 1.5, 1.7)
    at = {path: spot for (_, path), spot in _spread(levels, 0, 7).items()}
    won = [path for path, board in zip(data["path"], data["board"], strict=True) if not board]
    ax, edge = (
        sheet(ax, 7 * len(levels) - 4 + 2 * bool(data["throw"].iloc[-1])),
        box.height / 2 + 0.3,
    )
    for path, board, throw in data[["path", "board", "throw"]].to_numpy():
        (x, y), wins = at[path], any(end[: len(path)] == path for end in won)
        look: Any = {"color": "C0" if wins else GREY, "linewidth": points(0.22 if wins else 0.06)}
        box.draw(ax, x - box.width / 2, y, board, frame=look["color"])
        dice(ax, x - DIE * len(throw) / 2, y + edge + 1, throw, rules.dice.sides)
        if path:
            across, above = at[path[:-1]]
            ax.plot([across, x], [above + edge + 1.9, y - edge], **look)
        if throw and (*path, 0) not in at:
            write(ax, x + DIE * len(throw) / 2 + 0.3, y + edge + 1, "stuck")
    return ax


def states(data: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """A small flip game: an arrow from each `state`, with its `turns`, to what a throw `leaves`."""
    rows = [part for _, part in data.groupby("state", sort=False)]
    rows.sort(key=lambda part: (-len(part["state"].iloc[0]), -round(part["turns"].iloc[0], 6)))
    across = (WIDTH - 5) / (len(rows[0]) + 1)
    box = Box(max(map(max, data["state"])), across - 2.9, 1.7)
    ax, lefts = sheet(ax, 2 * len(rows) + 2.2), 5 + across * np.arange(1, len(rows[0]) + 1)
    write(ax, 0, 0.9, "Face up", weight="bold")
    write(ax, box.width + 1, 0.9, "Turns left", weight="bold")
    for x, faces in zip(lefts, rows[0].get("faces", ()), strict=False):
        dice(ax, x + 2.6, 0.9, faces)
    ax.vlines(lefts - 0.05, 0, 2 * len(rows) + 2.2, color=GREY, linewidth=points(0.04))
    arrow = {"arrowstyle": "-|>", "mutation_scale": points(0.7), "shrinkA": 0, "shrinkB": 0}
    for place, part in enumerate(rows):
        state, y = part["state"].iloc[0], 3.1 + 2 * place
        box.draw(ax, 0, y, state)
        write(ax, box.width + 1, y, fixed(part["turns"].iloc[0]))
        for x, left in zip(lefts, part["leaves"], strict=True):
            down = len(left) < len(state)
            look = (
                {"color": "C0"} if down else {"color": colour("C3", 1), "linestyle": (0, (2, 1.5))}
            )
            ax.annotate("", (x + 2.4, y), (x + 0.4, y), arrowprops=arrow | look)
            box.draw(ax, x + 2.6, y, left)
    return ax


def form(data: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """An empty table to print, with a frame's headings and a ruled line for each of its rows."""
    ax, columns = sheet(ax, 2 * len(data) + 2.2), len(data.columns)
    edges = np.cumsum([0.1, 2, *[1] * (columns - 2), 2])
    edges *= (WIDTH - 0.1) / edges[-1]
    look = {"color": GREY, "linewidth": points(0.05)}
    ax.hlines(2 + 2 * np.arange(len(data) + 1), edges[0], edges[-1], **look)  # type: ignore[arg-type]
    ax.vlines(edges, 2, 2 * len(data) + 2, **look)  # type: ignore[arg-type]
    for x, head in zip(edges, data.columns, strict=False):
        write(ax, x + 0.2, 1, str(head), weight="bold" if columns < 9 else "normal")
    return ax
