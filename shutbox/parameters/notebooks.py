"""What a notebook declares in its parameters cell, and reading values for those parameters."""

import ast
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .own_values import like
from .values import Values, is_readable, read

# A wheel carries the notebooks inside the package, and a checkout beside it.
_INSIDE, _BESIDE = (folder / "notebooks" for folder in Path(__file__).resolve().parents[1:3])
HOME = _INSIDE if _INSIDE.is_dir() else _BESIDE
BUILT_IN = (
    "01_dice",
    "02_winnability",
    "03_strategies",
    "04_flip_game",
    "05_house_rules",
    "06_matches",
    "07_evenings",
    "08_your_games",
    "09_other_games",
)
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
    def cells(self) -> int:
        return len(self.code)

    def names_report(self, name: str) -> bool:
        """Whether its code has a call that starts with this name, as `Report(name, ...)` does."""
        calls = (node for cell in self.code for node in _nodes(cell) if isinstance(node, ast.Call))
        firsts = (first for call in calls for first in [*call.args, *call.keywords][:1])
        return any(getattr(node, "value", None) == name for f in firsts for node in ast.walk(f))

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def built_in(self) -> bool:
        return self.path.parent == HOME and self.name in BUILT_IN

    def is_ours(self, name: str, value: object) -> bool:
        """Whether this parameter is shutbox's, and not one of the user's with the same name."""
        if name in built_in_defaults(self.name):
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


@cache
def built_in_defaults(name: str) -> Values:
    """The parameters of the built-in notebook with this name, if there is one."""
    written = load(HOME / f"{name}.ipynb").defaults if name in BUILT_IN else {}
    return {parameter: read(parameter, value) for parameter, value in written.items()}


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


def _nodes(source: str) -> list[ast.AST]:
    with suppress(SyntaxError):
        return list(ast.walk(_parsed(source)))
    return []


def _imports_us(source: str) -> bool:
    return any(
        (getattr(node, "module", None) or each.name).partition(".")[0] == "shutbox"
        for node in _nodes(source)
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
