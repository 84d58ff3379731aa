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
from ..parameters import kernel
from ..parameters.notebooks import HOME, usual
from ..parameters.values import RULE_FIELDS, Values, slug
from ..support.files import numbered, write
from ..support.limits import LOOKUP_BOARDS, Refused
from ..support.results import steady
from ..support.words import spaced
from .outputs import ANOTHER_NAME, contents_of


class NotSetUp:
    """What a failed set-up leaves in place of the report: any use of it is an error."""

    def __getitem__(self, name: object) -> Any:
        raise Refused("The set-up failed, so this cell cannot run. See the first error above.")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Jupyter's probes
            raise AttributeError(name)
        return self[name]


def changed(name: str, values: Values) -> Values:
    """Those of a notebook's values that are set, and not to what is usual."""
    model = usual(name, values)
    return {n: value for n, value in values.items() if value not in (None, model.get(n))}


def interactive_folder(name: str, given: kernel.Parameters, rules: Rules, record: Values) -> Path:
    """A folder named after these parameters, in which no other `record` of them lies.

    Two versions of a file or of a function have one name, so it holds their checksum too.
    """
    values, own = given.ours, given.own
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
    contents += [_source(value) for value in own.values() if not kernel.is_plain(value)]
    checksum = f"_{hashlib.sha256(repr(contents).encode()).hexdigest()[:6]}" if contents else ""
    root = Path(".." if Path.cwd().resolve() == HOME else ".", "runs", "interactive")
    _claim(root, name)
    folders = numbered(root / (slug(changed(name, values) | given.recorded()) + checksum))
    return next(f for f in folders if contents_of(f, name).get("parameters", record) == record)


def _source(value: Any) -> object:
    """What tells one version of a user's function, or of any other object, from another."""
    if isinstance(value, list | tuple | dict):
        return list(map(_source, value.items() if isinstance(value, dict) else value))
    with suppress(OSError, TypeError):
        return inspect.getsource(value)
    return repr(value)


def _claim(root: Path, name: str) -> None:
    """Refuse to save under a name that another notebook has used here, and still has."""
    mark, file = root / ".shutbox" / name.casefold(), kernel.session_file()
    if not file:
        return
    marked = [root / mark.read_text("utf-8")] if mark.exists() else []
    owners = [*marked, file.with_name(f"{name}.ipynb")]
    rivals = [owner for owner in owners if kernel.saving_as(name, owner)][:1]
    if not kernel.saving_as(name, file):  # the name is not saved yet, or the file is another's
        file = next(iter(rivals), file)
    elif marked and not rivals:  # the owner is renamed; it is no NAME-Copy1 of this one
        others = (f for f in file.parent.glob("*.ipynb") if not f.stem.startswith(f"{file.stem}-"))
        rivals = [other for other in others if kernel.saving_as(name, other)]
    if rival := next((other for other in rivals if not other.samefile(file)), None):
        cell = kernel.history()[-1].strip().splitlines()[0]
        raise Refused(
            f"{rival.name} and {file.name} both save their results as {name}. {ANOTHER_NAME}. "
            f"That cell may be folded, and opens with: {cell}"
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
