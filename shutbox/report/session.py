"""A notebook's parameters as they stand in a live kernel, where cells may run in any order."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..support.checks import quote
from . import declared, parameters
from .parameters import EXPORT_DEFAULTS, Readers, Values


@contextmanager
def plain_errors() -> Iterator[None]:
    """Have Jupyter show a ValueError as its message alone, with no traceback above it."""
    try:
        yield
    except ValueError as error:
        lines = [f"{type(error).__name__}: {error}", "Check the parameters, then run all cells."]
        error._render_traceback_ = lambda: lines  # type: ignore[attr-defined]
        raise


class Session:
    """given: the parameters, read. A variable that the notebook does not declare is none of them.
    changed: those that are not at their defaults.
    out: the run's folder, under `shutbox run`.
    """

    def __init__(self, name: str, cell: Mapping[str, Any], readers: Readers):
        self.cell, self.out = cell, os.environ.get("SHUTBOX_OUT")
        model = None
        if name in declared.BUILT_IN:
            with suppress(ValueError):
                model = declared.load(declared.HOME / f"{name}.ipynb")
        # A run starts a fresh kernel, which has no stray variables.
        names = [n for n in readers if n in cell and (self.out or not model or n in model.defaults)]
        self.given = {name: parameters.read(name, cell[name]) for name in names}
        known = {name: value for name, value in self.given.items() if value is not None}
        self.changed = model.changes(self.given) if model else known
        if not self.out and "JPY_SESSION_NAME" not in os.environ:
            _check_injected(cell.get("In", []))

    @property
    def about(self) -> Values:
        """The changes that the numbers depend on."""
        return {name: value for name, value in self.changed.items() if name not in EXPORT_DEFAULTS}

    def located(self, value: Any) -> Any:
        """A value or, for a file that `shutbox run` has copied into the run's folder, the copy."""
        if self.out and isinstance(value, Path) and Path(self.out, value).is_file():
            return Path(self.out, value)
        return value

    def check_unchanged(self, rules: object) -> None:
        """Refuse to save one box's numbers under the name of another."""
        changed = [] if self.cell.get("rules", rules) == rules or rules is None else ["rules"]
        for name, value in self.given.items():
            with suppress(ValueError):  # then it is now some other variable, and no parameter
                changed += [name] * (parameters.read(name, self.cell.get(name, value)) != value)
        if changed:
            raise ValueError(
                f"The variable {changed[0]} has changed since the set-up cell ran, so nothing was "
                "saved. To try other rules, set them in the parameters cell and run all cells."
            )


def _check_injected(history: list[str]) -> None:
    """Plain papermill only warns of a misspelled parameter, and would go on with the default.

    A kernel cannot tell papermill's cell from a user's, so only a near miss is refused.
    """
    if len(history) == 4 and history[2].startswith("# Parameters\n"):
        with suppress(SyntaxError):
            known, injected = (declared.assignments(cell)[0] for cell in history[1:3])
            for name in injected.keys() - known.keys():
                if close := get_close_matches(name.lower(), known.keys() - injected.keys(), 1, 0.8):
                    raise ValueError(f"Unknown parameter {quote(name)}. Did you mean {close[0]!r}?")
