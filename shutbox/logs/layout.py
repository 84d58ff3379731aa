"""Where a file keeps its throws: on which sheet, under which header, and in which columns."""

from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from pathlib import Path

from ..support import limits
from ..support.checks import quote
from ..support.words import listed
from .cells import AtLine, is_date, is_number
from .columns import Column, Doubt, alike, is_dice, roles_of, tallied, tally
from .header import Top, columns_of, heads_of, numbers_in
from .naming import Columns, Named, read_columns
from .sheets import Rows, Sheet, is_remark, read_sheets, too_large
from .summaries import is_summary

SAMPLE = 300  # rows by which a column is judged


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    header: tuple[int, ...]  # its lines; bare numbers have none
    columns: list[Column]  # all that hold anything
    roles: dict[str, Column]
    rows: Rows  # those below the header
    other_sheets: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()  # those of them that may hold throws too
    named: Named = field(default_factory=dict)  # the user's own `columns`
    _cells: dict[int, list[str]] = field(default_factory=dict)

    @property
    def dice(self) -> list[Column]:
        return [column for role, column in self.roles.items() if is_dice(role)]

    @property
    def places(self) -> set[int]:
        return {column.place for column in self.roles.values()}

    @property
    def has_throws(self) -> bool:
        return any(is_number(text) for die in self.dice for text in die.cells)

    def cells(self, column: Column | None) -> list[str]:
        place = column.place if column else limits.LOG_CELLS  # where every row is empty
        if place not in self._cells:
            self._cells[place] = [r[place] if place < len(r) else "" for r in self.rows.values()]
        return self._cells[place]


def layout_of(path: Path, columns: Columns = None, sheet: str | None = None) -> Layout:
    named, sheets = {} if columns is None else read_columns(columns), read_sheets(path)
    if not sheets:
        raise ValueError("it is empty. Write a header such as player,game,die 1,die 2,shut.")
    layout = _choose(sheets if sheet is None else [_sheet_named(sheets, str(sheet))], named)
    if len(layout.rows) > limits.LOG_THROWS:
        raise too_large(f"{len(layout.rows):,} throws", limits.LOG_THROWS)
    return replace(layout, other_sheets=tuple(s.name for s in sheets if s is not layout.sheet))


def _sheet_named(sheets: list[Sheet], name: str) -> Sheet:
    if not sheets[0].name:
        raise ValueError("it is a text file, which has no sheets. Leave out sheet.")
    for sheet in sheets:
        if alike(sheet.name) == alike(name):
            return sheet
    names = listed((quote(sheet.name) for sheet in sheets), "or")
    raise ValueError(f"it has no sheet {quote(name)} that holds anything. Choose {names}.")


def _choose(sheets: list[Sheet], named: Named) -> Layout:
    """The one sheet with throws. A hidden one, then one of totals or with no header, comes last."""
    layouts, faults = [], []
    for sheet in sorted(sheets, key=lambda sheet: (sheet.hidden, -len(sheet.rows))):
        try:
            layouts.append(_layout(sheet, named))
        except ValueError as error:
            if len(sheets) == 1:
                raise
            faults.append((sheet, f"on its sheet {quote(sheet.name)}, {error}"))

    def rank(it: Layout) -> tuple[bool, ...]:
        return not it.has_throws, it.sheet.hidden, "total" in it.roles, not it.header

    best = min(layouts, key=rank, default=None)
    if not best or (faults and any(rank(best)[:2])):
        raise ValueError(f"{faults[0][1]} For another sheet, set sheet to its name.")
    others = [it for it in layouts if it is not best and rank(it)[:2] == (False, best.sheet.hidden)]
    moves = {"shut"} - best.roles.keys()  # a sheet with moves never gives way to one without
    if equals := [it for it in others if rank(it) == rank(best) or moves & it.roles.keys()]:
        names = listed(quote(it.sheet.name) for it in (best, *equals))
        raise ValueError(f"its sheets {names} all hold throws. Name one, as in: -p sheet NAME")
    longer = [s for s, _ in faults if not s.hidden and len(s.rows) > len(best.sheet.rows)]
    return replace(best, rivals=tuple(s.name for s in [*(it.sheet for it in others), *longer]))


