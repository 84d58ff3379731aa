"""The fate of each row: a throw, left out with its reason, or a refusal."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from ..game.tiles import Move
from ..support import limits
from ..support.checks import quote
from .cells import (
    DITTO,
    UNCALCULATED,
    AtLine,
    count_in,
    faces_in,
    is_number,
    tiles_in,
    whole_in,
)
from .layout import Layout, first_throw
from .naming import DICE, letter, role_of
from .sheets import Row, cell_at, too_large

_SUMMARY = re.compile(r"(?i)(totals?|sum|mean|average|median):?")
_ERROR = re.compile(r"#(REF!|N/A|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:\d+")


class Throws(NamedTuple):
    """Three lists with an item for each throw, and the reason for each line that is left out."""

    lines: list[int]
    faces: list[tuple[int | None, ...]]  # or the total alone
    shut: list[Move]
    left_out: dict[int, str]


def read_rows(layout: Layout) -> Throws:
    found, dice, rows = Throws([], [], [], {}), layout.dice, layout.sheet.rows
    role, moves = next(iter(layout.roles)), layout.roles.get("shut", limits.LOG_CELLS)
    read = cache(partial(faces_in, role=role, digits=bool(layout.named.get("throw"))))
    labels = set(filter(_SUMMARY.fullmatch, {text for row in rows.values() for text in row}))
    spare = [p for p, head in enumerate(layout.heads) if role_of(head) in DICE and p not in dice]
    first = _first_line(layout)
    spare = [p for p in spare if not counts_rows(cell_at(rows[n], p) for n in rows if n >= first)]
    spare += [layout.roles["count"]] if "count" in layout.roles else []
    for line, row in rows.items():
        texts = tuple([cell_at(row, place) for place in dice])
        try:
            if line < first:
                found.left_out.update({} if line == layout.line else {line: "a title"})
            elif not labels.isdisjoint(row) and _is_summary(layout, row, labels):
                found.left_out[line] = "a summary"
            elif UNCALCULATED in row and UNCALCULATED in (*texts, cell_at(row, moves)):
                raise _uncalculated(row.index(UNCALCULATED), line)
            elif any(faces := read(texts)):
                found.shut.append(tiles_in(cell_at(row, moves)))
                found.lines.append(line)
                found.faces.append(faces)
            elif is_number(cell_at(row, moves)) and tiles_in(row[moves]):
                raise ValueError(
                    "tiles are shut, but no die is thrown. Add the throw, or delete the row."
                )
            elif others := [p for p in spare if whole_in(cell_at(row, p))]:
                raise ValueError(
                    f"there is a number under {quote(layout.label(others[0]))}, but none under "
                    f"{quote(layout.label(dice[0]))}. Write the throw there, or delete the row."
                )
            else:
                found.left_out[line] = "no throw"
        except ValueError as error:
            unsure = not found.lines and not layout.dice_are_named  # of the header, too
            other = f" Or is the wrong column read? {layout.name_the_dice()}" if unsure else ""
            raise AtLine(line, f"{error}{other}") from None
    return found


def counts_of(layout: Layout, found: Throws) -> list[int]:
    """How often each row of a tally came up."""
    place, counts = layout.roles["count"], []
    for line in found.lines:
        text = cell_at(layout.sheet.rows[line], place)
        try:
            counts.append(count_in(text))
        except ValueError as error:
            raise AtLine(
                line, _uncalculated(place, line) if text == UNCALCULATED else error
            ) from None
    if sum(counts) > limits.LOG_THROWS:
        raise too_large(f"counts that add up to {sum(counts):,}", limits.LOG_THROWS)
    if not any(counts):
        cure = (
            f"Fill them in or, if each row is one throw, say {layout.columns_with(count='none')}."
        )
        raise ValueError(f"every count under {quote(layout.label(place))} is empty or 0. {cure}")
    return counts


def counts_rows(cells: Iterable[str]) -> bool:
    """Whether a column numbers the rows: 1, 2, 3 and so on, perhaps from 1 again, or with a gap."""
    numbers = [number for number in map(whole_in, cells) if number is not None]
    steps = [b == a + 1 for a, b in pairwise(numbers) if b != numbers[0] or b == a]
    return sum(steps) >= max(2, len(numbers) / 2, 0.8 * len(steps))


def _first_line(layout: Layout) -> int:
    """The first line that is no title: that below the header, or else the first throw."""
    first = first_throw(layout.sheet.rows, layout.dice, bool(layout.named.get("throw")))
    if first < layout.line:
        fault = f"this looks like a throw, but line {layout.line} below it like the header"
        raise AtLine(first, f"{fault}. Move or delete one of them.")
    merged = [bottom for top, bottom, _, _ in layout.sheet.merged if top == layout.line]
    return max([layout.line, *merged]) + 1 if layout.line else first


def _is_summary(layout: Layout, row: Row, labels: set[str]) -> bool:
    if sum(text in layout.heads for text in row if text) > 1:
        return False  # a second header, which is refused as no throw
    own = [p for p in range(len(row)) if row[p] in labels and not stands_apart(layout, row, p)]
    if own and own[0] > max(layout.dice) and any(is_number(cell_at(row, p)) for p in layout.dice):
        raise ValueError(f"{quote(row[own[0]])} may label this row. Delete the row, or the word.")
    return bool(own)


def stands_apart(layout: Layout, row: Row, place: int) -> bool:
    """Whether a label is another table's: beyond a gap in the header, with a number of its own."""
    between = layout.heads[min(place, *layout.dice) + 1 : max(place, *layout.dice)]
    has_number = is_number(cell_at(row, place + 1)) and place + 1 not in layout.roles.values()
    return has_number and ("" in between or not layout.line)


def _uncalculated(place: int, line: int) -> ValueError:
    return ValueError(
        f"cell {letter(place).split()[1]}{line} is a formula with no value, or with 0. Open the "
        "workbook, recalculate it and save it again, or type the value in."
    )


def names_of(layout: Layout, found: Throws, role: str) -> list[str]:
    """The player or the game of each throw. A blank, a dash or a ditto mark repeats the last."""
    place, thrown, names = layout.roles[role], set(found.lines), list[str]()
    name, loose = "", 0  # the line of a name that stands on a row with no throw
    for line, row in layout.sheet.rows.items():
        text = cell_at(row, place)
        if line not in thrown:
            stands = found.left_out.get(line) == "no throw" and text not in DITTO
            loose = loose or (line if stands else 0)
            continue
        if text == UNCALCULATED:
            raise AtLine(line, _uncalculated(place, line))
        if _ERROR.fullmatch(text):
            raise AtLine(line, f"{text} is a formula's error, and no {role}. Type the {role} in.")
        if text not in DITTO:
            if role == "player" and names and not name:
                cure = "Write the name or, if this row is no throw, delete it."
                raise AtLine(found.lines[0], f"this throw has no player, but others do. {cure}")
            if "\n" in text and layout.sheet.separator:
                raise AtLine(line, f"the {role} runs over two lines. Remove its quotation marks.")
            name, loose = unicodedata.normalize("NFC", " ".join(text.splitlines())), 0
        if loose:
            fault = f"this row has a {role} but no throw, and the next throw has no {role}"
            raise AtLine(loose, f"{fault}. Write the {role} beside that throw, on line {line}.")
        names.append(name or ("Player" if role == "player" else "1"))
    return names
