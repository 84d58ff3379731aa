"""A CSV, TSV or xlsx file as rows of text, each with its line in the file."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from ..support import limits
from ..support.files import decode
from .cells import UNCALCULATED, AtLine, is_number
from .columns import proposes

Row = list[str]
Rows = dict[int, Row]  # by line number; no row is empty, or ends in an empty cell
_END = "\0"  # a last line, which an open quotation mark would swallow


class Sheet(NamedTuple):
    rows: Rows
    name: str = ""  # only in a workbook
    hidden: bool = False
    separator: str = ""  # only in a text file
    encoding: str = ""
    merged: tuple[tuple[int, int, int, int], ...] = ()  # first and last line, first and last place
    hidden_lines: tuple[int, ...] = ()
    zero_formulas: tuple[tuple[int, int], ...] = ()  # line and place


def read_sheets(path: Path) -> list[Sheet]:
    """The sheets of a file that are not empty. A text file is one sheet."""
    try:
        if (size := path.stat().st_size) > limits.LOG_BYTES:
            raise too_large(f"{size:,} bytes", limits.LOG_BYTES)
        data = path.read_bytes()
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}.") from None
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{suffix} files cannot be read. Save it as xlsx or CSV.")
    sheets = _workbook(data) if suffix in (".xlsx", ".xlsm") else [_text(data)]
    return [sheet for sheet in sheets if sheet.rows]


def too_large(size: str, limit: int) -> limits.TooLarge:
    return limits.TooLarge(f"it has {size}, and the limit is {limit:,}. Split it up.")


def cell_at(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def is_remark(text: str) -> bool:
    """Whether a line starts with a #, and is no spreadsheet's error such as #DIV/0!."""
    return text.startswith("#") and not re.match(r"#[A-Z/0]+[!?]|#N/A", text)


def _check_cells(cells: int) -> None:
    if cells > limits.LOG_CELLS:
        raise too_large(f"at least {cells:,} cells", limits.LOG_CELLS)


def _held(lines: Iterable[tuple[int, Row]]) -> Rows:
    rows, cells = {}, 0
    for line, texts in lines:
        row = list(map(str.strip, texts))
        while row and not row[-1]:
            row.pop()
        if row:
            rows[line], cells = row, cells + len(row)
            _check_cells(cells)
    return rows


def _workbook(data: bytes) -> list[Sheet]:
    import openpyxl

    def load(values: bool) -> Any:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # which may claim a million rows
        return book

    try:
        unpacked = sum(file.file_size for file in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > 5 * limits.LOG_BYTES:
            raise too_large(f"{unpacked:,} bytes when unpacked", 5 * limits.LOG_BYTES)
        with warnings.catch_warnings(action="ignore"):  # of styles and validation, never of values
            formulas = cache(partial(load, values=False))
            first, *others = load(values=True).worksheets  # Strict Open XML seems to have none
            return [_sheet(sheet, formulas) for sheet in (first, *others)]
    except limits.TooLarge:
        raise
    except Exception:  # openpyxl's errors have no common base
        cure = "Open it, and save it as CSV or as an ordinary Excel workbook (not Strict Open XML)."
        raise ValueError(f"it is not an xlsx workbook that can be read. {cure}") from None


def _sheet(sheet: Any, formulas: Callable[[], Any]) -> Sheet:
    """An empty cell, a merged one and a formula that was never calculated all have no value."""
    from openpyxl.utils import range_boundaries

    def text(value: object) -> str:
        whole = isinstance(value, float) and value.is_integer()
        return "" if value is None else f"{value:.0f}" if whole else str(value)

    def texts(line: int, cells: Any, written: Any) -> Iterator[str]:
        for place, (cell, formula) in enumerate(zip(cells, written, strict=True)):
            if cell.value == 0 and formula != 0:
                zeros.append((line, place))
            blank = formula is not None and cell.value is None and cell.data_type == "n"
            yield UNCALCULATED if blank else text(cell.value)

    with sheet._get_source() as source:  # openpyxl's quick mode lists no merged or hidden cells
        xml, zeros = source.read(), list[tuple[int, int]]()
    lines = ((n, [*map(text, r)]) for n, r in enumerate(sheet.values, 1) if r.count(None) < len(r))
    if re.search(rb"<(\w+:)?f[ >]", xml):
        pairs = enumerate(zip(sheet.rows, formulas()[sheet.title].values, strict=True), 1)
        lines = ((n, [*texts(n, *it)]) for n, it in pairs if it[1].count(None) < len(it[1]))
    hidden = re.findall(rb'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"', xml)
    ranges = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml)
    corners = (range_boundaries(cells.decode()) for cells in ranges)
    merged = tuple((top, bottom, left - 1, right - 1) for left, top, right, bottom in corners)
    found = Sheet(_held(lines), sheet.title, sheet.sheet_state != "visible", merged=merged)
    return found._replace(hidden_lines=(*map(int, hidden),), zero_formulas=(*zeros,))


