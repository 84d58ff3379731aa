"""What a verdict names is what the table or the figure on its page shows, under any rules."""

import re

import matplotlib.style
import pandas as pd
import pytest
from conftest import quick_and_slow
from reader import Reader, functions_of

from shutbox import Rules, best_advice, evaluate, match, series, solve
from shutbox.judge import bias
from shutbox.parameters.terms import Terms
from shutbox.solvers.tug_of_war import tug_of_war
from shutbox.support.words import listed, ordinal, ties

SPREAD = [
    {"tiles": 5},
    {"tiles": 6, "preset": "thai"},
    {"tiles": 6, "dice": "1d8"},
    {"tiles": 5, "move": "any_operation"},
    {"tiles": 7, "weights": [1, 1, 1, 1, 1, 4], "max_tiles": 2},
    {"tiles": 3, "back_row": True},
]
spread = pytest.mark.parametrize("box", quick_and_slow(SPREAD, 1), ids=str)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with matplotlib.style.context("default"):
        yield


class Page:
    """The cells of a notebook that hold some words: what they say, and the tables they save."""

    def __init__(self, name, *words, **parameters):
        self.reader = reader = Reader(name, games=200, formats="svg", **parameters)
        self.prose, self.table = reader.part(*words), reader.table
        assert "This is left out" not in self.prose


def test_a_section_that_is_left_out_fails_its_test():
    with pytest.raises(AssertionError, match="left out"):
        Page("dice", "# Figure one_die", one_die="never", tiles=4)


def top(values):
    return values.index[values > values.max() - 1e-10 * abs(values.max())].tolist()


@pytest.mark.parametrize(
    "terms",
    quick_and_slow(
        [
            {"preset": "thai", "shut_pays": 2, "players": 3},
            {"tiles": 6, "shut_wins": False},
            *(box | {"shut_pays": 3, "players": 3} for box in SPREAD),
            *(box | {"shut_pays": 2.5, "shut_wins": False, "scoring": "count"} for box in SPREAD),
            *SPREAD,
        ],
        2,
    ),
    ids=str,
)
def test_the_best_seat_is_the_one_that_gains_most(terms):
    page = Page("matches", "report.answer", "# Table stakes", **terms)
    gains = page.table("stakes")[f"A shut box pays {terms.get('shut_pays', 1):g}"]
    if gains.round(4).nunique() == 1:
        assert "all seats do alike" in page.prose
        return
    best, worst = (listed((ordinal(s - 1) for s in top(g)), "or") for g in (gains, -gains))
    assert (
        f"**the {best} seat is best**" in page.prose and f"The {worst} seat is worst" in page.prose
    )
    assert (f"mean gain of {gains.max():+.4f}" in page.prose) == ("shut_pays" in terms)


@spread
@pytest.mark.parametrize("ending", [{"rounds": 2}, {"out_at": 15}])
def test_an_evening_is_won_by_a_way_of_playing_wherever_it_sits(box, ending):
    shares = []
    for seats in "random,highest,sum", "sum,random,highest":
        page = Page("evenings", "# Table seats", "report.answer", seats=seats, **box, **ending)
        shares.append(page.table("seats").set_index("Plays")["Share"])
        named = re.findall(r"\((.*?)\)", re.search(r"goes to (.*?)\*\*", page.prose)[1])
        printed = shares[-1].map("{:.1%}".format)
        assert named == [name.lower() for name in top(printed.str[:-1].astype(float))]
    pd.testing.assert_series_equal(*(each.sort_index() for each in shares))


@pytest.mark.parametrize(
    ("ending", "how"), [({"rounds": 3}, "taken off"), ({"first_to": 40}, "added to")]
)
def test_the_head_start_that_is_advised(ending, how):
    page = Page("evenings", "# Figure and table fair", tiles=6, seats="sum,random", **ending)
    start = page.table("fair")["Fair start"].max()
    assert f"seat 2 (random play) a start of {start} points**, {how} their total" in page.prose


def test_the_smaller_box_that_is_advised():
    page = Page("evenings", "# Table smaller_box", tiles=6, seats="sum,random", rounds=3)
    off = page.table("smaller_box")["Share"] - 0.5
    tiles = off.abs().idxmin()
    assert f"on **{tiles} tiles**" in page.prose
    assert f"with **{off[tiles] + 0.5:.1%}**" in page.prose


def test_a_smaller_box_is_no_help_when_it_has_fewer_points_to_shut():
    page = Page("evenings", "# Table smaller_box", tiles=6, seats="sum,random", first_to=40)
    assert page.table("smaller_box")["Share"].is_monotonic_decreasing
    assert "on **6 tiles**" in page.prose


@spread
def test_like_players_are_told_what_skill_is_worth(box):
    page = Page("evenings", "report.answer", "# Figure and table skill", **box)
    for share in page.table("skill").loc[5]:
        assert f"the parent wins **{share:.1%}**" in page.prose


@pytest.mark.parametrize("box", quick_and_slow(SPREAD[:-1], 1), ids=str)
def test_the_first_throws_that_are_named(box):
    """The last box of the spread opens with one die, and so has no such section."""
    page = Page("winnability", "# Figure and table first_throw", **box)
    wins = page.table("first_throw")["Perfect play"]
    assert f"{ties(top(wins), 'is', 'are')} the best start" in page.prose
    assert f"and {ties(top(-wins), 'is', 'are')} the worst" in page.prose


