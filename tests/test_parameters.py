"""Values as people type them, and files as editors save them."""

from pathlib import Path

import pytest
from conftest import ROOT, write_notebook
from papermill import inspect_notebook

from shutbox.report.parameters import PARAMETERS, read, slug
from shutbox.report.user_parameters import like
from shutbox.run import catalogue
from shutbox.run.parameter_files import read_file


@pytest.mark.parametrize(
    ("name", "spellings", "value"),
    [
        (
            "games",
            ["1e6", "1_000_000", "1,000,000", "1 000 000", 1e6, "1.0E+6", " 1000000 "],
            10**6,
        ),
        ("seed", ["010", 10.0], 10),
        ("dice", ["2D6", " 2 d 6 ", "“2d6”"], "2d6"),
        ("dice", ["d20"], "1d20"),
        ("one_die_forced", ["false", "No", "OFF", False, 0], False),
        ("tiles", ["1,3,5", "[1, 3, 5]", "5 3 1", (1, 3, 5), ["1", "3", "5"], "1;3;5"], [1, 3, 5]),
        ("tiles", ["9", 9, "1-9", "1–9", "1 to 9", "1..9", range(1, 10), "1-4,5-9", "9.0"], 9),
        ("tiles", ["[7]", [7], "7,"], [7]),
        ("one_die", ["Low-Total", "low total", "LOW_TOTAL"], "low_total"),
        (
            "weights",
            ["1/6,1/6,2/3", "1 1 4", "1:1:4", [1 / 6, 1 / 6, 2 / 3], "[.5, .5, 2]"],
            [1, 1, 4],
        ),
        (
            "weights",
            [
                "[[1,2],[3,1]]",
                "[1, 2] [3, 1]",
                "1,2 | 3,1",
                "(1/3, 2/3), (3, 1)",
                [["1", "2"], (3, 1)],
            ],
            [[1, 2], [3, 1]],
        ),
        ("wanted_chance", ["1 in 4", "25%", "25 %", "1/4", ".25", "0,25", 0.25], 0.25),
        ("formats", ["PDF, png", [".png", "pdf"]], ["png", "pdf"]),
        ("max_tiles", [None, "None", ""], None),
    ],
)
def test_spellings(name, spellings, value):
    assert [read(name, spelling) for spelling in spellings] == [value] * len(spellings)
    assert read(name, value) == value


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


YAML = "# é\nTiles: [1, 3, 5]\nOne-Die: Low-Total  # why\ngames: 1e5\nseed: 010\nmax_tiles:\n"
JSON = (
    '{\n\t// é\n\t"Tiles": [1,3,5], "one_die":"low_total", /* x */ "games": 1e5, "seed": 10,\n'
    '\t"max_tiles": null,\n}'
)


@pytest.mark.parametrize("text", [YAML, JSON])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_files(tmp_path, text, encoding, ending):
    (tmp_path / "p").write_bytes(text.replace("\n", ending).encode(encoding))
    given = catalogue.assign(catalogue.find(["2"]), read_file(tmp_path / "p")[0])
    expected = {"tiles": [1, 3, 5], "one_die": "low_total", "games": 10**5, "seed": 10}
    assert given == {"02_winnability": expected | {"max_tiles": None}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"tiles: 6\nTiles: 7", "set again on line 2"),
        (b"tiles = 6", "names and values"),
        (b"tiles: [1, 2", "line 1"),
        (b"a: &a [1]\nb: [*a, *a]", "alias of a list"),
        (b"[" * 50_000, "nested too deeply"),
        (b'{"format": 2, "parameters": {}}', "Upgrade shutbox"),
        (b"#" * 200_000, "the limit for a parameter file"),
        (b"\x89PNG\r\n\x1a\n\0", "not text"),
    ],
    ids=range(8),
)
def test_bad_files(tmp_path, content, message):
    (tmp_path / "p").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_file(tmp_path / "p")


@pytest.mark.parametrize(
    "example", sorted((ROOT / "examples").glob("*.yaml")), ids=lambda p: p.name
)
def test_the_examples_fit_every_notebook(example):
    assert all(catalogue.assign(catalogue.built_in(), read_file(example)[0]).values())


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


def test_folder_names_are_safe_and_distinct():
    values = [7, [7], "../x", "..x", "A", "a", "x" * 300]
    values += map(Path, ["games.csv", "mon/games.csv", "tue/games.csv"])
    names = [slug({"tiles": value}) for value in values]
    assert len(set(names)) == len(values) and names[0] == "tiles-7" and slug({}) == "default"
    assert all("/" not in name and "." not in name and len(name) < 90 for name in names)


def test_a_name_without_a_value_is_refused_unless_a_preset_can_fill_it():
    notebooks = catalogue.find(["1"])
    assert catalogue.assign(notebooks, {"tiles": None}) == {"01_dice": {"tiles": None}}
    with pytest.raises(ValueError, match="style has no value"):
        catalogue.assign(notebooks, {"style": None})


@pytest.mark.parametrize(
    ("default", "typed", "value"),
    [
        (["01", "02"], "03,04", ["03", "04"]),
        (["01"], "[3, 4.50]", ["3", "4.50"]),
        ([1, 2], "3, 4.5", [3, 4.5]),
        ([], "a,1", ["a", 1]),
        (None, "[-1, 1]", [-1, 1]),
        (None, "{'a': (1, 2)}", {"a": (1, 2)}),
        (None, "[draft]", "[draft]"),
        ((1, 2), "3,4,5", (3, 4, 5)),
        (("a", 1), "(07, 07)", ("07", 7)),
        ([(1, 2)], "[(3, 4), (5, 6)]", [(3, 4), (5, 6)]),
        ({"a": 1}, "b: 2, c: 3", {"b": 2, "c": 3}),
        ({1: "x"}, '{"2": "007"}', {2: "007"}),
        ({"a": (1, 2)}, {"a": ["3", "4"]}, {"a": (3, 4)}),
    ],
)
def test_a_users_own_value_takes_the_shape_of_its_default(default, typed, value):
    assert repr(like("x", default, typed)) == repr(value)


def test_each_die_is_loaded_from_a_file_in_both_games(tmp_path):
    (tmp_path / "p").write_text("weights:\n  - [1, 1, 1, 1, 1, 2]\n  - [2, 1, 1, 1, 1, 1]\n")
    given = catalogue.assign(catalogue.find(["1", "4"]), read_file(tmp_path / "p")[0])
    assert [*given.values()] == [{"weights": [[1, 1, 1, 1, 1, 2], [2, 1, 1, 1, 1, 1]]}] * 2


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
