"""Strategies side by side.

An `objective` is "win" or a scoring. A frame's `value` is then the win chance or the mean score,
and "optimal" and "worst" play for that.
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..game.rules import Rules
from ..game.scoring import SCORINGS, scores
from ..game.table import Table
from ..solvers.best import Solution, minimise
from ..solvers.evaluation import evaluate
from ..solvers.simulation import simulate
from ..solvers.strategies import STRATEGIES, Strategy
from ..support import limits
from ..support.results import steady
from ..support.words import percent, wins_in_games
from .advice import best_advice as best_advice
from .advice import by_length
from .aims import Aim
from .caching import best_play, remembered
from .frames import chances, difference, headed, ranked
from .handout import cheat_sheet as cheat_sheet
from .improvements import exceptions
from .measuring import measure as measure
from .measuring import outcome

THUMB = ("fewest", "survival", "highest", "most")


def _player(rules: Rules, name: str, aim: Aim) -> Strategy:
    if name == "worst" and not aim.to_win:
        table = Table(rules)
        policy, unit = minimise(table, lambda b: -scores(table, aim.scoring, b, True), False)
        return Solution(rules, aim.objective, policy, -unit)
    return best_play(rules, aim.objective) if name == "optimal" else name


def _measured(
    rules: Rules, players: Mapping[Any, Strategy], games: int, seed: int, aim: Aim
) -> pd.DataFrame:
    rows = []
    for name, player in players.items():
        result = measure(rules, player, games, seed, aim.scoring)
        about = float(result.mean_score), result.scores, outcome(result, Aim())
        rows.append((name, player, *about, outcome(result, aim)))
    frame = chances(rows, "strategy", "player", "mean_score", "scores", "wins")
    return frame.set_axis(list(players))


@remembered
def _named(rules: Rules, games: int, seed: int, aim: Aim) -> pd.DataFrame:
    return _measured(rules, {n: _player(rules, n, aim) for n in STRATEGIES}, games, seed, aim)


def compare(
    rules: Rules, games: int = 100_000, seed: int = 1, objective: str = "win", **own: Strategy
) -> pd.DataFrame:
    """A row for each named strategy, best first.

    Parameters
    ----------
    rules, objective
        The box, and what to rank by: "win", or one of `SCORINGS`.
    games, seed
        For a box so large that it is sampled.
    own
        Further strategies, as name=function.
    """
    frame = _named(rules, games, seed, aim := Aim(objective))
    if own:
        frame = pd.concat([frame, _measured(rules, own, min(games, 20_000), seed, aim)])
    frame = frame.sort_values("mean_score", kind="stable", key=lambda means: means.map(steady))
    return ranked(frame, aim.sign)


def ranking_table(ranking: pd.DataFrame, objective: str) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The `ranking` that `compare` gave for this `objective` as a table, and its formats."""
    aim = Aim(objective)
    other = {"mean_score": "Mean score"} if aim.to_win else {"wins": "Wins"}
    table = headed(ranking, strategy="Strategy", value=aim.head, **other, rank="Rank")
    looks = {"Strategy": aim.label, "Wins": percent}
    return table, looks | dict.fromkeys([aim.head, "Low", "High"], aim.show)


def beside_sample(rules: Rules, games: int, seed: int, objective: str = "win") -> pd.DataFrame:
    """`compare`, with simulated games beside each result, and the largest `miss` of any score."""
    frame, aim, rows = compare(rules, games, seed, objective), Aim(objective), []
    for row in frame.to_dict("records"):
        found, miss = row["chance"], 0.0
        if row["exact"]:
            sample = simulate(rules, row["player"], games, seed, aim.scoring)
            found = outcome(sample, aim)
            miss = sample.scores.sub(row["scores"], fill_value=0).abs().max()
        rows.append((miss, found))
    sampled = chances(rows, "miss")[["value", "low", "high", "miss"]]
    frame[["simulated", "low", "high", "miss"]] = sampled.to_numpy()
    return frame.assign(value=frame["value"].where(frame["exact"])).drop(columns="exact")


