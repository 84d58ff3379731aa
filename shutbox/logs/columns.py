"""Which column of a log has which role: the dice, `player`, `game` and `shut`.

The dice are `die_1`, `die_2` and so on; or their `total`; or the `throw`, all faces in one cell.

A header proposes a role by its words, and the cells under it must bear that out. The user's own
`columns` come first. Where a doubt remains, the file is refused with the form of `columns`.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from ..support import limits
from ..support.checks import quote
from ..support.words import listed
from .cells import UNCALCULATED, face_in, is_date, mostly, throw_in, tiles_in, total_in, whole_in
from .naming import Named

SUMMARY = {"total", "totals", "subtotal", "sum", "count"}
SUMMARY |= {"average", "avg", "mean", "median", "mode"}
SUMMARY |= {"min", "max", "minimum", "maximum", "range", "sd", "std", "stdev", "variance"}
_COUNT = {"count", "counts", "tally", "freq", "frequency", "times", "occurrences"}
_FACE = {"face", "faces", "side", "sides", "value", "values", "pips", "spots", "result", "outcome"}
_SERIAL = {"id", "no", "nr", "num", "number", "index", "#"}
_THROW = {"roll", "rolls", "rolled", "throw", "throws", "toss", "d"}
_TOTAL = {"total", "totals", "sum", "dice", "of", "the", "both", "two", "thrown"}
_PLAYER = {"player", "players", "student", "pupil", "name", "who", "child", "person", "team"}
_MOVE = {"tile", "tiles", "move", "moves", "flipped", "down", "covered"}
_OPEN = {"box", "open", "left"}
_FORMS = '"die_1: HEADER, die_2: HEADER", "total: HEADER" or "throw: HEADER"'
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
    parts: tuple[str, ...] = ()  # of a header in two rows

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
        return len(self.numbers) >= 4 and self.numbers == list(range(1, len(self.numbers) + 1))

    @property
    def may_count(self) -> bool:
        """Whether it starts at 1 and skips no number, as the turns of several players do."""
        firsts = list(dict.fromkeys(self.numbers))
        return len(self.numbers) > 1 and firsts == list(range(1, len(firsts) + 1))

    @property
    def holds_totals(self) -> bool:
        named = self.says({"total", "totals", "sum"}) and set(self.words) <= _THROW | _TOTAL
        return named and mostly(total_in, self.cells)

    @property
    def numbers(self) -> list[int]:
        return [n for n in map(whole_in, self.cells) if n is not None]

    @property
    def holds_throws(self) -> bool:
        """Whether most of its cells can be read as throws, and some have several faces."""
        several = any(mostly(throw_in, [c]) and not mostly(total_in, [c]) for c in self.cells)
        return several and mostly(throw_in, self.cells)

    @property
    def holds_faces(self) -> bool:
        return mostly(face_in, self.cells)


def is_dice(role: str) -> bool:
    return role.startswith("die_") or role in ("total", "throw")


class Doubt(ValueError):
    """The file can be read in several ways, and only its owner knows which columns are meant."""

    def __init__(self, words: str, columns: list[Column], role: str = ""):
        labels = [quote(column.label) for column in columns]
        headers = listed(labels if len(labels) <= 30 else [*labels[:30], "more"])
        kind = "headers" if any(column.head for column in columns) else "columns"
        form = f'"{role}: HEADER"' if role else _FORMS
        super().__init__(f"{words}. Its {kind} are {headers}. Set columns in the form {form}.")


def alike(text: str) -> str:
    """A header or a sheet's name, without its letter case and spacing."""
    return " ".join(text.casefold().split())


def proposes(head: str) -> bool:
    """Whether a header speaks of any role."""
    words = _PLAYER | _THROW | {"die", "dice", "total", "sum", "game", "shut"}
    return not words.isdisjoint(words_of(head))


def roles_of(columns: list[Column], named: Named, dice: list[Column]) -> dict[str, Column]:
    """The column of each role that the log has, dice first. `dice` are those of bare numbers."""
    given = {role: _headed(columns, role, head) for role, head in named.items() if head}
    if len({column.place for column in given.values()}) < len(given):
        raise ValueError("columns gives one header two roles. Give each role its own.")
    free = [column for column in columns if column not in given.values()]
    roles = {r: given[r] for r in sorted(given, key=lambda r: (len(r), r)) if is_dice(r)}
    found_here = not roles
    roles = roles or _numbered(dice) or _throws(free, columns, named)
    dice = list(roles.values())
    for role in _PLAIN:
        free = [column for column in free if column not in roles.values()]
        found = _candidates(role, free, dice) if role not in named else []
        if len(found) > 1:
            which = listed((quote(column.label) for column in found), "or")
            raise Doubt(f"{which} could be the column for {role}", columns, role)
        if role in given or found:
            roles[role] = given.get(role) or found[0]
    if found_here and "shut" not in roles:
        _check_no_tally([column for column in free if column not in dice], dice)
    return roles


def _numbered(dice: list[Column]) -> dict[str, Column]:
    return {f"die_{number}": die for number, die in enumerate(dice, 1)}


def _headed(columns: list[Column], role: str, head: str) -> Column:
    for names in (lambda c: (c.label, letter(c.place))), (lambda c: c.parts):
        for column in columns:
            if alike(head) in map(alike, names(column)):
                return column
    raise Doubt(f"it has no single column headed {quote(head)}, for {role}", columns, role)


