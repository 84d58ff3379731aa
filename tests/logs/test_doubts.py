"""A file that could be read in two ways is refused, and the cure in the refusal works."""

import itertools
import re
import shlex

import openpyxl
import pytest
from conftest import CLEAN

from shutbox import Rules, read_log, review
from shutbox.judge.luck import examine


def refusal(path, *options):
    with pytest.raises(ValueError, match=r"^log\.") as caught:
        read_log(path, *options)
    return str(caught.value)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize(
    ("text", "role", "heads", "first"),
    [
        ("Die,Face\n1,5\n2,3\n1,6", "die_1", ["Face"], [5]),
        ("Dice used,Result\n2,7\n1,4", "total", ["Result"], [7]),
        ("1,3,4\n2,2,6", "die_1", ["column B", "column C"], [3, 4]),
        (",Red,White\n0,3,4\n1,2,6", "die_1", ["Red", "White"], [3, 4]),
        ("Red die,White\n3,4\n4,5", "die_1", ["Red die", "White"], [3, 4]),
        ("Roll,Red,Blue\n1,3,4\n2,5,6\n1,2,2", "die_1", ["Red", "Blue"], [3, 4]),
        ("Dice kept,Die 1,Die 2\n1,3,4\n2,5,6", "die_1", ["Die 1", "Die 2"], [3, 4]),
        ("Würfel 1;Würfel 2;Notiz\n3;4;Pech", "die_1", ["Würfel 1", "Würfel 2"], [3, 4]),
        ("Game Red White\n1 5 1\n1 4 3", "die_1", ["Red", "White"], [1, 5, 1]),
        ("My dice\n3,4,new\n2,2,\n6,1,", "die_1", ["column A", "column B"], [3, 4]),
        ("Dice,\n1,2\n3,4", "die_1", ["Dice", "column B"], [1, 2]),
        ("Die 1,Die 2,,Face,Count\n3,4,,1,0\n6,2,,2,1", "die_1", ["Die 1", "Die 2"], [3, 4]),
        ("Player,Roll,Total\nAnn,1,9\nBob,1,8\nAnn,2,7", "total", ["Total"], ["Ann", 9]),
        ("7\n5\n9\n8\n11", "total", ["column A"], [7]),
        ("31\n52\n66\n14", "throw", ["column A"], [3, 1]),
        ("Player,Wurf\nA,3 4\nA,6 6", "throw", ["Wurf"], ["A", 3, 4]),
        ("Player,Name,Die\nA,B,3", "player", ["Name"], ["B", 3]),
    ],
    ids=itertools.count(),
)
def test_a_doubt_lists_the_headers_and_its_cure_works_as_typed(saved, text, role, heads, first):
    words = refusal(path := saved(text))
    assert ("HEADER" in words) != ("Its columns are" in words)
    words = re.sub(r"(?<=: )column [AB]", "HEADER", words)
    forms = re.findall(rf'"{role}: HEADER[^"]*"', words)
    [typed] = shlex.split(next(form for form in forms if form.count("HEADER") == len(heads)))
    for head in heads:
        assert f"'{head}'" in words.partition(" are ")[2]
        typed = typed.replace("HEADER", head, 1)
    assert read_log(path, typed).iloc[0].tolist() == first


