"""The fate of each row: a throw, left out with its reason, or a refusal.

A row is judged by what stands in the dice's columns. Only a label such as "Total" overrules that.
"""

import re
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from .cells import DITTO, UNCALCULATED, AtLine, faces_in, is_number, mostly, tiles_in, whole_in
from .columns import alike, letter
from .layout import Layout
from .sheets import cell_at, is_remark
from .summaries import is_summary, summary_lines


class Throws(NamedTuple):
    """Four lists with an item for each throw, and the reason for each line that is left out."""

    lines: list[int]
    faces: list[tuple[int | None, ...]]  # or the total alone
    shut: list[tuple[int, ...]]
    names: dict[str, list[str]]  # the player and the game, where the log has them
    left_out: dict[int, str]


def read_rows(layout: Layout) -> Throws:
    _check_cells(layout)
    left_out, summaries = _titles(layout), summary_lines(layout.rows, layout.columns, layout.roles)
    role, digits = next(iter(layout.roles)), bool(layout.named.get("throw"))
    read, lines, faces, shut = cache(partial(faces_in, role=role, digits=digits)), [], [], []
    texts, moves = zip(*map(layout.cells, layout.dice), strict=True), layout.roles.get("shut")
    for line, dice, tiles in zip(layout.rows, texts, layout.cells(moves), strict=True):
        try:
            found = "a summary" if line in summaries else read(dice)
            if not isinstance(found, str):
                shut.append(tiles_in(tiles))
                lines.append(line)
                faces.append(found)
            elif line not in summaries and mostly(tiles_in, [tiles]):
                raise ValueError("tiles are shut, but no die is thrown. Add the throw.")
            elif _is_another_header(layout, layout.rows[line]):
                raise ValueError("this header has other columns. Give all rows those of the first.")
            else:
                left_out[line] = found
        except ValueError as error:
            row = layout.rows[line]
            year = not row[1:] and re.match(r"(19|20)\d\d\b", row[0])
            title = not (layout.header or lines) and (year or re.search(r"[^\W\d_]{3}", dice[0]))
            if not title and not (is_remark(row[0]) and not any(map(is_number, dice))):
                raise AtLine(line, error) from None
            left_out[line] = "a title" if title else "a note"
    roles = [role for role in ("player", "game") if role in layout.roles and lines]
    return Throws(lines, faces, shut, {r: _names(layout, r, left_out) for r in roles}, left_out)


def _is_another_header(layout: Layout, row: list[str]) -> bool:
    """Whether a row has a role's header in another place, beside some other header."""
    places = {alike(column.label): column.place for column in layout.columns}
    found = {places[alike(t)]: place for place, t in enumerate(row) if alike(t) in places}
    return len(found) > 1 and any(found[p] != p for p in layout.places & found.keys())


def _check_cells(layout: Layout) -> None:
    """Refuse cells that look empty and are not, and numbers that have spilled out of theirs."""
    for column in layout.roles.values():
        if UNCALCULATED in (cells := layout.cells(column)):
            line = list(layout.rows)[cells.index(UNCALCULATED)]
            fault = f"cell {letter(column.place).split()[1]}{line} is a formula with no value"
            raise AtLine(line, f"{fault}. Open the workbook in a spreadsheet, and save it again.")
    for top, _, left, right in layout.sheet.merged:
        number = is_number(cell_at(layout.rows.get(top, []), left))
        if number and any(left <= die.place <= right for die in layout.dice):
            raise AtLine(top, "a die's cell is merged with others. Unmerge them, and fill each.")
    headed = {column.place for column in layout.columns if column.head}
    for role, things in ("shut", "tiles"), ("throw", "faces"):
        if role in layout.roles and headed and (end := layout.roles[role].place + 1) not in headed:
            for line, row in layout.rows.items():
                spilled = row[end:] and whole_in(row[end].rstrip("b"))
                if spilled and (role == "shut" or whole_in(row[end - 1])):
                    raise AtLine(line, f"the {things} run on into the next column. Write 4+5.")


def _titles(layout: Layout) -> dict[int, str]:
    """The rows above the first that may be a throw. One that looks like a throw is refused."""
    above = takewhile(lambda line: line not in layout.rows, layout.sheet.rows)
    titles = {line: layout.sheet.rows[line] for line in above if line not in layout.header}
    for line, row in titles.items():
        faces = [whole_in(cell_at(row, die.place)) or 0 for die in layout.dice]
        alone = len(faces) > 1 or all(map(is_number, filter(None, row)))
        if alone and all(1 <= face <= 20 for face in faces) and not any(map(is_summary, row)):
            fault = f"this looks like a throw, but line {layout.header[0]} below it like the header"
            raise AtLine(line, f"{fault}. Move or delete one of them.")
    return dict.fromkeys(titles, "a title")


def _names(layout: Layout, role: str, left_out: dict[int, str]) -> list[str]:
    """The player or the game of each throw. A blank, a dash or a ditto mark repeats the one above.

    A row with no throw gives nothing to those below it, unless it is plainly their heading: it
    numbers a game, or names a player who throws, or the throws do not begin with a name themselves.
    """
    cells, games = layout.cells(layout.roles[role]), layout.cells(layout.roles.get("game"))
    named = [text for line, text in zip(layout.rows, cells, strict=True) if line not in left_out]
    known, found, name = {*map(str.casefold, set(named))}, [], "1" if role == "game" else "Player"
    for line, text, game in zip(layout.rows, cells, games, strict=True):
        if line not in left_out:
            found.append(name := name if text in DITTO else text)
        elif left_out[line] in ("no throw", "a heading") and text not in DITTO:
            plain = text.casefold() in known or is_number(game) or not named[0]
            if plain and not is_remark(text):
                name, left_out[line] = text, "a heading"
    return found
