"""Where a file keeps its throws: on which sheet, under which header, and in which rows."""

from collections import Counter
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from ..support import limits
from ..support.checks import quote
from ..support.words import listed
from .cells import AtLine, mostly, tiles_in, whole_in
from .columns import (
    SUMMARY,
    Column,
    Columns,
    Named,
    alike,
    letter,
    proposes,
    read_columns,
    roles_of,
    tally,
    words_of,
)
from .sheets import Rows, Sheet, is_remark, read_sheets, too_large

TOP = 100  # rows in which the header is looked for
SAMPLE = 300  # rows by which a column is judged
_FILLERS = {
    "grand",
    "of",
    "all",
    "the",
    "rolls",
    "throws",
    "roll",
    "throw",
    "standard",
    "deviation",
}


class Layout(NamedTuple):
    sheet: Sheet
    header: int | None  # its line; bare numbers have none
    columns: list[Column]  # all that hold anything
    roles: dict[str, Column]
    rows: Rows  # those that may be throws
    other_sheets: tuple[str, ...] = ()

    @property
    def dice(self) -> list[Column]:
        return [column for role, column in self.roles.items() if role.startswith("die_")]

    def cells(self, column: Column) -> list[str]:
        place = column.place
        return [row[place] if place < len(row) else "" for row in self.rows.values()]


def cell(row: list[str], column: Column) -> str:
    return row[column.place] if column.place < len(row) else ""


def layout_of(path: Path, columns: Columns = None, sheet: str | None = None) -> Layout:
    named, sheets = {} if columns is None else read_columns(columns), read_sheets(path)
    if not sheets:
        raise ValueError("it is empty. Write a header such as player,game,die 1,die 2,shut.")
    layout = _choose(sheets if sheet is None else [_sheet_named(sheets, str(sheet))], named)
    if len(layout.rows) > limits.LOG_THROWS:
        raise too_large(f"{len(layout.rows):,} throws", limits.LOG_THROWS)
    return layout._replace(other_sheets=tuple(s.name for s in sheets if s is not layout.sheet))


def _sheet_named(sheets: list[Sheet], name: str) -> Sheet:
    if not sheets[0].name:
        raise ValueError("it is a text file, which has no sheets. Leave out sheet.")
    for sheet in sheets:
        if alike(sheet.name) == alike(name):
            return sheet
    names = listed((quote(sheet.name) for sheet in sheets), "or")
    raise ValueError(f"it has no sheet {quote(name)} that holds anything. Choose {names}.")


def _choose(sheets: list[Sheet], named: Named) -> Layout:
    """The one sheet with throws. A hidden sheet, or one without a header, is a last resort."""
    layouts, faults = [], []
    for sheet in sorted(sheets, key=lambda sheet: (sheet.hidden, -len(sheet.rows))):
        try:
            layouts.append(_layout(sheet, named))
        except ValueError as error:
            if len(sheets) == 1:
                raise
            faults.append(f"on its sheet {quote(sheet.name)}, {error}")

    def rank(layout: Layout) -> tuple[bool, ...]:
        return (
            not any(die.holds_faces for die in layout.dice),
            layout.sheet.hidden,
            not layout.header,
        )

    best = [layout for layout in layouts if rank(layout) == min(map(rank, layouts))]
    if faults and (not best or any(rank(best[0])[:2])):
        raise ValueError(f"{faults[0]} For another sheet, set sheet to its name.")
    if len(best) > 1 and not rank(best[0])[0]:
        names = [layout.sheet.name for layout in best]
        raise ValueError(
            f"its sheets {listed(map(quote, names))} all hold throws. Name one, as in: -p sheet "
            f'"{names[0]}" (in Python or a notebook: sheet={names[0]!r}).'
        )
    return best[0]


def _layout(sheet: Sheet, named: Named) -> Layout:
    header, first = _header(sheet, named)
    heads = sheet.rows[header] if header else []
    # Logs that were pasted together repeat their header.
    rows = {n: row for n, row in sheet.rows.items() if n >= first and row != heads}
    sample = list(islice(rows.values(), SAMPLE))
    sample = [row for row in sample if not _is_summary(row[0])] or sample
    columns = _columns(heads, [row for row in sample if header or not is_remark(row[0])])
    roles = roles_of(columns, named) if header or named else _bare(columns)
    layout = Layout(sheet, header, columns, roles, rows)
    if (shut := roles.get("shut")) and not "".join(heads[shut.place + 1 : shut.place + 2]):
        for line, row in rows.items():
            if header and row[shut.place + 1 :] and whole_in(row[shut.place + 1].rstrip("b")):
                raise AtLine(
                    line, "the tiles run on into the next column. Put spaces between them."
                )
    for line in _not_throws(layout):
        del rows[line]
    return layout


def _numbers(row: list[str]) -> int:
    return sum(whole_in(text) is not None for text in row)


def _plain(row: list[str]) -> bool:
    """Whether a row is numbers alone."""
    return _numbers(row) > 0 and _numbers(row) == sum(text not in ("", "-") for text in row)


