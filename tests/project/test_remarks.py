"""The notebooks' remarks on the usual box are true.

Each test checks the claims, and then that the notebook makes just those claims. The reasons that
they give are in test_reasons.py.
"""

import json
import re

import pandas as pd
import pytest
from conftest import ROOT
from reader import functions_of

from shutbox import (
    Dice,
    Rules,
    best_advice,
    evaluate,
    exceptions,
    flip,
    match,
    moves,
    series,
    solve,
    winnable,
    winning_line,
)
from shutbox.analysis import boards
from shutbox.parameters.terms import Terms

PUB = Rules()


def table(path):
    return pd.read_csv(ROOT / "data" / f"{path}.csv", index_col=0)


def remarks(notebook):
    """The block quotes of a notebook, each on one line."""
    cells = json.loads(next(ROOT.glob(f"notebooks/0{notebook}_*.ipynb")).read_bytes())["cells"]
    prose = "\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    quotes = re.findall(r"(?m)(?:^>.*\n?)+", prose)
    return [" ".join(re.sub(r"(?m)^>|\*", "", quote).split()) for quote in quotes]


def test_remarks_on_the_dice():
    counts = [len(moves(PUB, PUB.board, total)) for total in range(2, 13)]
    assert counts == sorted(counts) and (counts[0], counts[-1]) == (1, 12)
    risk = boards.every_board(PUB).groupby("open")["risk"].mean()
    assert risk.is_monotonic_decreasing and risk[9] == 0
    assert len(boards.every_board(PUB)) == 510
    assert (2, 3, 4, 5, 6, 7, 8, 9) not in set(boards.every_board(PUB)["board"])
    lowest_tiles = functions_of("dice").extremes(PUB)["board"].map(min).to_numpy()
    assert (lowest_tiles[[4, 6]] <= 2).all() and (lowest_tiles[[5, 7]] >= 4).all()
    assert moves(PUB, PUB.board, (1, 1)) == [(2,)] and not moves(PUB, {1, *range(3, 10)}, (1, 1))
    assert PUB.dice.totals()[2] ** 2 == pytest.approx(1 / 1296)
    two = Rules(one_die="never")
    playable = boards.every_board(PUB).assign(
        totals=lambda rows: [
            sum(bool(moves(two, b, t)) for t in range(2, 13)) for b in rows["board"]
        ]
    )
    assert playable.groupby("open")["totals"].mean().is_monotonic_increasing
    played = evaluate(PUB, "optimal")
    assert (round(played.turns @ played.turns.index), round(10 * played.win_probability)) == (6, 1)
    chosen = boards.every_board(PUB).dropna(subset="gain")
    assert ((chosen["gain"] > 0) == (chosen["total"] <= 6)).all() and chosen["gain"].all()
    assert remarks(1) == [
        "On the usual box the first throw is always safe, and the danger grows as the tiles go "
        "down, because fewer tiles can make fewer totals.",
        "On the usual box a game is over in about six throws, and even the best player loses nine"
        " games in ten.",
        "On the usual box a full board is safe, and the average risk climbs as the tiles go down:"
        " success is what makes the game dangerous.",
        "On the usual box, the safest boards of three or four tiles have small ones, which "
        "combine to make many totals. The riskiest have no tile below 4.",
        "On the usual box one die is better once the open tiles add up to 6 or less, and worse "
        "until then.",
        "On the usual box, a high first throw gives you the most choice: a 2 has one move, and a "
        "12 has twelve.",
        "On the usual box it can all go wrong by the second throw. One game in 1,296 starts with "
        "two double ones: the first shuts the 2, and then nothing is left to match the second.",
        "On the usual box we count 510 boards. Nine tiles make 512, but we leave out the shut box, "
        "and the board with only the 1 shut, which two dice can never lead to.",
    ]


