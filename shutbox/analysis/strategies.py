"""The named strategies side by side, and the cheat sheet."""

import pandas as pd

from ..game.rules import Rules
from ..solvers.strategies import STRATEGIES, Strategy
from ..support.results import steady
from .aims import Aim
from .frames import ranked
from .handout import cheat_sheet as cheat_sheet
from .measuring import achieved


def compare(
    rules: Rules, games: int = 100_000, seed: int = 1, objective: str = "win", **own: Strategy
) -> pd.DataFrame:
    """A row for each named strategy, best first. Its `value` is a win chance or a mean score.

    Parameters
    ----------
    rules, objective
        The box, and what to rank by: "win", or one of `SCORINGS`.
    games, seed
        For a box so large that it is sampled.
    own
        Further strategies, as name=function.
    """
    players = {name: name for name in STRATEGIES} | own
    rows = {name: achieved(rules, each, objective, games, seed) for name, each in players.items()}
    return best_first(rows, Aim(objective))


def best_first(rows: dict[str, dict[str, object]], aim: Aim) -> pd.DataFrame:
    """Rows of `achieved` by name, as a frame with a `rank`. Of two that tie, the one with the
    lower mean score comes first."""
    frame = pd.DataFrame([{"strategy": name} | row for name, row in rows.items()], list(rows))
    frame = frame.sort_values("mean_score", kind="stable", key=lambda means: means.map(steady))
    return ranked(frame, aim.sign)
