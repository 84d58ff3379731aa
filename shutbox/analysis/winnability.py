"""Winnable games: the exact search where it is quick, and a sample where it is not."""

from ..game.rules import Rules
from ..solvers.dealt_games import BATCHED_BOARDS
from ..solvers.hindsight import sample_winnable
from ..support.results import Estimate
from .kept import exactly_winnable
from .measuring import count_boards


def most_games(rules: Rules, model: str) -> int:
    """How many games are worth sampling. Searching one is slow, above all with fresh dice."""
    boards = count_boards(rules)
    if model == "shared":
        return 10**6 if boards <= 2**13 else 20_000 if boards <= BATCHED_BOARDS else 5_000
    return 10**5 if boards <= 2**9 else 2_000 if boards <= 2**15 else 0


def winnable_share(rules: Rules, games: int, seed: int, search: bool = True) -> float | Estimate:
    """The exact share or, if that would take long or there is to be no `search`, a sample."""
    if search and (chance := exactly_winnable(rules)) is not None:
        return chance
    return sample_winnable(rules, "shared", min(games, most_games(rules, "shared")), seed)
