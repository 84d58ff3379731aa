"""No throw is lost and none is invented, and no throw goes to another player unannounced."""

import csv
import itertools
import json
import random
import re
import warnings
import zipfile

import openpyxl
import pytest
from conftest import CLEAN, quick_and_slow

from shutbox import Rules, fairness, read_log
from shutbox.analysis import luck

TITLES = [["Dice night"], ["Our throws", "room 4"], ["Dice night", "Friday"], ["2026"], ["# mine"]]
NOTES = ["tea break", "new dice", "it fell off, twice", 'she said "hi"', "Thrown on Friday"]
PLAYERS, MARKS = ["Ann", "Bo", "Max"], [" ", "+", "-", ", ", " and "]
FOOTERS = ["Total", "Average", "Thrown on Friday"]


def decorated(rng):
    """The rows of a sheet as a person might keep it, its throws, and the `columns` that read it."""
    dice, header = rng.choice([1, 2, 2, 3]), rng.random() < 0.7
    named = header and rng.random() < 0.7
    kind = rng.choice(["dice", "dice", "total", "throw"]) if header and dice == 2 else "dice"
    throws, player, in_turn = [], "Ann", rng.random() < 0.4
    for turn in range(rng.randint(8, 25)):
        player = rng.choice(PLAYERS) if rng.random() < 0.3 else player
        player = PLAYERS[turn % 3] if in_turn else player
        throws.append((player, [rng.randint(1, 6) for _ in range(dice)]))
    repeat, mark, rows = rng.choice([None, "", '"', "-"]), rng.choice(MARKS), []
    for place, (player, faces) in enumerate(throws):
        same = place and player == throws[place - 1][0] and repeat is not None
        cells = {"dice": faces, "total": [sum(faces)], "throw": [mark.join(map(str, faces))]}[kind]
        rows.append([repeat if same else player][:named] + cells)
    heads = {"dice": [f"Die{n + 1}" for n in range(dice)], "total": ["Total"], "throw": ["Dice"]}
    heads = ["Player"][:named] + heads[kind]
    roles = ["player"][:named] + (
        [f"die_{n + 1}" for n in range(dice)] if kind == "dice" else [kind]
    )
    columns = {
        r: h if header else f"column {'ABC'[n]}"
        for n, (r, h) in enumerate(zip(roles, heads, strict=True))
    }
    if header and rng.random() < 0.5:
        rng.choice(SLIPS)(rng, heads, rows)
    if rng.random() < 0.8:
        add_asides(rng, heads, rows, named)
    rows = rng.sample(TITLES, rng.randint(0, 2)) + [heads][:header] + rows
    expected = [([p][:named], [sum(f)] if kind == "total" else f) for p, f in throws]
    return rows, [[*player, *faces] for player, faces in expected], columns


def add_asides(rng, heads, rows, named):
    """Notes beside and between the throws, a tally and a footer."""
    width = len(heads)
    for row in rows:
        row += [""] * (width - len(row)) + [rng.choice(NOTES) if rng.random() < 0.15 else ""]
    heads.append(rng.choice(["Notes", ""]))
    if rng.random() < 0.4:
        heads += ["", "Face", "Count"]
        for face, row in enumerate(rows[:6], 1):
            row += ["", rng.choice([face, f"face {face}"]), rng.randint(0, 9)]
        rows[6] += ["", "Total", 30]
    for _ in range(rng.randint(0, 4)):
        note = [""] * rng.randrange(width) + [rng.choice(NOTES)]
        rows.insert(rng.randint(0, len(rows)), rng.choice([[], note]))
    if rng.random() < 0.4:
        label = rng.choice(FOOTERS)
        rows += [[], [label, *[rng.randint(3, 90)] * (width - 1) * (named and " " not in label)]]


def a_header_over_two_lines(rng, heads, rows):
    heads[:] = [re.sub(r"(?=\d)", "\n", head) for head in heads]


def a_remark_beside_a_number(rng, heads, rows):
    row = rng.choice(rows)
    row[-1] = f"{row[-1]} (double)"


def a_name_on_a_row_of_its_own(rng, heads, rows):
    place = rng.randrange(1, len(rows))
    if heads[0] == "Player" and rows[place][0] in PLAYERS:
        rows[place : place + 1] = [[rows[place][0]], ["", *rows[place][1:]]]


def a_second_header_in_another_order(rng, heads, rows):
    place = rng.randrange(5, len(rows))
    rows[place:] = [row[::-1] for row in [heads, *rows[place:]]]


def a_label_among_the_names(rng, heads, rows):
    if heads[0] == "Player":
        rows.insert(rng.randrange(1, len(rows)), ["Total"])
        rows.append(["Highest", *rows[0][1:]])


