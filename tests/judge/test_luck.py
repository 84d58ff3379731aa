"""The review of logged games."""

import brute
import pandas as pd
import pytest
from conftest import CLEAN, quick_and_slow, rules_of
from reader import functions_of

from shutbox import Rules, evaluate, read_log, review, solve
from shutbox.analysis.simulated_games import simulated_log
from shutbox.judge import luck, verdicts

PUB = Rules()
BEST = solve(PUB)


def test_games_are_found_without_numbers_and_an_unfinished_one_is_no_loss(saved):
    log = read_log(saved(CLEAN))
    reviewed = review(PUB, log.drop(columns="game"))
    pd.testing.assert_frame_equal(reviewed, review(PUB, log))
    assert luck.games_in(reviewed)["outcome"].tolist() == ["lost", "won", "unfinished"]
    zoe = luck.standings(BEST, reviewed).loc["Zoë"]
    assert (zoe["games"], zoe["unfinished"]) == (1, 1)
    assert zoe["expected"] + zoe["luck"] + zoe["skill"] == pytest.approx(0, abs=1e-15)
    assert functions_of("your_games").costliest(luck.examine(PUB, log))["move"][:2].tolist() == [
        (2, 3, 4),
        (9,),
    ]


@pytest.mark.parametrize("seed", quick_and_slow(range(60), 8))
def test_luck_and_skill_add_up_to_the_result(seed):
    box = brute.random_box(seed)
    rules = rules_of(box)
    log = simulated_log(rules, {"a": "random", "b": "worst"}, 20, seed)
    for objective in "win", "count":
        reviewed = review(rules, log, objective)
        start = solve(rules, objective).value
        for _, game in reviewed.groupby(["player", "game"]):
            left = len(game["board"].iloc[-1]) - len(game["shut"].iloc[-1])
            result = left if objective == "count" else not left
            assert result - start == pytest.approx(
                game["luck"].sum() + game["skill"].sum(), abs=1e-11
            )
        assert (reviewed["skill"] <= 0 if objective == "win" else reviewed["skill"] >= 0).all()


def test_mean_skill_approaches_the_exact_loss_and_luck_has_its_spread():
    names, games = ["optimal", "highest", "random"], 4000
    reviewed = review(PUB, simulated_log(PUB, {name: name for name in names}, games, 1))
    each, totals = luck.games_in(reviewed), luck.standings(BEST, reviewed)
    for name in names:
        loss, own = evaluate(PUB, name).win_probability - solve(PUB).value, each.loc[name]
        assert abs(own["skill"].mean() - loss) <= 4 * own["skill"].sem() + 1e-15
        assert totals["spread"][name] == pytest.approx(own["luck"].std() * games**0.5, rel=0.12)
    assert totals["skill"]["optimal"] == 0 and (totals["z"].abs() < 4).all()


def as_totals(log):
    totals = log[["die_1", "die_2"]].sum(axis=1)
    return log.drop(columns=["die_1", "die_2"]).assign(total=totals)


def test_totals_give_the_same_review_but_for_the_choice_of_dice():
    log = simulated_log(PUB, {"a": "optimal", "b": "highest"}, 150, 1)
    full, short = (luck.standings(BEST, review(PUB, each)) for each in (log, as_totals(log)))
    pd.testing.assert_frame_equal(full, short)
    _, _, tests, reviewed = luck.examine(PUB, as_totals(log))
    assert sum(tests["The totals"].weights) == sum(max(board) > 6 for board in reviewed["board"])

    log = simulated_log(PUB, {"c": "worst"}, 300, 1)
    full, short = (review(PUB, each)[["luck", "skill"]].sum() for each in (log, as_totals(log)))
    assert short.sum() == pytest.approx(full.sum()) and short["skill"] > full["skill"]
    with pytest.raises(ValueError, match="the faces decide the moves"):
        review(Rules.preset("thai"), as_totals(log))


def test_a_log_without_its_losses_gets_no_verdict_on_luck():
    log = simulated_log(PUB, {"a": "random", "b": "highest"}, 50, 1)
    whole, kept = review(PUB, log), log[log["shut"].map(bool)]
    assert not luck.lacking_losses(whole) and luck.lacking_losses(review(PUB, kept)) == ["a", "b"]
    total = luck.summary(BEST, review(PUB, kept))
    words = verdicts.answer(luck.examine(PUB, kept))
    assert "**The losses seem to be missing" in words and "a dash" in words
    assert "luck" not in total and total["skill"] == pytest.approx(whole["skill"].sum())
    assert luck.standings(BEST, review(PUB, kept))[["luck", "verdict"]].isna().all(axis=None)
    careless = log[log["shut"].map(bool) | (log["player"] == "a")]
    assert luck.lacking_losses(review(PUB, careless)) == ["b"]
    with pytest.raises(
        ValueError, match=r"log: the losing throws seem to be missing.*a dash.*moves reviewed"
    ):
        review(PUB, kept.drop(columns="game"))
