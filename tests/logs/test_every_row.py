"""No throw is lost, none is invented, and none goes to another player."""

import csv
import json
import random
import re

import openpyxl
import pytest
from conftest import CLEAN, quick_and_slow

from shutbox import read_log
from shutbox.logs.copies import copy_of

TITLES = [["Dice night"], ["Our throws", "room 4"], ["Dice night", "Friday"], ["2026"], ["# mine"]]
NOTES = ["tea break", "new dice", "it fell off, twice", 'she said "hi"', "Thrown on Friday"]
PLAYERS, MARKS = ["Ann", "Bo", "Cy"], [" ", "+", "-", ", ", " and "]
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
    return rows, [[*player, *faces] for player, faces in expected], columns | {"count": None}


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
    """The throws, or None if they are refused, which must be with a line."""
    try:
        return read_log(path, columns)
    except ValueError as error:
        refusal = str(error)
    assert re.match(r"log\.\w+, line \d+: ", refusal)
    return None


@pytest.mark.parametrize("seed", quick_and_slow(range(20), 2))
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_decorated_log_gives_its_throws_or_names_a_line(seed, suffix, tmp_path):
    rng, path, read = random.Random(seed), tmp_path / f"log{suffix}", 0
    for _ in range(60):
        rows, expected, columns = decorated(rng)
        save(rows, path, rng)
        if (log := outcome(path)) is None and (log := outcome(path, columns)) is None:
            continue
        assert log.to_numpy().tolist() == expected, rows
        held = sum(any(cell != "" for cell in row) for row in rows)
        assert held - len(log) - len(log.attrs["rows_left_out"]) in (0, 1)  # which is the header
        read += 1
    assert read >= 15


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Red die,White die,Shut\n3,4,"3;4"\n2,6,"2;6"', [[3, 4, (3, 4)], [2, 6, (2, 6)]]),
        ("Player,Game,Die\nA,1,6\ntea break\nA,,2\n,2,3", [["A", 1, 6], ["A", 1, 2], ["A", 2, 3]]),
        ("Player,Die\n,6\n,1", [["Player", 6], ["Player", 1]]),
        ('"Dice night" results\nPlayer,Die\n"Bo" B,3', [["Bo B", 3]]),
        ("Game Die1 Die2\n1 5 1\n1 4 3\n2 1 1", [[1, 5, 1], [1, 4, 3], [2, 1, 1]]),
        ("Friday night, 3 May\nPlayer;Dice;Shut\nAnn;4, 5;9", [["Ann", 4, 5, (9,)]]),
        ('Player,"Die\n1","Die\n2"\nAnn,3,4', [["Ann", 3, 4]]),
        ("Player,Dice\nAnn,5+6\n-,3 and 4", [["Ann", 5, 6], ["Ann", 3, 4]]),
        ("Player,Die\nAnn,1\nMax,5\nMax,1\nTotal,7", [["Ann", 1], ["Max", 5], ["Max", 1]]),
        ("Child,Die 1,Die 2\nAnn,4,5\nMax,6,2\nMax,2,1", [[4, 5], [6, 2], [2, 1]]),
        ("Game,Roll,Die 1,Die 2,Doubles\n1,1,3,3,1\n1,2,1,2,0", [[1, 3, 3], [1, 1, 2]]),
        ("Roll,Die 1,Die 2\n1,3,4\n2,1,2\n3\n4", [[3, 4], [1, 2]]),
        ("Dice\nClass 4B\nPlayer,Game,Die 1,Die 2,Shut\nA,1,3,4,7", [["A", 1, 3, 4, (7,)]]),
        ("Player,Dice,,Shut\n,Die 1,Die 2\nA,3,4,7", [["A", 3, 4, (7,)]]),
        ("Name,Dice,Tiles\nAnn,3-4,3-4", [["Ann", 3, 4, (3, 4)]]),
        ('Name,Die 1,Die 2,Shut,Notes\nAnn,4,5,9,", then he left"', [["Ann", 4, 5, (9,)]]),
        ('Die 1,Die 2,Notes\n1,2,"fell off,\ntwice"\n3,4', [[1, 2], [3, 4]]),
        ("Name,Roll,Tiles\nAnn,9,9\n,7,3+4", [["Ann", 9, (9,)], ["Ann", 7, (3, 4)]]),
        ("die 2,die 1\n4,3\n6,6", [[3, 4], [6, 6]]),
        ("Dice\n3+4\n6+6", [[3, 4], [6, 6]]),
        ('Name,Roll\nA,"3, 4"\nA,5-1', [["A", 3, 4], ["A", 5, 1]]),
        ("# Red die, bought 2015\n# throws: 2\n2\n3", [[2], [3]]),
    ],
)
def test_what_stands_beside_the_dice_changes_no_throw(saved, text, expected):
    assert read_log(saved(text)).to_numpy().tolist() == expected