def test_remarks_on_hindsight():
    box = Rules(6, one_die="never")
    assert winning_line(box, [(2, 3), (4, 4), (1, 5), (1, 1)])
    assert moves(box, [1, 2, 3, 4, 6], 8)[0] == (2, 6) and not moves(box, [1, 3, 4], 6)
    assert [round(winnable(box, model), 2) for model in ("shared", "rerolled")] == [0.14, 0.46]
    printed = (ROOT / "notebooks" / "02_winnability.ipynb").read_text(encoding="utf-8")
    low = re.search(r"Winnable: \*\*[\d.]+% \(sampled: ([\d.]+)%", printed)[1]
    assert 0 < float(low) - 100 * winnable(box) < 0.1  # "just outside our sample's interval"
    perfect, forced, shared, fresh = table("02_winnability/ladder")["Games won"]
    assert (round(fresh, 2), round(shared, 2)) == (0.70, 0.28) and f"{shared:.2%}" == "27.83%"
    assert 1 - perfect / shared == pytest.approx(2 / 3, abs=0.02)
    assert forced - perfect < 0.04 < shared - forced
    assert set(table("02_winnability/first_throw").idxmax()) == {9}
    assert table("02_winnability/by_tiles")["Winnable"].idxmax() == 6
    assert round(winnable(two := Rules(one_die="never"), "rerolled"), 2) == 0.54
    assert round(winnable(two), 2) == 0.09 and "Winning hands: **371**" in printed
    assert (table("02_winnability/hundred_games")["Games"] * 100).round().tolist() == [86, 5, 2, 7]
    lands = functions_of("winnability").lands
    assert (round(7 * lands(PUB), 2), round(7 * lands(PUB, 6), 2)) == (1, 2)
    assert round(100 * perfect) == 10
    assert winnable(PUB) - forced > forced - winnable(two) > 0  # steering is "most of the rise"
    assert winning_line(two, [(6, 6)] * 3 + [(4, 5)])
    assert not winning_line(two, [(1, 1), (1, 1), (2, 3)] + [(6, 6)] * 3)
    assert remarks(2) == [
        "On the usual box the number that replaces the post's 70% is 27.83%. It is so low because"
        " your throws must add up to exactly 45, the sum of the tiles, and must fit the tiles "
        "too.",
        "On the usual box, even a perfect player loses two of every three games that could have "
        "been won. Most of those need a switch to a lone die at just the right moment. Its "
        "shorter steps skip 45 less often, and whoever knows the throws can take one die or both,"
        " whichever steers them onto 45. That is how 8.81% becomes 27.83%. "
        "Knowing only which tiles to keep would add fewer than four wins in 100 games to perfect "
        "play.",
        "On the usual box the mended method wins 26.33%, where we count 27.83%.",
        "On the usual box a 9 is the best start, because it shuts the hardest tile and spends "
        "nothing else.",
        "On the usual box, with its choice of one die, taking tiles away helps hindsight until "
        "six are left. With six, one die is allowed from the very first throw, so every throw "
        "gives you two numbers to steer with.",
    ]


