"""A CSV, TSV or xlsx file as rows of text, each with its line in the file."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..support import limits
from ..support.files import decode

Rows = dict[int, list[str]]  # by line number; no row is empty, or ends in an empty cell
_END = "\0"  # a last line, which an open quotation mark would swallow


class Sheet(NamedTuple):
    rows: Rows
    name: str = ""  # only in a workbook
    hidden: bool = False
    separator: str = ""  # only in a text file
    encoding: str = ""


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

    def text(value: object) -> str:
        whole = isinstance(value, float) and value.is_integer()
        return "" if value is None else f"{value:.0f}" if whole else str(value)

    sheets = []
    try:
        unpacked = sum(file.file_size for file in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > 5 * limits.LOG_BYTES:
            raise too_large(f"{unpacked:,} bytes when unpacked", 5 * limits.LOG_BYTES)
        with warnings.catch_warnings(action="ignore"):  # of styles and validation, never of values
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # which may claim a million rows
                lines = enumerate(sheet.values, 1)
                rows = _held((n, [*map(text, r)]) for n, r in lines if r.count(None) < len(r))
                sheets.append(Sheet(rows, sheet.title, sheet.sheet_state != "visible"))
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


def _text(data: bytes) -> Sheet:
    text, encoding = decode(data)
    if "\0" in text:
        raise ValueError("it is not a text file. Save it as xlsx or CSV.")
    lines = re.split(r"\r\n|\r|\n", text.rstrip("\x1a"))
    # The separator is the one that most of the first lines with a number hold.
    some = [line.strip() for line in lines[:1000] if re.search(r"\d", line) and not is_remark(line)]
    counts = {mark: sum(mark in line for line in some or lines[:1000]) for mark in "\t;|,"}
    separator = max(counts, key=counts.__getitem__) if any(counts.values()) else ","
    if sum(bool(re.fullmatch(r"\d+( +\d+)+", line)) for line in some) > max(counts.values()):
        separator = " "
    lines = [line.rstrip(separator) for line in lines]
    _check_cells(sum(line.count(separator) for line in lines))
    return Sheet(_held(_records(lines, separator)), separator=separator, encoding=encoding)


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line: a quoted cell may run over several."""
    ended = (f"{line}\n" for line in [*lines, _END])
    reader, line = csv.reader(ended, delimiter=separator, skipinitialspace=True), 1
    with suppress(csv.Error):
        for record in reader:
            if record == [_END]:
                return
            yield line, record
            line = reader.line_num + 1
    raise ValueError('a quotation mark (") is opened and never closed. Remove it.')
