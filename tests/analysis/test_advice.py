"""The advice is good, and it and the cheat sheet do what their words say."""

import pickle
import random
import re
from dataclasses import replace
from functools import cache
from itertools import pairwise, product

import literal
import matplotlib.pyplot as plt
import numpy as np
import pytest
from conftest import quick_and_slow
from reader import functions_of, layout_faults

from shutbox import PRESETS, Dice, Rules, best_advice, evaluate, moves, plot
from shutbox.analysis import boards, handout
from shutbox.analysis.advice import SIMPLE
from shutbox.analysis.strategies import cheat_sheet
from shutbox.game.table import Table
from shutbox.parameters.terms import Terms
from shutbox.solvers.advice import Advice, search
from shutbox.solvers.advice.steps import MOVES, Step, every
from shutbox.solvers.advice.trials import Trials

slow = pytest.mark.slow
THAI = Rules.preset("thai")


def value_of(rules, strategy, objective):
    found = evaluate(rules, strategy, objective.replace("win", "sum"))
    return 100 * found.win_probability if objective == "win" else -found.mean_score


@pytest.mark.parametrize(
    ("rules", "length"), [(Rules(), 5), (Rules(move="each_die"), 4), (THAI, 1)], ids=str
)
def test_advice_has_as_many_sentences_as_help(rules, length):
    advice = best_advice(rules)
    assert len(advice.move_steps) == length
    assert advice.steps == best_advice(rules, sentences=99).steps
    for sentences in range(1, length):
        shorter = best_advice(rules, sentences=sentences)
        assert value_of(rules, shorter, "win") < value_of(rules, advice, "win")


@pytest.mark.parametrize(
    ("rules", "objective", "floors"),
    [  # From a separate trial of every list of plain steps. Where its best pair needs an ending
        # that is not offered, the floor is that of one sentence.
        (Rules(), "win", (9.477, 9.563, 9.650)),
        (Rules(), "sum", (-11.240, -11.188, -11.172)),
        (THAI, "win", (7.986, 7.986, 7.986)),
        (Rules(move="any_operation"), "win", (35.184, 35.184, 43.421)),
        (Rules(6, move="sum_or_difference"), "win", (28.100, 28.100, 30.017)),
        (Rules.preset("unlucky_seven"), "win", (2.619, 2.629, 3.197)),
    ],
    ids=str,
)
def test_short_advice_reaches_the_reference_values(rules, objective, floors):
    for sentences, floor in enumerate(floors, 1):
        advice = best_advice(rules, objective, sentences)
        assert value_of(rules, advice, objective) > floor - 0.0005
        assert len(advice.move_steps) <= sentences


def every_list(rules):
    """Each list of at most three plain sentences, in the words that `literal` reads."""
    steps = ["Win now if you can", "Shut the highest tile still open, if any move includes it."]
    steps += [f"Shut as {how} tiles as you can." for how in ("few", "many")]
    steps += [f"Shut the tiles that add up to {how}." for how in ("most", "least")]
    for one, other in ("biggest", "smallest"), ("smallest", "biggest"):
        steps += [
            f"Pick the move with the {one} tile in it.",
            f"Pick the move whose {one} tile is {other}.",
        ]
    for tile in rules.tiles:
        steps += [f"Shut the {tile} if you can.", f"Keep the {tile} open if you can."]
    endings = ["Shut the highest tile you can"]
    if rules.move in ("sum", "single", "each_die"):  # where no move begins another
        endings += ["Shut the lowest tile you can"]
        endings += ["Pick the move whose smallest tile is biggest; in a tie"]
    return [
        (*start, end) for n in range(3) for start in product(steps, repeat=n) for end in endings
    ]


@pytest.mark.parametrize(
    "case",
    quick_and_slow(
        [
            (Rules(4, "2d3", "never", move="sum_or_difference"), "win"),
            (Rules(5, "2d4", "never", move="any_operation"), "sum"),
            (Rules(6, "2d4", move="each_die"), "win"),
            (Rules(6, "2d4", losing_total=5), "count"),
            (Rules([1, 2, 4, 5, 6], "3d3", "never", move="single"), "sum"),
        ],
        1,
    ),
    ids=str,
)
def test_no_list_of_plain_sentences_beats_the_short_advice(case):
    rules, objective = case
    sign, best = 1 if objective == "win" else -1, {}
    habit = f"Throw one die if the open tiles add up to {rules.dice.sides} or less; otherwise two."
    for steps in every_list(rules):
        value = sign * by_the_words(rules, objective, steps, habit * (rules.one_die != "never"))
        best[len(steps)] = max(best.get(len(steps), -99), value)
    for sentences, value in best.items():
        found = by_the_words(rules, objective, *printed(best_advice(rules, objective, sentences)))
        assert sign * found > value - 1e-9