def _layout(sheet: Sheet, named: Named) -> Layout:
    header, first = Top(sheet, named).header()
    try:
        heads, lines = heads_of(sheet, header, named) if header else ([], [])
        rows = {n: row for n, row in sheet.rows.items() if n >= first and n not in lines}
        sample = [row for row in islice(rows.values(), SAMPLE) if not is_summary(row[0])]
        sample = [r for r in sample if _has_numbers(r) and (header or not is_remark(r[0]))]
        columns = columns_of(heads, sample)
        bare = not header and not any(is_dice(role) and head for role, head in named.items())
        roles = roles_of(columns, named, _bare_dice(columns, named) if bare else [])
    except ValueError as fault:
        raise AtLine(header or first, fault) from None
    return Layout(sheet, tuple(lines), columns, roles, rows, named=named)


def _has_numbers(row: list[str]) -> bool:
    return any(is_number(text.strip("[]()")) or is_date(text) for text in row)


def _bare_dice(columns: list[Column], named: Named) -> list[Column]:
    """The dice among columns with no header: the first that hold numbers, side by side."""
    taken = {alike(head) for head in named.values() if head}
    columns = [column for column in columns if alike(column.label) not in taken]
    numeric = [c for c in columns if 2 * numbers_in(c.cells) >= max(sum(map(bool, c.cells)), 1)]
    if not numeric or numeric[0].holds_throws:
        raise Doubt("it has no header, and it is not clear which columns are the dice", columns)
    _check_no_tally(columns, numeric)
    dice, doubts = _neighbours(columns, numeric)
    if len(dice) > (limits.DICE if len(dice[0].cells) > 1 else 3):
        fault = f"a line has {len(dice):,} numbers, which is too many for one throw"
        raise ValueError(f"{fault}. Write a row for each throw.")
    if doubts:
        raise Doubt(f"it has no header, and {doubts[0].label} may or may not be a die", columns)
    return dice


def _check_no_tally(columns: list[Column], numeric: list[Column]) -> None:
    """A tally lists every face or total, down its first column or along its first row."""
    rows = range(len(numeric[0].cells))[:2]
    across = [numeric[0]._replace(cells=[column.cells[row] for column in columns]) for row in rows]
    for pair in numeric[:2], across:
        if numeric[1:] and tallied(pair[0].numbers) and len(pair[0].numbers) <= limits.SIDES:
            raise tally(pair)


def _neighbours(columns: list[Column], numeric: list[Column]) -> tuple[list[Column], ...]:
    """The first numbers with their neighbours, and the columns that may belong with them.

    Notes and a tally beside the dice fill only some of the rows. What fills them all is a doubt.
    """
    first, places = numeric[0], {column.place for column in numeric}
    thrown = [row for row, text in enumerate(first.cells) if is_number(text)]
    share = {c.place: sum(bool(c.cells[row]) for row in thrown) / len(thrown) for c in columns}
    dice, doubts = [first], [c for c in columns if c.place < first.place and share[c.place]]
    for before, column in pairwise(columns[columns.index(first) :]):
        filled, adjoins = share[column.place], column.place == before.place + 1
        if column.place in places and before is dice[-1] and (adjoins or filled == 1):
            from_the_top = all(column.cells[: sum(map(bool, column.cells))])  # as a tally is
            sparse = len(dice) > 1 and filled < 1 and (filled < 0.5 or from_the_top)
            serial = column.counts_up and column is not columns[-1]
            (doubts if sparse or serial else dice).append(column)
        elif filled == 1 and len(thrown) > 1 and not doubts:
            doubts.append(column)
    return dice, doubts
