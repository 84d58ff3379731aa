"""What the cells around the throws may show: that some are no throws, or that a die is missing."""

import re
from itertools import pairwise

from ..support import limits
from ..support.checks import quote
from .cells import DITTO, AtLine, is_number, whole_in
from .layout import Layout
from .naming import DICE, role_of
from .rows import Throws, counts_rows, stands_apart
from .sheets import cell_at

Cells = dict[int, list[str]]  # for each column but the dice and the moves, the cell of each throw


def check(layout: Layout, found: Throws) -> None:
    rows, roles = [layout.sheet.rows[line] for line in found.lines], layout.roles
    places = [p for p in range(max(map(len, rows))) if p not in (*layout.dice, roles.get("shut"))]
    beside = {place: [cell_at(row, place) for row in rows] for place in places}
    unread = {place: texts for place, texts in beside.items() if place not in roles.values()}
    _check_tally(layout, found, unread)
    _check_cells(layout, found.lines)
    if not layout.is_copy:
        _check_labels(layout, found.lines, beside)
    if not layout.dice_are_named:
        _check_columns(layout, found, unread)


def _check_tally(layout: Layout, found: Throws, unread: Cells) -> None:
    throws = [tuple(filter(None, faces)) for faces in found.faces]
    filled = [place for place, texts in unread.items() if 2 * sum(map(bool, texts)) >= len(texts)]
    in_order = {(a < b) - (a > b) for a, b in pairwise(throws)} in ({1}, {-1})
    headed = [place for place in filled if role_of(layout.label(place)) == "count"]
    if "shut" in layout.roles or not filled or not in_order or len(throws) < 4:
        return
    cure = "Write each count as a whole number, and this message will give the call that tests it."
    for place in [*headed, *filled]:
        counts = [whole_in(text or "0") for text in unread[place]]
        share = re.search("(?i)%|per ?cent", layout.label(place))
        if None not in counts and not share and (place in headed or not counts_rows(unread[place])):
            call = _call([sum(throw) for throw in throws], [count or 0 for count in counts])
            cure = f"To test the counts in {quote(layout.label(place))}, paste into a cell: {call}"
            break
    other = f"If each row is one throw, delete {quote(layout.label(filled[0]))}."
    if not layout.dice_are_named:
        other += f" Or is the wrong column read? {layout.name_the_dice()}"
    raise ValueError(
        f"the numbers under {quote(layout.label(layout.dice[0]))} go in order, with something "
        f"beside each, so this looks like a tally, and not a log. {cure}\n{other}"
    )


def _call(totals: list[int], counts: list[int]) -> str:
    """For the likeliest dice: a tally may leave out what never came up."""
    low, high = min(totals), max(totals)
    count = 1 if low == 1 or high <= 6 else 2 if high <= 12 else low
    sides = high if count == 1 and len(totals) == high else max(6, -(-high // count))
    each = dict.fromkeys(range(count, count * sides + 1), 0)
    for total, times in zip(totals, counts, strict=True):
        each[total] += times
    dice = f', dice="{count}d{sides}"' if count > 1 else ""
    return f"from shutbox import fairness; fairness(counts={list(each.values())}{dice})"


def _check_cells(layout: Layout, lines: list[int]) -> None:
    """Refuse throws that cannot be seen, and numbers that have spilled out of their cells."""
    sheet = layout.sheet
    for line in sorted(set(sheet.hidden_lines).intersection(lines)):
        raise AtLine(line, "this row is hidden, and holds a throw. Unhide it, or delete it.")
    for top, _, left, right in sheet.merged:
        if any(left <= place <= right for place in layout.dice) and top in lines:
            raise AtLine(top, "a die's cell is merged with others. Unmerge them, and fill each.")
    for role, things in ("shut", "tiles"), ("throw", "faces"):
        if layout.line and role in layout.roles:
            end = layout.roles[role] + 1
            for line in () if cell_at(layout.heads, end) else lines:
                row = sheet.rows[line]
                if row[end:] and whole_in(row[end].rstrip("b")) and whole_in(row[end - 1][:1]):
                    fault = f"the {things} on line {line} run on into the next column"
                    more = "" if role == "shut" else f" {layout.name_the_dice()}"
                    raise layout.doubt(fault, f"Write them in one cell, as 4+5.{more}")


def _check_labels(layout: Layout, lines: list[int], beside: Cells) -> None:
    """Refuse a row that may be a summary: a lone Min or Max, or words among the rows' numbers."""
    games = beside.get(layout.roles.get("game", -1)) if "shut" in layout.roles else None
    for place, texts in beside.items():
        names = [text.lower().rstrip(":") for text in texts]
        doubted = [names.index(name) for name in ("min", "max") if names.count(name) == 1]
        doubted = [row for row in doubted if not (games and games[row])]  # a game of one throw
        words = [n for n, text in enumerate(texts) if text not in DITTO and not is_number(text)]
        if words and 2 * len(words) < sum(map(bool, texts)) and counts_rows(texts):
            doubted += words
        for row in sorted(doubted):
            if not stands_apart(layout, layout.sheet.rows[lines[row]], place):
                raise AtLine(
                    lines[row],
                    f"{quote(texts[row])} may label a summary. If so, delete the row. If it is a "
                    "throw, write its number there, or a fuller name, as in 'Max B'.",
                )


def _check_columns(layout: Layout, found: Throws, unread: Cells) -> None:
    """Refuse if the numbers may be totals, or if a column that is left out may be another die."""
    lone = all(len(faces) == 1 for faces in found.faces) and "total" not in layout.roles
    if lone and "shut" not in layout.roles and role_of(layout.label(layout.dice[0])) != "die":
        numbers = [faces[0] or 0 for faces in found.faces]
        if min(numbers) > 1 and max(numbers) > 6:
            raise layout.doubt("its numbers may be those of one die, or may be totals")
    for place, texts in unread.items():
        kind = role_of(cell_at(layout.heads, place))
        numbers = [n for n in map(whole_in, texts) if n is not None]
        faces = [n for n in numbers if n <= limits.SIDES or kind == "count"]
        named = kind not in (None, "count") and (not lone or kind not in (*DICE, "score", "rules"))
        yes_or_no = set(numbers) <= {0, 1} and (0 in numbers or numbers[3:])
        not_a_face = numbers[:1] == [0] or max(numbers, default=0) > 6
        if named or yes_or_no or (not_a_face and counts_rows(texts)):
            continue
        if 2 * len(faces) >= len(texts):
            raise layout.doubt(f"{quote(layout.label(place))} may or may not be a die")
