"""The parameters of a notebook that is running, where cells may fail or run in any order."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from IPython.core.getipython import get_ipython

from ..support.limits import Refused
from . import history
from .notebooks import Code, Notebook, assignments, built_in_defaults, load
from .terms import FALLBACKS
from .values import ENDINGS, READERS, Values, is_readable, plain, read

_MAY_BE_UNSET = {"players", "dpi", "ending", *ENDINGS}  # though they have a fallback


def run_folder() -> Path | None:
    """Where `shutbox run` wants the files, if it started this kernel."""
    shell = get_ipython()
    return Path(shell.config.Shutbox.out) if shell and "out" in shell.config.Shutbox else None


def file_for(name: str) -> Path | None:
    """The file of this kernel's notebook, if a run or Jupyter says which it is.

    Jupyter goes on giving the old path of a notebook that is renamed. And a kernel that another
    notebook starts inherits that notebook's path, so the file must be one that names this report.
    """
    if (shell := get_ipython()) and run_folder():
        return Path(shell.config.Shutbox.notebook)
    path = Path(os.environ.get("JPY_SESSION_NAME", ""))
    path = path if path.is_absolute() else Path(path.name).absolute()
    known = shell and path.suffix == ".ipynb"
    return path if known and (not path.exists() or names_report(path, name)) else None


def _loaded(path: Path | None) -> Notebook | None:
    with suppress(ValueError):
        return load(path) if path else None
    return None


def names_report(path: Path, name: str) -> bool:
    return bool((notebook := _loaded(path)) and notebook.names_report(name))


class Parameters(NamedTuple):
    """Those of shutbox, read; the user's own, as they are; and the defaults of both."""

    ours: Values
    own: Values
    defaults: Values

    def recorded(self) -> Values:
        """The user's own, for results.json. What JSON cannot hold is as the cell writes it."""
        return {n: plain(v) if is_plain(v) else self.defaults[n] for n, v in self.own.items()}


def is_plain(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(is_plain, value.items()))
    if isinstance(value, list | tuple | set):
        return all(map(is_plain, value))
    return value is None or isinstance(value, str | int | float)


def read_parameters(name: str, cell: Mapping[str, Any]) -> Parameters:
    """The variables that a notebook's parameters cell assigns."""
    defaults, built_in = _declared(name, cell), built_in_defaults(name)
    _check_cell_before(list(defaults))
    given = {n: cell[n] for n in defaults if n in cell}
    names = [n for n in READERS if n in given and (n in built_in or is_readable(n, given[n]))]
    ours = {n: read(n, given[n]) for n in names}
    for n in ours.keys() - _MAY_BE_UNSET:  # games = None means this notebook's own number
        if ours[n] is None and FALLBACKS.get(n) is not None:
            written = None if isinstance(defaults[n], Code) else read(n, defaults[n])
            ours[n] = built_in.get(n) if written is None else written
    return Parameters(ours, {n: value for n, value in given.items() if n not in ours}, defaults)


_first_passes: dict[int, tuple[list[str], Values]] = {}  # what each shell's first set-up found


def _declared(name: str, cell: Mapping[str, Any]) -> Values:
    """A script has no parameters cell, nor has a notebook that sets its values beside its set-up.
    There, the parameters are the variables that have our names."""
    shell, file = get_ipython(), _loaded(file_for(name))
    built_in = built_in_defaults(name)
    names = built_in or [n for n in READERS if n in cell and is_readable(n, cell[n])]
    by_name = dict.fromkeys(names)
    if not shell or cell is not shell.user_ns:
        return by_name
    if file and file.parameter_cells and run_folder():
        return file.defaults
    before = cell["_ih"][:-1]  # IPython's list of the cells that have run
    models, by_name = _first_passes.setdefault(id(shell), (history.first_pass(before), by_name))
    if file and file.parameter_cells:
        return history.declared(file.parameter_cells, before)
    found = history.declared(models, before)
    return found if found.keys() & READERS.keys() else by_name | found


def _check_cell_before(names: list[str]) -> None:
    """Run All can go on past a parameters cell that failed, which leaves the earlier values."""
    last = getattr(get_ipython(), "last_execution_result", None)
    if last and not last.success and last.info:
        try:
            assigned = assignments(last.info.raw_cell)[0].keys() & names
        except SyntaxError:
            assigned = set(names)
        if assigned:
            raise Refused("The cell before this one failed, so the parameters may be stale.")
