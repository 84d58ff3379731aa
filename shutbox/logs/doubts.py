"""Warnings, where a file has two readings: the line, what was assumed, and how to say otherwise."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from .cells import DITTO, is_number
from .layout import Layout
from .rows import Throws
from .sheets import cell_at, is_remark

Doubts = Iterator[tuple[int, str]]
MOST = 5  # of each kind


def doubts_of(layout: Layout, throws: Throws) -> Iterator[str]:
    for kind in _of_the_file, _of_words_among_the_dice, _of_headings, _of_labels:
        yield from (f"line {line}: {words}" for line, words in islice(kind(layout, throws), MOST))


def _of_the_file(layout: Layout, throws: Throws) -> Doubts:
    top, sheet, (die, *others) = [*layout.header, *throws.lines][0], layout.sheet, layout.dice
    for rival in layout.rivals:
        yield top, f"“{sheet.name}” was read, but “{rival}” may hold throws too. Set sheet to say."
    unused = [column for column in layout.columns if column.place not in layout.places]
    totals = [column.label for column in unused if column.holds_totals or column.holds_throws]
    if totals and "die_1" in layout.roles and not others and not layout.named:
        yield top, f"“{die.label}” was read as a die, and “{totals[0]}” left out. Set columns."
    numbered = [n for n, row in sheet.rows.items() if n < top and any(map(is_number, row))]
    for line in numbered[:1] if numbered[2:] else ():
        yield line, f"the rows from here to line {top} were taken for titles. Keep just one header."
    for line in sorted(set(sheet.hidden_lines).intersection(throws.lines)):
        yield line, "this row is hidden, and was read as a throw. Unhide it, or delete it."
    for line, place in sheet.zero_formulas:
        if place in layout.places and line in layout.rows:
            yield line, "a formula's stored value is 0, which was believed. Recalculate, and save."


def _of_words_among_the_dice(layout: Layout, throws: Throws) -> Doubts:
    spaced, player = layout.sheet.separator == " ", layout.roles.get("player")
    for line, reason in throws.left_out.items():
        row = layout.sheet.rows[line]
        dice = " ".join(cell_at(row, die.place) for die in layout.dice).strip()
        title = reason == "a title" and not (layout.header or layout.named or is_remark(row[0]))
        named = reason == "a note" and player and cell_at(row, player.place)
        again = layout.dice[0].head.lower() in dice.lower() and layout.header  # the header again
        header = layout.dice[2:] or re.search("(?i)total|sum|game|turn", dice)
        numbers = re.search(r"^\W*\d\d?\b" if title else r"\d", dice)
        if title and spaced and row[len(layout.dice) - 1 :] and header:
            yield line, "this was taken for a title. If it is a header, put commas between columns."
        elif numbers and (title or (named and not again)):
            yield line, f"“{dice[:40]}” was taken for {reason}. For a throw, write only numbers."


def _of_headings(layout: Layout, throws: Throws) -> Doubts:
    """A row with no throw may be a heading for the rows below it, or only a note."""
    for role, names in throws.names.items() if throws.left_out else ():
        cells = dict(zip(layout.rows, layout.cells(layout.roles[role]), strict=True))
        read, above = dict(zip(throws.lines, names, strict=True)), list[int]()
        known = {cells[line].casefold() for line in read}
        for line, text in cells.items():
            if line not in read:
                aside = text in DITTO or is_remark(text) or throws.left_out[line] == "a summary"
                above += [] if aside else [line]
                continue
            for n in above if text in DITTO else ():
                words, name = cells[n], read[line]
                if words.casefold() != name.casefold():
                    yield n, f"the next throw went to “{name}”, not “{words}”. Name its {role}."
                elif words.casefold() not in known and words.count(" ") != names[0].count(" "):
                    yield n, f"“{words}” was taken for a {role}. If it is a note, move it aside."
            above = []


def _of_labels(layout: Layout, throws: Throws) -> Doubts:
    """A label at the foot may be taken for a player, and a player called Max for a label."""
    players = throws.names.get("player", [])
    times = Counter(map(str.casefold, players))
    columns = list(zip(*set(throws.faces), strict=False))
    extremes = [tuple(pick(face or 0 for face in die) for die in columns) for pick in (max, min)]
    for line, faces, shut, name in reversed([*zip(*throws[:3], players, strict=False)][-MOST:]):
        if times[name.casefold()] > 1 or shut:
            break
        like_a_label = re.search("(?i)est$|^(most|least|worst)$", name)
        if like_a_label or max(times.values()) > (1 if faces in extremes else 2):
            yield line, f"“{name}” was taken for a player with one throw. If a summary, delete it."
    for line, reason in throws.left_out.items() if players else ():
        name = cell_at(layout.sheet.rows[line], layout.roles["player"].place).lower()
        footer = line > throws.lines[-1] and throws.left_out.get(line - 1) == reason
        if reason == "a summary" and name in ("max", "min") and (times[name] or not footer):
            yield line, "this row was taken for a summary. If it is a player's, add an initial."
