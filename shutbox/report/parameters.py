"""A notebook's parameters as one object, which the command, the records and the report all hold."""

import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

from ..game.dice import Dice
from ..game.rules import Rules
from ..game.scoring import check_scoring
from ..game.table import Table
from ..support.words import counted
from .values import ENDINGS, PARAMETERS, RULE_FIELDS, Values, read, shown, tiles_value, value_of

# Names that are common in other code, where they may mean something else
COMMON = {"log", "columns", "sheet", "exact", "objective", "seats", "rounds", "out_at", "ending"}
COMMON |= {"wanted_chance", "shut_pays", "player", "sentences"}
COMMON |= {"stop_at", "first_to", "head_starts"}


class Code(str):
    """A default that only the notebook can work out, such as a function, as it is written."""


@dataclass(frozen=True, eq=False)
class Parameters(Mapping[str, Any]):
    """The parameters of one notebook. Look one up by its name, as in `parameters["tiles"]`.

    With `preset = "full_house"` and `tiles = None` in the parameters cell:

    settled: the values to compute with, where tiles is 12. Looking a name up gives these.
    asked: the values as they were set, where tiles is None. A run records these. They include any
        parameters that the user added and shutbox does not know.
    rules: the box. It is None if a value is `Code`, which is not known until the notebook runs.
    """

    settled: Mapping[str, Any]
    asked: Mapping[str, Any]
    rules: Rules | None

    def __getitem__(self, name: str) -> Any:
        return self.settled[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.settled)

    def __len__(self) -> int:
        return len(self.settled)

    def changes(self, defaults: Mapping[str, Any]) -> Values:
        """The values to inject over a notebook's `defaults`, to give it these parameters."""
        changed = {name: v for name, v in self.asked.items() if v != defaults.get(name)}
        rest = {name: value for name, value in changed.items() if name not in _FOLLOWING}
        cell = {name: v for name, v in {**defaults, **rest}.items() if name in self}
        for name in _FOLLOWING.keys() & self.asked.keys() & self.keys():
            changed.pop(name, None)
            if _FOLLOWING[name](cell, list(rest)) != self[name]:
                changed[name] = self[name]
        if cell.get("seats") and value_of(defaults, "players") == value_of({}, "players"):
            changed.pop("players", None)
        return changed


def is_ours(name: str, *values: object) -> bool:
    """Whether a parameter in a user's notebook is shutbox's, and not just called the same.

    `rounds = 3` is ours, but `rounds = 0.5` must mean something else, since we cannot read it.
    """
    try:
        for value in values if name in COMMON else ():
            _read(name, value)
    except ValueError:
        return False
    return name in PARAMETERS


def resolve(
    written: Mapping[str, Any], given: Sequence[str] = (), own: Values | None = None
) -> Parameters:
    """Read and check a notebook's parameters, and work out those that follow from others.

    Parameters
    ----------
    written
        The value of each of shutbox's parameters, as it stands in the cell or was typed.
    given
        The names that the user set on purpose. `out_at = 45` chooses that ending only if it is
        named here, since 45 is also the default. Any other value shows its purpose by itself.
    own
        Parameters that the user added. They are passed through unread.
    """
    values = {name: _read(name, value) for name, value in written.items()}
    if isinstance(seats := values.get("seats"), Code):
        values.pop("players", None)
    elif seats:
        if _is_given("players", values, given) and values["players"] != len(seats):
            raise ValueError(
                f"players is {values['players']}, but seats has {len(seats)}. Leave out players."
            )
        values["players"] = len(seats)
    if "ending" in values:
        _check_evening(values, given)
        values["ending"] = _ending(values, given)
    if "dpi" in values or isinstance(values.get("style"), Path):
        values["dpi"] = _dpi(values, given)
    rules = None if any(isinstance(v, Code) for v in values.values()) else _checked_rules(values)
    filled = {n: v for n, v in values_of(rules).items() if n in values} if rules else {}
    if "wanted_chance" in values:
        filled["wanted_chance"] = values["wanted_chance"] or 0.25
    asked = {name: values[name] for name in values if name in written} | (own or {})
    return Parameters(MappingProxyType(values | filled), MappingProxyType(asked), rules)


def _read(name: str, value: object) -> Any:
    return value if isinstance(value, Code) else read(name, value)


def _is_given(name: str, values: Values, given: Collection[str]) -> bool:
    return name in given or value_of(values, name) != value_of({}, name)


