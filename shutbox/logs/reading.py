"""A log of real games, as people save it: a row for each throw."""

import os
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..support import limits
from ..support.words import counted, listed, spans
from .cells import AtLine, whole_in
from .columns import Column
from .doubts import doubts_of
from .layout import Layout, layout_of
from .naming import Columns
from .rows import Throws, read_rows

File = str | os.PathLike[str]


def read_log(path: File, columns: Columns = None, sheet: str | None = None) -> pd.DataFrame:
    """A CSV, TSV or xlsx log, as a frame with a row for each throw. `.attrs` says what was read.

    Where the file could be read in two ways, it is refused or gets a `UserWarning`.

    Parameters
    ----------
    path, sheet
        The file, and the sheet of a workbook.
    columns
        A header, or None, for any role: {"die_1": "Red", "die_2": "White", "player": None}.
        In place of the dice there may be their `total`, or the `throw`, with all faces in a cell.
    """
    log = read_quietly(path, columns, sheet)
    for doubt in log.attrs["warnings"]:
        warnings.warn(doubt, stacklevel=2)
    return log


def read_quietly(path: File, columns: Columns, sheet: str | None) -> pd.DataFrame:
    """The same, for a caller who will show `.attrs["warnings"]` itself."""
    path = Path(path).expanduser()
    with blaming(path.name):
        layout = layout_of(path, columns, sheet)
        rows = read_rows(layout)
        if not rows.lines:
            raise ValueError("it holds no throws. Write a row for each throw, under the header.")
    log = _frame(layout, rows)
    # Lines are kept beside the frame, so that the same games always make an equal frame; and as
    # one text, which pandas need not copy item by item, and which any file format can hold.
    lines = np.array(rows.lines, "<i4").tobytes().hex()
    log.attrs = {"file": path.name, "lines": lines, **_what_was_read(layout, rows)}
    log.attrs["warnings"] = tuple(f"{path.name}, {doubt}" for doubt in doubts_of(layout, rows))
    return log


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


def rules_column(layout: Layout) -> Column | None:
    """Where `shutbox play` records the rules of each game."""
    return next((column for column in layout.columns if column.words == ["rules"]), None)


def _frame(layout: Layout, rows: Throws) -> pd.DataFrame:
    columns: dict[str, Any] = {}
    if players := rows.names.get("player"):
        spellings: dict[str, str] = {}
        # A spreadsheet needs an apostrophe before a name that starts like a formula.
        names = {text: re.sub(r"^'(?=[=+@-])", "", text) for text in dict.fromkeys(players)}
        names = {text: spellings.setdefault(name.casefold(), name) for text, name in names.items()}
        columns["player"] = list(map(names.get, players))
    if games := rows.names.get("game"):
        texts = {text: unicodedata.normalize("NFKC", text) for text in set(games)}
        numbers = {text: whole_in(text) for text in texts}
        columns["game"] = list(map(texts.get if None in numbers.values() else numbers.get, games))
    throws = {throw: place for place, throw in enumerate(dict.fromkeys(rows.faces))}
    places = np.array(list(map(throws.get, rows.faces)))
    for number, faces in enumerate(zip_longest(*throws), 1):
        name = "total" if "total" in layout.roles else f"die_{number}"
        columns[name] = pd.array(faces, dtype="Int64")[places]
    if "shut" in layout.roles:
        columns["shut"] = rows.shut
    return pd.DataFrame(columns)


def _what_was_read(layout: Layout, rows: Throws) -> dict[Any, Any]:
    sheet, roles, record = layout.sheet, layout.roles, rules_column(layout)
    texts = dict.fromkeys(layout.cells(record)) if record else {}
    rules = tuple(text for text in texts if re.match(r"tiles? \d.*\dd\d", text))
    used = [*roles.values(), record if rules else None]
    columns = tuple(column.label for column in layout.columns if column not in used)
    reasons: dict[str, list[int]] = {}
    for line in sorted(rows.left_out):
        reasons.setdefault(rows.left_out[line], []).append(line)

    read = [f"the sheet {_quoted([sheet.name])}"] if sheet.name else []
    dice = "totals" if "total" in roles else "dice"
    read.append(f"{dice} from {_quoted(die.label for die in layout.dice)}")
    for role, things in {"player": "players", "game": "games", "shut": "moves"}.items():
        found = f"{things} from {_quoted([roles[role].label])}" if role in roles else ""
        read.append(found or f"no column of {things}")
    unused = {"sheet": layout.other_sheets, "column": columns}
    left_out = [f"{counted(len(v), kind)}, {_quoted(v)}" for kind, v in unused.items() if v]
    for reason, lines in reasons.items():
        more = f", and {counted(len(lines) - 20, 'other')}" if lines[20:] else ""
        left_out.append(f"{'lines' if lines[1:] else 'line'} {spans(lines[:20])}{more} ({reason})")
    words = f"Read {'; '.join(read)}. Left out: {'; '.join(left_out) or 'nothing'}."
    if "die_2" in roles and any(0 in map(whole_in, set(layout.cells(die))) for die in layout.dice):
        words += " A 0 was read as a die that was not thrown."
    return {
        "read": words,
        "sheet": sheet.name or None,
        "columns": {role: column.label for role, column in roles.items()},
        "columns_left_out": columns,
        "rows_left_out": tuple(sorted(rows.left_out)),
        "reasons": reasons,
        "rules": rules,
    }


def _quoted(labels: Iterable[str]) -> str:
    shown = [f"“{label[:40]}”" for label in labels]
    return listed(shown if len(shown) < 13 else [*shown[:12], f"{len(shown) - 12:,} more"])