@pytest.mark.parametrize(
    "rules", [Rules(6, move="sum_or_difference"), Rules(7, max_tiles=2), Rules(5)]
)
def test_every_short_sentence_changes_a_move(rules):
    steps, _ = printed(best_advice(rules, sentences=5))
    positions = product(boards.every_board(rules)["board"], rules.dice.throws())
    legal = [(board, moves(rules, board, throw)) for board, throw in positions]
    chosen = [literal.narrowed(steps, *position) for position in legal]
    assert max(map(len, chosen)) == 1
    for place in range(len(steps)):
        fewer = steps[:place] + steps[place + 1 :]
        assert [literal.narrowed(fewer, *position) for position in legal] != chosen


@pytest.mark.parametrize("sentences", [0, 1.5, "3", True])
def test_sentences_must_be_a_whole_number(sentences):
    with pytest.raises(ValueError, match="sentences must be a whole number"):
        best_advice(Rules(), sentences=sentences)


def printed(advice):
    """The sentences on the move, and any on the dice."""
    return advice.steps[: len(advice.move_steps)], "".join(advice.steps[len(advice.move_steps) :])


legal_moves = cache(moves)


def by_the_words(rules, objective, on_moves, on_dice):
    """The value of doing as is printed, by plain recursion."""

    @cache
    def value(board):
        if not board:
            return float(objective == "win")
        one = on_dice and max(board) <= rules.dice.sides and literal.takes_one_die(on_dice, board)
        dice, total = rules.dice.only(1) if one else rules.dice, 0
        for throw, weight in dice.throws().items():
            if legal := legal_moves(rules, board, throw):
                [move] = literal.narrowed(on_moves, board, legal)
                total += weight * value(tuple(t for t in board if t not in move))
            else:
                total += weight * {"win": 0, "sum": sum(board), "count": len(board)}[objective]
        return total / dice.denominator

    return value(rules.board)


@pytest.mark.parametrize(
    ("rules", "objective"),
    [
        (Rules(7), "win"),
        (Rules(5, move="sum_or_difference"), "win"),
        (Rules(6, "2d10", move="any_operation"), "sum"),
        (Rules(7, one_die="never"), "count"),
        (Rules(3, "2d4", back_row=True), "win"),
        pytest.param(Rules(), "win", marks=slow),
        pytest.param(THAI, "win", marks=slow),
        pytest.param(Rules(10), "sum", marks=slow),
        pytest.param(Rules(move="any_operation"), "win", marks=slow),
        pytest.param(Rules(8, Dice(3, 4, [1, 1, 1, 3]), max_tiles=2), "count", marks=slow),
    ],
    ids=str,
)
@pytest.mark.parametrize("sentences", [3, None])
def test_the_sheet_shows_what_its_words_say_and_achieve(rules, objective, sentences):
    sheet = cheat_sheet(rules, objective=objective, sentences=sentences)
    steps, on_dice = printed(sheet.player)
    value = by_the_words(rules, objective, steps, on_dice)
    assert value == pytest.approx(sheet.value) and len(steps) <= (sentences or 5)
    for row in sheet.openings.itertuples():
        chosen = literal.narrowed(steps, rules.board, moves(rules, rules.board, row.faces))
        assert [row.move] == (chosen or [()])
    board, throw, left = handout.worked_example(sheet.player)
    legal = moves(rules, board, throw)
    assert left == [literal.narrowed(steps[:n], board, legal) for n in range(len(steps) + 1)]
    assert len(left[0]) > 1 == len(left[-1])

    texts = drawn(sheet)
    assert (
        "An example" in texts and "dark" not in texts and " ".join(steps[-1].split()[:4]) in texts
    )
    assert ("throws of 55." in texts) == (rules.dice.sides == 10)


@pytest.mark.parametrize("seed", range(30))
def test_every_step_of_the_example_strikes_out_a_move_if_that_can_happen(seed):
    rng = random.Random(seed)
    rules = Rules(6, "2d4", "never", move=rng.choice(["sum", "any_operation", "sum_or_product"]))
    steps = [Step(*step) for step in rng.sample(every(MOVES, Table(rules)), 2)]
    advice = Advice(rules, (*steps, Step("highest")), None)

    def striking(left):
        return sum(len(after) < len(before) for before, after in pairwise(left))

    most, boards = 0, [rules.board]
    for board in boards:
        for throw in rules.dice.throws():
            legal = moves(rules, board, throw)
            left = [literal.narrowed(advice.steps[:n], board, legal) for n in range(4)]
            most = max(most, striking(left))
            after = {tuple(tile for tile in board if tile not in move) for move in legal}
            boards += after - set(boards)
    assert striking(handout.worked_example(advice).left) == most


def drawn(sheet):
    with plt.style.context(plot.look()):
        ax = plot.cheat_sheet(sheet)
        assert not layout_faults(ax.figure) and ax.figure.get_figheight() < 10.3
    plt.close(ax.figure)
    return " ".join(text.get_text() for text in ax.texts)


