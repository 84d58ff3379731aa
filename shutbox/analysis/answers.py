"""The few answers whose wording really has cases. They state what the numbers are, in Markdown."""

from typing import Any

import numpy as np
import pandas as pd

from ..game.move_rules import name_of, rule_of
from ..game.rules import Rules
from ..support.words import (
    as_typed,
    counted,
    dice_count,
    fixed,
    listed,
    markdown,
    ordinal,
    percent,
    titled,
    wins_in_games,
)
from .evenings import Ending
from .frames import difference, highest, lowest
from .handout import limits_on_moves, one_die_rule


def shared_rules(rules: Rules) -> str:
    """What boxes with these rules, and any one row of tiles and fair dice, have in common."""
    clauses = rules.replace(dice="2d6").clauses("a die's highest number")
    return "; ".join(["one row of tiles; fair dice", *clauses[2:]])


def _how_to_build(box: Rules, player: Any) -> str:
    """The box and its rules, and any habit with the dice that its player needs."""
    said = [*limits_on_moves(box), *one_die_rule(box)]
    if box.dice.count > 1 and box.one_die == "never":
        said.append(f"Always throw {dice_count(box.dice.count)}.")
    if (
        one_die_rule(box)
        and not box.one_die_forced
        and player not in ("optimal", "worst", "advice")
    ):
        said.append(
            f"This player does so only if the open tiles add up to {box.dice.sides} or less."
        )
    rest = markdown(" ".join([f"and shut {rule_of(box.move).how}.", *said]))
    return f"Use **{len(box.tiles)} tiles and {box.dice}**, {rest}"


def best_design(nearest: pd.DataFrame, goal: float, player: Any) -> str:
    """The first of some boxes, which is the nearest to the `goal`. The index holds their rules."""
    if nearest.empty:
        return "None of the boxes that were tried can be shut under these rules."
    chance, by_sheet = nearest[["Wins", "With its cheat sheet"]].iloc[0]
    asked = f"We looked for a box on which “{markdown(titled(name_of(player)))}” wins"
    far = " **No box comes near.**" if abs(chance - goal) > goal / 10 else ""
    return (
        f"{asked} {as_typed(goal)} of games.{far} On the nearest it wins "
        f"**{percent(chance, 1)}**, and that box's cheat sheet wins **{percent(by_sheet, 1)}**. "
        f"{_how_to_build(nearest.index[0], player)}"
    )


def seat_names(seats: list[int]) -> str:
    """Seats that count from 1: first or third."""
    return listed((ordinal(seat - 1) for seat in seats), "or")


def best_seat(values: "pd.Series[float]", pays: float) -> str:
    """The best and the worst seat of a match: by their shares or, if a shut box `pays` more than a
    stake, by their winnings. What prints alike is a tie."""

    def show(value: float) -> str:
        if pays == 1:
            return f"{percent(value)} of the wins"
        return f"a mean gain of {fixed(value, 4, '+')} stakes"

    who = f"When {len(values)} skilful players have one game each and the lowest score wins"
    if pays != 1:
        who += f", and each loser pays {pays:g} stakes for a shut box but 1 otherwise"
    most, least = values.max(), values.min()
    if show(most) == show(least):
        return f"{who}, **all seats do alike**: each has {show(most)}."
    gap = wins_in_games(most - least, "more", games="matches")
    return (
        f"{who}, **the {seat_names(highest(values, show))} seat is best**, with {show(most)}. The "
        f"{seat_names(lowest(values, show))} seat is worst, with {show(least)}."
        + (f" The gap is {gap}." if pays == 1 else "")
    )


def who_wins(seats: pd.DataFrame, ending: str) -> str:
    """For unlike seats, each with its `who`, its `way` of playing and its `share`."""
    best = listed(seats["who"][highest(seats["share"], lambda share: percent(share, 1))], "or")
    each = seats[["way", "share"]].itertuples()
    ways = "; ".join(f"seat {n} {way}, and takes {percent(share, 1)}" for n, way, share in each)
    return (
        f"{titled(ending)}, **the largest share of the pots goes to {markdown(best)}**. "
        f"{titled(ways)}."
    )


def what_to_give(fair: pd.DataFrame, end: Ending) -> str:
    """The fairest `head_start` for each `who`, beside their shares from a `level` start, with the
    starts that were `given`, and with these."""
    had_starts = difference(fair["given"], fair["level"]).any()
    if had_starts and round(np.ptp(fair["given"]) - np.ptp(fair["share"]), 10) <= 0:
        return "**Your head starts are fair**: no others that we tried are more even."
    rows: list[Any] = [
        (markdown(who), *rest) for who, *rest in fair[["who", "head_start", "share"]].values
    ]
    gifts = [f"{who} a start of {counted(start, 'point')}" for who, start, _ in rows if start]
    how = "added to" if end.name == "first_to" else "taken off"
    advice = f"**give {listed(gifts)}**, {how} their total" if gifts else "**give no head start**"
    shares = listed(f"{percent(share, 1)} for {who}" for who, _, share in rows)
    return f"For the fairest evening, {advice}. The chances of winning it are then {shares}."
