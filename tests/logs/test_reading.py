"""Logs as people save them."""

import datetime
import itertools
import zipfile

import pandas as pd
import pytest
from conftest import CLEAN

from shutbox import TooLarge, read_log
from shutbox.support import limits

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
        f'{n or "Turn"},"a\nb",{",".join(r)},{7 if n else "dice total"}' for n, r in enumerate(ROWS)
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
    .replace("shut", "Shut tiles")
    .encode(),
    "short": CLEAN.replace("player", "Name").replace("die ", "D").replace("shut", "Move").encode(),
    "zero": CLEAN.replace("3,,", "3,0,").replace("1,1,\n", "1,1,no move\n").encode(),
    "totals": (CLEAN.replace("3,,", "3,n/a,") + "Total,,27,32,\nMean,,3,4\n").encode(),
    "tally beside": CLEAN.replace("shut", "shut,,Face,Count")
    .replace("3 4", "3 4,,Total,9")
    .encode(),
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


@pytest.mark.parametrize("limit", ["LOG_BYTES", "LOG_THROWS", "LOG_CELLS"])
def test_a_log_past_a_limit(saved, limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 8)
    with pytest.raises(TooLarge, match="the limit is 8"):
        read_log(saved(CLEAN))


@pytest.mark.parametrize(
    ("text", "columns", "lines"),
    [
        ("Roll,Die 1,Die 2\n2,3,4\n2,6,2", ("Roll",), ()),
        ("Roll 1,Roll 2,Total\n3,4,7\n6,2,8", ("Total",), ()),
        ("#,Throw 1,Throw 2\n1,3,4\n2,6,2", ("#",), ()),
        (",Die 1,Die 2\n,3,4\n,6,2\nMedian,3,4\nSum,9,6", (), (4, 5)),
        ("Title\nDie 1,Die 2,Who won\n3,4,Ann\n,,tea\n6,2", ("Who won",), (1, 4)),
        ("Die 1,Die 2" + "," * 16_382 + "\n3,4" + "," * 16_382 + "\n6,2", (), ()),
    ],
    ids=itertools.count(),
)
def test_what_is_left_out_is_said(saved, text, columns, lines):
    log = read_log(saved(text))
    assert log.to_dict("list") == {"die_1": [3, 6], "die_2": [4, 2]}
    assert set(columns) <= set(log.attrs["columns_left_out"])
    assert log.attrs["rows_left_out"] == lines
    assert all(f"“{name}”" in log.attrs["read"] for name in log.attrs["columns"].values())
    assert log.attrs["read"].partition("Left out")[2].count("column") == len(
        log.attrs["columns_left_out"]
    )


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
