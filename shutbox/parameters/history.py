"""Which of the cells that a kernel has run are its parameters cells.

A kernel knows the text of each cell, but not its tags. Those are in the notebook's file, if Jupyter
says which that is; but the file may lag behind the screen. So the file, or else the first pass,
tells what a parameters cell looks like, and the latest cell that looks so tells what it assigns.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from .notebooks import assignments
from .values import READERS, Values

_PAPERMILL = "# Parameters\n"  # how papermill opens the cell that it puts below the tagged one


def first_pass(history: Sequence[str]) -> list[str]:
    """With no file to go by: the cells that assign a parameter of ours, or one that papermill has
    set. Failing those, the last that assigns anything."""
    own, injected = _split(history)
    wanted = {*READERS, *(name for cell in injected for name in _assigned(cell))}
    cells = [cell for cell in own if _assigned(cell)]
    return [cell for cell in cells if wanted & _assigned(cell).keys()] or cells[-1:]


def declared(models: Sequence[str], history: Sequence[str]) -> Values:
    """The names and defaults in the latest version of each of these parameters cells: the last
    cell run that assigns over half of its names."""
    found, own = Values(), _split(history)[0]
    for model in map(_assigned, models):
        versions = map(_assigned, reversed(own))
        found |= next((v for v in versions if 2 * len(v.keys() & model.keys()) > len(model)), model)
    return found


def _split(history: Sequence[str]) -> tuple[list[str], list[str]]:
    """The notebook's own cells, and papermill's. A notebook's own may have the same first line,
    but it is papermill's that follows a cell and sets some of the same names again."""
    own, injected = list[str](), list[str]()
    for before, cell in pairwise(["", *history]):
        again = cell.startswith(_PAPERMILL) and _assigned(cell).keys() & _assigned(before).keys()
        (injected if again else own).append(cell)
    return own, injected


def _assigned(cell: str) -> Values:
    with suppress(SyntaxError):
        return assignments(cell)[0]
    return {}
