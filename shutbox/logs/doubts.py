"""What the cells around the throws may show: that some are no throws, that a die is missing, or
that a log is a tally."""

import re
from collections import Counter
from itertools import count, takewhile

from ..support import limits
from ..support.checks import quote
from ..support.words import listed
from .cells import DITTO, AtLine, is_number, is_strokes, whole_in
from .layout import Layout
from .naming import DICE, role_of, words_of
from .rows import Throws, counts_rows, names_of, stands_apart
from .sheets import cell_at

Cells = dict[int, list[str]]  # for each column but the dice and the moves, the cell of each throw
# Max is a name too, so Max B is no statistic.
_STATISTIC = re.compile(
    r"^(min|max)( (roll|throw|score|value))?$|\b(m(in|ax)imum|mean|average|avg|median|mode|range"
    r"|totals?|sum|(high|low|common)est|(most|least) (common|frequent|often)|deviation)\b"
)


def check(layout: Layout, found: Throws) -> None:
    rows, roles = [layout.sheet.rows[line] for line in found.lines], layout.roles
    places = [p for p in range(max(map(len, rows))) if p not in (*layout.dice, roles.get("shut"))]
    beside = {place: [cell_at(row, place) for row in rows] for place in places}
    unread = {place: texts for place, texts in beside.items() if place not in roles.values()}
    if "count" in roles:
        _check_is_tally(layout, found, beside.pop(roles["count"], []))
    elif "count" not in layout.named and "shut" not in roles:
        _check_is_log(layout, found, unread)
    _check_cells(layout, found.lines)
    if not layout.is_copy:
        _check_labels(layout, found.lines, beside)
        _check_numbering(layout, found.lines, beside)
    if not layout.dice_are_named:
        _check_columns(layout, found, unread)


def _rows_of_each(layout: Layout, found: Throws) -> list[Counter[object]]:
    """For each player, on how many rows each throw stands."""
    names = (
        names_of(layout, found, "player") if "player" in layout.roles else [""] * len(found.lines)
    )
    each: dict[str, Counter[object]] = {name.casefold(): Counter() for name in set(names)}
    for name, faces in zip(names, found.faces, strict=True):
        each[name.casefold()][faces] += 1
    return list(each.values())


def _check_is_tally(layout: Layout, found: Throws, counts: list[str]) -> None:
    place = layout.roles["count"]
    if "shut" in layout.roles:
        as_log, as_tally = (
            layout.columns_with(count="none"),
            layout.columns_with(shut="none", count=layout.label(place)),
        )
        cure = f"If each row is one throw, say {as_log}. If it is a tally, say {as_tally}."
        raise layout.doubt(f"it has moves, but {quote(layout.label(place))} heads a tally", cure)
    if "count" in layout.named:
        return
    numbered = counts_rows(counts) or counts == ["1", "2"]
    repeats = any(max(rows.values()) > 1 for rows in _rows_of_each(layout, found))
    if numbered or repeats:
        raise _log_or_tally(layout, found, [place])


def _check_is_log(layout: Layout, found: Throws, unread: Cells) -> None:
    """A tally lists each throw equally often; or, if it leaves some out, once for each player."""
    places = [p for p, texts in unread.items() if any(is_number(t) or is_strokes(t) for t in texts)]
    rows = Counter(found.faces)
    if places and len(rows) > 3:
        lone = all(len(faces) == 1 for faces in rows)
        once = lone and all(len(each) == each.total() > 1 for each in _rows_of_each(layout, found))
        if once or len(set(rows.values())) == 1:
            raise _log_or_tally(layout, found, sorted(places, key=lambda p: counts_rows(unread[p])))


def _log_or_tally(layout: Layout, found: Throws, places: list[int]) -> ValueError:
    """The other column comes first as the throws, if a Roll or a Throw may only number the rows."""
    head, dice = layout.label(places[0]), quote(layout.label(layout.dice[0]))
    heads = listed((quote(layout.label(place)) for place in places[:5]), "or")
    strokes = any(is_strokes(cell_at(layout.sheet.rows[line], places[0])) for line in found.lines)
    first = "write the counts as numbers, and " if strokes else ""
    cures = [
        f"If {heads} counts how often each throw came up, {first}say "
        f"{layout.columns_with(count=head)}.",
        f"If each row is one throw, under {dice}, say {layout.columns_with(count='none')}.",
    ]
    if not layout.dice_are_named:
        numbered = "throw" in layout.roles and counts_rows(str(f[0]) for f in found.faces)
        other = f'say {layout.columns_with(die_1=head)}, or "total: {head}" for totals'
        cures.insert(0 if numbered else 2, f"If the throws are under {quote(head)}, {other}.")
    return layout.doubt("this may be a log or a tally", " ".join(cures))


