"""The logic behind the notebooks' tables and sentences."""

from dataclasses import replace

import pandas as pd
import pytest
from reader import Reader, functions_of

from shutbox import Dice, Rules, TooLarge, evaluate, flip, simulate
from shutbox.analysis import answers, caching, frames, kept, measuring
from shutbox.analysis.aims import Aim
from shutbox.analysis.strategies import cheat_sheet
from shutbox.game.rules import MOVE
from shutbox.parameters.terms import Terms
from shutbox.support.results import Estimate


def test_rounding_is_no_difference():
    values = pd.Series({"a": 0.3, "b": 0.1 + 0.2, "c": 1e-20, "d": 2e-20})
    assert frames.highest(values) == ["a", "b"] and frames.lowest(values) == ["c"]
    assert frames.ranked(values.to_frame("value"))["rank"].to_dict() == {
        "a": 1,
        "b": 1,
        "d": 3,
        "c": 4,
    }


def test_exact_and_sampled_share_their_columns_and_a_table_shows_which_is_which():
    frame = frames.chances([(0.5,), (Estimate(1, 4),)])
    assert frames.headed(frame, value="Wins")["Low"].isna().tolist() == [True, False]
    assert list(frames.headed(frame[:1], value="Wins")) == ["Wins"]
    assert "sampled" in frames.method(frame) and "sampled" not in frames.method(frame[:1])
    assert "4 games, and good to 49.00 points" in frames.method(frame, intervals=False)


def test_seats_that_print_alike_are_not_called_best_and_worst():
    def verdict(*shares):
        return answers.best_seat(pd.Series(shares, range(1, len(shares) + 1)), 1)

    assert "all seats do alike" in verdict(0.25001, 0.25, 0.25, 0.24999)
    assert "the first or third seat is best" in verdict(0.400001, 0.2, 0.4)


def test_a_match_that_is_too_large_keeps_its_row_and_has_no_stand_in(monkeypatch):
    two, matches = [(0.6, 0.2), (0.4, -0.2)], functions_of("matches")
    monkeypatch.setattr(kept, "match_seats", lambda box, n, by, *_: [] if by == "digits" else two)
    gaps = matches.unfairness(Terms(players=2))
    assert gaps["Best seat"][gaps["Gap"].isna()].tolist() == ["too large to solve"] * 2
    for question in matches.seat_values, matches.seat_map, matches.stakes:
        with pytest.raises(TooLarge):
            question(Terms(players=2, scoring="digits", shut_pays=2))


def test_a_sampled_mean_has_the_interval_of_its_true_spread():
    exact = evaluate(Rules(), "random")
    spread = (exact.scores @ (exact.scores.index - exact.mean_score) ** 2) ** 0.5
    low, high = measuring.outcome(simulate(Rules(), "random", 10_000, 1), Aim("sum")).interval
    assert high - low == pytest.approx(2 * 1.96 * spread / 100, rel=0.05)


def test_a_refusal_is_remembered_too():
    calls = []

    @caching.remembered
    def ask(size):
        calls.append(size)
        raise TooLarge("Too many.")

    for _ in range(2):
        with pytest.raises(TooLarge, match="Too many"):
            ask(99)
    assert calls == [99]


def test_nothing_is_remembered_for_a_seat_or_a_player_that_is_a_function():
    calls = []
    ask = caching.remembered(calls.append)
    for terms in Terms(seats=("sum", min)), Terms(player=min), Terms(seats=("sum", "random")):
        ask(terms), ask(terms)
    assert len(calls) == 5


def test_terms_that_do_not_bear_on_a_match_share_its_place_on_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("SHUTBOX_CACHE", str(tmp_path))
    monkeypatch.setattr(caching, "_last_edit", lambda: 0)
    for terms in Terms(Rules(3)), Terms(Rules(3), games=7, seed=2, rounds=1, shut_pays=1.0):
        functions_of("matches").seat_values(terms)
    assert len(list(tmp_path.iterdir())) == 1


def test_the_rules_of_the_map_keep_their_numbers():
    words = answers.shared_rules(Rules(max_tiles=6))
    assert "at most 6 tiles" in words and "above a die's highest number" in words


def house_rules(*dice):
    reader = Reader("house_rules")
    reader.define()
    reader.scope["DICE"] = dice
    return reader.scope


def test_boxes_for_a_wanted_chance_and_a_fair_payout():
    cells, terms = house_rules("1d6", "2d6"), Terms(wanted_chance=0.1876, any_move=False)
    assert cells["designs"](terms).index[0] == Rules(7)  # no multiple of three
    assert cells["payouts"](Rules([7])) == (6, 6)
    assert cells["payouts"](Rules(12)) == pytest.approx((210.5, 200), 1e-3)


@pytest.mark.parametrize("player", ["optimal", "highest", lambda board, moves: moves[-1]])
def test_a_box_is_designed_for_its_player(player):
    designs, asked = house_rules("2d6")["designs"], {"wanted_chance": 1 / 3, "player": player}
    found = designs(Terms(**asked))
    every = [Rules(n, move=move) for n in range(5, 11) for move in MOVE]
    misses = sorted(abs(evaluate(box, player).win_probability - 1 / 3) for box in every)
    assert (found["Wins"] - 1 / 3).abs().tolist()[:3] == pytest.approx(misses[:3])
    assert set(designs(Terms(any_move=False, **asked))["Move"]) == {"sum"}
    assert found["With its cheat sheet"].iloc[0] == pytest.approx(cheat_sheet(found.index[0]).value)


def test_turning_a_card_up_would_be_noticed_if_it_paid(monkeypatch):
    """It never does, so the values of a game with near ties are tilted."""
    terms, value_of = Terms(cards=6, flip_dice=Dice(3, 2, [1, 20])), flip.Solution.value_of
    cells = functions_of("flip_game")
    assert not any(cells.turning_up_pays(terms))
    monkeypatch.setattr(flip.Solution, "value_of", lambda self, up: value_of(self, up) - len(up))
    assert any(cells.turning_up_pays(replace(terms, seed=2)))  # which is not remembered
