"""Questions about whole evenings."""

import pandas as pd

from ..game.rules import Rules
from ..game.table import Table
from ..solvers.series import Series, series
from ..support import limits
from ..support.results import steady
from ..support.words import counted, fixed, points, titled
from .caching import best_play, remembered, stored
from .frames import difference

RIVALS = ("highest", "random")


def versus(rival: str) -> str:
    """A label for a `rival`, which is the name of a strategy: "Against random play"."""
    return f"Against {titled(rival).lower()}"


def _check(rules: Rules) -> None:
    Table(rules).check_size("An evening in this notebook", limits.FOLLOWED_BOARDS)


@remembered
def evening(rules: Rules, players: int, scoring: str, **ending: int) -> Series:
    """The `series` under `rules` of this many `players`, who all play for the lowest mean by
    `scoring`. `ending` is one of rounds=, out_at= and stop_at=.
    """
    _check(rules)
    return series(rules, [best_play(rules, scoring)] * players, scoring=scoring, **ending)


@stored
def _duel(rules: Rules, scoring: str, first: str, second: str, rounds: int) -> float:
    """The first seat's share. "score" is perfect play for the lowest mean score."""
    _check(rules)
    seats = [best_play(rules, scoring) if s == "score" else s for s in (first, second)]
    return series(rules, seats, rounds=rounds, scoring=scoring).shares[0]


def skill(rules: Rules, scoring: str, rounds: int) -> pd.DataFrame:
    """The `share` that perfect play for `scoring` takes from each `rival` under `rules`, over
    `rounds` and over other numbers of rounds, up to 200 or as far as the limits allow.
    """
    rows = [(r, rounds, _duel(rules, scoring, "score", r, rounds)) for r in RIVALS]
    for length in sorted({1, 2, 3, 5, 10, 20, 50, 100, 200} - {rounds}):
        try:
            rows += [(r, length, _duel(rules, scoring, "score", r, length)) for r in RIVALS]
        except limits.TooLarge:
            break
    frame = pd.DataFrame(rows, columns=["rival", "rounds", "share"])
    return frame.sort_values(["rival", "rounds"], ignore_index=True)


def scoreboard(rules: Rules, scoring: str, rounds: int) -> pd.DataFrame:
    """For two seats over `rounds` under `rules` and `scoring`: the first seat's `share` by who
    is `watching` the scoreboard, and a lone watcher's `gain`.
    """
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
    """A sentence on when the better player has two pots in three, from its `shares` by number of
    rounds.
    """
    if len(enough := shares.index[shares.map(steady) >= steady(2 / 3)]):
        return f"It has two thirds of the pot within {counted(enough[0], 'round')}."
    return f"Even after {counted(shares.index[-1], 'round')} it has less than two thirds."


def worth_watching(gain: float) -> str:
    """A verdict, in Markdown, on the `gain` in share from watching the scoreboard."""
    if not gain:
        return "**It does not pay at all.** Playing for the lowest mean score is just as good."
    verdict = "It barely pays" if steady(gain) < 0.01 else "It pays"
    return (
        f"**{verdict}.** Against a player who does not watch, it gains at most {points(gain)} "
        f"percentage points of the pot: one more pot in {fixed(1 / gain, 0)} evenings."
    )