def _check_cells(layout: Layout, lines: list[int]) -> None:
    """Refuse throws that cannot be seen, and numbers that have spilled out of their cells."""
    sheet = layout.sheet
    for line in sorted(set(sheet.hidden_lines).intersection(lines)):
        raise AtLine(line, "this row is hidden, and holds a throw. Unhide it, or delete it.")
    for top, _, left, right in sheet.merged:
        if any(left <= place <= right for place in layout.dice) and top in lines:
            raise AtLine(top, "a die's cell is merged with others. Unmerge them, and fill each.")
    for role, things in ("shut", "tiles"), ("throw", "faces"):
        if layout.line and role in layout.roles:
            end = layout.roles[role] + 1
            for line in () if cell_at(layout.heads, end) else lines:
                row = sheet.rows[line]
                if row[end:] and whole_in(row[end].rstrip("b")) and whole_in(row[end - 1][:1]):
                    fault = f"the {things} on line {line} run on into the next column"
                    more = "" if role == "shut" else f" {layout.name_the_dice()}"
                    raise layout.doubt(fault, f"Write them in one cell, as 4+5.{more}")


def _check_labels(layout: Layout, lines: list[int], beside: Cells) -> None:
    """Refuse a row that may be a summary: a lone statistic, or words among the rows' numbers."""
    games = beside.get(layout.roles.get("game", -1)) if "shut" in layout.roles else None
    for place, texts in beside.items():
        labels = place < max(layout.dice) or place == layout.roles.get("player")  # and not notes
        fits = _STATISTIC.search if labels else _STATISTIC.fullmatch
        times = Counter(map(str.lower, texts))
        lone = {t for t in times if times[t] == 1 and fits(" ".join(words_of(t[:100])))}
        doubted = [row for row, text in enumerate(texts) if text.lower() in lone]
        doubted = [row for row in doubted if not (games and games[row])]  # a game of one throw
        words = [n for n, text in enumerate(texts) if text not in DITTO and not is_number(text)]
        if words and 2 * len(words) < sum(map(bool, texts)) and counts_rows(texts):
            doubted += words
        for row in sorted(doubted):
            if not stands_apart(layout, layout.sheet.rows[lines[row]], place):
                raise AtLine(
                    lines[row],
                    f"{quote(texts[row])} may label a summary. If so, delete the row. If it is a "
                    "throw, write its number there, or another name, as in 'Max B' for 'Max'.",
                )


def _check_numbering(layout: Layout, lines: list[int], beside: Cells) -> None:
    """Refuse the rows below a gap at which the numbering stops, unless they are a new player's."""
    players = beside.get(layout.roles.get("player", -1))
    for place, texts in () if "shut" in layout.roles else beside.items():
        pairs = zip(map(whole_in, texts), count(whole_in(texts[0]) or 0))
        end = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        if 3 < end < len(lines) and lines[end] > lines[end - 1] + 1:
            if players and players[end] not in DITTO and not is_number(players[end]):
                continue
            raise AtLine(
                lines[end],
                f"{quote(layout.label(place))} numbers the rows above the gap, and does not go on "
                "here. If this starts a summary, delete its rows. Otherwise number them on.",
            )


def _check_columns(layout: Layout, found: Throws, unread: Cells) -> None:
    """Refuse if the numbers may be totals, or if a column that is left out may be another die."""
    lone = all(len(faces) == 1 for faces in found.faces) and "total" not in layout.roles
    if lone and "shut" not in layout.roles and role_of(layout.label(layout.dice[0])) != "die":
        numbers = [faces[0] or 0 for faces in found.faces]
        if min(numbers) > 1 and max(numbers) > 6:
            raise layout.doubt("its numbers may be those of one die, or may be totals")
    for place, texts in unread.items():
        kind = role_of(cell_at(layout.heads, place))
        numbers = [n for n in map(whole_in, texts) if n is not None]
        faces = [n for n in numbers if n <= limits.SIDES]
        named = kind is not None and (not lone or kind not in (*DICE, "score", "rules"))
        yes_or_no = set(numbers) <= {0, 1} and (0 in numbers or numbers[3:])
        not_a_face = numbers[:1] == [0] or max(numbers, default=0) > 6
        if named or yes_or_no or (not_a_face and counts_rows(texts)):
            continue
        if 2 * len(faces) >= len(texts):
            raise layout.doubt(f"{quote(layout.label(place))} may or may not be a die")
