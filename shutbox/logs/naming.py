"""The names of columns: the usual headers, and the `columns` that a user gives."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ..support import limits
from ..support.checks import quote

Named = dict[str, str | None]  # a header for each role; None for "there is no such column"
Columns = Mapping[str, str | None] | str | None

ROLE = r"die[ _-]?[1-9]\d?|total|throw|player|game|shut|count"
DICE = {"die", "throw", "total"}
_WHICH = "red|white|blue|green|black|yellow|first|second|third|left|right"
# Each is matched against the `words_of` a header. The last two kinds are never read.
_USUAL = {
    "die": rf"die|({_WHICH}) (die|dice)|(die|dice) (\d+|[a-d]|{_WHICH})|(roll|throw) \d|d [1-3]",
    "throw": "dice|rolls?|throws?",
    "total": "totals?|sum|(dice|roll) (total|sum)|(total|sum) of (the )?dice",
    "player": "(player|student|pupil)(s| s name| name)?|name",
    "game": "game( (no|nr|number|id|#))?",
    "shut": "(tiles? )?(shut|closed)( tiles?)?|tiles?|moves?",
    "count": "counts?|tally|freq|frequency|(number of )?times|how (many|often)( times)?",
    "rules": "rules",
    "aside": "turn|round|#|no|nr|((turn|round|roll|throw) (no|nr|number|#))|date|time|notes?",
    "score": "score|points",
}


def words_of(text: str) -> list[str]:
    """RedDie1 is red, die, 1."""
    return re.findall(r"[^\W\d_]+|\d+|#", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())


@lru_cache(maxsize=2**12)
def role_of(head: str) -> str | None:
    """The kind of column that a usual header names."""
    words = " ".join(words_of(head[:100]))
    return next((role for role, names in _USUAL.items() if re.fullmatch(names, words)), None)


def is_dice(role: str) -> bool:
    return role.partition("_")[0] in DICE


def alike(text: str) -> str:
    """A header or a sheet's name, without its letter case and spacing."""
    return " ".join(text.casefold().split())


def letter(place: int) -> str:
    """A column as a spreadsheet names it: column C."""
    rest, last = divmod(place, 26)
    return (letter(rest - 1) if rest else "column ") + chr(ord("A") + last)


def read_columns(columns: object) -> Named:
    """A mapping from roles to headers, or text such as "die_1: Red, die_2: White", checked."""
    example = '"die_1: Red, die_2: White, player: Pupil"'
    if isinstance(columns, str):
        parts = re.split(rf"(?i)(?:^|[,;\s])[\s'\"]*({ROLE})['\"]?\s*[:=]", columns.strip(" {}"))
        pairs = [(r, h.strip(" ,;'\"")) for r, h in zip(parts[1::2], parts[2::2], strict=True)]
        if parts[0].strip() or not pairs:
            raise ValueError(f"Write columns like {example}, not {quote(columns)}.")
    elif isinstance(columns, Mapping):
        pairs = list(columns.items())
    else:
        raise ValueError(f"columns must map roles to headers, as in {example}.")
    named: Named = {}
    for given, head in pairs:
        if not re.fullmatch(ROLE, role := str(given).strip().lower()):
            raise ValueError(
                f"columns has no role {quote(given)}. Choose from die_1, die_2, ..., total, "
                "throw, player, game, shut and count."
            )
        if (role := re.sub(r"^die\D?", "die_", role)) in named:
            raise ValueError(f"columns names {role} twice. Keep one.")
        named[role] = None if head is None or str(head).lower() == "none" else str(head)
    dice = {role for role, head in named.items() if role.startswith("die_") and head}
    if dice != {f"die_{n + 1}" for n in range(len(dice))} or len(dice) > limits.DICE:
        raise ValueError(f"Number the dice in columns from die_1 up, with no gap: {example}.")
    if bool(dice) + bool(named.get("total")) + bool(named.get("throw")) > 1:
        raise ValueError("columns may name the dice, or total, or throw. Keep one of the three.")
    return named
