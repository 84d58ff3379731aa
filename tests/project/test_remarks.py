"""The notebooks' remarks on the usual box are true."""

import pandas as pd
import pytest
from conftest import ROOT

from shutbox import Dice, Rules, exceptions, flip, moves, solve, winnable, winning_line
from shutbox.analysis import boards, boxes

PUB = Rules()


def table(path):
    return pd.read_csv(ROOT / "data" / f"{path}.csv", index_col=0)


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
