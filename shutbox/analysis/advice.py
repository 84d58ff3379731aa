"""The best advice that can be found for some rules, and what each of its steps earns."""

from dataclasses import replace

import pandas as pd

from ..game.rules import Rules
from ..game.table import Table
from ..solvers.advice import Advice, search
from ..solvers.advice.search import FEWEST, TOP, WIN, Way
from ..solvers.advice.steps import DiceStep, Step
from ..support.results import steady
from .aims import Aim
from .caching import best_play, remembered
from .frames import chances, difference
from .measuring import measure, outcome

SIMPLE = (), (FEWEST,), (FEWEST, TOP, Step("high_bottom")), (WIN, Step("most_points"), FEWEST)


def best_advice(rules: Rules, objective: str = "win") -> Advice:
    """The best advice that a search finds, as a strategy for `evaluate`, `series` and the rest.

    Its `.steps` are sentences, `.words` joins them, and `.choose(board, throw)` follows them.

    Parameters
    ----------
    rules, objective
        The box, and what to play for: "win", or one of `SCORINGS`.
    """
    return _found(rules, Aim(objective))


@remembered
def _found(rules: Rules, aim: Aim) -> Advice:
    table = Table(rules)
    if search.fits(table):
        searching = search.Search(best_play(rules, aim.objective))
        way = searching.run()
        words = f"The best of {len(searching.values):,} that were tried, each valued exactly."
        if searching.tries < search.TRIES:
            words += " On a box of this size the search is cut short."
        return _as_advice(table, way, words)

    def merit(advice: Advice) -> float:
        result = measure(rules, advice, 20_000, 1, aim.scoring)
        sampled = hasattr(result, "games")  # then wins are too few, and scores decide
        return steady(result.win_probability if aim.to_win and not sampled else -result.mean_score)

    usual = DiceStep((("total", rules.dice.sides),))
    words = f"This box is too large to search, so it is the best of {len(SIMPLE)} simple rules."
    return max((_as_advice(table, Way(steps, usual), words) for steps in SIMPLE), key=merit)


def _as_advice(table: Table, way: Way, words: str) -> Advice:
    decided = any(step.kind == "order" for step in way.steps)
    steps = way.steps if decided else (*way.steps, Step("highest"))
    rules = table.rules
    chooses = len(rules.dice_counts) == 2 and not rules.one_die_forced
    chooses = chooses and bool(table.allowed(table.every_board()[1:])[-1].any())
    return Advice(rules, steps, way.dice if chooses else None, words)


def numbered(advice: Advice) -> str:
    """The steps as a list in Markdown."""
    return "\n".join(f"{number}. {step}" for number, step in enumerate(advice.steps, 1))


def step_by_step(rules: Rules, games: int, seed: int, objective: str = "win") -> pd.DataFrame:
    """Random play, the advice as its steps are added, and perfect play, each with its `gain`.

    What the steps so far leave open is left to chance, and the dice to the usual habit.
    """
    advice, aim = best_advice(rules, objective), Aim(objective)
    players = [("random", "Any legal move", replace(advice, move_steps=(), dice_step=None))]
    for count, words in enumerate(advice.steps, 1):
        some = replace(advice, move_steps=advice.move_steps[:count], dice_step=None)
        players.append(
            (f"Step {count}", words, some if count <= len(advice.move_steps) else advice)
        )
    rows = [
        (name, words, outcome(measure(rules, player, games, seed, aim.scoring), aim))
        for name, words, player in players
    ]
    rows.append(("optimal", "The best move on every board", best_play(rules, objective).value))
    frame = chances(rows, "step", "words")
    return frame.assign(gain=aim.sign * difference(frame["value"], frame["value"].shift()))
