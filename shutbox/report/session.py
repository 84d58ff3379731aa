"""A notebook in its kernel, where cells may fail or run in any order: its parameters and folder."""

import hashlib
import inspect
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from IPython.core.getipython import get_ipython

from ..analysis.measuring import measure
from ..game.rules import Rules
from ..game.table import Table
from ..support.files import write
from ..support.limits import LOOKUP_BOARDS, Refused
from ..support.results import steady
from ..support.words import spaced
from . import history
from .notebook_file import HOME, Code, Notebook, assignments, built_in_defaults, load
from .outputs import ANOTHER_NAME
from .parameters import FALLBACKS
from .values import ENDINGS, READERS, RULE_FIELDS, Values, is_readable, plain, read, slug

_MAY_BE_UNSET = {"players", "dpi", "ending", *ENDINGS}  # though they have a fallback


class NotSetUp:
    """What a failed set-up leaves in place of the report: any use of it is an error."""

    def __getitem__(self, name: object) -> Any:
        raise Refused("The set-up failed, so this cell cannot run. See the first error above.")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Jupyter's probes
            raise AttributeError(name)
        return self[name]


def run_folder() -> Path | None:
    """Where `shutbox run` wants the files, if it started this kernel."""
    shell = get_ipython()
    return Path(shell.config.Shutbox.out) if shell and "out" in shell.config.Shutbox else None


def _file_for(name: str) -> Path | None:
    """The file of this kernel's notebook, if a run or Jupyter says which it is.

    Jupyter goes on giving the old path of a notebook that is renamed. And a kernel that another
    notebook starts inherits that notebook's path, so the file must be one that names this report.
    """
    if (shell := get_ipython()) and run_folder():
        return Path(shell.config.Shutbox.notebook)
    path = Path(os.environ.get("JPY_SESSION_NAME", ""))
    path = path if path.is_absolute() else Path(path.name).absolute()
    known = shell and path.suffix == ".ipynb"
    return path if known and (not path.exists() or _names_report(path, name)) else None


def _loaded(path: Path | None) -> Notebook | None:
    with suppress(ValueError):
        return load(path) if path else None
    return None


def _names_report(path: Path, name: str) -> bool:
    return bool((notebook := _loaded(path)) and notebook.names_report(name))


class Parameters(NamedTuple):
    """Those of shutbox, read; the user's own, as they are; and the defaults of both."""

    ours: Values
    own: Values
    defaults: Values

    def recorded(self) -> Values:
        """The user's own, for results.json. What JSON cannot hold is as the cell writes it."""
        return {n: plain(v) if _is_plain(v) else self.defaults[n] for n, v in self.own.items()}


def _is_plain(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(_is_plain, value.items()))
    if isinstance(value, list | tuple | set):
        return all(map(_is_plain, value))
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
    shell, file = get_ipython(), _loaded(_file_for(name))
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


def changed(name: str, values: Values) -> Values:
    """Those of a notebook's values that are set, and not to its default."""
    usual = built_in_defaults(name) or FALLBACKS
    return {n: value for n, value in values.items() if value not in (None, usual.get(n))}


def interactive_folder(name: str, parameters: Parameters, rules: Rules) -> Path:
    """A folder whose name tells these parameters from all others.

    Two versions of a file or of a function have one name, so it holds their checksum too.
    """
    values, own = parameters.ours, parameters.own
    contents = list[object]()
    if rules.has_function:
        contents += [own_rules(rules).get("move_rule"), rules.one_die_answers]
    for parameter, value in values.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, Path) and os.path.isfile(item.expanduser()):
                with item.expanduser().open("rb") as file:
                    contents.append(hashlib.file_digest(file, "sha256").digest())
            elif callable(item) and parameter not in RULE_FIELDS:  # a strategy, by its games' ends
                ends = measure(rules, item, 1000, 1, lambda board: hash(board) % 10**6).scores
                contents.append([*ends.index, *map(steady, ends)])
    contents += [_source(value) for value in own.values() if not _is_plain(value)]
    checksum = f"_{hashlib.sha256(repr(contents).encode()).hexdigest()[:6]}" if contents else ""
    root = Path(".." if Path.cwd().resolve() == HOME else ".", "runs", "interactive")
    _claim(root, name)
    return root / (slug(changed(name, values) | parameters.recorded()) + checksum)


def _source(value: Any) -> object:
    """What tells one version of a user's function, or of any other object, from another."""
    if isinstance(value, list | tuple | dict):
        return list(map(_source, value.items() if isinstance(value, dict) else value))
    with suppress(OSError, TypeError):
        return inspect.getsource(value)
    return repr(value)


def _claim(root: Path, name: str) -> None:
    """Refuse to save under a name that another notebook has used here, and still has."""
    if not (file := _file_for(name)):
        return
    mark, owner = root / ".shutbox" / name.casefold(), file.with_name(f"{name}.ipynb")
    with suppress(OSError):
        owner = root / mark.read_text("utf-8")
    if owner.resolve() != file.resolve() and _names_report(owner, name):
        raise Refused(
            f"{owner.name} and {file.name} both save their results as {name}. {ANOTHER_NAME}, "
            "and save it."
        )
    write(mark, os.path.relpath(file.resolve(), root.resolve()))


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
