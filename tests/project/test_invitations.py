"""What a notebook invites its reader to do works, and what it then says is true."""

import json
import re

import matplotlib.style
import pytest
from reader import Reader, functions_of

from shutbox import Dice, Rules, series, solve
from shutbox.parameters.terms import Terms
from shutbox.run import catalogue
from shutbox.support.words import as_typed

FAMILY = {"seats": ["advice", "highest", "random"]}
KEEP_LOW = "lambda board, moves: max(moves, key=min),"
# For each thing to try, in order, the ways to carry it out: parameters, (old, new) edits of the
# code, and cells to add.
TRIES = {
    "dice": [
        [[{"dice": "1d12"}]],
        [[{"games": 100}], [{"games": 1_000_000}]],
        [
            [
                ("== sum(throw)]", "== sum(throw) and len(some) <= 2]"),
                ("Rules(6, ", "Rules(6, max_tiles=2, "),
            ]
        ],
    ],
    "winnability": [
        [['assert len(hurdles(Rules(12, "3d6", "never"))) == 4']],
        [[{"one_die": "never"}], [{"one_die": "high_shut"}]],
        [[("box = Rules(6,", "box = Rules(7,")]],
        [
            [
                (
                    "(1)\nwins = [same_throws(luck) for _ in range(10_000)",
                    "(2)\nwins = [same_throws(luck) for _ in range(100)",
                )
            ]
        ],
    ],
    "strategies": [
        [[{"objective": "sum"}]],
        [[{"sentences": 1}]],
        [[('Rules(3, "1d6")', 'Rules(4, "1d6")')]],
        [
            [
                ("searched = Rules()", 'searched = Rules.preset("unlucky_seven")'),
                ("STEPS = {", "STEPS = {'Shut the 7': lambda board, move: 7 in move,"),
            ]
        ],
        [
            [
                ("my_strategy(board, moves)", "my_strategy(board, moves, throw)"),
                ("return max(moves, key=min)", "return faces(board, moves, throw)"),
            ]
        ],
    ],
    "flip_game": [
        [[{"weights": [1, 1, 1, 1, 1, 3]}]],
        [
            [
                (
                    "min(can_go_down) if can_go_down else max(",
                    "max(can_go_down) if can_go_down else min(",
                )
            ]
        ],
        [[("np.zeros(2**12), 700", "np.zeros(2**12), 100")]],
        [[("(1, 2, 3, 4), (1, 2)", "(1, 2, 3), (1, 2)")]],
    ],
    "house_rules": [
        [
            [
                "once = solve(Rules(), lambda board: -best_play(Rules()).value_of(board))\n"
                "assert -solve(Rules(), once.value_of).value > second_chance(Rules())"
            ]
        ],
        [
            [
                (
                    "MOVE_RULES = {",
                    "MOVE_RULES = {'face': lambda t: [t[:1]] if t[1:] == t[:1] else [sum(t)],",
                )
            ]
        ],
        [[{"wanted_chance": "1 in 20"}]],
    ],
    "matches": [
        [[{"shut_wins": False}]],
        [[{"shut_pays": 5}]],
        [['assert race(Rules(), ["quickest", "random"]).shares[0] > 0.5']],
    ],
    "evenings": [
        [[FAMILY]],
        [[FAMILY | {"head_starts": [0, 1, 47], "first_to": 200}]],
        [[FAMILY | {"rounds": 1}], [FAMILY | {"rounds": 20}]],
        [[('"sum"), 5', '"sum"), 2')]],
    ],
    "your_games": [
        [[{"games": 20, "seed": 2}]],
        [[{"weights": [1, 1, 1, 1, 1, 2]}]],
        [],  # a game at the keyboard, which tests/play has
    ],
    "other_games": [
        [
            [
                'box = Rules(one_die="never")\n'
                'assert f"{insured(box, never)(box.board, 2):.3%}" == "21.913%"'
            ]
        ],
        [["assert my_game((1, 1, 2, 2, 3, 3, 4, 5)) != my_game((1, 2, 3, 4, 5, 6))"]],
        [[("held = markers + earns(faces)", "held = markers")]],
        [[{"seats": ["random", "highest"]}]],
    ],
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with matplotlib.style.context("default"):
        yield


def edited(name, *changes):
    reader = Reader(name, formats="svg", games=200)
    for change in changes:
        if isinstance(change, dict):
            reader.parameters |= change
        elif isinstance(change, tuple):
            place = reader.cell_with(change[0])
            reader.cells[place] = reader.cells[place].replace(*change)
        else:
            reader.cells.insert(-1, change)
    return reader


@pytest.mark.parametrize("name", TRIES)
def test_every_thing_to_try_is_listed_here(name):
    cells = json.loads(catalogue.find([name])[0].path.read_bytes())["cells"]
    [things] = [text for cell in cells if "## Things to try" in (text := "".join(cell["source"]))]
    assert things.count("\n- ") == len(TRIES[name])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "changes"),
    [(name, way) for name, things in TRIES.items() for ways in things for way in ways],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_thing_to_try_runs_to_the_end(name, changes):
    prose = edited(name, *changes).run()
    assert "Made with" in prose and not re.search(r"\b(nan|inf|None)\b", prose)


