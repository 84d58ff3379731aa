"""A log of real games, as people save it: a row for each throw."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..game.reading import tile_of, tile_words
from ..game.rules import Move, in_order
from ..support import limits
from ..support.checks import quote
from .sheets import SPACES, Sheet, read_sheets, too_large

_HEADS = {
    "player": r"players?( name)?",
    "game": r"game( (no|nr|number|id))?",
    "shut": r"(tiles? )?shut( tiles?)?",
    "sum": r".*\b(total|sum|number of|how many)\b.*",  # "dice total" is no die
    "tally": r".*\b(counts?|tally|freq|frequency|times|occurrences)\b.*",
    "die": r".*(?<![a-z])(die|dice)(?![a-z]).*",
    "face": r"faces?|sides?|values?|pips|spots",
}
_NUMBER = r"[0-9]{1,9}([.,]0+)?"


class Layout(NamedTuple):
    """Where a sheet keeps what."""

    sheet: Sheet
    rows: pd.DataFrame  # below the header
    columns: dict[str, int]  # die_1, die_2, ..., and any of player, game and shut


def read_log(path: str | os.PathLike[str]) -> pd.DataFrame:
    """The CSV, TSV or xlsx log at `path`, as a frame with a row for each throw.

    The columns are `die_1`, `die_2` and so on, and those of `player`, `game` and `shut` (a tuple
    of tiles) that the file has. A die that was not thrown is missing.
    """
    path = Path(path).expanduser()
    with blaming(path.name):
        log = _throws(layout_of(path))
        if log.empty:
            raise ValueError("it holds no throws. Write a row for each throw, under the header.")
    # Lines are kept beside the frame, so that the same games always make an equal frame.
    log.attrs = {"file": path.name, "lines": log.index.to_numpy(np.int32).tobytes()}
    return log.reset_index(drop=True)


class AtLine(ValueError):
    """A fault on one line of a log."""

    def __init__(self, line: object, fault: object):
        super().__init__(f"line {line}: {fault}")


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


def layout_of(path: Path) -> Layout:
    sheets = read_sheets(path)
    if not sheets:
        raise ValueError("it is empty. Write a header such as player,game,die 1,die 2,shut.")
    # Spaces can part bare numbers, but not the words of a header.
    headed = [found for sheet in sheets if sheet.separator != SPACES and (found := _headed(sheet))]
    if len(filled := [found for found in headed if len(found.rows)]) > 1:
        raise ValueError(
            "several of its sheets hold throws. Put them on one, or in separate files."
        )
    layout = [*filled, *headed, None][0] or _bare(sheets[0])
    if len(layout.rows) > limits.LOG_THROWS:
        raise too_large(f"{len(layout.rows):,} throws", limits.LOG_THROWS)
    return layout


def _kind(head: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", head))).lower()
    return next((kind for kind, form in _HEADS.items() if re.fullmatch(form, words)), "")


def _numbers(cells: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: cells[name].str.fullmatch(_NUMBER) for name in cells})


def _starts_digit(cells: pd.DataFrame) -> bool:
    return "".join(cells[:1].to_numpy().ravel())[:1].isdigit()


def _headed(sheet: Sheet) -> Layout | None:
    """The header is the row above the numbers that names a die, and the most known columns."""
    top, best, line = sheet.cells.head(100), (0, 0), None
    numbers = _numbers(top)
    for place, (label, row) in enumerate(top.iterrows()):
        kinds = [_kind(head) for head in row]
        filled = (row != "").sum()
        # One cell above rows of several, or above more words, is a title that speaks of dice.
        below = top[place + 1 :]
        title = filled == 1 and ((below != "").sum(axis=1).max() > 1 or not _starts_digit(below))
        if "die" in kinds and not title and not numbers.iloc[place].any():
            score = sum(kind in ("player", "game", "shut", "die") for kind in kinds), place
            if score[0] > best[0] or (
                score[0] == best[0] and not numbers[best[1] : place].any(axis=None)
            ):
                best, line = score, label
    if line is None:
        return None
    heads, rows = sheet.cells.iloc[best[1]], sheet.cells.iloc[best[1] + 1 :]
    rows = rows[(rows != heads).any(axis=1)]  # logs pasted together repeat their header
    kinds = [_kind(head) for head in heads]
    dice = [place for place, kind in enumerate(kinds) if kind == "die"]
    if all(numbered := [re.findall(r"\d+", heads[place]) for place in dice]):
        dice = [place for _, place in sorted(zip([int(n[0]) for n in numbered], dice, strict=True))]
    columns = {f"die_{number}": place for number, place in enumerate(dice, 1)}
    for name in "player", "game", "shut":
        if kinds.count(name) > 1:
            raise AtLine(line, f"two columns are headed {name}. Rename one.")
        if name in kinds:
            columns[name] = kinds.index(name)
    if "shut" not in columns:
        counted = "tally" in kinds and not rows.duplicated(dice).any()
        if counted or any(k == "face" and _counts_up(rows[p]) for p, k in enumerate(kinds)):
            raise _tally()
    elif (spill := columns["shut"] + 1) < len(heads) and not heads[spill]:
        lines = rows.index[rows[spill].str.fullmatch(r"\d+b?")]
        if len(lines):
            raise AtLine(
                lines[0], "the tiles run on into the next column. Put spaces between them."
            )
    return Layout(sheet, rows, columns)


def _bare(sheet: Sheet) -> Layout:
    """Numbers alone, perhaps under a title: a column for each die."""
    cells = sheet.cells.loc[:, (sheet.cells != "").any()]
    top = cells.head(100)
    plain = (_numbers(top) | top.isin(["", "-"])).all(axis=1)
    start = int(plain.argmax()) if plain.any() else len(top)
    above, rows = top[:start], cells[start:]
    rows = rows.loc[:, (rows != "").any()]
    if any(_kind(head) == "tally" for head in above.to_numpy().ravel()) and len(cells.columns) > 1:
        raise _tally()
    if rows.shape[1] > 1 and (_counts_up(rows.iloc[:, 0]) or _counts_up(rows.iloc[0])):
        raise _tally()
    header = above[-1:].reindex(columns=rows.columns)
    named = (
        rows.shape[1] > 1 and start and sheet.separator != SPACES and (header != "").all(axis=None)
    )
    if not plain.any() or (named and not header.iloc[0].iloc[0].startswith("#")):
        raise ValueError(
            'no header holds the word "die" or "dice". Give each die a column with such a header, '
            "as in player,game,die 1,die 2,shut."
        )
    return Layout(
        sheet, rows, {f"die_{n}": int(column) for n, column in enumerate(rows.columns, 1)}
    )


def _counts_up(cells: "pd.Series[str]") -> bool:
    """Whether these are the faces of a die, in order."""
    faces = [cell for cell in cells.head(limits.SIDES + 2) if re.fullmatch(_NUMBER, cell)]
    return 4 <= len(faces) <= limits.SIDES and faces == [str(n + 1) for n in range(len(faces))]


def _tally() -> ValueError:
    return ValueError(
        "it looks like a tally of faces, not a row for each throw. List the throws or, in Python, "
        "use fairness(counts=[...])."
    )


def _throws(layout: Layout) -> pd.DataFrame:
    cells = {name: layout.rows[column] for name, column in layout.columns.items()}
    dice = [name for name in cells if name.startswith("die_")]
    log = pd.DataFrame(index=layout.rows.index)
    if "player" in cells:
        # A spreadsheet needs an apostrophe before a name that starts like a formula.
        names = _filled(cells["player"], "Player").str.replace(r"^'(?=[=+@-])", "", regex=True)
        log["player"] = names.groupby(names.str.casefold()).transform("first")
    if "game" in cells:
        games = _filled(cells["game"], "1").str.normalize("NFKC")
        log["game"] = _read(games, _whole) if games.str.fullmatch(_NUMBER).all() else games
    for name in dice:
        log[name] = _read(cells[name], _face).astype("Int64")
    thrown = log[dice].notna().any(axis=1)
    if "shut" in cells:
        log["shut"] = _read(cells["shut"], _tiles)
        if len(lines := log.index[~thrown & log["shut"].astype(bool)]):
            raise AtLine(lines[0], "tiles are shut, but no die is thrown. Add the throw.")
    return log[thrown]


def _filled(cells: "pd.Series[str]", first: str) -> "pd.Series[str]":
    return cells.mask(cells == "").ffill().fillna(first)


def _read(cells: "pd.Series[str]", read: Callable[[str], Any]) -> "pd.Series[Any]":
    """Read each different text once."""
    known = {}
    for line, text in cells.drop_duplicates().items():
        try:
            known[text] = read(unicodedata.normalize("NFKC", text))
        except ValueError as error:
            raise AtLine(line, error) from None
    return pd.Series([known[text] for text in cells.tolist()], cells.index)


def _whole(text: str) -> int:
    return int(re.split("[.,]", text)[0])


def _face(text: str) -> int | None:
    if text in ("", "-", "–", "—"):
        return None
    if not re.fullmatch(_NUMBER, text) or not 1 <= _whole(text) <= limits.SIDES:
        raise ValueError(f"{quote(text)} is no face of a die. Write one face in each die's column.")
    return _whole(text)


def _tiles(text: str) -> Move:
    if re.fullmatch(r"['(\[]?(|[-–—]|0([.,]0+)?|none)[)\]]?", text.lower()):
        return ()
    if re.fullmatch(r"\d{1,4}[.,]0+", text):
        return (_whole(text),)
    if words := tile_words(text.replace("'", " ")):  # a spreadsheet's mark for text
        return in_order(map(tile_of, words))
    if re.fullmatch(r"\d+\.\d+", text):
        cause = "A spreadsheet has made a decimal number of tiles with a comma between them."
    elif re.search(r"\d[-/.:] ?\w|[a-z]{3}\.?[- ]\d|^\d{5}$", text.lower()):
        cause = "It looks like a date, which a spreadsheet may make of 4,5 or 4-5."
    else:
        cause = "It is not a list of tiles."
    raise ValueError(
        f"cannot read {quote(text)} under shut. {cause} Write the tiles as 4 5 or 4+5."
    )
