"""The fate of each row: a throw, left out with its reason, or a refusal.

A row is judged by what stands in the dice's columns. Only a label such as "Total" overrules that.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

from .cells import (
    DITTO,
    UNCALCULATED,
    AtLine,
    face_in,
    is_number,
    is_words,
    mostly,
    throw_in,
    tiles_in,
    total_in,
    whole_in,
)
from .columns import Column, is_dice, is_summary, letter
from .sheets import Rows, Sheet, cell_at, is_remark
from .summaries import summary_lines

Faces = tuple[int | None, ...]  # or the total alone


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    header: tuple[int, ...]  # its lines; bare numbers have none
    columns: list[Column]  # all that hold anything
    roles: dict[str, Column]
    rows: Rows  # those below the header
    other_sheets: tuple[str, ...] = ()
    digits: bool = False  # whether 34 is a throw, as it is in a column that the user named so
    _cells: dict[int, list[str]] = field(default_factory=dict)

    @property
    def dice(self) -> list[Column]:
        return [column for role, column in self.roles.items() if is_dice(role)]

    @property
    def has_throws(self) -> bool:
        return any(is_number(text) for die in self.dice for text in die.cells)

    def cells(self, column: Column | None) -> list[str]:
        if column is None:
            return [""] * len(self.rows)
        place = column.place
        if place not in self._cells:
            self._cells[place] = [r[place] if place < len(r) else "" for r in self.rows.values()]
        return self._cells[place]


class Sorted(NamedTuple):
    """Four lists with an item for each throw, and the reason for each line that is left out."""

    lines: list[int]
    faces: list[Faces]
    shut: list[tuple[int, ...]]
    names: dict[str, list[str]]  # the player and the game, where the log has them
    left_out: dict[int, str]


def sort_rows(layout: Layout) -> Sorted:
    _check_cells(layout)
    left_out = _titles(layout)
    summaries = summary_lines(layout.rows, layout.columns, layout.roles)
    read = cache(_reader(layout))
    lines, faces, shut = [], [], []
    texts = zip(*map(layout.cells, layout.dice), strict=True)
    for line, dice, tiles in zip(
        layout.rows, texts, layout.cells(layout.roles.get("shut")), strict=True
    ):
        try:
            found = "a summary" if line in summaries else read(dice)
            if not isinstance(found, str):
                shut.append(tiles_in(tiles))
                lines.append(line)
                faces.append(found)
            elif line not in summaries and mostly(tiles_in, [tiles]):
                raise ValueError("tiles are shut, but no die is thrown. Add the throw.")
            else:
                left_out[line] = found
        except ValueError as error:
            row = layout.rows[line]
            title = not (layout.header or lines) and (is_words(dice[0]) or _is_year(row))
            if not title and not (is_remark(row[0]) and not any(map(is_number, dice))):
                raise AtLine(line, error) from None
            left_out[line] = "a title" if title else "a note"
    return Sorted(lines, faces, shut, _names(layout, lines, left_out), left_out)


def _is_year(row: list[str]) -> bool:
    return len(row) == 1 and bool(re.match(r"(19|20)\d\d\b", row[0]))


def _reader(layout: Layout) -> Callable[[tuple[str, ...]], Faces | str]:
    """From the cells of the dice to their faces, or to the reason why they are no throw."""

    def read(texts: tuple[str, ...]) -> Faces | str:
        note = any(is_words(text) and text.lower() not in ("none", "nan", "null") for text in texts)
        if note and not any(map(is_number, texts)):
            return "a note"
        faces: Faces
        if "throw" in layout.roles:
            faces = throw_in(texts[0], layout.digits)
        else:
            faces = tuple(map(total_in if "total" in layout.roles else face_in, texts))
        if "die_1" in layout.roles and len(texts) == 1 and whole_in(texts[0]) == 0:
            raise ValueError("0 is no face of a die. On a ten-sided die, write 10 for it.")
        return faces if any(faces) else "no throw"

    return read


def _check_cells(layout: Layout) -> None:
    """Refuse cells that look empty and are not, and tiles that have spilled out of theirs."""
    for column in layout.roles.values():
        if UNCALCULATED in (cells := layout.cells(column)):
            line = list(layout.rows)[cells.index(UNCALCULATED)]
            raise AtLine(
                line,
                f"cell {letter(column.place).split()[1]}{line} is a formula that was never "
                "calculated. Open the workbook in a spreadsheet program, and save it again.",
            )
    for top, _, left, right in layout.sheet.merged:
        number = is_number(cell_at(layout.rows.get(top, []), left))
        if number and any(left <= die.place <= right for die in layout.dice):
            raise AtLine(top, "a die's cell is merged with others. Unmerge them, and fill each.")
    shut = layout.roles.get("shut")
    if (
        shut
        and layout.header
        and not any(c.head for c in layout.columns if c.place == shut.place + 1)
    ):
        for line, row in layout.rows.items():
            if row[shut.place + 1 :] and whole_in(row[shut.place + 1].rstrip("b")):
                raise AtLine(
                    line, "the tiles run on into the next column. Put spaces between them."
                )


def _titles(layout: Layout) -> dict[int, str]:
    """The rows above the first that may be a throw. One that looks like a throw is a doubt."""
    above = takewhile(lambda line: line not in layout.rows, layout.sheet.rows)
    titles = {line: "a title" for line in above if line not in layout.header}
    for line in titles:
        row = layout.sheet.rows[line]
        faces = [whole_in(cell_at(row, die.place)) or 0 for die in layout.dice]
        alone = len(faces) > 1 or all(map(is_number, filter(None, row)))
        if alone and all(1 <= face <= 20 for face in faces) and not any(map(is_summary, row)):
            raise AtLine(
                line,
                f"this looks like a throw, but line {layout.header[0]} below it like the "
                "header. Move or delete one of them.",
            )
    return titles


def _names(layout: Layout, lines: list[int], left_out: dict[int, str]) -> dict[str, list[str]]:
    """The player and the game of each throw. A blank or a ditto mark repeats the throw's above.

    A row with no throw gives nothing to those below it, unless it is plainly their heading: it
    numbers a game, or names a player who throws, or the throws do not begin with a name themselves.
    """
    found: dict[str, Any] = {}
    games = layout.cells(layout.roles.get("game"))
    for role, current in {"player": "Player", "game": "1"}.items():
        if role not in layout.roles or not lines:
            continue
        cells = layout.cells(layout.roles[role])
        named = [
            text for line, text in zip(layout.rows, cells, strict=True) if line not in left_out
        ]
        known, found[role] = set(map(str.casefold, set(named))), []
        for line, text, game in zip(layout.rows, cells, games, strict=True):
            if line in left_out:
                plain = text.casefold() in known or is_number(game) or not named[0]
                if (
                    text
                    and plain
                    and left_out[line] in ("no throw", "a heading")
                    and not is_remark(text)
                ):
                    current, left_out[line] = text, "a heading"
                continue
            if text and text not in DITTO:
                current = text
            found[role].append(current)
    return found
