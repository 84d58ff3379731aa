"""Questions about whole evenings."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from ..game.move_rules import name_of
from ..game.rules import Rules
from ..game.scoring import OBJECTIVES
from ..game.table import Table
from ..solvers.evaluation import evaluate
from ..solvers.series import Series, series, totals_after
from ..solvers.strategies import Strategy, alike
from ..support import limits
from ..support.results import steady
from ..support.words import counted, fixed, listed, markdown, percent, points, titled
from .advice import SENTENCES, best_advice
from .aims import Aim
from .caching import best_play, remembered, stored
from .frames import difference, highest

RIVALS = ("highest", "random")
QUICK_TOTALS = 30_000  # the highest total of an evening that nobody asked for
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


def versus(rival: str) -> str:
    """A label for a `rival`, which is the name of a strategy: "Against random play"."""
    return f"Against {titled(rival).lower()}"


def _check(rules: Rules) -> None:
    Table(rules).check_size("An evening in this notebook", limits.FOLLOWED_BOARDS)


@remembered
def evening(rules: Rules, players: int, scoring: str, **ending: int) -> Series:
    """An evening of players who all play for the lowest mean score."""
    _check(rules)
    return series(rules, [best_play(rules, scoring)] * players, scoring=scoring, **ending)


class OwnEvening(NamedTuple):
    """The reader's evening: its `result`, its ending in `words`, and a row for each of its `seats`
    with that seat's `label`, `way` in words, `player`, `share` and `mean_score` in one game."""

    result: Series
    words: str
    seats: pd.DataFrame
    ending: dict[str, int]


def own_evening(
    rules: Rules,
    players: int,
    seats: Sequence[Any] | None,
    scoring: str,
    rounds: int,
    out_at: int,
    ending: str,
) -> OwnEvening:
    """An evening whose seats are strategies, "advice", or objectives to play perfectly for."""
    _check(rules)
    seats = seats or [scoring] * players
    labels, strategies = zip(*(_seat(rules, seat, scoring) for seat in seats), strict=True)
    goal = {"rounds": rounds, "out_at": out_at}[ending]
    result = series(rules, strategies, scoring=scoring, **{ending: goal})
    means = {n: evaluate(rules, strategies[n], scoring).mean_score for n in set(alike(strategies))}
    columns = {
        "label": labels,
        "way": list(map(_way, seats)),
        "player": strategies,
        "share": result.shares,
    }
    frame = pd.DataFrame(columns, pd.RangeIndex(1, len(seats) + 1, name="seat"))
    words = f"over {counted(goal, 'round')}" if ending == "rounds" else f"out at {goal:,}"
    frame["mean_score"] = [float(means[n]) for n in alike(strategies)]
    return OwnEvening(result, words, frame, {ending: goal})


def _way(seat: Any) -> str:
    if callable(seat):
        return "is a function of your own"
    return _WAYS.get(
        "optimal" if seat == "win" else seat, f"plays for the lowest mean {seat} there is"
    )


def as_asked(rules: Rules, parameters: Mapping[str, Any], ending: str = "") -> OwnEvening:
    """The `own_evening` that a notebook's parameters describe, or the same with another ending."""
    asked = {name: parameters[name] for name in ("players", "seats", "scoring", "rounds", "out_at")}
    return own_evening(rules, **asked, ending=ending or parameters["ending"])


def _seat(rules: Rules, seat: Any, scoring: str) -> tuple[str, Strategy]:
    if callable(seat):
        return titled(name_of(seat)), seat
    if seat == "advice":
        return "The advice", best_advice(rules, scoring, SENTENCES)
    if seat in ("optimal", *OBJECTIVES):
        aim = Aim("win" if seat == "optimal" else seat)
        return aim.player, best_play(rules, aim.objective)
    return titled(seat), seat


