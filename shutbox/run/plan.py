"""What a run is to do: its notebooks, the values for each, and the files that it keeps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..logs.copies import COPY, NOTE, copy_name, copy_of
from ..logs.reading import read_log
from ..parameters.notebooks import Notebook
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
    """

    notebooks: Sequence[Notebook]
    values: dict[str, Values]
    file_names: dict[Path, str] = field(default_factory=dict)

    @property
    def changed(self) -> Values:
        """The values that differ from some notebook's default."""
        return {
            n: v for nb in self.notebooks for n, v in _changes(nb, self.values[nb.name]).items()
        }

    @property
    def named(self) -> Values:
        """The same for a folder's name or a caption, where the seats say how many play."""
        changed = self.changed
        return {n: v for n, v in changed.items() if n != "players" or not changed.get("seats")}

    def injected(self, notebook: Notebook) -> Values:
        """What papermill is given: only the changes, so that equal runs write equal notebooks.

        A file is given by the place of its copy, and that of a log needs no help to be read.
        """
        values = self.values[notebook.name]
        values = values | {n: self._place(v) for n, v in values.items() if isinstance(v, Path)}
        if str(values.get("log")).endswith(COPY):
            helps = [name for name in ("columns", "sheet") if name in notebook.ours({})]
            values |= dict.fromkeys(helps)
        return _changes(notebook, values)

    def record(self) -> Values:
        """What was set, and the seed."""
        seeds = [nb.default("seed") for nb in self.notebooks if "seed" in nb.defaults]
        found = {"seed": seeds[0]} if len(set(map(shown, seeds))) == 1 else {}
        for notebook in self.notebooks:
            found |= self.injected(notebook)
        return {n: plain(v) if isinstance(v, Path) else v for n, v in sorted(found.items())}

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


def _changes(notebook: Notebook, values: Values) -> Values:
    return {n: value for n, value in sorted(values.items()) if value != notebook.default(n)}
