"""The Python interface as a user meets it: results, seeds, presets, errors and limits."""

import dataclasses
import io
import itertools
import pickle
import subprocess
import sys
import tracemalloc
from fractions import Fraction
from unittest import mock

import pandas as pd
import pytest
from conftest import quick_and_slow
from shutbox.engine import Table
from shutbox.results import Estimate

from shutbox import (
    PRESETS,
    Back,
    Dice,
    Rules,
    TooLarge,
    evaluate,
    exceptions,
    fairness,
    flip,
    match,
    moves,
    sample_winnable,
    series,
    simulate,
    solve,
    survey,
    winnable,
    winning_line,
    words,
)
from shutbox.analysis.frames import highest, ranked
from shutbox.report.tables import Export
from shutbox.support import progress

PUB, FULL = Rules(), range(1, 10)
answers = itertools.count()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Rules(0), "tiles must be"),
        (lambda: Rules([]), "no tiles"),
        (lambda: Rules([1, 2, 2]), "2 is repeated"),
        (lambda: Rules("9"), "not text"),
        (lambda: Rules(True), "whole number"),
        (lambda: Rules(dice="2x6"), "'2x6' as dice"),
        (lambda: Rules(one_die="low-totl"), "Did you mean 'low_total'"),
        (lambda: Rules(one_die_forced="false"), "True or False"),
        (lambda: Rules.preset("tai"), "Did you mean 'thai'"),
        (lambda: Rules.preset("thai", tile=3), "Did you mean 'tiles'"),
        (lambda: Rules.preset("two_to_go", tiles=[1, 3]), "no such tile"),
        (lambda: Dice(2, 2, [1, -1]), "negative"),
        (lambda: Dice(2, 2, [0, 0]), "all zero"),
        (lambda: Dice(2, 2, [1, float("nan")]), "must be a number"),
        (lambda: Dice(2, 6, [1, 1]), "needs 6 weights"),
        (lambda: moves(PUB, FULL, (3, 7)), "no die ever shows 7"),
        (lambda: moves(PUB, FULL, (1, 1, 1)), "one face for each die"),
        (lambda: moves(PUB, FULL, (3,)), "must throw all 2 dice"),
        (lambda: moves(PUB, FULL, 13), "total of 13"),
        (lambda: moves(PUB, [10], (3, 4)), "no tile 10"),
        (lambda: moves(Rules(dice=Dice(2, 2, [1, 0])), FULL, (1, 2)), "no die ever shows 2"),
        (lambda: moves(Rules(back_row=True), [1], (3, 4)), "9b cannot be shut"),
        (lambda: solve("pub"), "Expected Rules"),
        (lambda: solve(PUB, "wins"), "Did you mean 'win'"),
        (lambda: solve(PUB, lambda board: None), "finite number"),
        (lambda: solve(Rules(13)).value_of([1]), "No throw can shut tile 13"),
        (lambda: evaluate(PUB, lambda board, legal: (1,)), "illegal move"),
        (lambda: evaluate(PUB, lambda board, legal: None), "illegal move"),
        (lambda: simulate(PUB, lambda board, legal: board, 10), "illegal move"),
        (lambda: evaluate(PUB, lambda board: board), "two arguments"),
        (lambda: evaluate(PUB, lambda _, legal: legal[next(answers) % len(legal)]), "same answer"),
        (lambda: evaluate(PUB, solve(Rules(6))), "other rules"),
        (lambda: simulate(PUB, "optimal", 0), "games must be"),
        (lambda: simulate(PUB, "optimal", 9, seed=-1), "seed must be"),
        (lambda: winnable(PUB, "rerolled", exact=True), "astronomically"),
        (lambda: exceptions(PUB, "random"), "no usual move"),
        (lambda: match(PUB, 1), "at least 2"),
        (lambda: match(PUB).policy(1, [0]), "already taken the pot"),
        (lambda: match(PUB).policy(1, [99]), "score of 99"),
        (lambda: Rules(dice="3d6", move="any_operation"), "at most 2 dice"),
        (lambda: solve(Rules(move=lambda t: [t[0] + t[1]])), r"throw \(1,\).*IndexError.*one face"),
        (lambda: solve(Rules(move=lambda t: None)), r"throw \(1, 1\).*returned None"),
        (lambda: solve(Rules(move=lambda t: [t[-1] / t[0]])), r"throw \(2, 3\).*whole numbers"),
        (lambda: solve(Rules(move=lambda t: t)), "must return a list"),
        (lambda: solve(Rules(move=lambda t: ["7"])), "must return a list"),
        (lambda: moves(Rules(move="sum_or_product"), FULL, 7), "faces matter"),
        (lambda: Dice(2, 2, [[1, 2]] * 3), "a list for each of the 2"),
        (lambda: Dice(2, 2, [[1, 2], [1]]), "needs 2 weights"),
        (lambda: moves(Rules(dice=Dice(2, 2, [[1, 0], [1, 1]])), FULL, (2, 2)), "not every die"),
        (lambda: evaluate(PUB, "highest", lambda board: "x"), "finite number"),
        (lambda: series(PUB, ["highest"]), "exactly one ending"),
        (lambda: series(PUB, ["highest"], rounds=2, out_at=9), "exactly one ending"),
        (lambda: series(PUB, "highest", rounds=2), "a strategy for each seat"),
        (lambda: series(PUB, [], rounds=2), "number of seats"),
        (lambda: series(PUB, ["scorebord"], rounds=2), "Did you mean 'scoreboard'"),
        (lambda: series(PUB, ["scoreboard"] * 3, rounds=2), "two seats"),
        (lambda: series(PUB, ["scoreboard"] * 2, out_at=45), "two seats"),
        (lambda: series(Rules(1, "1d1"), ["highest"] * 2, stop_at=9), "never end"),
        (lambda: fairness([1, 7]), "cannot show 7"),
        (lambda: fairness([]), "no throws"),
        (lambda: fairness([1], counts=[1, 2]), "either"),
        (lambda: fairness(counts=[3, -1]), "at least 0"),
        (lambda: flip.solve(13), "never name card 13"),
        (lambda: flip.solve(4, Dice(2, 2, [0, 1])), "never name card 1"),
        (lambda: flip.solve(tolerance=1e-15), "finer than floating point"),
        (lambda: flip.solve(tolerance=0), "positive"),
    ],
)
def test_nonsense_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def peak_memory(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "call",
    [
        lambda: Rules(10**9),
        lambda: Rules(range(1, 10**9)),
        lambda: Rules(dice="1000d1000"),
        lambda: Rules(dice="10d100"),
        lambda: solve(Rules(25, "5d6")),
        lambda: solve(Rules(1000, "2d100")),
        lambda: solve(Rules(19, "4d6"), exact=True),
        lambda: solve(Rules(500), "digits"),
        lambda: simulate(PUB, "optimal", 10**11),
        lambda: winnable(Rules.preset("the_300")),
        lambda: winnable(Rules(one_die="always"), budget=1000),
        lambda: match(Rules.preset("the_300")),
        lambda: match(PUB, 9),
        lambda: match(PUB, 8, "digits", exact=True),
        lambda: solve(Rules(20, move=lambda throw: [100])),
        lambda: solve(Rules(move=lambda throw: itertools.count())),
        lambda: series(PUB, ["highest"] * 9, rounds=1),
        lambda: series(PUB, ["highest"] * 2, out_at=10**9),
        lambda: series(PUB, ["highest", "most"], rounds=10**4),
        lambda: series(PUB, ["highest", "most"], rounds=5, scoring="digits"),
        lambda: series(PUB, ["scoreboard"] * 2, rounds=500),
        lambda: flip.solve(25, "2d13"),
        lambda: flip.evaluate(24, "2d12"),
    ],
)
def test_past_a_limit_is_refused_before_memory_is_spent(call):
    def refused():
        with pytest.raises(TooLarge):
            call()

    assert peak_memory(refused) < 10e6