def a_column_of_turns(rng, heads, rows):
    heads.insert(-1, rng.choice(["Roll", "Turn", "Throw no"]))
    for place, row in enumerate(rows):
        row.insert(-1, place // 3 + 1)


SLIPS = [
    a_header_over_two_lines,
    a_remark_beside_a_number,
    a_name_on_a_row_of_its_own,
    a_second_header_in_another_order,
    a_label_among_the_names,
    a_column_of_turns,
]


def save(rows, path, rng):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        book.save(path)
        return
    cells = [str(cell) for row in rows for cell in row]
    mark = rng.choice(",;\t|" + " " * all(re.fullmatch(r"\S+", cell) for cell in cells) * 4)
    with path.open("w", newline="") as file:
        if rng.random() < 0.3 and not any(mark in cell or "\n" in cell for cell in cells):
            file.writelines(mark.join(map(str, row)) + "\n" for row in rows)  # typed by hand
        else:
            csv.writer(file, delimiter=mark).writerows(rows)


def outcome(path, columns=None):
    """The throws, or None if they come with a refusal or a warning, which must name a line."""
    with warnings.catch_warnings(record=True, action="always") as said:
        try:
            log = read_log(path, columns)
        except ValueError as error:
            said.append(warnings.WarningMessage(error, UserWarning, "", 0))
    assert all(re.match(r"log\.\w+, line \d+: ", str(each.message)) for each in said), said[
        0
    ].message
    return None if said else log


@pytest.mark.parametrize("seed", quick_and_slow(range(20), 2))
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_decorated_log_gives_its_throws_or_names_a_line(seed, suffix, tmp_path):
    rng, path, read = random.Random(seed), tmp_path / f"log{suffix}", 0
    for _ in range(60):
        rows, expected, columns = decorated(rng)
        save(rows, path, rng)
        if (log := outcome(path)) is None:
            cured = outcome(path, columns)
            assert cured is None or cured.to_numpy().tolist() == expected, rows
            continue
        assert log.to_numpy().tolist() == expected, rows
        held = sum(any(cell != "" for cell in row) for row in rows)
        assert held - len(log) - len(log.attrs["rows_left_out"]) in (0, 1)  # which is the header
        read += 1
    assert read >= 25


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3,4,new dice\n2,2,\n6,1,", [[3, 4], [2, 2], [6, 1]]),
        (
            'Player,Red die,White die,Shut\nA,3,4,"3;4"\nA,2,6,"2;6"',
            [["A", 3, 4, (3, 4)], ["A", 2, 6, (2, 6)]],
        ),
        ("Die 1,Die 2\n1,2\n3,4\n\nThrown on Friday", [[1, 2], [3, 4]]),
        (
            "Player,Game,Die\nA,1,6\n,,1\ntea break\nA,,2\n,2,3",
            [["A", 1, 6], ["A", 1, 1], ["A", 1, 2], ["A", 2, 3]],
        ),
        ("Player,Die\nAnn\n,6\nBo\n,1", [["Ann", 6], ["Bo", 1]]),
        ("Player,Die\n,6\n,1", [["Player", 6], ["Player", 1]]),
        ("Player,Throw,\n,Die 1,Die 2\nA,3,4", [["A", 3, 4]]),
        ("Player,Dice,\n,1,2\nA,3,4", [["A", 3, 4]]),
        ('"Dice night" results\nPlayer,Die\n"Bo" B,3', [["Bo B", 3]]),
        ("Face,Count,,Die 1,Die 2\n1,4,,3,4\nTotal,9,,5,6", [[3, 4], [5, 6]]),
        ("Game Die1 Die2\n1 5 1\n1 4 3\n2 1 1", [[1, 5, 1], [1, 4, 3], [2, 1, 1]]),
        (
            "Player\tDice\nAnn\n\t5 1\n\t5 2\nBob\n\t4 3",
            [["Ann", 5, 1], ["Ann", 5, 2], ["Bob", 4, 3]],
        ),
        ("Friday night, 3 May\nPlayer;Dice;Shut\nAnn;4, 5;9", [["Ann", 4, 5, (9,)]]),
        ('Player,"Die\n1","Die\n2"\nAnn,3,4', [["Ann", 3, 4]]),
        ("Player,Dice\nAnn,5+6\n-,3 and 4", [["Ann", 5, 6], ["Ann", 3, 4]]),
        (
            "Player,Dice\nAnn,5+6\nTotal,\nMax,1+3\n,4+4",
            [["Ann", 5, 6], ["Max", 1, 3], ["Max", 4, 4]],
        ),
        ("Sum\n7\n12", [[7], [12]]),
        ("Roll,Total\n1,7\n2,5\n1,9", [[7], [5], [9]]),
        ("Dice\n3+4\n6+6", [[3, 4], [6, 6]]),
        ('Name,Roll\nA,"3, 4"\nA,5-1', [["A", 3, 4], ["A", 5, 1]]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_what_stands_beside_the_dice_changes_no_throw(saved, text, expected):
    assert read_log(saved(text)).to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('player,die 1,die 2\nA,3,4\n",2,6\n",5,1\nB,1,1', "line 3: a quotation mark"),
        ('player,game,die 1,die 2\nA,1,3,4\n",",2,6', "line 3: a quotation mark"),
        ('die 1\tdie 2\tnote\n1\t2\t"oops\n3\t4\n5\t6\tsaid "hi\n1\t1', "line 2: a quotation mark"),
        ("die 1,die 2,note\n1,2," + "x" * 200_000, "line 2: a cell has over"),
        ("die 1,die 2\n1,2\nsix,five", "line 3: 'six' is no face"),
        ("Player,Total\nAnn,9\nBob,8 (double)\n,2", "line 3: '8 .double.' is no total"),
        ("Turn,Roll\n1,[5, 1]\n2,[4, 3]", "line 2: the row is wider than its header"),
        ("Player,Roll\nA,3 4\nA,2+2\nB,5,1", "line 4: the faces run on"),
        ("Game,Die 1,Die 2\n1,3,4\nDie 1,Die 2,Game\n5,6,2", "line 3: this header has other"),
        ("Player,Roll,Total\nAnn,1,9\nBob,1,8\nAnn,2,7\nBob,2,11", "line 1: 'Roll' may be a die"),
        ("Player,Throw,Shut\nA,05-Apr,9\nA,03-Apr,7", "line 2: '05-Apr' .* date.* as 4\\+5"),
        ("Player,Throw\nA,6 6\nA,Apr-05\nA,1 1", "line 3: 'Apr-05' .* date"),
        ("3,4\n5,6\nnew dice,next game\n1,1", "line 1: this looks like a throw"),
        (
            "Total,Times\n" + "".join(f"{t},{t % 5}\n" for t in range(2, 13)),
            'counts=.2, 3.*dice="2d6"',
        ),
    ],
    ids=itertools.count(),
)
def test_what_could_lose_a_throw_is_refused(saved, text, words):
    with pytest.raises(ValueError, match=words) as caught:
        read_log(saved(text))
    assert "-p " not in str(caught.value)


