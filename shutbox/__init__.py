"""Exact analysis of Shut the Box, and of the flip game of Project Euler 640.

    from shutbox import Rules, best_advice, evaluate, solve
    rules = Rules(tiles=9, dice="2d6")            # or Rules.preset("thai")
    solve(rules).value                            # how often perfect play wins
    solve(rules).advise([1, 2, 3, 4, 5], (1, 4))  # the moves for a throw, best first
    evaluate(rules, "highest").win_probability    # how often a simple rule wins
    best_advice(rules, sentences=3).steps         # advice that is short enough to remember

For a game with a coach, run `from shutbox.play import play; play()` in a cell.

A *board* is the set of open tiles, a *throw* is the faces rolled, and a *move* is the tiles shut.
The game is won when no tile is open, and ends when a throw allows no move.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis import survey as survey
    from .analysis.advice import best_advice as best_advice
    from .api import *  # noqa: F403
    from .judge.luck import review as review
    from .judge.pearson import fairness as fairness
    from .logs.reading import read_log as read_log

_BEYOND_THE_ENGINE = {
    "survey": ".analysis",
    "best_advice": ".analysis.advice",
    "fairness": ".judge.pearson",
    "read_log": ".logs.reading",
    "review": ".judge.luck",
}


def __getattr__(name: str) -> Any:
    """The public names are imported on first use, so that the command starts without pandas."""
    if name == "__all__":
        return sorted([*import_module(".api", __name__).__all__, *_BEYOND_THE_ENGINE])
    if name.isidentifier() and not name.startswith("_"):
        if find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        if name in __getattr__("__all__"):
            home = import_module(_BEYOND_THE_ENGINE.get(name, ".api"), __name__)
            return globals().setdefault(name, getattr(home, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "analysis", "play", "plot"]
