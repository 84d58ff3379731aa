"""One value of a parameter: read as people type it, and written out again."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from decimal import Decimal
from fractions import Fraction
from functools import partial
from inspect import ismodule
from itertools import islice
from pathlib import Path
from typing import Any

from ..game.dice import Dice
from ..game.move_rules import name_of
from ..game.rules import MOVE, ONE_DIE, PRESETS, Rules
from ..game.scoring import OBJECTIVES, SCORINGS
from ..logs.naming import read_columns
from ..solvers.strategies import STRATEGIES
from ..support import limits
from ..support.checks import one_of, quote, whole

FORMAT = 1  # of the files in a run folder, but for run.json
FORMATS = ("png", "svg", "pdf")
STYLES = ("notebook", "paper", "slides", "dark")
RULE_FIELDS = tuple(field.name for field in fields(Rules))
ENDINGS = ("rounds", "out_at", "stop_at", "first_to")  # of an evening
EXPORT = ("formats", "dpi", "style")  # the parameters that change no number
LONGEST_TEXT = 10_000
_APART = r"[,;:\s]+"  # what may stand between weights

Values = dict[str, Any]


def _text(value: object) -> str:
    """Plain text, without the quotes, dashes and spaces of a word processor."""
    if isinstance(value, int) and abs(value) > 10**40:
        return "1e41"
    text = str(value)
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"A value is limited to {LONGEST_TEXT:,} characters: {quote(text)}.")
    text = unicodedata.normalize("NFKC", text).replace("\u2044", "/")
    return re.sub("[\u2010-\u2015\u2212]", "-", text).strip(" \t\r\n'\"\u2018\u2019\u201c\u201d")


def key(name: object) -> str:
    """A name or a word in its usual spelling: "Low-Total" is low_total."""
    return re.sub(r"[\s-]+", "_", _text(name).lower())


def read_whole(name: str, value: object, least: int = 1, most: int | None = None) -> int:
    text = _text(value)
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise ValueError(
            f"{name} {text} is ambiguous: the dot may mark decimals or thousands. "
            f"Write {text.replace('.', '')} or {text.split('.')[0]}."
        )
    if re.fullmatch(r"[1-9]\d{0,2}([,.' ])\d{3}(\1\d{3})*", text):
        text = re.sub(r"\D", "", text)
    if re.fullmatch(r"[-+]?\d[\d_]{0,60}(\.\d*)?([eE][-+]?\d{1,2})?", text):
        found = Decimal(text.replace("_", ""))
        value = int(found) if found == int(found) else value
    return whole(name, value, least, most)


def read_flag(name: str, value: object) -> bool:
    word = key(value)
    if word not in ("true", "yes", "y", "on", "1", "false", "no", "n", "off", "0"):
        raise ValueError(f"{name} must be true or false (or yes or no), not {quote(value)}.")
    return word in ("true", "yes", "y", "on", "1")


def _word(choices: Iterable[str], name: str, value: object) -> str:
    if callable(value):
        raise ValueError(f"In a notebook, {name} takes {', '.join(choices)}, and no function.")
    word = key(value)
    if name == "one_die" and word in ("none", "no", "false", "off", "yes", "true", "on"):
        raise ValueError(
            f"one_die {quote(value)} is ambiguous: it says when one die may be thrown. "
            f"Choose from {', '.join(choices)}."
        )
    return one_of(name, word, choices)


def _items(value: object, separators: str = r"[,;\s]+") -> list[Any]:
    if isinstance(value, Mapping):
        raise ValueError(f"Give a list, as in [a, b, c], and not the dict {quote(value)}.")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(islice(value, limits.TILES + 1))
    return [item for item in re.split(separators, _text(value).strip("[](){} ")) if item]


def _tiles(name: str, value: object) -> int | list[int]:
    """A bare number is a count, and anything else lists the tiles: 7 is not [7]."""
    if not isinstance(value, Iterable) or isinstance(value, str):
        text = re.sub(r"(?<=\d)\s*(-|\.\.+|to)\s*(?=\d)", "-", _text(value))
        if re.fullmatch(r"-\d+", text):
            raise ValueError(f'tiles cannot be {text}. In Python, quote a range: tiles = "1-9".')
        if not re.search(r"[,;\s\[({]|\d-\d", text):
            return read_whole(name, text, most=limits.TILES)
        value = text
    numbers: list[int] = []
    for item in _items(value):
        ends = [
            read_whole("A number in tiles", end, most=limits.TILES)
            for end in re.split(r"(?<=\d)-", _text(item), maxsplit=1)
        ]
        if ends[0] > ends[-1]:
            raise ValueError(f"The range {item} in tiles runs backwards. Put the low end first.")
        numbers += range(ends[0], ends[-1] + 1)[: limits.TILES + 1 - len(numbers)]
    return tiles_value(Rules(numbers))


def tiles_value(rules: Rules) -> int | list[int]:
    return len(rules.tiles) if rules.tiles[-1] == len(rules.tiles) else list(rules.tiles)


def _dice(name: str, value: object) -> str:
    if isinstance(value, Dice) and value.weights:
        raise ValueError(f"Give {name} as text such as '2d6', and its loading as weights.")
    return str(Dice.parse(_text(value)))


def _weights(name: str, value: object) -> list[int] | list[list[int]]:
    """One list for all the dice, or one for each: [[...], [...]], or with | between them."""
    if isinstance(value, str):
        value = re.split(r"\||[\])]\s*[,;]?\s*[\[(]", _text(value))
        value = value if len(value) > 1 else value[0]
    dice = [] if isinstance(value, str) else _items(value)
    if dice and all(isinstance(die, Iterable) and len(_items(die, _APART)) > 1 for die in dice):
        each = [_one_die(die) for die in dice]
        return each if each.count(each[0]) < len(each) else each[0]
    return _one_die(dice or value)


def _one_die(value: object) -> list[int]:
    if isinstance(value, str):
        value = re.sub(r"\s*/\s*", "/", _text(value))
        if re.search(r"\d,\d", value) and re.search(r"\d[;\s]+\d", value):
            raise ValueError(
                f"weights {quote(value)} is ambiguous: a comma may be a decimal mark or a "
                "separator. Write decimals with a dot, and separate the weights one way."
            )
    items = [_text(w) if isinstance(w, str) else w for w in _items(value, _APART)]
    if not 0 < len(items) <= limits.SIDES:
        raise ValueError("Give one of the weights for each face of a die, such as 1,1,1,1,1,2.")
    return list(Dice(1, len(items), items).face_weights)


def _formats(name: str, value: object) -> list[str]:
    chosen = {one_of("format", key(item).lstrip("."), FORMATS) for item in _items(value)}
    if not chosen:
        raise ValueError(f"formats is empty. Choose from {', '.join(FORMATS)}.")
    return [suffix for suffix in FORMATS if suffix in chosen]


def _rule(choices: Iterable[str], name: str, value: object) -> object:
    return value if callable(value) else _word(choices, name, value)


def _player(name: str, value: object, more: Iterable[str] = ()) -> object:
    return _rule((*STRATEGIES, *more, "advice"), name, value)


def _seats(name: str, value: object) -> list[Any]:
    seats = _items(value)
    whole("The number of seats", len(seats), least=2, most=limits.PLAYERS)
    if "scoreboard" in map(key, seats):
        raise ValueError(
            "seats cannot hold scoreboard, which the evenings notebook plays in its last section. "
            'In Python it can face one rival: series(rules, ["scoreboard", "highest"], rounds=5).'
        )
    return [_player("seat", seat, OBJECTIVES) for seat in seats]


def _head_starts(name: str, value: object) -> list[int]:
    return [read_whole("A head start", start, 0, 10**15) for start in _items(value)]


def _stakes(name: str, value: object) -> float:
    text = _text(value)
    if re.fullmatch(r"[1-9]\d{0,2}([.,]\d+)", text) and not re.search(r",\d{3}$|\.000$", text):
        stakes = float(text.replace(",", "."))
        return int(stakes) if stakes.is_integer() else stakes
    if re.fullmatch(r"0?[.,]\d+", text):
        raise ValueError(f"{name} must be a number, at least 1, not {text}.")
    return read_whole(name, value, most=limits.SHUT_PAYS)


def _file(name: str, value: object) -> Path:
    if not isinstance(value, str | Path):
        raise ValueError(f"{name} must be the path of a file, not {quote(value)}.")
    return Path(value)


def _style(name: str, value: object) -> str | Path:
    own = str(value).lower().endswith(".mplstyle")
    return _file(name, value) if own else one_of(name, key(value), (*STYLES, "FILE.mplstyle"))


def _chance(name: str, value: object) -> float:
    text = re.sub(r"\s*(in|/)\s*", "/", _text(value).lower()).replace(",", ".")
    if re.fullmatch(r"(\d{0,9}\.?\d{1,30}(e-\d\d?)?)( ?%|/[1-9]\d{0,14})?", text):
        top, _, bottom = text.replace("%", "/100").partition("/")
        if 0 < (chance := Fraction(top) / int(bottom or 1)) <= 1:
            return float(chance)
    raise ValueError(f"{name} must be a chance, such as 0.25, 25% or 1 in 4, not {quote(value)}.")


# For each parameter: from its name and a value as it was typed, to the value in its plain form
READERS: dict[str, Callable[[str, Any], Any]] = {
    "preset": partial(_word, PRESETS),
    "tiles": _tiles,
    "dice": _dice,
    "weights": _weights,
    "one_die": partial(_rule, ONE_DIE),
    "one_die_forced": read_flag,
    "move": partial(_rule, MOVE),
    "max_tiles": read_whole,
    "first_tile": read_whole,
    "losing_total": read_whole,
    "back_row": read_flag,
    "cards": partial(read_whole, most=limits.CARDS),
    "flip_dice": _dice,
    "players": partial(read_whole, least=2, most=limits.PLAYERS),
    "scoring": partial(_word, SCORINGS),
    "shut_wins": read_flag,
    "big_boxes": read_flag,
    "games": partial(read_whole, most=limits.GAMES),
    "seed": partial(read_whole, least=0, most=2**64),
    "formats": _formats,
    "dpi": partial(read_whole, least=30, most=600),
    "style": _style,
    "wanted_chance": _chance,
    "player": _player,
    "rounds": partial(read_whole, most=limits.ROUNDS),
    "out_at": partial(read_whole, most=10**15),
    "stop_at": partial(read_whole, most=10**15),
    "first_to": partial(read_whole, most=10**15),
    "head_starts": _head_starts,
    "log": _file,
    "columns": lambda name, value: read_columns(value),
    "sheet": lambda name, value: str(value),
    "exact": read_flag,
    "objective": partial(_word, OBJECTIVES),
    "sentences": read_whole,
    "shut_pays": _stakes,
    "seats": _seats,
    "ending": partial(_word, ENDINGS),
}
# Names that are common in other code, where they may mean something else
COMMON = {"log", "columns", "sheet", "exact", "objective", "seats", "ending", "head_starts"}
COMMON |= {"wanted_chance", "shut_pays", "player", "sentences", *ENDINGS}


def read(name: str, value: object) -> Any:
    """A value in its plain form, or None if it is not set."""
    blank = ("", "~", "null") if name == "one_die" else ("", "~", "null", "none")
    if value is None or (isinstance(value, str) and key(value) in blank):
        return None
    return READERS[name](name, value)


def is_readable(name: str, value: object) -> bool:
    """Whether a parameter in a user's notebook is shutbox's, and not just called the same.

    `rounds = 3` is ours, but `rounds = 0.5` must mean something else, since we cannot read it.
    So must the `seed` and the `style` that are imported from random and from matplotlib.
    """
    if ismodule(value) or (callable(value) and name not in ("move", "one_die", "player")):
        return False
    try:
        if name in COMMON:
            read(name, value)
    except ValueError:
        return False
    return name in READERS


def plain(value: Any) -> Any:
    """A value as a record holds it: a function by its name, and a file by its path."""
    if isinstance(value, Path):
        return value.as_posix()
    if isinstance(value, list | tuple | set):
        return list(map(plain, sorted(value, key=repr) if isinstance(value, set) else value))
    if isinstance(value, dict):
        return {str(name): plain(item) for name, item in value.items()}
    return name_of(value) if callable(value) else value


def shown(value: object) -> str:
    """A value as it could be typed after -p; a file by its name alone."""
    value = value.name if isinstance(value, Path) else plain(value)
    if isinstance(value, dict):
        return ", ".join(f"{name}: {shown(item)}" for name, item in value.items())
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        return f"[{value[0]}]" if len(value) == 1 else ",".join(map(str, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def slug(changed: Mapping[str, Any], longest: int = 80) -> str:
    """A folder name for changed parameters, safe on any system and different for different ones."""
    name = "_".join(f"{name}-{shown(value)}" for name, value in sorted(changed.items()))
    safe = re.sub(r"[^a-z0-9_,-]+", "-", name.lower()).strip("-")
    files = [value for value in changed.values() if isinstance(value, Path)]
    name += "".join(f"\0{file.parent.as_posix()}" for file in files if file.parent != Path())
    if safe != name or len(safe) > longest:
        checksum = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
        safe = f"{safe[: longest - 10]}_{checksum}"
    return safe or "default"