@pytest.mark.parametrize("text", ["Sum\n6\n5", "Sum of dice\n6\n5", "Turn Total\n1 6\n2 5"])
def test_totals_are_never_taken_for_a_die(saved, text):
    assert read_log(saved(text)).to_dict("list") == {"total": [6, 5]}


def test_names_that_are_garbled_stay_apart(saved):
    log = read_log(saved("Player,Die\nミオ,3\nミナ,4\nann,1\nAnn,2".encode("shift_jis")))
    assert log["player"].nunique() == 3 and "save it as UTF-8" in log.attrs["read"]


def test_a_stray_return_in_a_workbook_makes_no_player(saved):
    log = read_log(saved([["Player", "Die"], ["Ann", 3], ["Ann_x000D_", 4]], "log.xlsx"))
    assert log["player"].tolist() == ["Ann", "Ann"]


def test_what_was_read_fits_any_file_format(saved):
    attrs = read_log(saved("A title\n" + CLEAN + "Total,,27,32")).attrs
    assert json.loads(json.dumps(attrs))["reasons"] == {"a title": [1], "a summary": [12]}


@pytest.mark.parametrize(
    ("text", "faces"),
    [("Mon,356\nMon,214\nMon,4\nTue,132", [3, 3, 1, 3]), ("Mon,35126\nTue,44215", [5, 5])],
)
def test_a_throw_of_many_dice_is_no_title(saved, text, faces):
    assert read_log(saved(text), "throw: column B").count(axis=1).tolist() == faces


@pytest.mark.parametrize(("name", "encoding"), [("Hélène", "mac_roman"), ("Müller", "cp850")])
def test_a_guessed_encoding_is_named(saved, name, encoding):
    text = f"Player,Die\n{name},3"
    said = read_log(saved(text.encode(encoding))).attrs["read"]
    assert re.search(r"taken for \S+; .* save it as UTF-8", said)
    assert "taken for" not in read_log(saved(text)).attrs["read"]


def test_a_runs_copy_reads_as_its_log_did(saved):
    path = saved([["Player", "Die"], ["Ann\nLee", 3], ["Max", 4], ["max", 1]], "log.xlsx")
    log = read_log(path)[:2]
    assert read_log(saved(copy_of(log, path)[0], "log.throws.csv")).equals(log)


def test_a_name_is_one_player_however_its_accent_is_typed(saved):
    assert read_log(saved("Player,Die\nZo\u00eb,3\nZoe\u0308,4"))["player"].nunique() == 1


def test_numbering_may_start_again_for_another_player(saved):
    assert len(read_log(saved("Pupil,Roll no,Die\nA,1,3\nA,2,3\nA,3,1\nA,4,3\n\nB,1,6"))) == 5


def test_a_column_that_may_hold_the_moves_is_pointed_out(saved):
    path = saved("Your name,First die,Second die,Which tiles did you shut?\nAnn,3,4,3+4")
    assert '-p columns "shut: HEADER"' in read_log(path).attrs["read"]
    assert "columns" not in read_log(path, "shut: Which tiles did you shut?").attrs["read"]
