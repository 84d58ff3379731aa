"""`shutbox run`, on tiny notebooks of a user's own."""

import html
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from conftest import REPORTING, ROOT, snapshot, write_notebook

from shutbox.parameters import notebooks
from shutbox.run import catalogue


def test_a_plain_notebook_runs_in_this_python_whatever_kernels_are_registered(
    cli, tmp_path, monkeypatch
):
    spec = tmp_path / "jupyter" / "kernels" / "python3"
    spec.mkdir(parents=True)
    (spec / "kernel.json").write_text(
        '{"argv": ["false"], "display_name": "x", "language": "python"}'
    )
    code = "import sys\nprint(sys.executable, repr((N, on, text, seed)))"
    write_notebook(tmp_path / "a <b> & {c}.ipynb", 'N = 1\non = True\ntext = ""\nseed = ""', code)
    args = ["-p", "n", "1e3", "-p", "on", "no", "-p", "text", '<i>"010"', "-p", "seed", "x"]
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    assert cli("run", ".", *args, "--out", "out")[0] == 0
    page = (tmp_path / "out" / "a <b> & {c}.html").read_text()
    assert f"""{sys.executable} (1000, False, '<i>"010"', 'x')""" in html.unescape(page)
    assert "<b>" not in page and "<i>" not in page
    index = (tmp_path / "out" / "index.html").read_text()
    assert 'href="a%20%3Cb%3E%20%26%20%7Bc%7D.html"' in index


def test_a_run_of_the_users_notebook_repeats_from_its_record(cli, mine, tmp_path):
    cli("run", mine, "-p", "tiles", 4)
    assert cli("run", "-f", "runs/tiles-4/run.json", "--out", "runs/again")[0] == 0
    record = json.loads((tmp_path / "runs/again/run.json").read_bytes())
    assert (record["notebooks"], record["parameters"]) == (["../../mine.ipynb"], {"tiles": 4})
    assert snapshot(tmp_path / "runs" / "again") == snapshot(tmp_path / "runs" / "tiles-4")


@pytest.mark.slow
def test_bare_papermill_reads_and_checks_values_and_spares_the_committed_files(tmp_path):
    def papermill(*args):
        command = [sys.executable, "-m", "papermill", ROOT / "notebooks/01_dice.ipynb", "out.ipynb"]
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        options = {"cwd": tmp_path, "capture_output": True, "text": True, "env": os.environ | path}
        return subprocess.run([*command, *args], **options)

    assert "tiles must be a whole number" in papermill("-p", "tiles", "ten").stderr
    assert papermill("-p", "tiles", "1,3,5", "-p", "one_die_forced", "false").returncode == 0
    assert {path.name for path in tmp_path.iterdir()} == {"out.ipynb", "runs"}
    [results] = tmp_path.glob("runs/interactive/*/data/01_dice/results.json")
    parameters = json.loads(results.read_text())["parameters"]
    assert parameters["tiles"] == [1, 3, 5] and parameters["one_die_forced"] is False


def test_copy_never_overwrites_an_edited_notebook(cli, tmp_path):
    assert cli("copy")[0] == 0
    edited = tmp_path / "notebooks" / "03_strategies.ipynb"
    edited.write_text("edited")
    assert cli("copy")[0] == 2 and edited.read_text() == "edited"


def printed(out, name="own"):
    cells = json.loads((out / "notebooks" / f"{name}.ipynb").read_bytes())["cells"]
    return "".join(cells[-1]["outputs"][0]["text"]).strip()


def test_an_executed_notebook_does_not_keep_its_old_parameters(cli, tmp_path):
    write_notebook(tmp_path / "own.ipynb", "n = 12\nm = 1\nm += 1", "print(n, m)")
    cli("run", "own.ipynb", "-p", "n", 4, "--out", "C")
    cli("run", "-f", "C/run.json", "-p", "n", 12, "-p", "m", 1, "--out", "D")
    cli("run", "C/notebooks/own.ipynb", "--out", "E")
    assert [printed(tmp_path / out) for out in "CDE"] == ["4 2", "12 1", "12 2"]
    assert json.loads((tmp_path / "D" / "run.json").read_bytes())["parameters"] == {"m": 1, "n": 12}


