"""Which line of a sheet is its header, and what that says over each column."""

import re
from collections import Counter
from itertools import islice, pairwise, takewhile, zip_longest

from .cells import face_in, is_number, mostly, whole_in
from .columns import Column, Doubt, alike, letter, proposes
from .naming import Named
from .sheets import Row, Sheet, cell_at, is_remark

TOP = 100  # rows in which the header is looked for
_ALONE = {"total", "totals", "sum", "dice total"}  # headers that a lone column may have
_OVER = {"dice", "die", "throw", "throws", "roll", "rolls", "faces"}  # and that may span several

Found = tuple[int | None, int]  # the header's line, if any, and the first line that may be a throw


def numbers_in(row: Row) -> int:
    return sum(map(is_number, row))


def _plain(row: Row) -> bool:
    """Whether a row is several numbers, and nothing else."""
    return sum(map(bool, row)) > 1 and 0 < numbers_in(row) == sum(t not in ("", "-") for t in row)


class Top:
    """The top of a sheet, with a method for each rule that may find its header.

    numbered: the lines with a number. scores: each line of words, with the roles it speaks of.
    """

    def __init__(self, sheet: Sheet, named: Named):
        self.rows = rows = dict(islice(sheet.rows.items(), TOP))
        self.wanted = {alike(head) for head in named.values() if head}
        self.numbered = [n for n, row in rows.items() if numbers_in(row) and not is_remark(row[0])]
        self.width = max((sum(map(bool, rows[n])) for n in self.numbered), default=2)
        throws = [n for n in self.numbered if _plain(rows[n]) and mostly(face_in, rows[n])]
        scores = {n: sum(map(proposes, r)) for n, r in rows.items() if self._may_head(r, sheet)}
        self.scores = {n: s for n, s in scores.items() if s > 1 or not throws or n < throws[0]}

    def _may_head(self, row: Row, sheet: Sheet) -> bool:
        """A title is one cell above rows of several, or a remark. Spaces part its words too."""
        dice = any(re.fullmatch(r"\D+\d", text) and proposes(text) for text in row)  # as Die1
        remark = is_remark(row[0]) and row[0] != "#" and sum(map(proposes, row)) < 2
        title = sum(map(bool, row)) < 2 <= self.width or (sheet.separator == " " and not dice)
        return not (numbers_in(row) or remark or title)

    def header(self) -> Found:
        found = self.as_named() or self.over_a_lone_column() or self.speaking_of_most_roles()
        return found or self.holding_a_number() or self.just_above_the_numbers()

    def as_named(self) -> Found | None:
        lines = (n for n, row in self.rows.items() if self.wanted <= set(map(alike, row)))
        return next(((n, n + 1) for n in lines), None) if self.wanted else None

    def over_a_lone_column(self) -> Found | None:
        """Words over a lone column count only if they call for another role than a die."""
        if self.width > 1 or not self.numbered or max(self.scores.values(), default=0) > 1:
            return None
        title, first, rows = self._above(self.numbered[0]), self.numbered[0], self.rows
        other = title and (rows[title][-1].lower() in _ALONE or not whole_in(rows[first][-1]))
        return (title if other else None), first

    def speaking_of_most_roles(self) -> Found | None:
        if not any(self.scores.values()):
            return None
        best = [n for n, score in self.scores.items() if score == max(self.scores.values())]
        line = max(n for n in best if not any(best[0] < m < n for m in self.numbered))
        return line, line + 1

    def holding_a_number(self) -> Found | None:
        """As with a year among the headers, or 1 and 2 under "Dice"."""
        for line, after in pairwise(self.numbered[:2]):
            row, below = self.rows[line], self.rows[after]
            over = [text for text, under in zip(row, below, strict=False) if is_number(under)]
            if sum(map(proposes, row)) > 1 and any(map(proposes, over)):
                return line, line + 1
            if alike("".join(self.rows.get(line - 1, []))) in _OVER and row == ["1", "2"]:
                return line - 1, line
        return None

    def just_above_the_numbers(self) -> Found:
        for line in self.numbered:
            row, words = self.rows[line], self._above(line)
            places = [place for place, text in enumerate(row) if is_number(text)]
            covered = words and all(cell_at(self.rows[words], place) for place in places)
            if words and covered and sum(map(bool, row)) > 1:
                return words, words + 1
            if _plain(row):
                break
        first = min(self.scores or self.rows)
        return (None, self.numbered[0]) if self.numbered else (first, first + 1)

    def _above(self, line: int) -> int | None:
        return max((n for n in self.scores if n < line), default=None)


def heads_of(sheet: Sheet, header: int, named: Named) -> tuple[list[tuple[str, ...]], list[int]]:
    """The words over each column, and their lines: two, where "Dice" stands over their names."""
    for lines in [header, header + 1], [header - 1, header]:
        upper, lower = (sheet.rows.get(line, []) for line in lines)
        pairs = list(zip_longest(upper, lower, fillvalue=""))
        start = next((p for p, (over, _) in enumerate(pairs) if alike(over) in _OVER), len(pairs))
        under = list(takewhile(lambda pair: not pair[0] and pair[1], pairs[start + 1 :]))
        names = [name for _, name in pairs[start : start + 1 + len(under)]]
        if not under or not names[0] or (lines[1] == header and len(list(filter(None, upper))) < 2):
            continue
        if any(map(is_number, lower)) and not _numbers_dice(sheet, lines[1], names, upper, named):
            continue
        heads = [tuple(filter(None, pair)) for pair in pairs]
        heads[start : start + len(names)] = [(pairs[start][0], name) for name in names]
        return heads, lines
    return [(head,) for head in sheet.rows[header]], [header]


def _numbers_dice(sheet: Sheet, line: int, names: Row, heads: Row, named: Named) -> bool:
    """Whether a row such as 1, 2 under "Dice" numbers them, and is no throw."""
    row, counting = sheet.rows[line], [str(n + 1) for n in range(len(names))]
    if names != counting or list(filter(None, row)) != counting:
        return False
    start, after = row.index("1"), next((r for n, r in sheet.rows.items() if n > line), [])
    if any(top < line <= bottom for top, bottom, _, _ in sheet.merged):
        return True
    if any(head and text for head, text in zip(heads[:start], after, strict=False)):
        return True  # a first throw would have the name or the game that the next one has
    if named.get("die_1"):
        return False
    words = f"line {line} may be a throw or, if it numbers the dice, is to be deleted"
    raise Doubt(words, columns_of([(head,) for head in heads], [row]))


def columns_of(heads: list[tuple[str, ...]], rows: list[Row]) -> list[Column]:
    texts = [" ".join((p[-1] if p[1:] and proposes(p[-1]) else " ".join(p)).split()) for p in heads]
    times, columns = Counter(map(alike, texts)), []
    for place in range(max([len(heads), *map(len, rows)])):
        head, parts = (texts[place], heads[place]) if place < len(heads) else ("", ())
        cells = [cell_at(row, place) for row in rows]
        if head or any(cells):
            label = head if head and times[alike(head)] == 1 else letter(place)
            columns.append(Column(place, head, label, cells, parts[:2] if parts[1:] else ()))
    return columns
