"""Questions about whole evenings."""

import pandas as pd

from ..game.rules import Rules
from ..game.table import Table
from ..solvers.series import Series, series
from ..support import limits
from ..support.words import counted, points, titled
from .frames import difference
from .memory import best_play, remembered, stored

RIVALS = ("highest", "random")


def versus(rival: str) -> str:
    return f"Against {titled(rival).lower()}"


def _check(rules: Rules) -> None:
    Table(rules).check_size("An evening in this notebook", limits.FOLLOWED_BOARDS)


@remembered
def evening(rules: Rules, players: int, scoring: str, **ending: int) -> Series:
    """An evening among players who all play for the lowest mean score."""
    _check(rules)
    return series(rules, [best_play(rules, scoring)] * players, scoring=scoring, **ending)


@stored
def _duel(rules: Rules, scoring: str, first: str, second: str, rounds: int) -> float:
    """The first seat's share. "score" is perfect play for the lowest mean score."""
    _check(rules)
    seats = [best_play(rules, scoring) if s == "score" else s for s in (first, second)]
    return series(rules, seats, rounds=rounds, scoring=scoring).shares[0]


def skill(rules: Rules, scoring: str, rounds: int) -> pd.DataFrame:
    """The share that perfect play for the score takes from each `rival`, over `rounds` and over
    other numbers of rounds, up to 200 or as far as the limits allow."""
    rows = [(r, rounds, _duel(rules, scoring, "score", r, rounds)) for r in RIVALS]
    for length in sorted({1, 2, 3, 5, 10, 20, 50, 100, 200} - {rounds}):
        try:
            rows += [(r, length, _duel(rules, scoring, "score", r, length)) for r in RIVALS]
        except limits.TooLarge:
            break
    frame = pd.DataFrame(rows, columns=["rival", "rounds", "share"])
    return frame.sort_values(["rival", "rounds"], ignore_index=True)


def scoreboard(rules: Rules, scoring: str, rounds: int) -> pd.DataFrame:
    """The first seat's `share` by who watches the scoreboard, and a lone watcher's `gain`."""
    cases = {
        "Nobody": ("score", "score"),
        "The first seat": ("scoreboard", "score"),
        "The second seat": ("score", "scoreboard"),
        "Both": ("scoreboard", "scoreboard"),
    }
    shares = {who: _duel(rules, scoring, *seats, rounds) for who, seats in cases.items()}
    frame = pd.Series(shares).rename_axis("watching").to_frame("share")
    return frame.assign(gain=difference(frame["share"], 0.5).abs())


def skill_shows(shares: "pd.Series[float]") -> str:
    """The first of these numbers of rounds at which the better player takes two pots in three."""
    if len(enough := shares.index[shares >= 2 / 3]):
        return f"It has two thirds of the pot within {counted(enough[0], 'round')}."
    return f"Even after {counted(shares.index[-1], 'round')} it has less than two thirds."


def worth_watching(gain: float) -> str:
    if not gain:
        return "**It does not pay at all.** Playing for the lowest mean score is just as good."
    verdict = "It barely pays" if gain < 0.01 else "It pays"
    return (
        f"**{verdict}.** Against a player who does not watch, it gains at most {points(gain)} "
        f"percentage points of the pot: one more pot in {1 / gain:,.0f} evenings."
    )