def test_remarks_on_strategies():
    wins = table("03_strategies/strategies")["Wins"]
    good = wins[["fewest", "survival", "highest"]]
    assert good.idxmax() == "fewest" and wins["optimal"] - good.min() < 1 / 300
    assert (good / wins["random"]).round().tolist() == [4] * 3
    assert table("03_strategies/openings")["Shut"].tolist() == [*"23456789", "1+9", "2+9", "3+9"]
    twenty = list(exceptions(PUB, "fewest", 20).itertuples())
    assert all(len(e.better) == len(e.usual) and min(e.better) > min(e.usual) for e in twenty)
    assert sum(max(e.board) in e.usual for e in twenty) == 4
    split = evaluate(PUB, lambda b, ms: max(ms, key=lambda m: (-len(m), max(b) in m, min(m))))
    assert split.win_probability > exceptions(PUB, "fewest", 8)["win_probability"].max()
    assert table("03_strategies/advice")["Wins"]["Three sentences + dice rule"] == pytest.approx(
        split.win_probability
    )
    assert [step.kind for step in best_advice(PUB, sentences=3).move_steps] == [
        "fewest",
        "top",
        "keep_low",
    ]
    hasty = evaluate(forced := Rules(one_die_forced=True), "highest").win_probability
    assert round(1 - hasty / wins["highest"], 1) == 0.4
    one, _, three = table("03_strategies/advice")["Wins"].iloc[1:4]
    assert round(1 / (three - one), -2) == 600
    won = [evaluate(box, "highest").endings.query("board.str.len() == 0") for box in (PUB, forced)]
    usual, sooner = (ends["throws"] @ ends["chance"] / ends["chance"].sum() for ends in won)
    assert sooner > usual  # "a lone die needs more throws"
    assert remarks(3) == [
        "On the usual box, played to win, two rules are nearly as good as perfect play: shut the "
        "highest tile you can, and throw one die only when the open tiles add up to 6 or less. "
        "Dropping to one die sooner throws away four of every ten wins, since a lone die needs "
        "more throws, and each is a risk.",
        "On the usual box, played to win, the strategies fall into two camps. Highest first, "
        "fewest tiles and safest next throw all spend the high tiles and keep the low ones, which"
        " combine to make many totals. They lose less than one win in 300 games against perfect "
        "play, and win four times as often as random play.",
        "On the usual box, played to win, one sentence is nearly enough. The best advice of three"
        " sentences wins one game more in about 600.",
        "On the usual box, played to win, the best openings are easy: shut the tile that shows "
        "the total. For a 10, 11 or 12, shut the 9 and what is left over.",
        "On the usual box, played to win, this one rule gains more than the eight best exceptions"
        " together.",
        "On the usual box, played to win, the full search ends with these same three steps, which"
        " together are the even split that we found by eye.",
    ]


def test_remarks_on_the_flip_game():
    lengths, turns = (
        table("04_flip_game/game_length"),
        table("04_flip_game/strategies")["Expected turns"],
    )
    assert (lengths.index % 2 == 0).all() and turns["rarest"] - turns["optimal"] < 1 / 500
    alone = table("04_flip_game/hard_cards")["Turns as the last card"]
    assert alone[12] / turns["optimal"] == pytest.approx(0.8, abs=0.03)
    growth = table("04_flip_game/growth")
    matched = growth["Fair dice that grow with the cards"].dropna().loc[4:]
    assert set((matched / (matched.index / 2) ** 2).round(1)) == {1.4}
    assert growth["Always 2d6"][6] < growth["Always 2d6"][5]
    named = flip.card_chances()
    assert named.idxmax() == 6 and (named.loc[6:].diff().dropna() < 0).all()
    # Late in plain iteration, the error and the steps shrink at the rate that the bounds do.
    widths = [high - low for low, high in flip.solve(method="plain").history]
    rate = (widths[402] / widths[400]) ** 0.5
    assert 25 < rate / (1 - rate) < 40
    assert table("04_flip_game/easier_games")["Turns"].round().tolist() == [36, 45, 45, 50]
    assert remarks(4) == [
        "With twelve cards and fair dice the game takes about fifty turns, and most of that is "
        "the wait for the double six that names the 12.",
        "With twelve cards and fair dice it is long because some cards are seldom named. You wait"
        " 36 turns for the double six that names the 12. It takes 9 more until every card has "
        "been named, and 5 more because you cannot pass. (Having only one card a throw costs next"
        " to nothing.)",
        "With twelve cards and fair dice rarest first is all but perfect: its errors cost an "
        "average game less than a five-hundredth of a turn.",
        "With twelve cards and fair dice the denominator has 2,341 digits.",
        "With twelve cards and fair dice it is far worse: the error is some thirty times the last"
        " step.",
        "With twelve cards and fair dice, only even lengths occur: every throw names a card, and "
        "each card is turned an odd number of times.",
        "With twelve cards and fair dice, a game with only the 12 left to turn still takes four "
        "fifths as long as a whole game.",
        "With twelve cards and fair dice, the high cards do the damage: from 7 on, the dice name "
        "each card less often than the one before.",
    ]