def test_a_workbooks_empty_merged_and_uncalculated_cells_are_told_apart(tmp_path):
    def read(rows, *merged):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.create_sheet("Read me").append(["Dice", "2d6"])
        book["Read me"].append(["Tiles", 9])
        book.save(tmp_path / "log.xlsx")
        return read_log(tmp_path / "log.xlsx").to_numpy().tolist()

    assert read([["Note", "Dice"], [None, 1, 2], [None, 3, 4]], "A1:A2", "B1:C1") == [[3, 4]]
    assert read([["Die 1", "Die 2", "Sum"], [3, 4, "=A2+B2"]]) == [[3, 4]]
    with pytest.raises(ValueError, match=r"line 2: cell B2 is a formula.*save it again"):
        read([["Die 1", "Die 2"], [3, "=RANDBETWEEN(1,6)"]])
    with pytest.raises(ValueError, match="line 3: a die's cell is merged"):
        read([["Die 1", "Die 2"], [3, 4], [5]], "A3:B3")


@pytest.mark.parametrize(
    ("text", "words", "last"),
    [
        ("Player,Total\nAnn,9\n,2\nBob,\n,8", "line 4: the next throw went to “Ann”", ["Ann", 8]),
        (
            "Player,Die\nAnn\n,6\ntea break\n,1",
            "line 4: “tea break” was taken for a",
            ["tea break", 1],
        ),
        ("Player,D1,D2\nAnn,3,4\nBo,6,1\nHighest,6,4", "line 4: “Highest”", ["Highest", 6, 4]),
        ("Player,Die\nAnn,3\nTotal,\nMax,6\nAnn,2", "line 4: .* a summary", ["Ann", 2]),
        ("Player,Total\nAnn,9\nBob,rolled 8\nAnn,2", "line 3: “rolled 8”", ["Ann", 2]),
        ("Game Red White\n1 5 1\n1 4 3", "line 1: this was taken for a title", [1, 4, 3]),
        ("Roll,Total\n3,3\n5,8", "line 1: “Roll” was read as a die", [5]),
    ],
)
def test_a_file_with_two_readings_keeps_the_usual_one_and_warns(saved, text, words, last):
    with pytest.warns(UserWarning, match=f"log.csv, {words}") as said:
        log = read_log(saved(text))
    assert log.iloc[-1].tolist() == last and log.attrs["warnings"] == (str(said[0].message),)