def test_too_few_sweeps_give_a_number():
    reader = edited("flip_game", {"cards": 3}, ("np.zeros(2**12), 700", "np.zeros(2**12), 100"))
    assert re.search(
        r"After 100 sweeps: \*\*4\d\.\d+\*\*.*50\.317928", reader.part("every_state =")
    )


def test_a_small_box_that_cannot_be_shut_does_not_end_the_sizes():
    box = Rules(6, Dice(2, 6, [0, 0, 0, 1, 1, 1]), "never")
    found = functions_of("winnability").by_tiles(Terms(box, 10)).query("model == 'optimal'")
    assert found.set_index("Tiles")["value"][6] == pytest.approx(solve(box).value) != 0


def test_a_gap_that_is_closed_is_closed_wholly():
    words = edited("strategies", {"preset": "three_down", "objective": "sum"}).part(
        "# Figure closing_the_gap"
    )
    assert "closes 100% of the gap" in words


def test_one_game_has_no_interval():
    words = edited("flip_game", {"cards": 3, "games": 1}).part("table game_length")
    assert "too few games for an interval" in words and "inf" not in words


def test_a_wanted_chance_is_written_as_it_was_typed():
    assert list(map(as_typed, [1 / 8, 0.25, 0.1, 1, 1 / 3])) == [
        "12.5%",
        "25%",
        "10%",
        "100%",
        "33.33%",
    ]


def test_the_rule_for_one_die_is_not_given_as_a_finding():
    assert "total 6 or less" in edited("dice").part("# Figure one_die")
    words = edited("dice", {"one_die": "low_total"}).part("# Figure one_die")
    assert "Given the choice, one die is better on 13 of 13 boards" in words


def test_an_example_game_shuts_two_tiles_at_once():
    game, *_ = functions_of("dice").example_games(Rules(10, one_die="low_total")).values()
    assert game["move"].map(len).max() > 1


@pytest.mark.parametrize("name", ["sum", "yours", "advice_1"])
def test_an_added_strategy_replaces_no_row(name):
    reader = edited(
        "strategies", {"tiles": 4}, ("STRATEGIES = {", f"STRATEGIES = {{'{name}': {KEEP_LOW}")
    )
    with pytest.raises(ValueError, match=f"Another row is called {name}"):
        reader.part("# Figure win_chance")


def test_captions_name_an_added_strategy():
    reader = edited(
        "strategies", {"tiles": 4}, ("STRATEGIES = {", f"STRATEGIES = {{'low': {KEEP_LOW}")
    )
    words = reader.part("figure advice", "table scores", "# Table aims")
    for caption in (
        "beside your own strategies",
        "random play and “Low”",
        "each strategy of your own",
    ):
        assert caption in words


def test_a_rival_may_be_a_function():
    reader = edited("evenings", {"tiles": 5}, ("RIVALS = {", f"RIVALS = {{'low': {KEEP_LOW}"))
    assert "Against low, the careful" in reader.part("table skill", "against_{name}")
    box, low = Rules(5), eval(KEEP_LOW)[0]
    share = series(box, [solve(box, "sum"), low], rounds=5).shares[0]
    assert reader.results["against_low"] == pytest.approx(share)
    assert reader.table("skill")["Against low"][5] == pytest.approx(share)