def test_stuck_tiles_take_no_room():
    assert Table(Rules(120)).size == Table(Rules(12)).size
    twelve = solve(Rules(12, one_die="never"), "sum", exact=True).value
    assert solve(Rules(120), "sum", exact=True).value == twelve + sum(range(13, 121))
    assert solve(Rules(120)).value == 0


def test_simulation_memory_does_not_grow_with_the_games():
    few, many = (peak_memory(lambda n=n: simulate(PUB, "optimal", n, 1)) for n in (10**5, 10**7))
    assert many < 1.2 * few


def test_the_same_seed_gives_the_same_result():
    for sample in (
        lambda seed: simulate(PUB, "random", 5000, seed),
        lambda seed: simulate(PUB, "optimal", 50_000, seed),
        lambda seed: sample_winnable(PUB, "rerolled", 500, seed),
        lambda seed: flip.simulate(4, "2d2", games=500, seed=seed),
    ):
        assert sample(3) == sample(3) != sample(4)


def test_results_cannot_be_changed_and_say_what_they_are():
    results = {
        "9.76137%": solve(PUB),
        "not sampled": evaluate(PUB, "fewest"),
        "95% interval": simulate(PUB, "fewest", 100, 1),
        "50.15%, 49.85%": match(PUB),
        "50.317928": flip.solve(),
    }
    for text, result in results.items():
        assert text in repr(result)
        with pytest.raises(dataclasses.FrozenInstanceError):
            result.rules = None
    result = results["not sampled"]
    scores = result.scores
    scores[0] = 1
    assert result.scores[0] == result.win_probability


