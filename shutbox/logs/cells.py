"""One cell of a log: a face, a total, a throw, or the tiles that were shut."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from ..game.reading import tile_of, tile_words
from ..game.tiles import Move, in_order
from ..support import limits
from ..support.checks import quote

_NOTHING = r"|[-–—/x]|0([.,]0+)?|#?n/?a|none|nan|null"
_NUMBER = r"(?i)one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
UNCALCULATED = "\0"  # stands for a formula that has no stored value
DITTO = {'"', '""', "''", "“", "”", "„", "〃", "″", "ditto", "Ditto"}


class AtLine(ValueError):
    """A fault on one line of a log."""

    def __init__(self, line: object, fault: object):
        super().__init__(f"line {line}: {fault}")


@lru_cache(maxsize=2**12)
def whole_in(text: str) -> int | None:
    """The whole number that a cell holds, if it holds one."""
    found = re.fullmatch(r"([0-9]{1,9})([.,]0+)?", unicodedata.normalize("NFKC", text))
    return int(found[1]) if found else None


@lru_cache(maxsize=2**12)
def face_in(text: str) -> int | None:
    """A face, or None for a die that was not thrown."""
    if text.lower() != "x" and re.fullmatch(_NOTHING, text.lower()):
        return None
    if not 1 <= (face := whole_in(text) or 0) <= limits.SIDES:
        raise ValueError(f"{quote(text)} is no face of a die. Write one face in each die's column.")
    return face


@lru_cache(maxsize=2**12)
def total_in(text: str) -> int | None:
    if text.lower() != "x" and re.fullmatch(_NOTHING, text.lower()):
        return None
    if not 1 <= (total := whole_in(text) or 0) <= limits.DICE * limits.SIDES:
        raise ValueError(f"{quote(text)} is no total of a throw. Write one whole number.")
    return total


@lru_cache(maxsize=2**12)
def throw_in(text: str, digits: bool = False) -> tuple[int, ...]:
    """The faces in "6 6", "3+4", "3-4" or "3, 4"; and with `digits`, in "34"."""
    plain = unicodedata.normalize("NFKC", text).strip("'()[] ")
    if plain.lower() != "x" and re.fullmatch(_NOTHING, plain.lower()):
        return ()
    words = re.split(r"(?:[\s,;+&–-]|and)+", plain)
    words = list(plain) if digits and len(words) == 1 else words
    faces = tuple(whole_in(word) or 0 for word in words)
    if len(faces) > limits.DICE or not all(1 <= face <= limits.SIDES for face in faces):
        date = " A spreadsheet may have made a date of it." if re.match(r"\d{4}-", plain) else ""
        raise ValueError(f"{quote(text)} is no throw.{date} Write its faces as 3 4 or 3+4.")
    return faces


@lru_cache(maxsize=2**12)
def is_number(text: str) -> bool:
    """Whether a cell could be part of a throw: a whole number, or faces such as 3+4."""
    several = re.fullmatch(r"\d\d?(\s*[ ,+-]\s*\d\d?)+", text)
    return text == UNCALCULATED or bool(several) or whole_in(text) is not None


def is_words(text: str) -> bool:
    """Whether a cell is plainly a note, and no slip for a number."""
    lettered = re.search(r"[^\W\d_]{3}", text) and not re.fullmatch(_NUMBER, text)
    return bool(lettered) and not re.match(r"#[A-Z/0]+[!?]|ditto$", text, re.I)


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
    if re.fullmatch(r"\d+\.\d+", plain):
        cause = "A spreadsheet has made a decimal number of tiles with a comma between them."
    elif re.search(r"\d[-/.:] ?\w|[a-z]{3}\.?[- ]\d|^\d{5}$", plain):
        cause = "It looks like a date, which a spreadsheet may make of 4,5 or 4-5."
    else:
        cause = "It is not a list of tiles."
    raise ValueError(
        f"cannot read {quote(text)} under shut. {cause} Write the tiles as 4 5 or 4+5."
    )


def mostly(read: Callable[[str], object], cells: list[str]) -> bool:
    """Whether `read` finds something in at least half of the cells that hold anything."""
    found = faults = 0
    for text in cells:
        try:
            found += text == UNCALCULATED or bool(read(text))
        except ValueError:
            faults += 1
    return found >= max(faults, 1)
