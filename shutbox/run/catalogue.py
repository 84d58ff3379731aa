"""Finding notebooks, and giving each its share of the typed parameters, checked."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..game.dice import WeightsDoNotFit
from ..judge.luck import examine
from ..logs.reading import read_log
from ..parameters.notebooks import BUILT_IN, HOME, Code, Notebook, assigned, load
from ..parameters.terms import terms_of
from ..parameters.values import Values, key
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
    if users := [name for name, values in BUILT_IN.items() if key(typed) in values]:
        kin = [name for name in declared if name == f"flip_{key(typed)}"]
        cure = f"Did you mean {kin[0]!r}?" if kin else f"Leave it out, or run {users[0]}."
        raise ValueError(f"None of the chosen notebooks uses the parameter {key(typed)!r}. {cure}")
    cure = nearest(typed, declared) if declared else "No cell is tagged 'parameters'."
    raise ValueError(f"Unknown parameter {quote(typed)}. {cure}")


def assign(notebooks: Sequence[Notebook], typed: Values) -> dict[str, Values]:
    """For each notebook's name, the typed values that it uses, read and checked."""
    typed = {declared_name(notebooks, name): value for name, value in typed.items()}
    found = {
        nb.name: {name: nb.read(name, typed[name]) for name in nb.defaults if name in typed}
        for nb in notebooks
    }
    seats = [nb.ours(found[nb.name]).get("seats") for nb in notebooks if "seats" in typed]
    misfits = []
    for notebook in notebooks:
        values = found[notebook.name]
        if any(seats) and "players" in notebook.defaults:
            values.setdefault("players", len(next(filter(None, seats))))
        try:
            _check(notebook, values)
        except WeightsDoNotFit as error:  # they may yet fit the dice of the other game
            misfits.append(error)
            values.pop("weights", None)
            _check(notebook, values)
    if misfits and not any(values.get("weights") for values in found.values()):
        raise misfits[0]
    return found


def _check(notebook: Notebook, typed: Values) -> None:
    """Find a fault in the values, or in the files that they name, before a kernel starts."""
    _check_not_set_again(notebook, typed)
    if isinstance(style := typed.get("style"), Path):
        from ..plot.style import look

        look(style)
    values = notebook.ours(typed)
    if any(isinstance(value, Code) for value in values.values()):
        return  # only the notebook can work that out
    rules, log = terms_of(values).rules, typed.get("log")
    if isinstance(log, Path) and "log" in BUILT_IN.get(notebook.name, ()):
        examine(rules, read_log(log, values.get("columns"), values.get("sheet")))


def _check_not_set_again(notebook: Notebook, typed: Values) -> None:
    """Typed values go below the tagged cell, so a later line that sets one would win over it."""
    above = notebook.above
    if above == list(notebook.code):  # with no set-up, any cell may use them first
        return
    reached = set[str]()
    for cell, whole in zip(above, notebook.code, strict=False):
        values = {name: value for name, value in assigned(cell).items() if name in typed}
        if whole in notebook.parameter_cells:
            reached |= values.keys()
            continue
        for name in reached & values.keys() & notebook.ours(typed).keys():
            if not isinstance(values[name], Code):
                raise ValueError(
                    f"{notebook.name} sets {name} again below its parameters cell, so the value "
                    f"that you give would not be used. Delete the line: {name} = {values[name]!r}"
                )
