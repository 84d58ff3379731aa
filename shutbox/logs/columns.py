"""Which column of a log has which role: `die_1`, `die_2`, ..., `player`, `game` and `shut`.

A header proposes a role by its words, and the cells under it must bear that out. The user's own
`columns` come first. Where a doubt remains, the error shows how to give them.
"""

import re
import shlex
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from ..support import limits
from ..support.checks import quote
from ..support.words import listed
from .cells import face_in, mostly, tiles_in, whole_in

Named = dict[str, str | None]  # a header for each role; None for "there is no such column"
Columns = Mapping[str, str | None] | str | None

ROLE = r"die[ _-]?[1-9]\d?|player|game|shut"
SUMMARY = {
    "total",
    "totals",
    "subtotal",
    "sum",
    "average",
    "avg",
    "mean",
    "median",
    "mode",
    "count",
}
SUMMARY |= {"min", "max", "minimum", "maximum", "range", "sd", "std", "stdev", "variance"}
_COUNT = {"count", "counts", "tally", "freq", "frequency", "times", "occurrences"}
_FACE = {"face", "faces", "side", "sides", "value", "values", "pips", "spots", "result", "outcome"}
_SERIAL = {"id", "no", "nr", "num", "number", "index", "#"}
_THROW = {"roll", "rolls", "rolled", "throw", "throws", "toss", "d"}
_PLAYER = {"player", "players", "student", "pupil", "name", "who", "child", "person", "team"}
# These take their role whatever lies under them.
_PLAIN = {
    "player": r"players?( name)?",
    "game": r"game( (no|nr|num|number|id|#))?",
    "shut": r"(tiles? )?shut( tiles?)?",
}


def words_of(text: str) -> list[str]:
    """RedDie1 is red, die, 1."""
    return re.findall(r"[^\W\d_]+|\d+|#", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())


class Column(NamedTuple):
    place: int
    head: str
    label: str  # its header or, if that is missing or repeated, its letter
    cells: list[str]  # the first few hundred

    @property
    def words(self) -> list[str]:
        return words_of(self.head)

    def says(self, words: set[str]) -> bool:
        return not words.isdisjoint(self.words)

    @property
    def number(self) -> int | None:
        """The 2 of "Die 2"."""
        return next((int(word[:9]) for word in self.words if word.isdecimal()), None)

    @property
    def derived(self) -> bool:
        """Whether its header calls it a sum, a count or the like."""
        score = self.says({"score"}) and self.number is None
        return score or self.says(SUMMARY | _COUNT | {"many"}) or "number of" in self.head.lower()

    @property
    def serial(self) -> bool:
        """Whether it numbers the throws or the dice, as "Roll no" does."""
        return len(self.words) == 2 and self.says(_SERIAL) and self.number is None

    @property
    def counts_up(self) -> bool:
        """Whether it runs 1, 2, 3, 4 and so on."""
        numbers = [n for n in map(whole_in, self.cells) if n is not None]
        return len(numbers) >= 4 and numbers == list(range(1, len(numbers) + 1))

    @property
    def holds_faces(self) -> bool:
        return mostly(face_in, self.cells)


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
                f"columns has no role {quote(given)}. Choose from die_1, die_2, ..., player, "
                "game and shut."
            )
        if (role := re.sub(r"^die\D?", "die_", role)) in named:
            raise ValueError(f"columns names {role} twice. Keep one.")
        named[role] = None if head is None or str(head).lower() == "none" else str(head)
    dice = {role for role, head in named.items() if role.startswith("die_") and head}
    if dice != {f"die_{n + 1}" for n in range(len(dice))} or len(dice) > limits.DICE:
        raise ValueError(f"Number the dice in columns from die_1 up, with no gap: {example}.")
    return named


def alike(text: str) -> str:
    """A header or a sheet's name, without its letter case and spacing."""
    return " ".join(text.casefold().split())


