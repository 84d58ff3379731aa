"""Notebooks in one run folder: which earlier ones stay, and that no two share a place."""

import os
import platform
from collections.abc import Container, Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import combinations
from pathlib import Path, PurePosixPath

from ..logs.copies import COPY, NOTE
from ..parameters import records
from ..parameters.files import File, read_file
from ..parameters.notebooks import HOME, Notebook, assigned, load
from ..parameters.values import READERS, Values, shown
from ..report import latex
from ..report.outputs import ANOTHER_NAME, macro_texts, reported
from .folder import Folder
from .plan import Plan

PACKAGES = ("shutbox", "numpy", "pandas", "matplotlib", "seaborn", "papermill", "ipykernel")


def _shared_name(one: Notebook, other: Notebook) -> str:
    """A name under which both save, even on a disk that ignores letter case."""
    taken = set(map(str.casefold, other.reports))
    return next((name for name in one.reports if name.casefold() in taken), "")


def check_apart(done: list[Notebook]) -> None:
    for one, other in combinations(done, 2):
        if name := _shared_name(one, other):
            raise ValueError(
                f"{one.name} and {other.name} both save their results as {name}. {ANOTHER_NAME}."
            )


def check_macros(executed: list[Notebook]) -> None:
    """Refuse two reports that give one LaTeX macro different values."""
    defined: dict[str, tuple[str, str]] = {}
    for contents in filter(None, (reported(notebook.path) for notebook in executed)):
        name = contents["name"]
        for words, text in macro_texts(contents):
            command = latex.macro(latex.prefix(name), words)
            other, value = defined.setdefault(command, (name, text))
            if other != name and value != text:
                raise ValueError(
                    f"The reports {other} and {name} both define the LaTeX macro {command}, which "
                    f"leaves out a leading number and all but Latin letters. {ANOTHER_NAME}."
                )


def stays(file: str, kept: list[Notebook], record: Values, earlier: Container[str]) -> bool:
    """Whether an earlier file of a run folder stays: the `kept` notebooks need it, or else it is a
    file that an earlier version copied into the run, and may be the only copy."""
    top, *inner = PurePosixPath(file).parts
    if top == "notebooks":
        name = "/".join(inner).removesuffix(".ipynb")
        return f"{name}.html" not in earlier or name in [notebook.name for notebook in kept]
    if top in ("figures", "data") and inner:
        return any(inner[0] in notebook.reports for notebook in kept)
    in_use = file.replace(NOTE, COPY) == record["parameters"].get("log")
    return top == records.INPUTS and (in_use or not file.endswith((COPY, NOTE)))


def merge_earlier(
    plan: Plan, folder: Folder, done: list[Notebook]
) -> tuple[Values, list[Notebook], list[str]]:
    """The record of the folder after this run, the earlier notebooks that stay in it, and a
    sentence on each that goes.

    An earlier notebook stays if this run agrees with it on each parameter that they share, so
    that one folder always tells of one set of rules.
    """
    entries = {nb.name: plan.entry(nb) for nb in plan.notebooks}
    parameters, kept, removed = plan.record(), [], []
    for entry, was in _earlier(folder):
        [old], now = was.notebooks, entries.get(was.notebooks[0].name, "")
        if now and _file(now) == _file(entry):
            continue
        reasons = [f"{_entry(now, Path())} has the same file name"] if now else []
        reasons += [f"{nb.name} now saves as {n}" for nb in done if (n := _shared_name(nb, old))]
        if reason := next(iter(reasons), _difference(was, plan)):
            name = _entry(entry, Path()) if now else old.name
            removed.append(f"Removed the results of {name} from {folder.path}: {reason}.")
        else:
            entries[old.name], parameters = entry, was.record() | parameters
            kept.append(old)
            for name in parameters.keys() - was.changed.keys() - plan.changed.keys():
                if len({*was.values_of(name), *plan.values_of(name)}) > 1:  # usual for one only
                    del parameters[name]
    notebooks = [_entry(entries[name], folder.path) for name in sorted(entries)]
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    record = {"format": records.FORMAT, "notebooks": notebooks, "parameters": parameters}
    return record | {"versions": versions}, kept, removed


def fits(plan: Plan, path: Path) -> bool:
    """Whether a run can go into a folder and replace no results that are for other values."""

    def differs(was: Plan) -> bool:
        [old] = was.notebooks
        for notebook in plan.notebooks:
            if notebook.name == old.name:
                return _values(notebook, plan) != _values(old, was)
        return bool(_difference(was, plan))

    return not any(differs(was) for _, was in _earlier(Folder(path, print)))


def _values(notebook: Notebook, plan: Plan) -> Values:
    """All that a notebook is told: by its parameters cell, by other lines, and by the record."""
    above = [pair for cell in notebook.above for pair in assigned(cell).items()]
    values = notebook.defaults | {name: value for name, value in above if name in READERS}
    values |= {name: value for name, value in plan.record().items() if name in notebook.defaults}
    for name in values.keys() & notebook.defaults.keys():
        with suppress(ValueError):
            values[name] = notebook.read(name, values[name])
    return {name: shown(value) for name, value in values.items() if value is not None}


def _earlier(folder: Folder) -> Iterator[tuple[str, Plan]]:
    """Each notebook in a folder's record, as that names it, with the plan that it was run by."""
    record = File({}, [], True)
    with suppress(ValueError):
        record = read_file(folder.path / "run.json") if "run.json" in folder.written else record
    for entry in record.notebooks:
        if (path := folder.path / "notebooks" / _file(entry).name).is_file():
            old = load(path)
            its = {n: old.read(n, v) for n, v in record.values.items() if n in old.defaults}
            files = {value: value.name for value in its.values() if isinstance(value, Path)}
            yield entry, Plan([old], {old.name: its}, files, is_past=True)


def _difference(earlier: Plan, now: Plan) -> str:
    """Words on a parameter that is set in either plan, and has not one value in all notebooks."""
    for name in earlier.changed | now.changed:
        before, *others = dict.fromkeys([*earlier.values_of(name), *now.values_of(name)])
        if others and earlier.values_of(name):
            return f"they were for {name} {before}, and this run has {name} {others[0]}"
    return ""


def _file(entry: str) -> Path:
    return Path(entry).resolve() if entry.endswith(".ipynb") else HOME / f"{entry}.ipynb"


def _entry(notebook: str, home: Path) -> str:
    """How a record names a notebook: a built-in one by its name, and any other by its path."""
    with suppress(ValueError):  # on another drive
        if notebook.endswith(".ipynb"):
            return Path(os.path.relpath(Path(notebook).resolve(), home.resolve())).as_posix()
    return notebook
