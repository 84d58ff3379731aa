"""One cell of a log: a face, a total, a throw, or the tiles that were shut."""

import re
import unicodedata
from functools import lru_cache

from ..game.reading import tile_of, tile_words
from ..game.tiles import Move, in_order
from ..support import limits
from ..support.checks import quote

UNCALCULATED = "\0"  # stands for a formula whose stored value is missing, or is 0
DITTO = {"", "-", "–", "—", '"', '""', "''", "“", "”", "„", "〃", "″", "ditto", "Ditto"}
_NOTHING = r"(?i:|[-–—/]|0([.,]0+)?|#?n/?a|none|nan|null)"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = rf"(?i)\d{{4}}-\d\d-|\d\d?[/.]\d\d?[/.]\d|\d\d?[-/]\w|{_MONTH}[- ]\d\d?$|4\d{{4}}$"


class AtLine(ValueError):
    """A fault on one line of a log."""

    def __init__(self, line: int, fault: object):
        super().__init__(f"line {line}: {fault}")
        self.line, self.fault = line, fault


@lru_cache(maxsize=2**12)
def whole_in(text: str) -> int | None:
    """The whole number that a cell holds, if it holds one."""
    found = re.fullmatch(r"([0-9]{1,9})([.,]0+)?", unicodedata.normalize("NFKC", text))
    return int(found[1]) if found else None


@lru_cache(maxsize=2**12)
def is_number(text: str) -> bool:
    """Whether a cell could be part of a throw: a whole number, or faces such as 3+4."""
    several = re.fullmatch(r"\d\d?(\s*([ ,+-]|and)\s*\d\d?)+", text)
    return text == UNCALCULATED or bool(several) or whole_in(text) is not None


def is_strokes(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)([ -]*[|/\\ilx│卌正𝍷𝍸])+-?", text))


def count_in(text: str) -> int:
    """A tally's count. 1,000 and 1.000 are refused, since either may mean one."""
    plain = unicodedata.normalize("NFKC", text or "0")
    if found := re.fullmatch(r"([0-9]{1,30})([.,]00?)?", plain):
        return int(found[1])
    raise ValueError(f"{quote(text)} is no count. Write the counts as whole numbers, such as 1200.")


def could_be_thrown(text: str, digits: bool = False) -> bool:
    """Whether a cell starts as a throw does, and not as a year or a date. See `faces_in`."""
    faces = digits and re.fullmatch(r"[1-9]+", text)
    return text == UNCALCULATED or bool(
        faces or re.match(r"[('\[]?\d{1,3}\b(?![./:]\d+[./:])", text)
    )


def faces_in(texts: tuple[str, ...], role: str, digits: bool) -> tuple[int | None, ...]:
    """The faces, or the total, in a row's cells under the dice. With `digits`, 34 is two faces."""
    if role == "throw":
        return _throw_in(texts[0], digits)
    if role == "die_1" and len(texts) == 1 and whole_in(texts[0]) == 0:
        raise ValueError("0 is no face of a die. On a ten-sided die, write 10 for it.")
    most = limits.SIDES * (limits.DICE if role == "total" else 1)
    for text in texts:
        if not re.fullmatch(_NOTHING, text) and not 1 <= (whole_in(text) or 0) <= most:
            raise _no("total" if role == "total" else "face of a die", text, "one whole number")
    return tuple(whole_in(text) or None for text in texts)


def _throw_in(text: str, digits: bool) -> tuple[int, ...]:
    plain = unicodedata.normalize("NFKC", text).strip("' ")
    if re.fullmatch(_NOTHING, plain):
        return ()
    words = re.split(r"(?:[\s,;+&–-]|and)+", re.sub(r"^[(\[](.*)[)\]]$", r"\1", plain))
    words = list(plain) if digits and len(words) == 1 else words
    faces = tuple(whole_in(word) or 0 for word in words)
    if len(faces) > limits.DICE or not all(1 <= face <= limits.SIDES for face in faces):
        raise _no("throw", text, "its faces as 4+5")
    return faces


def _no(thing: str, text: str, form: str) -> ValueError:
    return ValueError(
        f"{quote(text)} is no {thing}.{_cause(text)} Write {form} or, if this row is no throw, "
        "delete it."
    )


def _cause(text: str) -> str:
    if re.fullmatch(r"\d+\.\d+", text):
        return " A spreadsheet may have made a decimal number of two with a comma between them."
    date = " It looks like a date, which a spreadsheet may make of 4 5 or 4-5."
    return date if re.match(_DATE, text) else ""


@lru_cache(maxsize=2**12)
def tiles_in(text: str) -> Move:
    plain = unicodedata.normalize("NFKC", text).lower()
    no_move = rf"{_NOTHING}|x|no( moves?)?|nothing|stuck|bust|game over"
    if re.fullmatch(rf"['(\[]?({no_move})[)\].!]?", plain):
        return ()
    if re.fullmatch(r"\d{1,4}[.,]0+", plain):
        return (whole_in(plain) or 0,)
    if re.fullmatch(r"[1-9]\d?b?(\s*[-–]\s*[1-9]\d?b?)+", plain):  # 3-4, but not 03-04-2026
        plain = re.sub("[-–]", " ", plain)
    if words := tile_words(plain.replace("'", " ")):  # a spreadsheet's mark for text
        return in_order(map(tile_of, words))
    cure = "the tiles as 4+5" if re.search(r"\d", plain) else "a dash if there was no move"
    raise ValueError(f"cannot read {quote(text)} as the tiles shut.{_cause(text)} Write {cure}.")
