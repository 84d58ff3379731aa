"""The cheat sheet: one page that needs nothing else."""

import textwrap
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ..analysis.handout import CheatSheet, Example, how_to_play, worked_example, working
from ..game.labels import totals_suffice
from ..game.rules import Rules
from ..game.table import Table
from ..game.tiles import named
from ..solvers.advice import Advice
from ..support.words import counted, listed
from .diagrams import LETTER
from .marks import WIDTH, points, size, zoom
from .pieces import DIE, Box, dice, sheet, some_tiles, write
from .style import loss_colour

LETTERS = 92  # in a line
PAGE = 63  # the height that fits A4 and Letter paper, where the width is 44
OPENINGS = 24  # the most first throws to draw
LINE, TILE, INDENT = 1.3, 1.7, 1.5


def cheat_sheet(data: CheatSheet, *, ax: Axes | None = None) -> Axes:
    """Draw a cheat sheet as a page to print. Returns the Axes.

    Parameters
    ----------
    data, ax
        What `shutbox.analysis.strategies.cheat_sheet(rules)` returns; and where to draw, if not on
        a new figure.
    """
    if not isinstance(data, CheatSheet):
        raise ValueError("Give what shutbox.analysis.strategies.cheat_sheet(rules) returns.")
    advice = data.player
    page = _Page(sheet(ax, 1), advice.rules)
    page.heading("How to play")
    page.text(how_to_play(advice.rules, advice.objective))
    page.steps(advice)
    if example := worked_example(advice):
        page.example(example)
    page.openings(data.openings)
    if ax is None:
        page.ax.figure.figure.set_size_inches(size(page.y + 0.8))
    return sheet(page.ax, page.y)


class _Page:
    """Writes from the top down; `y` is how far it has got."""

    def __init__(self, ax: Axes, rules: Rules):
        self.ax, self.rules, self.y = ax, rules, -0.6
        self.line, self.letter = LINE * zoom(), LETTER * zoom()

    def heading(self, words: str) -> None:
        write(self.ax, 0, self.y + 1.4, words, size="medium", weight="bold", color="C0")
        self.y += 2.3

    def text(self, words: str, x: float = 0) -> None:
        for line in textwrap.wrap(words, round(LETTERS / zoom() - x / self.letter)):
            write(self.ax, x, self.y + self.line / 2, line)
            self.y += self.line

    def steps(self, advice: Advice) -> None:
        how = ": go down the list until one move is left" if advice.move_steps[1:] else ""
        self.heading(f"What to shut{how}")
        for number, words in enumerate(advice.steps[: len(advice.move_steps)], 1):
            write(self.ax, 0, self.y + self.line / 2, f"{number}.", weight="bold")
            self.text(words, INDENT)
        if advice.dice_step:
            self.heading("How many dice to throw")
            self.text(advice.steps[-1])

    def example(self, example: Example) -> None:
        """The board and the throw, and then the moves in a row for each step that is needed."""
        board, throw, (legal, *left) = example
        self.heading("An example")
        box, start = Box(self.rules, 22, 1.8), 8.5 * zoom() ** 0.5
        y = self.y + 0.2 + box.height / 2
        write(self.ax, 0, y, "Your box")
        box.draw(self.ax, start, y, board)
        write(self.ax, start + box.width + 1, y, "You throw")
        dice(self.ax, start + box.width + 6.5 * zoom() ** 0.5, y, throw, self.rules.dice.sides)
        self.y += box.height + 0.7
        ways = {sum(move): working(self.rules, throw, move) for move in legal}
        if all(ways.values()):
            self.text(
                f"These dice can make {listed((f'{w} = {n}' for n, w in ways.items()), 'or')}."
            )
        room = WIDTH - start - 11 * zoom() ** 0.5
        tile = min(TILE, room / sum(len(move) + 0.8 for move in legal))
        before = legal
        for number, kept in enumerate([legal, *left]):
            y, x, gone = self.y + 0.9, start, [move for move in before if move not in kept]
            write(self.ax, 0, y, f"Step {number}" if number else "You could shut")
            for move in legal:
                if move in before:
                    some_tiles(self.ax, x, y, move, tile, "moved" if kept == [move] else "open")
                if move in gone:
                    ends = [x - 0.1, x + len(move) * tile + 0.1], [y + 0.6, y - 0.6]
                    self.ax.plot(*ends, color=loss_colour(), linewidth=points(0.16), zorder=4)
                x += (len(move) + 0.8) * tile
            words = f"strikes out {counted(len(gone), 'move')}" if gone else "changes nothing here"
            write(self.ax, x, y, words if number else "")
            self.y, before = self.y + 2.1, kept
            if len(kept) == 1:
                break
        tiles = (named(tile, self.rules.back_row) for tile in before[0])
        self.text(f"One move is left, so shut the {listed(tiles)}.")

    def openings(self, openings: pd.DataFrame) -> None:
        rows: list[Any] = openings.head(OPENINGS).to_dict("records")
        self.heading("On your first throw, shut these tiles")
        several = totals_suffice(Table(self.rules)) and len(rows[0]["faces"]) > 1
        if several:
            self.text("Only the total matters, whichever faces make it.")
        notes = [
            f"= {row['label']}" if several else working(self.rules, row["faces"], row["move"])
            for row in rows
        ]
        note_at = DIE * len(rows[0]["faces"]) + 0.2
        tiles_at = note_at + 1.25 * self.letter * max(map(len, notes)) + 0.3
        widest = max(len(row["move"]) * TILE or 4.5 for row in rows)
        across = max(1, int((WIDTH + 1) // (tiles_at + widest + 1.8)))
        rows = rows[: across * max(4, int(PAGE * zoom() ** 2 - self.y - self.line) // 2)]
        if len(rows) < len(openings):
            self.text(f"These are the lowest {len(rows)} throws of {len(openings)}.")
        down = -(-len(rows) // across)
        for place, (row, note) in enumerate(zip(rows, notes, strict=False)):
            x, y = place // down * (WIDTH + 1) / across, self.y + 1 + place % down * 2
            dice(self.ax, x, y, row["faces"], self.rules.dice.sides)
            write(self.ax, x + note_at, y, note)
            some_tiles(self.ax, x + tiles_at, y, row["move"], TILE, "moved")
            write(self.ax, x + tiles_at, y, "" if row["move"] else "no move")
        self.y += 2 * down + 0.1
