"""Exact analysis of Shut the Box, and of the flip game of Project Euler 640.

A *board* is the set of open tiles, a *throw* is the faces rolled, and a *move* is the tiles shut.
The game is won when no tile is open, and ends when a throw allows no move.

The engine is the folders `support`, `game`, `solvers` and `flip`. It is all that `solve` and its
kin load; the rest is imported when it is first used.
"""

import sys
import time
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from .aliases import Finder

if TYPE_CHECKING:
    from .analysis import exceptions as exceptions
    from .analysis import survey as survey
    from .analysis.bias import fairness as fairness
    from .analysis.logs import read_log as read_log
    from .analysis.luck import review as review
    from .api import *  # noqa: F403

_IMPORTED_AT = time.time_ns()  # a file changed after this may differ from the code that is running
_BEYOND_THE_ENGINE = {
    "exceptions": ".analysis",
    "survey": ".analysis",
    "fairness": ".analysis.bias",
    "read_log": ".analysis.logs",
    "review": ".analysis.luck",
}

sys.meta_path.append(Finder())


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
    return [*__getattr__("__all__"), "plot"]
