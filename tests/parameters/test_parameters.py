"""From what was typed to one answer, which the command, the records and the notebooks share."""

import json
import re

import pandas as pd
import pytest
from conftest import snapshot, write_notebook
from papermill import inspect_notebook

from shutbox import Rules
from shutbox.parameters import records
from shutbox.parameters.notebooks import BUILT_IN
from shutbox.parameters.terms import FALLBACKS, terms_of
from shutbox.parameters.values import READERS, read
from shutbox.run import catalogue, sweep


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
        ("run flip_game -p dice 2d4", "Did you mean 'flip_dice'?"),
        ("run winability", "Did you mean 'winnability'?"),
        ("run missing.ipynb", "no notebook at"),
        ("run -f missing.yaml", "Cannot read"),
        ("run -p tiles", "expected 2 arguments"),
        ("run -p wanted_chance 25", "must be a chance"),
        ("run -p style none.mplstyle", "Cannot read the style file"),
        ("run -p log none.csv", "none.csv: cannot be read"),
        ("run -p dice 3d6 -p move sum_or_product", "at most 2 dice"),
        ("run 7 -p players 4 -p seats win,sum,random", "players is 4, but seats has 3"),
        ("run 7 -p head_starts 0,47", "has 2 numbers, but there are 4 players"),
        ("run 7 -p players 2 -p head_starts 0,-3", "at least 0"),
        ("run 7 -p stop_at 50 -p first_to 200", "cannot end both"),
        ("run 7 -p out_at 45 -p first_to 200", "cannot end both"),
        ("run 7 -p ending rounds -p stop_at 50", "cannot end both"),
        ("run 7 -p ending first_to", "give first_to too"),
        ("run 7 -p first_to 200 -p scoring digits", "sum or count"),
        ("run 7 -p seats scoreboard,random", "in its last section"),
        ("run 6 -p shut_pays 0.5", "at least 1"),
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
    assert [values.get("weights") for values in given.values()] == [[1, 1, 1, 2], None]


def test_every_parameter_is_read_explained_listed_and_seen_by_papermill(cli):
    listing = cli("list")[1]
    for notebook in catalogue.built_in():
        assert list(inspect_notebook(str(notebook.path))) == list(notebook.defaults)
        assert notebook.ours({}) == BUILT_IN[notebook.name]
        for name, meaning in notebook.meanings.items():
            assert name in READERS and meaning and meaning in listing
            assert name == "games" or notebook.default(name) in (None, FALLBACKS.get(name))
    [evenings] = catalogue.find(["7"])
    for name in "rounds", "out_at", "players", "dpi":
        assert evenings.defaults[name] is None and str(FALLBACKS[name]) in evenings.meanings[name]


def terms(typed, recorded=None):
    """What the notebook on evenings comes to, with these values on top of a record's."""
    [notebook] = catalogue.find(["7"])
    values = catalogue.assign([notebook], records.under(typed, recorded or {}, print) | typed)
    return terms_of(notebook.ours(values[notebook.name]))


@pytest.mark.parametrize(
    ("cell", "typed", "value"),
    [
        ("import shutbox\nlog = 'info'", "debug", "debug"),
        ("import shutbox\nlog = None", "true", True),
        ("import shutbox\nrounds = 3", "0", 0),
        ("import shutbox\nrounds = 0.5", "2", 2),
        ("import shutbox\nobjective = 'profit'", "Win", "Win"),
        ("import shutbox\nseats = 40", "50", 50),
        ("import shutbox\nseats = None", "Win,random", ["win", "random"]),
        ("%%time\nfrom shutbox.plot import bars\nformats = 'png'", "svg", ["svg"]),
        ("print('import shutbox')\nformats = 'png'", "svg", "svg"),
    ],
)
def test_a_users_notebook_keeps_a_name_that_means_something_else(tmp_path, cell, typed, value):
    code, _, line = cell.rpartition("\n")
    [notebook] = catalogue.find([str(write_notebook(tmp_path / "a.ipynb", line, code))])
    [name] = notebook.defaults
    assert catalogue.assign([notebook], {name: typed})["a"] == {name: value}


