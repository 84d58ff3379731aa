"""The engine's public names, which `import shutbox` offers."""

from . import flip
from .game.dice import Dice
from .game.outcomes import outcomes
from .game.reading import moves
from .game.rules import PRESETS, Rules
from .game.scoring import SCORINGS
from .game.tiles import Back
from .solvers.best import solve
from .solvers.evaluation import evaluate
from .solvers.hindsight import sample_winnable, winnable, winnable_by_first_throw
from .solvers.improvements import exceptions
from .solvers.lines import branches, winning_line
from .solvers.matches import match
from .solvers.races import race
from .solvers.series import series
from .solvers.simulation import simulate
from .solvers.strategies import STRATEGIES
from .support.limits import TooLarge

__all__ = [
    "PRESETS",
    "SCORINGS",
    "STRATEGIES",
    "Back",
    "Dice",
    "Rules",
    "TooLarge",
    "branches",
    "evaluate",
    "exceptions",
    "flip",
    "match",
    "moves",
    "outcomes",
    "race",
    "sample_winnable",
    "series",
    "simulate",
    "solve",
    "winnable",
    "winnable_by_first_throw",
    "winning_line",
]