def test_a_notebook_runs_in_its_own_folder_and_nothing_there_is_copied(cli, tmp_path):
    home = tmp_path / "home"
    (home / "data").mkdir(parents=True)
    for name, text in {
        "helper.py": "X = 7",
        "data/x.txt": "8",
        ".secret": "9",
        "other": "",
    }.items():
        (home / name).write_text(text)
    code = "import glob, helper\n[open(name) for name in glob.glob('.s*')]\n"
    code += "print(helper.X, open('data/x.txt').read(), a, b, c, log)"
    defaults = 'import shutbox\na = (1, 2)\nb = {1: "x"}\nc = ["01"]\nlog = True'
    write_notebook(home / "own.ipynb", defaults, code)
    typed = ["-p", "a", "3,4", "-p", "b", "2: 07", "-p", "c", "03,04", "-p", "log", "no"]
    assert cli("run", home / "own.ipynb", *typed, "--out", "A")[0] == 0
    assert printed(tmp_path / "A") == "7 8 (3, 4) {2: '07'} ['03', '04'] False"
    assert snapshot(tmp_path / "A" / "notebooks").keys() == {"own.ipynb"}
    assert cli("run", "-f", "A/run.json", "--out", "B")[0] == 0
    assert snapshot(tmp_path / "B") == snapshot(tmp_path / "A")


def test_other_notebooks_beside_the_built_in_ones_are_not_among_them(cli, tmp_path, monkeypatch):
    for name in "01_dice", "01_dice-Copy1", "Untitled":
        (tmp_path / f"{name}.ipynb").write_bytes((notebooks.HOME / "01_dice.ipynb").read_bytes())
    monkeypatch.setattr(catalogue, "HOME", tmp_path)
    assert cli("list")[0] == 0 and [notebook.name for notebook in catalogue.find([])] == ["01_dice"]


@pytest.mark.slow
def test_a_move_rule_of_ones_own_is_named_and_repeats_from_the_record(cli, tmp_path):
    text = (notebooks.HOME / "01_dice.ipynb").read_text(encoding="utf-8")
    own = "def top_face(throw):\\n    return [max(throw)]\\nmove = top_face"
    (tmp_path / "own.ipynb").write_text(text.replace("move = None", own), encoding="utf-8")
    assert cli("run", "own.ipynb", "-p", "tiles", 4, "-p", "formats", "png", "--out", "A")[0] == 0
    files = snapshot(tmp_path / "A")
    assert json.loads(files["data/01_dice/results.json"])["parameters"]["move"] == "top_face"
    assert b"top_face" in files["what-to-shut.html"] and b"01_dice-totals.png" in files["own.html"]
    assert cli("run", "-f", "A/run.json", "--out", "B")[0] == 0
    assert snapshot(tmp_path / "B") == files


def test_two_notebooks_that_save_under_one_name_are_refused(cli, mine, tmp_path):
    (tmp_path / "copy.ipynb").write_bytes(mine.read_bytes())
    code, _, err = cli("run", mine, "copy.ipynb", "--out", "A")
    assert code == 2 and "both save their results as mine" in err and not snapshot(tmp_path / "A")


def test_files_that_parameters_name_go_with_the_run(cli, tmp_path):
    (home := tmp_path / "home").mkdir()
    (tmp_path / "mine.mplstyle").write_text("font.size: 9")
    (home / "log.csv").write_text("Die 1,Die 2\n3,4")
    code = """import matplotlib
from shutbox import read_log
from shutbox.report.notebook import begin
report = begin("own", globals())
print(matplotlib.rcParams["font.size"], len(read_log(report["log"])))"""
    write_notebook(home / "own.ipynb", 'style = "paper"\nlog = "log.csv"', code)
    assert cli("run", home / "own.ipynb", "-p", "style", "mine.mplstyle", "--out", "A")[0] == 0
    (tmp_path / "mine.mplstyle").unlink()
    assert cli("run", "-f", "A/run.json", "--out", "B")[0] == 0
    assert printed(tmp_path / "B") == "9.0 1" and snapshot(tmp_path / "B") == snapshot(
        tmp_path / "A"
    )


def test_a_value_holds_in_every_cell_tagged_parameters(cli, tmp_path):
    second = nbformat.v4.new_code_cell("b = 2\nc = 2", metadata={"tags": ["parameters"]})
    write_notebook(tmp_path / "own.ipynb", "a = 1\nb = 1", "d = a", second, "print(a, b, c, d)")
    assert cli("run", "own.ipynb", "-p", "a", 6, "-p", "b", 7, "-p", "c", 8, "--out", "A")[0] == 0
    assert printed(tmp_path / "A") == "6 7 8 6"


