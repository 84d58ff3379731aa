"""A notebook outside a run: the folder that it saves in, and what a failed set-up leaves."""

import hashlib
import inspect
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.measuring import measure
from ..game.rules import Rules
from ..game.table import Table
from ..parameters.kernel import Parameters, file_for, is_plain, names_report
from ..parameters.notebooks import HOME, built_in_defaults
from ..parameters.terms import FALLBACKS
from ..parameters.values import (
    RULE_FIELDS,
    Values,
    slug,
)
from ..support.files import write
from ..support.limits import LOOKUP_BOARDS, Refused
from ..support.results import steady
from ..support.words import spaced
from .outputs import ANOTHER_NAME


class NotSetUp:
    """What a failed set-up leaves in place of the report: any use of it is an error."""

    def __getitem__(self, name: object) -> Any:
        raise Refused("The set-up failed, so this cell cannot run. See the first error above.")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Jupyter's probes
            raise AttributeError(name)
        return self[name]


def changed(name: str, values: Values) -> Values:
    """Those of a notebook's values that are set, and not to its default."""
    usual = built_in_defaults(name) or FALLBACKS
    return {n: value for n, value in values.items() if value not in (None, usual.get(n))}


def interactive_folder(name: str, parameters: Parameters, rules: Rules) -> Path:
    """A folder whose name tells these parameters from all others.

    Two versions of a file or of a function have one name, so it holds their checksum too.
    """
    values, own = parameters.ours, parameters.own
    contents = list[object]()
    if rules.has_function:
        contents += [own_rules(rules).get("move_rule"), rules.one_die_answers]
    for parameter, value in values.items():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, Path) and os.path.isfile(item.expanduser()):
                with item.expanduser().open("rb") as file:
                    contents.append(hashlib.file_digest(file, "sha256").digest())
            elif callable(item) and parameter not in RULE_FIELDS:  # a strategy, by its games' ends
                ends = measure(rules, item, 1000, 1, lambda board: hash(board) % 10**6).scores
                contents.append([*ends.index, *map(steady, ends)])
    contents += [_source(value) for value in own.values() if not is_plain(value)]
    checksum = f"_{hashlib.sha256(repr(contents).encode()).hexdigest()[:6]}" if contents else ""
    root = Path(".." if Path.cwd().resolve() == HOME else ".", "runs", "interactive")
    _claim(root, name)
    return root / (slug(changed(name, values) | parameters.recorded()) + checksum)


def _source(value: Any) -> object:
    """What tells one version of a user's function, or of any other object, from another."""
    if isinstance(value, list | tuple | dict):
        return list(map(_source, value.items() if isinstance(value, dict) else value))
    with suppress(OSError, TypeError):
        return inspect.getsource(value)
    return repr(value)


def _claim(root: Path, name: str) -> None:
    """Refuse to save under a name that another notebook has used here, and still has."""
    if not (file := file_for(name)):
        return
    mark, owner = root / ".shutbox" / name.casefold(), file.with_name(f"{name}.ipynb")
    with suppress(OSError):
        owner = root / mark.read_text("utf-8")
    if owner.resolve() != file.resolve() and names_report(owner, name):
        raise Refused(
            f"{owner.name} and {file.name} both save their results as {name}. {ANOTHER_NAME}, "
            "and save it."
        )
    write(mark, os.path.relpath(file.resolve(), root.resolve()))


def own_rules(rules: Rules) -> Values:
    """What the user's functions answered, for the look-up page: only this kernel has them."""
    found = Values()
    if callable(rules.move):
        found["move_rule"] = [[t, sorted(calls, key=str)] for t, calls in rules.calls.items()]
    if callable(rules.one_die):
        table, allowed = Table(rules), np.flatnonzero(list(rules.one_die_answers))
        small = table.board_count <= LOOKUP_BOARDS
        found["one_die_rule"] = list(map(spaced, table.boards(allowed))) if small else []
    return found