def test_wilson_interval():
    assert Estimate(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=5e-5)  # Newcombe 1998
    assert Estimate(0, 20).interval == pytest.approx((0, 0.1611), abs=5e-5)
    assert "below" in words.percent(Estimate(0, 20))


def test_weights_mean_what_was_meant():
    assert Dice(2, 6, [1 / 6] * 6) == Dice()
    assert Dice(1, 3, [0.1, "1/5", Fraction(7, 10)]).weights == (1, 2, 7)
    assert Dice().totals(exact=True)[7] == Fraction(1, 6)


def test_advice_is_best_first_with_ties_to_the_highest():
    advice = solve(PUB).advise(FULL, (4, 5))
    assert advice["move"][0] == (9,) and advice["value"].is_monotonic_decreasing
    hopeless = Rules(13)
    assert solve(hopeless).advise(range(1, 14), 9)["move"].tolist() == moves(
        hopeless, range(1, 14), 9
    )
    assert solve(PUB).advise([1], (6, 6)).empty


def test_the_textbook_win_and_the_textbook_loss():
    line = winning_line(PUB, [(5, 5)] * 4 + [(5,)])
    assert {turn.move for turn in line} == {(1, 9), (2, 8), (3, 7), (4, 6), (5,)}
    assert winning_line(PUB, [(1, 1)] * 9) is None


def test_own_strategies_and_their_exceptions():
    assert evaluate(PUB, lambda _, legal: list(legal[0])) == evaluate(PUB, "highest")
    order = [9, 8, 7, 1, 2, 3, 4, 5, 6]

    def by_list(board, legal):
        return min(legal, key=lambda move: order.index(move[0]))

    thai = Rules.preset("thai")
    assert evaluate(thai, by_list).win_probability == pytest.approx(0.079855, abs=5e-7)
    learned = exceptions(PUB, "fewest", 5)
    fixes = {(row.board, int(row.throw)): row.better for row in learned.itertuples()}

    def taught(board, legal):
        return fixes.get((board, sum(legal[0])), min(legal, key=len))

    assert evaluate(PUB, taught).win_probability == pytest.approx(learned["win_probability"][4])