def test_remarks_on_house_rules_matches_and_evenings():
    variants = table("05_house_rules/variants")["Perfect play"]
    assert 1e6 < variants.max() / variants.min() < 1e7
    one_die = table("05_house_rules/one_die")
    assert one_die["Optional"][2:5].tolist() == pytest.approx([variants["pub"]] * 3)
    forced, never = one_die["Forced"]["Once no tile above 6 is open"], one_die["Optional"]["Never"]
    assert (variants["pub"] - forced) / (variants["pub"] - never) > 0.85
    left = table("05_house_rules/left_open")["Left open"]
    assert (left.idxmax(), left.idxmin()) == (1, 9) and len(table("05_house_rules/fewest")) == 8
    assert round(functions_of("house_rules").second_chance(PUB) / variants["pub"]) == 2
    shares = table("06_matches/seats")
    assert set(shares.idxmax(axis=1)) == {"Seat 1"}
    assert (shares["Seat 1"] * shares.index).is_monotonic_increasing
    four, careful = match(PUB, 4), solve(PUB, "sum")
    for seat, share in enumerate(four.shares):
        assert 0 < share - four.share_with(seat, careful) < 1 / 200
    means = table("03_strategies/strategies")["Mean score"] - solve(PUB, "sum").value
    assert round(means["random"]) == 9 and means["highest"] == pytest.approx(0.25, abs=0.03)
    wolf = Dice(2, 6, [[3246, 3449, 2897, 2841, 3635, 3932], [3407, 3631, 3176, 2916, 3448, 3422]])
    assert round(1 / (solve(Rules(dice=wolf)).value - variants["pub"]), -2) == 400
    by_move = table("05_house_rules/move_rules")["Wins"]
    assert round(variants["pub"] / variants["full_house"], -1) == 20
    assert round(by_move["sum_or_product"] / variants["pub"]) == 3 and 0.45 < by_move.max() < 0.5
    assert by_move.idxmax() == "any_operation" and variants["pub"] / never < 1.4
    skill = table("05_house_rules/variants")["Skill"]
    assert list(variants.index[-3:]) == ["full_house", "18 tiles, 3d6", "the_300"]
    assert set(skill.nlargest(2).index) == {"full_house", "18 tiles, 3d6"}
    assert remarks(5) == [
        "On the usual box the tiles and the moves matter most. Twelve tiles in place of nine make"
        " a win twenty times rarer. Letting players multiply the dice makes a win on nine tiles "
        "three times commoner. The rule for one die matters far less.",
        "On the usual box that changes a great deal. If players may also subtract, multiply and "
        "divide the dice, perfect play wins nearly half of its games.",
        "On the usual box, one die helps only when the open tiles total 6 or less. Forcing it "
        "once 7, 8 and 9 are shut loses nearly all of the gain, even with perfect play: on a "
        "board like 4 5 6, one die needs three lucky throws.",
        "On the usual box every tile is left open in about one game in four, from 22% for the 9 "
        "to 28% for the 1, with the 8 close behind the 1. Two things nearly cancel. High tiles "
        "have fewer throws that can shut them, so random play leaves them open most. But perfect "
        "play spends them first, and keeps the small ones for making up totals.",
    ]
    assert match(PUB, 4, shut_wins=False).shares[-1] > 1 / 4 > four.shares[-1]
    assert four.shares[0] < 0.27
    single, double = table("06_matches/stakes").loc[1]
    assert double > 2 * single > 0
    assert functions_of("matches").beaten(Terms()).query("value <= 0.5")["score"].max() == 4
    gaps = table("06_matches/fairness").set_index("Shut box", append=True)["Gap"]
    yours = gaps[gaps.index.get_level_values(0).str.startswith("Your box")]
    assert yours.idxmin() == ("Your box, digits", "A shut box wins at once")
    assert gaps["Your box, sum"].idxmin() == "Everyone plays"
    assert gaps["Full house, sum"].max() < yours.min()
    assert remarks(6) == [
        "On the usual box it is best to go first, though not by much. A shut box ends the match "
        "at once, and the first seat has the first try at it. That outweighs what the last seat "
        "gains from knowing the score to beat.",
        "On the usual box, where a shut box wins at once, the first seat's edge grows with the "
        "number of players. The later you sit, the likelier it is that somebody shuts the box "
        "before your turn comes.",
        "On the usual box it more than doubles the first seat's gain, since that seat shuts the "
        "box most often.",
        "On the usual box, against three rivals, only a score of 4 or less usually stands. With "
        "scores by sum, knowing the score to beat hardly changes how they should play: ignoring "
        "it costs less than one win in 200 matches.",
        "On the usual box the fairest match for four scores by digits and lets a shut box win at "
        "once. If you score by sum, let everyone play on after a shut box. Full house, the box of"
        " twelve tiles, is fairer than either.",
    ]
    duels = table("07_evenings/skill").loc[5]
    assert duels["Against random play"] > 0.95 and duels["Against highest first"] < 0.53
    assert (table("07_evenings/scoreboard").iloc[:, 0] - 0.5).abs().max() < 1 / 500
    assert table("07_evenings/skill")["Against highest first"][100] < 0.6
    assert round(series(PUB, [careful] * 4, out_at=45).mean_rounds) == 5
    assert remarks(7) == [
        "On the usual box skill adds up. Careful play scores nine points less than random play in"
        " an average game, and over five games that is seldom undone by luck. Against a player "
        "who shuts the highest tiles, the evening is close to a toss of a coin.",
        "On the usual box it shows at once against random play, which leaves nine points more "
        "open than careful play in an average game. Shutting the highest tiles leaves only a "
        "quarter of a point more, and that takes hundreds of rounds to show.",
        "On the usual box, four careful players who are out at 45 points play about five rounds.",
        "On the usual box that is a little kinder to the weaker player than adding up the scores, "
        "because a round that is lost badly counts no more than one that is lost narrowly.",
        "On the usual box watching barely pays: playing for the lowest mean score does nearly as "
        "well.",
    ]
    assert remarks(8) == []


