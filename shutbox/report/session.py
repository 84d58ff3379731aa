"""A notebook's parameters as they stand in a live kernel, where cells may fail or run in any order.

They are read once, by the set-up cell. Later cells ask the report for them, and not the kernel's
variables, so nothing that a reader assigns can change a result or its label.
"""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from IPython.core.getipython import get_ipython

from ..analysis.measuring import measure
from ..game.rules import Rules
from ..game.table import Table
from ..support.checks import quote
from ..support.limits import LOOKUP_BOARDS, Refused
from ..support.results import steady
from ..support.words import spaced
from .notebook_file import HOME, assignments, built_in_names, load
from .parameters import is_ours, resolve
from .values import EXPORT, PARAMETERS, RULE_FIELDS, Values, slug


@contextmanager
def plain_errors(cure: str = "Check the parameters") -> Iterator[None]:
    """Have Jupyter show a ValueError as its message alone, with no traceback above it."""
    try:
        yield
    except ValueError as error:
        lines = [f"{type(error).__name__}: {error}", f"{cure}, then run all cells."]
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
    """parameters: those that the notebook declares; a stray variable is none of them.
    changed: those that are not at their defaults.
    out: the run's folder, under `shutbox run`, and `name` what the run calls this notebook.
    """

    def __init__(self, name: str, cell: Mapping[str, Any]):
        ours = os.environ.get("SHUTBOX_KERNEL") == str(os.getpid())  # and not one that it started
        self.out = Path(os.environ["SHUTBOX_OUT"]) if ours else None
        self.name = os.environ["SHUTBOX_NOTEBOOK"] if ours else None
        declared = built_in_names(name)
        names = [n for n in PARAMETERS if n in cell and (n in declared or is_ours(n, cell[n]))]
        if declared and not self.out:  # a run starts a fresh kernel, which has no stray variables
            names = [n for n in names if n in declared]
        _check_cell_before(names)
        given = _injected(cell.get("In", []), checked=bool(self.out))
        self.parameters = resolve({n: cell[n] for n in names}, [n for n in given if n in names])
        if declared:
            self.changed = load(HOME / f"{name}.ipynb").changes(self.parameters)
        else:
            self.changed = self.parameters.changes({})

    @property
    def about(self) -> Values:
        """The changes that the numbers depend on. A run's copy of a file goes by its name."""
        return {
            name: Path(value.name) if self.recorded(value) is not value else value
            for name, value in self.changed.items()
            if name not in EXPORT
        }

    @property
    def file(self) -> Path | None:
        """The notebook's own file, if Jupyter has named it."""
        named = os.environ.get("JPY_SESSION_NAME", "")
        with suppress(KeyError, StopIteration, psutil.Error):
            mark = os.environ["JPY_PARENT_PID"]  # on Windows a handle, and not a process id
            above = (parent.environ() for parent in psutil.Process().parents())
            starter = next(each for each in above if each.get("JPY_PARENT_PID") != mark)
            if starter.get("JPY_SESSION_NAME") == named:
                return None  # it is the name of a notebook that started this one
        path = Path(Path(named).name)
        return path if path.suffix == ".ipynb" and path.is_file() else None

    def recorded(self, value: Any) -> Any:
        """A value or, for a file that `shutbox run` has copied, its place in the run's folder."""
        copied = self.out and isinstance(value, Path) and value.is_relative_to(self.out)
        return value.relative_to(self.out) if copied else value

    def subfolder(self) -> str:
        """A name that tells these parameters from all others, so that nothing in it is stale.

        Two versions of a file or of a function have one name, so it holds their checksum too.
        """
        rules, contents = self.parameters.rules, list[object]()
        assert rules
        if rules.has_function:
            contents += [own_rules(rules).get("move_rule"), rules.one_die_answers]
        for name, value in self.parameters.items():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, Path) and os.path.isfile(item.expanduser()):
                    with item.expanduser().open("rb") as file:
                        contents.append(hashlib.file_digest(file, "sha256").digest())
                elif callable(item) and name not in RULE_FIELDS:  # a strategy, by how its games end
                    ends = measure(rules, item, 1000, 1, lambda board: hash(board) % 10**6).scores
                    contents.append([*ends.index, *map(steady, ends)])
        checksum = hashlib.sha256(repr(contents).encode()).hexdigest()[:6]
        return f"{slug(self.changed)}_{checksum}" if contents else slug(self.changed)


def own_rules(rules: Rules) -> Values:
    """What the user's functions answered, for the look-up page: only this kernel has them."""
    found = Values()
    if callable(rules.move):
        found["move_rule"] = [[t, sorted(calls, key=str)] for t, calls in rules.calls.items()]
    if callable(rules.one_die):
        table, allowed = Table(rules), np.flatnonzero(list(rules.one_die_answers))
        small = table.board_count <= LOOKUP_BOARDS
        found["one_die_rule"] = list(map(spaced, table.boards(allowed))) if small else []
    return found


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


def _injected(history: list[str], checked: bool) -> list[str]:
    """The names that papermill has set. Under `shutbox run` they are `checked` already.

    Plain papermill only warns of a misspelled one, and would go on with the default. A kernel
    cannot tell its cell from a user's, so only a near miss is refused.
    """
    cells = history if checked else history[2:3] if len(history) == 4 else []
    try:
        injected = [n for c in cells if c.startswith("# Parameters\n") for n in assignments(c)[0]]
        known = assignments(history[1])[0] if injected and not checked else {}
    except SyntaxError:
        return []
    for name in set(injected) - known.keys():
        if close := get_close_matches(name.lower(), known.keys() - injected, 1, 0.8):
            raise ValueError(f"Unknown parameter {quote(name)}. Did you mean {close[0]!r}?")
    return injected
