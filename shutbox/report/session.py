"""A notebook's parameters as they stand in a live kernel, where cells may fail or run in any order.

They are read once, by the set-up cell. Later cells ask the report for them, and not the kernel's
variables, so nothing that a reader assigns can change a result or its label.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from ..support.checks import quote
from ..support.limits import Refused
from . import notebook_file, parameters
from .parameters import EXPORT, Values


@contextmanager
def plain_errors() -> Iterator[None]:
    """Have Jupyter show a ValueError as its message alone, with no traceback above it."""
    try:
        yield
    except ValueError as error:
        lines = [f"{type(error).__name__}: {error}", "Check the parameters, then run all cells."]
        error._render_traceback_ = lambda: lines  # type: ignore[attr-defined]
        raise


class NotSetUp:
    """What a failed set-up leaves in place of the report: any use of it is an error."""

    def __getitem__(self, name: object) -> Any:
        raise Refused("The set-up failed, so this cell cannot run. See the first error above.")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Jupyter's probes
            raise AttributeError(name)
        return self[name]


class Session:
    """given: the parameters, read. A variable that the notebook does not declare is none of them.
    changed: those that are not at their defaults.
    out: the run's folder, under `shutbox run`.
    """

    def __init__(self, name: str, cell: Mapping[str, Any], known: list[str]):
        self.cell, self.known, self.out = cell, known, os.environ.get("SHUTBOX_OUT")
        model = None
        if name in notebook_file.BUILT_IN:
            with suppress(ValueError):
                model = notebook_file.load(notebook_file.HOME / f"{name}.ipynb")
        # A run starts a fresh kernel, which has no stray variables.
        names = [n for n in known if n in cell and (self.out or not model or n in model.defaults)]
        _check_cell_before(names)
        self.given = {name: parameters.read(name, cell[name]) for name in names}
        set_here = {name: value for name, value in self.given.items() if value is not None}
        self.changed = model.changes(self.given) if model else set_here
        if not self.out and "JPY_SESSION_NAME" not in os.environ:
            _check_injected(cell.get("In", []))

    @property
    def about(self) -> Values:
        """The changes that the numbers depend on. A run's copy of a file goes by its name."""
        return {
            name: Path(value.name) if self.located(value) is not value else value
            for name, value in self.changed.items()
            if name not in EXPORT
        }

    @property
    def file(self) -> Path | None:
        """The notebook's own file, if Jupyter has named it."""
        path = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
        return path if path.suffix == ".ipynb" and path.is_file() else None

    def located(self, value: Any) -> Any:
        """A value or, for a file that `shutbox run` has copied into the run's folder, the copy."""
        if self.out and isinstance(value, Path) and Path(self.out, value).is_file():
            return Path(self.out, value)
        return value


def _check_cell_before(names: list[str]) -> None:
    """Run All can go on past a parameters cell that failed, which leaves the earlier values."""
    last = getattr(get_ipython(), "last_execution_result", None)
    if last and not last.success and last.info:
        try:
            assigned = notebook_file.assignments(last.info.raw_cell)[0].keys() & names
        except SyntaxError:
            assigned = set(names)
        if assigned:
            raise Refused("The cell before this one failed, so the parameters may be stale.")


def _check_injected(history: list[str]) -> None:
    """Plain papermill only warns of a misspelled parameter, and would go on with the default.

    A kernel cannot tell papermill's cell from a user's, so only a near miss is refused.
    """
    if len(history) == 4 and history[2].startswith("# Parameters\n"):
        with suppress(SyntaxError):
            known, injected = (notebook_file.assignments(cell)[0] for cell in history[1:3])
            for name in injected.keys() - known.keys():
                if close := get_close_matches(name.lower(), known.keys() - injected.keys(), 1, 0.8):
                    raise ValueError(f"Unknown parameter {quote(name)}. Did you mean {close[0]!r}?")