@spread
def test_the_tiles_and_the_cards_that_are_named(box):
    page = Page("house_rules", "# Tables turns and left_open", **box)
    tiles = top(page.table("left_open")["Left open"])
    assert f"The {ties(tiles, 'is', 'are')} left open most often" in page.prose
    page = Page("flip_game", "# Figure and table hard_cards", cards=box["tiles"], flip_dice="2d4")
    turns = page.table("hard_cards")["Turns as the last card"].round(6)
    assert f"last, {ties(top(turns), 'is', 'are')} the hardest (" in page.prose


@pytest.mark.parametrize(
    "box", [{"tiles": 5}, {"tiles": 4, "dice": "1d6", "max_tiles": 1}], ids=str
)
def test_where_games_go_and_the_reason_given(box):
    page = Page("winnability", "report.answer", "table hundred_games", one_die="never", **box)
    skips, _, missed, won = page.table("hundred_games")["Games"]
    found = page.reader.scope["chance"]
    assert (won, missed + won) == pytest.approx((found["optimal"], found["shared"]))
    lands = functions_of("winnability").lands(page.reader.scope["report"].rules)
    assert skips == pytest.approx(1 - lands)


def test_the_games_until_a_first_win():
    chances = [solve(Rules(tiles)).value for tiles in (9, 12)]
    even_odds = functions_of("house_rules").even_odds
    assert [*map(even_odds, [*chances, 1, 0.5, 0.49, 1 - 0.5**0.5])] == [7, 146, 1, 1, 2, 2]


@spread
def test_the_scores_that_stand(box):
    page = Page("matches", "# Figure score_to_beat", players=2, **box)
    rules = page.reader.scope["report"].rules
    beaten = evaluate(rules, solve(rules, "sum")).scores.cumsum().shift(fill_value=0).loc[1:]
    named = re.search(r"a score of (\d+) or less is usually not beaten", page.prose)
    assert bool(named) != ("is usually beaten" in page.prose)
    highest = int(named[1]) if named else 0
    assert ((beaten <= 0.5 + 1e-12) == (beaten.index <= highest)).all()


def test_with_stakes_the_figure_of_the_seats_shows_the_winnings():
    thai = Rules.preset("thai", tiles=5)
    found = functions_of("matches").seat_map(Terms(thai, players=3, shut_pays=2))
    gains = match(thai, 3, shut_pays=2).winnings
    assert found.query("Players == 3")["edge"].tolist() == pytest.approx(gains)
    assert "in stakes" in Page("matches", "table seats", tiles=4, shut_pays=2).prose


def test_your_flip_strategy_is_ranked_with_its_spread():
    table = Page("flip_game", "def my_strategy", cards=8, flip_dice="2d4").table("strategies")
    assert table.index[-1] == "yours" and table["Expected turns"].round(6).is_monotonic_increasing
    assert table["Expected turns"]["yours"] == pytest.approx(64.8457143707)
    assert table["Standard deviation"].gt(0).all()


def test_perfect_play_means_one_thing():
    cells = (
        "report.answer",
        "Figure win_chance",
        "Table strategies",
        "figure advice",
        "def my_strategy",
    )
    prose = Page("strategies", *cells, tiles=5, objective="count").prose
    assert "erfect play" not in prose and "| Lowest mean count |" in prose
    assert "erfect play" not in Page("matches", "report.answer", "# Table race", tiles=5).prose


def test_a_score_that_no_game_leaves_is_no_target():
    assert {0, 45}.isdisjoint(functions_of("matches").beaten(Terms())["score"])


def test_the_tug_of_war_prints_no_error_and_no_endless_game():
    assert tug_of_war(Rules(1)) == 1
    with pytest.raises(ValueError, match="for ever"):
        tug_of_war(Rules([4, 5, 6], "3d2", "always", move="single"))  # both stall, with one die


def test_the_face_that_is_off_is_named_by_the_logs_own_header():
    log = pd.DataFrame(
        {"die_1": [1, 2, 3, 4, 5, 6] * 10, "die_2": [1, 2, 5, 5, 5, 6, 3, 4, 5, 5] * 6}
    )
    log.attrs["columns"] = {"die_1": "white", "die_2": "<Red>"}
    tests = bias.dice_of(Rules(), log)
    assert bias.oddest(log, tests).startswith("<Red>: the 5 comes up 50.0%")
    assert "&lt;Red&gt;: **" in bias.findings(log, tests)
    assert bias.oddest(log, {"Die 1": tests["Die 1"]}) == "The dice look fair"


@pytest.mark.slow
def test_the_longest_evening_is_as_the_docs_say_and_nothing_long_is_added_unasked():
    assert series(Rules(), ["highest", "random"], rounds=900).shares[0] == pytest.approx(1)
    with pytest.raises(ValueError, match="too large"):
        series(Rules(), ["highest", "random"], rounds=1000)
    assert (
        functions_of("evenings").skill(Terms(Rules(5), scoring="digits", rounds=3)).index.max()
        <= 20
    )


def test_the_box_to_buy():
    shop = functions_of("house_rules").in_the_shops()["perfect"]
    two, three = (shop.filter(like=f"dice_{count}").to_numpy() for count in (2, 3))
    assert two[0] > two[1] > two[2] and (three > two).all()
    usual, own = (Reader("house_rules", tiles=tiles).part("report.answer") for tiles in (9, 5))
    assert "once in 10 games, against once in 19 with ten tiles and once in 211" in usual
    assert "your box" not in usual and own.index("On your box") < own.index("buy nine tiles")


def test_for_a_low_score_worse_play_costs_points():
    terms, cells = Terms(objective="sum"), functions_of("strategies")
    costs = cells.ways_to_play(terms)["cost"]
    assert costs["random"] == "9.40 on the score of an average game"
    assert costs["optimal"] == "nothing"
    advice = best_advice(Rules(), "sum", 1)
    assert cells.hasty(terms) > evaluate(Rules(), advice).mean_score
