"""Parameter files: YAML or JSON, however an editor saved them, and the records of earlier runs."""

import re
from pathlib import Path
from typing import NamedTuple

import yaml

from ..support.checks import quote
from ..support.files import decode
from ..support.limits import TooLarge
from . import records
from .own_values import from_yaml
from .values import Values, key

LARGEST = 100_000  # bytes


class File(NamedTuple):
    """The parameters in a file, still as text, and the notebooks that it names."""

    values: Values
    notebooks: list[str]
    is_record: bool  # written by a run


def read_file(path: Path) -> File:
    try:
        with path.open("rb") as file:
            raw = file.read(LARGEST + 1)
    except OSError as error:
        raise ValueError(f"Cannot read the parameter file {path}: {error.strerror}.") from None
    if len(raw) > LARGEST:
        raise TooLarge(
            f"{path} is over {LARGEST // 1000} kB, the limit for a parameter file. "
            "It should hold a few lines such as 'tiles: 12'."
        )
    try:
        values, notebooks, is_record = _parse(decode(raw)[0])
        notebooks = [str(path.parent / n) if n.endswith(".ipynb") else n for n in notebooks]
        return File(
            records.beside(path.parent, values) if notebooks else values, notebooks, is_record
        )
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", "it is not text")
        raise ValueError(f"{path}{where}: {problem}. Write lines such as 'tiles: 12'.") from None
    except RecursionError:
        raise ValueError(f"{path} is nested too deeply. Write lines such as 'tiles: 12'.") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _parse(text: str) -> File:
    # UTF-16 without its mark arrives with a null beside each letter.
    text = text.replace("\0", "").replace("\t", "  ").replace("\xa0", " ").rstrip("\x1a")
    if re.match(r"\s*(\{|/[/*])", text):  # JSON, perhaps with comments
        text = re.sub(r'("(?:\\.|[^"\\])*")|//[^\r\n]*|/\*.*?\*/', r"\1", text, flags=re.S)
    # Nodes keep every value as typed, where a loader would read 010 as 8 and lose repeated keys.
    root = yaml.compose(text, Loader=yaml.BaseLoader)
    entries = {} if root is None else _mapping(root)
    names = {key(name): name for name in entries}
    notebooks, is_record, version = list[str](), False, ""
    if isinstance(entries.get(names.get("parameters", "")), yaml.MappingNode):
        version = str(from_yaml(entries[names["format"]])) if "format" in names else "1"
        if version not in ("1", str(records.FORMAT)):
            raise ValueError(f"its format is {quote(version)}, which is newer. Upgrade shutbox.")
        if extra := names.keys() - {"format", "notebooks", "parameters", "versions", "results"}:
            raise ValueError(f"{quote(min(extra))} stands outside 'parameters'. Move it inside.")
        if "notebooks" in names:
            named = from_yaml(entries[names["notebooks"]]) or []
            notebooks = [named] if isinstance(named, str) else list(map(str, named))
        entries = _mapping(entries[names["parameters"]])
        is_record = "versions" in names or "results" in names
    values = {name: from_yaml(node) for name, node in entries.items()}
    if is_record and version == "1":
        values = records.from_format_1(values, notebooks)
    return File(values, notebooks, is_record)


def _mapping(node: yaml.Node) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        raise ValueError("it must hold names and values, as in 'tiles: 12' (mind the space).")
    entries: dict[str, yaml.Node] = {}
    seen = set()
    for name, value in node.value:
        line = name.start_mark.line + 1
        if not isinstance(name, yaml.ScalarNode):
            raise ValueError(f"line {line} does not start with a name.")
        if key(name.value) in seen:
            raise ValueError(f"{quote(name.value)} is set again on line {line}. Keep one.")
        seen.add(key(name.value))
        entries[name.value] = value
    return entries
