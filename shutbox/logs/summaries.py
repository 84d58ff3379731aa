"""Rows that sum up the throws, and so are no throw, though they hold numbers under the dice."""

from itertools import chain, takewhile

from .cells import is_number, mostly, throw_in, tiles_in, whole_in
from .columns import SUMMARY, Column, is_dice, words_of
from .sheets import Rows, cell_at

_FILLERS = {
    "grand",
    "of",
    "all",
    "the",
    "standard",
    "deviation",
    "roll",
    "rolls",
    "throw",
    "throws",
}


def is_summary(label: str) -> bool:
    """Whether a cell labels its row as a total, a mean or the like."""
    words = set(words_of(label))
    return bool(words - _FILLERS or "deviation" in words) and words <= SUMMARY | _FILLERS


def summary_lines(rows: Rows, columns: list[Column], roles: dict[str, Column]) -> set[int]:
    """The lines that are labelled as a total or the like, and those that close the table so."""
    dice = [column.place for role, column in roles.items() if is_dice(role)]
    end = max(dice) + 1
    others = [column for column in columns if column not in roles.values() and column.place < end]
    labels = set(filter(is_summary, set(chain.from_iterable(rows.values()))))
    labelled = _labelled(rows, labels, others, roles, end)

    player = [roles["player"].place] if "player" in roles else []  # where Max or Min may be a name
    people = {n: rows[n][player[0]].lower() for n, places in labelled.items() if places == player}
    people = {line: name for line, name in people.items() if name in ("max", "min")}
    found = labelled.keys() - people.keys()
    found |= {line for line in people if _is_extreme(line, people, found, rows, dice)}

    # At the foot, a label may also stand just after the dice, or in place of the row's number.
    serials = [column.place for column in others if column.counts_up]

    def is_footer(line: int) -> bool:
        after = len(rows[line]) == end + 1 and rows[line][-1] in labels
        instead = any(cell_at(rows[line], place)[:1].isalpha() for place in serials)
        return line in found or after or instead

    start = min(dice)
    upwards = [n for n in reversed(rows) if n in found or any(map(is_number, rows[n][start:end]))]
    footers = list(takewhile(is_footer, upwards))
    if len(footers) < len(upwards):
        found.update(footers)

    throws = [line for line in upwards if line not in found]
    if _sums_the_rest(rows, throws, dice, highest=12 if "total" in roles else 6):
        found.add(throws[0])
    return found


def _labelled(
    rows: Rows, labels: set[str], others: list[Column], roles: dict[str, Column], end: int
) -> dict[int, list[int]]:
    """The places of the labels before `end`, on each line with no move or whole throw.

    A label to the left of the log, with a number of its own beside it, is another table's.
    """
    edge = min(column.place for column in roles.values())
    while any(column.place == edge - 1 and column.head for column in others):
        edge -= 1
    found = {}
    for line, row in rows.items():
        if labels.isdisjoint(row):
            continue
        places = [place for place, text in enumerate(row[:end]) if text in labels]
        places = [place for place in places if not any(map(is_number, row[place:edge]))]
        shuts = "shut" in roles and mostly(tiles_in, [cell_at(row, roles["shut"].place)])
        throw = cell_at(row, roles["throw"].place) if "throw" in roles else ""
        if places and not shuts and (whole_in(throw) or not mostly(throw_in, [throw])):
            found[line] = places
    return found


def _is_extreme(
    line: int, people: dict[int, str], summaries: set[int], rows: Rows, dice: list[int]
) -> bool:
    """Whether Max or Min is no person: it stands among summaries, and its faces are that."""
    name = people[line]
    beside = summaries | {other for other in people if people[other] != name}
    apart = line - 1 not in rows or list(people.values()).count(name) == 1
    if not (line - 1 in beside or (line + 1 in beside and apart)):
        return False
    pick = max if name == "max" else min
    for place in dice:
        faces = [_number(row, place) for n, row in rows.items() if n not in summaries]
        if _number(rows[line], place) != pick(filter(None, faces), default=0):
            return False
    return True


def _sums_the_rest(rows: Rows, upwards: list[int], dice: list[int], highest: int) -> bool:
    """Whether the last row is too high for a throw, and the sum of three or more above it."""
    sums = [_number(rows[upwards[0]], place) for place in dice] if upwards[3:] else [0]
    rest = (sum(_number(rows[line], place) for line in upwards[1:]) for place in dice)
    return min(sums) > highest and sums == list(rest)


def _number(row: list[str], place: int) -> int:
    return whole_in(cell_at(row, place)) or 0