def proposes(head: str) -> bool:
    """Whether a header speaks of any role."""
    return not (_PLAYER | _THROW | {"die", "dice", "game", "shut"}).isdisjoint(words_of(head))


def roles_of(columns: list[Column], named: Named) -> dict[str, Column]:
    """The column of each role that the log has, dice first."""
    given = {role: _headed(columns, role, head) for role, head in named.items() if head}
    if len({column.place for column in given.values()}) < len(given):
        raise ValueError("columns gives one header two roles. Give each role its own.")
    free = [column for column in columns if column not in given.values()]
    dice = [given[role] for role in sorted(given, key=lambda r: (len(r), r)) if "_" in role]
    dice = dice or _dice(free, columns)
    roles = {f"die_{number}": column for number, column in enumerate(dice, 1)}
    for role in _PLAIN:
        free = [column for column in free if column not in roles.values()]
        found = _candidates(role, free, dice) if role not in named else []
        if len(found) > 1:
            which = listed((quote(column.label) for column in found), "or")
            raise in_doubt(f"{which} could be the column for {role}", columns, {role: found[0]})
        if role in given or found:
            roles[role] = given.get(role) or found[0]
    if "die_1" not in given and "shut" not in roles:
        _check_no_tally([column for column in free if column not in dice], dice)
    return roles


def _headed(columns: list[Column], role: str, head: str) -> Column:
    for column in columns:
        if alike(head) in (alike(column.label), alike(letter(column.place))):
            return column
    raise in_doubt(f"it has no single column headed {quote(head)}, for {role}", columns)


def letter(place: int) -> str:
    """A column as a spreadsheet names it: column C."""
    rest, last = divmod(place, 26)
    return (letter(rest - 1) if rest else "column ") + chr(ord("A") + last)


def _dice(free: list[Column], every: list[Column]) -> list[Column]:
    numeric = [column for column in free if column.holds_faces]
    spoken = [c for c in free if not c.derived and (not c.serial or numeric == [c])]
    dice = _bearing_out([column for column in spoken if column.says({"die", "dice"})])
    if not dice:  # "Roll 1" is a die, but a bare "Roll" may only count the throws
        dice = _bearing_out([c for c in spoken if c.says(_THROW) and len(c.words) < 4])
        rivals = [c for c in spoken if c in numeric and not (proposes(c.head) or c.counts_up)]
        dice = [] if rivals and any(die.number is None for die in dice) else dice
    if not dice:
        if any(column.says(_COUNT) for column in numeric) and len(numeric) > 1:
            raise tally()
        raise in_doubt("it is not clear which columns are the dice", every)
    if len(dice) == 1 and dice[0].words[-1] in ("dice", "rolls"):  # one header over several
        for column in every[every.index(dice[0]) + 1 :]:
            if column.head or column not in numeric or _follows_from(column, dice):
                break
            dice.append(column)
        return dice
    numbered = [die for die in dice if die.number is not None]
    if len(numbered) > 1:  # then "Dice thrown" is about them, and not one of them
        about = [die for die in dice if die.number is None and die.says({"dice"})]
        dice = [die for die in dice if die not in about]
        if not all(_follows_from(column, dice) for column in about):
            raise in_doubt(f"{quote(about[0].label)} may or may not be a die", every, dice=dice)
    if len({alike(die.head) for die in numbered}) < len(numbered) or len(dice) > limits.DICE:
        raise in_doubt("its dice are headed alike, or are too many for one throw", every)
    return sorted(dice, key=lambda die: die.number or 0) if dice == numbered else dice


def _bearing_out(proposed: list[Column]) -> list[Column]:
    """Those that hold faces or nothing. "Die 2" goes with "Die 1", so that its faults are named."""

    def fits(column: Column) -> bool:
        serial = column.number is None and column.counts_up and len(column.cells) > 6
        return column.holds_faces and not serial

    def stem(column: Column) -> list[str]:
        return [word for word in column.words if not word.isdecimal()]

    stems = [stem(column) for column in proposed if fits(column)]
    return [c for c in proposed if stem(c) in stems or not any(c.cells)]


