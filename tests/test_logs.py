"""Logs as people save them, the review of their games, and the test of their dice."""

import datetime
import itertools
import json
import math
import re
import shlex
import zipfile
from collections import Counter
from itertools import product

import brute
import numpy as np
import openpyxl
import pandas as pd
import pytest
from conftest import quick_and_slow, rules_of, snapshot

from shutbox import Rules, TooLarge, evaluate, fairness, read_log, review, solve
from shutbox.analysis import bias, luck
from shutbox.support import limits

PUB = Rules()
CLEAN = """player,game,die 1,die 2,shut
Zoë,1,4,5,2 3 4
Zoë,1,1,1,
NA,1,6,6,3 9
NA,1,2,6,8
NA,1,3,4,7
NA,1,5,6,5 6
NA,1,2,2,4
NA,1,3,,1 2
Zoë,2,1,2,3
"""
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


@pytest.fixture
def saved(tmp_path):
    def save(content, name="log.csv"):
        path = tmp_path / name
        if name.endswith(".xlsx"):
            pd.DataFrame(content).to_excel(path, header=False, index=False)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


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
        ("red,blue\n3,4", "headers are 'red' and 'blue'.*-p columns \"die_1: red, die_2: blue\""),
        ("Würfel 1;Würfel 2;Notiz für die Runde\n3;4;Pech", '"die_1: Würfel 1, die_2: Würfel 2"'),
        ("dice_id,roll_num,result\n1,1,4\n1,2,6\n2,1,3", '-p columns "die_1: result"'),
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


def test_games_are_found_without_numbers_and_an_unfinished_one_is_no_loss(saved):
    log = read_log(saved(CLEAN))
    reviewed = review(PUB, log.drop(columns="game"))
    pd.testing.assert_frame_equal(reviewed, review(PUB, log))
    assert luck.games_in(reviewed)["outcome"].tolist() == ["lost", "won", "unfinished"]
    zoe = luck.standings(PUB, reviewed).loc["Zoë"]
    assert (zoe["games"], zoe["unfinished"]) == (1, 1)
    assert zoe["expected"] + zoe["luck"] + zoe["skill"] == pytest.approx(0, abs=1e-15)
    assert luck.costliest(PUB, reviewed)["move"][:2].tolist() == [(2, 3, 4), (9,)]


@pytest.mark.parametrize("seed", quick_and_slow(range(60), 8))
def test_luck_and_skill_add_up_to_the_result(seed):
    box = brute.random_box(seed)
    rules = rules_of(box)
    log = luck.simulated_log(rules, {"a": "random", "b": "worst"}, 20, seed)
    for objective in "win", "count":
        reviewed = review(rules, log, objective)
        start = solve(rules, objective).value
        for _, game in reviewed.groupby(["player", "game"]):
            left = len(game["board"].iloc[-1]) - len(game["shut"].iloc[-1])
            result = left if objective == "count" else not left
            assert result - start == pytest.approx(
                game["luck"].sum() + game["skill"].sum(), abs=1e-11
            )
        assert (reviewed["skill"] <= 0 if objective == "win" else reviewed["skill"] >= 0).all()


def test_mean_skill_approaches_the_exact_loss_and_luck_has_its_spread():
    names, games = ["optimal", "highest", "random"], 4000
    reviewed = review(PUB, luck.simulated_log(PUB, {name: name for name in names}, games, 1))
    each, totals = luck.games_in(reviewed), luck.standings(PUB, reviewed)
    for name in names:
        loss, own = evaluate(PUB, name).win_probability - solve(PUB).value, each.loc[name]
        assert abs(own["skill"].mean() - loss) <= 4 * own["skill"].sem() + 1e-15
        assert totals["spread"][name] == pytest.approx(own["luck"].std() * games**0.5, rel=0.12)
    assert totals["skill"]["optimal"] == 0 and (totals["z"].abs() < 4).all()


def test_wolfs_dice():
    white, red = [3246, 3449, 2897, 2841, 3635, 3932], [3407, 3631, 3176, 2916, 3448, 3422]
    tests = {"white": fairness(counts=white), "red": fairness(np.repeat(range(1, 7), red))}
    assert [round(test.statistic, 2) for test in tests.values()] == [270.96, 94.19]
    assert tests["red"].counts.tolist() == red and "not fair" in bias.verdict(tests["red"])
    chance, low, high = bias.win_chance(PUB, tests)
    assert chance == pytest.approx(0.100135878207) and solve(PUB).value < low < chance < high
    assert fairness(counts=[9, 2]).p_value == pytest.approx(2 * (1 + 11 + 55) / 2**11)
    assert fairness(counts=[220, 200, 180]).p_value == pytest.approx(math.exp(-4 / 2))