def _ending(values: Values, given: Sequence[str]) -> str:
    chosen = [name for name in ENDINGS if _is_given(name, values, given) and value_of(values, name)]
    return str(values.get("ending") or [*chosen, "rounds"][0])


def _check_evening(values: Values, given: Sequence[str]) -> None:
    """`rounds` and `out_at` also serve other sections, so they may stand beside another ending."""
    terms = *ENDINGS, "ending", "seats", "head_starts"
    if any(isinstance(values.get(name), Code) for name in terms):
        return
    ending = _ending(values, given)
    if not value_of(values, ending):
        raise ValueError(f"ending is {ending}, so give {ending} too, as in: -p {ending} 100")
    for name in "stop_at", "first_to":
        if values.get(name) and name != ending:
            raise ValueError(
                f"An evening cannot end both by {ending} and by {name}. Leave one out."
            )
    if (ending, values.get("scoring")) == ("first_to", "digits"):
        raise ValueError("first_to adds up the points that are shut, so score by sum or count.")
    starts, players = values.get("head_starts"), value_of(values, "players")
    if starts is not None and isinstance(players, int) and len(starts) != players:
        raise ValueError(
            f"head_starts has {counted(len(starts), 'number')}, but there are {players} players. "
            "Give one for each seat, with 0 for none, or set seats or players."
        )


def _dpi(values: Values, given: Sequence[str]) -> Any:
    """A style file's savefig.dpi holds, unless dpi is given."""
    style: Any = values.get("style")
    is_file = isinstance(style, Path) and style.expanduser().is_file()
    if _is_given("dpi", values, given) or not is_file:
        return value_of(values, "dpi")
    from ..plot.style import look

    settings = look(style)
    dpi = settings.get("savefig.dpi")
    dpi = settings.get("figure.dpi") if dpi == "figure" else dpi
    if not dpi:
        return value_of({}, "dpi")
    return PARAMETERS["dpi"].reader(f"The savefig.dpi of {style.name}", round(dpi))


_FOLLOWING = {"ending": _ending, "dpi": _dpi}  # worked out from the others, unless they are set


def _checked_rules(values: Values) -> Rules:
    if is_flip(values):
        from ..flip.exact import check_exact
        from ..flip.game import Game

        game = Game(value_of(values, "cards"), flip_dice_of(values))
        if value_of(values, "exact"):
            check_exact(game)
        return Rules()
    rules = rules_of(values)
    table = Table(rules)
    for scoring in {value_of(values, "scoring"), value_of(values, "objective")} - {"win"}:
        check_scoring(table, scoring)
    _ = rules.one_die_answers  # so that a fault in a user's rule shows now
    return rules


def _loaded(dice: Dice | str, values: Mapping[str, Any]) -> Dice:
    dice = Dice.parse(dice)
    return Dice(dice.count, dice.sides, values.get("weights"))


def rules_of(values: Mapping[str, Any]) -> Rules:
    changes = {name: values[name] for name in RULE_FIELDS if values.get(name) is not None}
    rules = Rules.preset(value_of(values, "preset"), **changes)
    return rules.replace(dice=_loaded(rules.dice, values))


def flip_dice_of(values: Mapping[str, Any]) -> Dice:
    return _loaded(value_of(values, "flip_dice"), values)


def is_flip(values: Collection[str]) -> bool:
    return not {"cards", "flip_dice"}.isdisjoint(values) and not is_box(values)


def is_box(values: Iterable[str]) -> bool:
    return not {"preset", *RULE_FIELDS}.isdisjoint(values)


def values_of(rules: Rules) -> Values:
    """The `rules` as parameters, but for the weights of the dice."""
    words = {"tiles": tiles_value(rules), "dice": f"{rules.dice.count}d{rules.dice.sides}"}
    return {name: getattr(rules, name) for name in RULE_FIELDS} | words


def command(start: str, rules: Rules, objective: str = "win") -> str:
    """A command with these rules as its options; nothing if a rule is a function."""
    if rules.has_function:
        return ""

    def typed(rules: Rules) -> Values:
        dice = rules.dice
        weights = dice.weights and "|".join(",".join(map(str, die)) for die in dice.each)
        return values_of(rules) | {"weights": weights}

    usual, words = typed(Rules()) | {"objective": "win"}, start.split()
    for name, value in (typed(rules) | {"objective": objective}).items():
        words += ["-p", name, shown(value)] if value != usual[name] else []
    return " ".join(w if shlex.quote(w) == w else f'"{w}"' for w in words)  # cmd.exe keeps '...'
