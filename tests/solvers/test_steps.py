"""Each step does what its sentence says, and the search values it as `evaluate` does."""

import literal
import numpy as np
import pytest

from shutbox import Rules, evaluate, moves
from shutbox.game.table import Table
from shutbox.solvers.advice import Advice, Following
from shutbox.solvers.advice.search import Search
from shutbox.solvers.advice.steps import CONDITIONS, ENDINGS, MOVES, DiceStep, Step, every

BOXES = [
    Rules(6, "2d3", move="any_operation"),
    Rules(3, "2d3", back_row=True, one_die="always", move="sum_or_difference"),
    Rules([1, 2, 3, 5, 9], "2d4", move="single"),  # where the 9 is stuck
    Rules(7, "2d4"),
    Rules(3, "2d3", back_row=True),
]
boxes = pytest.mark.parametrize("rules", BOXES, ids=str)


def all_steps(rules):
    table = Table(rules)
    steps = [Step(*step) for step in every(MOVES | ENDINGS, table)]
    if rules.move == "single":
        steps.append(Step("order", (3, 1, 5, 2)))
        absent = {"forced", "keep_low", "few_backs"}  # the boxes with two rows have the last
        assert {step.kind for step in steps} == {*MOVES, *ENDINGS} - absent
    return steps


@boxes
def test_a_step_keeps_the_moves_that_its_sentence_does(rules):
    table = Table(rules)
    boards = table.every_board()
    for throw in rules.dice.throws():
        legal = [moves(rules, board, throw) for board in table.boards(boards)]
        for step in all_steps(rules):
            steps = (step,) if step.kind in ENDINGS else (step, Step("highest"))
            advice = Advice(rules, steps, None)
            after = list(Following(advice).narrowing(boards, table.offer_of[throw]))[1].T.tolist()
            for bits, lefts, some in zip(boards.tolist(), after, legal, strict=True):
                kept = [table.move(bits ^ left) for left in lefts if left >= 0]
                assert kept == literal.narrowed(advice.steps[:1], table.board(bits), some), advice


@boxes
def test_a_step_for_the_dice_takes_one_where_its_sentence_does(rules):
    table = Table(rules)
    boards = table.every_board()[1:]
    for step in (DiceStep(*condition) for condition in every(CONDITIONS, table)):
        expected = [
            literal.takes_one_die(step.words(table), board) for board in table.boards(boards)
        ]
        assert step.one_die(table, boards).tolist() == expected, step.words(table)


@boxes
@pytest.mark.parametrize("objective", ["win", "sum", "digits"])
def test_the_search_values_a_candidate_as_evaluate_does(rules, objective):
    search = Search(Table(rules), objective)
    search.run(4)
    ways, rng = list(search.values), np.random.default_rng(1)
    assert len(ways) > 10
    for way in (ways[n] for n in rng.integers(len(ways), size=8)):
        advice = Advice(rules, (*way.steps, Step("highest")), way.dice)
        found = evaluate(rules, advice, objective.replace("win", "sum"))
        expected = found.win_probability if objective == "win" else -found.mean_score
        assert search.values[way] == pytest.approx(expected, rel=1e-8)


@boxes
def test_no_step_has_more_than_25_words_wherever_it_stands(rules):
    for step in all_steps(rules):
        advice = Advice(rules, (Step("win"), Step("fewest"), step), None)
        assert len(advice.steps[-1].split()) <= 25, advice.steps[-1]


def test_an_ending_that_would_need_a_further_clause_is_not_offered():
    def endings(rules):
        return [kind for kind, _ in every(ENDINGS, Table(rules))]

    assert endings(Rules(6)) == ["highest", "lowest", "keep_low"]
    assert endings(Rules(6, move="sum_or_difference")) == ["highest"]
