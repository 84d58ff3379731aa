"""What a run is to do: its notebooks, the values for each, and the files that it keeps."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..logs.copies import COPY, NOTE, copy_name, copy_of
from ..logs.reading import read_log
from ..parameters.notebooks import BUILT_IN, Code, Notebook, usual
from ..parameters.records import INPUTS
from ..parameters.values import Values, plain, shown

STYLE = ".mplstyle"


def kept_name(name: str) -> str:
    """What a run calls its copy of a style file or of a log."""
    return name if name.lower().endswith(STYLE) else copy_name(name)


@dataclass(frozen=True)
class Plan:
    """Notebooks, and the values that are set for each, by its name.

    file_names: what to call the copy of a file that a parameter names, if not by its `kept_name`.
    is_past: whether it is that of an earlier run. Its notebooks may be another release's, with
    other defaults, which are then no edits.
    """

    notebooks: Sequence[Notebook]
    values: dict[str, Values]
    file_names: dict[Path, str] = field(default_factory=dict)
    is_past: bool = False

    @property
    def changed(self) -> Values:
        """The values that are not some notebook's usual ones, typed or saved in its file."""
        given = ((nb, *pair) for nb in self.notebooks for pair in self._given(nb).items())
        return {name: value for nb, name, value in given if not _is_usual(nb, name, value)}

    @property
    def named(self) -> Values:
        """The same for a folder's name or a caption, where the seats say how many play."""
        changed = self.changed
        return {n: v for n, v in changed.items() if n != "players" or not changed.get("seats")}

    def _edited(self, notebook: Notebook) -> list[str]:
        return [] if self.is_past else edited(notebook)

    def _given(self, notebook: Notebook) -> Values:
        typed = self.values[notebook.name]
        saved = {
            name: notebook.default(name) for name in self._edited(notebook) if name not in typed
        }
        return {n: value for n, value in (saved | typed).items() if not isinstance(value, Code)}

    def _typed(self, notebook: Notebook) -> Values:
        """A file is given by the place of its copy, and that of a log needs no help to be read."""
        values = self.values[notebook.name]
        values = values | {n: self._place(v) for n, v in values.items() if isinstance(v, Path)}
        if str(values.get("log")).endswith(COPY):
            helps = [name for name in ("columns", "sheet") if name in notebook.ours(values)]
            values = {name: value for name, value in values.items() if name not in helps}
            values |= {name: None for name in helps if notebook.defaults[name] is not None}
        return {name: value for name, value in values.items() if not isinstance(value, Code)}

    def injected(self, notebook: Notebook) -> Values:
        """What papermill is given: only the changes, so that equal runs write equal notebooks."""
        typed = sorted(self._typed(notebook).items())
        return {name: value for name, value in typed if not _is_default(notebook, name, value)}

    def values_of(self, name: str) -> list[str]:
        """The different values that a parameter comes to in the notebooks that have it."""
        users = [(nb, self._typed(nb)) for nb in self.notebooks if name in nb.defaults]
        found = (typed[name] if name in typed else nb.default(name) for nb, typed in users)
        return list(dict.fromkeys(map(shown, found)))

    def record(self) -> Values:
        """What was typed; and the seed and what is saved in a file, if all notebooks share it."""
        found = Values()
        for nb in self.notebooks:
            typed = self._typed(nb)
            for name in {"seed", *self._edited(nb)} & nb.defaults.keys() - typed.keys():
                if len(self.values_of(name)) == 1 and not isinstance(nb.default(name), Code | Path):
                    found[name] = nb.default(name)
            found |= typed
        return {n: plain(v) if isinstance(v, Path) else v for n, v in sorted(found.items())}

    def entry(self, notebook: Notebook) -> str:
        """A record has a built-in notebook by name, unless it takes its file to repeat the run."""
        by_name = notebook.built_in and set(edited(notebook)) <= self.record().keys()
        return notebook.name if by_name else str(notebook.path)

    def inputs(self) -> dict[str, bytes | str]:
        """The copies, by their place in the run folder. That of a log has only its throws."""
        found: dict[str, bytes | str] = {}
        for notebook in self.notebooks:
            values = self.values[notebook.name]
            for file in (value for value in values.values() if isinstance(value, Path)):
                place, path = self._place(file).as_posix(), file.expanduser()
                if place.endswith(COPY):
                    ours = notebook.ours(values)
                    log = read_log(path, ours.get("columns"), ours.get("sheet"))
                    found[place], found[place.replace(COPY, NOTE)] = copy_of(log, path)
                else:
                    found[place] = path.read_bytes()
        return found

    def _place(self, file: Path) -> Path:
        return Path(INPUTS, self.file_names.get(file, kept_name(file.name)))


def edited(notebook: Notebook) -> list[str]:
    """The parameters whose usual value is no longer the one in a built-in notebook's file."""
    values = BUILT_IN.get(notebook.name, {}).items()
    return [n for n, v in values if n in notebook.defaults and not _is_default(notebook, n, v)]


def _is_default(notebook: Notebook, name: str, value: object) -> bool:
    with suppress(ValueError):  # a faulty default does no harm if a value is typed in its place
        return bool(value == notebook.default(name))
    return False


def _is_usual(notebook: Notebook, name: str, value: object) -> bool:
    """In a notebook of the user's, a value must also be the default: that may be anything."""
    own = notebook.name not in BUILT_IN and not _is_default(notebook, name, value)
    model = BUILT_IN.get(notebook.name) or usual(notebook.name, notebook.defaults)
    return not own and value in (None, model.get(name))
