"""What would make an evening fair: head starts, or a smaller box for the weaker player."""

from typing import Any

import pandas as pd

from ..game.rules import Rules
from ..game.scoring import advising_a_scoring
from ..solvers.head_starts import fair_head_starts
from ..solvers.series import Evening
from ..support.limits import DoesNotApply, TooLarge
from ..support.results import steady
from ..support.words import counted, listed, markdown, percent, spans, titled
from .caching import remembered
from .evenings import OwnEvening, duel, seat_name, seat_of
from .frames import lowest


def _unlike(night: OwnEvening) -> tuple[OwnEvening, list[str]]:
    """The `night` or, if its seats play alike, a parent and a child; and what to call each seat."""
    if night._replace(seats=night.seats.assign(head_start=0)).is_even:
        return duel(night, "random"), ["the parent", "the child"]
    return night, [seat_name(night, seat) for seat in night.seats.index]


def _evening(boxes: list[Rules], scoring: str, ending: Any, seats: Any) -> Evening:
    players = [seat_of(box, seat, scoring)[1] for box, seat in zip(boxes, seats, strict=True)]
    return Evening.of(boxes, players, scoring, *ending)


@remembered
def _fair(rules: Rules, scoring: str, ending: tuple[str, int], *seats: Any) -> pd.DataFrame:
    with advising_a_scoring(scoring):
        evening = _evening([rules] * len(seats), scoring, ending, seats)
        starts, shares = fair_head_starts(evening)
        level = evening.shares([0] * len(seats))
    columns = {"level": level, "head_start": starts, "share": shares}
    return pd.DataFrame(columns, pd.RangeIndex(1, len(seats) + 1, name="seat"))


def head_starts(night: OwnEvening) -> pd.DataFrame:
    """For each seat: `who` it is, its share from a `level` start, its fair `head_start`, and its
    `share` with those. If all seats play alike, they are a careful parent and a random child."""
    night, names = _unlike(night)
    [ending] = night.ending.items()
    return _fair(night.rules, night.result.scoring, ending, *night.seats["name"]).assign(who=names)


def what_to_give(night: OwnEvening) -> str:
    """In Markdown: the fair head starts and their shares. Nothing if they are too slow to find."""
    try:
        found = head_starts(night)
    except (TooLarge, DoesNotApply):
        return ""
    given = found[found["head_start"] > 0][["who", "head_start"]].to_numpy()
    if not len(given):
        return "No head start would make it any more even."
    gifts = listed(f"{markdown(who)} a start of {counted(start, 'point')}" for who, start in given)
    shares = listed(
        f"{percent(share, 1)} for {markdown(who)}" for who, share in found[["who", "share"]].values
    )
    how = "added to" if "first_to" in night.ending else "taken off"
    return (
        f"For a fair evening, **give {gifts}**, {how} their total. The chances of winning it "
        f"are then {shares}."
    )


def smaller_boxes(night: OwnEvening) -> pd.DataFrame:
    """The `share` of the weakest seat, from a level start, as the top tiles of its box are left
    `out`, one after another. `who` is that seat, and `even` is an equal share."""
    night, names = _unlike(night)
    rules, scoring, [ending] = night.rules, night.result.scoring, night.ending.items()
    seats, rows = night.seats["name"].tolist(), list[tuple[int, str, float]]()
    weakest = lowest(head_starts(night)["level"])[0] - 1
    for size in range(len(rules.tiles), max(len(rules.tiles) - 6, 0), -1):
        caught_up = rows and steady(rows[-1][-1] * len(seats)) >= 1
        if caught_up or rules.first_tile in rules.tiles[size:]:
            break
        small = rules.replace(tiles=rules.tiles[:size])
        boxes = [small if seat == seats[weakest] else rules for seat in seats]
        with advising_a_scoring(scoring):
            share = _evening(boxes, scoring, ending, seats).shares([0] * len(seats))[weakest]
        rows.append((size, spans(rules.tiles[size:]), share))
    if len(rows) < 2:
        raise DoesNotApply("Under these rules there is no weaker player to give a smaller box to.")
    frame = pd.DataFrame(rows, columns=["tiles", "out", "share"])
    return frame.assign(who=names[weakest], even=1 / len(seats))


def which_box(found: pd.DataFrame) -> str:
    """In Markdown: which of the `smaller_boxes` comes nearest to an equal share."""
    off = (found["share"] - found["even"]).round(12).to_numpy()
    place = int(abs(off).argmin())
    full, best = found.iloc[0], found.iloc[place]
    if best["tiles"] == full["tiles"]:
        return f"A smaller box for {markdown(full['who'])} would not make it more even."
    side = "falls short of" if off[place] < 0 else "overshoots" if off[place] else "is"
    return (
        f"{markdown(titled(best['who']))} comes nearest to an equal share on "
        f"**{counted(best['tiles'], 'tile')}**, playing without the {best['out']}. Their share "
        f"goes from {percent(full['share'], 1)} to **{percent(best['share'], 1)}**, which {side} "
        f"a fair {percent(best['even'], 0)}."
    )


def title(found: pd.DataFrame) -> str:
    """For a figure of the `head_starts`."""
    most = found.iloc[found["head_start"].argmax()]
    who, start = most[["who", "head_start"]]
    if not start:
        return "No head start would make the evening more even"
    before, after = percent(most["level"], 0), percent(most["share"], 0)
    return f"A start of {counted(start, 'point')} takes {who} from {before} of the pots to {after}"
