"""From what was typed to one answer, which the command, the records and the notebooks share."""

from pathlib import Path

import pytest
from conftest import write_notebook
from papermill import inspect_notebook

from shutbox.report.parameters import PARAMETERS, read
from shutbox.run import catalogue


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("run -p tile 12", "Did you mean 'tiles'?"),
        ("run -p one_die low_totl", "Did you mean 'low_total'?"),
        ("run -p one_die no", "ambiguous"),
        ("run -p games 10.000", "ambiguous"),
        ("run -p games 2.5", "whole number"),
        ("run -p games 1e99", "limited to"),
        ("run -p tiles 1e9", "limited to"),
        ("run -p tiles 1-1000000000", "limited to"),
        ("run -p tiles 9-1", "backwards"),
        ("run -p tiles 1,1", "repeated"),
        ("run -p dice 1000d1000", "limited to"),
        ("run -p tiles 30 -p dice 5d6", "the limit is 24"),
        ("run -p weights 1,2", "needs 6 weights"),
        ("run -p weights 0,5;0,5", "ambiguous"),
        ("run -p weights 1e999999999", "must be a number"),
        ("run -p cards 13", "never name card 13"),
        ("run -p tiles 6 -p Tiles 7", "twice"),
        ("run flip -p tiles 12", "None of the chosen notebooks uses"),
        ("run winability", "Did you mean 'winnability'?"),
        ("run missing.ipynb", "no notebook at"),
        ("run -f missing.yaml", "Cannot read"),
        ("run -p tiles", "expected 2 arguments"),
        ("run -p wanted_chance 25", "must be a chance"),
        ("run -p style none.mplstyle", "Cannot read the style file"),
        ("run -p log none.csv", "none.csv: cannot be read"),
        ("run -p dice 3d6 -p move sum_or_product", "at most 2 dice"),
        ("rnu", "Did you mean 'run'?"),
        ("sweep --over tiles 6,9", "ambiguous"),
        ("sweep --over tiles 6 nine", "whole number"),
        ("sweep --over tiles 6 9 -p tiles 7", "both set"),
        ("sweep --over seed 1-9999", "limited to"),
        ("sweep --over cards 13 14", "never name"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(cli, tmp_path, args, message):
    code, out, err = cli(*args.split())
    assert (code, out) == (2, "") and message in err and err.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_weights_load_only_the_dice_that_they_fit():
    given = catalogue.assign(catalogue.find(["1", "4"]), {"dice": "2d4", "weights": "1,1,1,2"})
    assert given == {"01_dice": {"dice": "2d4", "weights": [1, 1, 1, 2]}, "04_flip_game": {}}


def test_every_parameter_is_read_explained_listed_and_seen_by_papermill(cli):
    listing = cli("list")[1]
    for notebook in catalogue.built_in():
        assert list(inspect_notebook(str(notebook.path))) == list(notebook.defaults)
        for name, meaning in notebook.meanings.items():
            assert name in PARAMETERS and meaning and meaning in listing
            usual = PARAMETERS[name].default
            assert name == "games" or read(name, notebook.defaults[name]) == usual


def test_a_name_without_a_value_is_refused_unless_a_preset_can_fill_it():
    notebooks = catalogue.find(["1"])
    assert catalogue.assign(notebooks, {"tiles": None}) == {"01_dice": {"tiles": None}}
    with pytest.raises(ValueError, match="style has no value"):
        catalogue.assign(notebooks, {"style": None})


@pytest.mark.parametrize(
    ("code", "ours"),
    [
        ('from shutbox.report.notebook import begin\nr = begin(\n  "x",\n  globals(),\n)', True),
        ('from shutbox.report.notebook import begin as b\nx = !ls\nb("x", vars())', True),
        ('%%time\nimport shutbox.report.notebook as n\nn.begin(name="x", cell=globals())', True),
        ('import shutbox\n# begin("x", globals())\ndatabase.begin()', False),
        ('print("import shutbox")\nbegin("x", globals())', False),
    ],
)
def test_a_call_of_begin_is_found_however_it_is_written(tmp_path, code, ours):
    [notebook] = catalogue.find([str(write_notebook(tmp_path / "a.ipynb", "log = None", code))])
    assert notebook.read("log", "a.csv") == (Path("a.csv") if ours else "a.csv")
