"""The logic behind the notebooks' sentences, and the remarks that they make in plain prose."""

from fractions import Fraction
from functools import cache
from itertools import combinations

import pandas as pd
import pytest
from conftest import ROOT

from shutbox import Dice, Rules, evaluate, exceptions, flip, moves, solve, winnable, winning_line
from shutbox.analysis import boards, boxes, evenings, flipping, frames, matches, strategies
from shutbox.support.results import Estimate

PUB = Rules()


def table(path):
    return pd.read_csv(ROOT / "data" / f"{path}.csv", index_col=0)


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
    assert "4 games; each share is good to 49.00 points" in frames.method(frame, intervals=False)


def test_seats_that_print_alike_are_not_called_best_and_worst():
    assert "no seat" in matches.verdict([0.25001, 0.25, 0.25, 0.24999])
    assert "the first or third seat is best" in matches.verdict([0.4, 0.2, 0.4])
    assert "perfect" not in matches.verdict([0.6, 0.4], solo=True)


def test_a_match_that_is_too_large_keeps_its_row(monkeypatch):
    monkeypatch.setattr(
        matches, "_shares", lambda box, n, by, *_: [] if by == "digits" else [0.6, 0.4]
    )
    gaps = matches.unfairness(PUB, 2, "sum")
    assert gaps["favours"][gaps["gap"].isna()].tolist() == ["too large to solve"] * 2


@pytest.mark.parametrize("tiles", [6, pytest.param(9, marks=pytest.mark.slow)])
def test_a_move_changes_only_where_no_one_move_is_best_against_every_score(tiles):
    rules, targets = Rules(tiles), range(1, sum(range(tiles + 1)) + 1)

    def reply(target):
        def cost(board):
            return -Fraction((sum(board) < target) + (sum(board) <= target), 2)

        return cache(solve(rules, cost, exact=True).value_of)

    replies, positions = [reply(target) for target in targets], {}
    for board in boards.every_board(rules)["board"]:
        for total in range(1 if max(board) <= 6 else 2, 13):
            lefts = [
                tuple(t for t in board if t not in move) for move in moves(rules, board, total)
            ]
            best = [{b for b in lefts if v(b) == min(map(v, lefts))} for v in replies]
            if lefts and not set.intersection(*best):
                positions[board, str(total)] = lefts, best
    count, rows = matches.changing_moves(rules, "sum", True)
    assert count == len(positions) and (tiles != 9 or count == 456)
    lefts, best = positions[rows["board"][0], rows["thrown"][0]]
    assert not any(all(s & set(some) for s in best) for some in combinations(lefts, len(rows) - 1))


def test_the_gain_from_knowing_the_target_covers_every_score():
    duel = matches.against(Rules(6), "sum", True)
    assert duel.index.tolist() == list(range(1, 22))
    expected = [matches.solved(Rules(6), 2, "sum", True).policy(1, [t]).value for t in duel.index]
    assert duel["share"].tolist() == pytest.approx(expected)


def test_the_rules_of_the_map_keep_their_numbers():
    words = boxes.shared_rules(Rules(max_tiles=6))
    assert "at most 6 tiles" in words and "above a die's top face" in words


def test_the_advice_is_what_its_sentence_says():
    def totals_left(board, move):
        left = [tile for tile in board if tile not in move]
        return len({sum(s) for n in range(1, 5) for s in combinations(left, n)} & set(range(2, 13)))

    def follow(board, legal):
        return max(legal, key=lambda m: (-len(m), max(board) in m, totals_left(board, m), min(m)))

    advice = strategies.advice(PUB, 100, 1)
    assert advice.index[0] == "most_totals" and advice["closed"].iloc[0] > 0.5
    assert advice["value"].iloc[0] == pytest.approx(evaluate(PUB, follow).win_probability)
    assert round(100 * advice["value"]["even_split"], 3) == 9.650
    assert advice["value"]["even_split"] > exceptions(PUB, "fewest", 8)["win_probability"].max()
    assert strategies.advice(Rules([7]), 100, 1).index[0] in strategies.THUMB  # a tie: the simplest


def test_boxes_for_a_wanted_chance_and_a_fair_payout(monkeypatch):
    monkeypatch.setattr(boxes, "DICE", ("1d6", "2d6"))
    nearest = boxes.nearest_boxes(Rules(max_tiles=9), 0.1876).iloc[0]
    assert (nearest["Dice"], nearest["Tiles"]) == ("2d6", 7)  # no multiple of three
    assert boxes.payouts(Rules([7])) == (6, 6) and boxes.payouts(Rules(12)) == pytest.approx(
        (210.5, 200), 1e-3
    )


def test_turning_a_card_up_would_be_noticed_if_it_paid(monkeypatch):
    """It never does, so the values of a game with near ties are tilted."""
    best, value_of = flip.solve(6, Dice(3, 2, [1, 20])), flip.Solution.value_of
    assert not flipping.turning_up(best)["saves"].any()
    monkeypatch.setattr(flip.Solution, "value_of", lambda self, up: value_of(self, up) - len(up))
    assert (flipping.turning_up(best)["saves"] > 0).any()


def test_verdicts_on_an_evening():
    assert ["barely" in evenings.worth_watching(gain) for gain in (0, 0.002, 0.02)] == [0, 1, 0]
    assert "within 5 rounds" in evenings.skill_shows(pd.Series({1: 0.6, 5: 0.7, 9: 0.8}))
    assert "Even after 9" in evenings.skill_shows(pd.Series({1: 0.5, 9: 0.6}))


