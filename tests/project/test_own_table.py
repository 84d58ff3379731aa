"""A page is about the reader's own table, and its advice, applied as worded, does what it says."""

import re

import brute
import matplotlib.style
import pytest
from conftest import quick_and_slow, rules_of
from reader import Reader, functions_of

from shutbox import Rules, TooLarge, evaluate, series, solve
from shutbox.parameters.terms import Terms
from shutbox.solvers.head_starts import fair_head_starts
from shutbox.solvers.series import Evening

slow = pytest.mark.slow
FAIR, SMALLER = "# Figure and table fair", "# Table smaller_box"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with matplotlib.style.context("default"):
        yield


def said(name, *cells, **parameters):
    """What these cells of a notebook say, on one line."""
    return Reader(name, formats="svg", **parameters).part(*cells)


@pytest.mark.parametrize(
    ("rules", "perfect", "tiles_only"),
    [  # computed for this project by a separate brute force
        (Rules(), 0.097613716170, 0.132482793172),
        (Rules(4, move="single"), 0.146136974166, 0.247573254839),
        (Rules(6, "3d6"), 0.209884821943, 0.258333555223),
        (Rules(6, losing_total=7), 0.145122158874, 0.154894630677),
    ],
    ids=str,
)
def test_hindsight_for_tiles_only(rules, perfect, tiles_only):
    found = functions_of("winnability").ladder(Terms(rules, 10, 1))["value"]
    assert found[["optimal", "forced"]].tolist() == pytest.approx([perfect, tiles_only], rel=1e-10)


@pytest.mark.parametrize("seed", quick_and_slow(range(80), 15))
def test_hindsight_is_never_below_perfect_play(seed):
    rules = rules_of(brute.random_box(seed)).replace(one_die="always", one_die_forced=False)
    found = functions_of("winnability").ladder(Terms(rules, 10, 1))["value"]
    assert (
        found["optimal"] - 1e-12 <= found.get("forced", found["shared"]) <= found["shared"] + 1e-12
    )


@pytest.mark.parametrize(
    "table",
    quick_and_slow(
        [
            {"tiles": 6, "seats": "sum,random"},
            {"tiles": 6, "players": 3},
            {"tiles": 6, "players": 2, "head_starts": "0,20"},
            {"seats": "sum,advice", "rounds": 1, "head_starts": "0,20"},
            {"seats": "sum,random,random", "tiles": 7, "first_to": 60},
            {"seats": "highest,most", "tiles": 7, "out_at": 20, "scoring": "count"},
        ],
        3,
    ),
    ids=str,
)
def test_the_line_that_gives_head_starts_has_the_shares_that_it_promises(table):
    advice = said("evenings", FAIR, "# The parameters that try", **table)
    promised = re.findall(r"([\d.]+%) for ", advice)
    exec("\n".join(re.findall(r"`(.*?)`", advice)), {}, pasted := {})
    then = said("evenings", "report.answer", **table | pasted)
    assert re.findall(r"and takes ([\d.]+%)", then) == promised or "As an example" in then
    assert any(pasted["head_starts"]) == ("Your head starts are fair" in then)
    if any(pasted["head_starts"]):
        assert not re.search("give|parent|child", then)
    else:
        assert "give no head start" in advice and "parent" not in advice


def test_other_players_than_the_readers_are_called_an_example_at_once():
    assert "total wins the evening. As an example, take" in said(
        "evenings", "report.answer", tiles=5
    )
    for cell in FAIR, SMALLER:
        assert "The parent plays for the lowest mean score" in said("evenings", cell, tiles=5)


@pytest.mark.parametrize("seats", [["random", "sum"], ["sum", "random", "random"]])
def test_a_smaller_box_for_one_seat_has_the_share_that_it_promises(seats):
    words = said("evenings", SMALLER, seats=seats)
    pattern = r"seat (\d) .*? on \*\*(\d+) tiles\*\*, with \*\*([\d.]+%)\*\*"
    seat, tiles, share = re.search(pattern, words).groups()
    boxes = [Rules(int(tiles) if place == int(seat) else 9) for place in range(1, len(seats) + 1)]
    players = [solve(b, s) if s == "sum" else s for b, s in zip(boxes, seats, strict=True)]
    assert f"{series(boxes, players, rounds=5).shares[int(seat) - 1]:.1%}" == share


@slow
@pytest.mark.parametrize("rules", [{}, {"one_die": "never"}, {"max_tiles": 2}], ids=str)
def test_a_designed_box_built_from_its_words_wins_as_promised(rules):
    asked = {"wanted_chance": "1 in 3", "player": "highest", "move": "sum"}
    words = said("house_rules", "report.answer", **asked | rules).partition("We looked for")[2]
    chance, tiles, dice = re.search(r"wins \*\*(.*?)\*.*?(\d+) tiles and (\w+)", words).groups()
    one_die = {"n any turn": "always", "nce no tile above": "high_shut"}
    most = re.search(r"at most (\d) tiles", words)
    box = Rules(
        int(tiles),
        dice,
        next((rule for text, rule in one_die.items() if text in words), "never"),
        max_tiles=most and int(most[1]),
    )
    assert f"{evaluate(box, 'highest').win_probability:.1%}" == chance