@pytest.mark.parametrize(
    ("text", "words", "old", "new", "last"),
    [
        ("Player,Total\nAnn,9\nBob,\n,8", "line 3: .*on line 4", "\n,8", "\nBob,8", ["Bob", 8]),
        ("Player,Die\nAnn\n,1\n,5", "line 2: .*on line 3", "\n,1", "\nAnn,1", ["Ann", 5]),
        ("Player,Die\n,1\nBo,5", "line 2: .*Write the name", "\n,1", "\nAl,1", ["Bo", 5]),
        ("Die 1,Die 2\n1,2\ndouble 6,", "line 3: 'double 6' is no", "double 6,", "6,6", [6, 6]),
        ("Total\n9\n8 (double)", "line 3: .*one whole number", " (double)", "", [8]),
        ("Die\n1\n3\nThrown on Friday", "line 4: .*delete it", "Thrown on Friday", "", [3]),
        ("Die\n3\n0", "line 3: 0 is no face.*write 10", "\n0", "\n10", [10]),
        (
            "Player,Throw\nA,6 6\nA,Apr-05",
            "line 3: .* date.*as 4\\+5",
            "Apr-05",
            "4+5",
            ["A", 4, 5],
        ),
        ("Total,Shut\n9,9\n2,can't go", "line 3: .*Write a dash", "can't go", "-", [2, ()]),
        ("Total,Shut\n9,4.5", "line 2: .*decimal number.*as 4\\+5", "4.5", "4+5", [9, (4, 5)]),
        ("Total,Shut\n9,4,5", "on line 2 run on.*as 4\\+5", "4,5", "4+5", [9, (4, 5)]),
        ("Total,Shut\n9,9\n,7", "line 3: .*Add the throw", "\n,7", "\n7,7", [7, (7,)]),
        ('Player,Die\nA,3\n",2\n",5', "line 3: a quotation.*cell empty", '"', "", ["A", 5]),
        ("Die 1,Die 2\n3,4\n5,6,Mean", "line 3: .*or the word", ",Mean", "", [5, 6]),
        ("3,4\nDie 1,Die 2\n5,6", "line 1: .*Move or delete", "3,4\n", "", [5, 6]),
    ],
    ids=itertools.count(),
)
def test_a_line_is_named_and_reads_once_it_is_mended(saved, text, words, old, new, last):
    assert re.search(words, refusal(saved(text)))
    assert read_log(saved(text.replace(old, new))).iloc[-1].tolist() == last


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("player,die 1,die 2,shut\n", "no throws"),
        ("6,9,7,11,4,8,7,5,10,6,8,7", "no header names the dice"),
        ("Pupil,Total\nA,7\nB,5\nClass average,7\nMost common,7", "line 4: 'Class average' may"),
        ("Pupil,Total\nA,7\nB,5\nC,7\n\nMode,7\nRange,10\nLowest,2", "line 6: 'Mode' may label"),
        (
            "Roll no,Total\n1,7\n2,5\n3,7\n4,7\n\nResults\n7,3\n5,1",
            "line 8: 'Roll no' numbers the rows",
        ),
        ("Player,Game,Die 1,Die 2,Shut\nA,1,1,1,2\nScore,,,,13", "line 3: .*or delete the row"),
        ("die 1,die 2,note\n1,2," + "x" * 200_000, "line 2: a cell has over"),
        ('die 1\tdie 2\tnote\n1\t2\t"oops\n3\t4\n5\t6\tsaid "hi\n1\t1', "line 2: a quotation mark"),
        ("Game,Die 1,Die 2\n1,3,4\nDie 1,Die 2,Game\n5,6,2", "line 3: 'Die 2' is no face"),
        (CLEAN.replace("3 9", "03-Sep"), "line 4: .*date"),
        (CLEAN.replace("6,6", "6,7"), "line 4: .*no die ever shows 7"),
        ("A title\n\n" + CLEAN.replace("3,4,7", "4,5,9"), "line 8: Tile 9 is already shut"),
        (CLEAN.replace("2,6,8", "2,6,7"), "line 5: That makes 7, but you threw 8"),
        (CLEAN.replace("2,6,8", "2,6,"), "line 5: Nothing is shut, but .* 8"),
        (CLEAN.replace("2,6,8", "2,,2"), "line 5: This board must throw all 2 dice"),
        (CLEAN.replace("Zoë,2", "Zoë,1"), "line 10: Game 1 of Zoë is already over"),
        ("Name,Die 1,Die 2\nA,1,2\nAverage,3.5,3.4\nMin,1,1\nMax,6,6", "line 4: 'Min' may label"),
        ("Roll no,Total\n1,7\n2,5\n3,9\n4,4\nMode,7\nHighest,12", "line 6: 'Mode' may label"),
        ("Die 1,Die 2,Total\n2,5,7\n,,10", "line 3: there is a number under 'Total'"),
        ("Player,Die\nAnn,1\n#REF!,5", "line 3: #REF! is a formula's error.*\n.* is '5'"),
        ("Ann,3,4\nPlayer,Die 1,Die 2\nBo,1,2", "line 1: this looks like a throw"),
        ("8\n4\n11\n7", '"total: column A"'),
        ("Joueur;Partie;Dé 1;Dé 2;Fermées\nA;1;3;4;7", "player, game and shut"),
        (
            "Player,Total,Shut\nA,3,3\nA,2,2\nA,2,-\nA,9,9\nA,3,1+2\nA,4,1+3",
            "line 7: Tile 1 is .*\n.* is 4. A has 3 4 5 6 7 8 open, .* began at log.csv, line 5",
        ),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    ],
    ids=itertools.count(),
)
def test_a_fault_is_named(saved, text, message):
    with pytest.raises(ValueError, match=message):
        review(Rules(), read_log(saved(text)))


