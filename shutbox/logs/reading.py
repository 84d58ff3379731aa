"""A log of real games, as people save it: a row for each throw."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..support import limits
from ..support.checks import quote
from ..support.words import counted, listed, spans
from . import doubts
from .cells import UNCALCULATED, AtLine, whole_in
from .layout import Layout, layout_of
from .naming import Columns, letter, role_of
from .rows import Throws, counts_of, names_of, read_rows
from .sheets import cell_at

File = str | os.PathLike[str]


def read_log(path: File, columns: Columns = None, sheet: str | None = None) -> pd.DataFrame:
    """A CSV, TSV or xlsx log or tally, with a row for each throw. `.attrs` says what was read.

    Where the file could be read in two ways, it is refused, with the way to choose.

    Parameters
    ----------
    path, sheet
        The file, and the sheet of a workbook.
    columns
        A header, or None, for any role: {"die_1": "Red", "die_2": "White", "player": None}.
        In place of the dice there may be their `total`, or the `throw`, with all faces in a cell.
        In a tally, `count` says how many times that row's throw came up.
    """
    path = Path(path).expanduser()
    with blaming(path.name):
        layout = layout_of(path, columns, sheet)
        try:
            rows = read_rows(layout)
            if not rows.lines:
                raise ValueError("it holds no throws. Write a row for each, under the header.")
            doubts.check(layout, rows)
            times = counts_of(layout, rows) if "count" in layout.roles else 1
            log = _frame(layout, rows)
        except AtLine as error:  # a viewer may number the rows in another way
            raise AtLine(error.line, f"{error.fault}{_quoted(layout, error.line)}") from None
    log = log.loc[log.index.repeat(times)].reset_index(drop=True)
    # Lines are kept beside the frame, so that the same games always make an equal frame; and as
    # one text, which pandas need not copy item by item, and which any file format can hold.
    lines = np.array(rows.lines, "<i4").repeat(times).tobytes().hex()
    log.attrs = {"file": path.name, "lines": lines, **_what_was_read(layout, rows, log)}
    return log


def _quoted(layout: Layout, line: int) -> str:
    texts = [cell_at(layout.sheet.rows[line], place) for place in layout.dice]
    throw = ", ".join(text for text in texts if text not in ("", UNCALCULATED))
    return f"\nThe throw on that line is {quote(throw)}." if throw and line != layout.line else ""


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Say where an error was found."""
    try:
        yield
    except ValueError as error:
        kind = limits.TooLarge if isinstance(error, limits.TooLarge) else limits.Refused
        raise kind(f"{place}{', ' if isinstance(error, AtLine) else ': '}{error}") from None


def place_of(log: pd.DataFrame, row: Any) -> str:
    """Where the row with this label came from."""
    lines = np.frombuffer(bytes.fromhex(log.attrs.get("lines", "")), "<i4")
    if isinstance(row, int) and 0 <= row < len(lines):
        return f"{log.attrs['file']}, line {lines[row]}"
    return f"Row {row} of the log"


def dice_columns(log: pd.DataFrame) -> list[str]:
    return [column for column in log.columns if re.fullmatch(r"die_\d+", str(column))]


def _frame(layout: Layout, rows: Throws) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    if "player" in layout.roles:
        players, spellings = names_of(layout, rows, "player"), dict[str, str]()
        names = {text: _unmarked(text) for text in dict.fromkeys(players)}
        for text, name in names.items():  # letters that were misread only seem to differ in case
            if name.isascii() or not (layout.is_copy or _is_guessed(layout)):
                names[text] = spellings.setdefault(name.casefold(), name)
        columns["player"] = list(map(names.get, players))
    if "game" in layout.roles:
        games = names_of(layout, rows, "game")
        texts = {text: unicodedata.normalize("NFKC", _unmarked(text)) for text in set(games)}
        numbers = {text: whole_in(text) for text in texts}
        columns["game"] = list(map(texts.get if None in numbers.values() else numbers.get, games))
    throws = {throw: place for place, throw in enumerate(dict.fromkeys(rows.faces))}
    places, lone = np.array(list(map(throws.get, rows.faces))), max(map(len, throws)) == 1
    totals = "total" in layout.roles or (lone and {"throw", "shut"} <= layout.roles.keys())
    for number, faces in enumerate(zip_longest(*throws), 1):
        columns["total" if totals else f"die_{number}"] = pd.array(faces, dtype="Int64")[places]
    if "shut" in layout.roles:
        columns["shut"] = rows.shut
    return pd.DataFrame(columns)


def _unmarked(text: str) -> str:
    """Without the apostrophe that a spreadsheet needs before text that starts like a formula."""
    return re.sub(r"^'(?=[=+@-])", "", text)


def _is_guessed(layout: Layout) -> bool:
    """Whether the file's letters may have been misread. A workbook has no encoding."""
    return not layout.sheet.encoding.lower().startswith("utf") and bool(layout.sheet.encoding)


def _what_was_read(layout: Layout, rows: Throws, log: pd.DataFrame) -> dict[Any, Any]:
    """The sentence under "read" goes on pages, so it quotes nothing that was left out."""
    sheet, roles = layout.sheet, layout.roles
    below = [row for line, row in sheet.rows.items() if line >= (layout.line or rows.lines[0])]
    texts = dict.fromkeys(cell_at(row, roles.get("rules", limits.LOG_CELLS)) for row in below)
    rules = tuple(text for text in texts if re.match(r"tiles? \d.*\dd\d", text))
    used = [place for role, place in roles.items() if rules or role != "rules"]
    spare = [place for place in range(max(map(len, below))) if place not in used]
    unused = [place for place in spare if any(cell_at(row, place) for row in below)]
    reasons: dict[str, list[int]] = {}
    for line, reason in rows.left_out.items():
        reasons.setdefault(reason, []).append(line)

    read = [f"the sheet “{sheet.name}”"] if sheet.name else []
    if "count" in roles:
        read.append(
            f"a tally of {counted(len(log), 'throw')}, counted in “{layout.label(roles['count'])}”"
        )
    dice = listed(f"“{layout.label(place)}”" for place in layout.dice)
    read.append(f"{'totals' if 'total' in log else 'dice'} from {dice}")
    for role, things in {"player": "players", "game": "games", "shut": "moves"}.items():
        found = f"{things} from “{layout.label(roles[role])}”" if role in roles else ""
        read.append(found or f"no column of {things}")
    left_out = [counted(layout.other_sheets, "other sheet")] if layout.other_sheets else []
    left_out += map(letter, unused) if len(unused) < 13 else [counted(len(unused), "column")]
    for reason, lines in reasons.items():
        more = f", and {counted(len(lines) - 20, 'other')}" if lines[20:] else ""
        left_out.append(f"{'lines' if lines[1:] else 'line'} {spans(lines[:20])}{more} ({reason})")
    words = f"Read {'; '.join(read)}."
    unknown = [place for place in unused if not role_of(layout.label(place))]
    if unknown and not {"shut", "count"} & {*roles, *layout.named}:
        words += ' If a column holds the moves, name it, as in -p columns "shut: HEADER".'
    words += f" Left out: {'; '.join(left_out) or 'nothing'}."
    if _is_guessed(layout):
        words += f" The text was taken for {sheet.encoding}; if a name is wrong, save it as UTF-8."
    return {
        "read": words,
        "sheet": sheet.name or None,
        "columns": {role: layout.label(place) for role, place in roles.items() if role != "rules"},
        "columns_left_out": tuple(map(layout.label, unused)),
        "rows_left_out": tuple(rows.left_out),
        "reasons": reasons,
        "rules": rules,
    }
