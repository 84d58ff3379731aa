"""The cheat sheet: one page that needs nothing else."""

import textwrap
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ..game.labels import totals_suffice
from ..game.rules import Rules
from ..game.table import Table
from ..solvers.advice import Advice
from ..solvers.advice.steps import Step
from .diagrams import LETTER, Rows
from .marks import WIDTH, size
from .pieces import DIE, dice, sheet, some_tiles, write

LETTERS = 92  # in a line
LINE, TILE, INDENT = 1.3, 1.55, 1.5


def cheat_sheet(
    advice: Advice | str,
    openings: pd.DataFrame,
    exceptions: pd.DataFrame,
    rules: Rules,
    *,
    game: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw a page to print. Returns the Axes.

    Parameters
    ----------
    advice, game
        The steps to number, or any text; and how the game is played, if not just by its rules.
    openings, exceptions
        The `label`, `throw` and `move` of each first throw; and rows as for `boards`.
    rules, ax
        The box, and where to draw; without it, on a new figure.
    """
    page = _Page(sheet(ax, 1), rules)
    page.heading("How to play")
    page.text(game or f"T{str(rules)[1:]}.")
    if isinstance(advice, str):
        page.heading("What to shut")
        page.text(advice)
    else:
        page.steps(advice)
    page.openings(openings)
    if len(exceptions):
        page.heading("On these boards, break the steps and shut the dark tiles")
        heads = {"throw": "Throw", "label": "Total", "board": "Board", "note": "Shut"}
        if "throw" not in exceptions:
            heads["label"] = "Throw"
        elif not page.by_total:
            exceptions = exceptions.drop(columns="label")
        rows = Rows(exceptions, rules, heads)
        rows.draw(page.ax, page.y - 0.2)
        page.y += rows.height
    if ax is None:
        page.ax.figure.figure.set_size_inches(size(page.y + 0.8))
    return sheet(page.ax, page.y)


class _Page:
    """Writes from the top down; `y` is how far it has got."""

    def __init__(self, ax: Axes, rules: Rules):
        self.ax, self.rules, self.y = ax, rules, -0.6
        self.by_total = totals_suffice(Table(rules))

    def heading(self, words: str) -> None:
        write(self.ax, 0, self.y + 1.4, words, size="medium", weight="bold", color="C0")
        self.y += 2.3

    def text(self, words: str, x: float = 0) -> None:
        for line in textwrap.wrap(words, LETTERS - round(x / LETTER)):
            write(self.ax, x, self.y + LINE / 2, line)
            self.y += LINE

    def steps(self, advice: Advice) -> None:
        self.heading("What to shut: go down the list until one move is left")
        for number, words in enumerate(advice.steps, 1):
            write(self.ax, 0, self.y + LINE / 2, f"{number}.", weight="bold")
            kind, detail = [*advice.move_steps, Step("dice")][number - 1]
            self.text(Step(kind, ()).words() if kind == "prices" else words, INDENT)
            if kind == "prices":
                self.prices(dict(detail))

    def prices(self, prices: dict[int, int]) -> None:
        """Each tile with its price on a tag below it."""
        tiles = [tile for row in self.rules.rows[::-1] for tile in row if tile in prices]
        step = min(2.8, (WIDTH - INDENT - 3.5) / min(len(tiles), 18))
        for first in range(0, len(tiles), 18):
            write(self.ax, INDENT, self.y + 1.1, "Tile")
            write(self.ax, INDENT, self.y + 2.7, "Price")
            for place, tile in enumerate(tiles[first : first + 18]):
                x = INDENT + 3.5 + (place + 0.5) * step
                some_tiles(self.ax, x - 0.9, self.y + 1.1, [tile], 1.8, "open")
                price = str(prices[tile]).replace("-", "−")
                write(
                    self.ax,
                    x,
                    self.y + 2.7,
                    price,
                    ha="center",
                    weight="bold" if step > 2.4 else "normal",
                )
            self.y += 3.5

    def openings(self, openings: pd.DataFrame) -> None:
        rows: list[Any] = openings.head(36).to_dict("records")
        out_of = openings.attrs.get("out_of", len(openings))  # more, if they come already cut short
        some = f" ({len(rows)} of {out_of})" if len(rows) < out_of else ""
        self.heading(f"On your first throw, shut the dark tiles{some}")
        if not rows:
            return
        several = self.by_total and len(rows[0]["throw"]) > 1
        if several:
            self.text("Only the total matters, whichever faces make it.")
        notes = [f"= {row['label']}" if several else row.get("working", "") for row in rows]
        note_at = DIE * len(rows[0]["throw"]) + 0.2
        tiles_at = note_at + 1.25 * LETTER * max(map(len, notes)) + 0.3
        widest = max(len(row["move"]) * TILE or 4.5 for row in rows)
        across = max(1, int((WIDTH + 1) // (tiles_at + widest + 1.8)))
        down = -(-len(rows) // across)
        for place, (row, note) in enumerate(zip(rows, notes, strict=True)):
            x, y = place // down * (WIDTH + 1) / across, self.y + 1 + place % down * 1.85
            dice(self.ax, x, y, row.get("faces", row["throw"]), self.rules.dice.sides)
            write(self.ax, x + note_at, y, note)
            some_tiles(self.ax, x + tiles_at, y, row["move"], TILE, "moved")
            write(self.ax, x + tiles_at, y, "" if row["move"] else "no move")
        self.y += 1.85 * down + 0.1