def test_the_sheet_shows_how_the_dice_make_a_total():
    rules = Rules(6, move="any_operation")
    shown = [handout.working(rules, (2, 6), move) for move in [(3, 5), (4,), (1, 5, 6), (3,)]]
    assert shown == ["2+6", "6−2", "2×6", "6÷2"]
    assert "6−1" in drawn(cheat_sheet(Rules(6, move="sum_or_difference")))
    assert "−" not in drawn(cheat_sheet(Rules(6)))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"losing_total": 7}, "or you throw a total of 7"),
        ({"first_tile": 2}, "first move must include the 2"),
        ({"max_tiles": 2}, "at most 2 tiles"),
        ({"back_row": True, "tiles": 3}, "the back 3, written 3b, is behind the 1"),
        ({"one_die_forced": True}, "Once no tile above 6 is open, you must throw one die"),
        ({"tiles": 6}, "On any turn, you may throw one die"),
    ],
)
def test_the_sheet_gives_every_rule_and_no_condition_that_is_always_true(changes, words):
    assert words in drawn(cheat_sheet(Rules(7).replace(**changes)))
    assert words not in handout.how_to_play(Rules(7))


def test_a_sheet_has_exceptions_that_gain_on_it():
    sheet = cheat_sheet(Rules())
    found = sheet.exceptions
    assert len(found) == 4 and (found["win_probability"] > sheet.value).all()
    assert all(sheet.player.choose(e.board, int(e.throw)) == e.usual for e in found.itertuples())


def test_only_a_sheet_can_be_drawn():
    with pytest.raises(ValueError, match="cheat_sheet"):
        plot.cheat_sheet(Rules())


def test_each_length_has_its_cost_as_a_player_feels_it():
    found = functions_of("strategies").ways_to_play(Terms())
    assert found["value"].is_monotonic_increasing and found["cost"]["optimal"] == "nothing"
    assert found["cost"]["advice_1"] == "one win fewer in 350 games"


@pytest.mark.parametrize("name", sorted(PRESETS.keys() - {"the_300", "double_shutter"}))
@slow
def test_choose_follows_the_steps_under_each_preset(name):
    rules = Rules.preset(name)
    advice, throw = pickle.loads(pickle.dumps(best_advice(rules))), max(rules.dice.throws())
    steps = advice.steps[: len(advice.move_steps)]
    for board in boards.every_board(rules)["board"][:200]:
        chosen = literal.narrowed(steps, board, moves(rules, board, throw)) or [()]
        assert [advice.choose(board, throw)] == chosen


def test_other_notebooks_say_what_the_advice_says():
    assert best_advice(THAI).steps[0].endswith(": 9, 8, 7, 1, 2, 3, 4, 5, 6.")
    dice_advice = functions_of("dice").dice_advice
    assert dice_advice(Rules(7)) == cheat_sheet(Rules(7)).player.steps[-1]
    assert dice_advice(THAI) == "" and len(best_advice(Rules([7])).move_steps) == 1


def test_the_last_bits_change_no_advice(monkeypatch):
    """Another processor is played by nudging every value. Without the rounding, that shows."""
    values = Trials.values

    def advice(seed):
        rng = np.random.default_rng(seed)

        def nudged(*args):
            found = values(*args)
            return found * (1 + rng.integers(-4, 5, len(found)) * 2.0**-52)

        monkeypatch.setattr(Trials, "values", nudged)
        return tuple(search.Search(Table(Rules(5)), "win").run(5))

    assert len(set(map(advice, range(8)))) == 1
    monkeypatch.setattr(search, "rounded", float)
    assert len(set(map(advice, range(8)))) > 1


def test_a_box_that_is_too_large_to_search_says_so(monkeypatch):
    monkeypatch.setattr(search, "fits", lambda table: False)
    advice = best_advice(Rules(8, "3d4"))
    assert "too large to search" in advice.search and advice.steps[-1].startswith("When the rules")
    assert len(best_advice(Rules(5, "3d3"), sentences=1).move_steps) == 1 and advice.cut_short
    values = [
        value_of(advice.rules, replace(advice, move_steps=steps), "win") for steps in SIMPLE[:3]
    ]
    assert value_of(advice.rules, advice, "win") >= max(values) - 1e-9 > min(values)


def test_a_sheet_for_two_rows_names_the_row_in_each_sentence():
    ax = plot.cheat_sheet(cheat_sheet(Rules(4, back_row=True)))
    [verdict] = [text.get_text() for text in ax.texts if "One move is left" in text.get_text()]
    assert re.search(r"shut the (front|back) \d", verdict) and not re.search(r"\db", verdict)
    plt.close(ax.figure)


def test_a_step_that_leaves_no_tie_is_a_whole_sentence():
    rules = Rules(4, "1d6")
    one, two = (best_advice(rules, "count", sentences) for sentences in (1, 2))
    assert one.steps == two.steps == ("Shut the 3 if you can.",)


@pytest.mark.slow
def test_double_shutter_is_played_by_saving_the_back_tiles():
    rules = Rules.preset("double_shutter")
    advice = best_advice(rules, sentences=2)
    assert advice.steps[0] == "Shut as few back tiles as you can."
    assert f"{evaluate(rules, advice).win_probability:.2%}" == "6.63%"
