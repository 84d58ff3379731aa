"""A log of real games, as people save it: a row for each throw."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..support import limits
from ..support.words import counted, listed, spans
from .cells import AtLine, face_in, tiles_in, whole_in
from .columns import Column, Columns
from .layout import Layout, layout_of


def read_log(
    path: str | os.PathLike[str], columns: Columns = None, sheet: str | None = None
) -> pd.DataFrame:
    """A CSV, TSV or xlsx log, as a frame with a row for each throw. `.attrs` says what was read.

    Parameters
    ----------
    path, sheet
        The file, and the sheet of a workbook.
    columns
        A header, or None, for any role: {"die_1": "Red", "die_2": "White", "player": None}.
    """
    path = Path(path).expanduser()
    with blaming(path.name):
        layout = layout_of(path, columns, sheet)
        log = _throws(layout)
        if log.empty:
            raise ValueError("it holds no throws. Write a row for each throw, under the header.")
    # Lines are kept beside the frame, so that the same games always make an equal frame.
    lines, about = log.index.to_numpy(np.int32), _what_was_read(layout, log)
    log = log.reset_index(drop=True)
    log.attrs = {"file": path.name, "lines": lines.tobytes(), **about}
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
    lines = np.frombuffer(log.attrs.get("lines", b""), np.int32)
    if isinstance(row, int) and 0 <= row < len(lines):
        return f"{log.attrs['file']}, line {lines[row]}"
    return f"Row {row} of the log"


def dice_columns(log: pd.DataFrame) -> list[str]:
    return [column for column in log.columns if re.fullmatch(r"die_\d+", str(column))]


def rules_column(layout: Layout) -> Column | None:
    """Where `shutbox play` records the rules of each game."""
    return next((column for column in layout.columns if column.words == ["rules"]), None)


def _what_was_read(layout: Layout, log: pd.DataFrame) -> dict[Any, Any]:
    sheet, roles, record = layout.sheet, layout.roles, rules_column(layout)
    texts = dict.fromkeys(layout.cells(record)) if record else {}
    rules = tuple(text for text in texts if re.match(r"tiles? \d.*\dd\d", text))
    used = [*roles.values(), record if rules else None]
    columns = tuple(column.label for column in layout.columns if column not in used)
    lines = tuple(sorted(sheet.rows.keys() - {layout.header, *log.index.tolist()}))

    def names(labels: Any) -> str:
        shown = [f"“{label[:40]}”" for label in labels]
        return listed(shown if len(shown) < 13 else [*shown[:12], f"{len(shown) - 12:,} more"])

    read = [f"the sheet {names([sheet.name])}"] * bool(sheet.name)
    read.append(f"dice from {names(die.label for die in layout.dice)}")
    for role, things in {"player": "players", "game": "games", "shut": "moves"}.items():
        found = f"{things} from {names([roles[role].label])}" if role in roles else ""
        read.append(found or f"no column of {things}")
    unused = {"sheet": layout.other_sheets, "column": columns}
    left_out = [
        f"{counted(len(them), kind)}, {names(them)}" for kind, them in unused.items() if them
    ]
    if lines:
        more = f", and {counted(len(lines) - 20, 'other')}" * (len(lines) > 20)
        left_out.append(f"{'lines' if lines[1:] else 'line'} {spans(lines[:20])}{more} (no throw)")
    words = f"Read {'; '.join(read)}. Left out: {'; '.join(left_out) or 'nothing'}."
    if any(whole_in(text) == 0 for die in layout.dice for text in set(layout.cells(die))):
        words += " A 0 was read as a die that was not thrown."
    return {
        "read": words,
        "sheet": sheet.name or None,
        "columns": {role: column.label for role, column in roles.items()},
        "columns_left_out": columns,
        "rows_left_out": lines,
        "rules": rules,
    }


def _throws(layout: Layout) -> pd.DataFrame:
    lines = pd.Index(np.fromiter(layout.rows, int))
    cells = {
        role: pd.Series(layout.cells(column), lines, dtype=str)
        for role, column in layout.roles.items()
    }
    dice = [name for name in cells if name.startswith("die_")]
    log = pd.DataFrame(index=lines)
    if lines.empty:
        return log
    if "player" in cells:
        # A spreadsheet needs an apostrophe before a name that starts like a formula.
        names = _read(_filled(cells["player"], "Player"), partial(re.sub, r"^'(?=[=+@-])", ""))
        log["player"] = names.groupby(_read(names, str.casefold)).transform("first")
    if "game" in cells:
        games = _read(_filled(cells["game"], "1"), partial(unicodedata.normalize, "NFKC"))
        log["game"] = numbers if (numbers := _read(games, whole_in)).notna().all() else games
    for name in dice:
        log[name] = _read(cells[name], face_in).astype("Int64")
    if len(dice) == 1 and len(zeros := log.index[_read(cells["die_1"], whole_in) == 0]):
        raise AtLine(zeros[0], "0 is no face of a die. On a ten-sided die, write 10 for it.")
    thrown = log[dice].notna().any(axis=1)
    if "shut" in cells:
        log["shut"] = _read(cells["shut"], tiles_in)
        if len(unthrown := log.index[~thrown & log["shut"].astype(bool)]):
            raise AtLine(unthrown[0], "tiles are shut, but no die is thrown. Add the throw.")
    return log[thrown]


def _filled(cells: "pd.Series[str]", first: str) -> "pd.Series[str]":
    return cells.mask(cells == "").ffill().fillna(first)


def _read(cells: "pd.Series[str]", read: Callable[[str], Any]) -> "pd.Series[Any]":
    """Read each different text once."""
    (places, texts), values = cells.factorize(), []
    for place, text in enumerate(texts):
        try:
            values.append(read(text))
        except ValueError as error:
            raise AtLine(cells.index[places == place][0], error) from None
    return pd.Series(values).take(places).set_axis(cells.index)