def test_back_tiles_are_tiles_of_their_own():
    double = Rules.preset("double_shutter")
    assert Back(9) != 9 and sum((Back(9), 1)) == 10
    assert moves(double, [1, "9b"], (4, 6)) == [(1, Back(9))]
    assert moves(double, [1, "9b"], (4, 5)) == []


@pytest.mark.parametrize("name", quick_and_slow([n for n in PRESETS if n != "the_300"], 3))
def test_every_preset_works_everywhere(name):
    rules = Rules.preset(name)
    best = solve(rules)
    assert evaluate(rules, best).win_probability == pytest.approx(best.value)
    assert simulate(rules, best, 200_000, 1).win_probability == pytest.approx(best.value, abs=0.004)
    assert sample_winnable(rules, games=1000, seed=1).interval[1] > best.value
    assert winnable(rules, "rerolled") >= best.value - 1e-12
    assert sum(match(rules, scoring="count").shares) == pytest.approx(1)


def test_simulated_matches_agree():
    solved = match(Rules(6), 3)
    played = solved.simulate(400_000, seed=1)
    assert played["share"].tolist() == pytest.approx(solved.shares, abs=0.003)
    assert (played["high"] - played["low"]).between(0.002, 0.004).all()


def test_a_survey_of_a_large_box_is_a_sample():
    rules = Rules(17, "3d6")
    best = solve(rules)
    with pytest.warns(UserWarning, match="131,072 boards, too many to list"):
        boards = survey(best)
    assert not boards.attrs["complete"] and boards["value"][0] == best.value


def test_importing_shutbox_loads_no_plotting_or_papermill():
    code = "import sys; from shutbox import *; "
    code += "sys.exit(bool({'matplotlib', 'papermill', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_slow_work_shows_progress_in_a_terminal_and_clears_it(monkeypatch):
    screen = io.StringIO()
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "DELAY", 0)
    solve(PUB)
    assert not screen.getvalue()
    screen.isatty = lambda: True
    solve(PUB)
    assert "Solving" in screen.getvalue() and screen.getvalue().endswith(" \r")


def test_an_interrupted_search_clears_its_bar(monkeypatch):
    screen = io.StringIO()
    monkeypatch.setattr(progress, "_screen", lambda: screen)
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(Table, "options", mock.Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt) as stopped:  # a prompt keeps the traceback too
        sample_winnable(PUB, "rerolled")
    assert stopped.tb and "Searching" in screen.getvalue() and screen.getvalue().endswith(" \r")


def test_in_a_notebook_the_bar_is_one_line_that_is_left_empty(monkeypatch):
    shown = mock.Mock()
    monkeypatch.setattr("IPython.display.display", shown)
    monkeypatch.setattr(progress, "_screen", progress._NotebookLine)
    assert list(progress.progress("Quick", range(3))) == [0, 1, 2] and not shown.called
    monkeypatch.setattr(progress, "DELAY", 0)
    with pytest.raises(KeyboardInterrupt):
        for _ in progress.progress("Slow", range(3)):
            raise KeyboardInterrupt
    first, *_, last = (call.args[0] for call in shown.return_value.update.call_args_list)
    assert shown.call_count == 1 and "Slow" in first["text/plain"] and last == {}


def test_percentages_never_round_to_nothing_or_everything():
    chances = [0, 9.1e-8, 1 / 1296, 0.0976137, 0.999999, 1]
    assert [words.percent(c) for c in chances] == [
        "0%",
        "0.0000091%",
        "0.077%",
        "9.76%",
        "99.9999%",
        "100%",
    ]


def test_results_can_be_pickled():
    for best in solve(PUB), solve(PUB, "digits", exact=True), solve(PUB, len), match(PUB).policy(0):
        again = pickle.loads(pickle.dumps(best))
        assert again.advise_dice([1, 2]).equals(best.advise_dice([1, 2]))
        assert evaluate(PUB, again) == evaluate(PUB, best)
    own = evaluate(PUB, lambda _, legal: legal[-1])
    assert pickle.loads(pickle.dumps(own)).turns.equals(own.turns)
    others = match(PUB), flip.solve(4), simulate(PUB, "most", 9, 1), series(PUB, ["most"], rounds=2)
    assert [repr(pickle.loads(pickle.dumps(result))) for result in others] == [*map(repr, others)]


