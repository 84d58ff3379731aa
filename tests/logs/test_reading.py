"""Logs as people save them."""

import datetime
import itertools
import zipfile

import openpyxl
import pandas as pd
import pytest
from conftest import CLEAN

from shutbox import Rules, TooLarge, read_log, review
from shutbox.support import limits

PUB = Rules()


ROWS = [line.split(",") for line in CLEAN.splitlines()]
SAVED = {
    "semicolons": CLEAN.replace(",", ";")
    .replace("3 9", "3,9")
    .replace("\n", "\r\n")
    .encode("cp1252"),
    "tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "mark": CLEAN.replace(",", ", ").encode("utf-8-sig"),
    "title": (
        "Dice night, room 4\n2026\n,,,,\n\n" + CLEAN.replace("\nNA", "\n\n,,,,\nNA", 1)
    ).encode(),
    "case": CLEAN.replace(
        "player,game,die 1,die 2,shut", "PLAYER,Game #,RedDie,white_dice,Tiles shut"
    )
    .replace("Zoë,2", "zoË,2")
    .encode(),
    "extra": "\n".join(
        f'{n},"a\nb",{",".join(r)},{"dice total" if not n else 7}' for n, r in enumerate(ROWS)
    ).encode(),
    "names once": CLEAN.replace("\nNA,1", "\n,").replace("\n,,6,6", "\nNA,1,6,6").encode(),
    "spellings": CLEAN.replace("2 3 4", "4+3+2")
    .replace("1,1,\n", "1,1,-\n")
    .replace(",8", ",8.0")
    .replace("3,,", "3.0,-,")
    .encode(),
    "class": CLEAN.replace("player", "Student").replace("shut", "Tiles closed").encode(),
    "form": CLEAN.replace("player", "Player's name")
    .replace("die ", "Roll ")
    .replace("shut", "Which tiles did you shut?")
    .encode(),
    "short": CLEAN.replace("player", "Name").replace("die ", "D").replace("shut", "Move").encode(),
    "merged": CLEAN.replace("die 1,die 2", "Dice,").encode(),
    "two headers": CLEAN.replace("die 1,die 2,shut", "Dice,,shut\n,,Red,White").encode(),
    "zero": CLEAN.replace("3,,", "3,0,").replace("1,1,\n", "1,1,no move\n").encode(),
    "totals": (CLEAN.replace("3,,", "3,n/a,") + "Total,,27,32,\nMax,,6,6\n").encode(),
    "tally beside": CLEAN.replace("shut", "shut,,Face,Count")
    .replace("3 4", "3 4,,Total,9")
    .encode(),
    "pasted": CLEAN.replace("Zoë,2", ",".join(ROWS[0]) + "\nZoë,2").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_log_reads_alike_however_it_was_saved(saved, form):
    clean = read_log(saved(CLEAN))
    assert clean.iloc[7].tolist() == ["NA", 1, 3, pd.NA, (1, 2)]
    pd.testing.assert_frame_equal(read_log(path := saved(SAVED[form])), clean)
    assert path.read_bytes() == SAVED[form]


def test_a_workbook(saved):
    cells = [[int(c) if c.isdigit() else c or None for c in row] for row in ROWS]
    rows = [[None] * 5, ["Our dice", *[None] * 4], [None] * 5, *cells]
    pd.testing.assert_frame_equal(read_log(saved(rows, "log.xlsx")), read_log(saved(CLEAN)))
    rows[4][4] = datetime.datetime(2026, 5, 4)
    with pytest.raises(ValueError, match=r"log.xlsx, line 5: .* a date"):
        read_log(saved(rows, "log.xlsx"))


@pytest.mark.parametrize(
    "text",
    ["3,4\n6,6\n", "My dice\n3 4\n6 6", "# dice, 1 2\n\n3;4\n6;6;\n", "die 2,die 1\n4,3\n6,6"],
)
def test_throws_alone(saved, text):
    assert read_log(saved(text)).to_dict("list") == {"die_1": [3, 6], "die_2": [4, 6]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("player,die 1,die 2,shut\n", "no throws"),
        ("red,blue\n3,4", "headers are 'red' and 'blue'.*die_1: HEADER"),
        ("Würfel 1;Würfel 2;Notiz für die Runde\n3;4;Pech", "headers are 'Würfel 1', 'Würfel 2'"),
        ("dice_id,roll_num,result\n1,1,4\n1,2,6\n2,1,3", "not clear which columns"),
        ("Roll,Red,Blue\n1,3,4\n2,5,6\n1,2,2", "not clear which columns are the dice"),
        ("Dice kept,Die 1,Die 2\n1,3,4\n2,5,6", "may or may not be a die"),
        ("First name,Last name,Die 1\nA,B,3", "could be the column for player"),
        ("6,9,7,11,4,8,7,5,10,6,8,7", "12 numbers, which is too many"),
        ("7," * 10_000, "10,000 numbers"),
        ("3\n0\n9", "line 2: 0 is no face"),
        ("face,count\n1,20\n2,31", "tally"),
        ("die,times\n2,5\n1,4", "tally"),
        ("face,red die\n1,2\n2,3\n3,1\n4,4\n5,2\n6,1", "tally"),
        ("1,2\n2,3\n3,1\n4,4\n5,2\n6,1", "tally"),
        ("1,2,3,4,5,6\n4,2,3,1,5,2", "tally"),
        (CLEAN.replace("3 9", "3.9"), "line 4: .*decimal number"),
        (CLEAN.replace("3 9", "03-Sep"), "line 4: .*date"),
        (CLEAN.replace("3 9", "3,9"), "line 4: the tiles run on"),
        (CLEAN.replace("6,6", "6,x"), "line 4: 'x' is no face"),
        (SAVED["extra"].replace(b"6,6", b"6,7"), "line 7: .*no die ever shows 7"),
        (SAVED["title"].replace(b"3,4,7", b"4,5,9"), "line 12: Tile 9 is already shut"),
        (CLEAN.replace("2,6,8", "2,6,7"), "line 5: That makes 7, but you threw 8"),
        (CLEAN.replace("2,6,8", "2,6,"), "line 5: Nothing is shut, but .* 8"),
        (CLEAN.replace("2,6,8", "2,,2"), "line 5: This board must throw all 2 dice"),
        (CLEAN.replace("Zoë,2", "Zoë,1"), "line 10: Game 1 of Zoë is already over"),
        (CLEAN.replace("NA", '"NA', 1), "quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    ],
    ids=itertools.count(),
)
def test_a_fault_is_named_with_its_line(saved, text, message):
    with pytest.raises(ValueError, match=message):
        review(PUB, read_log(saved(text)))


@pytest.mark.parametrize("limit", ["LOG_BYTES", "LOG_THROWS", "LOG_CELLS"])
def test_a_log_past_a_limit(saved, limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 8)
    with pytest.raises(TooLarge, match="the limit is 8"):
        read_log(saved(CLEAN))


def test_a_formula_that_failed_is_no_face(saved):
    with pytest.raises(ValueError, match="line 3: '#DIV/0!' is no face"):
        read_log(saved([["die 1", "die 2"], [1, 2], [3, "#DIV/0!"]], "log.xlsx"))


@pytest.mark.parametrize(
    ("text", "columns", "lines"),
    [
        ("Dice thrown,Die 1,Die 2\n2,3,4\n2,6,2", ("Dice thrown",), ()),
        ("Roll 1,Roll 2,Total\n3,4,7\n6,2,8", ("Total",), ()),
        ("#,Throw 1,Throw 2\n1,3,4\n2,6,2", ("#",), ()),
        (",Die 1,Die 2\n,3,4\n,6,2\nMedian,3,4\nMax,6,6", (), (4, 5)),
        ("Die 1,Die 2,Label\n3,4\n6,2\n3,4,Median\n6,6,Max", ("Label",), (4, 5)),
        ("Die 1,Die 2,,Face,Count\n3,4,,1,0\n6,2,,2,1\n,,,3,1", ("Face", "Count"), (4,)),
        ("# Red dice, bought 2015\n# a remark\n3,4\n# tea\n6,2", (), (1, 2, 4)),
        ("Die 1,Die 2" + "," * 16_382 + "\n3,4" + "," * 16_382 + "\n6,2", (), ()),
    ],
    ids=itertools.count(),
)
def test_what_is_left_out_is_said(saved, text, columns, lines):
    log = read_log(saved(text))
    assert log.to_dict("list") == {"die_1": [3, 6], "die_2": [4, 2]}
    assert (
        set(columns) <= set(log.attrs["columns_left_out"]) and log.attrs["rows_left_out"] == lines
    )
    assert all(name in log.attrs["read"] for name in (*columns, *log.attrs["columns"].values()))


def test_a_player_called_max_and_footers_without_a_known_word(saved):
    assert read_log(saved("Player,Die\nAnn,3\nMax,6"))["player"].tolist() == ["Ann", "Max"]
    throws = "Nr,Die 1,Die 2\n1,3,4\n2,6,2\n3,5,5\n4,1,2\n"
    for footer in "Mittel,4,3", ",15,13":
        assert read_log(saved(throws + footer)).attrs["rows_left_out"] == (6,)
    assert len(read_log(saved("# Red dice, bought 2015\n# a remark\n# one more\n2\n3"))) == 2


def test_the_user_says_which_columns(saved):
    path = saved(CLEAN.replace("player,game,die 1,die 2", 'Kind,game,Rot,"Weiß, alt"'))
    named = {"die_1": "ROT", "Die 2": "weiß, alt", "player": "Kind"}
    for columns in named, "die_1: Rot, die_2: Weiß, alt, player: column A":
        pd.testing.assert_frame_equal(read_log(path, columns), read_log(saved(CLEAN, "b.csv")))
    assert list(read_log(path, {"die_1": "Rot", "shut": None})) == ["game", "die_1"]
    for columns, cause in [
        ({"die_1": "Blau"}, "no single column headed 'Blau'.*'Rot'"),
        ({"die_2": "Rot"}, "from die_1 up"),
        ({"dice": "Rot"}, "no role 'dice'"),
        ({"die_1": "Rot", "die_2": "rot"}, "two roles"),
        ("Rot, Weiß", "Write columns like"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read_log(path, columns)


def test_the_sheet_with_the_throws_is_found_or_asked_for(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "log.xlsx"
    sheets = {"Notes": [["Die 1", "first"], ["Die 2", "second"]], "Friday": ROWS}
    sheets |= {"Summary": [["Player", "Average die"], ["A", 3]], "Lists": [["Die"], [1], [2]]}
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["Lists"].sheet_state = "hidden"
    book["Friday"]["L1048576"].number_format = "0.00"
    book.save(path)
    log = read_log(path)
    assert len(log) == 9 and log.attrs["sheet"] == "Friday" and "“Summary”" in log.attrs["read"]
    book.copy_worksheet(book["Lists"]).sheet_state = "visible"
    book["Lists Copy"].append([3]), book["Lists Copy"].cell(1, 2, "Die B"), book.save(path)
    with pytest.raises(ValueError, match=r"all hold throws.*-p sheet"):
        read_log(path)
    assert len(read_log(path, sheet="friday")) == 9
    with pytest.raises(ValueError, match=r"no sheet 'Monday'.*'Friday'"):
        read_log(path, sheet="Monday")


@pytest.mark.parametrize(
    ("part", "old", "new", "read"),
    [
        ("styles.xml", "<fill><patternFill", "<fill/><fill><patternFill", False),
        ("workbook.xml", "schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org", False),
        (
            "sheet1.xml",
            "</worksheet>",
            "<extLst><ext uri='{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}'/></extLst></worksheet>",
            True,
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_an_odd_workbook_is_read_or_says_how_to_save_it(saved, tmp_path, part, old, new, read):
    odd = tmp_path / "odd.xlsx"
    with zipfile.ZipFile(saved(ROWS, "a.xlsx")) as source, zipfile.ZipFile(odd, "w") as target:
        for name in source.namelist():
            text = source.read(name).decode()
            assert not name.endswith(part) or old in text
            target.writestr(name, text.replace(old, new) if name.endswith(part) else text)
    try:
        assert len(read_log(odd)) == 9
    except ValueError as error:
        assert not read and "save it as CSV" in str(error)
