"""What several notebooks share: exact or sampled, ranking with ties, the cache, and the advice.

The exploring itself is in the notebooks' own cells.

A chance that may be sampled has the same columns either way, so a caller never branches on it:
`value`, `low`, `high` and `exact`, and `chance`, which `words.percent` and a report can state.
A question that has no answer raises `DoesNotApply` or `TooLarge`.
"""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from .boards import survey
from .caching import best_play, remembered
from .frames import chances, difference, headed, highest, lowest, method, ranked

__all__ = [
    "best_play",
    "chances",
    "difference",
    "headed",
    "highest",
    "lowest",
    "method",
    "ranked",
    "remembered",
    "survey",
]


def __dir__() -> list[str]:
    return [*__all__, *(module.name for module in iter_modules(__path__))]


def __getattr__(name: str) -> ModuleType:
    """A module is imported when it is first used."""
    if name not in __dir__():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
