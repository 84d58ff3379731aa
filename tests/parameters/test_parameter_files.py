"""Parameter files as editors save them."""

import pytest
from conftest import ROOT

from shutbox.parameters.files import read_file
from shutbox.run import catalogue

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
    assert (expected | {"max_tiles": None}).items() <= given["02_winnability"].items()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"tiles: 6\nTiles: 7", "set again on line 2"),
        (b"tiles = 6", "names and values"),
        (b"tiles: [1, 2", "line 1"),
        (b"a: &a [1]\nb: [*a, *a]", "alias of a list"),
        (b"[" * 50_000, "nested too deeply"),
        (b'{"format": 3, "parameters": {}}', "Upgrade shutbox"),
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
    given = catalogue.assign(catalogue.built_in(), read_file(example).values)
    assert all(given.values())


def test_each_die_is_loaded_from_a_file_in_both_games(tmp_path):
    (tmp_path / "p").write_text("weights:\n  - [1, 1, 1, 1, 1, 2]\n  - [2, 1, 1, 1, 1, 1]\n")
    given = catalogue.assign(catalogue.find(["1", "4"]), read_file(tmp_path / "p")[0])
    assert [p["weights"] for p in given.values()] == [[[1, 1, 1, 1, 1, 2], [2, 1, 1, 1, 1, 1]]] * 2