def test_remarks_on_other_games():
    wins = table("09_other_games/alone")["Wins"]
    for game in "A double earns insurance", "One free miss":
        assert round(wins[game] / wins["The ordinary game"]) == 2
    won = evaluate(PUB, "optimal").endings.query("board.str.len() == 0")
    assert round(won["throws"] @ won["chance"] / won["chance"].sum()) == 6
    results = json.loads((ROOT / "data/09_other_games/results.json").read_bytes())["results"]
    assert 0.5 < results["shared_box_first_seat"] < 0.505
    assert 0.25 < results["in_turn_first_seat"] < 0.26
    assert results["any_dice"] == pytest.approx(solve(PUB).value)
    assert remarks(9) == [
        "On the usual box only insurance makes a large difference: it doubles your wins. Going "
        "first helps a little in both games for several players, and a free choice of dice gains "
        "nothing, since the usual rule already allows one die wherever it helps.",
        "On the usual box going first hardly matters, because large risks nearly cancel. Each "
        "player leaves the other as awkward a board as they can. The first throw can never miss. "
        "Then throw 2 loses 13% of games for the second player, throw 3 loses 29% for the first, "
        "throw 4 loses 30% for the second, and throw 5 loses 19% for the first.",
        "On the usual box insurance doubles your wins. A won game takes about six throws, and one"
        " throw of two dice in six is a double. So insurance is much like one free miss, which "
        "doubles your wins too.",
    ]
