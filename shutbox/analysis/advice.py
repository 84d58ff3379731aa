"""The best advice that can be found for some rules."""

from ..game.rules import Rules
from ..game.table import Table
from ..solvers.advice import Advice, search
from ..solvers.advice.steps import ENDINGS, Step, every
from ..support.checks import whole
from ..support.results import steady
from .aims import Aim
from .caching import remembered
from .measuring import measure

SENTENCES = 3  # on the cheat sheet, and for a player called "advice"
SIMPLE = (
    (Step("highest"),),
    (Step("fewest"), Step("highest")),
    (Step("fewest"), Step("top"), Step("keep_low")),
    (Step("win"), Step("most_points"), Step("highest")),
)


def best_advice(rules: Rules, objective: str = "win", sentences: int | None = None) -> Advice:
    """The best advice that a search finds, as a strategy for `evaluate`, `series` and the rest.

    Its `.steps` are sentences, `.words` joins them, and `.choose(board, throw)` follows them.

    Parameters
    ----------
    rules, objective
        The box, and what to play for: "win", or one of `SCORINGS`.
    sentences
        The most sentences about the move. Without it, there are as many as help, up to five.
        Where there is a choice of dice, one more sentence says how to choose.

    >>> best_advice(Rules(), sentences=1).steps[0]
    'Shut the highest tile you can, and complete the move with the highest tiles that fit.'
    """
    aim, most = Aim(objective), search.LONGEST
    if sentences is not None:
        most = min(whole("sentences", sentences), most)
    if not search.fits(Table(rules)):
        return next(advice for advice in _simple(rules, aim) if len(advice.move_steps) <= most)
    return _searched(rules, aim, max(most, SENTENCES))[most - 1]


@remembered
def _searched(rules: Rules, aim: Aim, sentences: int) -> list[Advice]:
    """The best advice of each length, up to this one."""
    searching = search.Search(Table(rules), aim.objective)
    found = searching.run(sentences)
    words = f"The search tried {len(searching.values):,} candidates, and valued each exactly."
    if searching.cut_short:
        words += " It was cut short, so there may be better advice."
    return [_as_advice(rules, aim, each, words, searching.cut_short) for each in found]


@remembered
def _simple(rules: Rules, aim: Aim) -> list[Advice]:
    """For a box that is too large to search: a few simple rules, the best first."""
    table = Table(rules)
    dice, endings = search.usual_dice(table), every(ENDINGS, table)
    simple = [steps for steps in SIMPLE if steps[-1] in endings]
    words = f"This box is too large to search, so only {len(simple)} simple rules were tried."
    rivals = [_as_advice(rules, aim, search.Candidate(steps, dice), words) for steps in simple]
    return sorted(rivals, key=_merit, reverse=True)


def _merit(advice: Advice) -> float:
    aim = Aim(advice.objective)
    result = measure(advice.rules, advice, 20_000, 1, aim.scoring)
    sampled = hasattr(result, "games")  # then wins are too few, and scores decide
    return steady(result.win_probability if aim.to_win and not sampled else -result.mean_score)


def _as_advice(
    rules: Rules, aim: Aim, found: search.Candidate, words: str, cut_short: bool = True
) -> Advice:
    table = Table(rules)
    chooses = len(rules.dice_counts) == 2 and not rules.one_die_forced
    chooses = chooses and bool(table.allowed(table.every_board()[1:])[-1].any())
    dice = found.dice if chooses else None
    return Advice(rules, found.steps, dice, words, aim.objective, cut_short)


def below(advice: Advice, above: Advice | None) -> str:
    """The words of some advice, for a table in which it stands under another."""
    if above and advice.steps == above.steps:
        return "The same as above, since the search found nothing longer that does better."
    if above and advice.dice_step and advice.dice_step == above.dice_step:
        return " ".join([*advice.steps[:-1], "Choose the dice as above."])
    return advice.words
