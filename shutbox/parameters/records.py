"""A run's record, `run.json`: the parameters that were set, and how typed ones go on top."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ..game.rules import Rules
from .terms import ending_of, value_of, values_of
from .values import ENDINGS, Values, key, read

FORMAT = 2
INPUTS = "inputs"  # where a run folder keeps the files that its parameters name


def beside(home: Path, recorded: Values) -> Values:
    """A record's values, with the path of each file that it keeps beside it."""
    files = [n for n in recorded if key(n) in ("log", "style")]
    kept = [name for name in files if str(recorded[name]).startswith(f"{INPUTS}/")]
    return recorded | {name: str(home / recorded[name]) for name in kept}


def _ours(values: Values) -> Values:
    """Those of the values that can be read as shutbox's own parameters."""
    found = Values()
    for name, value in values.items():
        with suppress(KeyError, ValueError):
            found[key(name)] = read(key(name), value)
    return found


def from_format_1(recorded: Values, notebooks: Sequence[str]) -> Values:
    """Format 1 listed every parameter, and one that was at its default counted as not set.

    A notebook of the user's may have other defaults, so with one of those every value stays.
    """
    old, own = _ours(recorded), any(name.endswith(".ipynb") for name in notebooks)
    usual = {"rounds": 5, "out_at": 45, "players": len(old.get("seats") or range(4))}
    usual |= {"dpi": 150} if value_of(old, "style") == "notebook" else {}
    usual |= values_of(Rules.preset(value_of(old, "preset")))
    unset = {name for name, value in usual.items() if old.get(name) == value}
    ending = ending_of({name: value for name, value in old.items() if name not in unset})
    values = {name: value for name, value in recorded.items() if own or name not in unset}
    if old.get("seats"):  # which had the last word on the number of players
        values["players"] = len(old["seats"])
    if "rounds" in old and "out_at" in old:
        values["ending"] = None if ending == ending_of(_ours(values) | {"ending": None}) else ending
    return values


def under(typed: Values, recorded: Values, tell: Callable[[str], object]) -> Values:
    """A record's values, without those that what is `typed` now replaces."""
    new, old, gone = _ours(typed), _ours(recorded), set(map(key, typed))
    if any(map(new.get, ENDINGS)):
        gone |= {"ending", *ENDINGS} - {new.get("ending")}
    elif new.get("ending"):
        gone |= {"stop_at", "first_to"} - {new["ending"]}
    elif old.get("ending") in new:  # which is now set to none
        gone.add("ending")
    gone |= {"players"} if "seats" in new else set()
    players = new.get("players") or len(new.get("seats") or ())
    for name in {"seats", "head_starts"} - gone:
        if players and old.get(name) and len(old[name]) != players:
            tell(f"The record's {name} are left out, since they are for another number of players.")
            gone.add(name)
    return {name: value for name, value in recorded.items() if key(name) not in gone}
