"""Finding notebooks, and giving each its share of the typed parameters, checked."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..game.dice import WeightsDoNotFit
from ..game.rules import Rules
from ..report.notebook_file import BUILT_IN, HOME, Notebook, built_in_names, load
from ..report.parameters import Parameters, values_of
from ..report.values import ENDINGS, Values, key, read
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


def assign(
    notebooks: Sequence[Notebook],
    typed: Values,
    recorded: Values | None = None,
    swept: Sequence[str] = (),
) -> dict[str, Parameters]:
    """Each notebook's parameters, checked.

    `recorded` holds a run's record, which lists values that nobody gave; `swept` names those of
    `typed` that a sweep varies. Where the two games' dice differ, weights load those that they fit.
    """
    typed, written = (
        {declared_name(notebooks, n): v for n, v in values.items()}
        for values in (typed, recorded or {})
    )
    given = [*typed]
    if "dpi" in written and "style" not in typed:  # a record holds the resolution that was used
        given.append("dpi")
    written = _still_standing(notebooks, written, typed) | typed
    if any(nb.is_ours("ending", None) for nb in notebooks if "ending" in nb.defaults):
        # What is swept decides how evenings end, and then what is typed, before any record.
        endings = [name for name in swept if name in ENDINGS]
        if recorded and "ending" not in written:
            endings += [name for name in ENDINGS if name in typed and read(name, typed[name])]
        written["ending"] = typed.get("ending") or next(iter(endings), written.get("ending"))
    found, misfits = dict[str, Parameters](), []
    for notebook in sorted(notebooks, key=lambda notebook: "seats" not in notebook.defaults):
        try:
            parameters = notebook.parameters(written, given)
        except WeightsDoNotFit as error:
            parameters = notebook.parameters(
                {n: written[n] for n in written if n != "weights"}, given
            )
            misfits.append(error)
        if "seats" in written and parameters.get("seats") and "players" in parameters:
            written["players"] = parameters["players"]  # for the notebooks that have no seats
        _check_files(notebook, parameters)
        found[notebook.name] = parameters
    if misfits and not any(parameters.get("weights") for parameters in found.values()):
        raise misfits[0]
    return found


def _still_standing(notebooks: Sequence[Notebook], recorded: Values, typed: Values) -> Values:
    """A run's record, without the values that must give way to what is typed now.

    For example, a record says that its evening ended by rounds, and the user now types out_at.
    """

    def ours(values: Values, name: str) -> Any:
        value = values.get(name)
        users = [nb for nb in notebooks if name in nb.defaults and value is not None]
        return read(name, value) if users and users[0].is_ours(name, value) else None

    gone = {"players"} if "seats" in typed or ours(recorded, "seats") else set()
    if any(ours(typed, name) for name in ("ending", *ENDINGS)):
        gone |= {"ending", "stop_at", "first_to"} - {ours(typed, "ending")}
    elif recorded.get("ending") in typed:  # which is now set to none
        gone.add("ending")
    if players := ours(typed, "players") or len(ours(typed, "seats") or ()):
        gone |= {
            n for n in ("seats", "head_starts") if len(ours(recorded, n) or ()) not in (0, players)
        }
    if ours(typed, "preset") and ours(recorded, "preset"):
        filled = values_of(Rules.preset(ours(recorded, "preset")))
        gone |= {name for name, value in filled.items() if ours(recorded, name) == value}
    return {name: value for name, value in recorded.items() if name not in gone}


def _check_files(notebook: Notebook, parameters: Parameters) -> None:
    """Read the files that parameters name, so that a fault is found before a kernel starts."""
    changed = notebook.changes(parameters)
    if isinstance(style := changed.get("style"), Path):
        from ..plot.style import look

        look(style)
    path = changed.get("log") if "log" in built_in_names(notebook.name) else None
    if isinstance(path, Path) and not _slow_to_read(path.expanduser()):
        from ..analysis.luck import examine
        from ..logs.reading import read_quietly

        log = read_quietly(path, parameters.get("columns"), parameters.get("sheet"))
        if parameters.rules:
            examine(parameters.rules, log)


def _slow_to_read(log: Path) -> bool:
    """A long workbook is read just once, by its notebook, which names a fault in the same words."""
    workbook = log.suffix.lower() == ".xlsx" and log.is_file()
    return workbook and 300_000 < log.stat().st_size <= limits.LOG_BYTES
