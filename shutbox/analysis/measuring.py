"""What a strategy achieves: exactly or, on a very large box, by sampling."""

import math
from typing import Any

from ..game.rules import Rules
from ..game.scoring import Scoring, scores
from ..game.table import Table
from ..solvers.best import Solution, minimise
from ..solvers.evaluation import Evaluation, evaluate
from ..solvers.simulation import Simulation, simulate
from ..solvers.strategies import Strategy
from ..support import limits
from ..support.results import Z95, SampledMean
from .aims import Aim
from .caching import best_play
from .frames import chances

ASKED_BOARDS = 2**16  # beyond this, a function is sampled: asking it about every board is slow


def measure(
    rules: Rules, strategy: Strategy, games: int, seed: int, scoring: Scoring = "sum"
) -> Evaluation | Simulation:
    """Evaluate a strategy exactly or, on a very large box, by sampling."""
    most = ASKED_BOARDS if callable(strategy) else limits.FOLLOWED_BOARDS
    strategy = best_play(rules) if strategy == "optimal" else strategy
    if Table(rules).board_count <= most:
        return evaluate(rules, strategy, scoring)
    return simulate(rules, strategy, games, seed, scoring)


def outcome(result: Evaluation | Simulation, aim: Aim) -> Any:
    """The win chance or the mean score, with its interval if it is sampled."""
    if isinstance(result, Evaluation):
        return float(result.win_probability if aim.to_win else result.mean_score)
    if aim.to_win:
        return result
    mean, shares = result.mean_score, result.scores
    half = Z95 * math.sqrt(shares @ (shares.index.to_numpy(float) - mean) ** 2 / result.games)
    return SampledMean(mean, (mean - half, mean + half), result.games)


def achieved(
    rules: Rules, strategy: Strategy, objective: str = "win", games: int = 100_000, seed: int = 1
) -> dict[Any, Any]:
    """A row of `frames.chances` for what a strategy achieves, by this objective.

    It also has the `player`, its `mean_score`, its `scores` and its `wins`. Here "optimal" and
    "worst" play for the objective. A function is slow, so at most 20,000 of its games are sampled.
    """
    aim, player = Aim(objective), strategy
    if strategy == "optimal":
        player = best_play(rules, objective)
    elif strategy == "worst" and not aim.to_win:
        table = Table(rules)
        policy, unit = minimise(table, lambda b: -scores(table, aim.scoring, b, True), False)
        player = Solution(rules, objective, policy, -unit)
    games = min(games, 20_000) if callable(player) else games
    result = measure(rules, player, games, seed, aim.scoring)
    about = player, float(result.mean_score), result.scores, outcome(result, Aim())
    row = chances([(*about, outcome(result, aim))], "player", "mean_score", "scores", "wins")
    return row.iloc[0].to_dict()


def check_size(rules: Rules, what: str, boards: int = limits.FOLLOWED_BOARDS) -> None:
    """Refuse a box with too many boards; by default, too many to follow a strategy over."""
    Table(rules).check_size(what, boards)


def count_boards(rules: Rules) -> int:
    return Table(rules).board_count


def within_reach(rules: Rules) -> Rules:
    """These rules, unless their box is too large for a recursion in plain Python."""
    table = Table(rules)
    # A move of n tiles is legal on about one board in 2**n.
    legal = [sum(2.0 ** -len(move) for move in offer) for offer in table.offers]
    steps = table.board_count * sum(1 + legal[offer] for offer in table.offer_of.values())
    if steps > limits.PLAIN_STEPS:
        raise limits.TooLarge(
            f"With {table.board_count:,} boards and {len(table.offer_of):,} throws, this box is "
            "too large for plain Python. Use fewer tiles or dice."
        )
    return rules
