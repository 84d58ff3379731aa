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
from .naming import Named, alike, role_of

Row = list[str]
Rows = dict[int, Row]  # by line number; no row is empty, or ends in an empty cell
TOP = 100  # rows in which the header is looked for
_END = "\0"  # a last line, which an open quotation mark would swallow


class Sheet(NamedTuple):
    rows: Rows
    name: str = ""  # only in a workbook
    separator: str = ""  # only in a text file
    encoding: str = ""
    merged: tuple[tuple[int, int, int, int], ...] = ()  # first and last line, first and last place
    hidden_lines: tuple[int, ...] = ()
    hidden: bool = False


def read_sheets(path: Path, named: Named) -> list[Sheet]:
    """The sheets of a file that are not empty. A text file is one sheet."""
    try:
        if (size := path.stat().st_size) > limits.LOG_BYTES:
            raise too_large(f"{size:,} bytes", limits.LOG_BYTES)
        data = path.read_bytes()
    except OSError as error:
        place = "" if path.is_absolute() else f" A relative path starts from {Path.cwd()}."
        fault = f"cannot be read: {error.strerror}. It was looked for at {path.absolute()}."
        raise ValueError(fault + place) from None
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{suffix} files cannot be read. Save it as xlsx or CSV.")
    sheets = _workbook(data) if suffix in (".xlsx", ".xlsm") else [_text(data, named)]
    return [sheet for sheet in sheets if sheet.rows]


def too_large(size: str, limit: int) -> limits.TooLarge:
    return limits.TooLarge(f"it has {size}, and the limit is {limit:,}. Split it up.")


def cell_at(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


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
    from openpyxl.utils.escape import unescape

    def text(value: object) -> str:
        whole = isinstance(value, float) and value.is_integer()
        return "" if value is None else f"{value:.0f}" if whole else unescape(str(value))

    def calculated(cell: Any, formula: object) -> str:
        """Some writers store every formula as 0."""
        blank = formula is not None and cell.value is None and cell.data_type == "n"
        return UNCALCULATED if blank or (cell.value == 0 and formula != 0) else text(cell.value)

    with sheet._get_source() as source:  # openpyxl's quick mode lists no merged or hidden cells
        xml = source.read()
    lines = ((n, [*map(text, r)]) for n, r in enumerate(sheet.values, 1) if r.count(None) < len(r))
    if re.search(rb"<(\w+:)?f[ >]", xml):
        pairs = enumerate(zip(sheet.rows, formulas()[sheet.title].values, strict=True), 1)
        lines = ((n, [*map(calculated, *it)]) for n, it in pairs if it[1].count(None) < len(it[1]))
    hidden = re.findall(rb'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"', xml)
    ranges = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml)
    corners = (range_boundaries(cells.decode()) for cells in ranges)
    merged = tuple((top, bottom, left - 1, right - 1) for left, top, right, bottom in corners)
    unseen: Any = {"hidden_lines": (*map(int, hidden),), "hidden": sheet.sheet_state != "visible"}
    return Sheet(_held(lines), sheet.title, merged=merged, **unseen)


def _text(data: bytes, named: Named) -> Sheet:
    text, encoding = decode(data)
    if "\0" in text:
        raise ValueError("it is not a text file. Save it as xlsx or CSV.")
    lines = re.split(r"\r\n|\r|\n", text.rstrip("\x1a"))
    separator = _separator([t[:9999] for t in lines[: 10 * TOP] if t[:2] != "# "], named)
    lines = [line.rstrip(separator) for line in lines]
    _check_cells(sum(line.count(separator) for line in lines))
    return Sheet(_held(_records(lines, separator)), separator=separator, encoding=encoding)


def _separator(lines: list[str], named: Named) -> str:
    """The one that gives the best header or, failing that, the most cells that are numbers."""
    wanted = {alike(head) for head in named.values() if head}

    def is_header(text: str) -> bool:
        return alike(text) in wanted or bool(role_of(text) and not re.search("[,\t;|]", text))

    def fit(mark: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in lines]
        rows = [list(map(str.strip, row)) for row in rows]
        names = [set(map(alike, filter(is_header, row))) for row in rows[:TOP]]
        if mark == " " and not any(row[1:] and is_number(row[-1]) for row in rows):
            return 0, 0  # spaces part the words of a title too
        numbered = sum(any(map(is_number, row)) for row in rows if row[1:])
        return max(map(len, names), default=0), numbered

    best = max(",\t;|", key=fit)
    return " " if fit(best) == (0, 0) < fit(" ") else best


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line. A quoted cell may run over several."""
    form: Any = {"delimiter": separator, "skipinitialspace": True}
    ended = [f"{line}\n" for line in [*lines, _END]]
    reader, line = csv.reader(ended, **form), 1
    with suppress(csv.Error):
        for record in reader:
            if record == [_END]:
                return
            taken = [text for text in record if text.startswith(separator)]
            if reader.line_num > line or taken:
                list(csv.reader(ended[line - 1 : reader.line_num], strict=True, **form))
            if any("\n" in text or text.rstrip(" ").endswith(separator) for text in taken):
                break  # one ditto mark has taken in the cells up to the next
            yield line, record
            line = reader.line_num + 1
    if len(lines[line - 1]) > csv.field_size_limit():
        raise AtLine(line, f"a cell has over {csv.field_size_limit():,} characters. Shorten it.")
    cure = "Remove it; to repeat the name above, leave the cell empty."
    raise AtLine(line, f'a quotation mark (") is opened, and not closed in its cell. {cure}')
