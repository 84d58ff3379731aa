"""The coach and the look-up page play for the aim that was given."""

from shutbox import Rules, solve
from shutbox.play import play
from shutbox.run import lookup


def last_tile(board):
    return len(board) == 1


def test_the_look_up_page_and_the_coach_follow_the_aim():
    rules, said = Rules(one_die=last_tile), []
    box = lookup.data(rules, "sum")["box"]
    assert box["boards"][box["start"]][0] == f"{solve(rules, 'sum').value:.2f}"
    answers = iter(["4 5", "2 3 4", "quit"])
    play(rules, real_dice=True, read=lambda _: next(answers), write=said.append, objective="sum")
    assert "mean sum" in "".join(said) and "%" not in "".join(said)
    assert "by the rule last_tile" in "".join(said)