def test_a_sure_thing_is_exactly_one():
    exact = match(Rules(6), exact=True).policy(1, [21]).advise(range(1, 7), (6, 6))["value"]
    assert set(exact) == {1} and all(isinstance(value, Fraction) for value in exact)
    assert match(PUB).policy(1, [32]).advise(FULL, (6, 6))["value"].max() == 1


def test_a_move_rule_decides_what_can_be_shut_and_what_a_total_means():
    product = Rules([30], move="sum_or_product", one_die="never")
    assert solve(product, exact=True).value == Fraction(2, 36) and "product" in str(product)
    assert moves(Rules(move="sum_or_product"), FULL, 2) == [(2,), (1,)]  # only 1+1 makes 2
    assert moves(Rules(move="each_die"), FULL, (3, 3)) == [(6,)]
    assert moves(Rules(5, move="sum_or_difference"), [1, 5], (1, 5))[0] == (1, 5)
    assert moves(Rules(move=lambda throw: [0, -1, (), (3, 3), (10,)]), FULL, (1, 2)) == []
    assert solve(Rules(20, move=lambda throw: [210]), exact=False).value == 1  # one vast move


def test_a_function_is_named_and_its_changed_answers_are_other_rules():
    bonus = 0

    def plus(throw):
        return [sum(throw) + bonus]

    before = Rules(move=plus)
    assert "plus" in str(before) and moves(before, [7, 8], (3, 4)) == [(7,)]
    bonus = 1
    assert moves(Rules(move=plus), [7, 8], (3, 4)) == [(8,)]


def test_dice_that_differ():
    dice = Dice(2, 2, [[1, 0], [1, 3]])
    assert dice.throws() == {(1, 1): 1, (1, 2): 3} and dice.only(1).throws() == {(1,): 1}
    assert dice.roll(4000, seed=1).mean(axis=0) == pytest.approx([1, 1.75], abs=0.03)
    assert Dice(2, 2, [[1, 2], [2, 4]]) == Dice(2, 2, [1, 2]) and "1:0 and 1:3" in str(dice)
    # Card 1 is always on offer, and so is card 2 as a face or as the total.
    assert flip.solve(2, dice).expected_turns == pytest.approx(2)


def test_the_engine_loads_alone_and_the_rest_on_first_use():
    code = """
import sys
from shutbox import Rules, flip, solve, winnable
solve(Rules(3)), winnable(Rules(3)), flip.solve(2)
print(*{name.split(".")[1] for name in sys.modules if name.startswith("shutbox.")})
import shutbox
shutbox.plot.bars, shutbox.survey
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) == {"aliases", "api", "support", "game", "solvers", "flip"}


@pytest.mark.parametrize("value", [1523 / 20000, 0.125, 0.3, 0.9999, 0.01, 1 / 4.25, 0.005, 1.0])
def test_words_ranks_and_ties_survive_a_nudge_of_a_few_ulps(value):
    near = pd.Series([value * (1 + ulps * 2.0**-52) for ulps in range(-4, 5)])
    forms = words.percent, words.number, words.fixed, words.points, words.one_in, words.how_often
    for form in *forms, words.odds, lambda chance: words.percent(chance, 0):
        assert near.map(form).nunique() == 1, form
    assert Export(near.to_frame("x"), "{:.2%}".format).text["x"].nunique() == 1
    assert set(ranked(near.to_frame("value"))["rank"]) == {1} and len(highest(near)) == len(near)
    assert words.fixed(-1e-17, sign="+") == words.fixed(1e-17, sign="+") == "0.00"
