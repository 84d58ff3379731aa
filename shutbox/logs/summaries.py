"""Rows that sum up the throws, and so are no throw, though they hold numbers under the dice."""

from itertools import chain, takewhile

from .cells import is_number, mostly, tiles_in, whole_in
from .columns import Column, is_dice, is_summary
from .sheets import Rows, cell_at


def summary_lines(rows: Rows, columns: list[Column], roles: dict[str, Column]) -> set[int]:
    """The lines that are labelled as a total or the like, and those that close the table so."""
    dice = [column.place for role, column in roles.items() if is_dice(role)]
    end = max(dice) + 1
    others = [column for column in columns if column not in roles.values() and column.place < end]
    labels = set(filter(is_summary, set(chain.from_iterable(rows.values()))))
    labelled = _labelled(rows, labels, others, roles, end)

    people = _max_and_min(rows, labelled, roles.get("player"))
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
    """The places of the labels before `end`, on each line that has some and shuts no tile.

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
        if places and not shuts:
            found[line] = places
    return found


def _max_and_min(
    rows: Rows, labelled: dict[int, list[int]], player: Column | None
) -> dict[int, str]:
    """The lines whose only label is a Max or a Min among the players, which may be a name."""
    if player is None:
        return {}
    names = {n: rows[n][player.place].lower() for n in labelled if labelled[n] == [player.place]}
    return {line: name for line, name in names.items() if name in ("max", "min")}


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
    if len(upwards) < 4:
        return False
    last, *rest = upwards
    sums = [_number(rows[last], place) for place in dice]
    if min(sums) <= highest:
        return False
    return sums == [sum(_number(rows[line], place) for line in rest) for place in dice]


def _number(row: list[str], place: int) -> int:
    return whole_in(cell_at(row, place)) or 0