def score_chances(rules: Rules, games: int, seed: int, objective: str = "win") -> pd.DataFrame:
    """The chance of each final score (rows), for each named strategy."""
    if objective == "digits":
        raise limits.DoesNotApply("Scores by digits are too far apart to draw.")
    found = compare(rules, games, seed, objective)["scores"].to_dict()
    return pd.DataFrame(found).fillna(0.0).sort_index().rename_axis("Score")


def rule_of_thumb(rules: Rules, games: int, seed: int, objective: str = "win") -> str:
    """The name of the best simple strategy. Sampled wins are too few, so then scores decide."""
    frame = compare(rules, games, seed, objective).loc[lambda all: all["strategy"].isin(THUMB)]
    return str(frame.index[0] if frame["exact"].all() else frame["mean_score"].idxmin())


def aims(rules: Rules) -> pd.DataFrame:
    """Perfect play for each aim (rows), measured by its win chance and by each scoring."""
    Table(rules).check_size("Measuring one aim by another", limits.FOLLOWED_BOARDS)
    scorings = SCORINGS if len(rules.board) < 100 else SCORINGS[:2]
    rows = {}
    for aim in "win", *scorings:
        player = best_play(rules, aim)
        found = {name: evaluate(rules, player, name) for name in scorings}
        rows[aim] = {"Wins": found["sum"].win_probability}
        rows[aim] |= {f"Mean {name}": result.mean_score for name, result in found.items()}
    return pd.DataFrame(rows).T.rename_axis("Plays for")


def advice(rules: Rules, games: int, seed: int, objective: str = "win") -> pd.DataFrame:
    """A row for the best advice: its `words`, its `sentence` on the moves alone, its value, and the
    share that it has `closed` of the gap from the best rule of thumb to perfect play, if any."""
    player, values = best_advice(rules, objective), compare(rules, games, seed, objective)["value"]
    frame = _measured(rules, {"advice": player}, games, seed, Aim(objective))
    start = values[rule_of_thumb(rules, games, seed, objective)]
    gap = difference(best_play(rules, objective).value, start) or float("nan")
    closed = difference(frame["value"], start) / gap + 0.0
    sentence = " ".join(player.steps[: len(player.move_steps)])
    return frame.assign(words=player.words, sentence=sentence, closed=closed.where(closed >= 0))


def beside_advice(rules: Rules, games: int, seed: int, objective: str = "win") -> str:
    """In Markdown: what the long advice adds to three sentences, and any rule that beats it."""
    aim, found = Aim(objective), by_length(rules, games, seed, objective)
    short, long = found["value"][["advice_3", "advice"]]
    gain = aim.sign * difference(long, short)
    words = "The long advice adds nothing to the short advice."
    if gain > 0:
        worth = f"lowers the mean score by {aim.gap(gain)}"
        worth = f"buys {wins_in_games(gain, 'more')}" if aim.to_win else worth
        words = f"Going from three sentences to the long advice **{worth}**."
    name = rule_of_thumb(rules, games, seed, objective)
    rival = compare(rules, games, seed, objective).loc[name].to_dict()
    if aim.sign * difference(rival["low" if aim.to_win else "high"], long) > 0:
        words += (
            f" The strategy **{aim.label(name)}**, which is described below, does better than all "
            f"this advice: it {aim.does(rival['chance'])}."
        )
    three = best_advice(rules, objective, 3)
    return f"{words} *{three.search}*" if three.cut_short else words


def closing_the_gap(rules: Rules, games: int, seed: int, objective: str = "win") -> pd.DataFrame:
    """The exceptions to the best rule of thumb, with the number `learned` and the gap `closed`."""
    thumb = rule_of_thumb(rules, games, seed, objective)
    found = exceptions(rules, thumb, 400 if Table(rules).board_count <= 2**12 else 40, objective)
    if found.empty:
        raise limits.DoesNotApply("No single change to the best rule of thumb does better.")
    values = compare(rules, games, seed, objective)["value"]
    gap = abs(values["optimal"] - values[thumb])
    return found.assign(learned=found.index + 1, closed=found["gain"].cumsum() / gap, gap=gap)


def sheet_exceptions(rules: Rules, games: int, seed: int) -> pd.DataFrame:
    """The few exceptions that gain most on top of the long advice."""
    return cheat_sheet(rules, games, seed, sentences=None).exceptions