def _text(data: bytes) -> Sheet:
    text, encoding = decode(data)
    if "\0" in text:
        raise ValueError("it is not a text file. Save it as xlsx or CSV.")
    lines = re.split(r"\r\n|\r|\n", text.rstrip("\x1a"))
    separator = _separator(lines[:1000])
    lines = [line.rstrip(separator) for line in lines]
    _check_cells(sum(line.count(separator) for line in lines))
    return Sheet(_held(_records(lines, separator)), separator=separator, encoding=encoding)


def _separator(lines: list[str]) -> str:
    """The one that parts a header, and then the most lines with a digit, into the most numbers."""
    lines = [line[:9999] for line in lines if not is_remark(line)]
    some = [line for line in lines if re.search(r"\d", line)]

    def rows(texts: Iterable[str], mark: str) -> list[list[str]]:
        parted = (next(csv.reader([text], delimiter=mark, skipinitialspace=True)) for text in texts)
        return [list(map(str.strip, row)) for row in parted if len(row) > 1]

    def fit(mark: str) -> tuple[bool, int, int, int]:
        heads = (row for row in rows(lines[:100], mark) if not any(map(is_number, row)))
        numbers = any(is_number(text) for row in rows(some, mark) for text in row)
        parted = rows(map(str.strip, some or lines), mark)
        roles = max((sum(map(proposes, row)) for row in heads if numbers), default=0)
        return roles > 1, len(parted), sum(is_number(t) for row in parted for t in row), roles

    best = max("\t;|,", key=fit)
    _, parted, _, header = fit(best)
    if not header and sum(bool(re.fullmatch(r"\d+( +\d+)+", n.strip())) for n in some) > parted:
        return " "
    return best if header or parted else ","


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line. A quoted cell may run over several, but hold no throw."""
    form: Any = {"delimiter": separator, "skipinitialspace": True}
    ended = [f"{line}\n" for line in [*lines, _END]]
    reader, line = csv.reader(ended, **form), 1
    with suppress(csv.Error):
        for record in reader:
            if record == [_END]:
                return
            if reader.line_num > line:
                list(csv.reader(ended[line - 1 : reader.line_num], strict=True, **form))
            if '"' in lines[line - 1] and any(_swallows(text, separator) for text in record):
                break
            yield line, record
            line = reader.line_num + 1
    if len(lines[line - 1]) > csv.field_size_limit():
        raise AtLine(line, f"a cell has over {csv.field_size_limit():,} characters. Shorten it.")
    cure = "Remove it; to repeat the name above, leave the cell empty."
    raise AtLine(line, f'a quotation mark (") is opened, and not closed in its cell. {cure}')


def _swallows(text: str, separator: str) -> bool:
    """Whether a quoted cell has taken in other cells, as it does between two ditto marks."""
    if "\n" not in text:
        return separator != " " and text.startswith(separator)
    parts = [part.strip() for part in re.split(f"[\n{re.escape(separator)}]", text)]
    wrapped = len(parts) == 2 and proposes(parts[0])  # a header such as "Die", and "1" below it
    return not wrapped and (not parts[0] or any(map(is_number, parts)))