def test_remarks_on_the_dice():
    counts = [len(moves(PUB, PUB.board, total)) for total in range(2, 13)]
    assert counts == sorted(counts) and counts[0] < counts[-1]
    risk = boards.every_board(PUB).groupby("open")["risk"].mean()
    assert risk.is_monotonic_decreasing and risk[9] == 0
    assert len(boards.every_board(PUB)) == 510
    assert (2, 3, 4, 5, 6, 7, 8, 9) not in set(boards.every_board(PUB)["board"])
    lowest_tiles = boards.extremes(PUB)["board"].map(min)
    assert (lowest_tiles[[4, 6]] <= 2).all() and (lowest_tiles[[5, 7]] >= 4).all()


def test_remarks_on_hindsight():
    box = Rules(6, one_die="never")
    assert winning_line(box, [(2, 3), (4, 4), (1, 5), (1, 1)])
    assert moves(box, [1, 2, 3, 4, 6], 8)[0] == (2, 6) and not moves(box, [1, 3, 4], 6)
    fresh, shared, forced, perfect = table("02_winnability/ladder")["Games won"]
    assert (round(fresh, 2), round(shared, 2)) == (0.70, 0.28)
    assert 1 - perfect / shared == pytest.approx(2 / 3, abs=0.02)
    assert forced - perfect < 0.04 < shared - forced
    assert set(table("02_winnability/first_throw").idxmax()) == {9}
    assert table("02_winnability/by_tiles")["Winnable"].idxmax() == 6
    peak = table("02_winnability/peak")
    assert peak.idxmax().tolist()[:2] == [6, 4] and peak["Never one die"].max() < 0.15
    assert winnable(box) == pytest.approx(peak["Never one die"][6])


def test_remarks_on_strategies():
    wins = table("03_strategies/strategies")["Wins"]
    good = wins[["fewest", "survival", "highest"]]
    assert good.idxmax() == "fewest" and wins["optimal"] - good.min() < 0.01 / 3
    assert (good / wins["random"]).round().tolist() == [4] * 3
    assert table("03_strategies/openings")["Shut"].tolist() == [*"23456789", "1+9", "2+9", "3+9"]
    twenty = list(exceptions(PUB, "fewest", 20).itertuples())
    assert all(len(e.better) == len(e.usual) and min(e.better) > min(e.usual) for e in twenty)
    assert sum(max(e.board) in e.usual for e in twenty) == 4


def test_remarks_on_the_flip_game():
    lengths, turns = (
        table("04_flip_game/game_length"),
        table("04_flip_game/strategies")["Expected turns"],
    )
    assert (lengths.index % 2 == 0).all() and turns["rarest"] - turns["optimal"] < 0.01
    alone = table("04_flip_game/hard_cards")["Turns as the last card"]
    assert alone[12] / turns["optimal"] == pytest.approx(0.8, abs=0.03)
    growth = table("04_flip_game/growth")
    matched = growth["Dice to match"].dropna().loc[4:]
    assert set((matched / (matched.index / 2) ** 2).round(1)) == {1.4}
    assert growth["These dice"][6] < growth["These dice"][5]
    named = flip.card_chances()
    assert named.idxmax() == 6 and (named.loc[6:].diff().dropna() < 0).all()
    # Late in plain iteration, the error and the steps shrink at the rate that the bounds do.
    widths = [high - low for low, high in flip.solve(method="plain").history]
    rate = (widths[402] / widths[400]) ** 0.5
    assert 25 < rate / (1 - rate) < 40


def test_remarks_on_house_rules_matches_and_evenings():
    variants = table("05_house_rules/variants")["Perfect play"]
    assert 1e6 < variants.max() / variants.min() < 1e7
    one_die = table("05_house_rules/one_die")
    assert one_die["Optional"][2:5].tolist() == pytest.approx([variants["pub"]] * 3)
    forced, never = one_die["Forced"]["Once no tile above 6 is open"], one_die["Optional"]["Never"]
    assert (variants["pub"] - forced) / (variants["pub"] - never) > 0.85
    left = table("05_house_rules/left_open")["Left open"]
    assert (left.idxmax(), left.idxmin()) == (1, 9) and len(table("05_house_rules/fewest")) == 8
    assert left.between(0.22, 0.29).all()
    assert round(boxes.second_chance(PUB) / variants["pub"]) == 2
    shares = table("06_matches/seats")
    assert set(shares.idxmax(axis=1)) == {"Seat 1"}
    assert (shares["Seat 1"] * shares.index).is_monotonic_increasing
    races = table("06_matches/race")["Races won"]
    assert 0 < races["quickest"] - races["advice to shut the box"] < 0.005
    assert table("06_matches/solo_play")["Cost"].max() < 0.005
    means = table("03_strategies/strategies")["Mean score"] - solve(PUB, "sum").value
    assert round(means["random"]) == 9 and means["highest"] == pytest.approx(0.25, abs=0.03)
    wolf = Dice(2, 6, [[3246, 3449, 2897, 2841, 3635, 3932], [3407, 3631, 3176, 2916, 3448, 3422]])
    assert round(1 / (solve(Rules(dice=wolf)).value - variants["pub"]), -2) == 400
