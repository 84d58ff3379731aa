"""What a player plays for, and how its values read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..game.scoring import OBJECTIVES
from ..support.checks import one_of
from ..support.words import Labels, number, percent, points, wins_in_games
from .frames import difference


@dataclass(frozen=True)
class Aim:
    """An objective in words. Its value is a win chance for "win", and otherwise a mean score."""

    objective: str = "win"

    def __post_init__(self) -> None:
        one_of("objective", self.objective, OBJECTIVES)

    @property
    def to_win(self) -> bool:
        return self.objective == "win"

    @property
    def sign(self) -> int:
        """1 if a higher value is better, and -1 if a lower one is."""
        return 1 if self.to_win else -1

    @property
    def scoring(self) -> str:
        return "sum" if self.to_win else self.objective

    @property
    def show(self) -> Callable[..., str]:
        return percent if self.to_win else number

    @property
    def head(self) -> str:
        """For a column of values."""
        return "Wins" if self.to_win else f"Mean {self.objective}"

    @property
    def axis(self) -> str:
        return "Share of games won" if self.to_win else f"{self.head} (lower is better)"

    @property
    def purpose(self) -> str:
        """It ends the sentence "They play ..."."""
        return "to shut the box" if self.to_win else f"for the lowest mean {self.objective}"

    @property
    def player(self) -> str:
        """The label of the best play for it. "Perfect play" is always that for winning."""
        return "Perfect play" if self.to_win else f"Lowest mean {self.objective}"

    @property
    def best(self) -> str:
        """The same player, inside a sentence."""
        return "perfect play" if self.to_win else "the best play"

    @property
    def label(self) -> Labels:
        """Gives a strategy's label, where "optimal" plays for this aim."""
        return Labels({"optimal": self.player})

    @property
    def unit(self) -> str:
        """The unit of a difference between two values."""
        return "percentage points of win chance" if self.to_win else f"mean {self.objective}"

    def does(self, value: Any, mark: str = "") -> str:
        """What play with this value does: wins 9.76%. `mark` goes around the number."""
        shown = f"{mark}{self.show(value)}{mark}"
        return f"wins {shown}" if self.to_win else f"scores {shown} on average"

    def gap(self, difference: float) -> str:
        """A `difference` between two values."""
        return points(difference) if self.to_win else number(difference, digits=2)

    def cost(self, gap: float) -> str:
        """A `gap` to the best play, as a player would feel it: one win fewer in 350 games."""
        if gap <= 0:
            return "nothing"
        if self.to_win:
            return wins_in_games(gap, "fewer")
        return f"{number(gap, digits=2)} on the score of an average game"

    def cost_of(self, row: Mapping[str, Any], best: float) -> str:
        """The `cost` of a row of `frames.chances`, which may be sampled, against the `best`."""
        if not row["exact"] and row["low"] <= best <= row["high"]:
            return "too small for the sample to show"
        return self.cost(self.sign * difference(best, row["value"]))

    def headline(self, name: str, value: Any, who: str) -> tuple[Any, ...]:
        """The arguments of `report.headline`. A mean score gets a name of its own."""
        if self.to_win:
            return name, value, f"{who} wins", percent
        return (
            f"{name}_{self.objective}",
            value,
            who if who == self.player else f"{who}: mean {self.objective}",
            number,
        )


@dataclass(frozen=True)
class Target(Aim):
    """A score to reach, counted by the objective. Its value is the chance of that score or less."""

    score: int = 0

    @property
    def goal(self) -> str:
        return f"a score of {self.score:,} or less"

    @property
    def show(self) -> Callable[..., str]:
        return percent

    @property
    def purpose(self) -> str:
        return f"for {self.goal} by {self.scoring}"

    @property
    def unit(self) -> str:
        return f"percentage points of the chance of {self.goal}"

    def does(self, value: Any, mark: str = "") -> str:
        return f"gets there {mark}{percent(value)}{mark} of the time"

    def gap(self, difference: float) -> str:
        return points(difference)
