"""Module paths that a release offered, and where each of them leads now."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

ALIASES = {
    "shutbox.analysis.foresight": "shutbox.analysis.winnability",
    "shutbox.analysis.lessons": "shutbox.analysis.improvements",
    "shutbox.analysis.log_cells": "shutbox.logs.cells",
    "shutbox.analysis.log_columns": "shutbox.logs.columns",
    "shutbox.analysis.log_layout": "shutbox.logs.layout",
    "shutbox.analysis.logs": "shutbox.logs.reading",
    "shutbox.analysis.memory": "shutbox.analysis.caching",
    "shutbox.analysis.seats": "shutbox.analysis.matches",
    "shutbox.analysis.sheets": "shutbox.logs.sheets",
    "shutbox.dice": "shutbox.game.dice",
    "shutbox.engine": "shutbox.game.reading",
    "shutbox.evaluation": "shutbox.solvers.evaluation",
    "shutbox.game.aims": "shutbox.analysis.aims",
    "shutbox.hindsight": "shutbox.solvers.hindsight",
    "shutbox.limits": "shutbox.support.limits",
    "shutbox.lines": "shutbox.solvers.lines",
    "shutbox.matches": "shutbox.solvers.matches",
    "shutbox.results": "shutbox.support.results",
    "shutbox.rules": "shutbox.game.rules",
    "shutbox.scoring": "shutbox.game.scoring",
    "shutbox.simulation": "shutbox.solvers.simulation",
    "shutbox.solver": "shutbox.solvers.best",
    "shutbox.solvers.search": "shutbox.solvers.advice.search",
    "shutbox.solvers.steps": "shutbox.solvers.advice.steps",
    "shutbox.solvers.trials": "shutbox.solvers.advice.trials",
    "shutbox.strategies": "shutbox.solvers.strategies",
    "shutbox.study": "shutbox.analysis",
    "shutbox.words": "shutbox.support.words",
}


class Finder:
    """For `sys.meta_path`: importing an alias gives the very module that it leads to."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in ALIASES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(ALIASES[module.__name__])
