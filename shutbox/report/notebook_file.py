"""What a notebook declares in its parameters cell, and reading values for those parameters."""

import ast
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import parameters
from .parameters import Values
from .user_parameters import like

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
)


class Code(str):
    """A default that only the notebook can work out, such as a function, as it is written."""


@dataclass(frozen=True)
class Notebook:
    path: Path
    title: str
    defaults: Values
    meanings: dict[str, str]
    cells: int
    known: list[str]  # the names that mean here what they mean to shutbox

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def built_in(self) -> bool:
        return self.path.parent == HOME and self.name in BUILT_IN

    def read(self, name: str, value: object) -> Any:
        """One value: by shutbox's reading, or for a user's own parameter, like its default."""
        default = self.defaults[name]
        if isinstance(default, Code) and (value is None or value == default):
            return default
        if name in self.known:
            return parameters.read(name, value)
        if value is default:
            return default
        return like(name, None if isinstance(default, Code) else default, value)

    def settled(self, given: Values) -> Values:
        """shutbox's parameters as this notebook will see them, if that is known before it runs.

        Raises if they do not fit together.
        """
        known = [(n, v) for n, v in (self.defaults | given).items() if n in self.known]
        values = {name: self.read(name, value) for name, value in known}
        unknown = any(isinstance(value, Code) for value in values.values())
        return {} if unknown else parameters.settle(values)

    def changes(self, given: Values) -> Values:
        """Those of the given values that are not this notebook's defaults."""
        return {
            name: value
            for name, value in given.items()
            if name in self.defaults and value != self.read(name, self.defaults[name])
        }


def load(path: Path) -> Notebook:
    try:
        cells = json.loads(path.read_bytes())["cells"]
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
    try:
        defaults, meanings = assignments("\n".join(t for tags, t in code if "parameters" in tags))
    except SyntaxError as error:
        raise ValueError(f"The parameters cell of {path} is not plain Python: {error}.") from None
    texts = [text for tags, text in code if "injected-parameters" not in tags]
    title = heading[1].strip() if heading else path.stem
    return Notebook(path.resolve(), title, defaults, meanings, len(texts), _known_names(texts))


def _without_magics(source: str) -> str:
    return re.sub(r"(?m)^[%!].*", "", source)


def _nodes(source: str) -> list[ast.AST]:
    """Every part of a cell's code. A cell that is not Python has none."""
    with suppress(SyntaxError):
        return list(ast.walk(ast.parse(_without_magics(source))))
    from IPython.core.inputtransformer2 import TransformerManager

    with suppress(SyntaxError):
        return list(ast.walk(ast.parse(TransformerManager().transform_cell(source))))
    return []


def _known_names(cells: list[str]) -> list[str]:
    """The names that shutbox reads in a notebook, by whether it is imported and `begin` called."""
    nodes = [node for cell in cells for node in _nodes(cell)]
    imported = {
        alias.asname or alias.name: alias.name
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if (getattr(node, "module", None) or alias.name).partition(".")[0] == "shutbox"
    }
    for call in nodes:
        if isinstance(call, ast.Call) and len(call.args) + len(call.keywords) > 1:
            name = getattr(call.func, "id", "")
            if imported and getattr(call.func, "attr", imported.get(name, name)) == "begin":
                also = [word.value for word in call.keywords if word.arg == "also"]
                parts = [part for names in also for part in ast.walk(names)]
                return parameters.names_read(
                    [str(part.value) for part in parts if isinstance(part, ast.Constant)]
                )
    return parameters.names_read(None) if imported else []


def assignments(source: str) -> tuple[Values, dict[str, str]]:
    """The names that a cell assigns, with their values and their comments."""
    defaults: Values = {}
    meanings = {}
    source = _without_magics(source)
    lines = source.encode().splitlines()
    for node in ast.parse(source).body:
        match node:
            case ast.Assign([ast.Name(name), *_]) | ast.AnnAssign(ast.Name(name)) if node.value:
                defaults[name] = Code(ast.unparse(node.value))
                with suppress(ValueError, TypeError):
                    defaults[name] = ast.literal_eval(node.value)
                rest = lines[(node.end_lineno or 1) - 1][node.end_col_offset :]
                meanings[name] = rest.decode().partition("#")[2].strip()
            case ast.FunctionDef(name):
                if name in ("move", "one_die"):
                    defaults[name], meanings[name] = Code(name), meanings.get(name, "")
            case _:  # such as x += 1, or an assignment under an if
                names = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
                stored = defaults.keys() & {n.id for n in names if isinstance(n.ctx, ast.Store)}
                defaults |= dict.fromkeys(stored, Code("as the notebook sets it"))
    return defaults, meanings
