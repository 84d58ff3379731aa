"""The notebooks in a live kernel that, like JupyterLab's Run All, goes on after an error."""

import ast
import json
import os
import re
import sys

import matplotlib.pyplot as plt
import papermill
import pytest
from conftest import snapshot, write_notebook

from shutbox import Rules, solve
from shutbox.parameters.notebooks import BUILT_IN
from shutbox.report.notebook import Report
from shutbox.run import catalogue

LOG = "player,game,die 1,die 2,shut\nA,1,4,5,{}\nA,1,1,1,2\nA,1,1,1,\n"


def only_examples(prose):
    """Whether all that has a percentage is a labelled value of a worked example."""
    rest = re.sub(r": \*\*[\d.]+%\*\*", "", prose)
    return "%" not in rest and "Rules:" not in prose and "<small>" not in prose


def short(errors):
    return errors and all(error.count("\n") < 3 for error in errors)


@pytest.mark.slow
def test_own_cells_change_nothing_and_a_failed_set_up_saves_nothing(lab):
    notebook = lab("03_strategies")
    clean, saved = notebook.run_all("tiles = 5"), notebook.saved
    assert not clean[0] and f"{solve(Rules(5)).value:.2%}" in clean[1]
    own = "for tiles in range(5, 11): seed = games = dice = cards = rules = tiles"
    for _ in range(2):
        assert notebook.run_all("tiles = 5", own) == clean and notebook.saved == saved

    errors, prose = notebook.run_all('tiles = "ten"')
    assert "tiles must be a whole number" in errors[0] and short(errors) and only_examples(prose)
    notebook.run_all("tiles = 5")
    for broken in "tiles = ten", "tiles = 1 0":  # the cell itself fails, and leaves tiles = 5
        errors, prose = notebook.run(broken, *notebook.cells[1:])
        assert "may be stale" in errors[1] and short(errors[1:]) and only_examples(prose)
    assert notebook.saved == saved

    notebook.run_all("tiles = 5")
    [cell] = [cell for cell in notebook.cells if "def my_strategy" in cell]
    for answer, words in ("(99,)", "illegal move"), ("moves[99]", "raised IndexError"):
        errors, _ = notebook.run(re.sub("return .*", f"return {answer}", cell))
        assert short(errors) and words in errors[0] and "board (" in errors[0]


@pytest.mark.slow
def test_a_faulty_log_saves_nothing_and_a_corrected_one_leaves_nothing_stale(lab, tmp_path):
    notebook, log = lab("08_your_games"), tmp_path / "typo.csv"
    notebook.run_all("")
    saved = notebook.saved
    log.write_text(LOG.format("8"))
    errors, prose = notebook.run_all("log = 'typo.csv'")
    assert "line 2" in errors[0] and short(errors) and only_examples(prose)
    assert notebook.saved == saved

    log.write_text(LOG.format("4 5"))
    assert not notebook.run_all("log = 'typo.csv'")[0]
    [figure] = tmp_path.glob("runs/interactive/*typo*/figures/*/costliest.svg")
    log.write_text(LOG.format("9"))
    assert not notebook.run_all("log = 'typo.csv'")[0]
    [corrected] = set(tmp_path.glob("runs/interactive/*typo*/figures/*")) - {figure.parent}
    assert figure.exists() and not list(corrected.glob("costliest.*"))
    assert b"costliest" not in (corrected / "captions.md").read_bytes()


def test_part_of_a_pass_loses_nothing_and_a_caption_names_its_rules(lab):
    notebook = lab("01_dice")
    notebook.run_all("tiles = 5")
    saved, cells = notebook.saved, notebook.cells
    [figure] = [cell for cell in cells if "# Figure moves_per_total" in cell]
    assert not notebook.run(cells[1], figure, cells[-1])[0] and notebook.saved == saved
    assert "Rules: tiles 1 to 5" in notebook.run("tiles = 6", figure)[1]


@pytest.mark.slow
def test_a_notebook_that_a_run_does_not_start_itself_saves_outside_the_run(cli, tmp_path):
    cell = f"""import os, papermill, sys
os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
path = {str(catalogue.find(["1"])[0].path)!r}
papermill.execute_notebook(path, "out.ipynb", dict(tiles=4, games=50, formats="svg"));"""
    assert (
        cli("run", write_notebook(tmp_path / "driver.ipynb", "n = 1", cell), "--out", "A")[0] == 0
    )
    assert [path.parts[-5] for path in tmp_path.rglob("results.json")] == ["interactive"]


def test_two_versions_of_a_seat_get_two_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seats = [[lambda board, moves, n=n: moves[n], "random"] for n in (0, -1, 0)]
    with plt.style.context("default"):
        first, second, third = (Report("x", {"tiles": 5, "seats": s}).folder for s in seats)
    assert first == third != second