def test_a_workbook_warns_of_hidden_rows_stored_zeros_and_rival_sheets(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "log.xlsx"
    for row in ["Die 1", "Die 2"], [3, 4], [5, "=1+1"], [2, 2]:
        book.active.append(row)
    book.active.row_dimensions[2].hidden = True
    for row in ["Player", "Total"], ["Ann", 9]:
        (book["Log"] if "Log" in book else book.create_sheet("Log")).append(row)
    book.save(tmp_path / "blank.xlsx")
    with zipfile.ZipFile(tmp_path / "blank.xlsx") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():  # as some writers store every formula
            new.writestr(name, re.sub(rb"</f><v( ?/>|></v>)", b"</f><v>0</v>", old.read(name)))
    with pytest.warns(UserWarning) as said:
        assert len(read_log(path)) == 3
    rival, hidden, zero = (str(each.message) for each in said)
    assert (
        "“Log” may hold" in rival
        and "line 2: this row is hidden" in hidden
        and "line 3: a formula" in zero
    )


def test_a_sheet_with_moves_never_gives_way_to_one_of_scores(tmp_path):
    book = openpyxl.Workbook()
    sheets = {
        "Log": ["Player,Total,Shut", "Ann,9,9"],
        "Scores": ["Player,Throws,Score", "Ann,5,12"],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row.split(","))
    book.save(tmp_path / "log.xlsx")
    with pytest.raises(ValueError, match="'Scores' and 'Log' all hold throws"):
        read_log(tmp_path / "log.xlsx")


@pytest.mark.parametrize(
    ("text", "cure", "first"),
    [
        ("7\n5\n9\n8\n11", "total: column A", [7]),
        ("31\n52\n66\n14", "throw: column A", [3, 1]),
        ("Player,Roll,Shut\nA,9,9\nA,8,8", "total: Roll", ["A", 9, (9,)]),
        ("1\n19\n20", "1d20", [1]),
        ("1,8\n7,3", "2d8", [1, 8]),
        ("1\n2\n7\n3", None, None),
    ],
)
def test_the_cure_for_numbers_that_are_too_high_cures(saved, text, cure, first):
    with pytest.raises(ValueError) as caught:
        luck.examine(Rules(), read_log(saved(text)))
    found = re.search(r'columns to "(.*)"|-p dice (\w+)', str(caught.value))
    columns, dice = found.groups() if found else (None, None)
    assert (columns or dice) == cure
    if cure:
        log = read_log(saved(text), columns)
        assert luck.examine(Rules(dice=dice or "2d6"), log)[0] and log.iloc[0].tolist() == first


def test_the_review_alone_says_how_to_read_totals(saved):
    with pytest.raises(ValueError, match=r'line 2: .*"total: Roll"'):
        luck.review(Rules(), read_log(saved("Player,Roll,Shut\nAnn,9,9\n,7,3 4")))


@pytest.mark.parametrize(
    ("text", "columns", "first"),
    [
        ("Monday,Friday\n7,5\n9,8\n6,11", "total: Monday", [7]),
        ("Player,Wurf\nA,3 4\nA,6 6", "throw: Wurf", ["A", 3, 4]),
        ("A,3,4\nB,5,6", "die_1: column B, die_2: column C, player: column A", ["A", 3, 4]),
        ("Dice,\n1,2\n3,4", "die_1: column A, die_2: column B", [1, 2]),
        ("one,two,three\n0,1,0\n1,0,0\n0,0,1", None, None),
        ("set,trial,result\n1,1,7\n1,2,5\n2,1,11", "total: result", [7]),
    ],
)
def test_a_doubt_lists_the_headers_and_the_form_and_picks_no_column(saved, text, columns, first):
    with pytest.raises(
        ValueError, match=r"line 1: .* are '.*die_1: HEADER, die_2: HEADER"
    ) as caught:
        read_log(saved(text))
    assert set(re.findall(r"(?:die_.|total|throw): (\w+)", str(caught.value))) == {"HEADER"}
    assert not columns or read_log(saved(text), columns).iloc[0].tolist() == first


def test_the_call_that_a_tally_is_sent_to_works(saved):
    for first, text in (2, "Total,Times\n"), (1, ""):
        text += "".join(f"{n},{9 - abs(n - 7)}\n" for n in range(first, 6 * first + 1))
        with pytest.raises(ValueError) as caught:
            read_log(saved(text))
        test = eval(re.search(r"fairness\(.*\)", str(caught.value))[0], {"fairness": fairness})
        assert test.counts.index[0] == first and test.counts[6] == 8


def test_what_was_read_fits_any_file_format(saved):
    attrs = read_log(saved("A title\n" + CLEAN + "Total,,27,32")).attrs
    assert json.loads(json.dumps(attrs))["reasons"] == {"a title": [1], "a summary": [12]}
