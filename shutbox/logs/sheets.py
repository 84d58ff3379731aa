"""A CSV, TSV or xlsx file as rows of text, each with its line in the file."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from ..support import limits
from ..support.files import decode
from .cells import UNCALCULATED, AtLine, is_number

Rows = dict[int, list[str]]  # by line number; no row is empty, or ends in an empty cell
_END = "\0"  # a last line, which an open quotation mark would swallow


class Sheet(NamedTuple):
    rows: Rows
    name: str = ""  # only in a workbook
    hidden: bool = False
    separator: str = ""  # only in a text file
    encoding: str = ""
    merged: tuple[tuple[int, int, int, int], ...] = ()  # first and last line, first and last place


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
    return limits.TooLarge(
        f"it has {size}, and the limit is {limit:,}. Split it into several logs."
    )


def cell_at(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def is_remark(text: str) -> bool:
    """Whether a line starts with a #, and is no spreadsheet's error such as #DIV/0!."""
    return text.startswith("#") and not re.match(r"#[A-Z/0]+[!?]|#N/A", text)


def _check_cells(cells: int) -> None:
    if cells > limits.LOG_CELLS:
        raise too_large(f"at least {cells:,} cells", limits.LOG_CELLS)


def _held(lines: Iterable[tuple[int, Sequence[str]]]) -> Rows:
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

    sheets = []
    try:
        unpacked = sum(file.file_size for file in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > 5 * limits.LOG_BYTES:
            raise too_large(f"{unpacked:,} bytes when unpacked", 5 * limits.LOG_BYTES)
        with warnings.catch_warnings(action="ignore"):  # of styles and validation, never of values
            formulas = cache(partial(load, values=False))
            sheets = [_sheet(sheet, formulas) for sheet in load(values=True).worksheets]
    except limits.TooLarge:
        raise
    except Exception:  # openpyxl's errors have no common base
        sheets = []
    if not sheets:
        raise ValueError(
            "it is not an xlsx workbook that can be read. Open it, and save it as CSV or as an "
            "ordinary Excel workbook (not Strict Open XML)."
        )
    return sheets


def _sheet(sheet: Any, formulas: Callable[[], Any]) -> Sheet:
    """An empty cell, a merged one and a formula that was never calculated all have no value."""
    from openpyxl.utils import range_boundaries

    def text(value: object) -> str:
        whole = isinstance(value, float) and value.is_integer()
        return "" if value is None else f"{value:.0f}" if whole else str(value)

    def texts(cells: Any, written: Any) -> list[str]:
        return [
            UNCALCULATED
            if formula is not None and cell.value is None and cell.data_type == "n"
            else text(cell.value)
            for cell, formula in zip(cells, written, strict=True)
        ]

    with sheet._get_source() as source:  # openpyxl's quick mode does not list merged cells
        xml = source.read()
    lines: Iterable[tuple[int, list[str]]]
    if re.search(rb"<(\w+:)?f[ >]", xml):
        pairs = enumerate(zip(sheet.rows, formulas()[sheet.title].values, strict=True), 1)
        lines = ((n, texts(*pair)) for n, pair in pairs if pair[1].count(None) < len(pair[1]))
    else:
        lines = (
            (n, [*map(text, r)]) for n, r in enumerate(sheet.values, 1) if r.count(None) < len(r)
        )
    ranges = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml)
    corners = (range_boundaries(cells.decode()) for cells in ranges)
    merged = tuple((top, bottom, left - 1, right - 1) for left, top, right, bottom in corners)
    return Sheet(_held(lines), sheet.title, sheet.sheet_state != "visible", merged=merged)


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
    """The one with which `csv` parts the most lines that have a digit, into the most numbers."""
    some = [line.strip() for line in lines if re.search(r"\d", line) and not is_remark(line)]

    def parts(mark: str) -> tuple[int, int]:
        rows = [
            next(csv.reader([line[:9999]], delimiter=mark, skipinitialspace=True))
            for line in some or lines
        ]
        rows = [row for row in rows if len(row) > 1]
        return len(rows), sum(is_number(text.strip()) for row in rows for text in row)

    found = {mark: parts(mark) for mark in "\t;|,"}
    best = max(found, key=found.__getitem__)
    if sum(bool(re.fullmatch(r"\d+( +\d+)+", line)) for line in some) > found[best][0]:
        return " "
    return best if found[best][0] else ","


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
    raise AtLine(
        line,
        'a quotation mark (") is opened, and not closed in its cell. Remove it; to repeat the name '
        "above, leave the cell empty.",
    )


def _swallows(text: str, separator: str) -> bool:
    """Whether a quoted cell has taken in other cells, as it does between two ditto marks."""
    parts = re.split(f"[\n{re.escape(separator)}]", text)
    if "\n" not in text:
        return separator != " " and text.startswith(separator)
    return not parts[0].strip() or any(is_number(part.strip()) for part in parts)
