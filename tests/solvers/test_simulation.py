"""Simulating by counts gives what as many separate games would."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from shutbox import Dice, Rules, evaluate, simulate
from shutbox.game.table import Table
from shutbox.solvers.simulation import final_boards
from shutbox.solvers.strategies import as_policy


def first_or_last(board, moves):
    return [moves[0], moves[-1]]


def by_the_faces(board, moves, throw):
    return moves[:2] if throw[0] % 2 else moves[-1]


CASES = [
    (Rules(), "random"),
    (Rules(), "optimal"),
    (Rules(dice=Dice(2, 6, [1, 0, 3, 1, 7, 0])), "random"),
    (Rules(7, Dice(2, 6, [1, 1, 1, 1, 1, 9]), "always", losing_total=7), "highest"),
    (Rules(8), first_or_last),
    (Rules(6, move="any_operation"), by_the_faces),
    (Rules(4, back_row=True), "random"),
]


def fit(seen, chances):
    """The p-value of a chi-squared test, with the rarest outcomes in one class."""
    expected = chances * seen.sum()
    classes = np.where(expected < 20, expected.argmin(), np.arange(len(expected)))
    seen, expected = (np.bincount(classes, each)[np.unique(classes)] for each in (seen, expected))
    return stats.chisquare(seen, expected).pvalue


@pytest.mark.parametrize("games", [3000, 10**10])
@pytest.mark.parametrize(("rules", "strategy"), CASES)
def test_the_scores_fit_the_exact_ones(rules, strategy, games):
    exact, sample = evaluate(rules, strategy).scores, simulate(rules, strategy, games, 1).scores
    assert set(sample.index) <= set(exact.index) and sample.sum() == pytest.approx(1, abs=1e-12)
    seen = (sample.reindex(exact.index, fill_value=0) * games).round().to_numpy()
    assert 1e-4 < fit(seen, exact.to_numpy()) < 1 - 1e-4  # neither too far nor too near


def test_wins_vary_from_seed_to_seed_as_those_of_separate_games():
    rules, games = Rules(4), 12
    wins = [round(games * simulate(rules, "random", games, n).win_probability) for n in range(400)]
    chances = stats.binom.pmf(range(games + 1), games, evaluate(rules, "random").win_probability)
    assert fit(np.bincount(wins, minlength=games + 1), chances) > 1e-4


@pytest.mark.parametrize(("rules", "strategy"), CASES)
def test_what_rounding_leaves_goes_where_a_game_can(rules, strategy):
    def multinomial(counts, chances):
        """As NumPy's, with enough lost to rounding that the last class always gets some."""
        chances = np.broadcast_to(chances, (len(counts), np.shape(chances)[-1]))
        assert (chances[:, -1] > 0).all()
        return np.random.default_rng(1).multinomial(counts, 0.9 * chances)

    policy = as_policy(Table(rules), strategy)
    boards, _, counts = final_boards(policy, [10**9], SimpleNamespace(multinomial=multinomial))
    assert set(policy.table.boards(boards)) <= set(evaluate(rules, strategy).endings["board"])
    assert counts.sum() == 10**9


@pytest.mark.parametrize("games", [1, 255, 256, 65_535, 65_536, 2**32 - 1, 2**32])
def test_no_game_is_lost_when_all_end_on_one_board(games):
    assert simulate(Rules(1, Dice(1, 2, [1, 0])), "random", games, 1).win_probability == 1
