"""The seats of an evening and its ending, with the words for them."""

from typing import Any, NamedTuple

from ..game.move_rules import name_of
from ..game.rules import Rules
from ..game.scoring import OBJECTIVES
from ..solvers.strategies import Strategy
from ..support.words import counted, titled
from .advice import SENTENCES, best_advice
from .aims import Aim
from .caching import best_play

_ENDS = {"out_at": "out at", "stop_at": "stopping at", "first_to": "first to"}
_WAYS = {
    "optimal": "plays to shut the box as often as can be",
    "worst": "plays to shut the box as seldom as can be",
    "highest": "shuts the highest tiles it can",
    "fewest": "shuts as few tiles as it can",
    "most": "shuts as many tiles as it can",
    "survival": "keeps the next throw as safe as it can",
    "random": "makes any legal move",
    "advice": "follows the steps of the cheat sheet for this scoring",
}


class Seat(NamedTuple):
    """What a player is called, how they play in words, and their strategy."""

    label: str
    way: str
    strategy: Strategy


def seat_of(rules: Rules, seat: Any, scoring: str) -> Seat:
    """A seat is a strategy, "advice", or an objective to play perfectly for."""
    if callable(seat):
        return Seat(titled(name_of(seat)), "is a function of your own", seat)
    way = _WAYS.get("optimal" if seat == "win" else seat, f"plays for the lowest mean {seat}")
    if seat == "advice":
        return Seat("The advice", way, best_advice(rules, scoring, SENTENCES))
    if seat in ("optimal", *OBJECTIVES):
        aim = Aim("win" if seat == "optimal" else seat)
        return Seat(aim.player, way, best_play(rules, aim.objective))
    return Seat(titled(seat), way, seat)


class Ending(NamedTuple):
    """What ends an evening: the name of an argument of `series`, and its value."""

    name: str
    goal: int

    @property
    def words(self) -> str:
        """For a label."""
        if self.name == "rounds":
            return f"over {counted(self.goal, 'round')}"
        return f"{_ENDS[self.name]} {self.goal:,}"

    @property
    def during(self) -> str:
        """To stand inside a sentence."""
        points = counted(self.goal, "point")
        return {
            "rounds": self.words,
            "out_at": f"when a player is out at {points}",
            "stop_at": f"when play stops at {points}",
            "first_to": f"when the first to {points} wins",
        }[self.name]