@pytest.mark.parametrize(
    ("cell", "cause"), [("%nonsense", "`%nonsense`"), ("import sys; sys.exit(0)", "sys.exit(0)")]
)
def test_a_notebook_that_stops_early_says_why(cli, tmp_path, cell, cause):
    write_notebook(tmp_path / "own.ipynb", "n = 1", cell, "print(n)")
    code, out, err = cli("run", "own.ipynb", "--out", "A")
    assert (code, out) == (1, "") and cause in err and "cell 2" in err


def test_an_output_that_a_page_cannot_show_is_named(cli, tmp_path):
    write_notebook(tmp_path / "own.ipynb", "n = 1", "display({'application/pdf': ''}, raw=True)")
    assert cli("run", "own.ipynb", "--out", "A")[0] == 0
    assert "cannot show application/pdf" in (tmp_path / "A" / "own.html").read_text()


def test_copy_advises_a_command_that_runs_the_copies(cli, tmp_path):
    advised = cli("copy", "dice")[1].split()[-1]
    assert {notebook.path.parent for notebook in catalogue.find([advised])} == {tmp_path / "dice"}


def test_an_attached_picture_is_shown_and_a_missing_one_is_named(cli, tmp_path):
    text = (
        '<img src="attachment:a b.png"> ![x](attachment:gone.png) <img src="attachment:lost.png">'
    )
    cell = nbformat.v4.new_markdown_cell(text, attachments={"a b.png": {"image/png": "QUJD"}})
    write_notebook(tmp_path / "own.ipynb", "n = 1", cell)
    assert cli("run", "own.ipynb", "--out", "A")[0] == 0
    page = (tmp_path / "A" / "own.html").read_text("utf-8")
    assert "base64,QUJD" in page and 'src="attachment' not in page
    assert re.findall(r"picture (\S+) is not attached", page) == ["gone.png", "lost.png"]


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ([], True),
        (["tiles", 4], False),
        pytest.param(["scoring", "count"], False, marks=pytest.mark.slow),
    ],
)
def test_a_remark_on_the_usual_box_stays_off_the_pages_of_another(cli, tmp_path, words, kept):
    prose = nbformat.v4.new_markdown_cell("> **On the usual box**, a\n> nine.\n\n> After")
    code = "from shutbox.report.notebook import Report\nReport('own', globals()).finish()"
    set_up = nbformat.v4.new_code_cell(code, metadata={"tags": ["set-up"]})
    write_notebook(tmp_path / "own.ipynb", "tiles = 9\nscoring = 'sum'", set_up, prose)
    assert cli("run", "own.ipynb", *(["-p", *words] if words else []), "--out", "A")[0] == 0
    page, index = ((tmp_path / "A" / f"{n}.html").read_text("utf-8") for n in ("own", "index"))
    assert ("nine." in page) == ("nine." in index) == kept and "After" in page


def test_a_rule_in_an_untagged_cell_counts_and_cannot_undo_what_is_typed(cli, tmp_path):
    write_notebook(tmp_path / "own.ipynb", "tiles = 3\nmode = ''", "one_die = 'never'", REPORTING)
    assert "tiles 1 to 3; 2d6; never one die" in cli("run", "own.ipynb")[1]
    write_notebook(tmp_path / "own.ipynb", "tiles = 3\nmode = ''", "tiles = 4", REPORTING)
    code, _, err = cli("run", "own.ipynb", "-p", "tiles", 2)
    assert code == 2 and "Delete the line: tiles = 4" in err
    before = snapshot(tmp_path / "runs/default")
    assert str(Path("runs/default_2/index.html")) in cli("run", "own.ipynb")[1]
    assert snapshot(tmp_path / "runs/default") == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "run 1 4 -p tiles 5 -p dice 2d4 -p weights 1,1,1,2 -p cards 4",  # which fit only the box
        "run 8 -p log log.csv -p columns count:none -p style own.mplstyle",
        "sweep 1 --over tiles 4 5 -p games 100",
    ],
)
def test_the_same_command_goes_to_the_same_folder(cli, tmp_path, saved, command):
    saved("Die,Count\n1,3\n1,4"), saved("font.size: 9", "own.mplstyle")
    assert [cli(*command.split(), "-p", "formats", "svg")[0] for _ in range(2)] == [0, 0]
    assert len(list(tmp_path.glob("runs/*"))) == 1
