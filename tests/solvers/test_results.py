"""What the solvers return."""

import dataclasses
import pickle
from fractions import Fraction

import pytest
from conftest import peak_memory, quick_and_slow

from shutbox import (
    PRESETS,
    Rules,
    evaluate,
    exceptions,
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
)

PUB, FULL = Rules(), range(1, 10)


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
