"""What a notebook declares in its parameters cell, and reading values for those parameters."""

import ast
import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from symtable import symtable
from typing import Any

from .own_values import like
from .terms import FALLBACKS
from .values import ENDINGS, FORMATS, RULE_FIELDS, Values, is_readable, read

# A wheel carries the notebooks inside the package, and a checkout beside it.
_INSIDE, _BESIDE = (folder / "notebooks" for folder in Path(__file__).resolve().parents[1:3])
HOME = _INSIDE if _INSIDE.is_dir() else _BESIDE
_BOX: Values = dict.fromkeys([*RULE_FIELDS, "weights"]) | {"preset": "pub"}
_LOOK: Values = {"style": "notebook", "formats": list(FORMATS), "dpi": None}
_SAMPLED = _LOOK | {"games": 100_000, "seed": 1}
_MATCH = {"players": None, "scoring": "sum"}
_EVENING = dict.fromkeys(["seats", "ending", "head_starts", *ENDINGS])
_DESIGN = {"wanted_chance": None, "player": "optimal", "big_boxes": False}
# The parameters of each built-in notebook and their usual values, whatever its file now holds
BUILT_IN: dict[str, Values] = {
    "01_dice": _BOX | _SAMPLED | {"games": 10_000},
    "02_winnability": _BOX | _SAMPLED | {"games": 10_000},
    "03_strategies": _BOX | _SAMPLED | {"objective": "win", "sentences": 3},
    "04_flip_game": _SAMPLED | {"cards": 12, "flip_dice": "2d6", "weights": None, "exact": False},
    "05_house_rules": _BOX | _SAMPLED | _DESIGN,
    "06_matches": _BOX | _SAMPLED | _MATCH | {"shut_wins": True, "shut_pays": 1},
    "07_evenings": _BOX | _LOOK | _MATCH | _EVENING,
    "08_your_games": _BOX | _SAMPLED | {"games": 200} | dict.fromkeys(["log", "columns", "sheet"]),
    "09_other_games": _BOX | _LOOK | {"players": None, "seats": None},
}
REPORT = "shutbox_report"  # in an output's metadata: the name of a report that was made
REPORTS = "shutbox_reports"  # in an executed notebook's: all of those names
_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")


class Code(str):
    """A default that only the notebook can work out, such as a function, as it is written."""


@dataclass(frozen=True)
class Notebook:
    """reports: the names that its reports saved under, if it has been run; or else its own."""

    path: Path
    title: str
    defaults: Values
    meanings: dict[str, str]
    uses_shutbox: bool
    reports: tuple[str, ...]
    code: tuple[str, ...]
    parameter_cells: tuple[str, ...]

    @property
    def saved_as(self) -> str:
        return self.reports[-1]

    @property
    def above(self) -> list[str]:
        return until_set_up(self.code)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def built_in(self) -> bool:
        return self.path.parent == HOME and self.name in BUILT_IN

    def is_ours(self, name: str, value: object) -> bool:
        """Whether this parameter is shutbox's, and not one of the user's with the same name."""
        if name in BUILT_IN.get(self.name, ()):
            return True
        if name == "log" and value is not None:  # which may as well be a file to write to
            path = Path(str(value)).expanduser()
            if path.suffix.lower() not in _TABLES or not os.path.isfile(path):
                return False
        both = (None if isinstance(v, Code) else v for v in (self.defaults[name], value))
        return self.uses_shutbox and all(is_readable(name, each) for each in both)

    def read(self, name: str, value: object) -> Any:
        """Read one typed value. A parameter of the user's takes the type of its default."""
        default = self.defaults[name]
        if isinstance(default, Code) and (value is None or value == default):
            return default
        if self.is_ours(name, value):
            return read(name, value)
        if value is default:
            return default
        return like(name, None if isinstance(default, Code) else default, value)

    def default(self, name: str) -> Any:
        return self.read(name, self.defaults[name])

    def ours(self, typed: Values) -> Values:
        """Those of its parameters that are shutbox's, with the `typed` values over the defaults."""
        values = (self.defaults | typed).items()
        return {name: self.read(name, value) for name, value in values if self.is_ours(name, value)}


def usual(name: str, parameters: Collection[str]) -> Values:
    """A built-in notebook's usual values. A copy under another name is known by its parameters."""
    models = [values for values in BUILT_IN.values() if values.keys() <= set(parameters)]
    return FALLBACKS | (BUILT_IN.get(name) or max(models, key=len, default={}))


