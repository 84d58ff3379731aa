"""One cell of a log: a face, a total, a throw, or the tiles that were shut."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial

from ..game.reading import tile_of, tile_words
from ..game.tiles import Move, in_order
from ..support import limits
from ..support.checks import quote

_NOTHING = r"|[-–—/x]|0([.,]0+)?|#?n/?a|none|nan|null"
_NUMBER = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_NO_NOTE = rf"(?i)({_NUMBER}|ditto|none|nan|null)$|#[A-Z/0]+[!?]|\W*\d\d?\b|[a-z]{{3}}-\d"
_AS_DATE = " It looks like a date, which a spreadsheet may make of 4 5 or 4-5."
UNCALCULATED = "\0"  # stands for a formula that has no stored value
_DATE = r"(?i)\d{4}-\d\d-|\d\d?[/.]\d\d?[/.]\d|\d\d?-[a-z]{3}\b|[a-z]{3}-\d\d?$|4\d{4}$"
DITTO = {"", "-", "–", "—", '"', '""', "''", "“", "”", "„", "〃", "″", "ditto", "Ditto"}


class AtLine(ValueError):
    """A fault on one line of a log."""

    def __init__(self, line: object, fault: object):
        super().__init__(f"line {line}: {fault}")


@lru_cache(maxsize=2**12)
def whole_in(text: str) -> int | None:
    """The whole number that a cell holds, if it holds one."""
    found = re.fullmatch(r"([0-9]{1,9})([.,]0+)?", unicodedata.normalize("NFKC", text))
    return int(found[1]) if found else None


def _is_blank(text: str) -> bool:
    return text.lower() != "x" and bool(re.fullmatch(_NOTHING, text.lower()))


@lru_cache(maxsize=2**12)
def _number_in(most: int, fault: str, text: str) -> int | None:
    """A face or a total; None if nothing was thrown."""
    if not _is_blank(text) and not 1 <= (whole_in(text) or 0) <= most:
        raise ValueError(f"{quote(text)} is {fault}")
    return whole_in(text) or None


face_in = partial(_number_in, limits.SIDES, "no face of a die. Write one face in each column.")
total_in = partial(_number_in, limits.DICE * limits.SIDES, "no total. Write one whole number.")


@lru_cache(maxsize=2**12)
def throw_in(text: str, digits: bool = False) -> tuple[int, ...]:
    """The faces in "6 6", "3+4", "3-4" or "3, 4"; and with `digits`, in "34"."""
    plain = unicodedata.normalize("NFKC", text).strip("'()[] ")
    if _is_blank(plain):
        return ()
    words = re.split(r"(?:[\s,;+&–-]|and)+", plain)
    words = list(plain) if digits and len(words) == 1 else words
    faces = tuple(whole_in(word) or 0 for word in words)
    if len(faces) > limits.DICE or not all(1 <= face <= limits.SIDES for face in faces):
        cause = _AS_DATE if is_date(text) else ""
        raise ValueError(f"{quote(text)} is no throw.{cause} Write its faces as 4+5.")
    return faces


@lru_cache(maxsize=2**12)
def is_number(text: str) -> bool:
    """Whether a cell could be part of a throw: a whole number, or faces such as 3+4."""
    several = re.fullmatch(r"\d\d?(\s*([ ,+-]|and)\s*\d\d?)+", text)
    return text == UNCALCULATED or bool(several) or whole_in(text) is not None


def is_date(text: str) -> bool:
    return bool(re.match(_DATE, text))


def faces_in(texts: tuple[str, ...], role: str, digits: bool) -> tuple[int | None, ...] | str:
    """The faces in a row's cells for this `role`, or the reason why they are no throw.

    A note has words, and does not start with a number, as "8 (double)" does.
    """
    notes = (re.search(r"[^\W\d_]{3}", t) and not re.match(_NO_NOTE, t) for t in texts)
    if any(notes) and not any(map(is_number, texts)):
        return "a note"
    if any(re.match(r"[(\[][^)\]]*$", text) for text in texts):
        raise ValueError("the row is wider than its header, and a bracket is open. Write 4+5.")
    if role == "die_1" and len(texts) == 1 and whole_in(texts[0]) == 0:
        raise ValueError("0 is no face of a die. On a ten-sided die, write 10 for it.")
    read = total_in if role == "total" else face_in
    faces = throw_in(texts[0], digits) if role == "throw" else tuple(map(read, texts))
    return faces if any(faces) else "no throw"


@lru_cache(maxsize=2**12)
def tiles_in(text: str) -> Move:
    plain = unicodedata.normalize("NFKC", text).lower()
    no_move = rf"{_NOTHING}|no( moves?)?|nothing|stuck|bust|game over"
    if re.fullmatch(rf"['(\[]?({no_move})[)\].!]?", plain):
        return ()
    if re.fullmatch(r"\d{1,4}[.,]0+", plain):
        return (whole_in(plain) or 0,)
    if words := tile_words(plain.replace("'", " ")):  # a spreadsheet's mark for text
        return in_order(map(tile_of, words))
    cause = _AS_DATE if re.search(r"\d[-/.:] ?\w|[a-z]{3}\.?[- ]\d|^\d{5}$", plain) else ""
    if re.fullmatch(r"\d+\.\d+", plain):
        cause = " A spreadsheet has made a decimal number of tiles with a comma between them."
    raise ValueError(f"cannot read {quote(text)} under shut.{cause} Write the tiles as 4+5.")


def mostly(read: Callable[[str], object], cells: list[str]) -> bool:
    """Whether `read` finds something in at least half of the cells that hold anything."""
    found = faults = 0
    for text in cells:
        try:
            found += text == UNCALCULATED or bool(read(text))
        except ValueError:
            faults += 1
    return found >= max(faults, 1)