SET_UP = 'from shutbox.report.notebook import Report\nreport = Report("study", globals())'
SAVE = "report.record(n=1)\nreport.finish()"


def recorded(folder):
    """The parameters in each interactive folder."""
    paths = folder.glob("runs/interactive/*/data/*/results.json")
    return {path.parts[-4]: json.loads(path.read_bytes())["parameters"] for path in paths}


@pytest.mark.parametrize("file", ["", "study.ipynb"])
def test_the_parameters_are_what_their_cell_assigns_on_every_pass(lab, tmp_path, file):
    first, later = "tiles = 5\nstrategy = 'highest'", "exact, sheet, games = True, [1], 7"
    write_notebook(tmp_path / "study.ipynb", first, SET_UP)
    kernel = lab("1", file and tmp_path / file)
    for cell in first, first, first.replace("highest", "random"), f"{first}\nunsaved = 2":
        assert not kernel.run("HOME = 1", cell, "import math\nx = 2", SET_UP, later, SAVE)[0]
    assert not kernel.run(later, SET_UP, SAVE)[0]  # without the parameters cell
    assert recorded(tmp_path) == {
        "strategy-highest_tiles-5": {"tiles": 5, "strategy": "highest"},
        "strategy-random_tiles-5": {"tiles": 5, "strategy": "random"},
        "strategy-highest_tiles-5_unsaved-2": {"tiles": 5, "strategy": "highest", "unsaved": 2},
    }
    for body in "moves[0]", "moves[-1]":
        own = f"def mine(board, moves):\n    return {body}\ntiles = 5\nstrategy = mine"
        assert not kernel.run(own, SET_UP, SAVE)[0]
    assert [values["strategy"] for values in recorded(tmp_path).values()].count("mine") == 2


