"""Values as people type them."""

from pathlib import Path

import pytest

from shutbox.parameters.own_values import like
from shutbox.parameters.values import read, slug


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
        ("shut_pays", ["2.5", "2.50", "2,5", "2.500", 2.5], 2.5),
        ("shut_pays", ["2", "2.0", "2.00"], 2),
        ("formats", ["PDF, png", [".png", "pdf"]], ["png", "pdf"]),
        ("max_tiles", [None, "None", ""], None),
    ],
)
def test_spellings(name, spellings, value):
    assert [read(name, spelling) for spelling in spellings] == [value] * len(spellings)
    assert read(name, value) == value


def test_folder_names_are_safe_and_distinct():
    values = [7, [7], "../x", "..x", "A", "a", "x" * 300]
    values += map(Path, ["games.csv", "mon/games.csv", "tue/games.csv"])
    names = [slug({"tiles": value}) for value in values]
    assert len(set(names)) == len(values) and names[0] == "tiles-7" and slug({}) == "default"
    assert all("/" not in name and "." not in name and len(name) < 90 for name in names)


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