def test_a_long_search_for_head_starts_is_given_up_and_the_answer_says_so():
    evening = Evening.of([Rules()] * 2, ["highest", "random"], "digits", "stop_at", 1000)
    with pytest.raises(TooLarge, match=r"search for fair head starts"):
        fair_head_starts(evening)
    words = said("evenings", "report.answer", scoring="digits", stop_at=1000)
    assert "Fair head starts are left out" in words


def test_the_figures_of_an_evening_follow_its_ending_and_name_its_head_starts():
    table = {"seats": "highest,random", "first_to": 60, "head_starts": "0,9", "tiles": 6}
    reader = Reader("evenings", formats="svg", **table)
    words = reader.part("# Figure totals", "table length")
    assert "higher is better" in words and "Their head starts are 0 and 9" in words
    [figure] = reader.scope["report"].folder.rglob("totals.svg")
    rounds = int(re.search(r"ends up after (\d+)", words)[1])
    points = rounds * (21 - evaluate(Rules(6), "highest").mean_score)
    assert f"Highest first: mean {points:.1f}" in figure.read_text("utf-8")


@slow
def test_the_simulated_match_has_the_readers_seats():
    reader = Reader("matches", tiles=12, games=4000)
    reader.part("table seats", "simulated_first_seat")
    found = reader.results
    assert found["simulated_first_seat_low"] - 0.01 < found["first_seat"]
    assert found["first_seat"] < found["simulated_first_seat_high"] + 0.01


def test_stakes_decide_the_answer_and_the_figure_of_fairness_alike():
    terms = {"preset": "thai", "shut_pays": 2, "players": 3}
    reader = Reader("matches", formats="svg", **terms)
    words = reader.part("report.answer", "table fairness")
    assert "pays 2 stakes" in words
    [table] = reader.scope["report"].folder.rglob("fairness.md")
    best = re.search(r"\*\*the (\w+ seat) is best", words)[1]
    assert f"| Your box, sum | A shut box wins at once | {best} |" in table.read_text("utf-8")


@pytest.mark.parametrize("players", [2, 4])
def test_a_safe_score_is_safe_against_every_rival(players):
    words = said("matches", "# Figure score_to_beat", players=players)
    safe = int(re.search(r"a score of (\d+) or less", words)[1])
    scores = evaluate(Rules(), solve(Rules(), "sum")).scores
    stands = [scores[scores.index >= score].sum() ** (players - 1) for score in (safe, safe + 1)]
    assert stands[0] >= 0.5 > stands[1]


def test_captions_of_the_flip_game_name_the_dice_and_cards_that_are_drawn():
    words = said("flip_game", "table growth", cards=4, flip_dice="2d2", weights="1,2")
    assert "(2d2 loaded 1:2) and, as an example, for two fair dice" in words
    reader = Reader("flip_game", cards=4, flip_dice="2d2")
    deck = reader.cell_with("deck, faces =")
    reader.cells[deck] = reader.cells[deck].replace("(1, 2, 3, 4)", "(1, 2, 3)")
    assert "with cards 1, 2 and 3 and coins" in reader.part("deck, faces =", "# Table sweeps")


def test_the_likeliest_total_is_that_of_the_dice_in_the_answer():
    words = said("dice", "report.answer", "table totals", tiles=1, games=50)
    assert "With one die, **1, 2, 3" in words and "With one die, 1, 2, 3" in words


@slow
@pytest.mark.parametrize("name", "1234567")
@pytest.mark.parametrize(
    "box",
    [
        {"tiles": 1, "cards": 1, "out_at": 1},
        {"tiles": 1, "dice": "1d1", "cards": 1, "flip_dice": "1d1"},
        {"tiles": 2, "dice": "1d2", "cards": 2, "flip_dice": "1d2", "first_to": 1},
    ],
    ids=str,
)
def test_a_tiny_box_has_no_plural_of_one_and_nothing_both_best_and_worst(name, box):
    words = " ".join(Reader(name, games=50, formats="svg", **box).run().replace("*", "").split())
    plurals = "points|turns|boards|rounds|tiles|games|moves|positions|totals|cards|throws|rivals"
    assert not re.findall(rf".{{20}}(?<![\d.,])1 (?:{plurals})\b", words)
    assert not re.search(r"(\d[\d, and]*) (is|are) the (best start|hardest).{0,60} and \1 ", words)