@pytest.mark.slow
def test_plain_papermill_keeps_own_parameters_apart(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    cell = "# Parameters\ntiles = 5\nstrategy = 'most'\ngames = 70\nrounds = 0.5"
    path = write_notebook(tmp_path / "study.ipynb", cell, SET_UP, SAVE)
    for given in {}, {"strategy": "highest"}, {"strategy": "random", "games": None}:
        options = {"kernel_name": "python3", "language": "python", "cwd": tmp_path}
        papermill.execute_notebook(path, None, given, **options)
    assert sorted(recorded(tmp_path).values(), key=str) == [
        {"tiles": 5, "games": 70, "strategy": strategy, "rounds": 0.5}
        for strategy in ("highest", "most", "random")
    ]


def test_no_number_of_games_is_the_notebooks_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("default"):
        assert Report("01_dice", {"games": None}).terms.games == 10_000


@pytest.mark.slow
def test_a_duplicate_is_refused_and_a_renamed_notebook_carries_on(lab, tmp_path):
    def run_all(file, set_up=SET_UP):
        return lab("1", tmp_path / file).run("tiles = 5", set_up, SAVE)[0]

    for file in "a.ipynb", "a-Copy1.ipynb":
        write_notebook(tmp_path / file, "tiles = 5", SET_UP, SAVE)
    assert not run_all("a.ipynb")
    errors = run_all("a-Copy1.ipynb")
    assert "a.ipynb and a-Copy1.ipynb both save their results as study" in errors[0]
    assert len(errors) == 2 and short(errors) and "Check the parameters" not in errors[0]
    assert f"opens with: {SET_UP.splitlines()[0]}" in errors[0]
    write_notebook(tmp_path / "a-Copy1.ipynb", "tiles = 5", cured := SET_UP.replace("study", "b"))
    assert not run_all("a-Copy1.ipynb", cured)
    (tmp_path / "a.ipynb").rename(tmp_path / "renamed.ipynb")
    assert not run_all("a.ipynb") and not run_all("renamed.ipynb")
    assert not run_all("renamed-0f3a.ipynb")  # VS Code's name for the session, which is no file


@pytest.mark.slow
@pytest.mark.parametrize("renamed", [False, True])
def test_a_copy_keeps_its_results_from_a_duplicate_of_its_own(lab, tmp_path, renamed):
    """The copy is run before its new name is saved, or is renamed afterwards."""
    cured = SET_UP.replace("study", "b")
    write_notebook(tmp_path / "copy.ipynb", "tiles = 5", cured if renamed else SET_UP)
    assert not lab("1", tmp_path / "copy.ipynb").run("tiles = 5", cured, SAVE)[0]
    (tmp_path / "copy.ipynb").unlink()
    name = "new" if renamed else "copy"
    files = [
        write_notebook(tmp_path / f"{name}{end}.ipynb", "tiles = 5", cured)
        for end in ("-Copy1", "")
    ]
    refused, original = (lab("1", file).run("tiles = 5", cured, SAVE)[0] for file in files)
    assert f"{name}.ipynb and {name}-Copy1.ipynb both" in refused[0] and not original


def solved(kernel, *cells):
    """Run these cells, and give the parameters of their report, or else the first error."""
    errors, said = kernel.run(
        *cells, "from shutbox.report.notebook import say\nsay(repr(report.parameters))"
    )
    return errors[0] if errors else ast.literal_eval(said[said.rindex("{") :])


@pytest.mark.parametrize("file", ["", "study.ipynb"])
def test_whatever_is_set_above_the_set_up_counts(lab, tmp_path, file):
    first = "tiles = 6\ndice = '2d4'\nseed = 1"
    write_notebook(tmp_path / "study.ipynb", first, SET_UP)
    write_notebook(tmp_path / "inner.ipynb", "tiles = 6", SET_UP, "games = 7", SAVE)
    kernel = lab("1", file and tmp_path / file)
    for cells, expected in [
        ([first, "tiles = 7\nseed = 5\nkey = 1", SET_UP], {"tiles": 7, "dice": "2d4", "seed": 5}),
        (["seed = 3", f"tiles = 6\n{SET_UP}\ngames = 7"], {"tiles": 6, "seed": 3}),
        (["seed = 3", "%run inner.ipynb"], {"tiles": 6, "seed": 3}),
        (
            ["from random import seed\nfrom matplotlib import style", "tiles = 4", SET_UP],
            {"tiles": 4},
        ),
    ]:
        kernel.run("%reset -f")
        assert solved(kernel, *cells, SAVE) == solved(kernel, *cells) == expected
    assert "key" not in str(recorded(tmp_path))


def test_a_doubt_about_an_earlier_pass_is_refused_until_the_notebook_is_saved(lab, tmp_path):
    first, scratch = "tiles = 6\nseed = 1\none_die = 'never'", "for dice in ['1d6']: pass"
    kernel = lab("1", file := write_notebook(tmp_path / "study.ipynb", first, SET_UP, SAVE))
    assert solved(kernel, first, SET_UP, SAVE, scratch)["one_die"] == "never"
    assert "dice was set by a line that may or may not" in solved(kernel, first, SET_UP)
    write_notebook(file, first, SET_UP, SAVE, scratch)
    assert "dice" not in solved(kernel, first, SET_UP, SAVE)
    assert solved(kernel, first, "max_tiles = 2", SET_UP, SAVE)["max_tiles"] == 2
    assert solved(kernel, "tiles = 5", SET_UP, SAVE).keys() == {
        "tiles",
        "seed",
        "one_die",
        "max_tiles",
    }
    edited = "tiles = 4\nseed = 1"
    assert "one_die was set by" in solved(kernel, edited, SET_UP)
    write_notebook(file, edited, SET_UP, SAVE, scratch)
    assert solved(kernel, edited, SET_UP) == {"tiles": 4, "seed": 1}


def test_a_folder_with_another_record_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("default"):
        (seven := Report("x", {"tiles": 7})).finish()
        before = snapshot(seven.folder.rename(seven.folder.with_name("default")))
        for _ in range(2):
            (nine := Report("x", {"tiles": None})).finish()
            assert nine.folder.name == "default_2"
    assert snapshot(tmp_path / "runs/interactive/default") == before


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_copy_with_no_changes_has_none_in_its_folders_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("default"):
        assert Report("my_copy", dict(BUILT_IN[name])).folder.name == "default"


def test_a_figure_that_is_saved_again_has_its_new_title(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with plt.style.context("default"):
        report = Report("x", {"formats": "svg"})
        report.figure("f", plt.figure(), "Old", "Exact.", shown=False), report.finish()
        report.figure("f", plt.figure(), "New", "Exact.", shown=False)
    for file in "figures/x/captions.md", "data/x/macros.tex":
        assert "New. Exact." in (report.folder / file).read_text("utf-8")


def test_a_function_as_the_objective_is_told_what_that_takes():
    with pytest.raises(
        ValueError, match="objective takes win, sum, count, digits, and no function"
    ):
        Report("03_strategies", {"objective": len})


def test_one_notebook_under_run_leaves_no_rule_to_the_next(lab, tmp_path):
    for name, cell in {"box": "tiles = 6\none_die = 'never'", "flip": "cards = 4"}.items():
        write_notebook(tmp_path / f"{name}.ipynb", f"{cell}\nown = '{name}'", SET_UP, SAVE)
    kernel = lab("1")
    assert solved(kernel, "%run box.ipynb") == {"tiles": 6, "one_die": "never"}
    for _ in range(2):
        assert solved(kernel, "%run flip.ipynb") == {"cards": 4}
    assert {values["own"] for values in recorded(tmp_path).values()} == {"box", "flip"}
