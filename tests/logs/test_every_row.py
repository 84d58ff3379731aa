"""No throw is lost and none is invented, and a cure that a message offers works."""

import csv
import json
import random
import re
import shlex

import openpyxl
import pytest
from conftest import CLEAN, quick_and_slow

from shutbox import Rules, fairness, read_log
from shutbox.analysis import luck

TITLES = [["Dice night"], ["Our throws", "room 4"], ["Dice night", "Friday"], ["2026"], ["# mine"]]
NOTES = ["tea break", "new dice", "it fell off, twice", 'she said "hi"', "Thrown on Friday"]
FOOTERS = ["Total", "Average", "Thrown on Friday"]


def decorated(rng):
    """Known throws, and the rows of a sheet that holds them as a person might keep it."""
    dice, header = rng.choice([1, 2, 2, 3]), rng.random() < 0.7
    named = header and rng.random() < 0.7
    kind = rng.choice(["dice", "dice", "total", "throw"]) if header and dice == 2 else "dice"
    throws, player = [], "Ann"
    for _ in range(rng.randint(8, 25)):
        player = rng.choice(["Ann", "Bo", "Max"]) if rng.random() < 0.3 else player
        throws.append((player, [rng.randint(1, 6) for _ in range(dice)]))
    repeat, mark, rows = rng.choice([None, "", '"']), rng.choice([" ", "+", "-", ", "]), []
    for place, (player, faces) in enumerate(throws):
        same = place and player == throws[place - 1][0] and repeat is not None
        cells = {"dice": faces, "total": [sum(faces)], "throw": [mark.join(map(str, faces))]}[kind]
        rows.append([repeat if same else player][:named] + cells)
    heads = {"dice": [f"Die {n + 1}" for n in range(dice)], "total": ["Total"], "throw": ["Dice"]}
    heads, width = ["Player"][:named] + heads[kind], len(rows[0])
    for row in rows:
        row.append(rng.choice(NOTES) if rng.random() < 0.15 else "")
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
    rows = rng.sample(TITLES, rng.randint(0, 2)) + [heads][:header] + rows
    expected = [([p][:named], [sum(f)] if kind == "total" else f) for p, f in throws]
    return rows, [[*player, *faces] for player, faces in expected]


def save(rows, path, rng):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([None if cell == "" else cell for cell in row])
        book.save(path)
        return
    mark = rng.choice(",;\t")
    with path.open("w", newline="") as file:
        if rng.random() < 0.3 and not any(mark in str(cell) for row in rows for cell in row):
            file.writelines(mark.join(map(str, row)) + "\n" for row in rows)  # typed by hand
        else:
            csv.writer(file, delimiter=mark).writerows(rows)


@pytest.mark.parametrize("seed", quick_and_slow(range(20), 2))
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_decorated_log_gives_its_throws_or_a_refusal_with_the_line(seed, suffix, tmp_path):
    rng, path, read = random.Random(seed), tmp_path / f"log{suffix}", 0
    for _ in range(60):
        rows, expected = decorated(rng)
        save(rows, path, rng)
        try:
            log = read_log(path)
        except ValueError as error:
            assert re.match(r"log\.\w+, line \d+: ", str(error)), (error, rows)
            if columns := suggested(error, "columns"):
                read_log(path, columns)
            continue
        assert log.to_numpy().tolist() == expected, rows
        held = sum(any(cell != "" for cell in row) for row in rows)
        assert held - len(log) - len(log.attrs["rows_left_out"]) in (0, 1)  # which is the header
        read += 1
    assert read >= 45


def suggested(error, name):
    found = re.search(rf"""-p {name} ("[^"]*"|'[^']*'|\w+)""", str(error))
    return found and shlex.split(found[1])[0]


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
            "Player,Game,Die\nA,1,6\n,,1\ntea break\n,,2\n,2,3",
            [["A", 1, 6], ["A", 1, 1], ["A", 1, 2], ["A", 2, 3]],
        ),
        ("Player,Die\nAnn\n,6\nBo\n,1", [["Ann", 6], ["Bo", 1]]),
        ("Player,Die\n,6\n,1", [["Player", 6], ["Player", 1]]),
        ("Player,Throw,\n,Die 1,Die 2\nA,3,4", [["A", 3, 4]]),
        ("Player,Dice,\n,1,2\nA,3,4", [["A", 3, 4]]),
        ('"Dice night" results\nPlayer,Die\n"Bo" B,3', [["Bo B", 3]]),
        ("Face,Count,,Die 1,Die 2\n1,4,,3,4\nTotal,9,,5,6", [[3, 4], [5, 6]]),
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
        ("3,4\n5,6\nnew dice,next game\n1,1", "line 1: this looks like a throw"),
        (
            "Total,Times\n" + "".join(f"{t},{t % 5}\n" for t in range(2, 13)),
            'counts=.2, 3.*dice="2d6"',
        ),
    ],
    ids=range(7),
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
    ("text", "cure", "first"),
    [
        ("7\n5\n9\n8\n11", "total: column A", [7]),
        ("7\n8\n8\n7", "total: column A", [7]),
        ("Monday,Friday\n7,5\n9,8\n6,11", "total: Monday", [7]),
        ("31\n52\n66\n14", "throw: column A", [3, 1]),
        (
            "Player,Roll,Shut\nA,9,9\nA,8,8",
            "total: Roll, player: Player, shut: Shut",
            ["A", 9, (9,)],
        ),
        ("Player,Wurf\nA,3 4\nA,6 6", "throw: Wurf", ["A", 3, 4]),
        ("A,3,4\nB,5,6", "die_1: column B, die_2: column C, player: column A", ["A", 3, 4]),
        ("Dice,\n1,2\n3,4", "die_1: column A, die_2: column B", [1, 2]),
        ("First name,Last name,Rot\nA,B,3", "die_1: Rot, player: First name", ["A", 3]),
        ("1\n19\n20", "1d20", [1]),
        ("1,8\n7,3", "2d8", [1, 8]),
        ("Player,Mood\nA,fine\nB,grim", None, None),
        ("Rot,Blau\n3,4\n5,x", None, None),
        ("1\n2\n7\n3", None, None),
    ],
)
def test_a_cure_cures(saved, text, cure, first):
    with pytest.raises(ValueError) as caught:
        luck.examine(Rules(), read_log(saved(text)))
    columns, dice = (suggested(caught.value, name) for name in ("columns", "dice"))
    assert (columns or dice) == cure
    if cure:
        log = read_log(saved(text), columns)
        assert luck.examine(Rules(dice=dice or "2d6"), log)[0] and log.iloc[0].tolist() == first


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
