"""The cheat sheet: one page that needs nothing else."""

import textwrap
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ..analysis.handout import CheatSheet, Example, how_to_play, worked_example, working
from ..analysis.improvements import as_boards
from ..game.labels import totals_suffice
from ..game.rules import Rules
from ..game.table import Table
from ..solvers.advice import Advice
from ..solvers.advice.steps import Step
from ..support.words import counted, listed
from .diagrams import LETTER, Rows
from .marks import WIDTH, points, size, zoom
from .pieces import DIE, Box, dice, sheet, some_tiles, write
from .style import RED, legible

LETTERS = 92  # in a line
PAGE = 63  # the height that fits A4 and Letter paper, where the width is 44
LINE, TILE, INDENT = 1.3, 1.7, 1.5


def cheat_sheet(
    advice: CheatSheet | Advice | str,
    openings: pd.DataFrame | None = None,
    exceptions: pd.DataFrame | None = None,
    rules: Rules | None = None,
    *,
    game: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw what `strategies.cheat_sheet(rules)` returns, as a page to print. Returns the Axes.

    Parameters
    ----------
    advice
        A whole sheet, which needs no other argument; or a result of `best_advice`; or any text.
    openings
        The `label`, `throw` and `move` of each first throw.
    exceptions
        Boards to add at the foot: a sheet's `exceptions`, or rows as for `boards`.
    rules, game
        The box, if the advice is text; and how the game is played, in your own words.
    ax
        Where to draw; without it, on a new figure.
    """
    if isinstance(advice, CheatSheet):
        openings = advice.openings if openings is None else openings
        advice = advice.player
    if isinstance(advice, Advice):
        rules, game = advice.rules, game or how_to_play(advice.rules, advice.objective)
    if not isinstance(advice, Advice | str) or rules is None:
        raise ValueError("Give what strategies.cheat_sheet(rules) returns, or text with its rules.")
    page = _Page(sheet(ax, 1), rules)
    page.heading("How to play")
    page.text(game or how_to_play(rules))
    if isinstance(advice, str):
        page.heading("What to shut")
        page.text(advice)
    else:
        page.steps(advice)
        if exceptions is None and (example := worked_example(advice)):
            page.example(example)
    if openings is not None:
        page.openings(openings)
    if exceptions is not None and len(exceptions):
        page.exceptions(exceptions if "move" in exceptions else as_boards(exceptions))
    if ax is None:
        page.ax.figure.figure.set_size_inches(size(page.y + 0.8))
    return sheet(page.ax, page.y)


class _Page:
    """Writes from the top down; `y` is how far it has got."""

    def __init__(self, ax: Axes, rules: Rules):
        self.ax, self.rules, self.y = ax, rules, -0.6
        self.line, self.letter = LINE * zoom(), LETTER * zoom()
        self.by_total = totals_suffice(Table(rules))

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
        worded = zip(advice.move_steps, advice.steps, strict=False)  # but for the dice's step
        for number, (step, words) in enumerate(worded, 1):
            write(self.ax, 0, self.y + self.line / 2, f"{number}.", weight="bold")
            priced = step.kind == "prices"
            self.text(Step("prices", ()).words(Table(self.rules)) if priced else words, INDENT)
            if priced:
                self.prices(dict(step.detail))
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
                    self.ax.plot(*ends, color=legible(RED), linewidth=points(0.16), zorder=4)
                x += (len(move) + 0.8) * tile
            words = f"strikes out {counted(len(gone), 'move')}" if gone else "changes nothing here"
            write(self.ax, x, y, words if number else "")
            self.y, before = self.y + 2.1, kept
            if len(kept) == 1:
                break
        self.text(f"One move is left, so shut the {listed(before[0])}.")

    def exceptions(self, rows: pd.DataFrame) -> None:
        self.heading("To do a little better, shut the underlined tiles here")
        heads = {"throw": "Throw", "label": "Total", "board": "Board", "note": "Shut"}
        if "throw" not in rows:
            heads["label"] = "Throw"
        elif not self.by_total:
            rows = rows.drop(columns="label")
        drawn = Rows(rows, self.rules, heads)
        drawn.draw(self.ax, self.y - 0.2)
        self.y += drawn.height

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
        self.heading("On your first throw, shut these tiles")
        if not rows:
            return
        several = self.by_total and len(rows[0]["throw"]) > 1
        if several:
            self.text("Only the total matters, whichever faces make it.")
        notes = [f"= {row['label']}" if several else row.get("working", "") for row in rows]
        note_at = DIE * len(rows[0]["throw"]) + 0.2
        tiles_at = note_at + 1.25 * self.letter * max(map(len, notes)) + 0.3
        widest = max(len(row["move"]) * TILE or 4.5 for row in rows)
        across = max(1, int((WIDTH + 1) // (tiles_at + widest + 1.8)))
        rows = rows[: across * max(4, int(PAGE * zoom() ** 2 - self.y - self.line) // 2)]
        if len(rows) < out_of:
            self.text(f"These are the lowest {len(rows)} throws of {out_of}.")
        down = -(-len(rows) // across)
        for place, (row, note) in enumerate(zip(rows, notes, strict=False)):
            x, y = place // down * (WIDTH + 1) / across, self.y + 1 + place % down * 2
            dice(self.ax, x, y, row.get("faces", row["throw"]), self.rules.dice.sides)
            write(self.ax, x + note_at, y, note)
            some_tiles(self.ax, x + tiles_at, y, row["move"], TILE, "moved")
            write(self.ax, x + tiles_at, y, "" if row["move"] else "no move")
        self.y += 2 * down + 0.1