def _throws(free: list[Column], every: list[Column], named: Named) -> dict[str, Column]:
    """A column for each die or, failing that, one of whole throws or of totals."""
    spoken = [column for column in free if column.says(_THROW | {"die", "dice"})]
    wholes = [column for column in spoken if not column.derived and column.holds_throws]
    totals = [column for column in free if column.holds_totals]
    dice = _dice([column for column in free if column not in wholes], every)
    if (wholes or totals) and len(dice) == 1 and _only_counts(dice[0]):
        dice = []
    elif (wholes or totals) and len(dice) == 1 and dice[0].may_count and not dice[0].says({"die"}):
        raise Doubt(f"{quote(dice[0].label)} may be a die, or may number the turns", every)
    if not (dice or wholes or totals):  # then the first of these is refused, with its cause
        wholes = [column for column in spoken if any(map(is_date, column.cells))][:1]
    for role, found in ("throw", wholes), ("total", totals):
        if found and not dice and role not in named:
            if found[1:]:
                raise Doubt(f"several columns could hold the {role}", every, role)
            return {role: found[0]}
    if dice:
        return _numbered(dice)
    numeric = [c for c in free if c.holds_faces or c.holds_throws]
    if any(column.says(_COUNT) for column in numeric) and len(numeric) > 1:
        raise tally(numeric)
    raise Doubt("it is not clear which columns are the dice", every)


def _only_counts(column: Column) -> bool:
    """Whether a column numbers the throws of each game, or says how many dice were thrown."""
    pairs = pairwise([0, *column.numbers])
    counting = len(column.numbers) > 1 and all(b in (1, a + 1) for a, b in pairs)
    return counting or (column.says({"dice"}) and set(column.numbers) <= {1, 2})


def letter(place: int) -> str:
    """A column as a spreadsheet names it: column C."""
    rest, last = divmod(place, 26)
    return (letter(rest - 1) if rest else "column ") + chr(ord("A") + last)


def _dice(free: list[Column], every: list[Column]) -> list[Column]:
    numeric = [column for column in free if column.holds_faces]
    spoken = [c for c in free if not c.derived and (not c.serial or numeric == [c])]
    spoken = [c for c in spoken if not re.fullmatch(r"(?i)[2-9] ?d ?\d+", c.head)]  # 2d6 is no die
    dice = _bearing_out([column for column in spoken if column.says({"die", "dice"})])
    if not dice:  # "Roll 1" is a die, but a bare "Roll" may only count the throws
        dice = _bearing_out([c for c in spoken if c.says(_THROW) and len(c.words) < 4])
        rivals = [c for c in spoken if c in numeric and not (proposes(c.head) or c.counts_up)]
        dice = [] if rivals and any(die.number is None for die in dice) else dice
    if len(dice) == 1 and dice[0].words[-1] in ("dice", "rolls"):  # one header over several
        for column in every[every.index(dice[0]) + 1 :]:
            if column.head or column not in numeric or _follows_from(column, dice):
                break
            dice.append(column)
    if len(dice) == 1 and dice[0].says({"dice", "rolls", "throws"}) and dice[0].words[1:]:
        beside = [c for c in spoken if c.place == dice[0].place + 1 and c in numeric]
        other = _PLAYER | _FACE | {"game", "shut"}
        if beside and not (beside[0].counts_up or beside[0].says(other)):  # as under a title
            raise Doubt(f"{quote(beside[0].label)} may or may not be a die", every)
    numbered = [die for die in dice if die.number is not None]
    if len(numbered) > 1:  # then "Dice thrown" is about them, and not one of them
        about = [die for die in dice if die.number is None and die.says({"dice"})]
        dice = [die for die in dice if die not in about]
        if not all(_follows_from(column, dice) for column in about):
            raise Doubt(f"{quote(about[0].label)} may or may not be a die", every)
    if len({alike(die.head) for die in numbered}) < len(numbered) or len(dice) > limits.DICE:
        raise Doubt("its dice are headed alike, or are too many for one throw", every)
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
    cells = ([c for c in row if mostly(throw_in, [c]) and c != UNCALCULATED] for row in rows)
    return [[face for cell in row for face in throw_in(cell)] for row in cells]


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
        tiles = [c for c in free if mostly(tiles_in, c.cells) and not c.says(_OPEN)]
        moves = (column for column in tiles if column.says(_MOVE) and _adds_up(column, dice))
        return [column for column in tiles if column.says({"shut", "closed", "close"})] or [*moves]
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
        b in counts and any(a.cells) for a, b in pairwise(others) if b.place == a.place + 1
    )
    if counts and not (faces or beside) and len(set(throws)) == len(throws):
        raise tally([*dice, *counts])
    if not counts and any(column.counts_up for column in faces):
        raise tally([*faces, *dice])


def tallied(numbers: list[int]) -> str:
    """The dice whose every total these numbers are, in order, as 2 to 12 are of "2d6"; or ""."""
    if len(numbers) < 4 or not numbers[0] or numbers != list(range(numbers[0], numbers[-1] + 1)):
        return ""
    sides, rest = divmod(numbers[-1], numbers[0])
    return "" if rest or (numbers[0] > 1 and sides < 4) else f"{numbers[0]}d{sides}"


def tally(columns: list[Column]) -> ValueError:
    """The error for a tally, with the call that tests it if its first two columns are whole."""
    kinds, counts = ([*(column.numbers for column in columns), []])[:2]
    dice = tallied(kinds) if len(kinds) == len(counts) else ""
    call = f"counts={counts if dice else '[...]'}"
    call += f', dice="{dice}"' if dice and kinds[0] > 1 else ""
    return ValueError(f"it looks like a tally. List the throws, or in Python use fairness({call}).")
