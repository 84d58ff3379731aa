"""Where a file keeps its throws: on which sheet, under which header, and in which columns."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, zip_longest
from pathlib import Path

from ..support import limits
from ..support.checks import quote
from ..support.words import listed
from .cells import AtLine, could_be_thrown, is_number, whole_in
from .copies import COPY
from .naming import DICE, Columns, Named, alike, is_dice, letter, read_columns, role_of, words_of
from .sheets import TOP, Row, Rows, Sheet, cell_at, read_sheets, too_large


@dataclass(frozen=True)
class Layout:
    """line: that of the header, or 0. roles: the place of each role's column, the dice first."""

    sheet: Sheet
    line: int
    roles: dict[str, int]
    named: Named  # the user's own `columns`
    other_sheets: int
    is_copy: bool  # which a run made

    @cached_property
    def heads(self) -> Row:
        """In a header of two rows, the upper one may name the columns beside the dice."""
        own, upper = (self.sheet.rows.get(line, []) for line in (self.line, self.line - 1))
        upper = [text if role_of(text) not in (None, *DICE) else "" for text in upper]
        return [a or b for a, b in zip_longest(own, upper, fillvalue="")]

    @property
    def dice(self) -> list[int]:
        return [place for role, place in self.roles.items() if is_dice(role)]

    @property
    def dice_are_named(self) -> bool:
        return _names_dice(self.named)

    def label(self, place: int) -> str:
        """A column's header or, if that is missing, repeated or long, its letter."""
        head = " ".join(cell_at(self.heads, place).split())
        alone = list(map(alike, self.heads)).count(alike(head)) == 1
        return head if alone and 0 < len(head) <= 50 else letter(place)

    def doubt(self, words: str, cure: str = "") -> ValueError:
        """A refusal that lists the file's own headers. The usual cure is to name the dice."""
        below = [row for n, row in islice(self.sheet.rows.items(), TOP) if n >= self.line]
        places = sorted({place for row in below for place, text in enumerate(row) if text})
        labels = listed(quote(self.label(place)) for place in places[:30])
        kind, first = "headers" if self.line else "columns", self.line or min(self.sheet.rows)
        return AtLine(first, f"{words}. Its {kind} are {labels}. {cure or self.name_the_dice()}")

    def columns_with(self, **roles: str) -> str:
        """The option that names the dice as they are now read, and these roles too."""
        dice = {role: self.label(place) for role, place in self.roles.items() if is_dice(role)}
        given = {role: head or "none" for role, head in self.named.items()}
        named = given | ({} if any(map(is_dice, roles)) else dice) | roles
        pairs = ", ".join(f"{role}: {head}" for role, head in named.items())
        return f'-p columns "{pairs}"'

    def name_the_dice(self) -> str:
        one, two = ("HEADER", "HEADER") if self.line else ("column A", "column B")
        return (
            f'Say which are the dice, as in -p columns "die_1: {one}, die_2: {two}". If one column '
            f'holds them, write "total: {one}", "throw: {one}" or, for a single die, "die_1: {one}"'
            ". Name any count, player, game and shut likewise, or they may be left out."
        )


def layout_of(path: Path, columns: Columns = None, sheet: str | None = None) -> Layout:
    named = {} if columns is None else read_columns(columns)
    sheets = read_sheets(path, named)
    chosen = _choose(sheets, sheet)
    if len(chosen.rows) > limits.LOG_THROWS + 1:
        raise too_large(f"{len(chosen.rows):,} rows", limits.LOG_THROWS)
    is_copy = path.name.endswith(COPY)
    layout = Layout(chosen, _header(chosen, named), {}, named, len(sheets) - 1, is_copy)
    layout.roles.update(_roles(layout))
    return layout


def _choose(sheets: list[Sheet], name: str | None) -> Sheet:
    if not sheets:
        raise ValueError("it is empty. Write a header such as player,game,die 1,die 2,shut.")
    if name is None:
        seen = [sheet for sheet in sheets if not sheet.hidden]
        found = [sheet for sheet in seen if seen[1:] and _has_numbers(sheet)] or seen[:1]
        words = "several of its sheets hold numbers" if seen else "only hidden sheets hold anything"
    elif not sheets[0].name:
        raise ValueError("it is a text file, which has no sheets. Leave out sheet.")
    else:
        found = [sheet for sheet in sheets if alike(sheet.name) == alike(str(name))]
        words = f"it has no sheet {quote(name)} that holds anything"
    if len(found) != 1:
        names = listed((quote(sheet.name) for sheet in found or sheets), "or")
        raise ValueError(f'{words}. Choose {names}, as in -p sheet "NAME".')
    return found[0]


def _has_numbers(sheet: Sheet) -> bool:
    """Whether it may hold throws: it has several numbers, or one that stands below a header."""
    numbers = sum(is_number(text) for row in sheet.rows.values() for text in row)
    heads = ([role_of(text) in DICE for text in row] for row in sheet.rows.values())
    return numbers > 1 or (numbers == 1 and any(any(row) and len(row) > 1 for row in heads))