@pytest.mark.parametrize("faces", [[1], [1, 1, 1], [1, 2, 2, 4, 4], [3, 3, 3, 3, 1, 2]])
def test_a_handful_of_throws_is_counted_and_not_approximated(faces, monkeypatch):
    def spread(throws):
        return sum(count**2 for count in Counter(throws).values())

    every = list(product(range(1, 5), repeat=len(faces)))
    expected = sum(spread(throws) >= spread(faces) for throws in every) / len(every)
    assert fairness(faces, 4).p_value == pytest.approx(expected)
    monkeypatch.setattr(bias, "EXACT_STEPS", 0)
    sampled = fairness(faces, 4)
    assert sampled.method == "sampled" and sampled.p_value == pytest.approx(expected, abs=0.006)


def test_the_whole_job_from_a_relative_path_and_again_from_its_record(cli, saved, tmp_path):
    name = r"=<b>$x$_&#1 \(y\) σ"
    path = saved(CLEAN.replace("Zoë", name), "my class.csv")
    assert (
        cli("run", "your_games", "-p", "log", path.name, "-p", "formats", "svg", "--out", "A")[0]
        == 0
    )
    files = snapshot(tmp_path / "A")
    results = json.loads(files["data/08_your_games/results.json"])["results"]
    assert [results[key] for key in ("games", "unfinished", "won")] == [2, 1, 1]
    assert r"=&lt;b&gt;$x$_&amp;#1 \(y\) σ" in files["08_your_games.html"].decode().replace(
        "&#92;", "\\"
    )
    assert b"$x$" in files["figures/08_your_games/luck_and_skill.svg"]
    assert f"'{name}" in files["data/08_your_games/players.csv"].decode()
    path.unlink()
    assert (
        cli("run", "-f", "A/run.json", "--out", "B")[0] == 0 and snapshot(tmp_path / "B") == files
    )


@pytest.mark.slow
def test_throws_alone_get_the_dice_section_alone(cli, saved, tmp_path):
    path = saved("\n".join(map(str, [*range(1, 21)] * 10)))
    assert "line 7: a die with 6 sides cannot show 7" in cli("run", "8", "-p", "log", path)[2]
    assert cli("run", "8", "-p", "log", path, "-p", "dice", "d20", "--out", "A")[0] == 0
    assert {p.stem for p in tmp_path.glob("A/figures/*/*.png")} == {"faces", "blank_log"}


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


def test_dice_that_are_written_in_order_are_pooled():
    rng, alarms = np.random.default_rng(1), 0
    for _ in range(40):
        throws = rng.integers(1, 7, (30, 2))
        log = pd.DataFrame(np.sort(throws)[:, ::-1], columns=["die_1", "die_2"])
        [test] = (tests := bias.dice_of(PUB, log)).values()
        assert sum(test.weights) == 60 and "higher face is written first" in bias.findings(
            log, tests
        )
        assert len(bias.dice_of(PUB, pd.DataFrame(throws, columns=log.columns))) == 2
        alarms += test.p_value < 0.05
    assert alarms < 8
    with pytest.raises(ValueError, match="cannot show 7"):
        fairness(np.array([1, 7]))


def test_the_command_and_the_page_say_what_was_read(cli, saved, tmp_path):
    text = CLEAN.replace("die 1,die 2,shut", "Red,White,shut,Mood") + "小明,1,1,2,3\n"
    words = ["run", "8", "-p", "log", saved(text), "-p", "formats", "svg", "--out", "A"]
    code, _, err = cli(*words)
    assert code == 2
    code, out, _ = cli(*words, *shlex.split(re.search(r"as in: (.*) \(in", err)[1]))
    page = (tmp_path / "A" / "08_your_games.html").read_text("utf-8")
    for said in out, page:
        assert (
            "dice from “Red” and “White”" in said
            and "“Mood”" in said
            and "cannot draw 小明" in said
        )
    assert page.index("The luck was<") < page.index("How do you tell luck")
    table = (tmp_path / "A/data/08_your_games/players.md").read_text("utf-8")
    assert "| Player | Luck | Skill |" in table and "| 小明 | – | – | – | 0 |" in table
    assert cli("run", "-f", "A/run.json", "--out", "B")[1].count("“White”") == 1
