"""From the values of a notebook's parameters to its rules and terms. None means not set."""

import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ..analysis.aims import Aim
from ..analysis.evenings import Ending
from ..flip.exact import check_exact
from ..flip.game import Game
from ..game.dice import Dice
from ..game.rules import Rules
from ..game.scoring import check_scoring
from ..game.table import Table
from ..support.words import counted
from .values import ENDINGS, FORMATS, RULE_FIELDS, Values, shown, tiles_value


@dataclass(frozen=True)
class Terms:
    """The box, and the other parameters of the notebooks, each with its fallback.

    A notebook has its own as `report.terms`. Elsewhere, write `Terms(Rules(12), players=3)`.
    """

    rules: Rules = field(default_factory=Rules)
    games: int = 100_000
    seed: int = 1
    objective: str = "win"
    sentences: int = 3

    cards: int = 12
    flip_dice: Dice = field(default_factory=Dice)
    exact: bool = False

    wanted_chance: float | None = None
    player: Any = "optimal"
    any_move: bool = True  # whether a designed box may have another move rule
    big_boxes: bool = False

    players: int = 4
    scoring: str = "sum"
    shut_wins: bool = True
    shut_pays: float = 1

    seats: tuple[Any, ...] | None = None
    head_starts: tuple[int, ...] | None = None
    ending: str = "rounds"  # which of the next four ends an evening
    rounds: int = 5
    out_at: int = 45
    stop_at: int | None = None
    first_to: int | None = None

    @property
    def aim(self) -> Aim:
        """The `objective`, with the words for its values."""
        return Aim(self.objective)

    @property
    def end(self) -> Ending:
        """What ends an evening, with the words for it."""
        return Ending(self.ending, getattr(self, self.ending))

    @property
    def has_own_player(self) -> bool:
        return any(map(callable, [self.player, *(self.seats or ())]))


_TERMS = [each.name for each in fields(Terms)]
# What holds where a parameter is not set. The rules are left to the preset.
FALLBACKS = {name: getattr(Terms(), name) for name in _TERMS} | {"flip_dice": "2d6"}
FALLBACKS |= {"preset": "pub", "style": "notebook", "formats": list(FORMATS), "dpi": 150}


def value_of(values: Mapping[str, Any], name: str) -> Any:
    """A parameter among these values or, if it is not set, its fallback."""
    return FALLBACKS.get(name) if values.get(name) is None else values[name]


def terms_of(values: Mapping[str, Any]) -> Terms:
    """The terms that these values set, checked."""
    found = {name: values[name] for name in _TERMS if values.get(name) is not None}
    found |= {name: tuple(value) for name, value in found.items() if isinstance(value, list)}
    if (seats := found.get("seats")) and found.setdefault("players", len(seats)) != len(seats):
        raise ValueError(
            f"players is {found['players']}, but seats has {len(seats)}. Leave out players."
        )
    found |= {"ending": ending_of(values), "any_move": values.get("move") is None}
    if "cards" in values or "flip_dice" in values:
        found["flip_dice"] = _loaded(value_of(values, "flip_dice"), values)
    terms = Terms(Rules() if is_flip(values) else rules_of(values), **found)
    if is_flip(values):
        game = Game(terms.cards, terms.flip_dice)
        if terms.exact:
            check_exact(game)
    for scoring in {terms.scoring, terms.objective} - {"win"}:
        check_scoring(Table(terms.rules), scoring)
    _ = terms.rules.one_die_answers  # so that a fault in a user's rule shows now
    if "ending" in values:
        _check_evening(terms)
    return terms


def ending_of(values: Mapping[str, Any]) -> str:
    """What ends an evening: the `ending` that is named, or else the first that is set."""
    return str(values.get("ending") or next(filter(values.get, ENDINGS), "rounds"))


def _check_evening(terms: Terms) -> None:
    """`rounds` and `out_at` also serve other sections, so they may stand beside another ending."""
    ending, starts = terms.ending, terms.head_starts
    if not getattr(terms, ending):
        raise ValueError(f"ending is {ending}, so give {ending} too, as in: -p {ending} 100")
    for name in "stop_at", "first_to":
        if getattr(terms, name) and name != ending:
            raise ValueError(
                f"An evening cannot end both by {ending} and by {name}. Leave one out."
            )
    if (ending, terms.scoring) == ("first_to", "digits"):
        raise ValueError("first_to adds up the points that are shut, so score by sum or count.")
    if starts is not None and len(starts) != terms.players:
        raise ValueError(
            f"head_starts has {counted(len(starts), 'number')}, but there are {terms.players} "
            "players. Give one for each seat, with 0 for none, or set seats or players."
        )


def in_use(values: Mapping[str, Any], terms: Terms) -> Values:
    """The same parameters, each with the value that the `terms` come to."""
    worked_out = values_of(terms.rules) | {"players": terms.players, "ending": terms.ending}
    return {name: worked_out.get(name, value_of(values, name)) for name in values}


def _loaded(dice: Dice | str, values: Mapping[str, Any]) -> Dice:
    dice = Dice.parse(dice)
    return Dice(dice.count, dice.sides, values.get("weights"))


def rules_of(values: Mapping[str, Any]) -> Rules:
    changes = {name: values[name] for name in RULE_FIELDS if values.get(name) is not None}
    rules = Rules.preset(value_of(values, "preset"), **changes)
    return rules.replace(dice=_loaded(rules.dice, values))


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
