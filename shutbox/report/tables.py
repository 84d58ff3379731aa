"""A table as files that paste into a write-up. Text always stays text."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from numbers import Integral, Real
from typing import Any

import pandas as pd

from ..support.files import for_excel
from ..support.results import steady
from ..support.words import Labels, inert, markdown, number, spaced
from . import latex

Format = Callable[[Any], str]
Formats = Mapping[str, Format] | Format  # by column, or one for every column of floats


class Export:
    """A frame's row labels and its columns: `text` is every cell, rounded for reading."""

    def __init__(self, frame: pd.DataFrame, formats: Formats | None = None):
        self.frame = frame = _with_labels(pd.DataFrame(frame))
        self.heads = [" ".join(map(str, h)).strip() if type(h) is tuple else str(h) for h in frame]
        self.right = [pd.api.types.is_numeric_dtype(kind) for kind in frame.dtypes]
        texts = {}
        for place, head in enumerate(self.heads):
            column = frame.iloc[:, place]
            if callable(formats):
                form = formats if pd.api.types.is_float_dtype(column) else None
            else:
                form = (formats or {}).get(head)
            texts[place] = [_text(value, form, head) for value in column.tolist()]
        self.text = pd.DataFrame(texts, dtype=object).set_axis(self.heads, axis=1)

    def files(
        self, caption: str, labels: list[str], unprinted: Collection[str] = ()
    ) -> dict[str, str]:
        """CSV at full precision; and rounded Markdown and LaTeX, without the `unprinted`."""
        kept = [place for place, head in enumerate(self.heads) if head not in unprinted]
        text, right = self.text.iloc[:, kept], [self.right[place] for place in kept]
        md = f"{_markdown(text, right)}\n\n{markdown(caption)}\n"
        return {"csv": self.csv(), "md": md, "tex": latex.table(text, right, caption, labels)}

    def markdown(self, rows: int | None = None) -> str:
        return _markdown(self.text[:rows], self.right)

    def csv(self) -> str:
        values, texts = (frame.to_numpy(object).tolist() for frame in (self.frame, self.text))
        rows = [
            [_csv_cell(value, text) for value, text in zip(*row, strict=True)]
            for row in zip(values, texts, strict=True)
        ]
        cells = pd.DataFrame(rows, columns=list(map(inert, self.heads)), dtype=object)
        return for_excel(cells.to_csv(index=False, lineterminator="\n"))


def _with_labels(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its index as columns, unless that only counts the rows or repeats a column."""
    index = frame.index
    if index.names == [None] and index.equals(pd.RangeIndex(len(frame))):
        return frame
    levels = [level for level, name in enumerate(index.names) if name is None or name not in frame]
    named = frame.rename_axis(["" if name is None else name for name in index.names])
    return named.reset_index(levels, allow_duplicates=True) if levels else frame


def _markdown(text: pd.DataFrame, right: list[bool]) -> str:
    cells, escape = [text.columns, *text.to_numpy().tolist()], cache(markdown)
    lines = ["| " + " | ".join(map(escape, row)) + " |" for row in cells]
    rules = ("-" * _width(list(column)) for column in zip(*cells, strict=True))
    lines.insert(
        1, "|" + "".join(f"{r}:|" if n else f":{r}|" for r, n in zip(rules, right, strict=True))
    )
    return "\n".join(lines)


def _width(column: list[str]) -> int:
    """Pandoc shares out the page by the dashes under the headings. A heading may wrap."""
    words = [word for cell in column for word in cell.split()]
    return max([3, *(len(word) + 6 for word in words), *(min(len(c), 30) for c in column[1:])])


def _csv_cell(value: Any, text: str) -> Any:
    """Numbers and names stay as programs read them. Tiles are written as in the table, but a dot
    or a dash that stands there for no tiles is left out."""
    if isinstance(value, tuple):
        return inert(text) if any(map(str.isalnum, text)) else ""
    return inert(value) if isinstance(value, str) else value


def _text(value: Any, form: Format | None, head: str) -> str:
    if isinstance(value, str):  # other formats are for numbers
        return form(value) if isinstance(form, Labels) else value
    if value is None or value is pd.NA or (isinstance(value, float) and value != value):
        return "–"
    if form:
        return form(steady(value) if isinstance(value, float) else value)
    if isinstance(value, tuple):  # no tiles are a shut box if they are a board, or else no move
        return spaced(value) if value or re.search("(?i)board|leaves", head) else "none"
    if isinstance(value, Real) and not isinstance(value, Integral):
        return number(value, digits=3)
    return str(value)
