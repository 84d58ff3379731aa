"""Not working things out twice: in one notebook, and from one run to the next."""

import hashlib
import json
from collections.abc import Callable
from functools import cache, lru_cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from ..game.rules import Rules
from ..game.scoring import Scoring
from ..solvers.best import Solution, solve
from ..support import IMPORTED_AT
from ..support.files import cache_folder, read_cached, write_cached
from ..support.limits import DoesNotApply, TooLarge

F = TypeVar("F", bound=Callable[..., Any])
_SOURCES = [
    path
    for part in ("support", "game", "solvers", "flip", "analysis")
    for path in sorted((Path(__file__).parents[1] / part).rglob("*.py"))
]


def remembered(question: F, most: int = 32) -> F:
    """Like `functools.cache`, so that each cell can ask afresh. But a frame comes as a copy, and a
    question that turned out too large is not tried again.

    Nothing is kept for a function of the user's, which may answer otherwise the next time; nor for
    terms that have one as a seat or as the player.
    """

    @lru_cache(most)
    def answer(_edited: int, /, *args: Any, **options: Any) -> Any:
        try:
            return question(*args, **options)
        except (TooLarge, DoesNotApply) as refusal:
            return type(refusal)(*refusal.args)  # without its traceback, which holds memory

    @wraps(question)
    def ask(*args: Any, **options: Any) -> Any:
        given = [*args, *options.values()]
        if any(callable(arg) or getattr(arg, "has_own_player", False) for arg in given):
            return question(*args, **options)
        if isinstance(found := answer(_last_edit(), *args, **options), Exception):
            raise type(found)(*found.args)
        return found.copy() if isinstance(found, pd.DataFrame | pd.Series) else found

    return cast(F, ask)


_solve = remembered(solve, most=4)  # a solution may take 134 MB


def best_play(rules: Rules, objective: Scoring = "win", exact: bool = False) -> Solution:
    """`solve` for these `rules`, `objective` and `exact`, without solving the same thing twice."""
    return _solve(rules, objective, exact)


def stored(question: F) -> F:
    """Keep plain answers on disk, under the checksum of all the code that could change them.

    Nothing is kept if that code is not known: for a rule of the user's own, or after a file has
    been edited, which %autoreload may or may not have loaded.

    The arguments are the key, so pass the few that matter. It is only for the package's own code.
    """

    @wraps(question)
    def ask(*args: Any, **options: Any) -> Any:
        given = [*args, *options.values()]
        own = any(callable(arg) or (isinstance(arg, Rules) and arg.has_function) for arg in given)
        if own or _last_edit() > IMPORTED_AT:
            return question(*args, **options)
        asked = repr((_checksum(), question.__module__, question.__name__, args, options))
        path = cache_folder() / hashlib.sha256(asked.encode()).hexdigest()[:32]
        if (kept := read_cached(path)) is not None:
            return json.loads(kept)
        answer = question(*args, **options)
        write_cached(path, json.dumps(answer).encode())
        return answer

    return cast(F, ask)


def _last_edit() -> int:
    return max(path.stat().st_mtime_ns for path in _SOURCES if path.exists())


@cache
def _checksum() -> str:
    return np.__version__ + hashlib.sha256(b"".join(map(Path.read_bytes, _SOURCES))).hexdigest()
