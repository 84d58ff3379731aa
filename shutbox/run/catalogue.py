"""Finding notebooks, and giving each its share of the typed parameters, checked."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..game.dice import WeightsDoNotFit
from ..report import parameters
from ..report.notebook_file import BUILT_IN, HOME, Notebook, load
from ..report.parameters import Values, key
from ..support import limits
from ..support.checks import nearest, quote


def built_in() -> list[Notebook]:
    """Other notebooks may lie beside them, such as JupyterLab's Untitled.ipynb."""
    return [load(path) for name in BUILT_IN if (path := HOME / f"{name}.ipynb").is_file()]


def find(words: Sequence[str]) -> list[Notebook]:
    """Notebooks by number, name, file or folder. No word means all the built-in ones."""
    own = built_in()
    names: dict[str, Notebook] = {}
    for notebook in own:
        number, _, name = notebook.name.partition("_")
        spellings = name, notebook.name, number, str(int(number)), name.partition("_")[0]
        names |= dict.fromkeys(spellings, notebook)
    found: dict[str, Notebook] = {}
    for word in words:
        path = Path(word).expanduser()
        if path.is_file() and path.suffix == ".ipynb":
            some = [load(path)]
        elif key(word).removesuffix(".ipynb") in names:
            some = [names[key(word).removesuffix(".ipynb")]]
        elif path.is_dir() and any(path.glob("*.ipynb")):
            some = [load(file) for file in sorted(path.glob("*.ipynb"))]
        elif path.suffix == ".ipynb" or path.is_dir():
            raise ValueError(f"There is no notebook at {word}. See 'shutbox list'.")
        else:
            choices = [notebook.name.partition("_")[2] for notebook in own]
            raise ValueError(f"Unknown notebook {quote(word)}. {nearest(word, choices)}")
        for notebook in some:
            if found.setdefault(notebook.name, notebook).path != notebook.path:
                raise ValueError(f"Two notebooks are named {notebook.name}. Rename one.")
            if notebook.name.lower() in ("index", "what-to-shut"):
                raise ValueError(f"A run has its own page named {notebook.name}. Rename yours.")
    return list(found.values()) or own


def declared_name(notebooks: Iterable[Notebook], typed: str) -> str:
    """The parameter of these notebooks that a typed name means."""
    declared = list(dict.fromkeys(name for notebook in notebooks for name in notebook.defaults))
    for name in sorted(declared, key=lambda name: name != typed):
        if key(name) == key(typed):
            return name
    if users := [notebook.name for notebook in built_in() if key(typed) in notebook.defaults]:
        raise ValueError(
            f"None of the chosen notebooks uses the parameter {key(typed)!r}. "
            f"Leave it out, or run {users[0]}."
        )
    cure = nearest(typed, declared) if declared else "No cell is tagged 'parameters'."
    raise ValueError(f"Unknown parameter {quote(typed)}. {cure}")


def assign(notebooks: Sequence[Notebook], typed: Values) -> dict[str, Values]:
    """Read and check typed parameters, and give each notebook those that it declares.

    The two games may have different dice. Weights then load only the dice that they fit.
    """
    named = {declared_name(notebooks, name): value for name, value in typed.items()}
    given = {
        notebook.name: {n: notebook.read(n, v) for n, v in named.items() if n in notebook.defaults}
        for notebook in notebooks
    }
    misfits: dict[str, ValueError] = {}
    for notebook in notebooks:
        try:
            notebook.settled(given[notebook.name])
        except WeightsDoNotFit as error:
            if not given[notebook.name].pop("weights", None):
                raise
            notebook.settled(given[notebook.name])
            misfits[notebook.name] = error
    if misfits and not any("weights" in values for values in given.values()):
        raise next(iter(misfits.values()))
    for notebook in notebooks:
        _check_files(notebook, notebook.changes(given[notebook.name]))
    return given


def _check_files(notebook: Notebook, given: Values) -> None:
    """Read the files that parameters name, so that a fault is found before a kernel starts."""
    if isinstance(style := given.get("style"), Path):
        from ..plot.style import look

        look(style)
    if isinstance(given.get("log"), Path) and not _slow_to_read(given["log"].expanduser()):
        from ..analysis import luck
        from ..logs.reading import read_log

        settled = notebook.settled(given)
        named = {
            name: value for name, value in (settled or given).items() if name in notebook.known
        }
        log = read_log(given["log"], *map(named.get, ("columns", "sheet")))
        if settled:
            luck.examine(parameters.rules_of(settled), log)


def _slow_to_read(log: Path) -> bool:
    """A long workbook is read just once, by its notebook, which names a fault in the same words."""
    workbook = log.suffix.lower() == ".xlsx" and log.is_file()
    return workbook and 300_000 < log.stat().st_size <= limits.LOG_BYTES
