"""The notebooks at other parameters and run out of order: their numbers, words and figures."""

import ast
import json
import re
import symtable

import brute
import matplotlib.style
import pytest
from conftest import quick_and_slow, snapshot
from reader import Reader, defines, functions_of, layout_faults

from shutbox import Dice, Rules, best_advice, evaluate, flip, match, series, solve, survey, winnable
from shutbox.analysis import caching
from shutbox.flip.game import Game
from shutbox.game.table import Table
from shutbox.parameters.terms import Terms
from shutbox.report import draw
from shutbox.report.notebook import Report
from shutbox.run import catalogue
from shutbox.support.words import odds, odds_key

slow = pytest.mark.slow
LOADED = [1, 1, 1, 1, 1, 3]


def pairs_only(throw):
    low, high = throw  # so it fails with any other number of dice
    return [low + high, (low, high)]


BOXES = {
    "three tiles": ({"tiles": 3, "style": "dark"}, Rules(3)),
    "twelve tiles": ({"tiles": "12", "style": "slides"}, Rules(12)),
    "own rule": ({"move": pairs_only, "one_die": "never"}, Rules(move=pairs_only, one_die="never")),
    "d20": ({"preset": "d20", "style": "paper"}, Rules(12, "1d20")),
    "sure win": ({"tiles": 1, "dice": "1d1"}, Rules(1, "1d1")),
    "hopeless": ({"preset": "odds", "tiles": [1, 3, 13]}, Rules([1, 3, 13])),
}
EXPECTED = {
    "dice": lambda rules: {"boards": len(survey(solve(rules)))},
    "winnability": lambda rules: {
        "optimal": solve(rules).value,
        "rerolled": winnable(rules, "rerolled"),
    },
    "strategies": lambda rules: {
        "win_optimal": solve(rules).value,
        "mean_random": evaluate(rules, "random").mean_score,
        "best_mean_score": solve(rules, "sum").value,
    },
    "house_rules": lambda rules: {
        "optimal": solve(rules).value,
        "win_thai": 0.0799873971743,
        "published_agreeing": 16,
    },
    "matches": lambda rules: {"first_seat": match(rules, 4).shares[0]},
    "evenings": lambda rules: {
        "against_random": series(rules, [solve(rules, "sum"), "random"], rounds=5).shares[0]
    },
    "your_games": lambda rules: {"games": 300, "expected": 300 * solve(rules).value},
    "other_games": lambda rules: {},  # test_other_games.py has its numbers
}
WORDS = {
    ("dice", "three tiles"): "With one die, **1, 2, 3, 4, 5 and 6 are equally likely**",
    ("dice", "own rule"): "no choice of dice that matters",
    ("winnability", "hopeless"): "**0% of games are winnable**",
    ("strategies", "hopeless"): "No single change",
    ("house_rules", "hopeless"): "no payout is fair",
    ("house_rules", "three tiles"): "once in 211 with twelve.** A third die makes",
    ("house_rules", "own rule"): "move rule pairs_only raised",
    ("evenings", "sure win"): "can never end",
    ("other_games", "own rule"): "any number of the dice.* This is left out",
    ("other_games", "hopeless"): "the first player wins **",
    ("your_games", "three tiles"): "players are simulated",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with matplotlib.style.context("default"):
        yield


def read(name, **parameters):
    reader = Reader(name, **parameters)
    reader.run()
    assert not reader.faults
    assert not re.search(r"\b(nan|inf|None|np\.\w+)\b|[{}]", reader.prose)
    reader.prose = " ".join(reader.prose.replace("\\_", "_").split())
    return reader


@slow
@pytest.mark.parametrize("box", BOXES)
@pytest.mark.parametrize("name", EXPECTED)
def test_pub_notebooks(name, box):
    parameters, rules = BOXES[box]
    reader = read(name, games=100 if name == "your_games" else 2000, **parameters)
    expected = EXPECTED[name](rules)
    assert {key: reader.results[key] for key in expected} == pytest.approx(expected, rel=1e-9)
    assert str(rules) in reader.prose
    if (name, box) in WORDS:
        assert WORDS[name, box] in reader.prose


@slow
@pytest.mark.parametrize(
    ("parameters", "turns", "words"),
    [
        ({"cards": 8, "flip_dice": "2D4", "style": "paper"}, 22.043937735, "pays in **0 of"),
        ({"cards": 6, "flip_dice": "2d3", "exact": "yes"}, 12.4537583163, "**10 digits**"),
        ({"cards": 2}, float(brute.flip(2, 2, (1,) * 6)), "2 cards; 2d6"),
        ({"cards": 1, "flip_dice": "1d1"}, 1, "1 card; 1d1"),
        ({"weights": LOADED}, flip.solve(12, Dice(2, 6, LOADED)).expected_turns, "loaded"),
        ({"cards": 17, "flip_dice": "2d9"}, None, "left out"),
    ],
    ids=range(6),
)
def test_flip_notebook(parameters, turns, words):
    reader = read("flip_game", games=2000, **parameters)
    turns = turns or flip.solve(17, "2d9").expected_turns
    assert reader.results["expected_turns"] == pytest.approx(turns, rel=1e-9)
    assert words in reader.prose
    saved = [path.read_text() for path in reader.scope["report"].folder.rglob("*.txt")]
    assert saved == ["22887965369/1837836000\n"] * ("exact" in parameters)


@slow
@pytest.mark.parametrize(
    ("name", "parameters", "words"),
    [
        ("dice", {"tiles": 18, "dice": "3d6"}, "a sample of"),
        ("winnability", {"tiles": 18, "dice": "3d6"}, "(sampled"),
        ("winnability", {"one_die": "always"}, "(sampled"),
        ("strategies", {"tiles": 20, "dice": "4d6"}, "The values are sampled"),
        ("matches", {"tiles": 18, "dice": "3d6"}, "*This is left out.* This match is too large"),
        ("matches", {"scoring": "digits"}, "players would take too long, and are left out"),
        ("matches", {"tiles": 12, "scoring": "digits"}, "This match is too large"),
        ("matches", {"scoring": "digits", "shut_wins": False}, "the fourth seat is best"),
        ("matches", {"preset": "double_shutter"}, "is usually not beaten"),
        ("evenings", {"scoring": "digits", "players": 8}, "too large"),
        ("evenings", {"scoring": "digits"}, "each takes **25.0%** of the pots"),
        ("evenings", {"scoring": "digits"}, "each total, scored by sum"),
        ("house_rules", {"max_tiles": 6}, "at most 6 tiles a move"),
        ("strategies", {"objective": "sum", "tiles": 10}, "for the lowest mean sum"),
        ("strategies", {"objective": "digits", "tiles": 7}, "too far apart to draw"),
        ("strategies", {"objective": "count", "tiles": 20, "dice": "4d6"}, "(sampled"),
        ("matches", {"shut_pays": 2.5, "tiles": 6}, "A shut box pays 2.5"),
        ("matches", {"one_die": "never", "tiles": 6}, "stuck for ever"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_sampled_tied_or_left_out_is_said(name, parameters, words):
    assert words in read(name, games=500, **parameters).prose


def test_the_layout_check_can_fail():
    figure, ax = draw.canvas()
    ax.set_axis_off(), figure.set_layout_engine("none")
    for x, words in (0.1, "one"), (0.11, "two"), (1.05, "over the edge"):
        ax.text(x, 0.5, words)
    assert layout_faults(figure) == ["'over the edge' is cut off", "'one' overlaps 'two'"]
    figure, ax = draw.canvas()
    ax.bar([0], [1]), ax.plot([2], [2], "o"), ax.set_axis_off()
    ax.text(0, 0.5, "a", size=6.9), ax.text(2, 2, "b", ha="center", va="center")
    assert layout_faults(figure) == [
        "'a' is too small",
        "'a' overlaps a bar",
        "'b' overlaps a marker",
    ]


@slow
@pytest.mark.parametrize("name", [*EXPECTED, "flip_game"])
def test_no_cell_leans_on_numbers_that_another_left(name):
    """After a full pass on one game, set up another, and run the cells from last to first."""
    size = "cards" if name == "flip_game" else "tiles"
    used, fresh = Reader(name, games=100, **{size: 8}), Reader(name, games=100, **{size: 6})
    used.run()
    used.parameters[size] = 6
    places = range(2, len(used.cells) - 1)
    used.run(0, 1), fresh.run(0, 1)
    expected = [fresh.run(place) for place in places]
    assert [used.run(place) for place in reversed(places)] == expected[::-1]


@slow
@pytest.mark.parametrize("name", [*EXPECTED, "flip_game"])
@pytest.mark.parametrize("box", [{}, {"tiles": 4, "dice": "1d20", "cards": 3, "flip_dice": "2d2"}])
def test_nothing_printed_hangs_on_the_last_bits(name, box, tmp_path, monkeypatch):
    """Another processor is played by nudging the chance of every throw."""
    monkeypatch.setattr(caching, "IMPORTED_AT", 0)  # nothing is stored
    printed = []
    for ulps in -2, 2:
        monkeypatch.setattr(caching, "_last_edit", lambda ulps=ulps: 9 + ulps)  # or remembered
        with monkeypatch.context() as patch:
            for kind in Table, Game:

                def nudged(self, *args, start=kind.__init__, ulps=ulps, **options):
                    start(self, *args, **options)
                    self.chances = self.chances * (1 + ulps * 2.0**-53)

                patch.setattr(kind, "__init__", nudged)
            reader = Reader(name, games=200, **box)
            prose = reader.run()
        texts = {k: v for k, v in snapshot(tmp_path).items() if k.endswith((".md", ".tex"))}
        printed.append(texts | {"prose": prose})
    assert printed[0] == printed[1]


@pytest.mark.parametrize("name", [*EXPECTED, "flip_game"])
def test_later_cells_read_no_variable_of_the_parameters_cell(name):
    [notebook] = catalogue.find([name])
    cells = symtable.symtable("\n".join(Reader(name).cells[1:]), name, "exec")
    waiting, used = [cells], set()
    while waiting:
        waiting += (scope := waiting.pop()).get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_global() or scope is cells}
    assert "report" in used and used.isdisjoint([*notebook.defaults, "rules"])


@pytest.mark.parametrize("name", quick_and_slow([*EXPECTED, "flip_game"], 1))
def test_no_variable_of_the_users_changes_a_result_for_their_rules(name):
    """Each cell on the reader's rules needs only the report, imports, functions and constants."""
    reader = Reader(name, games=50, tiles=4, cards=4, formats="svg", flip_dice="2d2")
    reader.run()
    results, left = reader.results, dict(reader.scope)
    names = symtable.symtable(
        "\n".join(ast.unparse(n) for c in reader.cells for n in ast.parse(c).body if defines(n)),
        name,
        "exec",
    ).get_symbols()
    kept = {s.get_name(): left[s.get_name()] for s in names if s.is_assigned() or s.is_imported()}
    places = [
        p
        for p, cell in enumerate(reader.cells)
        if re.search(r"report(\.rules|\.terms|\[|\))|try_out", cell)
    ]
    for place in places:
        reader.scope.clear()
        reader.scope |= kept | {"report": left["report"]}
        reader.run(place)
    reader.run(len(reader.cells) - 1)
    assert len(places) > 4 and reader.results == results


@pytest.mark.slow
def test_a_designed_box_is_named_in_the_answer_with_what_its_sheet_wins():
    reader = Reader("house_rules", wanted_chance="1 in 3", player="highest", move="sum")
    answer = reader.part("report.answer")
    box = reader.scope["designs"](reader.scope["report"].terms).index[0]
    chances = [evaluate(box, s).win_probability for s in ("highest", best_advice(box, sentences=3))]
    assert f"**{len(box.tiles)} tiles and {box.dice}**" in answer
    assert all(f"**{chance:.1%}**" in answer for chance in chances)
    assert "cheat sheet" not in Reader("house_rules").part("report.answer")
    far = Reader("house_rules", wanted_chance=0.5, player="highest").part("report.answer")
    assert "**No box comes near.** On the nearest it wins **38.5%**" in far


def test_a_report_reads_what_is_meant():
    assert Report("x", {"tiles": 12, "cards": 8}).rules == Rules(12)
    assert Report("x", {"tiles": 9, "log": True, "rounds": 0.5}).terms == Terms()
    assert Report("x", {"out_at": 45, "rounds": None, "ending": None}).terms.ending == "out_at"


@pytest.mark.parametrize("name", [*EXPECTED, "flip_game"])
def test_a_notebook_is_fit_to_teach_from(name):
    cells = json.loads(catalogue.find([name])[0].path.read_bytes())["cells"]
    prose = "\n\n".join(
        "".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"
    )
    parts = "How it is worked out", "Side questions and checks", "Things to try", "Limits"
    headings = re.findall(r"(?m)^## (.*)", prose)
    assert tuple(headings[-4:]) == parts and 3 <= len(headings[:-4]) <= 5
    assert not re.search(r"(^|[.] )On the usual box|With twelve cards,", prose, re.M)
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        source = "".join(cell["source"])
        tags = cell["metadata"].get("tags", [])
        assert "report.figure(" not in source or "saving" in tags
        if not {"parameters", "saving"} & set(tags):  # an open cell shows its idea, in words
            assert cell["outputs"] and all("text/markdown" in o["data"] for o in cell["outputs"])
        assert "set-up" not in tags or len(source.splitlines()) <= 15
        if "saving" in tags:
            assert source.startswith("# ") and cell["metadata"]["jupyter"]["source_hidden"]
            assert not any(splat in source for splat in ("(*report", " *report", "*aim.", "*asked"))
        assert all(n.msg for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Assert))


@slow
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("dice", 'Rules(6, one_die="never")', 'Rules(4, "1d6")'),
        ("winnability", 'Rules(6, one_die="never")', 'Rules(7, one_die="never")'),
        ("strategies", 'Rules(3, "1d6")', 'Rules(4, "1d6")'),
        ("strategies", 'Rules(8, one_die="never")', 'Rules(4, "1d6")'),
        ("flip_game", "range(200)", "range(100)"),
        ("flip_game", "(1, 2, 3, 4), (1, 2)", "(1, 2, 3), (1, 2)"),
        ("flip_game", "(1, 2, 3, 4), (1, 2)", "(1, 2, 3, 4, 5, 6), (1, 2, 3)"),
        ("matches", "small = Rules(4)", 'small = Rules(3, "1d6")'),
        ("strategies", "searched = Rules()", 'searched = Rules.preset("unlucky_seven")'),
        ("matches", "box = Rules()", 'box = Rules(4, "1d6")'),
        ("other_games", 'small = Rules(4, "1d6")', "small = Rules(5, one_die='never')"),
        ("other_games", "held = markers + earns(faces)", "held = markers"),
        ("evenings", '"sum"), 5', '"sum"), 2'),
    ],
)
def test_the_teaching_code_survives_changes(name, old, new):
    reader = Reader(name, games=100, tiles=5)
    place = reader.cell_with(old)
    reader.cells[place] = reader.cells[place].replace(old, new)
    assert "Made with" in reader.run()


def test_what_ties_or_is_absent_is_not_described():
    dice = functions_of("dice")
    found = dice.extremes(Rules(6, "1d6"))
    assert found["label"].iloc[0] == "1 open, all alike" and found["board"].is_unique
    assert odds_key(map(odds, [0.5, 1e-4, 0])) == "A k is a thousand."
    assert list(dice.example_games(Rules())) == ["A game that is won", "A game that is lost"]
    rows = functions_of("house_rules").move_rules(Rules(5, "2d6", "never", move=pairs_only))
    assert rows["Move rule"].tolist()[-2:] == ["doubles_lose", "your rule"]


def test_one_sample_gives_both_the_answer_and_the_running_estimate():
    reader, terms = Reader("winnability"), Terms(Rules(5), 777, 1)
    reader.define()
    reader.scope["exactly_winnable"] = lambda box: None
    answer = reader.scope["ladder"](terms)["chance"]["shared"]
    running = reader.scope["running"](terms).query("model == 'shared'")
    assert answer == running["chance"].iloc[-1] and answer.games == 777
