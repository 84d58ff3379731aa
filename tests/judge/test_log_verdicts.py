"""Each verdict on luck, play and dice, on a log that earns it."""

import pandas as pd
import pytest

from shutbox import Rules, fairness, solve
from shutbox.analysis.simulated_games import simulated_log
from shutbox.judge import bias, luck, verdicts

COIN = Rules(1, "1d2")  # a 1 wins and a 2 loses, so 100 games expect 50 wins, give or take 5


def answer(rules, log):
    return verdicts.answer(luck.examine(rules, log))


@pytest.mark.parametrize(
    ("wins", "verdict", "causes"),
    [
        (30, "very bad", "bad luck and bad dice"),
        (34, "very bad", "bad luck"),
        (36, "unusually bad", "bad luck"),
        (39, "unusually bad", "bad luck"),
        (41, "ordinary", ""),
        (59, "ordinary", ""),
        (61, "unusually good", ""),
        (64, "unusually good", ""),
        (66, "very good", ""),
    ],
)
def test_luck(wins, verdict, causes):
    log = pd.DataFrame([(1, (1,))] * wins + [(2, ())] * (100 - wins), columns=["die_1", "shut"])
    [player] = luck.standings(solve(COIN), luck.review(COIN, log)).to_dict("records")
    assert (player["luck"], player["spread"]) == pytest.approx((wins - 50, 5))
    assert player["verdict"] == verdict
    words = answer(COIN, log)
    assert f"won {wins} of 100 games" in words and "made no mistakes" in words
    assert f"averages 50.0, and their luck was {verdict}." in words
    named = [cause for cause in ("bad luck", "bad play", "bad dice") if f"**{cause}**" in words]
    assert " and ".join(named) == causes and ("neither bad luck" in words) == (not causes)


@pytest.mark.parametrize(
    ("heads", "finding"),  # p is 0.057, 0.035, 0.0018 and 0.0009
    [(60, "no sign of bias"), (61, "suspect"), (66, "suspect"), (67, "not fair")],
)
def test_dice(heads, finding):
    assert bias.verdict(fairness(counts=[heads, 100 - heads])).startswith(f"**{finding}**")


def test_each_player_gets_a_finding_of_their_own():
    log = simulated_log(Rules(), {"Ann": "optimal", "Bo": "worst"}, 60, 1)
    opening, family = answer(Rules(), log).split("\n\n")
    ann, bo = family.splitlines()
    assert opening.startswith("In the games of our simulated players")
    assert "**bad play** by the player Bo." in opening
    assert "**Ann**" in ann and "no mistakes" in ann and "mistakes that cost" in bo


def test_a_few_games_are_too_early_to_tell():
    log = simulated_log(Rules(), {"Ann": "optimal", "Bo": "worst"}, 3, 1)
    words = answer(Rules(), log)
    assert "**it is too early to tell**" in words and words.count("too early to tell about") == 2
    assert "ordinary" not in words and "bad" not in words and "0.0" not in words


@pytest.mark.parametrize(
    ("column", "throws", "said"),
    [
        (
            "die_1",
            [6, 6],
            "too few throws to tell** whether the dice are fair. That takes about 60",
        ),
        ("die_1", [1, 2, 3, 4, 5, 6] * 9 + [1, 2, 3, 4, 5], "too few throws to tell"),
        ("die_1", [1, 2, 3, 4, 5, 6] * 10, "no sign of bias"),
        ("die_1", [6] * 9, "not fair"),
        ("total", [7, 5, 9], "about 110 throws"),
    ],
)
def test_a_few_throws_never_call_a_die_fair(column, throws, said):
    log = pd.DataFrame({column: throws})
    tests = luck.examine(Rules(), log).tests
    assert said in bias.findings(log, tests)
    assert ("look" in bias.oddest(log, tests)) == (said == "no sign of bias")
