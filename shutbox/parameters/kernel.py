"""The parameters of a notebook that is running, where cells may fail or run in any order."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from IPython.core.getipython import get_ipython

from .history import Passes
from .notebooks import BUILT_IN, Notebook, bound, load, until_set_up, usual
from .values import ENDINGS, READERS, Values, is_readable, plain, read

_MAY_BE_UNSET = {"players", "dpi", "ending", *ENDINGS}  # though they have a fallback


def run_folder() -> Path | None:
    """Where `shutbox run` wants the files, if it started this kernel."""
    shell = get_ipython()
    return Path(shell.config.Shutbox.out) if shell and "out" in shell.config.Shutbox else None


def session_file() -> Path | None:
    """The file that Jupyter gives for this kernel, if there is such a file. It goes on giving the
    old path of one that is renamed, and a kernel that another notebook starts inherits its path."""
    path = Path(os.environ.get("JPY_SESSION_NAME", ""))
    path = path if path.is_absolute() else Path(path.name).absolute()
    return path if get_ipython() and path.suffix == ".ipynb" and path.is_file() else None


def saving_as(name: str, path: Path | None) -> Notebook | None:
    """The notebook in this file, if it makes a report with this name."""
    with suppress(ValueError):
        if path and until_set_up((notebook := load(path)).code, name) != list(notebook.code):
            return notebook
    return None


def history() -> list[str]:
    """The cells that this kernel has run, up to the one that is running."""
    shell: Any = get_ipython()
    return list(shell.history_manager.input_hist_raw) if shell else [""]


class Parameters(NamedTuple):
    """Those of shutbox, read; the user's own, as they are; and those as their cell has them."""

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


_passes = Passes()  # of this kernel


def read_parameters(name: str, variables: Mapping[str, Any]) -> Parameters:
    """The variables with our names that are set above the set-up, and the user's own parameters.
    A script has no cells, and so none of the latter."""
    global _passes
    shell, built_in, defaults = get_ipython(), BUILT_IN.get(name, {}), Values()
    found = {n: variables[n] for n in READERS if n in variables and is_readable(n, variables[n])}
    names = set(() if built_in else found)
    if shell and variables is shell.user_ns:
        if "_shutbox" not in variables:  # a new kernel, or one that Quarto or %reset has emptied
            _passes = Passes(_passes.saved_at if _passes.saved_at < len(history()) else 0)
            shell.push({"_shutbox": True}, interactive=False)
        *before, cell = history()
        file = (
            load(Path(shell.config.Shutbox.notebook))
            if run_folder()
            else saving_as(name, session_file())
        )
        if inner := saving_as(name, _being_run()):
            cell, file = "\n".join([cell, *until_set_up(inner.code, name)]), inner
        top = until_set_up(code := file.code if file else (), name)
        names = _passes.set_up([*before, *until_set_up([cell], name)], found, top, code[len(top) :])
        _check_cell_before(bound(*_passes.above[:-1]))
        defaults = _passes.declared(file.parameter_cells if file else None)
    ours = {n: read(n, variables[n]) for n in variables if n in names or n in built_in}
    model = usual(name, ours)
    for n in ours.keys() - _MAY_BE_UNSET:  # games = None means this notebook's own number
        if ours[n] is None and (value := model.get(n)) is not None:
            written = None if built_in else defaults.get(n)
            ours[n] = read(n, written) if type(written) in (int, bool, str) else value
    own = {n: variables[n] for n in defaults if n in variables and n not in ours}
    return Parameters(ours, own, defaults)


def note_saving(variables: Mapping[str, Any], ours: Values) -> None:
    """Keep what the cells below the set-up have done out of the next pass."""
    if "_shutbox" in variables:
        left = READERS.keys() & variables.keys() - ours.keys()
        _passes.saving(history(), {name: variables[name] for name in left})


def _being_run() -> Path | None:
    """The notebook that this cell gives to %run, whose own cells are in no history."""
    found = re.search(r"""(?m)^%run +["']?(.+\.ipynb)""", history()[-1])
    return Path(found[1]) if found else None


def _check_cell_before(names: set[str]) -> None:
    """Run All can go on past a parameters cell that failed, which leaves the earlier values."""
    last = getattr(get_ipython(), "last_execution_result", None)
    if last and (last.error_before_exec or (last.error_in_exec and bound(history()[-2]) & names)):
        raise ValueError("The cell before this one failed, so the parameters may be stale.")