def test_dice_with_more_sides_are_sent_to_the_rules_that_have_them(saved):
    log = read_log(saved("Die 1,Die 2,Shut\n1,8,9"))
    with pytest.raises(ValueError, match="-p dice 2d8"):
        examine(Rules(), log)
    assert len(examine(Rules(dice="2d8"), log).reviewed) == 1


def test_a_second_sheet_with_numbers_is_a_doubt(tmp_path):
    path, notes = tmp_path / "log.xlsx", [["Our dice"], ["bought in", 2015]]
    monday = [["Player", "Die 1", "Die 2"], ["Ann", 3, 4]]
    workbook(path, Notes=notes, Mon=monday)
    assert read_log(path).attrs["sheet"] == "Mon"
    workbook(path, Notes=notes, Mon=monday, Tue=[["Pupil", "Red", "White"], ["Bo", 5, 6]])
    assert refusal(path).endswith("""Choose 'Mon' or 'Tue', as in -p sheet "NAME".""")
    assert read_log(path, "die_1: Red, die_2: White", "tue").iloc[0].tolist() == ["Bo", 5, 6]
    assert re.search("no sheet 'Wed'.*'Mon'", refusal(path, None, "Wed"))


def test_a_workbook_is_refused_for_cells_that_are_not_what_they_seem(tmp_path):
    path, rows = tmp_path / "log.xlsx", [["Die 1", "Die 2", "Sum"], [3, 4, "=A2+B2"]]
    for row, words in [
        ([3, "=RANDBETWEEN(1,6)"], "line 3: cell B3 is a formula"),
        ([3, "#DIV/0!"], "line 3: '#DIV/0!' is no face"),
    ]:
        workbook(path, Log=[*rows, row])
        assert words in refusal(path)
    book = workbook(path, Log=[*rows, [5, 6]])
    assert len(read_log(path)) == 2
    book["Log"].row_dimensions[2].hidden = True
    book.save(path)
    assert "line 2: this row is hidden" in refusal(path)
    book["Log"].row_dimensions[2].hidden = False
    book["Log"].merge_cells("A3:B3")
    book.save(path)
    assert "line 3: a die's cell is merged" in refusal(path)


def test_a_hidden_sheet_is_not_there_unless_it_is_named(tmp_path):
    path, heads = tmp_path / "log.xlsx", ["Die 1", "Die 2"]
    book = workbook(path, Log=[heads], Old=[heads, [1, 2], [3, 4]])
    book["Old"].sheet_state = "hidden"
    book.save(path)
    assert "no throws" in refusal(path) and len(read_log(path, sheet="old")) == 2
    book["Log"].append([5, 6])
    book.save(path)
    assert read_log(path).to_numpy().tolist() == [[5, 6]]


def test_a_missing_file_says_where_it_was_looked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert f"looked for at {tmp_path / 'mine' / 'log.csv'}" in refusal("mine/log.csv")