def _faces(dice: list[Column]) -> list[list[int]]:
    rows = zip(*(die.cells for die in dice), strict=True)
    return [[face for face in map(whole_in, row) if face] for row in rows]


def _follows_from(column: Column, dice: list[Column]) -> bool:
    """Whether a column is the number of dice that were thrown, or their total."""
    pairs = [(whole_in(c), faces) for c, faces in zip(column.cells, _faces(dice), strict=True)]
    pairs = [(value, faces) for value, faces in pairs if value and faces]
    return len(dice) > 1 and any(all(v == of(f) for v, f in pairs) for of in (len, sum))


def _candidates(role: str, free: list[Column], dice: list[Column]) -> list[Column]:
    if plain := [c for c in free if re.fullmatch(_PLAIN[role], " ".join(c.words))]:
        return plain
    free = [column for column in free if not column.derived and not column.says({"die", "dice"})]
    if role == "player":
        people = [c for c in free if c.says(_PLAYER) and not c.says({"game"}) and any(c.cells)]
        names = [column for column in people if not mostly(whole_in, column.cells)]
        names = [column for column in names if len(column.words) == 1] or names
        return names or [column for column in people if column.serial or len(column.words) == 1]
    if role == "shut":
        tiles = [
            c for c in free if mostly(tiles_in, c.cells) and not c.says({"box", "open", "left"})
        ]
        return [column for column in tiles if column.says({"shut", "closed", "close"})] or [
            column
            for column in tiles
            if column.says({"tile", "tiles", "move", "moves", "flipped", "down", "covered"})
            and _adds_up(column, dice)
        ]
    return []


def _adds_up(column: Column, dice: list[Column]) -> bool:
    """Whether most of its cells are tiles that add up to the throw."""
    pairs = zip(column.cells, _faces(dice), strict=True)
    fits = [sum(tiles_in(cell)) == sum(faces) for cell, faces in pairs if mostly(tiles_in, [cell])]
    return 2 * sum(fits) > len(fits)


def _check_no_tally(others: list[Column], dice: list[Column]) -> None:
    """Faces and counts that stand beside the dice are a table of their own. Either alone makes
    the dice the other half of a tally."""
    counts = [column for column in others if column.says(_COUNT)]
    faces = [column for column in others if column.says(_FACE)]
    throws = [tuple(throw) for throw in _faces(dice)]
    beside = any(
        b.place - a.place == 1 for a, b in pairwise(others) if b in counts and any(a.cells)
    )
    if counts and not (faces or beside) and len(set(throws)) == len(throws):
        raise tally()
    if not counts and any(column.counts_up for column in faces):
        raise tally()


def tally() -> ValueError:
    return ValueError(
        "it looks like a tally of faces, not a row for each throw. List the throws or, in Python, "
        "use fairness(counts=[...])."
    )


def in_doubt(
    doubt: str,
    columns: list[Column],
    roles: Mapping[str, Column] | None = None,
    dice: list[Column] | None = None,
) -> ValueError:
    """An error that lists the headers, with a `columns` line to paste and correct."""
    if not roles:
        likely = [
            c for c in columns if c.holds_faces and not (c.derived or c.serial or c.counts_up)
        ]
        likely = [c for c in likely if not c.says(_PLAYER | {"game", "shut"})]
        roles = {f"die_{n}": die for n, die in enumerate(dice or likely[:2] or columns[:1], 1)}
    line = ", ".join(f"{role}: {column.label}" for role, column in roles.items())
    typed = shlex.quote(line) if re.search(r'["$`\\!]', line) else f'"{line}"'
    headers = listed(
        [quote(column.label) for column in columns[:30]] + ["more"] * (len(columns) > 30)
    )
    return ValueError(
        f"{doubt}. Its headers are {headers}. Say which is which, as in: -p columns {typed} "
        f"(in Python or a notebook: columns={line!r})."
    )
