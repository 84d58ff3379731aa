"""A log, from the command to the page."""

import json
import re
import shutil

import matplotlib.pyplot as plt
import openpyxl
import pytest
from conftest import CLEAN, snapshot
from reader import Reader

from shutbox import read_log


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_command_and_the_page_say_what_was_read(cli, saved, tmp_path):
    text = CLEAN.replace("die 1,die 2,shut", "Red,White,shut,Mood") + "小明,1,1,2,3\n"
    words = ["run", "8", "-p", "log", saved(text), "-p", "formats", "svg", "--out", "A"]
    code, _, err = cli(*words)
    assert code == 2 and "'Red', 'White'" in err
    code, out, _ = cli(*words, "-p", "columns", "die_1: Red, die_2: White")
    page = (tmp_path / "A" / "08_your_games.html").read_text("utf-8")
    for said in out, page:
        assert (
            "dice from “Red” and “White”" in said
            and "Mood" not in said
            and "cannot draw 小明" in said
        )
    assert page.index("The luck was<") < page.index("How do you tell luck")
    table = (tmp_path / "A/data/08_your_games/players.md").read_text("utf-8")
    assert "| Player | Luck | Skill |" in table and "| 小明 | – | – | – | 0 |" in table
    assert cli("run", "-f", "A/run.json", "--out", "B")[1].count("“White”") == 1


@pytest.mark.parametrize(
    ("text", "words", "figures"),
    [
        ("Player,Total,Shut\nA,9,2 3 4\nA,2,-\nB,7,7", "**too few throws", {"costliest"}),
        ("Total,Shut\n9,9\n8,8\n7,7\n3,1 2\n2,-", "too early to tell", {"costliest"}),
        ("Total\n" + "7\n" * 40 + "5\n", "**not fair**", set()),
        ("Game,Die 1,Die 2,Shut\n1,4,5,4 5\n2,4,4,8\n3,1,1,2", "losses seem to be missing", set()),
    ],
)
def test_the_notebook_on_totals_and_on_missing_losses(
    saved, tmp_path, monkeypatch, text, words, figures
):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("default"):
        reader = Reader("your_games", log=str(saved(text)))
        prose = reader.run()
    assert words in prose and not reader.faults and not re.search(r"\bnan\b", prose)
    assert figures | {"faces"} <= {path.stem for path in tmp_path.rglob("*.png")}
    if "Total" in text:
        assert ("cannot rule out dice that make 7" in prose) == (words == "**not fair**")
        assert "how each die" not in prose


@pytest.mark.slow
def test_a_run_holds_nothing_that_was_left_out(cli, tmp_path):
    book, folder = openpyxl.Workbook(), tmp_path / "PRIVATE folder"
    book.active.append(["PRIVATE title"])
    for row in CLEAN.splitlines():
        book.active.append([*row.split(","), "PRIVATE address"])
    book.active.append(["PRIVATE remark"])
    marks = book.create_sheet("PRIVATE marks")
    marks.append(["PRIVATE pupil", 3, 4])
    marks.sheet_state = "hidden"
    folder.mkdir()
    book.save(folder / "class.xlsx")
    words = ["run", "8", "-p", "log", folder / "class.xlsx", "-p", "sheet", "Sheet"]
    assert cli(*words, "-p", "formats", "svg", "--out", "A")[0] == 0
    files = snapshot(tmp_path / "A")
    assert [name for name, data in files.items() if b"PRIVATE" in data] == []
    assert b"class.xlsx" in files["08_your_games.html"]
    copy = read_log(tmp_path / "A/inputs/class.throws.csv")
    assert copy.equals(read_log(folder / "class.xlsx", sheet="Sheet"))
    shutil.rmtree(folder)
    assert cli("run", "-f", "A/run.json", "--out", "B")[0] == 0
    assert snapshot(tmp_path / "B") == files


def test_a_mistake_in_the_log_asks_for_the_log_to_be_corrected(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="line 2") as caught:
        Reader("your_games", log=str(saved("Total,Shut\n9,8"))).run(0, 1, 2)
    assert caught.value._render_traceback_()[-1].startswith("Correct the log")