def _names_dice(named: Named) -> bool:
    return any(is_dice(role) and head for role, head in named.items())


def _header(sheet: Sheet, named: Named) -> int:
    """Of the rows that could be the header, the nearest above the throws; or 0.

    Those are the rows with the user's headers, or else with a usual name for the dice. Failing
    both, it is the last row of words above the numbers, which gives its columns no role as dice.
    """
    top = dict(islice(sheet.rows.items(), TOP))
    words = [n for n, row in top.items() if not any(map(is_number, row))]
    letters = set(map(alike, map(letter, range(max(map(len, top.values()))))))
    wanted = {alike(head) for head in named.values() if head} - letters
    roles = {n: list(filter(None, map(role_of, row))) for n, row in top.items()}
    found = [n for n, row in top.items() if wanted and wanted <= set(map(alike, row))]
    found = found or [n for n in top if DICE & set(roles[n]) and (n in words or roles[n][1:])]
    if not found:
        first = next((n for n, row in top.items() if n not in words and sum(map(bool, row)) > 1), 0)
        return max((n for n in words if n < first and top[n][1:]), default=0)
    for line, following in pairwise(found):
        dice = [p for p, h in enumerate(top[line]) if role_of(h) in DICE or alike(h) in wanted]
        if first_throw({n: row for n, row in top.items() if n >= line}, dice) < following:
            return line
    return found[-1]


def first_throw(rows: Rows, dice: list[int], digits: bool = False) -> int:
    """The first line that could hold a throw in these columns, or else one past the last."""
    for line, row in rows.items():
        if any(could_be_thrown(cell_at(row, place), digits) for place in dice):
            return line
    return max(rows) + 1


def _roles(layout: Layout) -> dict[str, int]:
    given = {role: _place_of(layout, role, head) for role, head in layout.named.items() if head}
    if len(set(given.values())) < len(given):
        raise ValueError("columns gives one header two roles. Give each role its own.")
    usual: dict[str | None, list[int]] = {}
    for place, head in enumerate(layout.heads):
        if place not in given.values() and role_of(head) not in layout.named:
            usual.setdefault(role_of(head), []).append(place)
    roles = {
        role: given[role] for role in sorted(given, key=lambda r: (len(r), r)) if is_dice(role)
    }
    roles = roles or _usual_dice(layout, usual)
    usual["count"] = [p for p in usual.get("count", []) if not _in_another_table(layout, p, roles)]
    for role in "player", "game", "shut", "count", "rules":
        places = [given[role]] if role in given else usual.get(role, [])
        if places[1:] and role != "rules":
            cure = f'Add "{role}: HEADER" to columns, as in -p columns "{role}: HEADER".'
            raise layout.doubt(f"several columns could be the one for {role}", cure)
        roles |= {role: places[0]} if places else {}
    return roles


def _in_another_table(layout: Layout, place: int, dice: dict[str, int]) -> bool:
    """Whether a gap in the header, and then another header, stand between the dice and a column."""
    first = min(dice.values())
    between = layout.heads[first:place] if first < place else layout.heads[first:place:-1]
    return "" in between and any(between[between.index("") :])


def _place_of(layout: Layout, role: str, head: str) -> int:
    places = range(max(map(len, layout.sheet.rows.values())))
    found = [place for place in places if alike(cell_at(layout.heads, place)) == alike(head)]
    found = found or [place for place in places if alike(letter(place)) == alike(head)]
    if len(found) != 1:
        words = f"it has no single column headed {quote(head)}, for {role}"
        raise layout.doubt(words, "Name one of those in columns.")
    return found[0]


def _usual_dice(layout: Layout, usual: dict[str | None, list[int]]) -> dict[str, int]:
    """A column for each die or, failing that, one of whole throws or of totals."""
    if dice := usual.get("die"):
        heads = [words_of(layout.heads[place]) for place in dice]
        marks = Counter(head[-1] if head[-1].isdecimal() else " ".join(head) for head in heads)
        if dice[1:] and (len(marks) < len(dice) or "die" in marks or dice[limits.DICE :]):
            raise layout.doubt("several columns could be the same die")
        if all(map(str.isdecimal, marks)):
            dice = [place for _, place in sorted(zip(map(int, marks), dice, strict=True))]
        return {f"die_{number}": place for number, place in enumerate(dice, 1)}
    for role in "throw", "total":
        if places := usual.get(role):
            if places[1:]:
                raise layout.doubt(f"several columns could hold the {role}")
            return {role: places[0]}
    numbered = [row for row in layout.sheet.rows.values() if any(map(is_number, row))]
    places = list({place for row in numbered for place, text in enumerate(row) if text})
    if len(places) != 1 or any(whole_in(row[-1]) is None for row in numbered):
        raise layout.doubt("no header names the dice")
    return {"die_1": places[0]}