def load(path: Path) -> Notebook:
    try:
        whole = json.loads(path.read_bytes())
        cells = whole["cells"]
        sources = [(cell, "".join(cell["source"])) for cell in cells]
        code = [
            (cell["metadata"].get("tags", []), text)
            for cell, text in sources
            if cell["cell_type"] == "code"
        ]
    except OSError as error:
        raise ValueError(f"Cannot read the notebook {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not a Jupyter notebook. Give an .ipynb file.") from None
    prose = "\n".join(text for cell, text in sources if cell["cell_type"] == "markdown")
    heading = re.search(r"^# +(.+)", prose, flags=re.M)
    tagged = tuple(text for tags, text in code if "parameters" in tags)
    try:
        defaults, meanings = assignments("\n".join(tagged))
    except SyntaxError as error:
        raise ValueError(f"The parameters cell of {path} is not plain Python: {error}.") from None
    texts = tuple(text for tags, text in code if "injected-parameters" not in tags)
    title = heading[1].strip() if heading else path.stem
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    names = whole.get("metadata", {}).get(REPORTS) or [  # where a run of 0.3.0 or before has them
        output["metadata"][REPORT] for output in outputs if REPORT in output.get("metadata", {})
    ]
    reports, uses_shutbox = tuple(names or [path.stem]), any(map(_imports_us, texts))
    return Notebook(path.resolve(), title, defaults, meanings, uses_shutbox, reports, texts, tagged)


def _parsed(source: str) -> ast.Module:
    """A cell's code, without the lines that only IPython understands."""
    return ast.parse(re.sub(r"(?m)^([ \t]*)(\w+ *= *)?[%!](?!\s).*", r"\1pass", source))


def _statements(source: str) -> list[ast.stmt]:
    with suppress(SyntaxError):
        return _parsed(source).body
    return []


def until_set_up(cells: Sequence[str], name: str = "") -> list[str]:
    """The code, cell by cell, before the `Report` with this name is made, or else the first."""
    for n, cell in enumerate(cells):
        for statement in _statements(cell):
            for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
                made = ast.unparse(call.func).rpartition(".")[2] in ("Report", "begin")
                if made and (not name or name in [getattr(a, "value", 0) for a in ast.walk(call)]):
                    return [*cells[:n], "\n".join(cell.splitlines()[: statement.lineno - 1])]
    return list(cells)


def bound(*cells: str) -> set[str]:
    """Every variable that these cells set, in a loop too."""
    return set().union(*map(_bound, cells))


@cache
def _bound(cell: str) -> set[str]:
    with suppress(SyntaxError):
        names = symtable(ast.unparse(_parsed(cell)), "", "exec").get_symbols()
        return {name.get_name() for name in names if name.is_assigned()}
    return set()


def assigned(cell: str) -> Values:
    return assignments(cell)[0] if _statements(cell) else {}


def _imports_us(source: str) -> bool:
    return any(
        (getattr(node, "module", None) or each.name).partition(".")[0] == "shutbox"
        for statement in _statements(source)
        for node in ast.walk(statement)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for each in node.names
    )


def assignments(source: str) -> tuple[Values, dict[str, str]]:
    """The names that a cell assigns, with their values and their comments."""
    defaults: Values = {}
    meanings = {}
    lines = source.encode().splitlines()
    for node in _parsed(source).body:
        match node:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if node.value:
                defaults[name] = Code(ast.unparse(node.value))
                with suppress(ValueError, TypeError):
                    defaults[name] = ast.literal_eval(node.value)
                rest = lines[(node.end_lineno or 1) - 1][node.end_col_offset :]
                meanings[name] = rest.decode().partition("#")[2].strip()
            case ast.FunctionDef(name):
                if name in ("move", "one_die"):
                    defaults[name], meanings[name] = Code(name), meanings.get(name, "")
            case _:  # such as x, y = 1, 2, or x += 1, or an assignment under an if
                for name in _stored(node):
                    defaults[name] = Code("as the notebook sets it")
                    meanings.setdefault(name, "")
    return defaults, meanings


def _stored(node: ast.AST) -> Iterator[str]:
    """The names that a statement assigns, but for those of a loop or of an inner scope."""
    if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            names = (part for part in ast.walk(target) if isinstance(part, ast.Name))
            yield from (name.id for name in names if isinstance(name.ctx, ast.Store))
    elif not isinstance(node, ast.FunctionDef | ast.ClassDef):
        for inner in ast.iter_child_nodes(node):
            yield from _stored(inner)