def _header(sheet: Sheet, named: Named) -> tuple[int | None, int]:
    """The line of the header, if there is one, and the first line that may be a throw.

    It is the row with the named headers; or else the row of words that speaks of most roles; or
    else the words just above the numbers, if those stand in several columns.
    """
    top = dict(islice(sheet.rows.items(), TOP))
    wanted = {alike(head) for head in named.values() if head}
    for line, row in top.items():
        if wanted and wanted <= set(map(alike, row)):
            return line, line + 1
    filled = {line: sum(map(bool, row)) for line, row in top.items()}
    numbered = [line for line, row in top.items() if _numbers(row) and not is_remark(row[0])]
    width = max((filled[line] for line in numbered), default=2)
    # A title is one cell above rows of several, or a remark. Spaces part numbers, but not words.
    scores = {
        line: sum(map(proposes, row))
        for line, row in top.items()
        if not _numbers(row) and sheet.separator != " " and (filled[line] > 1 or width == 1)
        if not is_remark(row[0]) or row[0] == "#" or sum(map(proposes, row)) > 1
    }
    for line in numbered if width == 1 else ():  # one die, whatever stands above it
        if _plain(top[line]):
            above = max((n for n in scores if n < line), default=None)
            return above if above and scores[above] > 1 else None, line
    if any(scores.values()):
        best = [line for line in scores if scores[line] == max(scores.values())]
        line = max(n for n in best if not any(best[0] < m < n for m in numbered))
        return line, line + 1
    for line in numbered:
        above = max((n for n in scores if n < line), default=None)
        places = [place for place, text in enumerate(top[line]) if whole_in(text)]
        if above and filled[line] > 1 and all("".join(top[above][p : p + 1]) for p in places):
            return above, above + 1
        if _plain(top[line]) and (filled[line] > 1 or line == numbered[-1]):
            return None, next(n for n in numbered if _plain(top[n]))
    return (line := min(scores or top)), line + 1


def _columns(heads: list[str], rows: list[list[str]]) -> list[Column]:
    times, columns = Counter(map(alike, heads)), []
    for place in range(max(map(len, [heads, *rows]))):
        head = " ".join("".join(heads[place : place + 1]).split())
        cells = [row[place] if place < len(row) else "" for row in rows]
        if head or any(cells):
            label = head if head and times[alike(head)] == 1 else letter(place)
            columns.append(Column(place, head, label, cells))
    return columns


def _bare(columns: list[Column]) -> dict[str, Column]:
    """Numbers alone: a column for each die."""
    first = columns[0]
    across = first._replace(cells=[column.cells[0] for column in columns])
    if (
        len(columns) > 1
        and len(first.cells) <= limits.SIDES
        and (first.counts_up or across.counts_up)
    ):
        raise tally()
    if len(columns) > (limits.DICE if len(first.cells) > 1 else 3):
        raise ValueError(
            f"a line has {len(columns):,} numbers, which is too many for one throw. Write a row "
            "for each throw, with a column for each die. Totals alone cannot be used."
        )
    return {f"die_{number}": column for number, column in enumerate(columns, 1)}


def _is_summary(label: str) -> bool:
    words = set(words_of(label))
    return bool(words - _FILLERS or "deviation" in words) and words <= SUMMARY | _FILLERS


def _not_throws(layout: Layout) -> set[int]:
    """The lines of remarks, of a second header, and of totals and other summaries."""
    rows, dice, roles = layout.rows, layout.dice, layout.roles
    lines, end = list(rows), max(die.place for die in dice) + 1
    player = roles["player"].place if "player" in roles else -1
    labels = {text for row in rows.values() for text in row[:end]}
    labels |= {row[-1] for row in rows.values()}
    labels = {text for text in labels if _is_summary(text)}
    found, names = set(), set()
    for line, row in rows.items():
        if is_remark(row[0]) and not any(whole_in(cell(row, die)) for die in dice):
            found.add(line)
        elif labels and not ("shut" in roles and mostly(tiles_in, [cell(row, roles["shut"])])):
            places = [place for place, text in enumerate(row[:end]) if text in labels]
            if places == [player] and row[player].lower() in ("max", "min", "sd"):
                names.add(line)  # of people, unless they stand among other summaries
            elif places:
                found.add(line)

    others = [c for c in layout.columns if c not in roles.values() and c.place < end]
    serials = [column for column in others if column.counts_up]

    def is_footer(line: int) -> bool:
        row = rows[line]
        beside = len(row) == end + 1 and row[-1] in labels
        return beside or any(cell(row, c)[:1].isalpha() for c in serials)

    last = list(takewhile(lambda n: n in found or n in names or is_footer(n), reversed(lines)))
    if set(last) - names and len(last) < len(lines):
        alone = [n for n in last if sum(rows[m][player] == rows[n][player] for m in names) < 2]
        found.update(set(last) - names, names.intersection(alone))
    lines = [line for line in lines if line not in found]
    if len(lines) > 3 and all(_sums_the_rest(die, [rows[n] for n in lines]) for die in dice):
        found.add(lines[-1])
    if len(dice) > 1 and lines and all(cell(rows[lines[0]], die)[:2].isalpha() for die in dice):
        found.add(lines[0])
    return found


def _sums_the_rest(die: Column, rows: list[list[str]]) -> bool:
    last = whole_in(cell(rows[-1], die)) or 0
    return last > 6 and last == sum(whole_in(cell(row, die)) or 0 for row in rows[:-1])