def who_wins(night: OwnEvening) -> str:
    """In Markdown: which way of playing does best or, if all play alike, what skill is worth."""
    seats, shares = night.seats, night.seats["share"]
    if set(alike(seats["player"].tolist())) == {0}:
        each = f"Each takes **{percent(shares.max(), 1)}** of the pot."
        return f"{_what_skill_is_worth(night)} {who_plays(night)} {each}".strip()
    best = dict.fromkeys(seats["label"][highest(shares)])
    verdict = f"**{markdown(listed(best, 'or'))} does best**"
    if len(highest(shares)) == len(shares):
        verdict = "**No way of playing does better than another**"
    ways = [
        f"{markdown(label)} {way}, and takes {percent(share, 1)} of the pot."
        for label, way, share in seats[["label", "way", "share"]].to_numpy()
    ]
    return f"{verdict}, and the order of the seats makes no difference. {' '.join(ways)}"


def _what_skill_is_worth(night: OwnEvening) -> str:
    rules, scoring = night.result.rules, night.result.scoring
    try:
        highest_first, random = (
            series(
                rules, [best_play(rules, scoring), rival], scoring=scoring, **night.ending
            ).shares[0]
            for rival in RIVALS
        )
    except (limits.TooLarge, limits.DoesNotApply):
        return ""
    return (
        f"One against one, playing for the lowest mean {scoring} takes **{percent(random, 1)}** of "
        f"the pot from a player who moves at random, and **{percent(highest_first, 1)}** from one "
        "who shuts the highest tiles."
    )


def who_plays(night: OwnEvening) -> str:
    """A sentence on how the seats of this `night` play."""
    labels = [label[0].lower() + label[1:] for label in night.seats["label"]]
    if len(set(labels)) == 1:
        return f"At this table all {len(labels)} play alike: {labels[0]}."
    return f"The seats: {'; '.join(labels)}."


def totals(night: OwnEvening) -> tuple[pd.DataFrame, int, str]:
    """The chance of each total (rows) for each way of playing in this `night`, after its likeliest
    number of rounds; that number; and the scoring, which is by sum where the night's is by digits,
    whose totals are too far apart to draw. If all play alike, random play stands beside them."""
    result, players = night.result, dict[str, Any]()
    scoring = "sum" if result.scoring == "digits" else result.scoring
    for seat, label, player in night.seats[["label", "player"]].itertuples():
        players[label if players.get(label, player) == player else f"{label} {seat}"] = player
    players |= {titled("random"): "random"} if len(players) == 1 else {}
    rounds = int(highest(result.rounds)[0])
    found = {n: totals_after(result.rules, p, rounds, scoring) for n, p in players.items()}
    return pd.DataFrame(found).fillna(0.0).sort_index(), rounds, scoring


@stored
def _duel(rules: Rules, scoring: str, first: str, second: str, rounds: int) -> float:
    """The first seat's share. "score" is perfect play for the lowest mean score."""
    _check(rules)
    seats = [best_play(rules, scoring) if s == "score" else s for s in (first, second)]
    return series(rules, seats, rounds=rounds, scoring=scoring).shares[0]


def skill(rules: Rules, scoring: str, rounds: int) -> pd.DataFrame:
    """The careful player's share against each rival, over more and more rounds."""
    rows = [(r, rounds, _duel(rules, scoring, "score", r, rounds)) for r in RIVALS]
    top = evaluate(rules, "random", scoring).scores.index[-1]
    for length in sorted({1, 2, 3, 5, 10, 20, 50, 100, 200} - {rounds}):
        if length > rounds and length * top > QUICK_TOTALS:
            break
        try:
            rows += [(r, length, _duel(rules, scoring, "score", r, length)) for r in RIVALS]
        except limits.TooLarge:
            break
    frame = pd.DataFrame(rows, columns=["rival", "rounds", "share"])
    return frame.sort_values(["rival", "rounds"], ignore_index=True)


def scoreboard(rules: Rules, scoring: str, rounds: int) -> pd.DataFrame:
    """The first of two seats' `share` by who watches the scoreboard, and a watcher's `gain`."""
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
    """A sentence on when the better player has two pots in three."""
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