@pytest.mark.parametrize(
    ("typed", "recorded", "ending"),
    [
        ({}, {}, "rounds"),
        ({"out_at": 45}, {}, "out_at"),
        ({"ending": "out_at"}, {}, "out_at"),
        ({"out_at": 10, "rounds": 5}, {}, "rounds"),
        ({"out_at": 10, "ending": "rounds"}, {}, "rounds"),
        ({"first_to": 200}, {}, "first_to"),
        ({"out_at": 20}, {"ending": "rounds", "rounds": 3, "out_at": 45}, "out_at"),
        ({"rounds": 5}, {"out_at": 30}, "rounds"),
        ({"first_to": 99}, {"ending": "stop_at", "stop_at": 50, "rounds": 3}, "first_to"),
        ({"stop_at": "none"}, {"ending": "stop_at", "stop_at": 50}, "rounds"),
        ({"tiles": 5}, {"ending": "out_at", "rounds": 3}, "out_at"),
    ],
)
def test_an_evening_ends_by_what_is_set(typed, recorded, ending):
    assert terms(typed, recorded).ending == ending


@pytest.mark.parametrize(("swept", "held"), [("out_at", "rounds"), ("rounds", "out_at")])
def test_the_ending_that_is_swept_is_played(swept, held):
    [notebook] = catalogue.find(["7"])
    [point] = sweep.plan_points([notebook], {held: 3}, {}, [[swept, "45"]])
    assert terms_of(notebook.ours(point.plan.injected(notebook))).ending == swept


@pytest.mark.parametrize(
    ("typed", "recorded", "expected"),
    [
        ({"players": 3}, {"players": 2, "seats": "win,sum", "head_starts": "0,5"}, {"players": 3}),
        ({"players": 2}, {"players": 2, "seats": "win,sum"}, {"seats": ("win", "sum")}),
        ({"seats": "none"}, {"players": 2, "seats": "win,sum"}, {"players": 4}),
        ({"seats": "win,sum,sum"}, {"players": 2, "seats": "win,sum"}, {"players": 3}),
    ],
)
def test_what_is_typed_now_wins_over_a_record(typed, recorded, expected):
    assert {name: getattr(terms(typed, recorded), name) for name in expected} == expected


def test_a_new_preset_replaces_the_rules_that_an_old_record_had_filled_in():
    recorded = records.from_format_1({"preset": "pub", "move": "sum", "tiles": 8}, ["07_evenings"])
    assert terms({"preset": "thai"}, recorded).rules == Rules.preset("thai", tiles=8)


@pytest.mark.slow
def test_seats_set_the_players_of_every_notebook_and_record(cli, tmp_path):
    given = ["-p", "tiles", 4, "-p", "seats", "win,random", "-p", "formats", "svg"]
    assert cli("run", 6, 7, *given)[0] == 0
    [out] = tmp_path.glob("runs/*")
    records = [out / "run.json", *out.glob("data/*/results.json")]
    assert [json.loads(path.read_bytes())["parameters"]["players"] for path in records] == [2] * 3
    assert "_seats-win,random_tiles-4" in out.name and "players" not in out.name
    assert cli("run", "-f", out / "run.json", "--out", "B")[0] == 0
    assert snapshot(tmp_path / "B") == snapshot(out)


def test_seats_are_a_list():
    with pytest.raises(ValueError, match="Give a list"):
        read("seats", {"Ann": "win", "Bo": "random", "Cy": "sum"})


@pytest.mark.slow
def test_a_sweep_ends_every_evening_by_what_it_sweeps_and_labels_all_truly(cli, tmp_path):
    given = ["-p", "tiles", 6, "-p", "seats", "highest,random", "-p", "formats", "svg"]
    code, out, _ = cli("sweep", 7, "--over", "out_at", 30, 45, *given, "--out", "S")
    assert code == 0 and re.search(r"Seat 1's share +\S+ +89\.86%", out)
    files = snapshot(tmp_path / "S")
    assert "30" not in "".join(pd.read_csv(tmp_path / "S/comparison.csv")["Result"])
    of_one_point = re.compile(rb"^.*sbOutAtThreeZero.*$", re.MULTILINE)
    assert b"out at 30" not in of_one_point.sub(b"", files["macros.tex"])


def test_own_values_and_files_arrive_as_they_were_typed(cli, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "games.csv").write_text("Die 1,Die 2\n3,4\n5,6")
    code = "import shutbox\nassert (bounds, len(shutbox.read_log(log))) == ((0, float('inf')), 2)"
    path = write_notebook(tmp_path / "home" / "own.ipynb", "bounds = (0.0, 1.0)\nlog = None", code)
    assert cli("run", path, "-p", "bounds", "0,inf", "-p", "log", "games.csv", "--out", "A")[0] == 0
    assert cli("run", "-f", "A/run.json", "--out", "B")[0] == 0
    assert snapshot(tmp_path / "A") == snapshot(tmp_path / "B")
