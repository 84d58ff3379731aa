"""Where a file keeps its throws: on which sheet, under which header, and in which columns."""

from collections import Counter
from dataclasses import replace
from itertools import islice, pairwise, takewhile, zip_longest
from pathlib import Path

from ..support import limits
from ..support.checks import quote
from ..support.words import listed
from .cells import AtLine, face_in, is_number, mostly, whole_in
from .columns import (
    Column,
    Doubt,
    alike,
    as_dice,
    is_dice,
    is_summary,
    letter,
    proposes,
    roles_of,
    tallied,
    tally,
)
from .naming import Columns, Named, as_option, read_columns
from .rows import Layout, sort_rows
from .sheets import Sheet, cell_at, is_remark, read_sheets, too_large

TOP = 100  # rows in which the header is looked for
SAMPLE = 300  # rows by which a column is judged
_ALONE = {"total", "totals", "sum", "dice total"}  # headers that a lone column may have
_OVER = {"dice", "die", "throw", "throws", "roll", "rolls", "faces"}  # and that may span several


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
            layouts.append(_layout_or_cure(sheet, named))
        except ValueError as error:
            if len(sheets) == 1:
                raise
            faults.append(f"on its sheet {quote(sheet.name)}, {error}")

    def rank(layout: Layout) -> tuple[bool, ...]:
        return (
            not layout.has_throws,
            layout.sheet.hidden,
            "total" in layout.roles,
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


def _layout_or_cure(sheet: Sheet, named: Named) -> Layout:
    """A doubt is refused with its line, and with a `columns` that is seen to read the file."""
    header, first = _header(sheet, named)
    try:
        return _layout(sheet, named)
    except Doubt as doubt:
        words, ways = str(doubt), [named | way for way in doubt.ways]
    for way in islice(ways, 20):  # which grows, where settling one doubt shows the next
        try:
            if sort_rows(_layout(sheet, read_columns(way))).lines:
                message = f"{words} Say which is which, as in: {as_option(way)}."
                break
        except Doubt as further:
            ways += [way | more for more in further.ways]
        except ValueError:
            continue
    else:
        message = f"{words} Write a row for each throw, under headers such as Die 1 and Die 2."
    raise AtLine(header or first, message)


def _layout(sheet: Sheet, named: Named) -> Layout:
    header, first = _header(sheet, named)
    heads, lines = _heads(sheet, header, named) if header else ([], [])
    rows = {n: row for n, row in sheet.rows.items() if n >= first and n not in lines}
    sample = [row for row in islice(rows.values(), SAMPLE) if not is_summary(row[0])]
    sample = [row for row in sample if _numbers(row) and (header or not is_remark(row[0]))]
    columns = _columns(heads, sample)
    bare = not header and not any(is_dice(role) and head for role, head in named.items())
    roles = roles_of(columns, named, _bare(columns, named) if bare else None)
    return Layout(sheet, tuple(lines), columns, roles, rows, digits=bool(named.get("throw")))


def _numbers(row: list[str]) -> int:
    return sum(map(is_number, row))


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
    throws = [n for n in numbered if _plain(top[n]) and mostly(face_in, top[n]) and filled[n] > 1]
    scores = {n: score for n, score in scores.items() if score > 1 or not throws or n < throws[0]}

    def above(line: int) -> int | None:
        return max((n for n in scores if n < line), default=None)

    # The title of a lone column counts only if it calls for another role than a die.
    if width == 1 and numbered and max(scores.values(), default=0) < 2:
        title = above(numbered[0])
        other = title and (top[title][-1].lower() in _ALONE or not whole_in(top[numbered[0]][-1]))
        return (title if other else None), numbered[0]
    if any(scores.values()):
        best = [line for line in scores if scores[line] == max(scores.values())]
        line = max(n for n in best if not any(best[0] < m < n for m in numbered))
        return line, line + 1
    for line, after in pairwise(numbered[:2]):  # a header with a number in it, or one in two rows
        over = [
            text for text, under in zip(top[line], top[after], strict=False) if is_number(under)
        ]
        if sum(map(proposes, top[line])) > 1 and any(map(proposes, over)):
            return line, line + 1
        if alike("".join(top.get(line - 1, []))) in _OVER and top[line] == ["1", "2"]:
            return line - 1, line
    for line in numbered:
        words, places = above(line), [p for p, text in enumerate(top[line]) if is_number(text)]
        if words and filled[line] > 1 and all(cell_at(top[words], p) for p in places):
            return words, words + 1
        if _plain(top[line]) and filled[line] > 1:
            break
    if not numbered:
        return min(scores or top), min(scores or top) + 1
    return None, numbered[0]


def _heads(sheet: Sheet, header: int, named: Named) -> tuple[list[tuple[str, ...]], list[int]]:
    """The words over each column, and their lines: two, where "Dice" stands over their names."""
    for lines in [header, header + 1], [header - 1, header]:
        upper, lower = (sheet.rows.get(line, []) for line in lines)
        pairs = list(zip_longest(upper, lower, fillvalue=""))
        start = next((p for p, (over, _) in enumerate(pairs) if alike(over) in _OVER), len(pairs))
        under = list(takewhile(lambda pair: not pair[0] and pair[1], pairs[start + 1 :]))
        names = [name for _, name in pairs[start : start + 1 + len(under)]]
        if not under or not names[0] or (lines[1] == header and len(list(filter(None, upper))) < 2):
            continue
        if any(map(is_number, lower)) and not _numbers_dice(sheet, lines[1], names, upper, named):
            continue
        heads = [tuple(filter(None, pair)) for pair in pairs]
        heads[start : start + len(names)] = [(pairs[start][0], name) for name in names]
        return heads, lines
    return [(head,) for head in sheet.rows[header]], [header]


def _numbers_dice(
    sheet: Sheet, line: int, names: list[str], heads: list[str], named: Named
) -> bool:
    """Whether a row such as 1, 2 under "Dice" numbers them, and is no throw."""
    row, counting = sheet.rows[line], [str(n + 1) for n in range(len(names))]
    if names != counting or list(filter(None, row)) != counting:
        return False
    start, after = row.index("1"), next((r for n, r in sheet.rows.items() if n > line), [])
    if any(top < line <= bottom for top, bottom, _, _ in sheet.merged):
        return True
    if any(head and text for head, text in zip(heads[:start], after, strict=False)):
        return True  # a first throw would have the name or the game that the next one has
    if named.get("die_1"):
        return False
    words = f"line {line} may be a throw or, if it numbers the dice, is to be deleted"
    way: Named = {f"die_{n + 1}": letter(start + n) for n in range(len(names))}
    raise Doubt(words, _columns([(head,) for head in heads], [row]), [way])


def _columns(heads: list[tuple[str, ...]], rows: list[list[str]]) -> list[Column]:
    texts = [" ".join((p[-1] if p[1:] and proposes(p[-1]) else " ".join(p)).split()) for p in heads]
    times, columns = Counter(map(alike, texts)), []
    for place in range(max([len(heads), *map(len, rows)])):
        head, parts = (texts[place], heads[place]) if place < len(heads) else ("", ())
        cells = [cell_at(row, place) for row in rows]
        if head or any(cells):
            label = head if head and times[alike(head)] == 1 else letter(place)
            columns.append(Column(place, head, label, cells, parts[:2] if parts[1:] else ()))
    return columns


def _bare(columns: list[Column], named: Named) -> list[Column]:
    """The dice among columns with no header: the first that hold numbers, side by side.

    Notes and a tally beside them fill only some of the rows. What fills them all is a doubt.
    """
    taken = {alike(head) for head in named.values() if head}
    columns = [column for column in columns if alike(column.label) not in taken]
    numeric = [c for c in columns if 2 * _numbers(c.cells) >= max(sum(map(bool, c.cells)), 1)]
    if not numeric:
        raise Doubt("it is not clear which columns are the dice", columns, [])
    first = numeric[0]
    across = [
        first._replace(cells=[c.cells[row] for c in columns]) for row in range(len(first.cells))[:2]
    ]
    for pair in numeric[:2], across:
        if numeric[1:] and tallied(pair[0].numbers) and len(pair[0].numbers) <= limits.SIDES:
            raise tally(pair)
    if first.holds_throws:
        raise Doubt("it has no header", columns, [{"throw": first.label}])
    thrown = [row for row, text in enumerate(first.cells) if is_number(text)]

    def share(column: Column) -> float:
        return sum(bool(column.cells[row]) for row in thrown) / len(thrown)

    dice, doubts = [first], [c for c in columns if c.place < first.place and share(c)]
    for before, column in pairwise(columns[columns.index(first) :]):
        adjoins = before in dice and column.place == before.place + 1
        if column in numeric and before in dice and (adjoins or share(column) == 1):
            sparse = (
                len(dice) > 1 and share(column) < 1 and (share(column) < 0.5 or _tally_like(column))
            )
            (doubts if sparse or (column.counts_up and column != columns[-1]) else dice).append(
                column
            )
        elif share(column) == 1 and len(thrown) > 1 and not doubts:
            doubts.append(column)
    if len(dice) > (limits.DICE if len(first.cells) > 1 else 3):
        raise ValueError(
            f"a line has {len(dice):,} numbers, which is too many for one throw. Write a row for "
            "each throw, with a column for each die, or one headed Total."
        )
    if doubts:
        who: Named = {"player": doubts[0].label} if doubts[0] not in numeric else {}
        words = f"it has no header, and {doubts[0].label} may or may not belong to the throws"
        raise Doubt(
            words,
            columns,
            [as_dice(dice) | who] if doubts[0].place < first.place else [as_dice(dice)],
        )
    return dice


def _tally_like(column: Column) -> bool:
    """Whether a column is filled from the top down to some row, and no further."""
    return all(column.cells[: sum(map(bool, column.cells))])
